"""How near one convention brings a port to Octave's answers on the probes."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyport.parity.calling.convention import Convention
from pyport.parity.calling.readings import readings
from pyport.parity.compare.outputs import Comparator
from pyport.parity.inputs.probing import Prepared
from pyport.parity.model.case import Case
from pyport.parity.model.outcome import Outcome, Status
from pyport.parity.model.values import is_numeric

AGREES, RIGHT_SHAPE, ANSWERS = 1.0, 0.5, 0.1


@dataclass(frozen=True)
class Ranked:
    convention: Convention
    score: float
    results: list[Outcome]

    @property
    def covers(self) -> int:
        return sum(place is not None for place in self.convention.outputs)


def run(prepared: Prepared, calls: Sequence[tuple[Convention, Case]]) -> list[Outcome]:
    """The conventions are all of one function."""
    reference, function = prepared.reference, calls[0][0].function
    made = [convention.call(case) for convention, case in calls]
    return function.run(made, reference.options.timeout, guarded=reference.guarded)


def score(prepared: Prepared, convention: Convention, wanted: Sequence[int], count: int) -> Ranked:
    """On the first `count` probes, with the best reading of the `wanted` outputs."""
    probes, names = prepared.probes, prepared.comparator.names
    cases = [case for case in probes if convention.variant.applies(*case.args)][:count]
    if not cases:
        return Ranked(convention, -1, [])
    results = run(prepared, [(convention, case) for case in cases])
    regrouped = [*map(convention.regrouped, results)]
    comparator = replace(prepared.comparator, either_way=convention.either_way)

    def reader(unpack: bool, places: Mapping[int, int]) -> Convention:
        return replace(convention, unpack=unpack, outputs=tuple(map(places.get, range(len(names)))))

    @functools.cache
    def mean_credit(unpack: bool, output: int, place: int) -> float:
        pick = reader(unpack, {output: place}).picked
        pairs = zip(cases, regrouped, strict=True)
        credits = (credit(comparator, case, pick(result, names, case)) for case, result in pairs)
        return sum(credits) / len(cases)

    ranked = []
    code = convention.function.description.code
    for unpack, places in readings(probes, names, regrouped, wanted, code):
        scores = [mean_credit(unpack, i, place) for i, place in places.items()]
        # Rounded, so that equals stay equal and the more usual convention wins.
        whole = round((min(scores) + sum(scores) / len(scores)) / 2, 12)
        ranked.append(Ranked(reader(unpack, places), whole, results))
    # A reading that leaves out an output must not win by hiding that it is wrong.
    return max(ranked, key=lambda each: (each.score >= RIGHT_SHAPE and each.covers, each.score))


def credit(comparator: Comparator, case: Case, outcome: Outcome) -> float:
    if outcome.failed:
        if not comparator.compare(case, outcome).difference:
            return AGREES
        line = 9999 if outcome.status is Status.NO_RESULT else min(outcome.line, 9999)
        return line * 1e-6  # of two crashes, the later is nearer the truth
    unchanged = replace(outcome, changed={})
    found = comparator.compare(case, unchanged)
    if found.difference is None:
        # Reshaping an argument in place shows which layout the port wants. Any other change is
        # a fault, which no convention may hide.
        changed = outcome.changed.items()
        reshaped = any(
            is_numeric(x) and np.array_equal(np.ravel(x), np.ravel(case.args[i]))
            for i, x in changed
        )
        return AGREES - 1e-6 * reshaped
    if found.difference.kind in ("shape", "type"):
        # A row for a column is the right answer misplaced, and no reason to look further.
        turned = replace(comparator, either_way=True).compare(case, unchanged)
        return ANSWERS if turned.difference else AGREES
    return RIGHT_SHAPE + 0.4 / (1 + found.error)
