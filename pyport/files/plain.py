"""Hand plain rows to NumPy, which must read them as `Layout.numbers` does, or not at all."""

import re
from collections.abc import Sequence

import numpy as np

from pyport.files.cells import without_comments

# NumPy ignores more kinds of white space than the line reader, so it sees only these.
_PLAIN = '0123456789+-eE \t\n"nanNANinfinityINFINITY'


def read_plain(
    text: str, separator: str, decimal: str, gaps: Sequence[int] = ()
) -> np.ndarray | None:
    """The rows of this text, or None if it needs reading line by line.

    `gaps` are the columns before the last number that have to be empty. They are left out.
    """
    text = without_comments(text)
    if text.encode().translate(None, (_PLAIN + separator + decimal).encode()):
        return None
    if '"' in text and not _quotes_enclose_cells(text, separator):
        return None
    if decimal == "," and separator != ",":
        text = text.replace(",", ".")
    lines = text.split("\n")
    if lines[0].endswith(separator):
        lines = [line.rstrip(separator) for line in lines]
    if not any(map(str.strip, lines)):
        return None  # NumPy would warn that there is no data
    try:
        rows = np.loadtxt(
            lines,
            delimiter=None if separator == " " else separator,
            converters=dict.fromkeys(gaps, len),  # so an empty cell is read as 0
            comments=None,
            quotechar='"',
            ndmin=2,
        )
    except ValueError:
        return None
    if not gaps:
        return rows
    return None if rows[:, gaps].any() else np.ascontiguousarray(np.delete(rows, gaps, axis=1))


def _quotes_enclose_cells(text: str, separator: str) -> bool:
    """NumPy would read "1"2 as 12, and let a quoted cell run on into the next line."""
    quoted_cell = rf'"[^"\n]*+"(?![^\n{separator}])'
    return bool(re.fullmatch(rf'[^"]*+(?:{quoted_cell}[^"]*+)*', text))
