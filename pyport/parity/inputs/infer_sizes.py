"""Names the sizes in recorded calls, and finds which of them move together."""

import itertools
import keyword
import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

Column = tuple[int, ...]  # one size, over the calls


class SizeNames:
    def __init__(
        self,
        scalars: dict[str, list[int]],
        arrays: list[list[np.ndarray]],
        taken: Sequence[str],
        reshapes: bool,
    ) -> None:
        """`scalars` are the whole-number arguments, and `arrays` each argument's values.

        Unless the code `reshapes`, 9 elements beside a count of 3 are taken to be chance.
        """
        self._reshapes = reshapes
        self._scalars = {name: tuple(column) for name, column in scalars.items()}
        self._dimensions = [column for values in arrays for column in _dimensions(values)]
        self._symbols: dict[str, Column] = {}
        self._written: dict[Column, str] = {}
        self._counts: set[str] = set()
        for name, column in self._scalars.items():
            if column not in self._written and (max(column) > 1 or _varies(column)):
                symbol = re.sub(r"\W+", "_", name).strip("_")
                symbol = f"{symbol}_" if keyword.iskeyword(symbol) else symbol
                self._add(symbol, column)
                self._counts.add(symbol)
        spare = itertools.chain("mnpqrst", (f"n{i}" for i in itertools.count(1)))
        letters = (name for name in spare if name not in {*taken, *self._symbols})
        wide = [column for column in dict.fromkeys(self._dimensions) if max(column) > 1]
        names = dict(zip(wide, letters, strict=False))
        for column in sorted(wide, key=sum):  # a size can only be made of smaller ones
            if column not in self._written:
                made = (text for text, value in self._relations() if value == column)
                if text := next(made, None):
                    self._written[column] = text
                else:
                    self._add(names[column], column)
        self._used = {text for column, text in self._written.items() if column in self._dimensions}

    def _add(self, symbol: str, column: Column) -> None:
        self._symbols[symbol], self._written[column] = column, symbol

    def _relations(self) -> Iterator[tuple[str, Column]]:
        # Between two fixed dimensions, a relation is as likely to be chance.
        telling = {
            name: np.array(column)
            for name, column in self._symbols.items()
            if name in self._counts or _varies(column)
        }
        for (a, x), (b, y) in itertools.combinations_with_replacement(telling.items(), 2):
            if self._reshapes or _varies(tuple(x * y)):
                yield f"{a}*{b}", tuple(x * y)
            if _varies(tuple(x + y)):
                yield f"{a}+{b}", tuple(x + y)
        for a, x in telling.items():
            if _varies(tuple(x)):
                yield from ((f"{a}+1", tuple(x + 1)), (f"{a}-1", tuple(x - 1)))

    def shape(self, values: list[np.ndarray]) -> str:
        columns = _dimensions(values)
        return " ".join(self._written[each] if max(each) > 1 else str(each[0]) for each in columns)

    def scalar(self, name: str) -> str:
        column = self._scalars[name]
        symbol = self._written.get(column)
        return f"= {symbol}" if symbol and self._is_needed(symbol) else f"= {column[0]}"

    def _is_needed(self, symbol: str) -> bool:
        used = {name for text in self._used for name in re.findall(r"\w+", text)}
        return symbol in used or _varies(self._symbols[symbol])

    def bound(self, largest: list[int]) -> str | None:
        """The size that bounds an array of indices or labels, where one has to."""
        for column, text in sorted(self._written.items(), key=lambda item: sum(item[0])):
            if all(x <= size for x, size in zip(largest, column, strict=True)) and (
                column == tuple(largest) or max(largest) > min(column)
            ):
                self._used.add(text)
                return text
        return None

    def is_shared(self, bound: str | None, values: list[np.ndarray]) -> bool:
        """Whether `bound` is a size of something other than this vector's own length."""
        return bound is not None and bound not in self.shape(values).split()

    def table(self) -> dict[str, Any]:
        needed = {name: each for name, each in self._symbols.items() if self._is_needed(name)}
        table: dict[str, Any] = {
            name: each[0] for name, each in needed.items() if not _varies(each)
        }
        moving = {name: column for name, column in needed.items() if _varies(column)}
        rows = sorted({*zip(*moving.values(), strict=True)})
        if len(moving) > 1:  # only the combinations that were seen are known to be allowed
            table[" ".join(moving)] = [list(row) for row in rows]
        elif moving:
            (name,), seen = moving, [size for (size,) in rows]
            table[name] = f"{seen[0]}..{seen[-1]}" if self._is_free(name, seen) else seen
        return table

    def _is_free(self, name: str, seen: list[int]) -> bool:
        """Whether the values in between may be tried too: no pattern shows in those seen."""
        others = [each[0] for each in [*self._symbols.values()] if not _varies(each)]
        patterns = (
            math.gcd(*(size - seen[0] for size in seen)) > 1,
            all(size > 0 and size & (size - 1) == 0 for size in seen),
            all(size >= 0 and math.isqrt(size) ** 2 == size for size in seen),
            any(all(size and other % size == 0 for size in seen) for other in others),
        )
        return len(seen) >= (4 if name in self._counts else 3) and not any(patterns)


def _dimensions(values: list[np.ndarray]) -> list[Column]:
    return list(zip(*(value.shape for value in values), strict=True))


def _varies(column: Column) -> bool:
    return len({*column}) > 1
