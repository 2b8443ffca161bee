"""Measures how far rounding alone moves Octave's answer: the second stage of the tolerance.

Octave is run again on inputs moved by a few units in the last place. That misses a formula that
loses its digits in steps, as log(1 - sigmoid(30)) does, so it is also run in single precision,
where such a formula breaks down outright.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from pyport.octave import Outcome
from pyport.parity import compare, traits
from pyport.parity.compare import Mismatch, numeric_parts
from pyport.parity.inputs import Case
from pyport.parity.spec import Spec

DIRECTIONS = 3
MARGIN = 16  # a few runs see only a part of the spread
LOST_DIGITS = 0.05  # the most that is put down to a formula which fails in single precision
RUNS = 2 * DIRECTIONS + 1


def measure(cases: Sequence[Case], run: Callable[[list[tuple[Any, ...]]], list[Outcome]]) -> None:
    """Fill in each case's `noise`."""
    outcomes = run([args for case in cases for args in _variants(case)])
    for i, case in enumerate(cases):
        *moved, single = outcomes[i * RUNS : (i + 1) * RUNS]
        if case.edge and case.edge.exact:
            # Off a tie the answer jumps, and that is the point. Two steps the same way make the
            # same jump, so what is left between them is rounding.
            pairs = list(zip(moved[::2], moved[1::2], strict=True))
        else:
            pairs = [(case.answer, outcome) for outcome in moved]
        case.noise = [
            max(
                MARGIN * max(_distance(a, b, output) for a, b in pairs),
                0 if case.edge and case.edge.exact else _lost(case.answer, single, output),
            )
            for output in range(len(case.answer.outputs))
        ]


def _variants(case: Case) -> list[tuple[Any, ...]]:
    specs, values = case.form.specs, case.form.split(case.args)
    real = [_is_real(spec, value) for spec, value in zip(specs, values, strict=True)]
    variants = []
    for direction in range(DIRECTIONS):
        for step in (1, 8):
            random = np.random.default_rng(direction)
            moved = [
                _moved(spec, value, step * random.choice([-4, -2, -1, 1, 2, 4], value.shape))
                if movable
                else value
                for spec, value, movable in zip(specs, values, real, strict=True)
            ]
            variants.append(case.form.join(moved))
    single = [
        value.astype(np.complex64 if value.dtype.kind == "c" else np.float32) if movable else value
        for value, movable in zip(values, real, strict=True)
    ]
    return [*variants, case.form.join(single)]


def _is_real(spec: Spec, value: Any) -> bool:
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "fc" or spec.whole:
        return False
    return spec.free or not compare.is_whole(value)


def _moved(spec: Spec, value: np.ndarray, ulps: np.ndarray) -> np.ndarray:
    moved = (value * (1 + ulps * float(np.finfo(value.dtype).eps))).astype(value.dtype)
    kept = frozenset(name for name in spec.traits if traits.holds(name, value))
    return traits.impose(kept, moved).astype(value.dtype)


def _distance(a: Outcome, b: Outcome, output: int) -> float:
    if a.error or b.error:  # a check on the input, which says nothing about rounding
        return 0.0
    try:
        pairs = compare.line_up("", a.outputs[output], b.outputs[output])
        return max((float(compare.gaps(x, y).max(initial=0)) for _, x, y in pairs), default=0.0)
    except Mismatch:
        return np.inf


def _lost(double: Outcome, single: Outcome, output: int) -> float:
    parts = numeric_parts(double.outputs[output])
    size = max(map(compare.magnitude, parts), default=0.0)
    if compare.is_whole(*parts) or not 1e-30 < size < 1e30:
        return 0.0
    error = _distance(double, single, output)
    return LOST_DIGITS * size if error > size / 10 else MARGIN * error * 2**-29
