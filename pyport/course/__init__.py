"""The coursework as one client of the harness: its contracts, names and published figures."""

from collections.abc import Callable, Sequence

from pyport.causes.table import CAUSES
from pyport.course.contracts import CONTRACTS, NAMES
from pyport.course.figures import Figures
from pyport.parity.knowledge import Knowledge
from pyport.parity.reference import Given
from pyport.paths import OCTAVE_REF

__all__ = ["CONTRACTS", "Figures", "knowledge"]


def knowledge(calls: Callable[[str], Sequence[Given]] = lambda name: ()) -> Knowledge:
    return Knowledge(CAUSES, CONTRACTS, NAMES, OCTAVE_REF, calls)
