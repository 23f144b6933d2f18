#!/usr/bin/env python3
"""Time every model with its first two sizes continuous at 20%, under a 5% pinhole, on 100 q from 0.003 to 0.3.

Each call goes from points and parameters to a curve through `clsas batch`, with the kernels already compiled.
"""

import argparse
import json
import math
import statistics
import subprocess
import sys

from requests_timing import Server, add_server_options

Q = [0.003 * 100 ** (k / 99) for k in range(100)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", help="models to time (default: all)")
    add_server_options(parser)
    options = parser.parse_args()
    catalogue = json.loads(subprocess.run([options.clsas, "models", "--json"], capture_output=True, check=True).stdout)
    times = []
    print("| Model | Sizes | ms | Warned |\n|---|---|--:|---|")
    for model in catalogue:
        if options.models and model["name"] not in options.models:
            continue
        sizes = [p["name"] for p in model["parameters"] if p["dispersible"] and p["kind"] == "size" and p["default"]][
            :2
        ]
        request = {"model": model["name"], "q": Q, "dq": [0.05 * q for q in Q], "pars": {s + "_pd": 0.2 for s in sizes}}
        with Server(options) as server:
            try:
                ms, warned = server.time(request)
            except TimeoutError:
                ms, warned = math.inf, False
        times.append(ms)
        print(f"| {model['name']} | {', '.join(sizes)} | {ms:.1f} | {'yes' if warned else ''} |", flush=True)
    print(f"\n{len(times)} models: median {statistics.median(times):.1f} ms, worst {max(times):.0f} ms")
    return 0


if __name__ == "__main__":
    sys.exit(main())
