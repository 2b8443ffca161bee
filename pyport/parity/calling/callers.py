"""A port's function, or its two where cost and gradient are apart, called as Octave's is."""

import itertools
from collections.abc import Sequence, Set
from dataclasses import dataclass, replace
from typing import Any

from pyport.parity.calling.convention import Convention
from pyport.parity.calling.scoring import AGREES, Ranked
from pyport.parity.calling.search import Search
from pyport.parity.compare.outputs import Absent
from pyport.parity.inputs import questions
from pyport.parity.inputs.probing import NEEDS_DRIVER
from pyport.parity.model.case import Case
from pyport.parity.model.contract import Form
from pyport.parity.model.hints import Hints
from pyport.parity.model.outcome import Outcome, Status
from pyport.parity.model.result import ERROR, INCONCLUSIVE, Undecided
from pyport.parity.sides.python.functions import Function
from pyport.parity.sides.python.rewrite import Rewrite


@dataclass(frozen=True)
class Caller:
    parts: tuple[Convention, ...]
    names: tuple[str, ...]  # of Octave's outputs
    timeout: float
    guarded: bool = False

    @property
    def main(self) -> Convention:
        return self.parts[0]

    @property
    def losses(self) -> int:
        return sum(part.function.losses for part in self.parts)

    @property
    def missing(self) -> list[str]:
        covered = zip(*(part.outputs for part in self.parts), strict=True)
        return [
            name for name, places in zip(self.names, covered, strict=True) if {*places} == {None}
        ]

    def in_words(self, forms: Sequence[Form]) -> str:
        form = max(
            forms, key=lambda f: sum(s.layout == "vector" for s in f.specs) + len(f.arguments)
        )
        words = {part.function.name: ", ".join(part.in_words(form)) for part in self.parts}
        if len({*words.values()}) == 1:
            return words[self.main.function.name]
        return "; ".join(f"{name}: {text}" for name, text in words.items())

    def hints(self) -> Hints:
        """What the port's code asks about Octave's arguments."""
        found = Hints()
        for part in self.parts:
            described = part.function.description
            places = {name: at for name, at in part.sources if isinstance(at, int)}
            defaults = ((places.get(each.name), each.value) for each in described.parameters or ())
            named = [(each.name, each.value) for each in described.parameters or ()]
            found |= Hints(defaults=tuple(pair for pair in named if pair[1] is not None))
            found |= questions.in_python(described.code, places, described.numbers)
            found |= Hints(
                defaults=tuple(
                    (at, value) for at, value in defaults if at is not None and value is not None
                )
            )
        return found

    def run(
        self,
        cases: Sequence[Case],
        change: Rewrite | None = None,
        variables: Sequence[dict[str, Any]] = (),
        watch: Set[int] = frozenset(),
    ) -> list[Outcome]:
        """`watch` is for the lines of the main function."""
        by_part = []
        for part in self.parts if cases else ():
            calls = [part.call(case) for case in cases]
            if variables:
                calls = [replace(c, variables=v) for c, v in zip(calls, variables, strict=True)]
            lines = frozenset(watch if part is self.main else ())
            results = part.function.run(calls, self.timeout, change, lines, self.guarded)
            by_part.append(
                [
                    part.read(result, self.names, case)
                    for result, case in zip(results, cases, strict=True)
                ]
            )
        return [_merged(outcomes) for outcomes in zip(*by_part, strict=True)]


def _merged(outcomes: Sequence[Outcome]) -> Outcome:
    if len(outcomes) == 1 or any(outcome.failed for outcome in outcomes):
        return max(outcomes, key=lambda outcome: outcome.failed)
    columns = zip(*(outcome.outputs for outcome in outcomes), strict=True)
    outputs = tuple(next((x for x in column if x is not Absent), Absent) for column in columns)
    changed = {place: value for each in outcomes for place, value in each.changed.items()}
    return replace(outcomes[0], outputs=outputs, changed=changed)


def find_callers(
    search: Search, function: Function, companions: Sequence[Function]
) -> list[Caller]:
    """Ways to call the port, the best first. There are several only if none agrees."""
    mains, callers = _rank(search, function), []
    distinct = [next(group) for _, group in itertools.groupby(mains, lambda x: round(x.score, 9))]
    for main in distinct[:3]:
        parts = [main.convention]
        missing = [i for i in search.wanted if main.convention.outputs[i] is None]
        usable = [each for each in companions if missing and not each.description.problem]
        alike = replace(search, variants=[main.convention.variant])
        helpers = [ranked for each in usable for ranked in alike.rank(each, missing)[:1]]
        helpers = [each for each in helpers if not _returns_nothing(each)]
        if helpers:
            parts.append(max(helpers, key=lambda ranked: ranked.score).convention)
        callers.append(
            Caller(tuple(parts), search.comparator.names, search.timeout, search.guarded)
        )
    return callers


def _returns_nothing(ranked: Ranked) -> bool:
    return all(not each.failed and each.outputs[0] is None for each in ranked.results)


def _rank(search: Search, function: Function) -> list[Ranked]:
    if function.description.problem:
        raise Undecided(ERROR, f"Python: {function.description.problem}")
    ranked = search.best(function)
    if not ranked:
        own = ", ".join(each.name for each in function.description.parameters or ())
        raise Undecided(
            ERROR,
            f"Python: {function.name} takes ({own}), which cannot be filled from Octave's "
            f"({', '.join(search.arguments)})",
        )
    if ranked[0].score < AGREES:
        for outcome in ranked[0].results:
            require_running(outcome)
    return ranked


def require_running(outcome: Outcome) -> None:
    """A crash is a difference. A hang may be slow but right, and a prompt says nothing at all."""
    if outcome.status is Status.STOPPED:
        raise Undecided(INCONCLUSIVE, f"Python {outcome.message}; {NEEDS_DRIVER}")
    if outcome.status in (Status.UNUSABLE, Status.HUNG):
        raise Undecided(ERROR, f"Python: {outcome.message}")
