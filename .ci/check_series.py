#!/usr/bin/env python3
"""Fit the 40 frames of growing spheres that make_frames.py writes, from no guess and as a chain."""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FREE = ["--free", "scale", "background", "radius", "radius_pd"]
WAYS = {"from no guess": [], "as a chain": ["radius=40", "--chain"]}
FRAMES = 40


def is_right(row: str, radius: float) -> bool:
    fit = json.loads(row)
    truth = {"radius": radius, "radius_pd": 0.05}
    near = all(abs(fit["best"][name] - value) < 4 * fit["stderr"][name] for name, value in truth.items())
    return bool(near and fit["converged"] and fit["chi2_reduced"] < 1.3)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("make_frames", type=Path)
    parser.add_argument("--clsas", default="build/bin/clsas")
    args = parser.parse_args()

    passed = True
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, args.make_frames.resolve()], cwd=folder, check=True)
        files = sorted(map(str, Path(folder).glob("frame-*.dat")))
        for way, arguments in WAYS.items():
            command = [args.clsas, "fit", "sphere", *arguments, *FREE, "--json", "--data", *files]
            start = time.perf_counter()
            rows = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
            right = sum(is_right(row, 40 + 160 * n / (FRAMES - 1)) for n, row in enumerate(rows))
            print(f"{way}: {right} of {FRAMES} frames are right, in {time.perf_counter() - start:.1f} s")
            passed &= right == FRAMES
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
