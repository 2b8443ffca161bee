"""Turn the text of a table, as people save it, into a float array.

`Layout.numbers` defines what a row means and words every error, but it is slow. So NumPy gets
each chunk of lines first, and must either give the same numbers or leave the chunk alone.
"""

import numpy as np

from pyport.files.cells import line_end, rows_of
from pyport.files.layout import Layout, find_layout
from pyport.files.plain import read_plain

# In characters. Chunks bound the working memory, and the time that one unusual line costs.
_CHUNK = 100_000


def read_table(text: str, decimal: str | None = None) -> np.ndarray:
    """Return the numbers of a table whose lines end in LF, or raise `InputError`."""
    layout = find_layout(text, decimal)
    blocks = []
    start = counted = layout.offset
    line = layout.line  # the number of the line that starts at `counted`
    if layout.first_row is not None:
        blocks.append(layout.first_row)
        start = line_end(text, start) + 1
    while start < len(text):
        end = line_end(text, start + _CHUNK) + 1
        block = read_with_numpy(text[start:end], layout)
        if block is None:
            # Only errors need line numbers, so a clean file does not pay for counting.
            line, counted = line + text.count("\n", counted, start), start
            block = read_by_line(text[start:end], layout, line)
        blocks.append(block)
        start = end
    return np.concatenate(blocks) if len(blocks) > 1 else blocks[0]


def read_by_line(text: str, layout: Layout, first_line: int) -> np.ndarray:
    rows = [layout.numbers(row) for row in rows_of(text, layout.separator, first_line)]
    return np.array(rows, dtype=float).reshape(-1, len(layout.columns))


def read_with_numpy(text: str, layout: Layout) -> np.ndarray | None:
    """The rows of this text, or None if it needs reading line by line."""
    rows = read_plain(text, layout.separator, layout.decimal, layout.gaps)
    return rows if rows is not None and rows.shape[1] == len(layout.columns) else None
