"""Read a long, regular stretch of a table with Arrow's parallel CSV reader."""

import numpy as np
import pyarrow as pa
from pyarrow import csv

from pyport.tables.cells import is_blank, rows_of, without_comments
from pyport.tables.layout import Layout

_MAX_COLUMNS = 20_000  # Arrow pays for each column, and past this is the slower reader
_SPACE, _NEWLINE, _QUOTE = b' \n"'


def read_bulk(text: str, layout: Layout) -> list[np.ndarray] | None:
    """The stretch in blocks of rows, or None if any of it needs reading line by line."""
    text = without_comments(text)
    content = text.encode()
    if layout.separator == " ":
        content = _single_spaced(content)
    if b'"' in content and not _quotes_enclose_cells(content, layout.separator):
        return None
    first = next(rows_of(text, layout.separator, layout.line), None)
    width = len(first.cells) if first else 0  # with any trailing separators
    if max(width, layout.columns[-1]) > _MAX_COLUMNS:
        return None
    names = [str(position) for position in range(max(width, layout.columns[-1] + 1))]
    try:
        table = csv.read_csv(
            pa.BufferReader(content),
            csv.ReadOptions(column_names=names, block_size=max(2**19, 2_000 * len(names))),
            csv.ParseOptions(
                delimiter=layout.separator,
                invalid_row_handler=lambda row: "skip" if is_blank(row.text) else "error",
            ),
            csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.float64()),
                decimal_point=layout.decimal,
                null_values=[""],
            ),
        )
    except pa.ArrowInvalid:
        return None

    wanted = table.select(layout.columns)
    if _count_values(wanted) != _count_values(table):
        return None  # a value outside the table's columns
    if _count_values(wanted) != wanted.num_rows * wanted.num_columns:
        wanted = wanted.drop_null()
        if _count_values(wanted) != _count_values(table):
            return None  # a row that was only partly empty
    # By way of tensors, because Arrow's own to_numpy imports pandas.
    return [np.asarray(batch.to_tensor()) for batch in wanted.to_batches() if batch.num_rows]


def _count_values(table: pa.Table) -> int:
    return sum(len(column) - column.null_count for column in table.columns)


def _single_spaced(content: bytes) -> bytes:
    """Arrow splits at every space, so leave exactly one between cells and none around a line."""
    codes = np.frombuffer(b"\n" + content.replace(b"\t", b" ") + b"\n", np.uint8)
    before = np.roll(codes, 1)
    codes = _drop_spaces(codes, (before == _SPACE) | (before == _NEWLINE))
    return _drop_spaces(codes, np.roll(codes, -1) == _NEWLINE).tobytes()


def _drop_spaces(codes: np.ndarray, where: np.ndarray) -> np.ndarray:
    spare = where & (codes == _SPACE)
    return codes[~spare] if spare.any() else codes


def _quotes_enclose_cells(content: bytes, separator: str) -> bool:
    """Arrow would read "1"2 as 12."""
    codes = np.frombuffer(content + b"\n", np.uint8)
    quotes = np.flatnonzero(codes == _QUOTE)
    following = codes[quotes[1::2] + 1]
    ends_cell = (following == _NEWLINE) | (following == ord(separator))
    return len(quotes) % 2 == 0 and bool(ends_cell.all())
