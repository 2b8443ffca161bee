"""Find where a table's numbers start and how they are written, or say why that is in doubt."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyport.errors import InputError
from pyport.files.cells import (
    FAILED_VALUE,
    Row,
    is_blank,
    is_number,
    lines_of,
    not_a_number,
    number,
    quoted,
    rows_of,
    split,
    without_comments,
)
from pyport.files.plain import read_plain

MAX_HEADING_LINES = 100
_LONG_LINE = 50  # characters; a shorter line is examined in less time than a call to NumPy takes

# A comma may be a decimal mark and a space may be padding, so they come last.
_SEPARATORS = ";\t|, "
# What stands in a damaged row of data, as opposed to a column's name.
_VALUE_LIKE = re.compile(
    rf"[^\w]*\d\S*|[^\w]*\d[\W\d]*|[-?]+|(?i:n/?a|nan|inf|null|none|true|false)|{FAILED_VALUE}"
)
_QUOTED_COMMA = re.compile(r'"[^",\n]++,[^",\n][^"\n]*+"')
_FIRST_LINES = re.compile(r"(?:.*\n?){,1000}")
_CHOOSE = 'Pass decimal="." or decimal="," to load, or save the file with decimal points'


@dataclass(frozen=True)
class Layout:
    offset: int  # of the first row of numbers, in the text
    line: int  # of that row
    separator: str  # " " stands for any run of spaces and tabs
    decimal: str
    columns: Sequence[int]  # the cells that every row fills
    first_row: np.ndarray | None  # if finding the layout took reading it

    @property
    def gaps(self) -> list[int]:
        """The cells before the last number that every row leaves empty."""
        if not self.columns or self.columns[-1] < len(self.columns):
            return []
        return sorted(set(range(self.columns[-1])) - set(self.columns))

    def numbers(self, row: Row) -> list[float]:
        """The values of a row, which must be laid out like the first."""
        values = []
        filled = row.filled
        for position in filled:
            cell = row.cells[position]
            value = number(cell, self.decimal)
            if value is None:
                mark = f" with {self.decimal!r} as the decimal mark" if is_number(cell) else ""
                raise not_a_number(row, position, mark)
            values.append(value)
        if filled != list(self.columns):
            raise self._ragged(row)
        return values

    def _ragged(self, row: Row) -> InputError:
        for position in self.columns:
            if position < len(row.cells) and not row.cells[position]:
                return _empty_cell(row.line, position)
        extra = min(set(row.filled) - set(self.columns), default=self.columns[-1])
        if extra < self.columns[-1]:
            return _empty_cell(self.line, extra)
        return InputError(
            f"line {row.line} is ragged: it has {_values(len(row.filled))}, "
            f"but line {self.line} has {len(self.columns)}"
        )


def find_layout(text: str, decimal: str | None) -> Layout:
    """The first line of nothing but numbers sets the layout; above it are titles and a header."""
    heading: list[tuple[int, str]] = []
    for line_number, (offset, line) in enumerate(lines_of(text), 1):
        if is_blank(line):
            continue
        separator, mark, row = _read_if_plain(line, decimal)
        if row is None:
            separator = _separator(line, decimal)
        if separator:
            columns = (
                Row(line_number, split(line, separator)).filled if row is None else range(row.size)
            )
            above = [Row(n, split(content, separator)) for n, content in heading]
            if above:
                _check_heading(above, Row(line_number, split(line, separator)))
            if decimal is None and separator == "," and "." not in line and len(columns) > 1:
                _check_commas_separate(text, offset, line_number, len(columns), above)
            decimal = decimal or _decimal_mark(text, offset, line_number, separator)
            # A row that holds "1.234" was misread, if a later cell shows that "," marks decimals.
            first_row = None if mark and mark != decimal and mark in line else row
            return Layout(offset, line_number, separator, decimal, columns, first_row)
        if heading and heading[-1][1].count('"') % 2 and line.count('"') % 2:
            line = f"{heading.pop()[1]} {line}"  # a quoted name that wraps onto this line
        heading.append((line_number, line))
        if len(heading) > MAX_HEADING_LINES:
            break
    raise _no_numbers(heading)


def _read_if_plain(
    line: str, decimal: str | None
) -> tuple[str | None, str | None, np.ndarray | None]:
    """The separator, decimal mark and values of a long line, if NumPy can read it as it looks.

    That spares examining each cell in Python, which takes ten times as long.
    """
    if len(line) >= _LONG_LINE:
        separator = next((each for each in _SEPARATORS if each in line), " ")
        mark = decimal or ("," if "," in line and separator != "," else ".")
        row = None if separator == mark else read_plain(line, separator, mark)
        if row is not None and row.size > 1:
            return separator, mark, row
    return None, None, None


def _separator(line: str, decimal: str | None) -> str | None:
    """What splits this line into numbers alone, if anything does."""
    for separator in _SEPARATORS:
        if separator != " " and separator not in line and line.isascii():
            continue  # only saves time; other text may hold a full-width separator
        parts = split(line, separator)
        if len(parts) == 1 or (separator == decimal and '"' not in line):
            continue
        cells = [cell for cell in parts if cell]
        # "1,5 200,5" has decimal commas, and "1 200<tab>" has two columns; neither holds 5 200.
        spaced = (separator == "," or len(cells) == 1) and any(" " in cell for cell in cells)
        if all(map(is_number, cells)) and not spaced:
            return separator
    # In one column, a later "1,5" counts as ragged unless the caller vouches for it.
    lone = split(line, ";")
    if len(lone) == 1 and is_number(lone[0]):
        return ";" if decimal == "," else ","
    return None


def _check_heading(above: list[Row], first: Row) -> None:
    """Refuse to skip a damaged row of data as if it were a title or a header."""
    width = len(first.filled)
    header_below = False
    for row in reversed(above):
        cells = [cell for cell in row.cells if cell]
        values = sum(bool(_VALUE_LIKE.fullmatch(cell)) for cell in cells)
        full = len(cells) == width
        if header_below:
            damaged = full and is_number(cells[0])
        else:
            damaged = values > 0 and (full or 2 * values >= len(cells))
        if damaged:
            raise _first_text(row, ". If this line is a title or a header, start it with #")
        header_below = header_below or (len(cells) >= width and not values)
    if len(above[-1].filled) > width:
        for position in above[-1].filled:
            if position < len(first.cells) and not first.cells[position]:
                raise _empty_cell(first.line, position)


def _check_commas_separate(text: str, offset: int, line: int, width: int, above: list[Row]) -> None:
    """Whole numbers between commas may be numbers with decimal commas, cut in two."""
    first_lines = _FIRST_LINES.match(text, offset)
    assert first_lines  # it matches any text
    sample = without_comments(first_lines[0])
    names = len(above[-1].filled) if above else 0
    if width == names or "." in sample or '"' in sample or ", " in sample:
        return
    if names < width <= 2 * names:
        raise InputError(
            f"line {line} is ambiguous: its commas give {_values(width)}, "
            f"but line {above[-1].line} names {names}, so they may be decimal commas. {_CHOOSE}"
        )
    if not re.search(r",0\d", sample):  # far quicker than the search below
        return
    for line_number, content in enumerate(sample.split("\n"), line):
        if cut := re.search(r"(?<!\d)\d++,0\d+", content):
            raise InputError(
                f"line {line_number} is ambiguous: {quoted(cut[0])} may be one number or two. "
                + _CHOOSE
            )


def _decimal_mark(text: str, offset: int, line: int, separator: str) -> str:
    """The first cell that can be read only one way decides."""
    usual = "," if separator == ";" else "."
    unusual = "." if separator == ";" else ","
    if separator == ",":  # a comma that belongs to a number stands inside quotes
        contested = text.find('"', offset) >= 0 and bool(_QUOTED_COMMA.search(text, offset))
    else:
        contested = text.find(unusual, offset) >= 0
    if not contested:
        return usual
    doubt = None
    # The opening cells nearly always decide, which spares splitting the whole of a long row.
    opening = text[offset : offset + 200].partition("\n")[0].rpartition(separator)[0]
    opening_row = () if '"' in opening else rows_of(opening, separator, line)
    for row in itertools.chain(opening_row, rows_of(text, separator, line, offset)):
        for cell in row.cells:
            if "," in cell or "." in cell:
                marks = [mark for mark in ".," if number(cell, mark) is not None]
                if len(marks) == 1:
                    return marks[0]
                if marks and unusual in cell and not doubt:
                    doubt = row.line, cell
    if doubt:
        line, cell = doubt
        raise InputError(
            f"line {line} is ambiguous: the {unusual!r} in {quoted(cell)} may mark decimals "
            f"or thousands. {_CHOOSE}"
        )
    return usual


def _no_numbers(lines: list[tuple[int, str]]) -> InputError:
    for line_number, line in lines:
        splits = [Row(line_number, split(line, separator)) for separator in _SEPARATORS]
        row = max(splits, key=lambda row: sum(map(is_number, row.cells)))
        if any(map(is_number, row.cells)):
            return _first_text(row, ", and no line holds only numbers")
    if lines:
        line_number, line = lines[-1]
        return InputError(f"no row of numbers was found; line {line_number} is {quoted(line)}")
    return InputError("the file is empty, or holds only comments")


def _first_text(row: Row, advice: str) -> InputError:
    text = (position for position in row.filled if not is_number(row.cells[position]))
    return not_a_number(row, next(text, 0), advice)


def _empty_cell(line: int, position: int) -> InputError:
    return InputError(f"line {line}, column {position + 1} is empty; write NaN for a missing value")


def _values(count: int) -> str:
    return "1 value" if count == 1 else f"{count} values"
