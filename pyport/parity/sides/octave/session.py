"""One Octave process, started when it is first needed and again after it is lost."""

import itertools
import os
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pyport.errors import OctaveError, OctaveMissing
from pyport.parity.model.outcome import Call, Outcome, Status
from pyport.parity.model.values import Handle, canonical, cell, leaves
from pyport.parity.sides.octave import locate, wire
from pyport.parity.sides.worker import Stopped, Worker, lost

TIMEOUT = 600.0
M_FILES = Path(__file__).with_name("m")
EXIT = "pyport:exit"  # the `exception` of a call that tried to end Octave
_OWN_ERRORS = {
    "pyport:stop": Status.UNUSABLE,
    EXIT: Status.UNUSABLE,
    "pyport:guard": Status.STOPPED,
}


@dataclass(frozen=True)
class Place:
    """Where code runs, and what it can see from there."""

    folder: Path | None = None
    front: tuple[Path, ...] = ()  # the folders before Octave's own on the search path
    back: tuple[Path, ...] = ()  # and those after
    packages: tuple[str, ...] = ()
    globals_files: tuple[Path, ...] = ()  # the global variables that drivers left
    scratch: Path | None = None  # given, calls are guarded, and may write only there
    # The folders last, unchanged, as long as this does. Octave may then stay for the next batch.
    owner: object = None

    def describe(self, home: Path, temporary: Path) -> np.ndarray:
        """The cell that pyport_enter.m reads, for an Octave that rests in `home`."""
        writable = [self.scratch, temporary.resolve()] if self.scratch else []
        lists = (self.front, self.back, self.packages, self.globals_files, writable)
        return cell(
            [
                str(home),
                str((self.folder or home).resolve()),
                np.array([[self.owner is not None]], dtype=float),
                cell([os.pathsep.join(map(str, each)) for each in lists]),
            ]
        )


class Octave:
    def __init__(self) -> None:
        self._worker: Worker | None = None
        # This also keeps its folder alive: Octave crashes if the one that it is in is deleted.
        self._last_place = Place()
        self._nonces = itertools.count()

    def start(self) -> Worker:
        """Start it in the background, unless it is running. Raises OctaveMissing."""
        if self._worker is None or not self._worker.ready:
            self.stop()
            self._worker = Worker("pyport.parity.sides.octave.host", _environment())
        return self._worker

    def stop(self) -> None:
        if self._worker is not None:
            self._worker.close()
        self._worker = None

    def batch(
        self,
        name: str,
        calls: Sequence[Call],
        place: Place,
        timeout: float = TIMEOUT,
        watch: Collection[int] = (),
    ) -> list[Outcome]:
        """The outcome of each call of `name`, as `Side.run` gives them."""
        if not calls:
            return []
        worker, nonce = self.start(), str(next(self._nonces))
        args = [arg for call in calls for arg in call.args]
        header = [
            nonce,
            str(worker.pulse),
            place.describe(worker.home, worker.folder),
            name,
            np.array([sorted(watch)], dtype=float),
            np.array([[any(isinstance(leaf, Handle) for leaf in leaves(tuple(args)))]], float),
            np.array([(len(call.args), call.nargout) for call in calls], dtype=float),
        ]
        start = wire.encode(header)
        request = np.concatenate([[len(start)], start, wire.encode(args)])
        worker.send("exchange", request, place.owner is None or place != self._last_place)
        try:
            reply = worker.receive(timeout, len(calls))
        except Stopped as stopped:
            if not stopped.hung and stopped.call == 0:
                _require_working_octave()
            return lost(stopped, len(calls), timeout, "Octave")
        self._last_place = place
        echo, *values = wire.decode(reply.ravel())
        if echo != nonce:
            self.stop()
            raise OctaveError(f"{name} broke the connection to Octave")
        return _outcomes(calls, *values)

    def feval(
        self,
        name: str,
        *args: Any,
        nargout: int = 1,
        folder: Path | None = None,
        timeout: float = TIMEOUT,
        anywhere: bool = False,
    ) -> Any:
        """One call: its output, or a tuple of them. Raises OctaveError.

        A function of pyport's own can run `anywhere`, even with a user's files in sight.
        """
        if folder is not None and not folder.is_dir():
            raise OctaveError(f"{folder} is not a folder")
        call = Call(tuple(map(canonical, args)), nargout)
        stay = anywhere and self._last_place.owner is not None  # moving is slow
        (outcome,) = self.batch(name, [call], self._last_place if stay else Place(folder), timeout)
        if outcome.failed:
            raise OctaveError(outcome.message)
        return outcome.outputs[0] if nargout == 1 else outcome.outputs

    def run(self, code: str, folder: Path | None = None, timeout: float = TIMEOUT) -> str:
        """Run `code` in the workspace, which lasts between calls, and return what it printed."""
        return self.feval("pyport_run", code, folder=folder, timeout=timeout)

    def variables(self, *names: str) -> dict[str, Any]:
        return {name: self.feval("evalin", "base", name) for name in names}

    def assign(self, **values: Any) -> None:
        for name, value in values.items():
            self.feval("assignin", "base", name, value, nargout=0)

    def version(self) -> str:
        return self.feval("builtin", "OCTAVE_VERSION", anywhere=True)


def _environment() -> dict[str, str]:
    program = locate.find()
    settings = ("OCT2PY_", "OCTAVE_CLI_OPTIONS")  # these would change how oct2py behaves
    env = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    executable, *flags = program.command
    if shlex.quote(executable) != executable:  # on Windows, oct2py takes quotes as part of the name
        env["PATH"] = os.pathsep.join([str(Path(executable).parent), env.get("PATH", os.defpath)])
        executable = Path(executable).name
    return (
        env
        | program.env
        | {
            "OCTAVE_EXECUTABLE": shlex.join([executable, *flags]),
            "OCT2PY_LOAD_OCTAVERC": "false",
            "OCT2PY_BACKEND": "disable",
            "PYPORT_M": str(M_FILES),
        }
    )


def _outcomes(
    calls: Sequence[Call], singular: np.ndarray, reached: np.ndarray, failed: np.ndarray, *rest: Any
) -> list[Outcome]:
    """From the reply that pyport_serve.m describes."""
    errors = dict(zip(failed.ravel().astype(int) - 1, rest, strict=False))
    outputs = iter(rest[len(errors) :])
    lines: dict[int, set[int]] = {}
    for number, line in reached.astype(int).tolist():
        lines.setdefault(number - 1, set()).add(line)
    outcomes = []
    for i, (call, warned) in enumerate(zip(calls, singular.flat, strict=True)):
        answer = tuple(itertools.islice(outputs, call.nargout))
        status = Status.SINGULAR if warned else Status.ANSWERED
        outcome = Outcome(status, answer, lines=frozenset(lines.get(i, ())))
        outcomes.append(_failure(*errors[i].flat) if i in errors else outcome)
    return outcomes


def _failure(identifier: str, message: str) -> Outcome:
    status = _OWN_ERRORS.get(identifier, Status.RAISED)
    return Outcome(status, message=message.strip() or "an error", exception=identifier)


def _require_working_octave() -> None:
    program = locate.find()
    if not locate.working_version(program):
        raise OctaveMissing(
            f"The Octave at {program.command[0]} does not work. "
            "To get one that does, run: pyport install-octave"
        )
