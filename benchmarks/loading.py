"""`load` against pandas and NumPy. The peers are told each file's layout; `load` finds it."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from benchmarks.measure import Row, best_time
from pyport import load

AIM = 2


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.txt"
        for shape in (97, 2), (5_000, 3), (5_000, 400), (100_000, 3), (1_000_000, 3):
            np.savetxt(path, _numbers(shape), "%.6f", ",")
            yield from _compare(f"{shape[0]:,} x {shape[1]}, commas", path, sep=",")
        yield _in_a_new_process("1,000,000 x 3, commas", path)

        european = path.read_text().replace(",", ";").replace(".", ",")
        path.write_text(f"Survey\na;b;c\n{european}", encoding="utf-8-sig", newline="\r\n")
        work = "1,000,000 x 3, title, decimal commas, CRLF"
        yield from _compare(work, path, sep=";", decimal=",", skiprows=2)

        np.savetxt(path, _numbers((1_000_000, 3)), "%14.6f")
        yield from _compare("1,000,000 x 3, aligned with spaces", path, sep=r"\s+")


def _numbers(shape: tuple[int, int]) -> np.ndarray:
    return np.random.default_rng(0).normal(scale=100, size=shape)


def _compare(work: str, path: Path, **layout: Any) -> Iterator[Row]:
    peers = {"pandas.read_csv": lambda: pd.read_csv(path, header=None, **layout).to_numpy()}
    if "decimal" not in layout:
        peers["np.loadtxt"] = partial(np.loadtxt, path, delimiter={",": ","}.get(layout["sep"]))
    seconds, table = best_time(partial(load, path), budget=0.5)
    for name, peer in peers.items():
        peer_seconds, expected = best_time(peer, budget=0.5)
        assert_allclose(table, expected, rtol=1e-15)
        yield Row(f"load, {work}", seconds, name, peer_seconds, aim=AIM)


def _in_a_new_process(work: str, path: Path) -> Row:
    """What a script waits for, imports included."""

    def timed(code: str) -> tuple[float, bytes]:
        command = [sys.executable, "-c", f"import sys; {code}; print(X.shape, X[-1])", path]
        return best_time(partial(subprocess.check_output, command))

    seconds, printed = timed("import pyport; X = pyport.load(sys.argv[1])")
    peer_seconds, expected = timed(
        "import pandas; X = pandas.read_csv(sys.argv[1], header=None).to_numpy()"
    )
    assert printed == expected
    return Row(f"import and load, {work}", seconds, "pandas.read_csv", peer_seconds, aim=AIM)
