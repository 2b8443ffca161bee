"""Starts Python workers as forks of one process, the template, in which NumPy is already loaded.

A new interpreter takes longer to start than a function takes to check. No user's code ever runs
in the template, so a fork of it is as fresh. Only on Linux is it safe to fork.
"""

import contextlib
import fcntl
import functools
import gc
import importlib
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import psutil

from pyport.parity.sides import worker

_ALWAYS = [
    f"pyport.parity.sides.python.{part}"
    for part in ("describing", "docstrings", "loading", "plain", "tracing", "coverage")
]
_PIPES = ("requests", "replies")


class ForkedWorker(worker.Worker):
    def __init__(self, module: str, env: dict[str, str], libraries: Iterable[str]) -> None:
        """The template imports `libraries` first, so that later workers need not."""
        self._libraries = [*_ALWAYS, *libraries]
        super().__init__(module, env)

    def _launch(self, module: str, env: dict[str, str]) -> Any:
        if not _template().ready:
            _template.cache_clear()
        template, pipes = _template(), [self.folder / name for name in _PIPES]
        with contextlib.ExitStack() as stack:
            for pipe in pipes:  # opening one end waits for the other, unless somebody holds both
                os.mkfifo(pipe)
                both = stack.enter_context(pipe.open("r+b", buffering=0))
                with contextlib.suppress(OSError):  # a larger pipe only saves time
                    fcntl.fcntl(both, fcntl.F_SETPIPE_SZ, worker.PIPE_BYTES)
            template.send("fork", module, self._libraries, pipes, self.home, env)
            return _Child(template.receive(), pipes[0].open("wb"), pipes[1].open("rb"))


@functools.cache
def _template() -> worker.Worker:
    return worker.Worker(__name__, dict(os.environ))


def fork(
    module: str, libraries: list[str], pipes: list[Path], home: Path, env: dict[str, str]
) -> int:
    """In the template: start a worker, and return its process id."""
    for name in libraries:
        importlib.import_module(name)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # nobody here waits for a fork to end
    with pipes[0].open("rb") as requests, pipes[1].open("wb") as replies:
        if pid := os.fork():
            return pid
        try:
            _settle_in(requests.fileno(), replies.fileno(), home, env)
            worker.serve(module)
        finally:
            os._exit(1)  # never back into the template's code


def _settle_in(requests: int, replies: int, home: Path, env: dict[str, str]) -> None:
    """As a new interpreter would start, with none of the template's files or settings."""
    gc.freeze()  # or the template's garbage could close a file whose number has been used again
    os.setsid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.dup2(requests, 0)
    os.dup2(replies, 1)
    os.closerange(3, os.sysconf("SC_OPEN_MAX"))
    sys.path[:] = env["PYTHONPATH"].split(os.pathsep)
    importlib.invalidate_caches()
    os.environ.clear()
    os.environ.update(env)
    os.chdir(home)
    tempfile.tempdir = None
    if random := sys.modules.get("numpy.random"):
        random.seed()


class _Child:
    """As much of a `subprocess.Popen` as a worker uses."""

    def __init__(self, pid: int, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self.pid, self._process = pid, psutil.Process(pid)
        self.stdin, self.stdout = stdin, stdout

    def poll(self) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self.wait(0)
        return None

    def wait(self, timeout: float | None = None) -> int:
        try:
            return self._process.wait(timeout) or 0
        except psutil.TimeoutExpired:
            raise subprocess.TimeoutExpired("worker", timeout or 0) from None

    def kill(self) -> None:
        with contextlib.suppress(psutil.NoSuchProcess):
            self._process.kill()
