"""Turn the text of a table, as people save it, into a float array.

`cells` splits a line and reads a number. `layout` finds where the table starts and how it is
written. `bulk` reads long stretches quickly, and hands back any that needs a closer look.
"""

import io

import numpy as np

from pyport.tables.cells import rows_of
from pyport.tables.layout import find_layout

# Below this many characters, importing Arrow costs more than it saves.
_BULK_FROM = 200_000
# Bounds the working memory, and the work of finding a bad line.
_STRETCH = 4_000_000


def read_table(text: str, decimal: str | None = None) -> np.ndarray:
    """Return the table's numbers, or raise `InputError` with the line and the cause."""
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    layout = find_layout(text, decimal)
    blocks = []
    start, line, counted = layout.offset, layout.line, layout.offset
    while start < len(text):
        end = text.find("\n", start + _STRETCH) + 1 or len(text)
        stretch = text[start:end]
        read = None
        if len(text) >= _BULK_FROM:
            from pyport.tables.bulk import read_bulk

            read = read_bulk(stretch, layout)
        if read is None:
            # Only now, because counting lines takes a fifth as long as parsing them.
            line, counted = line + text.count("\n", counted, start), start
            rows = [layout.numbers(row) for row in rows_of(stretch, layout.separator, line)]
            read = [np.array(rows, dtype=float).reshape(-1, len(layout.columns))]
        blocks += read
        start = end
    return np.concatenate(blocks)
