"""What a function's source asks about its arguments, which shows the inputs worth trying."""

import enum
from dataclasses import dataclass
from typing import Any


class Topic(enum.Enum):
    VALUE = "value"  # compared with a number
    TEXT = "text"
    SIGN = "sign"  # something computed from it goes through abs, or meets a negative limit
    LIMIT = "limit"  # it, or something computed from it, meets a limit or a threshold
    ORDER = "order"  # it is sorted, so it need not come in order
    MEETS = "meets"  # two arguments are compared, or one is taken from the other
    JUMP = "jump"  # with no test to show it, the code acts otherwise at one value: x[-n:] at 0
    FIELD = "field"  # a struct may or may not have this field
    SIZE = "size"
    SQUARE = "square"
    EMPTY = "empty"
    NAN = "NaN"
    INF = "Inf"
    # Only help text speaks of these.
    RANGE = "range"
    SINGLE = "single"
    MATRIX = "matrix"
    COMPLEX = "complex"
    REVERSED = "reversed"


@dataclass(frozen=True)
class Question:
    """One test in the source, such as `x(i) <= 0.05` or `isempty(weights)`."""

    topic: Topic
    places: frozenset[int]  # of the Octave arguments that the tested value comes from
    direct: bool  # it is one argument's own value or size, and not something computed from it
    constant: float | str = 0.0
    equality: bool = False
    member: str = ""  # the field of a struct that is asked about


@dataclass(frozen=True)
class Promise:
    """What the help text says that an argument may be."""

    topic: Topic
    place: int
    words: str  # as it says it
    numbers: tuple[float, ...] = ()


@dataclass(frozen=True)
class Hints:
    questions: tuple[Question, ...] = ()
    names: frozenset[str] = frozenset()  # every name and operator that the source uses
    subscripts: frozenset[tuple[int, int]] = frozenset()  # (place, k), where it takes element k
    # What an argument, by its place, or an option, by its name, falls back on.
    defaults: tuple[tuple[int | str, Any], ...] = ()
    measured: frozenset[int] = frozenset()  # the arguments whose size it takes
    texts: frozenset[str] = frozenset()
    divisors: frozenset[int] = frozenset()  # the whole numbers that it divides by
    numbers: frozenset[float] = frozenset()  # all that it spells out
    promises: tuple[Promise, ...] = ()

    def __or__(self, other: "Hints") -> "Hints":
        return Hints(
            tuple(dict.fromkeys(self.questions + other.questions)),
            self.names | other.names,
            self.subscripts | other.subscripts,
            self.defaults + other.defaults,
            self.measured | other.measured,
            self.texts | other.texts,
            self.divisors | other.divisors,
            self.numbers | other.numbers,
            self.promises + other.promises,
        )

    def about(self, topic: Topic, direct: bool = False) -> set[int]:
        asked = (each for each in self.questions if each.topic is topic and each.direct >= direct)
        return {place for each in asked for place in each.places}

    def uses(self, names: str) -> bool:
        return not self.names.isdisjoint(names.split())
