#!/usr/bin/env python3
"""Print tests/stored/reference_values.jsonl: a curve of each model, and a pattern of each oriented one.

It needs sasmodels and a C compiler. The values are those of sasmodels, with a longer Gauss rule where it needs one.
Where it takes too long, or differs even so for a reason that docs/differences.md gives, ours are stored, at a tolerance
of 1e-10. They then guard only against change. The id of each case names its source.
"""

import argparse
import json
import math
import multiprocessing
import random
import re
import subprocess
from collections.abc import Iterator
from typing import Any

import numpy as np
from sasmodels import core, direct_model, generate

Case = dict[str, Any]

CURVE = {"q": [0.004, 0.011, 0.027, 0.06, 0.13]}
PATTERN = {"qx": [0.005, -0.02, 0.04], "qy": [0.003, 0.015, -0.035]}
GAUSS_POINTS = (40, 400)
PATIENCE_SECONDS = 30
RTOL = 1e-6


def parameters_for(model: dict[str, Any]) -> dict[str, float]:
    """Parameters are moved off their defaults, where a mistake could hide, and the first size is dispersed."""
    draw = random.Random(model["name"])
    values: dict[str, float] = {"background": 0}
    for one in model["parameters"][2:]:
        may_be_count = not one["units"] and one["default"] == round(one["default"])
        may_be_unused_entry = re.search(r"([2-9]|10)$", one["name"])
        if may_be_count or may_be_unused_entry or one["kind"] in ("angle", "magnetic") or one["default"] == 0:
            continue
        value = float(f"{one['default'] * draw.uniform(0.9, 1):.3g}")
        if value >= (one["limits"][0] or -math.inf):
            values[one["name"]] = value
    if sizes := [one["name"] for one in model["parameters"] if one["dispersible"] and one["units"] == "Ang"]:
        values |= {f"{sizes[0]}_pd": 0.03, f"{sizes[0]}_pd_n": 3, f"{sizes[0]}_pd_nsigma": 1}
    return values


def cases_for(model: dict[str, Any]) -> Iterator[Case]:
    values = parameters_for(model)
    yield {"model": model["name"], "pars": values} | CURVE
    if angles := [one["name"] for one in model["parameters"] if one["kind"] == "angle"]:
        yield {"model": model["name"], "pars": values | dict(zip(angles, (35, 70, 20), strict=False))} | PATTERN


def sasmodels_values(case: Case, gauss_points: int | None) -> list[float]:
    info = core.load_model_info(case["model"])
    if gauss_points and any("gauss" in source for source in info.source or []):
        generate.set_integration_size(info, gauss_points)
    points = [np.array(case[name]) for name in ("q", "qx", "qy") if name in case]
    kernel = core.build_model(info, dtype="double", platform="dll").make_kernel(points)
    return [float(value) for value in direct_model.call_kernel(kernel, case["pars"], cutoff=0)]


def best_values(case: Case, ours: list[float]) -> tuple[str, list[float]]:
    for gauss_points in (None, *GAUSS_POINTS):
        with multiprocessing.Pool(1) as worker:
            try:
                theirs = worker.apply_async(sasmodels_values, (case, gauss_points)).get(PATIENCE_SECONDS)
            except multiprocessing.TimeoutError:
                break
        if np.allclose(ours, theirs, rtol=RTOL / 2, atol=0):
            return "sasmodels", theirs
    return "clsas", ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clsas", default="build/bin/clsas")
    clsas = parser.parse_args().clsas

    def output_of(*arguments: str, lines: str = "") -> str:
        return subprocess.run([clsas, *arguments], input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout

    names = [model["name"] for model in json.loads(output_of("models", "--json"))]
    cases = [case for name in names for case in cases_for(json.loads(output_of("models", name, "--json")))]
    replies = output_of("batch", "--tolerance", "1e-10", lines="".join(json.dumps(case) + "\n" for case in cases))
    for case, reply in zip(cases, replies.splitlines(), strict=True):
        source, values = best_values(case, json.loads(reply)["I"])
        name = f"{case['model']} {'curve' if 'q' in case else 'pattern'}, from {source}"
        print(json.dumps({"id": name} | case | {"I": [float(f"{value:.10g}") for value in values], "rtol": RTOL}))


if __name__ == "__main__":
    main()
