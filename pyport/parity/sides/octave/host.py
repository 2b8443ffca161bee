"""The one module that talks to oct2py. It runs in a worker, never in the user's process.

Importing oct2py starts an Octave, changes the environment, swallows Ctrl-C and deletes
./octave-workspace at exit. In a worker with a scratch folder none of that reaches the user.

A call through oct2py costs as much as a hundred cases. So one call lasts for the whole session,
and takes its requests from a named pipe. Windows has no such pipes, and makes a call for each.
"""

import gc
import os
import sys
import threading
from pathlib import Path
from typing import Any

import numpy as np

from pyport.parity.sides import worker
from pyport.parity.sides.octave import headless

os.environ["OCT2PY_TEMP_DIR"] = str(Path.cwd().parent)  # which goes when the worker does
sys.modules["pandas"] = None  # type: ignore[assignment]  # optional for oct2py, and slow to load

gc.disable()  # collecting would take a fifth of the time of this import
import oct2py  # noqa: E402

gc.freeze()
gc.enable()

_HAS_PIPES = hasattr(os, "mkfifo")
_REQUESTS, _REPLIES = (worker.scratch_folder() / name for name in ("requests", "replies"))


def _prepare() -> None:
    oct2py.octave.restart = worker.die  # the parent restarts us
    headless.write_stubs(Path("../stubs"))
    # Through the environment, because oct2py cuts short any string that is not ASCII.
    oct2py.octave.eval("addpath(getenv('PYPORT_M')); pyport_prepare('../stubs');")
    if _HAS_PIPES:
        os.mkfifo(_REQUESTS)
        os.mkfifo(_REPLIES)
        threading.Thread(target=_call, args=("pyport_listen",), daemon=True).start()


def _call(name: str, *args: Any) -> Any:
    try:
        return oct2py.octave.feval(name, *args, verbose=False)
    except Exception:  # pyport_serve.m catches every error, so Octave itself has gone
        worker.die()


def exchange(request: np.ndarray, files_changed: bool) -> Any:
    """Hand one encoded request to pyport_serve.m and return its encoded reply."""
    if not _HAS_PIPES:
        return _call("pyport_serve", request)
    with _REQUESTS.open("wb") as pipe:
        pipe.writelines([np.float64(files_changed).tobytes(), request.data])
    return np.frombuffer(bytearray(_REPLIES.read_bytes()))


_prepare()
