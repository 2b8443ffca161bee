"""Holds a port to its convention on real, ordinary and edge inputs, and counts what came of it.

- Every case that Octave answers is compared, and every difference that is not rounding is kept.
- A difference on an unusual input is filed under an edge. It is never dropped.
- Memory does not grow with the number of cases: a tally keeps counts, and a few cases as samples.
"""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pyport.parity.calling.callers import Caller, require_running
from pyport.parity.compare import rounding
from pyport.parity.compare.outputs import Comparator, Comparison, Failure, failure_of
from pyport.parity.inputs import domain, scouts, vary
from pyport.parity.inputs.edges import INTEGERS
from pyport.parity.inputs.probing import WHY_NOT, Prepared, require_answerable
from pyport.parity.inputs.reference import Reference, Start
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.marks import without_subscripts
from pyport.parity.model.outcome import MAX_LOSSES, SKIPPED, Outcome, Status
from pyport.parity.model.values import arrays_in
from pyport.parity.sides.octave import wire

SEVERAL = 6  # failures of one kind: enough to establish a cause
MOST_BASES = 24
LARGE_GAP = 1e-6
ODD_ANSWER = Edge(
    "an answer that is NaN, Inf or complex",
    "Octave gives one for such input, and callers may rely on it",
)


LOST_DIGITS = Edge(
    "Octave loses digits",
    "its own answer is rough there by as much as the gap, so the port may be the better one",
)


@dataclass
class Tally:
    unreached_octave: set[int]
    unreached_python: set[int]
    examples: int = 0
    ordinary: int = 0  # of those, the generated ones that are no edge
    real: dict[str, tuple[Any, Any]] = field(default_factory=dict)  # both sides' outputs, by label
    ruled_out: Counter[str] = field(default_factory=Counter)
    refused: int = 0  # by the port, as its variant allows
    largest_error: float | None = None
    failures: dict[Edge | None, list[Failure]] = field(default_factory=dict)
    edges: dict[str, None] = field(default_factory=dict)  # the names of those that ran, in order
    # By output: how many ordinary cases needed rounding as an excuse, and the largest such gap.
    excused: Counter[int] = field(default_factory=Counter)
    excused_gaps: dict[int, float] = field(default_factory=dict)
    excused_on_real_call: set[int] = field(default_factory=set)  # outputs where that gap was large
    answers: set[bytes] = field(default_factory=set)  # two are enough to show that they vary
    bases: list[Case] = field(default_factory=list)
    passing: list[Case] = field(default_factory=list)
    unanswered: list[Case] = field(default_factory=list)


@dataclass(frozen=True)
class Trial:
    prepared: Prepared
    caller: Caller

    @property
    def reference(self) -> Reference:
        return self.prepared.reference

    @functools.cached_property
    def comparator(self) -> Comparator:
        return replace(self.prepared.comparator, either_way=self.caller.main.either_way)

    def run(self) -> Tally:
        reference, probes = self.reference, self.prepared.tried
        tally = Tally(set(reference.lines), set(self.caller.main.function.lines))
        has_figures = any(call.figures for call in reference.calls)  # those come after the probes
        for batch in itertools.chain([probes], reference.ordinary(probes)):
            self._examine(batch, tally)
            generated = sum(not each.case.label for each in tally.failures.get(None, []))
            enough = 2 if batch is not probes else math.inf if has_figures else SEVERAL
            if self._is_lost or generated >= enough:
                break  # it differs, and there are failures enough to explain
        if None not in tally.failures:
            self._examine(self._first_output_alone(tally.passing), tally)
        if None not in tally.failures and tally.bases and not reference.options.skip_edges:
            for batch in itertools.chain(
                [self._as_integers(tally.bases)], reference.edges(self._start(tally))
            ):
                for _, cases in itertools.groupby(batch, lambda case: case.edge):
                    self._examine(list(cases), tally)
        return tally

    @property
    def _is_lost(self) -> bool:
        return self.caller.losses > MAX_LOSSES

    def _first_output_alone(self, cases: list[Case]) -> list[Case]:
        """A port that was asked for more outputs by a switch is also called without it."""
        if not self.caller.main.flags:
            return []
        alone = [
            replace(case, nargout=1, answer=replace(case.answer, outputs=case.answer.outputs[:1]))
            for case in cases
        ]
        return (
            self.reference.answer(alone) if self.reference.hints.uses("nargout isargout") else alone
        )

    def _as_integers(self, cases: list[Case]) -> list[Case]:
        """Passing whole numbers as floats must not hide what the port does to integers."""
        return (
            [replace(case, edge=INTEGERS.edge, label="") for case in cases]
            if self.caller.main.floats
            else []
        )

    def _start(self, tally: Tally) -> Start:
        function = self.caller.main.function

        def scout(cases: list[Case]) -> list[Case]:
            quick = replace(self.caller, timeout=scouts.PATIENCE * self.caller.timeout)
            outcomes = quick.run(cases, watch=tally.unreached_python)
            return [case for case, outcome in zip(cases, outcomes, strict=True) if outcome.lines]

        places = [at for _, at in self.caller.main.sources if isinstance(at, int)]
        takes = max(places, default=-1) + 1 + (self.caller.main.pairs_from is not None)
        unreached = (function.source_lines[line] for line in tally.unreached_python)
        wanted = None if all(map(scouts.only_complains, unreached)) else scout
        return Start(
            tally.bases, frozenset(tally.unreached_octave), self.caller.hints(), takes, wanted
        )

    def _examine(self, cases: list[Case], tally: Tally) -> None:
        for case in cases:
            require_answerable(case, self.reference)
            if not case.answered:
                tally.ruled_out[WHY_NOT.get(case.answer.status, "Octave did not come back")] += 1
                tally.unanswered += [case][: SEVERAL - len(tally.unanswered)]
        cases = (
            []
            if self._is_lost
            else self._for_this_variant([case for case in cases if case.answered])
        )
        comparisons = []
        for case, outcome in zip(
            cases, self.caller.run(cases, watch=tally.unreached_python), strict=True
        ):
            if not case.edge:
                require_running(outcome)
            if self._is_refused(case, outcome):
                tally.refused += 1
            elif outcome is not SKIPPED:
                tally.unreached_octave -= case.answer.lines
                tally.unreached_python -= outcome.lines
                comparisons.append(self.comparator.compare(case, outcome))
        for comparison in self._settled(comparisons):
            self._count(comparison, tally)

    def _for_this_variant(self, cases: list[Case]) -> list[Case]:
        variant = self.caller.main.variant
        cases = [
            case
            if variant.applies(*case.args) or not variant.otherwise
            else replace(case, edge=variant.otherwise)
            for case in cases
        ]
        return [case for case in cases if not (case.edge and self.reference.options.skip_edges)]

    def _is_refused(self, case: Case, outcome: Outcome) -> bool:
        variant = self.caller.main.variant
        may_refuse = not (variant.otherwise or variant.applies(*case.args))
        return may_refuse and outcome.status is Status.RAISED

    def _settled(self, comparisons: list[Comparison]) -> Iterator[Comparison]:
        """With rounding allowed for. That is slow, so it stops once there is evidence enough."""
        doubted = [
            each for each in comparisons if each.difference and each.difference.may_be_rounding
        ]
        yield from (
            each
            for each in comparisons
            if not (each.difference and each.difference.may_be_rounding)
        )
        failures, some = 0, SEVERAL
        while doubted and failures < SEVERAL:
            settled = self.second_look(doubted[:some])
            doubted, some = doubted[some:], 4 * some
            failures += sum(
                bool(each.difference) and not self._unusual(each.case, each.outcome)
                for each in settled
            )
            yield from settled

    def second_look(self, comparisons: Sequence[Comparison]) -> list[Comparison]:
        """The same comparisons, now knowing how far rounding moves each side."""
        cases = self.reference.measured([each.case for each in comparisons], self.comparator)
        copies = [[] if self._is_lost else rounding.moved_copies(case) for case in cases]
        outcomes = iter(self.caller.run([copy for each in copies for copy in each]))
        found = []
        for case, first, own in zip(cases, comparisons, copies, strict=True):
            moved = list(itertools.islice(outcomes, len(own)))
            spread = self.comparator.spread(case, first.outcome, moved)
            found.append(self.comparator.compare(case, first.outcome, spread))
        return found

    def failures_among(self, cases: list[Case], soundly: bool = True) -> list[Failure | None]:
        """How each case fails, if Octave answered it and it does. Nothing is counted."""
        usable = [] if self._is_lost else [case for case in cases if case.answered]
        pairs = zip(usable, self.caller.run(usable), strict=True)
        found = {
            case: self.comparator.compare(case, outcome)
            for case, outcome in pairs
            if outcome is not SKIPPED
        }
        doubted = [
            case
            for case, each in found.items()
            if soundly and each.difference and each.difference.may_be_rounding
        ]
        found |= zip(doubted, self.second_look([found[case] for case in doubted]), strict=True)
        return [failure_of(found[case]) if case in found else None for case in cases]

    @functools.cached_property
    def _usual_oddities(self) -> set[str]:
        """Those of a real call, or of every probe: an FFT is always complex."""
        probes = self.prepared.probes
        real = (_oddities(case.answer.outputs) for case in probes if case.label)
        return set.intersection(*(_oddities(case.answer.outputs) for case in probes)).union(*real)

    def is_odd(self, case: Case) -> bool:
        usual = self._usual_oddities | _oddities(case.args)
        return not (case.label or case.edge) and not _oddities(case.answer.outputs) <= usual

    def _unusual(self, case: Case, outcome: Outcome) -> Edge | None:
        """The edge that an input turns out to be, by what the two sides made of it."""
        if self.is_odd(case):
            return ODD_ANSWER
        return domain.edge_for(case, outcome.objection, self.reference)

    def _loses_digits(self, failure: Failure) -> bool:
        """As log(1 - h) does for h near 1. That is no excuse, but it is not the port's fault."""
        case, difference = failure.case, failure.difference
        if not difference.may_be_rounding or difference.error > 1e-2:
            return False
        line = self.reference.answer(rounding.along_a_line(case))
        runs = [self.comparator.parts(case, each.answer) for each in line]
        theirs, ours = (
            self.comparator.parts(case, each) for each in (case.answer, failure.outcome)
        )
        return all(
            rounding.is_rough_by_the_gap(runs, (path, theirs[path], actual))
            for path, actual in ours.items()
            if without_subscripts(path) == difference.path
        ) and difference.path in map(without_subscripts, ours)

    def _count(self, comparison: Comparison, tally: Tally) -> None:
        case = comparison.case
        tally.examples += 1
        tally.ordinary += not (case.label or case.edge)
        if case.edge:
            tally.edges[case.edge.name] = None
        if case.label and not case.nargout:
            tally.real[case.label] = (case.answer.outputs, comparison.outcome.outputs)
        if np.isfinite(comparison.error):
            tally.largest_error = max(tally.largest_error or 0.0, comparison.error)
        if len(tally.answers) < 2:
            tally.answers.add((wire.encode(case.answer.outputs) + 0.0).tobytes())  # -0 is 0
        for output, gap in comparison.excused.items():
            tally.excused[output] += not case.edge
            tally.excused_gaps[output] = max(tally.excused_gaps.get(output, 0), gap)
            if case.label and gap > LARGE_GAP:
                tally.excused_on_real_call.add(output)
        if failure := failure_of(comparison):
            if edge := self._unusual(case, failure.outcome):
                failure = replace(failure, case=replace(case, edge=edge))
            elif case.edge not in tally.failures and self._loses_digits(failure):
                failure = replace(failure, case=replace(case, edge=LOST_DIGITS))
            found = tally.failures.setdefault(failure.case.edge, [])
            most = 10 * SEVERAL if case.answer_elements < vary.LARGE else 2
            found += [failure][: max(most - len(found), 0)]
        if not case.edge:
            self._keep_as_sample(case, not failure or failure.difference.kind == "changed", tally)

    def _keep_as_sample(self, case: Case, passes: bool, tally: Tally) -> None:
        elements = case.elements + case.answer_elements
        if case.label and (elements > vary.LARGE or not self.reference.contract.inferred):
            return
        if (
            passes
            and len(tally.passing) < (SEVERAL if elements < 10**6 else 1)
            and not case.nargout
        ):
            tally.passing.append(case)
        new_form = all(base.form is not case.form for base in tally.bases)
        roomy = len(tally.bases) < MOST_BASES and elements * len(tally.bases) < 10**6
        if passes and (new_form or roomy) and not self.is_odd(case):
            tally.bases.append(case)


def _oddities(values: tuple[Any, ...]) -> set[str]:
    arrays = arrays_in(values)
    odd = {"complex" for array in arrays if np.iscomplexobj(array)}
    return odd | {"not finite" for array in arrays if not np.isfinite(array).all()}


def commonest(failures: list[Failure]) -> list[Failure]:
    """A few of those that fail in the most usual way, generated ones first: they can shrink."""
    signatures = [failure.signature for failure in failures]
    usual = max(signatures, key=signatures.count)
    alike = [failure for failure in failures if failure.signature == usual]
    return sorted(alike, key=lambda failure: bool(failure.case.label))[:SEVERAL]
