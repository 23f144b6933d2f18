#!/usr/bin/env python3
"""Send seeded random requests to `clsas batch`, and compare a few points of each with dense sums (needs SciPy).

The requests cover every distribution, resolution and dimension. It fails if any value misses with no warning.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from dense_sums import SHAPES, Request, value_at

DISTRIBUTIONS = ("gaussian", "boltzmann", "uniform", "rectangle", "lognormal", "schulz")
KINDS = ("curve", "pinhole", "slit", "sesans", "pattern", "smeared pattern")
# A sphere that declares nothing, as a converted sasmodels file does.
PLAIN_TABLE = """parameters = [
  { name = "sld", default = 1 }, { name = "sld_solvent", default = 0 },
  { name = "radius", default = 50, limits = [0, inf], kind = "size" },
]"""
PLAIN_SOURCE = """scalar form_volume(const Parameters* p) { return 4 * PI / 3 * cube(p->radius); }
real intensity(real q, const Parameters* p) { return square(1e-2 * form_volume(p) * sphere_shape(q * p->radius)); }"""


def log_uniform(draw: random.Random, low: float, high: float) -> float:
    return float(low * (high / low) ** draw.random())


def spread(draw: random.Random, name: str, width: float, shapes: tuple[str, ...]) -> dict[str, Any]:
    cut, listed = {name + "_pd_nsigma": draw.uniform(1.5, 4)}, {name + "_pd_n": draw.randrange(5, 60)}
    extras: list[dict[str, Any]] = [{}, {}, {}, cut, listed]
    return {name + "_pd": width, name + "_pd_type": draw.choice(shapes)} | draw.choice(extras)


def random_points(draw: random.Random, kind: str, size: float, top: float) -> Request:
    if kind == "sesans":
        return {"spin_echo_length": np.geomspace(size / 10, 10 * size, 20).tolist(), "wavelength": 0.01}
    if "pattern" in kind:
        qx, qy = np.meshgrid(*[np.linspace(-top, top, draw.choice([6, 64, 128])) / 1.5] * 2)
        along = top * draw.uniform(0.01, 0.05)
        widths = {"dq_parallel": along, "dq_perpendicular": along * draw.uniform(0.2, 2)} if kind != "pattern" else {}
        return {"qx": qx.ravel().tolist(), "qy": qy.ravel().tolist()} | widths
    q = np.geomspace(top / 300, top, draw.choice([7, 200, 2000]))
    if kind == "slit":
        return {"q": (q / 5).tolist(), "slit_length": top}
    return {"q": q.tolist()} | ({"dq": (q * draw.uniform(0.02, 0.5)).tolist()} if kind == "pinhole" else {})


def random_request(draw: random.Random, kind: str) -> Request:
    """The more dimensions a request has, the lower its q and its widths, so that the dense sums stay affordable."""
    model = "sphere" if kind == "sesans" else draw.choice(list(SHAPES))
    shape = SHAPES[model]
    size = log_uniform(draw, 20, 5000)
    pars: dict[str, Any] = {"sld": 1, "sld_solvent": 0, "background": 0}
    pars |= {name: size * (1 if name == shape.sizes[0] else log_uniform(draw, 0.03, 30)) for name in shape.sizes}
    jittered = [name for name in shape.angles if "pattern" in kind and draw.random() < 0.8][:2]
    dispersed = [name for name in shape.sizes if draw.random() < (0.3 if jittered else 0.8)][: 1 if jittered else 2]
    dimensions = len(dispersed) + (len(jittered) if "pattern" in kind else max(len(shape.angles) - 1, 0))
    dimensions += {"pinhole": 1, "slit": 1, "smeared pattern": 2}.get(kind, 0)
    for name in dispersed if dimensions < 5 else []:
        pars |= spread(draw, name, log_uniform(draw, 0.02, 0.6 if dimensions < 3 else 0.25), DISTRIBUTIONS)
    angles = {name: draw.uniform(-180, 180) for name in shape.angles}
    pars |= angles if "pattern" in kind else {}  # a curve would warn of them, and a warning excuses a miss
    for name in jittered:
        pars |= spread(draw, name, log_uniform(draw, 2, 30), DISTRIBUTIONS[:4])
    phase = log_uniform(draw, 0.2, 1) * [1000, 1000, 200, 40, 12, 12][dimensions]
    extent = max(pars[name] * rate for name, rate in zip(shape.sizes, shape.stretch, strict=True))
    return {"model": model, "pars": pars} | random_points(draw, kind, size, phase / extent)


def worst_miss(draw: random.Random, request: Request, values: list[float], smeared: bool) -> float:
    """The greatest error of three points, as a fraction of the tolerance."""
    shape = SHAPES[request["model"]]
    worst = 0.0
    for point in [len(values) - 1, *draw.sample(range(len(values)), 2)]:
        dense = value_at(shape, request, point)
        error = abs(values[point] - dense) / (1e-3 if smeared else 1e-6)
        # The tolerance is relative to the local envelope, which matters only in a deep minimum.
        nearby = (0.9, 0.97, 0.99, 1.01, 1.03, 1.1) if error > abs(dense) and not smeared else ()
        worst = max(worst, error / max([abs(dense), *(value_at(shape, request, point, factor) for factor in nearby)]))
    return worst


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clsas", default="build/bin/clsas")
    parser.add_argument("--count", type=int, default=48)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    missed = warned = 0
    worst = 0.0
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen([args.clsas, "batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server,
    ):
        assert server.stdin and server.stdout
        Path(folder, "plain.toml").write_text(PLAIN_TABLE)
        Path(folder, "plain.cl").write_text(PLAIN_SOURCE)
        for number in range(args.count):
            draw = random.Random(f"{args.seed}/{number}")
            kind = KINDS[number % len(KINDS)]
            request = random_request(draw, kind)
            undeclared = request["model"] == "sphere" and draw.random() < 0.3
            model = str(Path(folder, "plain.toml")) if undeclared else request["model"]
            print(json.dumps(request | {"model": model}), file=server.stdin, flush=True)
            reply = json.loads(server.stdout.readline())
            miss = worst_miss(draw, request, reply["I"], kind not in ("curve", "pattern")) if "I" in reply else np.inf
            warned += "warnings" in reply
            if "warnings" not in reply:
                missed += not miss <= 1
                worst = max(worst, miss)
            if "warnings" in reply or not miss <= 1:
                said = reply.get("error") or reply.get("warnings", "")
                print(
                    f"{number}: {kind} of {Path(model).stem} {request['pars']}: {miss:.2g} times the tolerance {said}",
                    flush=True,
                )
    print(f"{args.count} requests: {missed} silent misses, {warned} warned; the worst used {worst:.2g} of the bound")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
