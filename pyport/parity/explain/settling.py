"""Finds marks that would settle a difference. One is named only if a whole check bears it out."""

import contextlib
import itertools
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

from pyport.parity.calling.callers import Caller
from pyport.parity.compare.outputs import Failure
from pyport.parity.explain import argument_marks
from pyport.parity.explain.marking import Texts, marked
from pyport.parity.explain.output_marks import on_outputs
from pyport.parity.inputs.probing import Prepared
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.marks import NOT_PORTED
from pyport.parity.model.result import Undecided
from pyport.parity.trial import SEVERAL, Tally, Trial

MOST_EDGES_LEFT = 2  # with more, it may have fitted the ordinary inputs by chance
BEYOND_CHANCE = 50  # unless there were this many of those
MOST_CHECKS = 4
MOST_ROUNDS = 3
MOST_STILL_FAILING = 0.7  # marks that leave a larger share of the failures are not worth a word
Failures = Mapping[Edge | None, list[Failure]]


@dataclass(frozen=True)
class Tried:
    marks: str  # in words
    left: Failures  # what a whole check with them still found
    ordinary: int  # how many ordinary inputs that had
    settles_calls: bool  # there were real calls, and none is among the failures


def settling_marks(trial: Trial, tally: Tally, find: Callable[[Prepared], Caller]) -> str:
    """A sentence that names them, or nothing. `find` searches for the convention under new
    marks."""
    if trial.reference.contract.built_in or trial.caller.losses:
        return ""
    cases = _samples(tally.failures)
    cases += [case for case in trial.prepared.probes if not trial.is_odd(case)]
    hasty = Trial(replace(trial.prepared, hasty=True), trial.caller)
    in_part = ""
    for tried in itertools.islice(filter(None, _Settler(hasty, cases, find).tries()), MOST_CHECKS):
        agrees = f"If that is meant, say so in pyport.toml. The port agrees with {tried.marks}"
        if not tried.left:
            return f"{agrees}."
        if None not in tally.failures:
            continue
        convincing = len(tried.left) <= MOST_EDGES_LEFT or tried.ordinary >= BEYOND_CHANCE
        if None not in tried.left and convincing:
            edges = ", ".join(f'"{edge.name}"' for edge in tried.left if edge)
            return f"{agrees}, on all but the edge {edges}."
        others = [each.difference for each in tried.left.get(None, [])]
        if others and all(each.kind == "changed" for each in others):  # no mark waives that
            return f"With {tried.marks}, its results agree, but {others[0].text}."
        if others and not in_part:
            where = (
                "only on inputs varied from the real calls"
                if tried.settles_calls
                else "on other inputs"
            )
            in_part = f"Even with {tried.marks}, it differs {where}: {others[0].text}"
        if tried.settles_calls:  # the calls show the convention best, so no other will do better
            break
    return in_part and f"{in_part.removesuffix('.')}."


def _samples(failures: Failures) -> list[Case]:
    groups = [failures[None]] if None in failures else failures.values()
    return [failure.case for each in groups for failure in each[:SEVERAL]]


@dataclass(frozen=True)
class _Settler:
    trial: Trial
    cases: list[Case]  # on which marks are chosen, before a whole check tries them
    find: Callable[[Prepared], Caller]

    def tries(self) -> Iterator[Tried | None]:
        """The likeliest first."""
        caller = self.trial.caller
        yield self._try({}, {})
        for count in range(1, min(len(caller.missing), 2) + 1):
            yield self._try({}, dict.fromkeys(caller.names[:count], NOT_PORTED))
        possible, done = argument_marks.possible(self.trial), [Texts()]
        if possible.indices:
            yield self._with_needed_indices(possible, done)
        for given in possible.choices():
            if given not in done:
                done.append(given)
                yield self._try(given, {})

    def _with_needed_indices(
        self, possible: argument_marks.Possible, done: list[Texts]
    ) -> Tried | None:
        """What one whole check finds may show that another of the indices matters."""
        settler, tried = self, None
        with contextlib.suppress(Undecided):
            caller = self.find(marked(self.trial.prepared, possible.keyed | possible.indices, {}))
            for _ in range(MOST_ROUNDS):
                given = possible.needed(Trial(self.trial.prepared, caller), settler.cases)
                if given in done:
                    break
                done.append(given)
                tried = settler._try(given, {}) or tried
                if not (tried and tried.left):
                    break
                settler = replace(settler, cases=settler.cases + _samples(tried.left))
        return tried

    def _try(self, given: Texts, left_out: Texts) -> Tried | None:
        """With these marks on arguments and on missing outputs, and whatever the rest then need."""
        with contextlib.suppress(Undecided):
            prepared = marked(self.trial.prepared, given, left_out)
            caller = self.find(prepared) if given or left_out else self.trial.caller
            returned, cures_all = on_outputs(Trial(prepared, caller), self.cases)
            trial = Trial(marked(prepared, {}, returned), caller)
            if (given or left_out or returned) and (cures_all or self._is_better(trial)):
                marks = _in_words(trial.reference.signature.name, given, left_out | returned)
                tally = trial.run()
                if tally.failures and not (tally.passing or None in tally.failures):
                    return None  # every input is an edge, so nothing agrees
                failed = (x.case.label for each in tally.failures.values() for x in each)
                settles_calls = len(tally.real) == len({x.label for x in trial.reference.calls}) > 0
                return Tried(
                    marks, tally.failures, tally.ordinary, settles_calls and not any(failed)
                )
        return None

    def _is_better(self, trial: Trial) -> bool:
        def wrong_results(each: Trial) -> float:
            """A crash counts double, since a result that differs at least shows where."""
            failures = filter(None, each.failures_among(self.cases, soundly=False))
            return sum(1 + x.outcome.failed for x in failures if x.difference.kind != "changed")

        return wrong_results(trial) < MOST_STILL_FAILING * wrong_results(self.trial)


def _in_words(function: str, given: Texts, returned: Texts) -> str:
    tables = [
        f"{', '.join(f'{_key(name)} = {json.dumps(text)}' for name, text in texts.items())} "
        f"under [{function}.{table}]"
        for table, texts in (("inputs", given), ("outputs", returned))
        if texts
    ]
    return ", and ".join(tables)


def _key(name: str) -> str:
    return name if name.isidentifier() else json.dumps(name)
