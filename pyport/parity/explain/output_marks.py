"""Looks for a mark for each output or field that differs on a few cases."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pyport.parity.compare.outputs import Absent, Comparator
from pyport.parity.compare.values import (
    SINGLE,
    Difference,
    Mismatch,
    is_single,
    mismatched,
    relative_error,
)
from pyport.parity.explain.marking import Texts, marked
from pyport.parity.model.case import Case
from pyport.parity.model.marks import (
    BY_ROWS,
    IN_PIECES,
    RENAMED,
    ROW_OR_COLUMN,
    TRANSPOSED,
    UP_TO_ORDER,
    UP_TO_SIGN,
    WHERE_FINITE,
    marks_on,
    without_subscripts,
)
from pyport.parity.model.outcome import Outcome
from pyport.parity.model.values import is_whole
from pyport.parity.trial import LOST_DIGITS, Trial

_INDICES = ("0-based", "0-based except 0", "0-based except -1", "0-based except 0 -1")
_ANY_OUTPUT = ("modulo 2 pi", "modulo 360", ROW_OR_COLUMN, WHERE_FINITE)
# A sign or an order is free only where a decomposition or a search chose it.
_FREE = (UP_TO_SIGN, UP_TO_ORDER, f"{UP_TO_SIGN}, {UP_TO_ORDER}", f"{UP_TO_ORDER}, {BY_ROWS}")
_CHOOSERS = "eig eigs eigh svd svds qr null null_space orth schur roots pca set find nonzero where"
ROUNDING = 1e-9  # smaller gaps are left to the whole check


def on_outputs(trial: Trial, cases: list[Case]) -> tuple[Texts, bool]:
    """The marks, and whether they leave no difference on these cases."""
    sample, found = _Sample(trial, cases, trial.caller.run(cases)), Texts()
    while differences := [x for x in sample.differences(found) if not x.error < ROUNDING]:
        first = next((each for each in differences if each.path and each.path not in found), None)
        if not first:
            return found, False
        fewest, best = sample.wrong_cases(found, first), ""
        for text in sample.options(first, differences, found):
            if (count := sample.wrong_cases(found | {first.path: text}, first)) < fewest:
                fewest, best = count, text
            if not fewest:
                break
        if best:
            found[first.path] = best
        if fewest or not best:
            return found, False
    return found, True


@dataclass(frozen=True)
class _Sample:
    trial: Trial
    cases: list[Case]
    outcomes: list[Outcome]

    def _comparator(self, texts: Texts) -> Comparator:
        comparator = marked(self.trial.prepared, {}, texts).comparator
        return replace(comparator, either_way=self.trial.comparator.either_way)

    def differences(self, texts: Texts) -> list[Difference]:
        compared = map(self._comparator(texts).compare, self.cases, self.outcomes)
        return [each.difference for each in compared if each.difference]

    def wrong_cases(self, texts: Texts, difference: Difference) -> int:
        """Those on which this part differs. A comparison shows one part, which may be another."""
        comparator, output = self._comparator(texts), difference.output
        tolerance = marks_on(difference.path, comparator.marks).tolerance
        shown = {output, *(i for i, name in enumerate(comparator.names) if name in texts)}

        def is_wrong(case: Case, outcome: Outcome) -> bool:
            outputs = [x if i in shown else Absent for i, x in enumerate(outcome.outputs)]
            try:
                parts = comparator.aligned(case, outputs).get(output, [])
            except Mismatch:
                return True
            return any(
                relative_error(expected, actual) >= (SINGLE if is_single(expected) else ROUNDING)
                and mismatched(expected, actual, tolerance=tolerance).any()
                for path, expected, actual in parts
                if without_subscripts(path) == difference.path
            )

        return sum(map(is_wrong, self.cases, self.outcomes))

    def options(
        self, first: Difference, differences: list[Difference], found: Texts
    ) -> Iterator[str]:
        trial, path = self.trial, first.path
        parts = (trial.comparator.parts(case, case.answer) for case in self.cases)
        values = [each.get(path, np.zeros(1)) for each in parts]
        yield from self._index_columns(path)
        if not all(np.isin(each, (0, 1)).all() for each in values) or all(map(np.all, values)):
            yield from _INDICES  # or else it is a flag, and 1 less is another answer
        yield from _ANY_OUTPUT
        if any(each.path == path and each.kind in ("shape", "type") for each in differences):
            for form in (IN_PIECES, TRANSPOSED):
                yield from (form, *(f"{form}, {index}" for index in _INDICES))
        if is_whole(*values) and any(1 < len(np.unique(x)) < x.size for x in values):
            yield RENAMED  # labels recur
        # What is listed for each label moves when the labels are renamed.
        hints = trial.reference.hints | trial.caller.hints()
        if RENAMED in found.values() or hints.uses(_CHOOSERS):
            yield from _FREE
            yield from (f"0-based, {text}" for text in _FREE if UP_TO_SIGN not in text)
        gap = max(each.error for each in differences if each.path == path)
        if any(case.edge == LOST_DIGITS for case in self.cases) and gap < 1e-2:
            yield f"tolerance 1e{math.ceil(math.log10(gap)) + 1}"
            yield f"tolerance 1e{math.ceil(math.log10(gap)) + 1}, {WHERE_FINITE}"

    def _index_columns(self, path: str) -> list[str]:
        """For a table in which some columns are always 1 less in Python."""
        with contextlib.suppress(Mismatch):
            aligned = self.trial.comparator.aligned(self.cases[0], self.outcomes[0].outputs)
            for own, expected, actual in (part for each in aligned.values() for part in each):
                is_table = expected.ndim == 2 and expected.size and expected.shape[1] > 1
                if without_subscripts(own) == path and is_table:
                    lower = (expected - 1.0 == actual).all(axis=0)
                    columns = " ".join(map(str, np.flatnonzero(lower) + 1))
                    return [f"0-based columns {columns}"] if 0 < lower.sum() < len(lower) else []
        return []
