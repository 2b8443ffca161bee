"""The one comparator: whether Python's outcome agrees with Octave's answer on a case."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pyport.errors import InputError
from pyport.parity.compare import rounding
from pyport.parity.compare.marks import adjusted, rearrange, reformed
from pyport.parity.compare.values import (
    DOUBLE,
    SINGLE,
    Aligned,
    Difference,
    Mismatch,
    difference_in,
    line_up,
    magnitude,
    mismatched,
    relative_error,
)
from pyport.parity.model.case import Case, Spread
from pyport.parity.model.contract import Contract
from pyport.parity.model.marks import (
    NOT_PORTED,
    ROW_OR_COLUMN,
    UP_TO_ORDER,
    UP_TO_SIGN,
    WHERE_FINITE,
    Marks,
    marks_on,
)
from pyport.parity.model.outcome import Outcome, Status
from pyport.parity.model.spec import suggestion
from pyport.parity.model.values import arrays_in

# A gap this small beside the rest of its array is one element that happens to cancel.
NEGLIGIBLE = 1e-12


class Absent:
    """Stands for an output that the port does not return."""


@dataclass(frozen=True)
class Comparison:
    case: Case
    outcome: Outcome
    difference: Difference | None = None  # the first way in which the port fails
    error: float = 0.0  # the largest gap, as a share of its output's magnitude
    excused: Mapping[int, float] = field(
        default_factory=dict
    )  # by output: gaps put down to rounding


@dataclass(frozen=True)
class Failure:
    """A comparison that has a difference."""

    case: Case
    outcome: Outcome
    difference: Difference

    @property
    def signature(self) -> tuple[str, int]:
        return self.difference.kind, self.difference.output


def failure_of(comparison: Comparison) -> Failure | None:
    difference = comparison.difference
    return Failure(comparison.case, comparison.outcome, difference) if difference else None


@dataclass(frozen=True)
class Comparator:
    names: tuple[str, ...]  # of the outputs
    marks: Mapping[str, Marks] = field(default_factory=dict)  # by the name of an output or a field
    singles: frozenset[int] = frozenset()  # the outputs that hold singles, widened to double
    judge: Callable[..., tuple[str, float]] | None = None  # decides on the first output instead
    either_way: bool = False  # a row matches a column

    def words(self, output: int) -> frozenset[str]:
        return marks_on(self.names[output], self.marks).words

    @property
    def strict(self) -> "Comparator":
        """For Octave against itself, where the only marks that apply leave something out."""
        marks = {
            name: Marks(words=frozenset([NOT_PORTED]))
            for name, own in self.marks.items()
            if NOT_PORTED in own.words
        }
        return Comparator(self.names, marks, judge=self.judge)

    def compare(
        self, case: Case, outcome: Outcome, port_spread: Spread | None = None
    ) -> Comparison:
        if outcome.failed:
            return Comparison(case, outcome, self._failing(case, outcome))
        try:
            aligned = self.aligned(case, outcome.outputs)
        except Mismatch as mismatch:
            kind, text, output = mismatch.args
            return Comparison(
                case, outcome, Difference(kind, text, output, path=self.names[output])
            )
        if self.judge and 0 in aligned:
            complaint, error = self.judge(case.args, *aligned[0][0][1:])
            found = Comparison(
                case,
                outcome,
                Difference("judged", complaint, error=error) if complaint else None,
                error,
            )
        else:
            found = self._compare_numbers(Comparison(case, outcome), aligned, port_spread or {})
        if outcome.changed and not found.difference:
            text = f"Python changes its argument {changed_names(case, outcome)}"
            return replace(found, difference=Difference("changed", text))
        return found

    def _failing(self, case: Case, outcome: Outcome) -> Difference | None:
        outputs = case.answer.outputs
        if outcome.status is Status.NO_RESULT and not any(map(np.size, outputs)):
            return None  # Python's way to say that nothing was found
        waived = tuple(value for i, value in enumerate(outputs) if WHERE_FINITE in self.words(i))
        if outcome.status is Status.RAISED and not all(
            np.isfinite(x).all() for x in arrays_in(waived)
        ):
            return None
        return Difference(outcome.exception or outcome.status, f"Python {outcome.message}")

    def _compare_numbers(
        self, blank: Comparison, aligned: Mapping[int, list[Aligned]], port_spread: Spread
    ) -> Comparison:
        differences, largest, excused = [], 0.0, dict[int, float]()
        for i, part in ((i, part) for i, parts in aligned.items() for part in parts):
            path, expected, actual = part
            if expected.dtype == actual.dtype and (expected == actual).all():
                continue
            share = SINGLE if i in self.singles else DOUBLE
            wrong = mismatched(expected, actual, share, marks_on(path, self.marks).tolerance)
            if wrong.any() and blank.case.spread is not None:
                noise, within = rounding.explained(part, blank.case.spread, port_spread)
                actual = np.where(noise, expected, actual)
                error = relative_error(expected, np.where(wrong & within, actual, expected))
                if error > NEGLIGIBLE:
                    excused[i] = max(excused.get(i, 0.0), error)
                wrong &= ~(noise | within)
            largest = max(largest, relative_error(expected, actual))
            if wrong.any():
                differences.append(difference_in(part, wrong, i))
        # Rounding in one output must not hide a plain fault in another.
        first = min(differences, key=lambda each: each.may_be_rounding, default=None)
        return replace(blank, difference=first, error=largest, excused=excused)

    def aligned(self, case: Case, outputs: Sequence[Any]) -> dict[int, list[Aligned]]:
        """By output: each numeric part of Octave's beside the other's. Raises Mismatch."""
        found = {
            i: self.line_up(i, expected, actual)
            for i, (expected, actual) in enumerate(zip(case.answer.outputs, outputs, strict=False))
            if actual is not Absent and NOT_PORTED not in self.words(i)
        }
        movable = {
            i: parts[0]
            for i, parts in found.items()
            if self.words(i) & {UP_TO_SIGN, UP_TO_ORDER} and len(parts) == 1 and parts[0][1].size
        }
        moved = rearrange(movable, {i: self.words(i) for i in movable})
        return found | {i: [part] for i, part in moved.items()}

    def line_up(self, i: int, expected: Any, actual: Any) -> list[Aligned]:
        either_way = self.either_way or ROW_OR_COLUMN in self.words(i)
        if self.marks:
            expected, actual = reformed(self.names[i], expected, actual, self.marks)
        try:
            parts = list(line_up(self.names[i], expected, actual, either_way))
        except Mismatch as mismatch:
            raise Mismatch(*mismatch.args, i) from None
        return [adjusted(part, marks_on(part[0], self.marks)) for part in parts]

    def spread(self, case: Case, start: Outcome, moved: Sequence[Outcome]) -> Spread:
        """From one side's outcomes on the case, and on `rounding.moved_copies(case)`."""
        scale = max(map(magnitude, arrays_in((case.args, case.answer.outputs))), default=0)
        runs = [self.parts(case, outcome) for outcome in moved]
        return rounding.spread_of(runs, self.parts(case, start), scale)

    def parts(self, case: Case, outcome: Outcome) -> dict[str, np.ndarray]:
        """The numeric parts of an outcome on a nearby input, or none if it has other sizes."""
        with contextlib.suppress(Mismatch):
            aligned = self.aligned(case, outcome.outputs).values()
            return {path: actual for each in aligned for path, _, actual in each}
        return {}


def changed_names(case: Case, outcome: Outcome) -> str:
    return " and ".join([*case.form.arguments][i] for i in outcome.changed)


def make_comparator(
    contract: Contract, names: tuple[str, ...], probes: Sequence[Case]
) -> Comparator:
    by_place = {str(i): name for i, name in enumerate(names, 1)}
    for key in () if contract.built_in else contract.marks:
        if by_place.get(key, key).partition(".")[0] not in names:
            raise InputError(
                f"{contract.place}: there is no output {key}. {suggestion(key, names)}"
            )
    own = {by_place.get(key, key): marks for key, marks in contract.marks.items()}
    samples = [tuple(case.answer.outputs[i : i + 1] for case in probes) for i in range(len(names))]
    singles = frozenset(i for i, each in enumerate(samples) if _widened_single(arrays_in(each)))
    return Comparator(names, {**contract.shared_marks, **own}, singles, contract.judge)


def _widened_single(values: list[np.ndarray]) -> bool:
    """Whether doubles use most of a single's 24 bits and none beyond, as double(single(x)) does."""
    reals = [value.ravel()[:100] for value in values if value.dtype == float]
    numbers = np.concatenate([np.empty(0), *reals])
    digits = np.frexp(numbers[np.isfinite(numbers) & (numbers != np.round(numbers))])[0] * 2**24
    return len(digits) > 3 and bool((digits % 1 == 0).all() and (digits % 8 != 0).mean() > 0.5)
