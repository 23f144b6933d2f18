#!/usr/bin/env python3
"""Time the Python package: sasmodels with and without install(), and an Evaluator beside the C++ call.

Needs the installed package and sasmodels. The two sides of each comparison take turns, and medians are printed.
"""

import argparse
import json
import statistics
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sasmodels import core, data, direct_model
from timing import Workload, add_options, time_clsas

from clprog import sas

WORKLOADS = json.loads(Path(__file__).with_name("workloads.json").read_text())
Q_RANGE = (0.001, 0.5, 200)
TURNS = 5


def changing(calculate: Callable[..., Any], pars: dict[str, Any], name: str) -> Callable[[float], float]:
    """A function that calls for so many seconds, with a new value of `name` each time, and gives the median in ms."""
    calculate(**pars)

    def run(seconds: float) -> float:
        times: list[float] = []
        end = time.perf_counter() + seconds
        while not times or time.perf_counter() < end:
            values = pars | {name: pars[name] * (1 - 1e-6 * (len(times) + 1))}
            start = time.perf_counter()
            calculate(**values)
            times.append(time.perf_counter() - start)
        return 1e3 * statistics.median(times)

    return run


def in_turns(sides: list[Callable[[float], float]], seconds: float) -> list[float]:
    turns = [[side(seconds / TURNS) for side in sides] for _ in range(TURNS)]
    return [statistics.median(times) for times in zip(*turns, strict=True)]


def plain_and_installed(work: Workload, options: argparse.Namespace) -> list[float]:
    points = data.empty_data1D(np.geomspace(*work["q_log"]), resolution=work.get("dq_over_q", 0.0))

    def side(switch: Callable[[], None]) -> Callable[[float], float]:
        switch()
        calculate = direct_model.DirectModel(points, core.load_model(work["model"], dtype="double"))
        run = changing(calculate, work["pars"], work["vary"])

        def switch_and_run(seconds: float) -> float:
            switch()
            return run(seconds)

        return switch_and_run

    return in_turns([side(sas.uninstall), side(lambda: sas.install(device=options.device or ""))], options.seconds)


def default_curve(name: str) -> Workload:
    """What changes from call to call is the first length, or else the scale."""
    parameters = sas.Model(name).parameters
    varied = next((one for one in parameters.values() if one.units == "Ang" and one.default > 0), parameters["scale"])
    return {"model": name, "q_log": Q_RANGE, "pars": {varied.name: varied.default}, "vary": varied.name}


def time_workloads(options: argparse.Namespace) -> None:
    for work in WORKLOADS:
        if work["id"] in ("sphere", "cylinder", "micelle"):
            plain, installed = plain_and_installed(work, options)
            print(f"{work['id']}: {plain:.3f} ms plain, {installed:.3f} ms installed, {plain / installed:.1f} times")


def time_default_curves(options: argparse.Namespace) -> None:
    times = {name: plain_and_installed(default_curve(name), options) for name in sas.model_names()}
    ratio = statistics.geometric_mean(plain / installed for plain, installed in times.values())
    slower = sum(installed > plain for plain, installed in times.values())
    print(f"default curves: {ratio:.2f} times in the geometric mean; {slower} of {len(times)} are slower. The worst:")
    for name, (plain, installed) in sorted(times.items(), key=lambda item: item[1][0] - item[1][1])[:8]:
        print(f"  {name}: {plain:.3f} ms plain, {installed:.3f} ms installed, {installed - plain:+.3f} ms")


def time_evaluator(options: argparse.Namespace) -> None:
    """With no points the device does nothing, so that call bounds the cost of Python without the device's noise."""
    work = next(one for one in WORKLOADS if one["id"] == "sphere")
    q = np.geomspace(*work["q_log"])
    evaluators = [sas.Evaluator(work["model"], points, device=options.device or "") for points in (q, q[:0])]

    def in_cpp(seconds: float) -> float:
        return time_clsas(work, argparse.Namespace(**vars(options) | {"seconds": seconds}))

    sides = [changing(one, work["pars"], work["vary"]) for one in evaluators]
    python, empty, cpp = (1e3 * ms for ms in in_turns([*sides, in_cpp], TURNS * options.seconds))
    print(f"Evaluator: {python:.1f} µs from Python, {cpp:.1f} µs from C++; {empty:.1f} µs from Python with no points")


def main() -> None:
    parts = {"workloads": time_workloads, "defaults": time_default_curves, "evaluator": time_evaluator}
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    options = parser.parse_args()
    warnings.simplefilter("error", sas.SasWarning)  # a call that went to sasmodels must not count as ours
    for part in options.parts:
        parts[part](options)


if __name__ == "__main__":
    main()
