#!/usr/bin/env python3
"""Time every model in clsas and in sasmodels (pip install sasmodels pyopencl), and compare their answers.

Each model takes its defaults on 200 q from 0.001 to 0.5, with its first size dispersed over 35 points if it has one.
Prints a Markdown table and a summary. sasmodels picks its own device: see SAS_OPENCL in its documentation.
"""

import argparse
import statistics
import sys
from dataclasses import dataclass

import numpy as np
from sasmodels import core
from timing import Workload, add_options, run_clsas, time_clsas, time_sasmodels

Q_LOG = (0.001, 0.5, 200)
Q = np.geomspace(*Q_LOG)
WRONG = 1e-3  # relative difference from the converged curve past which sasmodels' answer counts as wrong
SLOW_MS = 1.0  # the geometric mean covers the models that take sasmodels longer than this


@dataclass
class Row:
    model: str
    ours_ms: float
    peer_ms: float
    difference: float

    @property
    def speedup(self) -> float:
        return self.peer_ms / self.ours_ms

    @property
    def peer_is_wrong(self) -> bool:
        return not self.difference <= WRONG

    def __str__(self) -> str:
        verdict = " (wrong)" if self.peer_is_wrong else ""
        times = f"{self.peer_ms:.3f} | {self.ours_ms:.3f} | {self.speedup:.1f}"
        return f"| {self.model} | {times} | {self.difference:.0e}{verdict} |"


def workload(model: str) -> Workload:
    """One entry in the form that `clsas bench` reads. `vary` is nudged upwards from run to run, as in a fit."""
    table = core.load_model_info(model).parameters.kernel_parameters
    free = [p for p in table if p.default and p.default * 1.05 < p.limits[1] and not (p.choices or p.is_control)]
    lengths = [p for p in free if p.type == "volume" and p.polydisperse and "Ang" in p.units]
    if not free:
        return {"id": model, "model": model, "q_log": Q_LOG, "pars": {"scale": 1}, "vary": "scale"}
    varied = (lengths or free)[0]
    name = varied.id + ("1" if varied.length > 1 else "")
    pars = {name: varied.default}
    if lengths:
        pars |= {f"{name}_pd": 0.1, f"{name}_pd_n": 35, f"{name}_pd_nsigma": 3}
    return {"id": model, "model": model, "q_log": Q_LOG, "pars": pars, "vary": name}


def measure(model: str, options: argparse.Namespace) -> Row:
    work = workload(model)
    case = {"id": model, "model": model, "pars": work["pars"] | {"background": 0}, "q": Q.tolist()}
    ours = np.array(run_clsas(options, "batch", case)["I"])
    ours_ms = time_clsas(work, options)
    peer_ms, theirs = time_sasmodels(work, options)
    # Measuring against the largest neighbour keeps a deep minimum from counting as a fault.
    envelope = np.lib.stride_tricks.sliding_window_view(np.pad(np.abs(ours), 2, mode="edge"), 5).max(axis=1)
    return Row(model, ours_ms, peer_ms, float(np.max(np.abs(theirs - ours) / np.maximum(envelope, 1e-300))))


def summary(rows: list[Row]) -> list[str]:
    def names(chosen: list[Row]) -> str:
        return ", ".join(row.model for row in chosen) or "none"

    slow = [row for row in rows if row.peer_ms > SLOW_MS]
    mean = f"{statistics.geometric_mean(row.speedup for row in slow):.1f} times" if slow else "none"
    behind = [row for row in rows if row.speedup < 1]
    return [
        f"Geometric mean over the {len(slow)} models that take sasmodels more than {SLOW_MS:g} ms: {mean}",
        f"Slower than a right answer from sasmodels: {names([row for row in behind if not row.peer_is_wrong])}",
        f"Slower than a wrong answer: {names([row for row in behind if row.peer_is_wrong])}",
        f"Slower, among the models of that mean: {names([row for row in behind if row in slow])}",
        f"sasmodels is more than {WRONG:g} from the converged curve: {names([r for r in rows if r.peer_is_wrong])}",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", nargs="*", help="models to time (default: all)")
    add_options(parser)
    options = parser.parse_args()

    print("| Model | sasmodels (ms) | clsas (ms) | Times faster | Difference |\n|---|--:|--:|--:|---|")
    models = options.models or core.list_models()
    rows = []
    for model in models:
        try:
            rows.append(measure(model, options))
            print(rows[-1], flush=True)
        except Exception as error:  # sasmodels raises many kinds, and one model must not cost the rest of the sweep
            print(f"{model} was not timed: {error}", file=sys.stderr)
    print(f"\n- Timed {len(rows)} of {len(models)} models", *summary(rows), sep="\n- ")
    return 0 if len(rows) == len(models) else 1


if __name__ == "__main__":
    sys.exit(main())
