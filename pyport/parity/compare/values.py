"""Lines up what the two sides returned, and finds the elements that differ."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.parity.model.marks import without_subscripts
from pyport.parity.model.values import Opaque, is_text, is_whole

# The share of its own size by which an element may be off. Its neighbours' sizes do not count.
DOUBLE, SINGLE = 1e-9, 2e-5


@dataclass(frozen=True)
class Difference:
    kind: str  # values, not finite, shape, type, text, changed, judged, or how the port failed
    text: str
    output: int = 0
    gap: float = np.inf  # the largest, in absolute terms
    error: float = np.inf  # the same, as a share of the output's magnitude
    may_be_rounding: bool = False
    path: str = ""  # the output or field, as a mark would name it


class Mismatch(Exception):
    """Two values that cannot even be lined up. The arguments are a kind and a description."""


Aligned = tuple[str, np.ndarray, np.ndarray]


def line_up(path: str, expected: Any, actual: Any, either_way: bool = False) -> Iterator[Aligned]:
    """Each numeric part of Octave's value with Python's, reshaped to match. Raises Mismatch."""
    if actual is None and np.size(expected) == 0:  # Python's way to say that nothing was found
        return
    if isinstance(expected, dict):
        if not isinstance(actual, dict):
            raise Mismatch(
                "type", f"{path} is a struct in Octave and {type_in_words(actual)} in Python"
            )
        if set(expected) != set(actual):
            raise Mismatch(
                "shape", f"{path} has fields {[*expected]} in Octave and {[*actual]} in Python"
            )
        for name in expected:
            yield from line_up(f"{path}.{name}", expected[name], actual[name], either_way)
    elif is_text(expected):
        if as_text(expected) != as_text(actual):
            raise Mismatch(
                "text", f"{path} is {as_text(expected)!r} in Octave and {actual!r:.200} in Python"
            )
    elif not isinstance(expected, np.ndarray):
        raise Mismatch("type", f"{path} is a function or an object, which cannot be compared")
    elif expected.dtype == object:
        items = _items(path, expected, actual)
        for i, (item, other) in enumerate(zip(expected.ravel("F"), items, strict=True), 1):
            yield from line_up(f"{path}{{{i}}}", item, other, either_way)
    else:
        yield path, expected, _reshaped(path, expected.shape, as_numbers(path, actual), either_way)


def as_text(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind == "S":
        return [row.tobytes().decode(errors="replace") for row in value]
    return list(value) if isinstance(value, np.ndarray | tuple) else value


def _items(path: str, cell: np.ndarray, actual: Any) -> list[Any]:
    if isinstance(actual, np.ndarray) and actual.dtype == object:
        items = list(actual.ravel("F"))
    elif isinstance(actual, list | tuple) or (isinstance(actual, np.ndarray) and actual.ndim):
        items = list(actual)
        rows = all(isinstance(row, list | tuple) and len(row) == cell.shape[1] for row in items)
        if min(cell.shape) > 1 and rows:
            items = [item for column in zip(*items, strict=True) for item in column]
    elif isinstance(actual, dict) and (by_place := _by_subscripts(cell.shape, actual)):
        items = by_place
    else:
        raise Mismatch("type", f"{path} is a cell in Octave and {type_in_words(actual)} in Python")
    if len(items) != cell.size:
        raise Mismatch(
            "shape", f"{path} has {cell.size} items in Octave and {len(items)} in Python"
        )
    return items


def _by_subscripts(shape: tuple[int, ...], actual: dict[str, Any]) -> list[Any]:
    """A cell's items from a dict keyed `i` or `(i, j)` from 0, or none if it has another key.

    A key that is left out stands for an empty item, as None does.
    """
    places = [place[::-1] for place in np.ndindex(shape[::-1])]
    is_vector = len(shape) == 2 and 1 in shape
    for keys in (map(str, places), map(str, range(len(places)) if is_vector else ())):
        items = {key: actual.get(key) for key in keys}
        if actual.keys() <= items.keys():
            return [*items.values()]
    return []


def as_numbers(path: str, actual: Any) -> np.ndarray:
    if isinstance(actual, list | tuple) and all(np.size(item) == 1 for item in _arrays(actual)):
        actual = [item.item() if isinstance(item, np.ndarray) else item for item in actual]
    with contextlib.suppress(ValueError):
        if (array := np.asarray(actual)).dtype.kind in "biufc":
            return array
    if isinstance(actual, str) and not actual:
        return np.empty(0)
    raise Mismatch("type", f"{path} is numeric in Octave and {type_in_words(actual)} in Python")


def _arrays(items: Sequence[Any]) -> Iterator[np.ndarray]:
    return (item for item in items if isinstance(item, np.ndarray))


def _reshaped(
    path: str, shape: tuple[int, ...], actual: np.ndarray, either_way: bool
) -> np.ndarray:
    """NumPy may leave out dimensions of length 1, but a row is not a column."""
    if actual.shape == shape:
        return actual
    long, other = ([size for size in each if size != 1] for each in (shape, actual.shape))
    turned = len(long) == 1 and actual.ndim == len(shape) == 2
    if (long == other and (either_way or not turned)) or (0 in shape and actual.size == 0):
        return actual.reshape(shape)
    raise Mismatch(
        "shape",
        f"{path} is {dimensions(shape)} in Octave and {actual.shape or 'a scalar'} in Python",
    )


def dimensions(shape: Sequence[int]) -> str:
    return " x ".join(map(str, shape))


def type_in_words(value: Any) -> str:
    if isinstance(value, Opaque):
        return f"a {value.kind}"
    return "None" if value is None else f"a {type(value).__name__}"


def magnitude(value: np.ndarray) -> float:
    sizes = np.abs(value if value.dtype.kind in "fc" else value.astype(float))
    largest = float(sizes.max(initial=0))
    return largest if largest < np.inf else float(sizes[np.isfinite(sizes)].max(initial=0))


def gaps(expected: np.ndarray, actual: np.ndarray) -> np.ndarray:
    """Absolute differences: 0 where both are NaN or the same Inf, and Inf where only one is."""
    with np.errstate(all="ignore"):
        gap = np.abs(np.subtract(expected, actual, dtype=np.result_type(expected, actual, float)))
    if expected.dtype.kind in "iu":  # a double cannot tell large integers apart
        with np.errstate(invalid="ignore"):
            gap = np.where((gap == 0) & (expected != actual.real.astype(expected.dtype)), 1, gap)
    if not gap.max(initial=0) < np.inf:
        same = (expected == actual) | (np.isnan(expected) & np.isnan(actual))
        gap = np.where(same, 0, np.where(np.isnan(gap), np.inf, gap))
    return gap


def mismatched(
    expected: np.ndarray, actual: np.ndarray, share: float = DOUBLE, tolerance: float = 0
) -> np.ndarray:
    """Which elements are off by more than `share` of themselves, or than a `tolerance` mark
    allows."""
    gap = gaps(expected, actual)
    if expected.dtype.kind not in "fc":
        return gap > 0
    size = np.where(np.isfinite(expected), np.abs(expected), 0)
    if is_single(expected):
        share = SINGLE
    elif not tolerance and 1e8 < size.max(initial=0) < 2**43 and is_whole(expected, actual):
        return gap > 0  # large counts and keys are exact, as long as a double has digits to spare
    return gap > share * size + tolerance * (size + size.max(initial=0))


def relative_error(expected: np.ndarray, actual: np.ndarray) -> float:
    """The largest gap, as a share of the largest of Octave's elements."""
    return float(gaps(expected, actual).max(initial=0)) / (magnitude(expected) or 1)


def difference_in(part: Aligned, wrong: np.ndarray, output: int) -> Difference:
    path, expected, actual = part
    gap = np.where(wrong, gaps(expected, actual), 0)
    worst = np.unravel_index(np.argmax(gap), gap.shape)
    where = path if gap.size == 1 else f"{path}({_subscript(worst, gap.shape)})"
    shown = (side[worst].item() + 0 for side in (expected, actual))
    text = "{} is {:.12g} in Octave and {:.12g} in Python".format(where, *shown)
    if (count := int(wrong.sum())) > 1:
        places = [_subscript(place, gap.shape) for place in np.argwhere(wrong)[:6]]
        listed = ", ".join(f"({place})" for place in places) + (", ..." if count > 6 else "")
        text += "; every element differs" if wrong.all() else f"; {count} differ: {listed}"
    largest = float(gap.max())
    kind = "values" if largest < np.inf else "not finite"
    smooth = kind == "values" and not is_step(expected[wrong], actual[wrong]).any()
    return Difference(
        kind,
        text,
        output,
        largest,
        largest / (magnitude(expected) or 1),
        smooth,
        without_subscripts(path),
    )


def is_step(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Where both are whole numbers, as a count, an index or a flag is."""
    a, b = a + 0.0, b + 0.0
    return (a == np.round(a)) & (b == np.round(b)) & (np.abs(a) < 1e6) & (np.abs(b) < 1e6)


def _subscript(place: Any, shape: tuple[int, ...]) -> str:
    if len(shape) == 2 and 1 in shape:
        return str(max(place) + 1)
    return ",".join(str(i + 1) for i in place)


def is_single(value: np.ndarray) -> bool:
    return value.dtype in (np.float32, np.complex64)
