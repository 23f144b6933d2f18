#!/usr/bin/env python3
"""Writes the three data files beside this script: one core-shell particle in three mixtures of light and heavy water.

The curves come from the closed form, not from clsas. The truth is a core of mean radius 45 Å with a Gaussian spread of
10%, a shell 18 Å thick with a density of 0.8e-6/Å², and a volume fraction of 0.01.
"""

import math
import random
from pathlib import Path

SLD_CORE, SLD_SHELL, RADIUS, SPREAD, THICKNESS, VOLUME_FRACTION = 3.47, 0.8, 45, 0.1, 18, 0.01
SOLVENTS = {"heavy": (6.36, 0.05), "matched": (3.47, 0.4), "light": (-0.56, 0.95)}  # density and background


def ball(q: float, radius: float) -> float:
    return 4 * math.pi * (math.sin(q * radius) - q * radius * math.cos(q * radius)) / q**3


def intensity(q: float, solvent: float) -> float:
    squares = volumes = 0.0
    for step in range(-50, 51):
        core, weight = RADIUS * (1 + SPREAD * step / 10), math.exp(-((step / 10) ** 2) / 2)
        amplitude = (SLD_CORE - SLD_SHELL) * ball(q, core) + (SLD_SHELL - solvent) * ball(q, core + THICKNESS)
        squares += weight * amplitude**2
        volumes += weight * 4 / 3 * math.pi * (core + THICKNESS) ** 3
    return 1e-4 * VOLUME_FRACTION * squares / volumes


def main() -> None:
    noise = random.Random(1)
    for name, (solvent, background) in SOLVENTS.items():
        lines = ["# Simulated by simulate.py, not measured\n", "# q (1/A)  I (1/cm)  dI (1/cm)\n"]
        for q in (0.006 * 40 ** (i / 59) for i in range(60)):
            value = intensity(q, solvent) + background
            lines.append(f"{q:.6g} {noise.gauss(value, 0.03 * value):.5g} {0.03 * value:.3g}\n")
        (Path(__file__).parent / f"{name}.dat").write_text("".join(lines))


if __name__ == "__main__":
    main()
