"""Runs a script or a notebook from top to bottom, traced, in a copy of its folder."""

import builtins
import contextlib
import os
import random
import sys
import types
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pyport.parity.model.outcome import Outcome, Status
from pyport.parity.model.trace import Trace
from pyport.parity.model.values import Opaque
from pyport.parity.sides import folders, worker
from pyport.parity.sides.python import editing, repair, scratch, source, usercode
from pyport.parity.sides.python.messages import MissingPackage
from pyport.parity.sides.python.plain import plain
from pyport.parity.sides.python.starting import start_worker
from pyport.parity.sides.python.tracing import Tracer

_DATA = (np.ndarray, np.generic, int, float, complex, str, list, tuple, dict, range)
_WAITS = ("show", "pause", "ginput", "waitforbuttonpress")


def run(path: Path, seed: int, limit: float) -> tuple[Outcome, Trace, Path]:
    """How it ended, its trace, and the copy of its folder, which the trace's files are in."""
    with contextlib.closing(start_worker(__name__)) as process:
        process.send("run_here", path, seed)
        try:
            return process.receive(limit, 1)
        except worker.Stopped as stopped:
            return worker.lost(stopped, 1, limit, "the interpreter")[0], Trace(), path.parent


def run_here(path: Path, seed: int) -> tuple[Outcome, Trace, Path]:
    """In the worker."""
    named = scratch.named_files([unit.tree for unit in source.read(path)], path.parent)
    scratch.copy_in([path, *files_beside(path), *named], worker.scratch_folder())
    copy = scratch.mirror(path, worker.scratch_folder())
    units, module = source.read(copy), _prepared(copy, seed)
    if any("matplotlib" in unit.text or "pylab" in unit.text for unit in units):
        _never_wait_for_figures()
    with worker.open_pulse() as pulse:
        pulse.write(b".")
    outcome = Outcome()
    for unit in units:
        editing.remember(unit.name, unit.text)
    with Tracer() as tracer:
        try:
            for unit in units:
                exec(compile(unit.tree, unit.name, "exec", dont_inherit=True), vars(module))
        except BaseException as error:
            outcome = _ending(error)
    left = {**vars(module), **tracer.main_variables}
    variables = {name: _kept(value) for name, value in left.items() if _is_variable(name, value)}
    return outcome, replace(tracer.trace(outcome.failed), variables=variables), copy.parent


def files_beside(path: Path) -> list[Path]:
    return [file for file in folders.walk(path.parent) if os.access(file, os.R_OK)]


def _prepared(script: Path, seed: int) -> types.ModuleType:
    os.chdir(script.parent)
    sys.path.insert(0, str(script.parent))
    sys.argv = [str(script)]
    random.seed(seed)
    np.random.seed(seed % 2**32)
    warnings.simplefilter("ignore")
    vars(builtins).update(dict.fromkeys(["input", "raw_input", "breakpoint"], lambda *prompt: ""))
    vars(builtins).update({repair.BROKEN: repair.broken, "display": print})
    vars(builtins).update(repair.PYTHON_2_NAMES)
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    module.__file__ = str(script)
    return module


def _never_wait_for_figures() -> None:
    with contextlib.suppress(ImportError):
        import matplotlib.pyplot

        vars(matplotlib.pyplot).update(dict.fromkeys(_WAITS, lambda *args, **options: []))
        vars(matplotlib).update(use=lambda *args, **options: None)


def _ending(error: BaseException) -> Outcome:
    if isinstance(error, SystemExit) and not error.code:
        return Outcome()
    if isinstance(error, ModuleNotFoundError):
        return Outcome(Status.UNUSABLE, message=str(MissingPackage(error)))
    # These say that it cannot run here, and nothing of whether it is a good port.
    status = Status.UNUSABLE if isinstance(error, OSError | SyntaxError) else Status.RAISED
    message = usercode.raised(error) + usercode.where_raised(error)
    return Outcome(status, message=message, exception=type(error).__name__)


def _is_variable(name: str, value: Any) -> bool:
    return not (name.startswith("_") or callable(value) or isinstance(value, types.ModuleType))


def _kept(value: Any) -> Any:
    """A figure or a model holds too much to follow, and a sparse matrix may not fit in full."""
    is_table = hasattr(value, "__array__") or hasattr(value, "toarray")
    if isinstance(value, dict):  # loadmat adds __header__ and the like
        return {str(key): _kept(item) for key, item in value.items() if str(key)[:2] != "__"}
    if isinstance(value, list | tuple) and not all(isinstance(each, _DATA) for each in value):
        return Opaque(type(value).__name__)
    if isinstance(value, types.SimpleNamespace):
        return _kept(vars(value))
    holds_objects = getattr(value, "dtype", None) == np.dtype(object)
    fits = not is_table or np.prod(getattr(value, "shape", 1)) <= 10**7
    if holds_objects and not all(isinstance(each, _DATA) for each in np.ravel(value)):
        fits = False
    return plain(value) if (isinstance(value, _DATA) or is_table) and fits else Opaque("object")
