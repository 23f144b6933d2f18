"""Times whole requests through one running `clsas batch`."""

import argparse
import json
import select
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

Request = dict[str, Any]


def add_server_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clsas", default=str(Path(__file__).resolve().parent.parent / "build" / "bin" / "clsas"))
    parser.add_argument("--device", help="for clsas")
    parser.add_argument("--patience", type=float, default=60, help="seconds to wait for one answer")


def nudged(pars: dict[str, Any], call: int) -> dict[str, Any]:
    """Changes the sizes and the widths, as a fit does."""
    sizes = [name for name in pars if name.startswith(("radius", "length")) and "_pd" not in name]
    return pars | {name: pars[name] * (1 + 1e-3 * call) for name in pars if name.endswith("_pd") or name in sizes}


def median_ms(run: Callable[[int], object]) -> float:
    """Over seven calls, or as many as fit in a second."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 1:
        start = time.perf_counter()
        run(len(times) + 1)
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times)


class Server:
    def __init__(self, options: argparse.Namespace) -> None:
        self.patience = options.patience
        command = [options.clsas, "batch", *(["--device", options.device] if options.device else [])]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()

    def ask(self, request: Request, call: int = 0) -> Request:
        assert self.process.stdin and self.process.stdout
        print(json.dumps(request | {"pars": nudged(request["pars"], call)}), file=self.process.stdin, flush=True)
        if not select.select([self.process.stdout], [], [], self.patience)[0]:
            raise TimeoutError(f"{request['model']} took over {self.patience} s")
        reply: Request = json.loads(self.process.stdout.readline())
        if "error" in reply:
            raise RuntimeError(f"{request['model']}: {reply['error']}")
        return reply

    def time(self, request: Request) -> tuple[float, bool]:
        """The median time once the kernels are compiled, and whether the result has a warning."""
        warned = "warnings" in self.ask(request)
        return median_ms(lambda call: self.ask(request, call)), warned
