"""Values as arrays, text, lists, tuples and dicts, which need none of the user's code to read."""

import itertools
import numbers
import types
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from pyport.parity.model.values import Opaque

MAX_ITEMS = 10**7  # a generator may have no end


def plain(value: Any, is_argument: bool = False, within: tuple[int, ...] = ()) -> Any:
    """A copy. An argument is about to be used, so it keeps its form and is not consumed."""
    if id(value) in within:  # it contains itself
        return Opaque(type(value).__name__)

    def part(item: Any) -> Any:
        return plain(item, is_argument, (*within, id(value)))

    if isinstance(value, np.ndarray):
        return part(value.tolist()) if value.dtype.kind in "OUT" else _array(value, is_argument)
    if value is None:
        return None
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, np.generic | numbers.Number):
        return _number(value)
    if (fields := _fields(value)) is not None:
        return {_key(key): part(item) for key, item in fields.items()}
    if isinstance(value, tuple):
        return tuple(map(part, value))
    if isinstance(value, list | range) or (isinstance(value, Iterator) and not is_argument):
        return list(map(part, itertools.islice(value, MAX_ITEMS)))
    if hasattr(value, "toarray"):  # SciPy's sparse arrays
        return value.copy() if is_argument else part(value.toarray())
    if hasattr(value, "__array__"):
        return part(np.asarray(value.detach() if hasattr(value, "detach") else value))
    if attributes := _attributes(value):
        return {name: part(item) for name, item in attributes.items()}
    return Opaque(type(value).__name__)


def outlined(value: Any, most: float) -> Any:
    """With each array of over `most` elements as an `_Outline`."""
    if isinstance(value, tuple):
        return tuple(outlined(each, most) for each in value)
    return _Outline(value) if isinstance(value, np.ndarray) and value.size > most else value


class _Outline:
    """Arrives in the parent with the array's shape, but holds only its first row."""

    def __init__(self, array: np.ndarray) -> None:
        self.first_row, self.shape = array[:1].copy(), array.shape

    def __reduce__(self) -> tuple[Any, ...]:
        return np.broadcast_to, (self.first_row, self.shape)


def _array(value: np.ndarray, is_argument: bool) -> np.ndarray:
    if isinstance(value, np.ma.MaskedArray):
        value = np.where(np.ma.getmaskarray(value), np.nan, value.data)
    # An np.matrix cannot be flat, so which way a vector that it returns lies means nothing.
    is_vector = isinstance(value, np.matrix) and 1 in value.shape and not is_argument
    return np.array(value).ravel() if is_vector else np.array(value)


def _key(key: Any) -> str:
    """Subscripts read the same whether they are NumPy's integers or Python's."""
    if isinstance(key, tuple):
        key = tuple(each.item() if isinstance(each, np.integer) else each for each in key)
    return str(key)


def _number(value: Any) -> np.generic:
    if isinstance(value, np.generic):
        return value
    if isinstance(value, int) and abs(value) < 2**63:
        return np.bool_(value) if isinstance(value, bool) else np.int64(value)
    return np.complex128(value) if isinstance(value, complex) else np.float64(value)


def _fields(value: Any) -> Mapping[Any, Any] | None:
    """Of a dict, a named tuple, or a pandas Series with a text index."""
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return value._asdict()
    if type(value).__name__ == "Series" and hasattr(value, "index"):
        labels = list(value.index)
        is_text = all(isinstance(label, str) for label in labels)
        return value.to_dict() if labels and is_text and len(set(labels)) == len(labels) else None
    return value if isinstance(value, Mapping) else None


def _attributes(value: Any) -> dict[str, Any]:
    """The public ones, of an ordinary object."""
    if callable(value) or isinstance(value, types.ModuleType | Iterator):
        return {}
    slots = (name for kind in type(value).__mro__ for name in vars(kind).get("__slots__", ()))
    names = [*getattr(value, "__dict__", ()), *slots]
    return {name: getattr(value, name) for name in names if name[0] != "_" and hasattr(value, name)}
