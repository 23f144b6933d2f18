#!/usr/bin/env python3
"""Run the reference's own check.py on every case, after mending the values in reference-corrections.json."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

CORRECTIONS = Path(__file__).with_name("reference-corrections.json")


def correct(cases: list[dict[str, Any]], correction: dict[str, Any]) -> None:
    """Replace one value, but only the very value that was found wrong. Tolerances stay as they are."""
    point = correction["point"]
    place = f"{correction['id']}, point {point}"
    for case in cases:
        if case["id"] == correction["id"] and case["I"][point : point + 1] == [correction["was"]]:
            case["I"][point] = correction["value"]
            print(f"corrected {place}: {correction['was']} to {correction['value']} ({correction['reason']})")
            return
    print(f"not corrected: the reference no longer has {correction['was']} at {place}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Further arguments go to check.py.")
    parser.add_argument("reference", type=Path, help="the folder of check.py and the cases")
    args, further = parser.parse_known_args()

    files = sorted(args.reference.glob("*.jsonl"))
    cases = [json.loads(line) for file in files for line in file.read_text().splitlines()]
    for correction in json.loads(CORRECTIONS.read_text()):
        correct(cases, correction)
    sys.stdout.flush()

    with tempfile.TemporaryDirectory() as folder:
        corrected = Path(folder, "cases.jsonl")
        corrected.write_text("".join(json.dumps(case) + "\n" for case in cases))
        return subprocess.call([sys.executable, args.reference / "check.py", corrected, *further])


if __name__ == "__main__":
    sys.exit(main())
