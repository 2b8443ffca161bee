"""Infers a contract from recorded calls. It keeps whatever the calls show, and frees the rest.

What comes out is the table that a user would write, and goes through the same reader.
"""

import itertools
import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pyport.octave import wire
from pyport.parity import traits
from pyport.parity.compare import is_whole
from pyport.parity.contract import Contract, read_contract
from pyport.parity.infer_sizes import Sizes
from pyport.parity.original import Signature

EDGES = ["halves", "ties"]  # the others leave the sizes and ranges that the script showed
_CLASSES = {np.dtype(dtype): name for name, dtype in wire.CLASSES.items()}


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
        return scalar and _whole(self.values) and all(abs(v.item()) < 2**53 for v in self.values)


def infer(signature: Signature, calls: Sequence[tuple[Any, ...]]) -> Contract:
    # A short whole vector is likely a list of sizes, unless the function takes nothing else.
    keep_short = any(_varies(arg) for args in calls for arg in args)
    forms: dict[Any, list[tuple[Any, ...]]] = {}
    for args in calls:
        forms.setdefault(tuple(_outline(arg, keep_short) for arg in args), []).append(args)
    only_text = not any(_varies(arg) or _is_short(arg) for args in calls for arg in args)
    tables = [_form(signature, group, keep_short, only_text) for group in forms.values()]
    tables[0]["edges"] = EDGES
    return replace(
        read_contract(tables, f"the contract inferred for {signature.name}"), inferred=True
    )


def in_words(contract: Contract) -> str:
    def described(name: str, written: Any) -> Iterator[str]:
        if isinstance(written, dict):
            for key, part in written.items():
                if " " not in key:
                    yield from described(f"{name}.{key}", part)
                else:
                    for i, item in enumerate(part, 1):
                        yield from described(f"{name}{{{i}}}", item)
        elif not isinstance(written, str):
            yield f"{name} = {written}"
        elif written != f"= {name}":
            yield f"{name} {written}" if written.startswith("=") else f"{name}: {written}"

    forms = [
        [text for name, written in table["arguments"].items() for text in described(name, written)]
        + [f"{name} = {value}" for name, value in table.get("sizes", {}).items()]
        for table in contract.source
    ]
    more = [f"{len(forms) - 2} other forms"] * (len(forms) > 2)
    return " or ".join([*(f"({'; '.join(form)})" for form in forms[:2]), *more])


def _parts(value: Any) -> list[Any] | None:
    if isinstance(value, dict):
        return list(value.values())
    return list(value.ravel("F")) if np.asarray(value).dtype.kind == "O" else None


def _is_short(value: Any) -> bool:
    plain = isinstance(value, np.ndarray) and value.dtype == float and 1 in value.shape
    return plain and 1 < value.size <= 4 and _whole([value]) and value.min() >= 1


def _varies(value: Any) -> bool:
    if (parts := _parts(value)) is not None:
        return any(map(_varies, parts))
    if isinstance(value, str) or value.dtype.kind == "S" or not value.size or _is_short(value):
        return False
    return value.size > 1 or not (value.dtype == bool or Leaf("", [value]).counts)


def _is_kept(value: Any, keep_short: bool) -> bool:
    if isinstance(value, str) or value.dtype.kind == "S":
        return True
    return (value.dtype == bool and value.size == 1) or (keep_short and _is_short(value))


def _outline(value: Any, keep_short: bool) -> Any:
    """Calls with the same outline are one form: they differ only in numbers and lengths."""
    if (parts := _parts(value)) is not None:
        frame = tuple(value) if isinstance(value, dict) else (type(value), value.shape)
        return frame, tuple(_outline(part, keep_short) for part in parts)
    if _is_kept(value, keep_short):
        return wire.encode([value]).tobytes()
    return value.dtype, tuple(min(size, 2) for size in value.shape)


def _form(
    signature: Signature, calls: list[tuple[Any, ...]], keep_short: bool, only_text: bool
) -> dict[str, Any]:
    leaves: list[Leaf] = []

    def describe(name: str, values: list[Any]) -> Callable[[], Any]:
        """What to write for an argument, once every leaf has its clauses."""
        first = values[0]
        if _parts(first) is not None:
            columns = [list(column) for column in zip(*map(_parts, values), strict=True)]
        elif _is_kept(first, keep_short):
            return lambda: _literal(first, only_text)
        elif _has_unlike_columns(values):
            columns = [[value[:, [i]] for value in values] for i in range(first.shape[1])]
        else:
            leaves.append(leaf := Leaf(name, values))
            return lambda: ", ".join(leaf.clauses)
        if isinstance(first, dict):
            fields = {
                key: describe(f"{name}.{key}", each)
                for key, each in zip(first, columns, strict=True)
            }
            return lambda: {key: write() for key, write in fields.items()}
        parts = [describe(f"{name}{{{i}}}", each) for i, each in enumerate(columns, 1)]
        kind = "struct" if isinstance(first, wire.StructArray) else "cell"
        key = " ".join([kind, *map(str, first.shape)]) if first.dtype == object else "side by side"
        return lambda: {key: [write() for write in parts]}

    header = [name for name in signature.arguments if name != "varargin"]
    names = [
        header[i] if i < len(header) and header[i] != "~" else f"arg{i + 1}"
        for i in range(len(calls[0]))
    ]
    writers = {name: describe(name, [args[i] for args in calls]) for i, name in enumerate(names)}
    sizes = Sizes(
        {leaf.name: [int(value.item()) for value in leaf.values] for leaf in leaves if leaf.counts},
        [leaf.values for leaf in leaves],
        taken=names,
    )
    for leaf in leaves:
        leaf.clauses = [sizes.scalar(leaf.name)] if leaf.counts else [*_clauses(leaf, sizes)]
    _relate([leaf for leaf in leaves if leaf.bounds])
    table = {"arguments": {name: write() for name, write in writers.items()}}
    return table | ({"sizes": written} if (written := sizes.table()) else {})


def _literal(value: Any, only_text: bool) -> Any:
    if isinstance(value, str):
        # With nothing else to vary, a sentence or a code is the data. A word may be an option.
        word = "like" if only_text and re.search(r"\S \S|\d\d", value) else "="
        quoted = json.dumps(value, ensure_ascii=False)
        return (
            f"{word} '{value}'"
            if quoted[1:-1] == value and "'" not in value
            else f"{word} {quoted}"
        )
    if value.dtype == bool:
        return bool(value.item())
    return value if value.dtype.kind == "S" else value.astype(int).tolist()


def _numbers(values: Sequence[np.ndarray]) -> np.ndarray:
    parts = [
        part
        for value in values
        for part in ((value.real, value.imag) if value.dtype.kind == "c" else (value,))
    ]
    numbers = np.concatenate([part.ravel() for part in parts], dtype=float)
    return numbers[np.isfinite(numbers)]


def _whole(values: Sequence[np.ndarray]) -> bool:
    """Zeros alone are a starting point, as in theta = zeros(n, 1), and so count as real."""
    if values[0].size == 1:
        return all(np.isfinite(value).all() for value in values) and is_whole(*values)
    return is_whole(*values) and any(value.any() for value in values)


def _has_unlike_columns(values: list[np.ndarray]) -> bool:
    """As in a table with a column of indices beside one of weights."""
    first = values[0]
    if first.dtype != float or first.ndim != 2 or len(first) < 3 or not 1 < first.shape[1] <= 12:
        return False
    if len({value.shape[1] for value in values}) > 1 or any(_traits(values, "square")):
        return False
    columns = [_numbers([value[:, i] for value in values]) for i in range(first.shape[1])]
    columns = [column for column in columns if column.size and not (column == 1).all()]
    largest = [np.abs(column).max() for column in columns] or [0]
    signs = {column.min() >= 0 for column in columns if column.size >= 10}
    return (
        len({is_whole(column) for column in columns}) > 1
        or len(signs) > 1
        or max(largest) > 20 * min(largest)
    )


def _clauses(leaf: Leaf, sizes: Sizes) -> Iterator[str]:
    values, first = leaf.values, leaf.first
    yield sizes.shape(values) if first.size != 1 else "scalar"
    if (name := _CLASSES[first.real.dtype]) != "double":
        yield name
    yield from ["complex"] * (first.dtype.kind == "c")
    for word, test in (("may be NaN", np.isnan), ("may be Inf", np.isinf)):
        yield from [word] * any(test(value).any() for value in values)
    structure = [
        name for needs in ("vector", "square", "matrix") for name in _traits(values, needs)
    ]
    if "ones first" in structure:
        values = [value[:, 1:] for value in values]
    numbers = _numbers(values)
    if numbers.size and first.dtype != bool:
        low, high = numbers.min(), numbers.max()
        if first.dtype.kind in "iu" or (first.dtype == float and _whole(values)):
            leaf.bounds = (low, high)
            yield from _whole_clauses(values, int(low), int(high), sizes, structure)
        else:
            leaf.bounds = _real_range(low, high)
            yield "{!r}..{!r}".format(*leaf.bounds)
    yield from structure


def _whole_clauses(
    values: list[np.ndarray], low: int, high: int, sizes: Sizes, structure: list[str]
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
    if unrepeated and "distinct" not in structure and (bound or (low == 1 and high == longest > 3)):
        structure.append("distinct")  # a choice of rows, or a permutation
    if (
        {"sorted", "descending"} & {*structure}
        and "distinct" in structure
        and not sizes.is_shared(bound, values)
    ):
        bound, high = None, max(high, low + 2 * longest)  # or 1:n would be the only such vector
    elif low == high:
        high += 2
    if low < 0 < high and all(value.all() for value in values):
        structure.append("nonzero")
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


def _traits(values: list[np.ndarray], needs: str) -> Iterator[str]:
    values = list({value.tobytes(): value for value in values}.values())  # a repeat is no evidence
    first = values[0]
    vector = 1 in first.shape
    fitting = {
        "vector": vector and max(value.size for value in values) > 2,
        "matrix": not vector,
        "square": not vector and all(value.shape[0] == value.shape[1] for value in values),
    }
    varied = any((value != value.flat[0]).any() for value in values if value.size)
    if first.ndim != 2 or not fitting[needs] or not varied:
        return
    whole = is_whole(*values)
    values = [value + 0.0 for value in values]
    found: list[str] = []
    for name, trait in traits.TRAITS.items():
        arithmetic = name in ("evenly spaced", "unit length", "orthonormal") or "sum" in name
        if trait.needs != needs or name == "nonzero" or (whole and arithmetic):
            continue
        if name == "distinct" and not found:  # only of a sorted vector does that mean much
            continue
        if first.dtype.kind == "c" and name in ("sorted", "descending", "one-hot"):
            continue
        if name in ("full rank", "orthonormal") and first.size > 10**4:
            continue
        if all(traits.holds(name, value) for value in values):
            found.append(name)
    yield from found


def _relate(leaves: list[Leaf]) -> None:
    """Keep an order between arguments whose ranges alone would not: bounds, points on a grid."""
    related: set[str] = set()
    for a, b in itertools.permutations(leaves, 2):
        assert a.bounds and b.bounds
        if {a.name, b.name} & related or "c" in (a.first.dtype.kind, b.first.dtype.kind):
            continue
        pairs = list(zip(a.values, b.values, strict=True))
        inside = all(y.min() <= x.min() and x.max() <= y.max() for x, y in pairs)
        ordered = all(x.shape == y.shape and (x < y).all() for x, y in pairs)
        if inside and "sorted" in b.clauses and not is_whole(*a.values):
            a.clauses.append(f"within {b.name}")
        elif ordered and a.bounds[1] >= b.bounds[0]:
            a.clauses.append(f"below {b.name}")
        else:
            continue
        related.add(a.name)
