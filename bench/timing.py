"""Times one workload, in the form that `clsas bench` reads, in clsas and in sasmodels."""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

BIN = Path(__file__).resolve().parent.parent / "build" / "bin"
MOST_RUNS = 200

Workload = dict[str, Any]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clsas", default=str(BIN / "clsas"))
    parser.add_argument("--device", help="for clsas")
    parser.add_argument("--precision", choices=["single", "double"], default="double")
    parser.add_argument("--seconds", type=float, default=0.5, help="time that each program spends on each workload")


def run_clsas(options: argparse.Namespace, command: str, content: Any, *arguments: str) -> Any:
    """Gives `clsas COMMAND` a file with this JSON, and returns the one line that it answers."""
    device = ["--device", options.device] if options.device else []
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        file.write(json.dumps(content) + "\n")
        file.flush()
        call = [options.clsas, command, file.name, "--precision", options.precision, *device, *arguments]
        done = subprocess.run(call, capture_output=True, text=True, check=False)
    answer = json.loads(done.stdout) if done.stdout.strip() else {"error": done.stderr.strip()}
    if "error" in answer:
        raise RuntimeError(f"clsas {command}: {answer['error']}")
    return answer


def time_clsas(work: Workload, options: argparse.Namespace) -> float:
    """The median time of a call, in ms."""
    return float(run_clsas(options, "bench", [work], "--seconds", str(options.seconds))["median_ms"])


def time_sasmodels(work: Workload, options: argparse.Namespace) -> tuple[float, Any]:
    """The median time of a call in ms, and the intensity. sasmodels takes its device from SAS_OPENCL on import."""
    from sasmodels import core, data
    from sasmodels.direct_model import DirectModel

    if "detector" in work:
        reach, side = work["detector"]
        points = data.empty_data2D(np.linspace(-reach, reach, side), resolution=0.0)
    else:
        points = data.empty_data1D(np.geomspace(*work["q_log"]), resolution=work.get("dq_over_q", 0.0))
    evaluate = DirectModel(points, core.load_model(work["model"], dtype=options.precision))
    pars = work["pars"] | {"background": 0}
    intensity = evaluate(**pars)
    sets = work.get("sets", 1)
    times: list[float] = []
    while not times or (sum(times) < options.seconds and len(times) < MOST_RUNS):
        factors = [1 + 1e-4 * (len(times) + 1) + 0.2 * k / sets for k in range(sets)]
        start = time.perf_counter()
        for factor in factors:
            evaluate(**pars | {work["vary"]: pars[work["vary"]] * factor})
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times), intensity
