"""Checks at the size of real work: many functions, large calls, and faults to explain."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.command import peak, run
from benchmarks.measure import Row, best_time
from pyport.parity.sides.octave import locate

SMOOTH = """function y = {name}(x, share)
  y = x;
  for i = 2:numel(x)
    y(i) = share * x(i) + (1 - share) * y(i - 1) / {number};
  end
end
"""
PORT = """
def {name}(x, share):
    y = x.copy()
    for i in range({start}, len(x)):
        y[i] = share * x[i] + (1 - share) * y[i - 1] / {number}{extra}
    return y
"""
SLIPS = {
    "a fault that gets a patch": {"start": 2},
    "a fault that no edit cures": {"extra": " + x[0] * x[-1] + x.mean()"},
}
LARGE = {
    "whiten.m": "function Z = whiten(X)\n Z = X / chol(X' * X / rows(X) + eye(columns(X)));\nend",
    "slow.m": "whiten(randn(4000, 900));",
    "closeness.m": "function D = closeness(x)\n D = exp(-(x - x') .^ 2);\nend",
    "square.m": "closeness(randn(1500, 1));",
    "residuals.m": "function r = residuals(h, y)\n r = h - y;\nend",
    "tall.m": "residuals(randn(3000, 1), randn(3000, 1));",
    "port.py": """import numpy as np
def whiten(X):
    return np.linalg.solve(np.linalg.cholesky(X.T @ X / len(X) + np.eye(X.shape[1])), X.T).T
def closeness(x): return np.exp(-(x[:, None] - x) ** 2)
def residuals(h, y): return h.reshape(-1, 1) - y.ravel()
""",
}


def rows() -> Iterator[Row]:
    for job in (side_by_side, large_calls, faults, faults_in_a_long_run):
        with tempfile.TemporaryDirectory() as folder:
            yield from job(Path(folder))


def toolbox(folder: Path, count: int, start: int = 1, extra: str = "") -> str:
    """Write that many functions with their ports and a driver, and give the command for them."""
    names = {f"smooth{number}": number for number in range(1, count + 1)}
    for name, number in names.items():
        (folder / f"{name}.m").write_text(SMOOTH.format(name=name, number=number))
    ports = (PORT.format(name=x, number=n, start=start, extra=extra) for x, n in names.items())
    (folder / "port.py").write_text("".join(ports))
    (folder / "demo.m").write_text("".join(f"{name}(randn(40, 1), 0.3);\n" for name in names))
    return "check port.py --driver demo.m --json"


def side_by_side(folder: Path) -> Iterator[Row]:
    line = toolbox(folder, 50)
    (alone, first), (shared, second) = (
        best_time(lambda jobs=jobs: run(folder, f"{line} --jobs {jobs}"), at_least=2)
        for jobs in (1, 2)
    )
    assert first == second
    yield Row("50 functions, on two cores", shared, "--jobs 1", alone, 1.6, 1.9)


def large_calls(folder: Path) -> Iterator[Row]:
    for name, text in LARGE.items():
        (folder / name).write_text(text)
    octave = locate.find()
    script = [*octave.command, "slow.m"]
    own, _ = best_time(
        lambda: subprocess.check_output(script, cwd=folder, env=os.environ | octave.env), at_least=2
    )
    seconds, _ = peak(folder, "check port.py --only whiten --driver slow.m")
    yield Row("a driver with one slow call, 4,000 x 900", seconds, "the script", own, 1 / 5, 1 / 2)
    for work, options, status in (
        ("a correct 1,500 x 1,500 output", "closeness --driver square.m", 0),
        ("(m, 1) minus (m,) at 3,000 rows", "residuals --driver tall.m", 1),
    ):
        seconds, megabytes = peak(folder, f"check port.py --only {options}", status)
        yield Row(work, seconds, note=f"{megabytes:.0f} MB in all its processes")


def faults(folder: Path) -> Iterator[Row]:
    line = toolbox(folder, 1)
    matching, _ = best_time(lambda: run(folder, line))
    for work, slip in SLIPS.items():
        toolbox(folder, 1, **slip)
        seconds, _ = best_time(lambda: run(folder, line, 1))
        yield Row(work, seconds, "the same function matching", matching, 1 / 5, 1 / 2)


def faults_in_a_long_run(folder: Path) -> Iterator[Row]:
    """Here start-up counts for little."""
    line = toolbox(folder, 100)
    matching, _ = best_time(lambda: run(folder, line), at_least=1)
    for work, slip in SLIPS.items():
        toolbox(folder, 100, **slip)
        seconds, _ = best_time(lambda: run(folder, line, 1), at_least=1)
        yield Row(
            f"100 functions, each with {work}", seconds, "all matching", matching, 1 / 5, 1 / 2
        )
