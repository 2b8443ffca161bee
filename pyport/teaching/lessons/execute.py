"""Run an exercise's steps in both languages, and compare what they computed."""

import contextlib
import shutil
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from pyport.errors import OctaveError
from pyport.parity import shared_octave
from pyport.parity.compare.values import Mismatch, line_up, mismatched, relative_error
from pyport.parity.model.outcome import Call
from pyport.parity.model.values import cell
from pyport.parity.sides import folders
from pyport.parity.sides.octave.session import TIMEOUT, Octave, Place
from pyport.parity.sides.python.starting import start_worker
from pyport.parity.sides.worker import Stopped, lost
from pyport.paths import OCTAVE_REF
from pyport.teaching.lessons import python_side
from pyport.teaching.lessons.blocks import mistake
from pyport.teaching.lessons.python_side import Run
from pyport.teaching.lessons.source import Exercise, Step

_M_FILES = Path(__file__).with_name("m")
_NOT_RUN = Run("")


@dataclass(frozen=True)
class StepResult:
    step: Step
    octave: Run
    python: Run
    agrees: bool
    finding: str

    @property
    def line(self) -> int:
        """Where to look in the lesson's file, if the sides disagree."""
        lines = self.step.lines
        if self.octave.error:
            return lines["octave"]
        return lines["python"] + self.python.line if self.python.error else lines["compare"]


@dataclass(frozen=True)
class Execution:
    results: list[StepResult]
    files: list[Path]  # those of the lesson's folder that its Python read


def execute(
    exercise: Exercise, octave_data: Path | None, python_data: Path | None, timeout: float = TIMEOUT
) -> Execution:
    """Both sides run at once, each starting with only `data_file` defined.

    A teacher's lesson runs in copies of its folder, so that it cannot change their files.
    """
    octave = shared_octave()
    octave.start()
    files: list[Path] = []
    variables = {"data_file": python_data} if python_data else {}
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(1) as pool:
        place = Place(OCTAVE_REF, back=(_M_FILES,), owner=OCTAVE_REF)
        copies = Path(scratch).resolve() / "octave", Path(scratch).resolve() / "python"
        if not exercise.bundled:
            folders.copy(exercise.path.parent, _own_files(exercise), copies[0])
            shutil.copytree(*copies)
            place = Place(copies[0], back=(OCTAVE_REF, _M_FILES))
        try:
            pending = pool.submit(_in_octave, octave, exercise, place, octave_data, timeout)
            if exercise.bundled:
                # One BLAS thread: two spinning pools on the same cores slow each other tenfold.
                with threadpool_limits(1):
                    python = _each(exercise, lambda step: python_side.run_step(step, variables))
            else:
                python, files = _in_worker(exercise, copies[1], variables, timeout)
            runs = zip(exercise.steps, pending.result(), python, strict=True)
        except BaseException:
            octave.stop()  # or Ctrl-C would wait for Octave to finish
            raise
    return Execution([StepResult(*each, *_compare(*each)) for each in runs], files)


def _each(exercise: Exercise, run: Callable[[Step], Run]) -> list[Run]:
    return [run(step) if step.compared else _NOT_RUN for step in exercise.steps]


def _own_files(exercise: Exercise) -> list[Path]:
    """A lesson may lie in a huge folder, so subfolders and large files come only if named."""
    folder = exercise.path.parent
    nearby = folders.nearby_files(folder)
    code = [exercise.path, *(each for each in nearby if each.suffix in (".m", ".py"))]
    text = "\n".join(map(folders.read_source, code))
    named = (
        each
        for each in folders.walk(folder, lambda name: name in text)
        if each.name in text or each.stat().st_size < 10**6
    )
    data = [folder / exercise.data_file] if exercise.data_file else []
    return list(dict.fromkeys([*nearby, *named, *data]))


def _in_worker(
    exercise: Exercise, copy: Path, variables: dict[str, Any], timeout: float
) -> tuple[list[Run], list[Path]]:
    def run(step: Step) -> Run:
        worker.send("step", step)
        try:
            return worker.receive(timeout, 1)
        except Stopped as stopped:
            (outcome,) = lost(stopped, 1, timeout, "the interpreter")
            line = step.lines["python"]
            raise mistake(exercise.path, line, f"the Python {outcome.message}") from None

    with contextlib.closing(start_worker(python_side.__name__)) as worker:
        worker.send("enter", copy, variables)
        worker.receive()
        runs = _each(exercise, run)
        worker.send("opened")
        inside = [each.relative_to(copy) for each in worker.receive() if each.is_relative_to(copy)]
    return runs, sorted(each for each in inside if (exercise.path.parent / each).is_file())


def _in_octave(
    octave: Octave, exercise: Exercise, place: Place, data_file: Path | None, timeout: float
) -> list[Run]:
    octave.run("clear -variables")
    if data_file:
        octave.assign(data_file=str(data_file))
    left = cell([])

    def run(step: Step) -> Run:
        nonlocal left
        (outcome,) = octave.batch("pyport_step", [Call((step.octave, left), 2)], place, timeout)
        if outcome.lost:  # the workspace went with it
            raise mistake(exercise.path, step.lines["octave"], f"the Octave {outcome.message}")
        if outcome.failed:
            return Run(f"error: {outcome.message}", error=outcome.message)
        printed, left = outcome.outputs
        values: dict[str, Any] = {}
        for name in step.compared:
            # Not by evaluating the name, which would find pi, e or a function.
            with contextlib.suppress(OctaveError):
                code = f"{{{name}}}{{exist('{name}', 'var')}}"
                values[name] = octave.feval("evalin", "base", code)
        return Run(printed, values)

    return _each(exercise, run)


def _compare(step: Step, left: Run, right: Run) -> tuple[bool, str]:
    """Whether the two agree, and a sentence on how closely."""
    for language, run in ("Octave", left), ("Python", right):
        if run.error:
            return False, f"The {language} code failed: {run.error.splitlines()[0]}"
        if unset := [name for name in step.compared if name not in run.values]:
            return False, f"{unset[0]} is not set in {language}."
    try:
        parts = [
            part
            for name in step.compared
            for part in line_up(name, left.values[name], right.values[name], either_way=True)
        ]
    except Mismatch as mismatch:
        return False, f"{mismatch.args[1]}."
    largest = 0.0
    for name, expected, actual in parts:
        gap = relative_error(expected, actual)
        if gap == np.inf or (expected.size and not np.isfinite(expected).any()):
            return False, f"{name} holds NaN or Inf, so it cannot be compared."
        if mismatched(expected, actual).any():
            return False, f"{name} differs by a relative {gap:.1e}."
        largest = max(largest, gap)
    closeness = f"largest relative difference {largest:.0e}" if largest else "identical"
    return True, f"Compared {', '.join(step.compared)}: {closeness}."
