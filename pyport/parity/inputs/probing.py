"""Looks at Octave's first answers, to learn whether and how a port can be compared with it."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from pyport.parity.compare.outputs import Comparator, make_comparator
from pyport.parity.inputs.reference import PROBES, Reference, is_certain
from pyport.parity.model.case import Case
from pyport.parity.model.marks import NOT_PORTED, Marks, marks_on
from pyport.parity.model.outcome import SKIPPED, Status
from pyport.parity.model.result import ERROR, INCONCLUSIVE, Undecided
from pyport.parity.model.values import is_numeric, is_text, leaves
from pyport.parity.sides.octave import headless

T = TypeVar("T")
WHY_NOT = {Status.SINGULAR: "Octave met a singular matrix", Status.RAISED: "Octave raised an error"}
CHANGES = (
    "result changes between two identical calls, as it does with random numbers, the clock or "
    "persistent state. Pass such things in as arguments"
)
RANDOM = "rand randn randi randperm randsample rande randg randp sprand sprandn"
NEEDS_DRIVER = "pyport does not make such calls unasked, so give --driver a script that calls it"


@dataclass(frozen=True)
class Prepared:
    """A reference whose probes show that it can be compared with at all."""

    reference: Reference
    tried: list[Case]  # every probe, answered or not
    comparator: Comparator
    hasty: bool = False  # only the commonest conventions are worth trying, as for a trial of marks

    @property
    def argument_marks(self) -> dict[str, Marks]:
        contract = self.reference.contract
        return {**contract.shared_marks, **contract.argument_marks}

    @functools.cached_property
    def probes(self) -> list[Case]:
        """Those that show the most outputs."""
        most = max(len(case.answer.outputs) for case in self.tried if case.answered)
        full = [case for case in self.tried if case.answered and len(case.answer.outputs) == most]
        return full[: PROBES + PROBES // 2]


def prepare(reference: Reference) -> Prepared:
    cases, again = reference.probes()
    for case in cases:
        require_answerable(case, reference)
    if not (answered := [case for case in cases if case.answered]):
        first = min(cases, key=lambda case: (case.answer is SKIPPED, not case.label))
        if any(case.answer.status is Status.SINGULAR for case in cases):
            raise Undecided(INCONCLUSIVE, f"no input could be compared: {WHY_NOT[Status.SINGULAR]}")
        call = f", such as {first.label}" if first.label else ""
        call += " that was guessed, so give --driver" if reference.inputs == "guessed" else ""
        raise Undecided(ERROR, f"Octave fails on every input{call}: {first.answer.message}")
    comparator = make_comparator(reference.contract, reference.outputs, answered)
    plain = comparator.strict
    for first, second in zip(cases, again, strict=True):
        answered_twice = first.answered and second.answered
        if answered_twice and (change := plain.compare(first, second.answer).difference):
            raise Changes(change.path if "." in change.path else "")
    if _only_draws(reference, answered):
        raise Undecided(INCONCLUSIVE, "it returns only handles to what it draws")
    return Prepared(reference, cases, comparator)


def _only_draws(reference: Reference, answered: Sequence[Case]) -> bool:
    results = leaves(tuple(case.answer.outputs for case in answered))
    are_handles = all(is_numeric(each) and (each == headless.HANDLE).all() for each in results)
    return are_handles and any(map(np.size, results)) and reference.hints.uses(headless.DRAWING)


def require_answerable(case: Case, reference: Reference) -> None:
    answer = case.answer
    if answer.status is Status.STOPPED and not case.edge:
        raise Undecided(INCONCLUSIVE, f"Octave {answer.message}; {NEEDS_DRIVER}")
    if is_certain(case, reference.contract) and (answer.lost or answer.status is Status.UNUSABLE):
        raise Undecided(ERROR, f"Octave: {answer.message}")
    for name, value in zip(reference.outputs, answer.outputs, strict=False):
        if NOT_PORTED not in marks_on(name, reference.contract.marks).words and (
            kind := foreign_kind(value)
        ):
            raise Undecided(
                ERROR, f"Octave: output {name} holds a {kind}, which cannot be compared"
            )


def foreign_kind(value: Any) -> str:
    """The class of the first part of `value` that is neither numbers nor text."""
    odd = (leaf for leaf in leaves(value) if not (is_numeric(leaf) or is_text(leaf)))
    return next((getattr(leaf, "kind", "function_handle") for leaf in odd), "")


def each_that_runs(kinds: Sequence[Any], step: Callable[[Any], T]) -> list[T]:
    """`step` for each kind of input. A guess may be hopeless; if all are, the first says why."""
    done, problems = [], []
    for kind in kinds:
        try:
            done.append(step(kind))
        except Changes:
            raise  # a kind on which it holds still has only missed the part that changes
        except Undecided as problem:
            problems.append(problem)
    if not done:
        raise problems[0]
    return done


class Changes(Undecided):
    """Octave's answer is not the same twice."""

    def __init__(self, field: str = "") -> None:
        where = f". The first field to change is {field}" if field else ""
        super().__init__(INCONCLUSIVE, f"Octave's {CHANGES}{where}")


class NoInputs(Undecided):
    """There is no way to make inputs for a function. The message says how to give one."""

    def __init__(self, why: str) -> None:
        super().__init__(INCONCLUSIVE, why)
