"""Makes a function's cases, and has a live Octave answer them."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from typing import Any

import numpy as np

from pyport.errors import InputError
from pyport.parity.compare import rounding
from pyport.parity.compare.outputs import Comparator
from pyport.parity.inputs import (
    catalogue,
    generate,
    hunt,
    moving,
    promises,
    questions,
    scouts,
    vary,
)
from pyport.parity.inputs.contract_reader import in_header_order
from pyport.parity.inputs.draft import Draft, Random
from pyport.parity.inputs.edges import Recipe
from pyport.parity.inputs.plans import random_from
from pyport.parity.inputs.reference import PROBES, Reference, Start, is_certain, reached
from pyport.parity.inputs.vary import Style
from pyport.parity.model.case import Case, RealCall
from pyport.parity.model.contract import Contract, Form
from pyport.parity.model.hints import Hints
from pyport.parity.model.options import Options
from pyport.parity.model.outcome import MAX_LOSSES, SKIPPED, Call, Status
from pyport.parity.model.values import Handle, arrays_in, is_whole
from pyport.parity.sides.octave import wire
from pyport.parity.sides.octave.function import OctaveFunction
from pyport.parity.sides.octave.helptext import help_lines
from pyport.parity.sides.octave.tracing import Traced

BATCH_CASES, BATCH_ELEMENTS = 500, 4 * 10**6
REMEMBERED = 5000  # repeats matter only where a contract allows few inputs


class Live(Reference):
    def __init__(
        self,
        function: OctaveFunction,
        options: Options,
        contract: Contract,
        calls: Sequence[RealCall] = (),
        inputs: str = "contract",
        guarded: bool = False,
    ) -> None:
        signature = function.signature
        named = [name for name in signature.outputs if name != "varargout"]
        asked = [call.nargout for call in calls] + [int(k) for k in contract.marks if k.isdigit()]
        count = max([*asked, 1]) if "varargout" in signature.outputs else 0
        outputs = (*named, *(f"output{i + 1}" for i in range(len(named), count)))
        hints = questions.in_octave(function.sources(), signature.arguments)
        hints |= promises.in_help(help_lines(function.source), signature)
        contract = in_header_order(contract, signature)
        super().__init__(
            signature, contract, options, inputs, outputs, calls, function.lines, hints, guarded
        )
        self.function, self._losses = function, 0
        self.real = list(self._real_cases())
        self._large = vary.Large()
        self._replayed: dict[Case, Case] = {}  # a large one, which is too slow to ask again
        self._room = BATCH_CASES  # how many answers fit in a batch

    def callback(self, handle: Handle) -> Any:
        return self.function.callback(handle)

    def traced(self) -> Traced:
        return Traced(self.function)

    def _real_cases(self) -> Iterator[Case]:
        for call in self.calls:
            if case := generate.case_of(self.contract.forms, call.args, call.label):
                yield case
                if self.hints.uses("nargout isargout") and 0 < call.nargout < len(self.outputs):
                    yield replace(case, nargout=call.nargout)

    def answer(self, cases: Sequence[Case], watch: Set[int] = frozenset()) -> list[Case]:
        answered = self._ask(cases, watch)
        # The function may set some outputs only for other arguments than the script's.
        fewest = min((max(call.nargout, 1) for call in self.calls), default=len(self.outputs))
        raised = [
            i
            for i, case in enumerate(answered)
            if case.answer.status is Status.RAISED and not case.nargout
        ]
        if self.contract.inferred and fewest < len(self.outputs):
            again = self._ask([replace(cases[i], nargout=fewest) for i in raised], watch)
            for i, case in zip(raised, again, strict=True):
                answered[i] = case
        return answered

    def _ask(
        self, cases: Sequence[Case], watch: Set[int] = frozenset(), patience: float = 1
    ) -> list[Case]:
        """An input that hangs Octave costs the rest of its edge, and no other case."""
        outcomes, waiting = [SKIPPED] * len(cases), list(range(len(cases)))
        while waiting and self._losses < MAX_LOSSES:
            calls = [Call(cases[i].args, cases[i].nargout or len(self.outputs)) for i in waiting]
            timeout = patience * self.options.timeout
            for i, outcome in zip(
                waiting,
                self.function.run(calls, timeout, frozenset(watch), self.guarded),
                strict=True,
            ):
                outcomes[i] = outcome
            lost = next((cases[i] for i in waiting if outcomes[i].lost), None)
            self._losses += lost is not None and patience == 1
            if lost is None or patience < 1 or is_certain(lost, self.contract) or self.guarded:
                break
            waiting = [
                i
                for i in waiting
                if cases[i] is not lost and not (lost.edge and cases[i].edge == lost.edge)
            ]
        return [
            replace(case, answer=outcome, spread=None)
            for case, outcome in zip(cases, outcomes, strict=True)
        ]

    def _drawn(self, count: int, seed: str) -> Iterator[Case]:
        seed = f"{seed} {self.options.seed}"
        if self.contract.inferred and self.real:
            by_position = {name for case in self.real for name in vary.positional(case, self.hints)}
            drafts = vary.varied(self.real, count, seed, by_position, self._large)
        else:
            drafts = generate.drafts(self.contract.forms, count, seed)
        return filter(None, (draft.finish() for draft in drafts))

    def _weigh_real_calls(self) -> None:
        """A call is large too if its answer is, as the distances between 1,500 points are."""
        modest = [case for case in self.real if case.elements <= vary.LARGE and _is_long(case)]
        if modest and self.contract.inferred:
            biggest = max(modest, key=lambda case: case.elements)
            (asked,) = self.answer([biggest], self.lines)
            self._replayed[biggest] = asked
            if asked.answer_elements > vary.LARGE:
                shapes = (array.shape for array in arrays_in(asked.answer.outputs))
                self._large = vary.Large(biggest.elements // 4, {*itertools.chain(*shapes)})

    def _twice(self, batch: list[Case]) -> tuple[list[Case], list[Case]]:
        """The first goes alone, to learn how many such answers there is room for."""
        first = [] if self.contract.built_in else self.answer(batch[:1], self.lines)
        for case in first:
            if case.answer.lost and (self.guarded or is_certain(case, self.contract)):
                return first, first
            self._room = min(self._room, max(BATCH_ELEMENTS // (case.answer_elements + 1), 1))
        lost = [case for case in first if case.answer.lost]
        batch = batch[: self._room]
        rest = self.answer(batch[len(first) :] + batch[len(lost) :], self.lines)
        return first + rest[: len(batch) - len(first)], lost + rest[len(batch) - len(first) :]

    def probes(self) -> tuple[list[Case], list[Case]]:
        self._weigh_real_calls()
        small = sorted(
            (case for case in self.real if case.elements <= self._large.elements),
            key=lambda case: case.elements,
        )
        real = _by_turns(small)[: PROBES // 2] if self.contract.inferred else []
        seen = {_key(case) for case in real}
        cases: list[Case] = []
        again: list[Case] = []
        for attempt in range(8):  # Octave may accept only a share of the inputs
            drawn = list(_unseen(self._drawn(2 * PROBES, f"probes {attempt}"), seen))
            batch = next(_batches(real + _by_turns(drawn)[:PROBES]), [])
            once, twice = self._twice(batch)
            cases, again, real = cases + once, again + twice, []
            hopeless = any(
                case.answer.lost or case.answer.status in (Status.UNUSABLE, Status.STOPPED)
                for case in cases
            )
            if (
                hopeless
                or (cases and not batch)
                or sum(case.answered for case in cases) >= PROBES / 2
            ):
                break
        if not cases:
            raise InputError(f"{self.contract.place}: no input can meet all of this contract")
        return cases, again

    def ordinary(self, probes: Sequence[Case]) -> Iterator[list[Case]]:
        seen, unreached = {_key(case) for case in probes}, set(self.lines - reached(probes))
        asked = {(case.label, _key(case)) for case in probes}
        real = [case for case in self.real if (case.label, _key(case)) not in asked]
        replayed = [self._replayed[case] for case in real if case in self._replayed]
        unreached -= reached(replayed)
        yield from filter(None, [replayed])  # a failing trial stops after one batch of real calls
        rest = (case for case in real if case not in self._replayed)
        yield from self._answered(rest, unreached, 1 if self._large.answer_shape else None)
        seen |= {_key(case) for case in self.real}
        compared, tried = sum(case.answered and not case.label for case in probes), 0
        for turn in itertools.count():
            # Ask for as many more as it has taken so far to get that many answers.
            count = math.ceil((self.wanted - compared) * max((tried + 1) / (compared + 1), 1))
            if count <= 0 or tried >= max(10 * self.wanted, 1000) or self._losses >= MAX_LOSSES:
                return
            before = tried
            drawn = _unseen(self._drawn(min(max(count, 20), BATCH_CASES), f"ordinary {turn}"), seen)
            for batch in self._answered(itertools.islice(drawn, count), unreached):
                compared, tried = (
                    compared + sum(case.answered for case in batch),
                    tried + len(batch),
                )
                yield batch
            if tried == before:  # every input that the contract allows has been tried
                return

    def _answered(
        self, cases: Iterable[Case], unreached: set[int], most: int | None = None
    ) -> Iterator[list[Case]]:
        for batch in _batches(cases, most or self._room):
            yield (answered := self.answer(batch, unreached))
            unreached -= reached(answered)

    def edges(self, start: Start) -> Iterator[list[Case]]:
        """The named edges. Then, while they reach new lines, scouts and variations of those."""
        hints, bases, unreached = self.hints | start.port_hints, start.bases, set(start.unreached)
        random, seen = random_from("edges", self.options.seed), {_key(case) for case in bases}
        header = self.signature.arguments[: start.port_arguments]
        recipes = catalogue.recipes(self.contract, bases, hints, header, self.wanted)
        for turn in range(3):
            novel: list[Case] = []
            for batch in self._answered(_unseen(_made(recipes, bases, random), seen), unreached):
                novel += [case for case in batch if case.answer.lines]
                yield batch
            if self.contract.built_in or not catalogue.allows(self.contract, "constants"):
                return
            if turn == 0 and (start.port_scout or self._worth_hunting(unreached)):
                guesses = list(
                    _unseen(_made(scouts.recipes(bases, hints), bases[:4], random), seen)
                )
                found = self._scouted(guesses, unreached) + (
                    start.port_scout(guesses) if start.port_scout else []
                )
                for batch in self._answered(dict.fromkeys(found), unreached):
                    novel += [case for case in batch if case.answered]
                    yield batch
            if not novel:
                return
            yield from self._answered(_unseen(_varied(novel, hints, random), seen), unreached)
            bases = novel[:8]
            recipes = (
                hunt.recipes(bases, hints, header, self.contract.edges)
                if self._worth_hunting(unreached)
                else []
            )

    def _worth_hunting(self, unreached: Set[int]) -> bool:
        text = self.function.source.split("\n")
        return any(not scouts.only_complains(text[line - 1]) for line in unreached)

    def _scouted(self, guesses: list[Case], unreached: Set[int]) -> list[Case]:
        if not self._worth_hunting(unreached):
            return []
        asked = self._ask(guesses, unreached, patience=scouts.PATIENCE)
        return [scout for scout, case in zip(guesses, asked, strict=True) if case.answer.lines]

    def measured(self, cases: Sequence[Case], comparator: Comparator) -> list[Case]:
        found = []
        for batch in _batches(cases, max(self._room // 10, 1)):
            copies = [rounding.moved_copies(case) if case.spread is None else [] for case in batch]
            answers = iter(self._ask([copy for each in copies for copy in each]))
            for case, own in zip(batch, copies, strict=True):
                moved = [copy.answer for copy in itertools.islice(answers, len(own))]
                spread = (
                    comparator.spread(case, case.answer, moved)
                    if case.spread is None
                    else case.spread
                )
                found.append(replace(case, spread=spread))
        return found


def _is_long(case: Case) -> bool:
    """Whether it has hundreds of something, or a count that may ask for them."""
    counts = (x for x in arrays_in(case.args) if x.size == 1 and is_whole(x))
    return case.elements > 400 or any(abs(each.item()) > 400 for each in counts)


def _made(recipes: Iterable[Recipe], bases: Sequence[Case], random: Random) -> Iterator[Case]:
    for recipe in recipes:
        made = 0
        for tried, base in enumerate(
            itertools.islice(itertools.cycle(bases), len(bases) + 3 * recipe.count)
        ):
            if made >= recipe.count or (tried >= len(bases) + 3 and not made):
                break
            draft = recipe.make(Draft.of(base), random)
            if case := draft and draft.finish(recipe.edge):
                made += 1
                yield case


def _varied(cases: Sequence[Case], hints: Hints, random: Random) -> Iterator[Case]:
    """Near each, and with one of the parts moved that the script held still."""
    for case in [*cases[:12]] * 6:
        draft = vary.vary(Draft.of(case), case.sizes, Style.NEAR, random)
        held = moving.held_scalars(case, hints)
        draft = (held and moving.moved(draft, int(random.choice(held)), random)) or draft
        yield from filter(None, [draft.finish(case.edge)])


def _by_turns(cases: Sequence[Case]) -> list[Case]:
    """One of each form, then a second of each, and so on."""
    groups: dict[Form, list[Case]] = {}
    for case in cases:
        groups.setdefault(case.form, []).append(case)
    return [case for turn in itertools.zip_longest(*groups.values()) for case in turn if case]


def _key(case: Case) -> int:
    """The start of a large array is enough to tell it from another."""
    sample = [x.flat[:2000][None] if np.size(x) > 10**5 else x for x in case.args]
    python_type = case.edge and case.edge.python_type
    return hash((wire.encode(sample).tobytes(), case.nargout, python_type))


def _unseen(cases: Iterable[Case], seen: set[int]) -> Iterator[Case]:
    for case in cases:
        if (key := _key(case)) not in seen:
            seen |= {key} if len(seen) < REMEMBERED else set()
            yield case


def _batches(cases: Iterable[Case], most: int = BATCH_CASES) -> Iterator[list[Case]]:
    """Lists small enough that memory does not grow with the number of cases."""
    batch: list[Case] = []
    elements = 0
    for case in cases:
        batch.append(case)
        elements += case.elements
        if len(batch) >= most or elements >= BATCH_ELEMENTS:
            yield batch
            batch, elements = [], 0
    if batch:
        yield batch
