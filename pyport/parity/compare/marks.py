"""Changes Python's outputs as their marks allow, so that they face Octave's."""

import contextlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyport.parity.compare.values import Aligned, Mismatch, as_numbers
from pyport.parity.model.marks import (
    BY_ROWS,
    IN_PIECES,
    NOT_PORTED,
    RENAMED,
    TRANSPOSED,
    UNMARKED,
    UP_TO_ORDER,
    UP_TO_SIGN,
    WHERE_FINITE,
    Marks,
    marks_on,
)
from pyport.parity.model.values import is_numeric, is_whole


def reformed(path: str, expected: Any, actual: Any, marks: Mapping[str, Marks]) -> tuple[Any, Any]:
    """Both sides' values after the marks that change their form, so that they can be lined up."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        expected, actual = (
            {
                name: value
                for name, value in side.items()
                if NOT_PORTED not in marks.get(f"{path}.{name}", UNMARKED).words
            }
            for side in (expected, actual)
        )
        for name in expected.keys() & actual.keys():
            pair = reformed(f"{path}.{name}", expected[name], actual[name], marks)
            expected[name], actual[name] = pair
    elif is_numeric(expected):
        words = marks_on(path, marks).words
        with contextlib.suppress(Mismatch, ValueError):  # of another form, as lining up will show
            if IN_PIECES in words and isinstance(actual, list | tuple) and actual:
                pieces = [np.atleast_1d(as_numbers(path, piece)) for piece in actual]
                actual = np.concatenate(pieces)
            if TRANSPOSED in words:
                actual = as_numbers(path, actual).T
    return expected, actual


def adjusted(part: Aligned, marks: Marks) -> Aligned:
    """For the marks that concern one array alone."""
    path, expected, actual = part
    if marks.zero_based:
        actual = actual + 1.0 * marks.lowered(expected)
    if marks.period:
        turns = np.nan_to_num(
            np.round((expected + 0.0 - actual).real / marks.period), posinf=0, neginf=0
        )
        actual = actual + turns * marks.period
    if RENAMED in marks.words and is_whole(expected):
        labels, firsts, which = np.unique(actual, return_index=True, return_inverse=True)
        if len(labels) == len(np.unique(expected)):
            actual = expected.ravel()[firsts][which].reshape(expected.shape)
    if WHERE_FINITE in marks.words:
        actual = np.where(np.isfinite(expected), actual, expected)
    return path, expected, actual


def rearrange(pairs: dict[int, Aligned], marks: Mapping[int, frozenset[str]]) -> dict[int, Aligned]:
    """`pairs` is by output. Those marked "up to order" move together, as eigenpairs must."""
    expected = {i: _items(pair[1], pair[1], marks[i]) for i, pair in pairs.items()}
    actual = {i: _items(pair[2], pair[1], marks[i]) for i, pair in pairs.items()}
    ordered = [i for i in pairs if UP_TO_ORDER in marks[i]]
    for count in {len(expected[i]) for i in ordered}:
        together = [i for i in ordered if len(expected[i]) == count]
        order = _nearest([(expected[i], actual[i], UP_TO_SIGN in marks[i]) for i in together])
        actual |= {i: actual[i][order] for i in together}
    result = {}
    for i, (path, wanted, got) in pairs.items():
        items = actual[i]
        if UP_TO_SIGN in marks[i]:
            whole = 1 in wanted.shape and i not in ordered
            items = items * _phases(expected[i], items, None if whole else 1)
        if _is_diagonal(wanted, marks[i]):
            got = np.where(np.eye(len(got), dtype=bool), np.diag(items.ravel()), got)
        elif 1 in wanted.shape or BY_ROWS in marks[i]:
            got = items.reshape(wanted.shape)
        else:
            got = np.moveaxis(items.reshape(np.roll(wanted.shape, 1)), 0, -1)
        result[i] = (path, wanted, got)
    return result


def _is_diagonal(value: np.ndarray, marks: frozenset[str]) -> bool:
    square = value.ndim == 2 and value.shape[0] == value.shape[1] > 1
    return square and UP_TO_SIGN not in marks and np.array_equal(value, np.diag(np.diag(value)))


def _items(value: np.ndarray, like: np.ndarray, marks: frozenset[str]) -> np.ndarray:
    """A row for each thing that can move: an element of a vector or diagonal, or a column."""
    value, like = value + 0.0, like + 0.0
    if _is_diagonal(like, marks):
        return np.diag(value)[:, None]
    if 1 in like.shape:
        return value.reshape(-1, 1)
    value = value if BY_ROWS in marks else np.moveaxis(value, -1, 0)
    return value.reshape(len(value), -1)


def _phases(expected: np.ndarray, actual: np.ndarray, axis: int | None) -> np.ndarray:
    phases = np.sign((expected * actual.conj()).sum(axis=axis, keepdims=True))
    return np.where(phases == 0, 1, phases)


def _nearest(outputs: list[tuple[np.ndarray, np.ndarray, bool]]) -> np.ndarray:
    from scipy.optimize import linear_sum_assignment
    from scipy.spatial.distance import cdist

    def distances(expected: np.ndarray, actual: np.ndarray, signless: bool) -> np.ndarray:
        if signless:
            return -np.abs(np.nan_to_num(expected @ actual.conj().T))
        parts = (np.nan_to_num(np.hstack([x.real, x.imag]), nan=1e30) for x in (expected, actual))
        return cdist(*(np.clip(part, -1e100, 1e100) for part in parts), "sqeuclidean")

    return linear_sum_assignment(sum(distances(*output) for output in outputs))[1]
