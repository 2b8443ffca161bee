"""A call, what came of it, and the interface that both languages sit behind."""

import enum
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol


@dataclass(frozen=True)
class Call:
    args: tuple[Any, ...]
    nargout: int = 1  # Python returns one value, whatever is asked for
    keywords: Mapping[str, Any] = field(default_factory=dict)
    variables: Mapping[str, Any] = field(default_factory=dict)  # globals to set first
    # An array in the result with more elements cannot be right, so only its shape need come back.
    most_elements: float = math.inf


class Status(enum.StrEnum):
    ANSWERED = "answered"
    SINGULAR = "singular"  # Octave answered, and warned of a singular matrix
    RAISED = "raised"
    NO_RESULT = "no result"  # Python returned None
    UNUSABLE = "unusable"  # it would fail on any input: a prompt, a syntax error
    STOPPED = "stopped"  # a guarded call tried to reach outside its scratch folder
    HUNG = "hung"  # it was cut short, for its time or its memory
    CRASHED = "crashed"
    SKIPPED = "skipped"  # not run, as when another call of its batch hung


@dataclass(frozen=True)
class Outcome:
    """What one call gave. Code decides by `status`; `message` is only for people."""

    status: Status = Status.ANSWERED
    outputs: tuple[Any, ...] = ()
    message: str = ""
    exception: str = ""  # the name of its type
    line: int = 0  # how far the function got before it raised
    changed: dict[int, Any] = field(default_factory=dict)  # modified arguments, by their places
    lines: frozenset[int] = frozenset()  # of those that were watched, the ones it reached
    objection: str = ""  # a sign that the input is outside the port's domain; see objections.py

    @property
    def failed(self) -> bool:
        return self.status not in (Status.ANSWERED, Status.SINGULAR)

    @property
    def lost(self) -> bool:
        """Whether the call took its worker with it."""
        return self.status in (Status.HUNG, Status.CRASHED)


SKIPPED = Outcome(Status.SKIPPED, message="not run, because another call did not come back")
MAX_LOSSES = 3  # a function that has hung or crashed this often is not run again


class Side(Protocol):
    """One function, in either language."""

    def run(self, calls: Sequence[Call], timeout: float) -> list[Outcome]:
        """`timeout` bounds each call. If one hangs or crashes, the others are SKIPPED."""


@dataclass(frozen=True)
class Signature:
    """The header of an Octave function."""

    name: str
    arguments: tuple[str, ...]
    outputs: tuple[str, ...]
