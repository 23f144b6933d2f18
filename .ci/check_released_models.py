#!/usr/bin/env python3
"""Load a release's model tables as users' models, and hold them to the reference's values."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Case = dict[str, Any]

# The test files that are written for sasmodels, and the reference's models that they equal.
SASMODELS_FILES = {"rod": "cylinder", "brick": "parallelepiped"}


def first_cases(file: Path) -> dict[str, Case]:
    """The first case of each model."""
    cases = [json.loads(line) for line in file.read_text().splitlines()]
    return {case["model"]: case for case in reversed(cases)}


def with_table(case: Case, table: Path) -> Case:
    return case | {"id": f"{table.name}: {case['id']}", "model": str(table)}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("release", type=Path, help="the folder that holds the release's sas/")
    parser.add_argument("reference", type=Path, help="the folder of check.py and the cases")
    parser.add_argument("--clsas", default="build/bin/clsas")
    args = parser.parse_args()

    curves = first_cases(args.reference / "models-1d.jsonl")
    patterns = first_cases(args.reference / "oriented-2d.jsonl")
    models = args.release / "sas" / "models"
    sasmodels = args.release / "sas" / "tests" / "sasmodels"
    cases = [with_table(curves[table.stem], table) for table in sorted(models.glob("*.toml"))]
    for file, model in SASMODELS_FILES.items():
        cases.append(with_table(curves[model], sasmodels / f"{file}.toml"))
        cases.append(with_table(patterns[model], sasmodels / f"{file}.toml"))
        cases.append(with_table(patterns[model], models / f"{model}.toml"))

    with tempfile.TemporaryDirectory() as folder:
        # Compiling takes nearly all the time, and one clsas compiles on one core.
        checks = []
        for half in (0, 1):
            part = Path(folder, f"{half}.jsonl")
            part.write_text("".join(json.dumps(case) + "\n" for case in cases[half::2]))
            checks.append(subprocess.Popen([sys.executable, args.reference / "check.py", part, "--clsas", args.clsas]))
        statuses = [check.wait() for check in checks]

    # The reference has no values for the other files, so they need only run.
    for table in sorted(sasmodels.glob("*.toml")):
        if table.stem not in SASMODELS_FILES:
            statuses.append(subprocess.call([args.clsas, "eval", table, "--q", "0.1:0.1:1"], stdout=subprocess.DEVNULL))
    return 1 if any(statuses) else 0


if __name__ == "__main__":
    sys.exit(main())
