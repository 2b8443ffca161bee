"""Describes the numbers that an argument held in recorded calls: range, kind and structure."""

import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from pyport.parity.inputs.infer_sizes import SizeNames
from pyport.parity.model import structure
from pyport.parity.model.values import CLASS_OF, Sparse, is_whole

_ONLY_OF_REALS = ("sorted", "descending", "one-hot", "rotation", "rigid transform")


@dataclass
class Leaf:
    """One numeric argument, or one numeric part of an argument, over the calls of one form."""

    name: str
    values: list[np.ndarray]
    clauses: list[str] = field(default_factory=list)
    bounds: tuple[float, float] | None = None

    @property
    def first(self) -> np.ndarray:
        return self.values[0]

    @property
    def counts(self) -> bool:
        """A whole scalar: a size, a count or a switch, which only the script can vouch for."""
        scalar = self.first.size == 1 and self.first.dtype == float
        return scalar and all_whole(self.values) and all(abs(v.item()) < 2**53 for v in self.values)


def _numbers(values: Sequence[np.ndarray]) -> np.ndarray:
    parts = [
        part
        for value in values
        for part in ((value.real, value.imag) if value.dtype.kind == "c" else (value,))
    ]
    numbers = np.concatenate([part.ravel() for part in parts], dtype=float)
    return numbers[np.isfinite(numbers)]


def all_whole(values: Sequence[np.ndarray]) -> bool:
    """Zeros alone are a starting point, as in theta = zeros(n, 1), and so count as real."""
    if values[0].size == 1:
        return all(np.isfinite(value).all() for value in values) and is_whole(*values)
    return is_whole(*values) and any(value.any() for value in values) and not _moves(values)


def _moves(values: Sequence[np.ndarray]) -> bool:
    """Whether these turn or shift space. Examples use quarter turns, which have whole numbers."""

    def is_motion(value: np.ndarray) -> bool:
        if value.shape == (4, 4) and structure.holds("rigid transform", value):
            return bool(value[:3, 3].any() or value.min() < 0)
        return value.shape == (3, 3) and structure.holds("rotation", value) and value.min() < 0

    return all(value.dtype == float and is_motion(value) for value in values)


def has_unlike_columns(values: list[np.ndarray]) -> bool:
    """As in a table with a column of indices beside one of weights."""
    first = values[0]
    if first.dtype != float or first.ndim != 2 or not 1 < first.shape[1] <= 40:
        return False
    if len(first) < 3 and not (len(first) == 2 and first.shape[1] > 4 and _has_codes(values)):
        return False
    if len({value.shape[1] for value in values}) > 1 or any(_traits(values, "square")):
        return False
    if isinstance(first, Sparse) or all(len(value) == value.shape[1] for value in values):
        return False
    by_column = [[value[:, [i]] for value in values] for i in range(first.shape[1])]
    ordered = sum(map(len, values)) >= 6 and any(
        "sorted" in _traits(each, "vector") for each in by_column
    )
    columns = [_numbers(each) for each in by_column]
    columns = [column for column in columns if column.size and not (column == 1).all()]
    largest = [np.abs(column).max() for column in columns] or [0]
    signs = {column.min() >= 0 for column in columns if column.size >= 10}
    return (
        ordered
        or any(np.ptp(column) == 0 for column in columns)
        or len({is_whole(column) for column in columns}) > 1
        or len(signs) > 1
        or max(largest) > 20 * min(largest)
    )


def _has_codes(values: list[np.ndarray]) -> bool:
    """Whether some column is one whole number throughout, beside columns of fractions."""
    if len({value.shape[1] for value in values}) > 1:
        return False
    rows = np.vstack(values)
    is_code = (rows == rows[0]).all(axis=0) & (rows[0] % 1 == 0) & (rows[0] > 1)
    return bool(is_code.any()) and not is_whole(rows)


def clauses_for(leaf: Leaf, sizes: SizeNames) -> Iterator[str]:
    values, first = leaf.values, leaf.first
    yield sizes.shape(values) if first.size != 1 else "scalar"
    if (name := CLASS_OF[first.real.dtype]) != "double":
        yield name
    for word, holds in (
        ("complex", first.dtype.kind == "c"),
        ("sparse", isinstance(first, Sparse)),
    ):
        if holds:
            yield word
    for word, test in (("may be NaN", np.isnan), ("may be Inf", np.isinf)):
        if any(test(value).any() for value in values):
            yield word
    found = [
        name
        for needs in ("vector", "square", "matrix")
        for name in _traits(values, needs, "{" in leaf.name)
    ]
    if "ones first" in found:
        values = [value[:, 1:] for value in values]
    numbers = _numbers(values)
    if numbers.size and first.dtype != bool:
        low, high = numbers.min(), numbers.max()
        if first.dtype.kind in "iu" or (first.dtype == float and all_whole(values)):
            leaf.bounds = (low, high)
            yield from _whole_clauses(values, int(low), int(high), sizes, found)
        else:
            if first.size > 1 and 0 < np.mean(numbers == 0) < 1:  # the span of the rest, and zeros
                low, high = numbers[numbers != 0].min(), numbers[numbers != 0].max()
                yield "may be 0"
            if {"rotation", "rigid transform"} & {*found}:  # it may turn any way
                low, high = min(low, -1), max(high, 1)
            leaf.bounds = _real_range(low, high)
            yield "{!r}..{!r}".format(*leaf.bounds)
    yield from found


def _whole_clauses(
    values: list[np.ndarray], low: int, high: int, sizes: SizeNames, traits: list[str]
) -> Iterator[str]:
    bound = (
        sizes.bound([int(_numbers([value]).max(initial=0)) for value in values])
        if low >= 0
        else None
    )
    longest = max(value.size for value in values)
    counts = [len(np.unique(value)) for value in values]
    vector = 1 in values[0].shape and longest > 2
    unrepeated = vector and counts == [value.size for value in values]
    if unrepeated and "distinct" not in traits and (bound or (low == 1 and high == longest > 3)):
        traits.append("distinct")  # a choice of rows, or a permutation
    if "numbered" in traits:
        yield f"whole 1..{max(sizes.shape(values).split(), key=lambda size: size != '1')}"
        return
    if (
        {"sorted", "descending"} & {*traits}
        and "distinct" in traits
        and not sizes.is_shared(bound, values)
    ):
        bound, high = None, max(high, low + 2 * longest)  # or 1:n would be the only such vector
    elif low == high:
        high += 2
    if low < 0 < high and all(value.all() for value in values) and 1 in values[0].shape:
        traits.append("nonzero")
    complete = all(
        count == value.max() - low + 1 < value.size / 1.5 and (bound or value.max() == high)
        for count, value in zip(counts, values, strict=True)
    )
    labels = complete and low in (0, 1) and 1 in values[0].shape
    yield f"{'labels' if labels else 'whole'} {low}..{bound or high}"


def _real_range(low: float, high: float) -> tuple[float, float]:
    """The span seen, in round numbers. One value gets room that crosses neither 0 nor 1."""
    if low == high == 0:
        return 0, 0.1
    if high - low < 1e-9 * abs(high):
        size = abs(high)
        ends = (size / 2, size) if size <= 1 else ((1 + size) / 2, size * 1.25)
        low, high = sorted(math.copysign(end, high) for end in ends)
    return _outward(low, high - low, math.floor), _outward(high, high - low, math.ceil)


def _outward(value: float, span: float, direction: Callable[[float], int]) -> float:
    if value == 0:
        return 0
    step = 10.0 ** (math.floor(math.log10(min(span, abs(value)))) - 1)
    return float(f"{direction(round(value / step, 9)) * step:.12g}")


def _traits(values: list[np.ndarray], needs: str, in_table: bool = False) -> Iterator[str]:
    values = list({value.tobytes(): value for value in values}.values())  # a repeat is no evidence
    first = values[0]
    vector = 1 in first.shape
    fitting = {
        "vector": vector and max(value.size for value in values) > 2,
        "matrix": not vector,
        "square": not vector and all(value.shape[0] == value.shape[1] for value in values),
    }
    varied = any((value != value.flat[0]).any() for value in values if value.size)
    if first.ndim != 2 or not fitting[needs]:
        return
    if not varied:
        if needs == "vector" and len(values) > 1:
            yield "constant"
        return
    if is_whole(*values) and _moves(values):  # its other structure is by chance
        yield from ["rotation" if len(first) == 3 else "rigid transform"] * (needs == "square")
        return
    whole = is_whole(*values)
    values = [value + 0.0 for value in values]
    found: list[str] = []
    for name, trait in structure.TRAITS.items():
        arithmetic = (
            name in ("evenly spaced", "unit length", "orthonormal", "rotation", "rigid transform")
            or "sum" in name
        )
        if trait.needs != needs or name in ("nonzero", "constant") or (whole and arithmetic):
            continue
        if name == "numbered" and not (len(values) > 1 or in_table):  # alone, 1:n is just some data
            continue
        if name == "full rank" and np.mean(first == 0) > 0.2:  # a sparse one often has not
            continue
        if name == "distinct" and not found:  # only of a sorted vector does that mean much
            continue
        if first.dtype.kind == "c" and name in _ONLY_OF_REALS:
            continue
        if (
            name in ("full rank", "orthonormal", "rotation", "rigid transform", "positive definite")
            and first.size > 10**4
        ):
            continue
        if all(structure.holds(name, value) for value in values):
            found.append(name)
    yield from found


def relate(leaves: list[Leaf]) -> None:
    """Keep an order between arguments whose ranges alone would not: bounds, points on a grid."""
    related: set[str] = set()
    lowest_first = sorted(leaves, key=lambda leaf: leaf.bounds or ())  # so each gets its nearest
    for a, b in itertools.permutations(lowest_first if len(leaves) <= 30 else [], 2):
        assert a.bounds and b.bounds
        if a.name in related or "c" in (a.first.dtype.kind, b.first.dtype.kind):
            continue
        pairs = list(zip(a.values, b.values, strict=True))
        inside = all(
            x.size and y.size and y.min() <= x.min() and x.max() <= y.max() for x, y in pairs
        )
        alike = a.first.size == 1 or is_whole(*a.values) == is_whole(*b.values)  # or it is chance
        ordered = alike and all(x.shape == y.shape and (x < y).all() for x, y in pairs)
        parallel = "sorted" in a.clauses and a.first.shape == b.first.shape  # as x and y = x^2 are
        if (
            inside
            and {"sorted", "distinct"} <= {*b.clauses}
            and b.name not in related
            and not (parallel or is_whole(*a.values))
        ):
            a.clauses.append(f"within {b.name}")
        elif (
            ordered
            and a.bounds[1] >= b.bounds[0]
            and not any(c.startswith("within") for c in b.clauses)
        ):
            a.clauses.append(f"below {b.name}")
        else:
            continue
        related.add(a.name)
