"""Bold guesses at inputs for lines that nothing has reached.

A guess may be far outside the domain. So it runs on one side only, as a scout, and becomes a case
only if it reaches a new line there. Nothing is compared before that, and so nothing is set aside.
"""

import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pyport.parity.compare.values import magnitude
from pyport.parity.inputs.draft import Draft, Random, bounds_around
from pyport.parity.inputs.edges import Recipe, for_part, set_to
from pyport.parity.inputs.moving import moved_to
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.hints import Hints, Topic
from pyport.parity.model.values import is_numeric, is_text, is_whole

PATIENCE = 0.2  # the share of the time limit that a scout gets
MOST_TEXTS = 40
MOST_RECIPES = 400


def only_complains(line: str) -> bool:
    """Whether reaching this line, in either language, would show nothing to compare."""
    return bool(
        re.match(r"\s*(error|print_usage|warning|disp|f?printf|raise|print|warnings)\b", line)
    )


def recipes(cases: Sequence[Case], hints: Hints) -> list[Recipe]:
    """A struct of tables has hundreds of columns, and then gets an even sample."""
    found = list(_recipes(cases, hints))
    places = np.linspace(0, len(found) - 1, min(len(found), MOST_RECIPES))
    return [found[round(place)] for place in places]


def _recipes(cases: Sequence[Case], hints: Hints) -> Iterator[Recipe]:
    constants = {
        abs(each.constant)
        for each in hints.questions
        if not isinstance(each.constant, str) and each.topic is Topic.VALUE
    } - {0}
    texts = dict.fromkeys(
        each.constant for each in hints.questions if isinstance(each.constant, str)
    )
    parts = {
        spec.name: (spec, value)
        for case in cases
        for spec, value in zip(case.form.specs, case.form.split(case.args), strict=True)
    }
    why = "it runs code that the other inputs do not"
    if len(parts) > 1:
        yield Recipe(Edge("several arguments moved", why), _several, 60)
    yield Recipe(Edge("coarse numbers", why), _coarse, 120)
    numeric = [name for name, (_, value) in parts.items() if is_numeric(value)][:8]
    for a, b in itertools.combinations(numeric, 2):
        if parts[a][1].shape == parts[b][1].shape:
            for title, gap in (("equal to", 0.0), ("nearly", 1e-3)):
                change = functools.partial(_like, a, gap)
                yield Recipe(Edge(f"{b} {title} {a}", why), for_part(b, change), 1)
    for name, (spec, value) in parts.items():
        changes: dict[str, Any] = {}
        if is_text(value) and cases[0].form.is_open:
            changes = {f"= '{text}'": set_to(text) for text in [*texts][:MOST_TEXTS]}
        elif (
            is_numeric(value)
            and value.size
            and value.dtype.kind == "f"
            and (size := magnitude(value))
        ):
            factors = [
                3,
                1 / 3,
                10,
                0.1,
                100,
                0.01,
                0,
                *(k * c / size for c in sorted(constants)[:10] for k in (0.3, 2)),
            ]
            factors = [each for each in factors if each <= 10] if spec.whole else factors
            changes = {f"times {each:.2g}": functools.partial(_times, each) for each in factors}
            changes |= (
                {"all alike": _all_alike, "negated": functools.partial(_times, -1)}
                if value.size > 1
                else {}
            )
            changes |= {"negative": functools.partial(_times, -1)} if value.size == 1 else {}
        for title, change in changes.items():
            yield Recipe(Edge(f"{name} {title}", why), for_part(name, change), 1)


def _several(draft: Draft, random: Random) -> Draft | None:
    """For a test that takes more than one argument to pass."""
    for i, value in enumerate(draft.values):
        if is_numeric(value) and value.dtype.kind == "f" and random.integers(3):
            draft = _times(2 ** random.uniform(-1.5, 1.5), draft, i, random) or draft
    return draft


def _coarse(draft: Draft, random: Random) -> Draft | None:
    """For a test that two computed values are equal. On a coarse grid they often are."""
    for i, (spec, value) in enumerate(zip(draft.form.specs, draft.values, strict=True)):
        movable = spec.is_quantity or (draft.form.is_open and spec.size not in draft.form.shaping)
        if movable and is_numeric(value) and value.dtype == float and (size := magnitude(value)):
            step = max(10 ** np.floor(np.log10(size / 2)), spec.whole)
            steps = np.round(value * random.uniform(0.6, 1.4, value.shape) / step)
            new = step * np.where(steps == 0, np.sign(value), steps)
            draft = moved_to(draft, i, new) if draft.form.is_open else draft.with_value(i, new)
    return draft


def _times(factor: float, draft: Draft, i: int, random: Random) -> Draft | None:
    spec = draft.form.specs[i]
    if not is_numeric(draft.values[i]):
        return None
    value = draft.values[i] * factor * (1 if spec.whole else random.uniform(0.9, 1.1))
    if not draft.form.is_open:
        return draft.with_value(i, value) if spec.free else None
    if spec.free:
        return draft.with_value(i, value, bounds=bounds_around(value), below="", within="")
    return (
        None
        if spec.size in draft.form.shaping
        else draft.with_fixed(i, np.round(value).astype(int).tolist())
    )


def _like(name: str, gap: float, draft: Draft, i: int, random: Random) -> Draft | None:
    spec = draft.form.specs[i]
    other: Any = dict(zip((each.name for each in draft.form.specs), draft.values, strict=True)).get(
        name
    )
    if (
        not is_numeric(other)
        or np.shape(other) != np.shape(draft.values[i])
        or spec.size in draft.form.shaping
    ):
        return None
    value = other * (1 + gap * random.uniform(-1, 1, np.shape(other)))
    if not draft.form.is_open:
        return draft.with_value(i, value) if spec.free else None
    if spec.free:
        return draft.with_value(i, value, bounds=bounds_around(value), below="", within="")
    return draft.with_fixed(i, value.astype(int).tolist() if is_whole(value) else value)


def _all_alike(draft: Draft, i: int, random: Random) -> Draft | None:
    value = draft.values[i]
    if not (draft.form.specs[i].free and value.size):
        return None
    return draft.with_value(i, np.full_like(value, np.round(value.flat[0] * 8) / 8))
