#!/usr/bin/env python3
"""Time workloads.json in clsas and in sasmodels (pip install sasmodels pyopencl).

Prints a JSON line for each workload, which plot_workloads.py turns into a table and a plot.
"""

import argparse
import json
import multiprocessing
import os
from pathlib import Path

from timing import Workload, add_options, time_clsas, time_sasmodels

WORKLOADS = Path(__file__).with_name("workloads.json")


def time_on_path(path: str, work: Workload, options: argparse.Namespace) -> float:
    os.environ["SAS_OPENCL"] = path
    return time_sasmodels(work, options)[0]


def fastest_peer(work: Workload, options: argparse.Namespace) -> float:
    """Each of sasmodels' paths gets a new process, since it chooses its device once."""
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        return min(pool.apply(time_on_path, (path, work, options)) for path in options.peer)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("--label", required=True, help="names the hardware in the table")
    parser.add_argument("--peer", nargs="+", default=["none", "0:0"], help="values of SAS_OPENCL; the fastest counts")
    parser.add_argument("--cuda", help="a CUDA device on which to time clsas as well")
    parser.add_argument("--file", type=Path, default=WORKLOADS, help="other workloads, such as populations.json")
    options = parser.parse_args()
    for work in json.loads(options.file.read_text()):
        row = {"label": f"{options.label}, {options.precision}", "id": work["id"]}
        row["clsas"] = time_clsas(work, options)
        if options.cuda:
            row["cuda"] = time_clsas(work, argparse.Namespace(**vars(options) | {"device": options.cuda}))
        row["sasmodels"] = fastest_peer(work, options)
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
