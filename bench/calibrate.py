#!/usr/bin/env python3
"""Time the workloads with one constant of sas/src/tuning.hpp halved, as it is, and doubled.

It rebuilds clsas for each value, and puts the header back at the end. Prints a Markdown table of times in ms.
"""

import argparse
import json
import re
import subprocess
from pathlib import Path

from everyday import batch_line
from requests_timing import Server, add_server_options

HERE = Path(__file__).resolve().parent
HEADER = HERE.parent / "sas/src/tuning.hpp"


def times(options: argparse.Namespace) -> dict[str, float]:
    subprocess.run(["cmake", "--build", HERE.parent / "build", "--target", "clsas"], check=True, capture_output=True)
    found: dict[str, float] = {}
    for file in ("workloads.json", "populations.json"):
        command = [options.clsas, "bench", str(HERE / file), *(["--device", options.device] if options.device else [])]
        lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
        found |= {row["id"]: row["median_ms"] for row in map(json.loads, lines)}
    with Server(options) as server:
        for entry in json.loads((HERE / "everyday.json").read_text()):
            found["everyday " + entry["id"]] = server.time(batch_line(entry))[0]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="of the constant")
    add_server_options(parser)
    options = parser.parse_args()
    text = HEADER.read_text()
    match = re.search(rf"constexpr (\S+) {re.escape(options.name)} = ([^;]+);", text)
    if match is None:
        parser.error(f"{HEADER.name} has no constant {options.name}")
    runs = {}
    try:
        for factor in (0.5, 2, 1):
            value = float(match[2]) * factor
            spelt = repr(value if match[1] == "double" else max(int(value), 1))
            HEADER.write_text(text[: match.start(2)] + spelt + text[match.end(2) :])
            runs[value] = times(options)
    finally:
        HEADER.write_text(text)
    values = sorted(runs)
    print("| Workload |", " | ".join(f"{value:g}" for value in values), "|\n|---|--:|--:|--:|")
    for name in runs[values[0]]:
        print(f"| {name} |", " | ".join(f"{runs[value][name]:.3g}" for value in values), "|")


if __name__ == "__main__":
    main()
