"""Establishes a cause from behaviour: a cause must account for every one of several failures."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from pyport.parity.calling.callers import Caller
from pyport.parity.compare.outputs import Absent, Comparator, Failure
from pyport.parity.compare.values import Mismatch, as_numbers, gaps, magnitude
from pyport.parity.model.case import Case
from pyport.parity.model.hints import Hints
from pyport.parity.model.outcome import MAX_LOSSES, Outcome
from pyport.parity.model.profile import Cause
from pyport.parity.model.values import arrays_in
from pyport.parity.sides.python.rewrite import Rewrite, Rule

SECONDS = 15.0
RAISES = "raises"  # the key of the last resort, which says what happened but not why


@dataclass(frozen=True)
class Sample:
    """One numeric output on one failing case."""

    name: str
    right: np.ndarray
    wrong: np.ndarray  # in the right one's shape, unless it does not fit that
    case: Case
    outputs: Sequence[Any]  # all the right ones

    def is_like(self, guess: Any) -> bool:
        """Whether a guess at the wrong value is far nearer to it than the right value is."""
        fault = _distance(self.right, self.wrong)
        scale = magnitude(self.wrong)
        allowed = min(max(fault / 1e4, 1e-13 * scale), 1e-5 * scale)
        return _distance(np.asarray(guess), self.wrong) <= allowed


@dataclass
class Evidence:
    failures: Sequence[Failure]
    passing: Sequence[Case]
    comparator: Comparator
    caller: Caller
    blames_octave: bool = False
    line: str = ""  # the Python statement at which the two sides part, if it was found
    octave: Hints = field(default_factory=Hints)  # what the original's source uses
    deadline: float = field(init=False, default_factory=lambda: time.monotonic() + SECONDS)

    @property
    def edge(self) -> str:
        edge = self.failures[0].case.edge
        return edge.name if edge else ""

    @property
    def kind(self) -> str:
        return self.failures[0].difference.kind

    @property
    def cases(self) -> list[Case]:
        return [failure.case for failure in self.failures]

    def sides(self, failure: Failure) -> tuple[Sequence[Any], Sequence[Any]]:
        """The outputs that are taken to be right, and the others."""
        both = (failure.case.answer.outputs, failure.outcome.outputs)
        return both[::-1] if self.blames_octave else both

    def samples(self) -> Iterator[list[Sample]]:
        """For each output that differs somewhere, a sample from each failure."""
        if len(self.failures) < 2 or any(failure.outcome.failed for failure in self.failures):
            return
        for i in range(min(len(each.case.answer.outputs) for each in self.failures)):
            with contextlib.suppress(Mismatch):
                samples = [self._sample(failure, i) for failure in self.failures]
                if not all(close(each.right, each.wrong) for each in samples):
                    yield samples

    def _sample(self, failure: Failure, i: int) -> Sample:
        name, octave = self.comparator.names[i], failure.case.answer.outputs[i]
        if failure.outcome.outputs[i] is Absent:
            raise Mismatch
        try:
            pairs = self.comparator.line_up(i, octave, failure.outcome.outputs[i])
            differing = (pair for pair in pairs if not close(pair[1], pair[2]))
            if not pairs:
                raise Mismatch
            name, octave, python = next(differing, pairs[0])
        except Mismatch:
            octave, python = (as_numbers(name, x) for x in (octave, failure.outcome.outputs[i]))
        right, wrong = (python, octave) if self.blames_octave else (octave, python)
        return Sample(
            name, _as_floats(right), _as_floats(wrong), failure.case, self.sides(failure)[0]
        )

    def cured(self, run: Callable[[list[Case]], list[Outcome]]) -> bool:
        """Whether the port, run another way, agrees on the failures and still on the rest."""
        if self.blames_octave or len(self.failures) < 2 or self.caller.losses >= MAX_LOSSES:
            return False
        for cases in (self.cases[:1], [*self.cases[1:], *self.passing]):
            if time.monotonic() > self.deadline:
                return False
            for case, outcome in zip(cases, run(cases), strict=True):
                if self.comparator.compare(case, replace(outcome, changed={})).difference:
                    return False
        return True


@dataclass(frozen=True)
class Proof:
    detail: str = ""  # fills {} in the cause
    change: Rewrite | None = None  # the edit that made the port agree


class Named(NamedTuple):
    """A cause as found."""

    key: str = ""
    cause: str | None = None
    fix: str | None = None
    change: Rewrite | None = None


Test = Callable[[Evidence], Proof | None]


def explain(evidence: Evidence, causes: Sequence[Cause]) -> Named | None:
    """From the first row that fits."""
    for cause in causes:
        for test in cause.tests:
            with np.errstate(all="ignore"):
                proof = test(evidence)
            if proof:
                return Named(cause.key, cause.cause.format(proof.detail), cause.fix, proof.change)
    return None


def _as_floats(array: np.ndarray) -> np.ndarray:
    return array if array.dtype.kind in "fc" else array + 0.0


def _distance(a: np.ndarray, b: np.ndarray) -> float:
    if np.squeeze(a).shape != np.squeeze(b).shape:
        return np.inf
    return float(gaps(a, b.reshape(a.shape)).max(initial=0))


def close(a: Any, b: Any, tolerance: float = 1e-10) -> bool:
    a = np.asarray(a)
    return _distance(a, np.asarray(b)) <= tolerance * magnitude(a)


def _holds(test: Callable[..., Any], *args: Any) -> Any:
    """A guess that does not even fit the shapes is simply wrong."""
    try:
        return test(*args)
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, Mismatch):
        return None


def pattern(test: Callable[[list[Sample]], Any]) -> Test:
    """Holds if `test` accepts one output's samples. Text that it returns is the detail."""

    def run(evidence: Evidence) -> Proof | None:
        for samples in evidence.samples():
            if found := _holds(test, samples):
                return Proof(found if isinstance(found, str) else samples[0].name)
        return None

    return run


def equals(wrong: Callable[[Sample], Any]) -> Test:
    """Holds if, for one output, the wrong value is always `wrong(sample)`."""
    return pattern(lambda samples: all(each.is_like(wrong(each)) for each in samples))


def computes(model: Callable[..., Any]) -> Test:
    """Holds if a faulty model of the function gives the wrong first output."""

    def run(evidence: Evidence) -> Proof | None:
        def fits(failure: Failure) -> bool:
            wrong = as_numbers("", evidence.sides(failure)[1][0])
            return close(model(*failure.case.args), wrong)

        in_first = any(each.difference.output == 0 for each in evidence.failures)
        several = len(evidence.failures) > 1 and in_first
        return Proof() if several and all(_holds(fits, f) for f in evidence.failures) else None

    return run


@dataclass(frozen=True)
class CuredBy:
    """Holds if the port agrees once one of `rules` is applied. A patch search tries them too."""

    rules: tuple[Rule, ...]
    octave_names: str = ""  # if any, the cause is true only of an original that uses one of them

    def suits(self, octave: Hints) -> bool:
        return not self.octave_names or octave.uses(self.octave_names)

    def __call__(self, evidence: Evidence) -> Proof | None:
        if not self.suits(evidence.octave):
            return None
        if evidence.blames_octave or evidence.comparator.judge:  # too slow on an optimiser
            return None
        for part in evidence.caller.parts:
            for change in part.function.rewrites(self.rules):
                if _cures(evidence, change):
                    return Proof(change=change)
        return None


def _cures(evidence: Evidence, change: Rewrite) -> bool:
    return evidence.cured(lambda cases: evidence.caller.run(cases, change))


def cured_when(change: Callable[[Any, np.ndarray], Any], each: bool = True) -> Test:
    """Holds if the port agrees when given `change(spec, value)` for one argument, or for all."""

    def run(evidence: Evidence) -> Proof | None:
        names = [spec.name for spec in evidence.cases[0].form.specs]
        everything = [names] if len(names) > 1 or not each else []
        for chosen in [[name] for name in names if each] + everything:

            def changed(case: Case, chosen: list[str] = chosen) -> Case:
                pairs = zip(case.form.specs, case.form.split(case.args), strict=True)
                values = [
                    change(spec, value) if spec.name in chosen and arrays_in(value) else value
                    for spec, value in pairs
                ]
                return replace(case, args=case.form.join(values))

            def rerun(cases: list[Case], changed: Any = changed) -> list[Outcome]:
                return evidence.caller.run([changed(case) for case in cases])

            if _holds(evidence.cured, rerun):
                return Proof(" and ".join(chosen))
        return None

    return run


def when(test: Callable[[Evidence], Any]) -> Test:
    """Holds if `test` accepts the evidence as a whole. Text that it returns is the detail."""

    def run(evidence: Evidence) -> Proof | None:
        found = _holds(test, evidence)
        return Proof(found if isinstance(found, str) else "") if found else None

    return run


def on_type_edge(name: str) -> Test:
    """Holds if the port agrees on the same numbers as floats."""

    def as_floats(evidence: Evidence) -> bool:
        return evidence.cured(
            lambda cases: evidence.caller.run([replace(c, edge=None) for c in cases])
        )

    return on_edge(name, when(as_floats))


def on_edge(name: str, test: Test = lambda evidence: Proof()) -> Test:
    """Ordinary inputs agree by now, so an edge that changes one thing points at that thing."""
    return lambda each: test(each) if each.edge == name and len(each.failures) > 1 else None
