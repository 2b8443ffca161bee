"""The shared Octave session, and the calls that the rest of pyport makes to it."""

import itertools
import os
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from pyport.errors import OctaveError, OctaveMissing
from pyport.octave import locate, wire
from pyport.worker import Stopped, Worker

TIMEOUT = 600.0


@dataclass(frozen=True)
class Outcome:
    """What one call gave, on either side: its outputs, or the reason that it has none."""

    outputs: tuple[Any, ...] = ()
    error: str = ""
    fatal: bool = False  # the error is not about this input: a prompt, a syntax error
    lost: bool = False  # the call hung or crashed, and took its worker with it
    singular: bool = False  # Octave warned of a singular matrix
    says_nan: bool = False  # the Octave code spells out NaN or Inf, so it may mean one
    line: int = 0  # how far the function got before it raised
    changed: dict[int, Any] = field(default_factory=dict)  # modified arguments, by their places


SKIPPED = Outcome(error="not run, because another call in its batch did not come back")

_worker: Worker | None = None
_keeper: object = None  # Octave crashes if its current folder is deleted
_nonces = itertools.count()


def start() -> Worker:
    """Start Octave in the background, unless it is running. Raises OctaveMissing."""
    global _worker
    if _worker is None or not _worker.ready:
        stop()
        octave = locate.find()
        ours = ("OCT2PY_", "OCTAVE_CLI_OPTIONS")  # these would change how oct2py behaves
        env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        env |= octave.env | {
            "OCTAVE_EXECUTABLE": shlex.join(octave.command),
            "OCT2PY_LOAD_OCTAVERC": "false",
            "OCT2PY_BACKEND": "disable",
            "PYPORT_M": str(Path(__file__).with_name("m")),
        }
        _worker = Worker("pyport.octave.host", env)
    return _worker


def stop() -> None:
    """End the session. The next call starts a new one."""
    global _worker
    if _worker is not None:
        _worker.close()
    _worker = None


def batch(
    name: str,
    cases: Sequence[tuple[Sequence[Any], int]],
    folder: Path | None = None,
    timeout: float = TIMEOUT,
    keeper: object = None,
) -> list[Outcome]:
    """The outcome of `name` on each (canonical arguments, nargout).

    `timeout` bounds each call. If one hangs or kills Octave, the others are SKIPPED. Octave may
    stay in a folder that lasts as long as `keeper` does, which saves time on the next batch.
    """
    global _keeper
    worker, nonce = start(), str(next(_nonces))
    counts = np.array([(len(args), nargout) for args, nargout in cases], dtype=float)
    places = [worker.pulse, worker.home, (folder or worker.home).resolve()]
    header = [nonce, *map(str, places), np.array([[keeper is not None]]), name, counts]
    worker.send("exchange", wire.encode(header + [arg for args, _ in cases for arg in args]))
    try:
        reply = worker.receive(timeout, len(cases))
    except Stopped as stopped:
        if not stopped.hung and stopped.call == 0:
            _require_working_octave()
        return lost(stopped, len(cases), timeout, "Octave")
    _keeper = keeper
    echo, singular, failed, *values = wire.decode(reply.ravel())
    if echo != nonce:
        stop()
        raise OctaveError(f"{name} broke the connection to Octave")
    errors = dict(zip(failed.ravel().astype(int) - 1, values, strict=False))
    outputs = iter(values[len(errors) :])
    answers = [tuple(itertools.islice(outputs, nargout)) for _, nargout in cases]
    return [
        _failure(*errors[i].flat) if i in errors else Outcome(answer, singular=bool(warned))
        for i, (answer, warned) in enumerate(zip(answers, singular.flat, strict=True))
    ]


def lost(stopped: Stopped, calls: int, timeout: float, language: str) -> list[Outcome]:
    """The outcomes of a batch whose worker hung or died."""
    hung = f"did not finish within {timeout:g} s (an endless loop? --timeout allows longer)"
    outcome = Outcome(error=hung if stopped.hung else f"crashed {language}", lost=True)
    return [outcome if i == min(stopped.call, calls - 1) else SKIPPED for i in range(calls)]


def _failure(identifier: str, message: str) -> Outcome:
    return Outcome(error=message.strip() or "an error", fatal=identifier == "pyport:stop")


def _require_working_octave() -> None:
    octave = locate.find()
    if not locate.working_version(octave):
        raise OctaveMissing(
            f"The Octave at {octave.command[0]} does not work. "
            "To get one that does, run: pyport install-octave"
        )


def feval(
    name: str, *args: Any, nargout: int = 1, folder: Path | None = None, timeout: float = TIMEOUT
) -> Any:
    """One call: its output, or a tuple of them. Raises OctaveError."""
    if folder is not None and not folder.is_dir():
        raise OctaveError(f"{folder} is not a folder")
    (outcome,) = batch(name, [([wire.canonical(arg) for arg in args], nargout)], folder, timeout)
    if outcome.error:
        raise OctaveError(outcome.error)
    return outcome.outputs[0] if nargout == 1 else outcome.outputs


def run(code: str, folder: Path | None = None, timeout: float = TIMEOUT) -> str:
    """Run `code` in the workspace, which lasts between calls, and return what it printed."""
    return feval("pyport_run", code, folder=folder, timeout=timeout)


def variables(*names: str) -> dict[str, Any]:
    return {name: feval("evalin", "base", name) for name in names}


def assign(**values: Any) -> None:
    for name, value in values.items():
        feval("assignin", "base", name, value, nargout=0)


def version() -> str:
    return feval("version")
