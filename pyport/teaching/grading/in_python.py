"""Checks a student's Python, in a process of its own and under the guard."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyport.errors import InputError
from pyport.parity import survey
from pyport.parity.calling import pairing
from pyport.parity.calling.port import Port
from pyport.parity.model.options import Options
from pyport.parity.model.result import Result
from pyport.parity.request import Request
from pyport.parity.sides.python import functions, source
from pyport.parity.sides.python.functions import Function
from pyport.parity.sides.worker import Stopped
from pyport.teaching.grading.assignment import Assignment
from pyport.teaching.grading.outlines import python_files


def allowance(options: Options) -> float:
    """The seconds for all the calls of one function. Loading its libraries counts too."""
    return max(12 * options.timeout, 30)


class _Confined(functions.Interpreter):
    """A function that is only slow could otherwise hold the class up for hours."""

    guards_all = True

    def __init__(self, seconds: float) -> None:
        super().__init__()
        self.seconds_left: dict[str, float] = defaultdict(lambda: seconds)

    def ask(self, function: str, *args: Any, timeout: float = 0, calls: int = 0) -> Any:
        if not calls:
            return super().ask(function, *args)
        name = args[0].name
        if self.seconds_left[name] <= 0:
            raise Stopped(0, hung=True)
        self.start()
        deadline = self._worker.deadline = time.monotonic() + self.seconds_left[name]
        try:
            return super().ask(function, *args, timeout=timeout, calls=calls)
        finally:
            self.seconds_left[name] = deadline - time.monotonic()
            self._worker.deadline = float("inf")


def check_python(folder: Path, assignment: Assignment) -> tuple[list[Result], list[str]]:
    """A result for each definition of an assigned function, and notes for the student."""
    setting = assignment.setting
    seconds = allowance(setting.options)
    with contextlib.closing(_Confined(seconds)) as interpreter:
        try:
            found, _ = functions.in_files(folder, interpreter)
        except InputError:
            return [], ["No Python function was found."]
        chosen = _chosen(found, assignment)
        port = Port(found, assignment.originals, setting, chosen)
        request = Request(folder, only=[each.name for each in assignment.marked])
        report = survey.check_port(port, request, None)
    if report.interrupted:
        raise KeyboardInterrupt
    slow = [name for name, left in interpreter.seconds_left.items() if left <= 0]
    notes = [f"{name} was stopped after {seconds:g} s for all its calls." for name in slow]
    results = [each for each in report.results if each.octave_file in assignment.columns]
    if report.unpaired_python and {*assignment.columns} - {each.octave_file for each in results}:
        notes.append(
            f"Not taken for a function of the assignment: {', '.join(report.unpaired_python)}."
        )
    return results, notes


def unreadable(folder: Path) -> Iterator[str]:
    """Why, for each such file. A mistake in a file's code spoils only what needs that code."""
    for file in python_files(folder):
        try:
            source.read(file)
        except InputError as error:
            yield str(error)


def _chosen(found: list[Function], assignment: Assignment) -> dict[str, pairing.Partner]:
    """The pairs in the teacher's pyport.toml, as far as this student has used those names."""
    chosen: dict[str, pairing.Partner] = {}
    for option in assignment.setting.project.pairs:
        with contextlib.suppress(InputError):
            chosen |= pairing.chosen_pairs([option], found)
    return chosen
