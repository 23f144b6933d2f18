#!/usr/bin/env python3
"""Fit many simulated frames in one command: the errors are honest, memory is flat, and two MPI ranks agree with one."""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

Q = [0.005 * 50 ** (i / 99) for i in range(100)]
FIXED = {"background": 0.01, "radius_pd": 0.1, "radius_pd_n": 35}
FIT = ["fit", "sphere", "radius=55", "radius_pd_n=35", "--json", "--free", "scale", "background", "radius", "radius_pd"]
GROWTH_ALLOWED_KIB = 2048


def simulate(clsas: str, radii: list[float], folder: Path) -> list[str]:
    """Write a frame of growing spheres for each radius, with 5% resolution and 2% noise."""
    widths = [0.05 * q for q in Q]
    cases = [{"model": "sphere", "pars": FIXED | {"scale": 0.01, "radius": r}, "q": Q, "dq": widths} for r in radii]
    lines = "\n".join(map(json.dumps, cases))
    replies = subprocess.run([clsas, "batch"], input=lines, stdout=subprocess.PIPE, text=True, check=True).stdout
    noise = random.Random(1)
    files = []
    for number, reply in enumerate(replies.splitlines()):
        frame = folder / f"frame{number:05}.dat"
        points = zip(Q, json.loads(reply)["I"], widths, strict=True)
        frame.write_text("".join(f"{q} {noise.gauss(i, 0.02 * i)} {0.02 * i} {dq}\n" for q, i, dq in points))
        files.append(str(frame))
    return files


def fit_watching_memory(command: list[str]) -> tuple[list[str], list[int]]:
    """The rows, and the resident KiB after each of them while the process lasts."""
    rows, memory = [], []
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        for row in process.stdout:
            rows.append(row)
            if found := re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text()):
                memory.append(int(found[1]))
    return rows, memory


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clsas", default="build/bin/clsas")
    parser.add_argument("--frames", type=int, default=100)
    args = parser.parse_args()

    radii = [50 + 15 * n / args.frames for n in range(args.frames)]
    with tempfile.TemporaryDirectory() as folder:
        files = simulate(args.clsas, radii, Path(folder))
        # One file is missing, so that a failure must travel between ranks too.
        command = [args.clsas, *FIT, "--data", files[0], f"{folder}/absent.dat", *files[1:]]
        start = time.perf_counter()
        rows, memory = fit_watching_memory(command)
        seconds = time.perf_counter() - start
        mpirun = ["mpirun", "--oversubscribe", "-n", "2"] + (["--allow-run-as-root"] if os.geteuid() == 0 else [])
        shared = subprocess.run(mpirun + command, capture_output=True, text=True, check=False)

    fits = [json.loads(row) for row in rows]
    absent = fits.pop(1)
    pulls = [(fit["best"]["radius"] - r) / fit["stderr"]["radius"] for fit, r in zip(fits, radii, strict=True)]
    mean, spread = statistics.mean(pulls), statistics.stdev(pulls)
    early, late = memory[len(memory) // 4], memory[len(memory) * 9 // 10]
    print(f"{len(fits)} frames in {seconds:.1f} s; the radii are off by {mean:.2f} +- {spread:.2f} standard errors")
    print(f"memory: {early} KiB after a quarter of them, {late} KiB after nine tenths")

    scatter = 4 / len(pulls) ** 0.5
    checks = {
        "the missing file is reported": "error" in absent,
        "every fit converges": all(fit["converged"] for fit in fits),
        "the errors are honest": abs(mean) < scatter and abs(spread - 1) < scatter,
        "memory is flat": late - early < GROWTH_ALLOWED_KIB,
        f"two ranks print the rows of one\n{shared.stderr}": shared.stdout == "".join(rows),
    }
    for claim, holds in checks.items():
        if not holds:
            print(f"FAILED: {claim}")
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
