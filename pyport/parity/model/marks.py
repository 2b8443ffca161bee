"""Marks: the only way to waive a difference that is not rounding. They are never inferred."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from pyport.errors import InputError
from pyport.parity.model.spec import suggestion

NOT_PORTED, WHERE_FINITE, ROW_OR_COLUMN = "not ported", "where finite", "row or column"
UP_TO_SIGN, UP_TO_ORDER, BY_ROWS, RENAMED = "up to sign", "up to order", "by rows", "up to renaming"
IN_PIECES, TRANSPOSED = "in pieces", "transposed"
_WORDS = (
    NOT_PORTED,
    WHERE_FINITE,
    ROW_OR_COLUMN,
    UP_TO_SIGN,
    UP_TO_ORDER,
    BY_ROWS,
    RENAMED,
    IN_PIECES,
    TRANSPOSED,
)
_NUMBER = r"\d*\.?\d+(?:e-?\d+)?"


@dataclass(frozen=True)
class Marks:
    """Those on one output or argument."""

    text: str = ""  # as they were written
    words: frozenset[str] = frozenset()
    tolerance: float = 0.0
    period: float = 0.0
    zero_based: bool = False
    columns: tuple[int, ...] = ()  # from 1: the only ones that are 0-based
    none: tuple[int, ...] = ()  # these stand for "no index", and are the same on both sides
    # Of a vector that Python takes as a dict: each key with its element's place, from 1.
    keys: tuple[tuple[str, int], ...] = ()
    maker: str = ""  # the port's function whose result holds that dict's other keys

    def lowered(self, octave: np.ndarray) -> np.ndarray:
        """Where Python's element is 1 less than Octave's."""
        where = np.full(octave.shape, self.zero_based)
        if self.columns:
            where &= np.isin(np.indices(octave.shape)[1] + 1, self.columns)
        return where & ~np.isin(octave, self.none)


UNMARKED = Marks()


def read_marks(text: str) -> Marks:
    marks = Marks(text)
    for mark in map(str.strip, text.split(",")):
        if mark in _WORDS:
            marks = replace(marks, words=marks.words | {mark})
        elif found := re.fullmatch(rf"tolerance ({_NUMBER})", mark):
            marks = replace(marks, tolerance=float(found[1]))
        elif found := re.fullmatch(rf"modulo ({_NUMBER}(?= ?pi|$))? ?(pi)?", mark):
            marks = replace(marks, period=float(found[1] or 1) * (math.pi if found[2] else 1))
        elif found := re.fullmatch(
            r"0-based(?: columns?((?: \d+)+))?(?: except((?: -?\d+)+))?", mark
        ):
            columns, none = (tuple(map(int, each.split())) for each in found.groups(""))
            marks = replace(marks, zero_based=True, columns=columns, none=none)
        elif found := re.fullmatch(r"keys((?: \w+=[1-9]\d*)+)(?: over (\w+))?", mark):
            pairs = (each.split("=") for each in found[1].split())
            keys = tuple((key, int(place)) for key, place in pairs)
            marks = replace(marks, keys=keys, maker=found[2] or "")
        else:
            known = [*_WORDS, "0-based", "0-based columns 1 2", "0-based except 0", "modulo 2 pi"]
            known += ["keys tol=1 steps=2"]
            raise InputError(
                f'"{mark}" is not understood. {suggestion(mark, [*known, "tolerance 1e-6"])}'
            )
    return marks


def without_subscripts(path: str) -> str:
    return re.sub(r"\{\d+\}", "", path)


def marks_on(path: str, marks: Mapping[str, Marks]) -> Marks:
    """For a part such as `case.bus{2}`: those on its whole name, its last field or its variable."""
    if not marks:
        return UNMARKED
    whole = without_subscripts(path)
    names = (whole, whole.rpartition(".")[2], whole.partition(".")[0])
    return next((marks[name] for name in names if name in marks), UNMARKED)
