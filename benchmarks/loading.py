"""`load` against NumPy and pandas. The peers are told each file's layout; `load` finds it."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from benchmarks.measure import Row
from benchmarks.turns import in_turns
from pyport import load

BAR = 0.5  # a clean file may take twice np.loadtxt's time


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.txt"
        for shape in (97, 2), (5_000, 3), (5_000, 400), (100_000, 3), (1_000_000, 3):
            np.savetxt(path, _numbers(shape), "%.6f", ",")
            yield from _compare(f"{shape[0]:,} x {shape[1]}, commas", path, sep=",")

        european = path.read_text().replace(",", ";").replace(".", ",")
        path.write_text(f"Survey\na;b;c\n{european}", encoding="utf-8-sig", newline="\r\n")
        work = "1,000,000 x 3, title, decimal commas, CRLF"
        yield from _compare(work, path, sep=";", decimal=",", skiprows=2)

        np.savetxt(path, _numbers((1_000_000, 3)), "%14.6f")
        yield from _compare("1,000,000 x 3, aligned with spaces", path, sep=r"\s+")

        np.savetxt(path, _numbers((5_000, 400)), "%d", ",")
        yield from _compare("5,000 x 400, whole numbers", path, sep=",")

        for shape in (3, 3), (2, 10_000), (1, 100_000), (10, 50_000), (100_000, 1):
            for name, separator in ("commas", ","), ("tabs", "\t"), ("spaces", " "):
                np.savetxt(path, _numbers(shape), "%.6f", separator)
                yield from _compare(f"{shape[0]:,} x {shape[1]:,}, {name}", path, sep=separator)

        np.savetxt(path, _numbers((100_000, 3)), ",%.6f,%.6f,%.6f")
        yield from _compare("100,000 x 3, empty first column", path, sep=",", usecols=[1, 2, 3])


def _numbers(shape: tuple[int, int]) -> np.ndarray:
    return np.random.default_rng(0).normal(scale=100, size=shape)


def _compare(work: str, path: Path, **layout: Any) -> Iterator[Row]:
    peers = {"pandas.read_csv": lambda: pd.read_csv(path, header=None, **layout).to_numpy()}
    if layout.keys() == {"sep"}:  # a clean file
        delimiter = "," if layout["sep"] == "," else None
        peers["np.loadtxt"] = partial(np.loadtxt, path, delimiter=delimiter, ndmin=2)
    seconds, tables = in_turns({"load": partial(load, path), **peers})
    for name in peers:
        assert_allclose(tables["load"], tables[name], rtol=1e-15)
        bar = BAR if name == "np.loadtxt" else None
        yield Row(f"load, {work}", seconds["load"], name, seconds[name], bar)
