"""Finds where two traces part: the first Python value that Octave never computes, and that matters.

- A Python value is accounted for if Octave had it too, under any name, or if Octave's variable of
  the same name had it counted from 1, or had it as one row, column or element.
- A value matters if the wrong result was made from it, by way of values that are not accounted for.
  So a port may keep a matrix transposed, or take more steps, if it later comes back to Octave's.
- Of those, the first is blamed that Octave has a counterpart for. The rest are the port's own.
"""

import difflib
import functools
import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyport.parity.explain import relations
from pyport.parity.model.spec import plain_name
from pyport.parity.model.trace import Statement, Step, Trace
from pyport.parity.model.values import is_whole

_SAYS_NOTHING = {"np", "numpy", "scipy", "math", "linalg", "return", "in", "int"}


@dataclass(frozen=True)
class Parting:
    """Either step may be missing, as when the statement raised."""

    statement: Statement
    python: Step | None = None
    octave: Step | None = None


def in_numbers(steps: Iterable[Step]) -> list[Step]:
    """A step for each array that these hold. One that holds none stays, to link the others."""
    found = []
    for step in steps:
        parts = relations.numbers_in(step.variable, step.value)
        own = [replace(step, variable=name, value=value) for name, value in parts]
        found += own or [replace(step, value=None)]
    return found


def sources_of(steps: Sequence[Step]) -> dict[Step, list[Step]]:
    """For each step, those that last set the variables which its statement reads."""
    latest: dict[tuple[str, str], list[Step]] = {}
    sources: dict[Step, list[Step]] = {}
    previous = None
    for step in steps:
        key = ("" if step.statement.returns else step.scope, step.variable.partition(".")[0])
        if previous and _is_same_value(previous, step):
            sources[step] = sources[previous]
            latest[key].append(step)
        else:
            names = sorted(name.lstrip(".") for name in step.statement.reads)
            held = (latest.get((step.scope, name)) or latest.get(("", name), []) for name in names)
            sources[step] = [each for some in held for each in some]
            latest[key] = [step]
        previous = step
    return sources


def _is_same_value(one: Step, other: Step) -> bool:
    """Whether these are two fields of one struct, or two of the values that a function returns."""
    roots = {(each.scope, each.variable.partition(".")[0]) for each in (one, other)}
    together = one.statement.returns or one.variable != other.variable
    return one.statement is other.statement and len(roots) == 1 and together


class OctaveValues:
    """All that Octave computed, ready to be searched by value and by name."""

    def __init__(self, trace: Trace, given: Iterable[Step] = ()) -> None:
        ran = {step.statement for step in trace.steps}  # only an assignment leaves a step
        self.statements = [x for x in trace.statements if x in ran or x.is_loop or not x.targets]
        self.computed = [step for step in in_numbers(trace.steps) if step.value is not None]
        # Loops give the same few values over and over, so each is compared only once.
        alike: dict[Hashable, list[Step]] = {}
        for step in self.computed + [x for x in in_numbers(given) if x.value is not None]:
            alike.setdefault(_content(step.value), []).append(step)
        self._groups = list(alike.values())
        self._sizes = np.array([steps[0].value.size for steps in self._groups])
        self._totals = np.array([_total(steps[0].value) for steps in self._groups])
        self._accounts: dict[Hashable, list[Step]] = {}
        self._equals: dict[Hashable, list[Step]] = {}
        self._by_name: dict[str, list[Step]] = {}
        for step in self.computed:
            self._by_name.setdefault(plain_name(step.variable), []).append(step)

    def namesakes(self, step: Step) -> list[Step]:
        """Where Octave has both X and x, the one that is spelt alike."""
        alike = self._by_name.get(plain_name(step.variable), [])
        return [each for each in alike if each.variable == step.variable] or alike

    def _near(self, value: np.ndarray) -> Iterator[list[Step]]:
        total = _total(value)
        near = (self._sizes == value.size) & (np.abs(self._totals - total) <= 1e-4 * total)
        return (self._groups[i] for i in np.flatnonzero(near))

    def _equal_to(self, value: np.ndarray) -> list[Step]:
        if (
            key := _content(value)
        ) not in self._equals:  # each edit leaves most values as they were
            groups = (each for each in self._near(value) if relations.equal(each[0].value, value))
            self._equals[key] = [step for steps in groups for step in steps]
        return self._equals[key]

    def accounting_for(self, step: Step) -> list[Step]:
        if step.value is None:
            return []
        if (key := (step.variable, _content(step.value))) not in self._accounts:
            self._accounts[key] = self._accounting_for(step.value, self.namesakes(step))
        return self._accounts[key]

    def _accounting_for(self, value: np.ndarray, namesakes: list[Step]) -> list[Step]:
        same, named = self._equal_to(value), set(namesakes)
        if named and not relations.is_telling(value):
            same = [each for each in same if each in named]
        shifted = (x for x in self._near(value + 1) if relations.is_from_zero(x[0].value, value))
        sliced = (x for x in namesakes[-3:] if relations.is_slice(x.value, value))
        return same or [x for steps in shifted for x in steps if x in named] or [*sliced]

    def reproduced(self, steps: Sequence[Step]) -> int:
        """How far a port gets: the number of Octave's values that it computes too."""
        distinct = {(x.variable, _content(x.value)): x for x in steps if x.value is not None}
        met = (x for x in distinct.values() if self._equal_to(x.value))
        values = {_content(x.value): x.value for x in met if _counts(x, self.namesakes(x))}
        same = {each for value in values.values() for each in self._equal_to(value)}
        return len(same.intersection(self.computed))

    def has_all(self, steps: Sequence[Step]) -> bool:
        """Whether these hold fractions that Octave computes too. An index may be off, and agree."""
        return bool(steps) and all(
            each.value is not None and not is_whole(each.value) and self._equal_to(each.value)
            for each in steps
        )

    def statement_like(self, statement: Statement) -> Statement | None:
        return max(self.statements, key=lambda each: likeness(each, statement), default=None)


def _counts(step: Step, namesakes: Sequence[Step]) -> bool:
    return relations.is_telling(step.value) or bool(namesakes and step.value.any())


def _content(value: np.ndarray) -> Hashable:
    return value.dtype, value.shape, hash(value.tobytes())


def _total(value: np.ndarray) -> float:
    return float(np.abs(value[np.isfinite(value)]).sum())


def likeness(octave: Statement, python: Statement) -> float:
    """By their words, and by what they set."""
    words = (_words(each.text) for each in (octave, python))
    targets = [{*map(plain_name, each.targets)} for each in (octave, python)]
    ratio = difflib.SequenceMatcher(None, *words).ratio()  # type: ignore[call-overload]
    return ratio + 0.5 * bool(targets[0] & targets[1]) + 0.5 * (octave.is_loop and python.is_loop)


@functools.lru_cache(maxsize=4096)
def _words(code: str) -> list[str]:
    words = re.findall(r"\w+|[-+*/<>:]", re.sub(r"\ba?range\b", ":", code).replace("@", "*"))
    return [plain_name(word) for word in words if word not in _SAYS_NOTHING]


class Pairing:
    """One Python trace beside Octave's values."""

    def __init__(self, octave: OctaveValues, python: Trace) -> None:
        self.octave, self.steps = octave, in_numbers(python.steps)
        self.sources = sources_of(self.steps)
        self._accounts = {step: octave.accounting_for(step) for step in self.steps}
        distinct = {id(some): some for some in self._accounts.values()}
        met = {each for some in distinct.values() for each in some}
        self._missed = dict.fromkeys(each for each in octave.computed if each not in met)
        self._names = {plain_name(step.variable) for step in self.steps}

    def returned(self) -> list[Step]:
        """The values that the last function to return gave, less those that are accounted for."""
        last = self.steps[-1:]
        for step in reversed(self.steps[:-1]):
            if not _is_same_value(step, last[0]):
                break
            last.insert(0, step)
        return [step for step in last if not self._accounts[step]] or last

    def behind(self, results: Sequence[Step]) -> list[Step]:
        """`results`, and the steps that matter to them, in the order in which they ran."""
        waiting, seen = list(results), set(results)
        for step in waiting:
            new = [x for x in self.sources[step] if x not in seen and not self._is_surely_right(x)]
            waiting += new
            seen.update(new)
        return [step for step in self.steps if step in seen]

    def _is_surely_right(self, step: Step) -> bool:
        return bool(self._accounts[step]) and relations.is_telling(step.value)

    def parting(self, results: Sequence[Step]) -> Parting:
        behind = self.behind(results)
        suspects = [x for x in behind if x.value is not None and not self._accounts[x]]
        statements = list(dict.fromkeys(step.statement for step in suspects))
        partial = self._partial_sums(suspects)
        for step in suspects:
            if step not in partial and (other := self._counterpart(step, statements)):
                origin = self._origin(step)
                return Parting(origin.statement, origin, other)
        # If each pass of a loop is right and its result is not, it stopped at the wrong pass.
        inside = [each for source in self.sources[results[0]] for each in source.statement.around]
        loops = [each for each in inside if each.is_loop and not suspects]
        last = self._origin(suspects[-1]) if suspects else results[0]
        return self.at(loops[-1] if loops else last.statement)

    def _partial_sums(self, suspects: Sequence[Step]) -> set[Step]:
        """Those that a later line adds to, where Octave makes the whole value in one line."""
        added_to = {
            source
            for step in suspects
            for source in self.sources[step]
            if source.variable == step.variable and source.statement != step.statement
            if not (step.statement.around or source.statement.around)
        }

        def in_octave(step: Step) -> set[Hashable]:
            return {
                _content(x.value) for x in self.octave.namesakes(step) if not _is_blank(x.value)
            }

        return {step for step in added_to if len(in_octave(step)) == 1}

    def _origin(self, step: Step) -> Step:
        """`return x` computes nothing, so the line that set x is the one to read."""
        named = (x for x in self.sources[step] if step.statement.text == f"return {x.variable}")
        return next((x for x in named if x.value is not None), step)

    def at(self, statement: Statement) -> Parting:
        """What there is to show of a statement that is known to be at fault."""
        own = [
            step
            for step in self.steps
            if (step.statement.unit, step.statement.line) == (statement.unit, statement.line)
            and step.value is not None
        ]
        wrong = [step for step in own if not self._accounts[step]]
        for step in wrong[:20]:
            if other := self._counterpart(step, [step.statement]):
                return Parting(statement, step, other)
        for step in (each for each in own[:20] if not wrong and not statement.returns):
            named = [x for x in self.octave.namesakes(step) if x in self._missed]
            if named:
                return Parting(statement, step, named[0])
        opposite = self.octave.statement_like(statement)
        missed = (each for each in self._first_missed if wrong and each.statement == opposite)
        return Parting(statement, next(iter(wrong or own), None), next(missed, None))

    def _counterpart(self, step: Step, rivals: Sequence[Statement]) -> Step | None:
        """The value that Octave had where Python has this one."""
        named = self.octave.namesakes(step)
        options = [each for each in named if each in self._missed]
        if not named:
            options = [
                each
                for each in self._first_missed
                if each.value.size == step.value.size or step.statement.returns
                if max(rivals, key=functools.partial(likeness, each.statement)) == step.statement
            ]
        if _is_blank(step.value) and not step.statement.in_place:  # room for what is to come
            options = [each for each in options if _is_blank(each.value) or step.value.size == 1]
        best = max(options, key=lambda each: likeness(each.statement, step.statement), default=None)
        return best if best and likeness(best.statement, step.statement) > 0.2 else None

    @functools.cached_property
    def _first_missed(self) -> list[Step]:
        """Of each statement, for the variables whose names Python does not use."""
        first = {(each.statement, each.variable): each for each in reversed(self._missed)}
        return [x for x in reversed(first.values()) if plain_name(x.variable) not in self._names]


def _is_blank(value: np.ndarray) -> bool:
    return not value.any()
