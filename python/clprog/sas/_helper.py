"""A new Python process that uses the device on behalf of a forked one, in which drivers hang."""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from typing import Any, TypeVar

from ._errors import DeviceError

Result = TypeVar("Result")

_START = f"import sys; sys.path[:] = sys.argv[2:]; from {__name__} import serve; serve(int(sys.argv[1]))"


class _Helper:
    """Starts at the first call, and ends with the process that it serves."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._failure = "a frozen program cannot start one" if getattr(sys, "frozen", False) else ""

    def _connection(self) -> Connection:
        if self._running is None:
            ours, theirs = Pipe()
            with theirs:
                # In a session of its own it gets no Ctrl-C, which is for this process to act on.
                process = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START, str(theirs.fileno()), *map(str, sys.path)],
                    stdin=subprocess.PIPE,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            self._running = process, ours
        return self._running[1]

    def _stop(self) -> None:
        if self._running is not None:
            (process, connection), self._running = self._running, None
            with process, connection:
                process.kill()

    def exchange(self, request: bytes) -> bytes:
        with self._lock:
            if not self._failure:
                try:
                    connection = self._connection()
                    connection.send_bytes(request)
                    return connection.recv_bytes()
                except (EOFError, ConnectionError, FileNotFoundError, PermissionError) as error:
                    self._failure = f"it failed ({error!r})"
                    self._stop()
                except BaseException:
                    self._stop()  # or the next call would get this one's answer
                    raise
        raise DeviceError(
            f"a forked process needs a helper process to reach the device, but {self._failure}; "
            'start the workers with multiprocessing.get_context("spawn")'
        )


_helpers: dict[int, _Helper] = {}  # by process, since a fork must not share its parent's


def call(function: Callable[..., Result], *arguments: Any) -> Result:
    """Returns or raises what the function does in the helper."""
    helper = _helpers.get(os.getpid()) or _helpers.setdefault(os.getpid(), _Helper())
    result: Result
    result, error = pickle.loads(helper.exchange(pickle.dumps((os.getcwd(), function, arguments))))
    if error is not None:
        raise error
    return result


def _exit_with_client() -> None:
    os.read(sys.stdin.fileno(), 1)  # nothing is written, so this waits until the other end closes
    os._exit(0)


def serve(descriptor: int) -> None:
    threading.Thread(target=_exit_with_client, daemon=True).start()
    connection = Connection(descriptor)
    answer: tuple[Any, Exception | None]
    try:
        while True:
            request = connection.recv_bytes()
            try:
                folder, function, arguments = pickle.loads(request)
                os.chdir(folder)
                answer = function(*arguments), None
            except Exception as error:
                answer = None, error
            connection.send(answer)
    except (EOFError, ConnectionError):
        return
