"""Inputs for the code that ordinary ones do not run, from the questions that the source asks.

Where the code asks about an argument itself, it has said that the value is in its domain, so the
input is compared outright. Where it asks about something computed, scouts.py guesses.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pyport.parity.inputs import optional
from pyport.parity.inputs.draft import SPECIALS, Draft, Random, bounds_around
from pyport.parity.inputs.edges import Recipe, at_sizes, for_part, set_to
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.hints import Hints, Question, Topic
from pyport.parity.model.spec import Spec
from pyport.parity.model.values import is_numeric, is_text

NAMES = ("left out", "options", "constants", "square", "empty", "NaN", "Inf")
MOST_CONSTANTS = 40
Found = Iterator[tuple[str, Recipe]]  # with the name by which a contract's `edges` lists it


def recipes(
    cases: Sequence[Case], hints: Hints, header: Sequence[str], allowed: Sequence[str] | None
) -> list[Recipe]:
    """For the forms among `cases`. `header` has Octave's names for the arguments."""
    found: dict[Edge, Recipe] = {}
    for case in {case.form: case for case in cases}.values():
        asked = (
            each for question in hints.questions[:400] for each in _for_question(question, case)
        )
        for name, recipe in (*optional.recipes(case, hints, header), *asked):
            if allowed is None or name in allowed:
                found.setdefault(recipe.edge, recipe)
    return list(found.values())[: 2 * MOST_CONSTANTS]


def _subjects(question: Question, case: Case) -> Iterator[tuple[Spec, Any, bool]]:
    """The parts that a question may be about: each with its value, and whether it surely is."""
    pairs = zip(case.form.placed_specs, case.form.split(case.args), strict=True)
    about = [
        (spec, value)
        for (place, spec), value in pairs
        if (place in question.places or not question.places)
        and spec.strategy is None
        and (not question.member or spec.name.endswith(f".{question.member}"))
    ]
    kind = is_text if question.topic is Topic.TEXT else is_numeric
    about = [(spec, value) for spec, value in about if kind(value)]
    direct = question.direct
    if question.topic is Topic.SIZE and question.places and float(question.constant) > 3:
        # What is computed from one array and some scalars nearly always has that array's size.
        about, direct = [each for each in about if each[0].layout != "scalar"], True
    return ((spec, value, direct and len(about) == 1) for spec, value in about)


def _for_question(question: Question, case: Case) -> Found:
    for spec, value, sure in _subjects(question, case):
        if found := _answering(question, spec, value, sure, case):
            listed, title, change, count = found
            why = "the code tests for it"
            if question.topic is Topic.JUMP:
                why = "the port treats that value unlike its neighbours"
            edge = Edge(f"{spec.name} {title}", why)
            yield listed, Recipe(edge, for_part(spec.name, change), count)


def _answering(
    question: Question, spec: Spec, value: Any, sure: bool, case: Case
) -> tuple[str, str, Any, int] | None:
    """An edge's name in a contract, its title, the change that makes it, and how many to make."""
    topic, constant = question.topic, question.constant
    changeable = case.form.is_open or spec.free
    if isinstance(constant, str):
        option = sure and topic is Topic.TEXT and (case.form.is_open or not spec.choices)
        return ("options", f"= '{constant}'", set_to(constant), 4) if option else None
    if topic is Topic.VALUE and changeable and (sure or _spans(spec, case, constant)):
        numbers = _around(constant, question.equality, spec, value)
        title = f"{'at' if question.equality else 'near'} {constant:g}"
        return "constants", title, functools.partial(holding, numbers, sure), 2 * len(numbers) + 2
    if case.form.is_open and _may_meet(question, spec, sure):
        return "constants", f"at {constant:g}", functools.partial(holding, [constant], True), 4
    if not sure:
        return None
    if topic is Topic.SIZE and constant <= 10**4:
        return (
            "constants",
            f"of size near {constant:g}",
            functools.partial(_of_size, int(constant)),
            15 if constant <= 100 else 3,  # large arrays are slow
        )
    if topic is Topic.SQUARE:
        return "square", "square", _square, 4
    if topic is Topic.EMPTY and changeable:
        return "empty", "empty", emptied, 2
    if topic in (Topic.NAN, Topic.INF) and can_be_special(spec, case):
        return (
            topic.value,
            f"with {topic.value}",
            functools.partial(with_special, f"may be {topic.value}"),
            6,
        )
    return None


def _may_meet(question: Question, spec: Spec, sure: bool) -> bool:
    """A jump, or a test such as `share > 0` on an array, which a zero in the data will fail."""
    if question.topic is Topic.JUMP:
        return sure and (question.constant == 0 or not spec.whole)
    is_data = spec.is_quantity and spec.layout != "scalar" and len(question.places) == 1
    return is_data and (question.topic, question.constant, question.equality) == (
        Topic.VALUE,
        0,
        True,
    )


def can_be_special(spec: Spec, case: Case) -> bool:
    """NaN or Inf. A script's readings may be whole by chance, but a contract means it."""
    by_chance = case.form.is_open and spec.is_quantity and spec.octave_class == "double"
    return spec.free and (by_chance or not spec.whole)


def _spans(spec: Spec, case: Case, constant: float) -> bool:
    """Whether a constant is an ordinary value of this argument, whatever it is compared with."""
    low, high = spec.range_for(case.sizes)
    return (
        spec.free
        and constant != 0
        and low < constant < high
        and (constant % 1 == 0 or not spec.whole)
    )


def _around(constant: float, equality: bool, spec: Spec, value: np.ndarray) -> list[float]:
    if equality:
        return [constant]
    if spec.whole and constant % 1 == 0 and value.size:
        return [constant, constant - 1, constant + 1]
    size = (
        abs(constant) or float(np.median(np.abs(np.nan_to_num(value))) if value.size else 0) or 1.0
    )
    far = min(0.2, (1 - size) / 2 / size) if size < 1 else 0.2  # a share stays under 1
    return [constant + size * step for step in (0, -1e-3, 1e-3, -far, far)]


def holding(
    numbers: Sequence[float], sure: bool, draft: Draft, i: int, random: Random
) -> Draft | None:
    """With one, some or all of its elements from `numbers`."""
    spec, value = draft.form.specs[i], draft.values[i]
    if not is_numeric(value) or not value.size or spec.size in draft.form.shaping:
        return None
    number = random.choice(numbers)
    if not spec.free:
        whole = number % 1 == 0 and value.dtype == float
        return (
            draft.with_fixed(i, int(number) if whole else value.dtype.type(number))
            if value.size == 1
            else None
        )
    new = value.astype(np.result_type(value, float))
    new.flat[random.permutation(value.size)[: len(numbers)]] = [
        number,
        *random.permutation(numbers),
    ][: min(value.size, len(numbers))]
    if sure and random.random() < 0.15 and len(numbers) > 1:  # for a test such as all(x < limit)
        new = number + (new - new.min()) / (np.ptp(new) or 1) * (number - numbers[0])
    if spec.bounds and not (sure and draft.form.is_open):
        return draft.with_value(i, new)
    words = spec.words - {"constant", "nonzero", "evenly spaced"}
    return draft.with_value(
        i, new, bounds=bounds_around(new) if spec.bounds or spec.whole else None, words=words
    )


def _of_size(constant: int, draft: Draft, i: int, random: Random) -> Draft | None:
    names = [size for size in draft.form.specs[i].shape if size in draft.sizes]
    size = constant + int(random.integers(-1, 2))
    return at_sizes(draft, {random.choice(names): size}, random) if names and size > 0 else None


def _square(draft: Draft, i: int, random: Random) -> Draft | None:
    names = [size for size in draft.form.specs[i].shape if size in draft.sizes]
    if len({*names}) != 2:
        return None
    sizes = (draft.sizes[name] for name in random.permutation(names))
    return next(
        filter(None, (at_sizes(draft, dict.fromkeys(names, size), random) for size in sizes)), None
    )


def emptied(draft: Draft, i: int, random: Random) -> Draft | None:
    spec = draft.form.specs[i]
    name = next((size for size in spec.shape if size in draft.sizes), None)
    if name and not (
        draft.form.is_open
        and random.integers(2)
        and sum(name in s.shape for s in draft.form.specs) > 1
    ):
        return at_sizes(draft, {name: 0}, random)
    return draft.with_fixed(i, np.zeros((0, 0))) if draft.form.is_open else None


def with_special(word: str, draft: Draft, i: int, random: Random) -> Draft | None:
    spec, value = draft.form.specs[i], draft.values[i]
    if not (spec.free and value.size):
        return None
    value = value.astype(np.result_type(value, np.float32))
    value.flat[random.integers(value.size, size=1 + value.size // 8)] = SPECIALS[word]
    by_chance = {"whole", "full rank", "sorted", "descending", "distinct"}  # a gap spoils these
    lost = by_chance if draft.form.is_open else set()
    return draft.with_value(i, value, words=spec.words - lost | {word})
