#!/usr/bin/env python3
"""Times `clsas sample` beside bumps' DREAM on sasmodels, on the posteriors of a folder of problems.

The folder holds problem files and an expected.json with each posterior's true `sd`. DREAM starts across the prior, and
is stopped as soon as the later half of its chains has every sd within 15%, which it could not know by itself.
"""

import argparse
import itertools
import json
import subprocess
import time
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from bumps.dream.core import Dream
from sasmodels.core import load_model
from sasmodels.data import Data1D
from sasmodels.direct_model import DirectModel
from timing import BIN

Table = dict[str, Any]
SD_TOLERANCE = 0.15
CHECK_INTERVAL = 50  # generations, so that checking takes no time from DREAM


def is_free(setting: Any) -> bool:
    return isinstance(setting, dict) and "formula" not in setting


class Posterior:
    """A problem file as bumps sees it. It takes column files, and formulae that are products of names."""

    def __init__(self, file: Path) -> None:
        self.problem = tomllib.loads(file.read_text())
        self.settings: Table = dict(self.problem["values"])
        self.sets = []
        for entry in self.problem["data"]:
            self.settings |= {f"{entry['name']}.{name}": value for name, value in entry.get("values", {}).items()}
            q, intensity, error, *rest = np.loadtxt(file.parent / entry["file"], unpack=True)
            data = Data1D(q, intensity, dx=rest[0] if rest else None, dy=error)
            model = load_model(self.problem["model"], platform="dll")
            self.sets.append((entry["name"], DirectModel(data, model), set(model.info.parameters.defaults), data))
        self.free = {name: setting for name, setting in self.settings.items() if is_free(setting)}
        self.labels = list(self.free)
        self.bounds = np.array([setting["range"] for setting in self.free.values()], dtype=float).T

    def log_density(self, x: Any) -> float:
        values = self.settings | dict(zip(self.free, x, strict=True))
        for name, setting in self.settings.items():
            if isinstance(setting, dict) and "formula" in setting:
                values[name] = np.prod([values[factor.strip()] for factor in setting["formula"].split("*")])
        total = 0.0
        for name, setting in self.free.items():
            prior = setting.get("prior")
            if prior == "log":
                total -= np.log(values[name])
            elif isinstance(prior, dict):
                total -= ((values[name] - prior["normal"][0]) / prior["normal"][1]) ** 2 / 2
        for prefix, model, names, data in self.sets:
            own = {name.removeprefix(prefix + "."): value for name, value in values.items()}
            pars = {name: value for name, value in own.items() if name.split("_pd")[0] in names}
            pars |= {name + "_n": 35 for name in pars if name.endswith("_pd")}
            total -= np.sum(((model(**pars) - data.y) / data.dy) ** 2) / 2
        return total

    def map(self, population: Any) -> Any:
        return np.array([self.log_density(x) for x in population])


def worst_error(got: Callable[[str], float], truth: Table, names: list[str]) -> float:
    return max(abs(got(name) / float(truth[name]) - 1) for name in names)


def time_dream(file: Path, truth: Table, most_seconds: float) -> tuple[float, float]:
    """The seconds taken, and the worst relative error of an sd at that time."""
    posterior = Posterior(file)
    np.random.seed(1)
    count = len(posterior.labels)
    lower, upper = posterior.bounds
    population = np.random.uniform(lower, upper, size=(1, 10 * count, count))
    start = time.perf_counter()
    errors = [np.inf]
    calls = itertools.count(1)

    def is_done() -> bool:
        if next(calls) % CHECK_INTERVAL == 0:
            _, chains, _ = dream.state.chains()
            spreads = chains[len(chains) // 2 :].reshape(-1, count).std(axis=0)
            errors.append(worst_error(lambda name: spreads[posterior.labels.index(name)], truth, posterior.labels))
        return bool(errors[-1] < SD_TOLERANCE or time.perf_counter() - start > most_seconds)

    dream = Dream(model=posterior, population=population, draws=2_000_000, burn=20_000, outlier_test="iqr")
    dream.monitor = lambda *_: None
    dream.sample(abort_test=is_done)
    return time.perf_counter() - start, errors[-1]


def time_clsas(command: list[str], file: Path, truth: Table) -> tuple[float, float]:
    """The same for the whole command, after one run that compiles the kernels."""
    command = [*command, "--problem", str(file), "--json"]
    subprocess.run([command[0], "fit", *command[2:]], capture_output=True, check=True)
    start = time.perf_counter()
    reply = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return time.perf_counter() - start, worst_error(lambda name: reply["sd"][name], truth, list(truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clsas", default=str(BIN / "clsas"))
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--most-seconds", type=float, default=180, help="for DREAM, on each problem")
    options = parser.parse_args()

    print("| Problem | clsas, s | Worst sd | DREAM, s | Worst sd |\n|---|--:|--:|--:|--:|")
    for entry in json.loads((options.folder / "expected.json").read_text()):
        if entry["command"] != "sample":
            continue
        file = options.folder / entry["file"]
        ours = time_clsas([options.clsas, "sample", "--device", options.device], file, entry["sd"])
        theirs = time_dream(file, entry["sd"], options.most_seconds)
        print(f"| {file.stem} | {ours[0]:.2f} | {ours[1]:.0%} | {theirs[0]:.1f} | {theirs[1]:.0%} |", flush=True)


if __name__ == "__main__":
    main()
