"""Edges beyond a script's calls, one change at a time and within the function's domain."""

from collections.abc import Iterator, Sequence

from pyport.parity.inputs import coincidences, moving, promises, reshaping
from pyport.parity.inputs.edges import Recipe
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.hints import Hints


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
    return iter(found.values())
