"""Visit only the few cells of a large table that are in use."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport.twins.arguments import Array, check_flags

Places = NDArray[np.intp]

_BLOCK = 2**16  # numbers that fit in the cache together


class Cells(NamedTuple):
    rows: Places
    columns: Places
    places: Places  # in the flattened table, which is quicker to index
    shape: tuple[int, ...]
    order: Literal["C", "F"]


def find(R: Array) -> Cells:
    """The cells where R is 1. It has to be 0 in the others."""
    # load gives a table column by column, and reading that along its rows would be slow.
    order: Literal["C", "F"] = "F" if np.isfortran(R) else "C"
    flags = R.ravel(order)
    # Where under a tenth is True, nonzero stumbles at each one. So pad the end with True.
    padding = R.size // 10
    is_one = np.empty(R.size + padding, bool)
    is_one[R.size :] = True
    in_use = 0
    for start in range(0, R.size, _BLOCK):  # so that R comes from memory only once
        block = flags[start : start + _BLOCK]
        np.equal(block, 1, out=is_one[start : start + len(block)])
        in_use += int(np.count_nonzero(block != 0))
    places = np.flatnonzero(is_one)
    places = places[: len(places) - padding]
    if len(places) < in_use:
        check_flags("R", flags)

    length = R.shape[0 if order == "F" else 1]
    lines = places // length
    along = places - lines * length
    rows, columns = (along, lines) if order == "F" else (lines, along)
    return Cells(rows, columns, places, R.shape, order)


def values(table: Array, cells: Cells) -> Array:
    """table[cells.rows, cells.columns]"""
    return table.ravel(cells.order).take(cells.places)


def table(values: Array, cells: Cells) -> Array:
    """A table with these values in these cells, and 0 in the others."""
    filled = np.zeros(cells.shape, order=cells.order)
    filled.ravel(cells.order)[cells.places] = values
    return filled


def products(A: Array, B: Array, cells: Cells) -> Array:
    """(A @ B.T)[cells.rows, cells.columns], without the rest of the product."""
    A, B = np.ascontiguousarray(A), np.ascontiguousarray(B)
    found = np.empty(len(cells.rows))
    step = 1 + _BLOCK // (2 * A.shape[1])
    for start in range(0, len(found), step):
        part = slice(start, start + step)
        pairs = A.take(cells.rows[part], axis=0), B.take(cells.columns[part], axis=0)
        found[part] = np.einsum("ij,ij->i", *pairs)
    return found
