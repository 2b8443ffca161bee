"""Starts a worker for the user's Python."""

import os
import re
import sys

from pyport.parity.sides.worker import Worker

_SLOW_TO_LOAD = "special optimize linalg stats signal integrate interpolate ndimage sparse io"
_expected: set[str] = set()


def expect(code: str) -> None:
    """Note the slow libraries that this code may import. The next worker likely wants them too."""
    for line in re.findall(r"\bscipy\b.*", code):
        parts = {*re.findall(r"\w+", line)} & {*_SLOW_TO_LOAD.split()}
        _expected.update(f"scipy.{part}" for part in parts)


def start_worker(module: str) -> Worker:
    env = os.environ | {"MPLBACKEND": "agg"}
    if sys.platform != "linux":
        return Worker(module, env)
    from pyport.parity.sides.python.forking import ForkedWorker

    return ForkedWorker(module, env, sorted(_expected))
