"""Signs that a port was given something outside its domain. They run in the worker."""

import linecache
import re
import traceback
import warnings
from typing import Any

import numpy as np

from pyport.parity.sides.python import usercode

REFUSED, NOT_REAL, SINGULAR = "refused", "not real", "singular"
_NO_REAL_VALUE = r"invalid value encountered in (sqrt|log|arc(cos|sin|tanh)|(scalar )?power)"
_MATH_ERRORS = re.compile(r"math domain error|expected a (nonnegative|positive|number in range)")
_SINGULAR = re.compile(r"[Ss]ingular matrix|is (exactly )?singular")
_noticed: list[str] = []


def listen() -> None:
    """Silence every warning, but notice those of a root or a logarithm with no real value."""

    def notice(message: Warning | str, *where: Any, **more: Any) -> None:
        if re.match(_NO_REAL_VALUE, str(message)):
            _noticed[:] = [NOT_REAL]

    warnings.simplefilter("ignore")
    warnings.filterwarnings("always", _NO_REAL_VALUE)
    warnings.showwarning = notice


def since_last_asked(error: BaseException | None = None) -> str:
    """What the last call objected to, if anything. It raised `error`."""
    noticed, _noticed[:] = "".join(_noticed), []
    if isinstance(error, ValueError) and _MATH_ERRORS.match(str(error)):
        return NOT_REAL
    if isinstance(error, np.linalg.LinAlgError | RuntimeError) and _SINGULAR.search(str(error)):
        return SINGULAR
    return noticed or (REFUSED if error and _is_a_check(error) else "")


def _is_a_check(error: BaseException) -> bool:
    """Whether the user's own code raised it on purpose, about a value that it was given."""
    if isinstance(error, NotImplementedError):  # the port is unfinished, and the input is fine
        return False
    last = traceback.extract_tb(error.__traceback__)[-1]
    if last not in usercode.own_frames(error):
        return False
    line = linecache.getline(last.filename, last.lineno or 0)
    return bool(
        re.match(r"\s*assert\b|\s*(if|elif|else)\b.*: *raise \w", line)
    ) or _is_under_a_test(last)


def _is_under_a_test(frame: traceback.FrameSummary) -> bool:
    *before, line = linecache.getlines(frame.filename)[: frame.lineno] or [""]
    if not re.match(r"\s*raise \w", line):
        return False
    indent = len(line) - len(line.lstrip())
    outer = (x for x in reversed(before) if x.strip() and len(x) - len(x.lstrip()) < indent)
    return bool(re.match(r"\s*(if\b|elif\b|else\b|case\b|\):)", next(outer, "")))
