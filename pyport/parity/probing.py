"""Looks at Octave's first answers, to learn whether and how a port can be compared with it."""

from dataclasses import dataclass, replace

from pyport.errors import OctaveError
from pyport.octave import wire
from pyport.octave.session import SKIPPED
from pyport.parity.contract import STANDARD
from pyport.parity.inputs import Case
from pyport.parity.judge import (
    Judge,
    make_judge,
    uninformative,
)
from pyport.parity.reference import PROBES, Reference
from pyport.parity.result import ERROR, INCONCLUSIVE
from pyport.parity.search import Search


class Undecided(Exception):
    """The check ends with no comparison to report. The arguments are the verdict and why."""


@dataclass
class Prepared:
    """A reference whose probes show that it can be compared with at all."""

    reference: Reference
    probes: list[Case]
    judge: Judge

    def search(self, timeout: float, family: str | None = None) -> Search:
        """`family` holds the port to one numbering; None leaves it free."""
        dialects = [STANDARD, *self.reference.contract.dialects]
        allowed = [each for each in dialects if family in (None, each.family)]
        return Search(self.judge, self.probes, self.reference.signature.arguments, allowed, timeout)


def prepare(reference: Reference) -> Prepared:
    try:
        cases, again = reference.probes()
    except OctaveError as error:
        raise Undecided(ERROR, f"Octave: {reference.signature.name} {error}") from None
    for case in cases:
        require_answerable(case, reference)
    if all(case.answer.error for case in cases):
        first = next(case.answer for case in cases if case.answer is not SKIPPED)
        raise Undecided(ERROR, f"Octave fails on every input: {first.error}")
    probes = [case for case in cases if not uninformative(case)]
    if not probes:
        why = uninformative(next(case for case in cases if not case.answer.error))
        raise Undecided(INCONCLUSIVE, f"no input was informative: {why}")
    judge = make_judge(reference.contract, reference.outputs, probes)
    itself = replace(judge, marks=[marks - {"0-based"} for marks in judge.marks])
    for case, second in zip(cases, again, strict=True):
        if case in probes and not second.error and itself.values(case, second.outputs)[0]:
            raise Undecided(
                INCONCLUSIVE,
                "Octave's result changes between two identical calls, as it does with random "
                "numbers, the clock or persistent state. Pass such things in as arguments",
            )
    return Prepared(reference, probes[:PROBES], judge)


def require_answerable(case: Case, reference: Reference) -> None:
    # An edge, or a guess at what a script might pass, can lie outside the function's domain.
    in_domain = not case.edge and (case.label or not reference.contract.inferred)
    if in_domain and (case.answer.fatal or case.answer.lost):
        raise Undecided(ERROR, f"Octave: {case.answer.error}")
    for name, value in zip(reference.outputs, case.answer.outputs, strict=False):
        if opaque := wire.opaque_in(value):
            raise cannot_cross(f"output {name}", opaque)


def cannot_cross(what: str, value: wire.Opaque) -> Undecided:
    return Undecided(ERROR, f"Octave: {what} holds a {value.kind}, which cannot cross to Python")
