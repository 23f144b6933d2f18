#!/usr/bin/env python3
"""Turn the lines that workloads.py printed into a Markdown table and a plot (pip install matplotlib)."""

import argparse
import json
import statistics
from pathlib import Path
from typing import Any

from matplotlib import pyplot

Run = list[dict[str, Any]]
SERIES: dict[str, dict[str, Any]] = {
    "sasmodels": {"marker": "s", "color": "#d95f02"},
    "clsas": {"marker": "o", "color": "#1b6ca8"},
}


def figure(value: float | None) -> str:
    return "" if value is None else f"{float(f'{value:.3g}'):g}"


def mean_speedup(run: Run) -> float:
    return statistics.geometric_mean(row["sasmodels"] / row["clsas"] for row in run)


def print_table(runs: list[Run]) -> None:
    print("| Hardware | Workload | sasmodels | clsas | clsas on CUDA | Times faster |")
    print("|---|---|--:|--:|--:|--:|")
    for run in runs:
        for row in run:
            times = [row["sasmodels"], row["clsas"], row.get("cuda"), row["sasmodels"] / row["clsas"]]
            print("|", " | ".join([row["label"] if row is run[0] else "", row["id"], *map(figure, times)]), "|")
        print(f"| | **geometric mean** | | | | **{figure(mean_speedup(run))}** |")


def plot(runs: list[Run], file: Path) -> None:
    canvas, panels = pyplot.subplots(
        1, len(runs), figsize=(4 * len(runs), 3.4), sharex=True, sharey=True, squeeze=False, layout="constrained"
    )
    for panel, run in zip(panels[0], runs, strict=True):
        names = [row["id"] for row in reversed(run)]
        for name, style in SERIES.items():
            panel.scatter([row[name] for row in reversed(run)], names, label=name, zorder=2, **style)
        panel.set(xscale="log", xlabel="ms for one call", title=run[0]["label"])
        panel.grid(color="0.9")
    canvas.legend(*panels[0][0].get_legend_handles_labels(), loc="outside lower center", ncols=len(SERIES))
    canvas.savefig(file, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="a file for each run of workloads.py")
    parser.add_argument("--plot", type=Path, required=True)
    options = parser.parse_args()
    runs = [[json.loads(line) for line in file.read_text().splitlines()] for file in options.runs]
    print_table(runs)
    plot(runs, options.plot)


if __name__ == "__main__":
    main()
