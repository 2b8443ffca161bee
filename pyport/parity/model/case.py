"""One input to a function, with what Octave made of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pyport.parity.model.contract import Form
from pyport.parity.model.outcome import SKIPPED, Outcome, Status
from pyport.parity.model.spec import Sizes
from pyport.parity.model.values import leaves

# For each numeric part of the outputs, by name: how far rounding moves each of its elements.
Spread = Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Edge:
    """A named kind of unusual input."""

    name: str
    why: str  # the reason to care
    python_type: type | None = None  # Python gets whole numbers as this; Octave still gets doubles


@dataclass(frozen=True)
class RealCall:
    """A call that was not generated, such as one that a script made."""

    label: str
    args: tuple[Any, ...]
    nargout: int = 1
    # What the report shows of it: for each name, a function of one side's flat outputs.
    figures: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    note: str = ""  # where its data comes from


@dataclass(frozen=True, eq=False)
class Case:
    form: Form
    args: tuple[Any, ...]  # as Octave gets them
    sizes: Sizes
    edge: Edge | None = None
    label: str = ""  # where a real call comes from
    drawn: dict[str, Any] = field(default_factory=dict)  # from strategies, as Python gets them
    nargout: int = 0  # how many outputs are asked for; 0 for all of them
    answer: Outcome = SKIPPED
    spread: Spread | None = None  # measured only after a mismatch

    @property
    def elements(self) -> int:
        return sum(np.size(leaf) for leaf in leaves(self.args))

    @property
    def answer_elements(self) -> int:
        return sum(np.size(leaf) for leaf in leaves(self.answer.outputs))

    @property
    def answered(self) -> bool:
        """Whether it is compared. Only Octave rules an input out."""
        return self.answer.status is Status.ANSWERED
