"""Edges beyond a script's calls, one change at a time and within the function's domain."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from pyport.parity.inputs import coincidences, moving, promises, reshaping
from pyport.parity.inputs.draft import Draft, Random
from pyport.parity.inputs.edges import Recipe
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.hints import Hints
from pyport.parity.model.values import arrays_in


def recipes(calls: Sequence[Case], hints: Hints, each: int) -> Iterator[Recipe]:
    """For a sample of calls, with `each` cases for an argument that is moved."""
    found: dict[Edge, Recipe] = {}
    for case in {case.form: case for case in calls}.values():
        for recipe in (
            *coincidences.recipes(case, hints),
            *moving.recipes(case, hints, each),
            *reshaping.recipes(case, hints),
            *promises.recipes(case, hints),
        ):
            found.setdefault(recipe.edge, recipe)
    yield from found.values()
    real = [case for case in calls if case.label]
    if real and all(map(_is_yes_or_no, calls)):
        edge = Edge("one element changed", "a real call may be one step from the other answer")
        yield Recipe(edge, functools.partial(_one_step_from, real), 200)


def _is_yes_or_no(case: Case) -> bool:
    """Such an answer says little, and is the same for nearly all data that is drawn afresh."""
    arrays = arrays_in(case.answer.outputs)
    return bool(arrays) and all(each.size == 1 and each.item() in (0, 1) for each in arrays)


def _one_step_from(real: Sequence[Case], _: Draft, random: Random) -> Draft | None:
    draft = Draft.of(real[int(random.integers(len(real)))])
    specs, values = draft.form.specs, draft.values
    if not (arrays := [i for i, spec in enumerate(specs) if spec.free and values[i].size > 1]):
        return None
    value = values[i := int(random.choice(arrays))].copy()
    value.flat[random.integers(value.size)] = random.choice(np.unique(value))
    return draft.with_value(i, value)
