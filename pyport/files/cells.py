"""Lines, cells and numbers: the pieces of a text table whose lines end in LF."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from pyport.errors import InputError

# A spreadsheet's #N/A, #DIV/0! or #### is a failed value, and "5 %" is not a 5 with a comment.
FAILED_VALUE = r"\#(?:N/[AVD]\b|NV\b|[A-Z/0]+[!?]|\#{2,}(?=[,;\t]+[-+.\d#]))"
_COMMENT = re.compile(
    rf"""
    (?: ^[ \t]*+ (?!{FAILED_VALUE}) (?:[#%]|//|```)  # a whole line
      | [ \t] (?!{FAILED_VALUE}) [#%]\ *+[^\W\d]     # words after the numbers
    ).*""",
    re.MULTILINE | re.VERBOSE,
)
_PADDING = " \t\xa0\u202f\u3000\u200b\ufeff\x0c\x1a"
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_GROUP_MARKS = "'\u2019\xa0\u202f\u2009"


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[int]:
        """The positions of the cells that are not empty."""
        return [position for position, cell in enumerate(self.cells) if cell]


def without_comments(text: str) -> str:
    if not ("#" in text or "%" in text or "/" in text or "`" in text):
        return text
    # The pattern is slow, so it sees only the lines from the first of those marks to the last.
    first = min(text.find(mark) for mark in "#%/`" if mark in text)
    start, end = text.rfind("\n", 0, first) + 1, line_end(text, max(map(text.rfind, "#%/`")))
    return text[:start] + _COMMENT.sub("", text[start:end]) + text[end:]


def line_end(text: str, position: int) -> int:
    """The offset at which the line that holds this position ends."""
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def lines_of(text: str, start: int = 0) -> Iterator[tuple[int, str]]:
    """Yield each line's offset and content, lazily: most callers stop after a few."""
    while start < len(text):
        end = line_end(text, start)
        yield start, without_comments(text[start:end])
        start = end + 1


def is_blank(line: str) -> bool:
    return not line.strip(_PADDING + ',;|"\uff0c\uff1b\uff5c\uff02')  # and at full width


def split(line: str, separator: str) -> list[str]:
    """The cells of one line. Line by line, a stray quote cannot swallow the rows below it."""
    if not line.isascii():
        line = line.translate(_FROM_FULL_WIDTH)
    if separator == " ":
        line = " ".join(filter(None, line.strip(_PADDING).replace("\t", " ").split(" ")))
    cells = line.split(separator)
    if '"' in line:
        with suppress(csv.Error):  # a stray quote stays in its cell, to be reported there
            reader = csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True)
            cells = next(reader)
    return [cell.strip(_PADDING) for cell in cells]


def rows_of(text: str, separator: str, first_line: int, start: int = 0) -> Iterator[Row]:
    for line_number, (_, line) in enumerate(lines_of(text, start), first_line):
        if not is_blank(line):
            yield Row(line_number, split(line, separator))


def _spelling(decimal: str, group_marks: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<group>[{group_marks}])\d{{3}}(?:(?P=group)\d{{3}})*"
    digits = rf"(?:\d++|{grouped})(?:[{decimal}]\d*+)?|[{decimal}]\d++"
    finite = rf"(?:{digits})(?:[edED][-+\u2212]?\d+)?"
    return re.compile(rf"[-+\u2212]?(?:{finite}|(?ai:inf|infinity|nan))")


_SPELLINGS = {".": _spelling(".", ", " + _GROUP_MARKS), ",": _spelling(",", ". " + _GROUP_MARKS)}


def number(cell: str, decimal: str) -> float | None:
    """The cell's value with this decimal mark, or None if it is not a number."""
    match = _SPELLINGS[decimal].fullmatch(cell)
    if not match:
        return None
    if match["group"]:
        cell = cell.replace(match["group"], "")
    return float(cell.replace(",", ".").replace("\u2212", "-").lower().replace("d", "e"))


def is_number(cell: str) -> bool:
    return bool(_SPELLINGS["."].fullmatch(cell) or _SPELLINGS[","].fullmatch(cell))


def quoted(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else cell[:40] + "...")


def not_a_number(row: Row, position: int, detail: str = "") -> InputError:
    return InputError(
        f"line {row.line}, column {position + 1}: "
        f"{quoted(row.cells[position])} is not a number{detail}"
    )
