"""Edges that move one argument past the values that a script gave it."""

import functools
import itertools
from collections.abc import Iterator, Set

import numpy as np

from pyport.parity.inputs.draft import Draft, Random, bounds_around
from pyport.parity.inputs.edges import Recipe, for_part
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.contract import Form
from pyport.parity.model.hints import Hints, Topic
from pyport.parity.model.spec import Spec
from pyport.parity.model.values import is_numeric, is_whole

_NEEDING_SIGNS = "sqrt log log2 log10 log1p realsqrt power gamma gammaln while"
_MINDING_SIGNS = "mod rem fmod % abs sign fix atan2 atan2d arctan2 min max < <= > >="
_WRAPPING = "mod rem fix"
_EXTRAPOLATING = {"extrap", "extrapolate"}


def recipes(case: Case, hints: Hints, count: int) -> Iterator[Recipe]:
    """With `count` cases for a scalar that the script holds still."""
    parts = zip(case.form.placed_specs, case.form.split(case.args), strict=True)
    for (place, spec), value in parts:
        if is_numeric(value) and value.size and not _is_switch(place, value, hints):
            yield from _further(place, spec, case.form, hints, count if value.size == 1 else 4)
            yield from _signs(place, spec, value, hints)
    yield from _swaps(case, hints)
    yield from _meetings(case, hints)


def _further(place: int, spec: Spec, form: Form, hints: Hints, count: int) -> Iterator[Recipe]:
    name, limits = spec.name, hints.about(Topic.LIMIT, direct=True)
    if _is_held(spec, form):
        why = f"the script gives {name} few values, and other callers will give it more"
        yield Recipe(Edge(f"{name} moved", why), for_part(name, moved), count)
    elif place in hints.about(Topic.LIMIT) and spec.is_quantity:
        why = "the code has a limit, which the script's values may not reach"
        widen = functools.partial(_widened, outside=bool(hints.texts & _EXTRAPOLATING))
        yield Recipe(Edge(f"a wider range of {name}", why), for_part(name, widen), 10)
    if place in limits and spec.layout == "scalar" and spec.size not in form.shaping:
        edge = Edge(f"a tighter limit {name}", "the script's values may never reach it")
        yield Recipe(edge, for_part(name, functools.partial(_tightened, limits)), 10)
    if spec.octave_class in ("uint8", "uint16", "int8", "int16") and spec.is_quantity:
        why = "Octave's integers stop at the ends of their range, and NumPy's wrap round"
        ends = np.iinfo(spec.octave_class)
        change = functools.partial(across, ends.min, ends.max)
        yield Recipe(Edge(f"{name} over all of {spec.octave_class}", why), for_part(name, change))


def _signs(place: int, spec: Spec, value: np.ndarray, hints: Hints) -> Iterator[Recipe]:
    """A signal swings both ways, and so may any number that the code wraps."""
    wraps = hints.uses(_WRAPPING)
    is_count = spec.whole and spec.layout == "scalar"
    swings = (spec.layout == "vector" and not spec.whole) or (wraps and not is_count)
    one_sided = spec.is_quantity and value.dtype == float and (value >= 0).all()
    if swings and one_sided and place in hints.about(Topic.SIGN) and not hints.uses(_NEEDING_SIGNS):
        why = "the code takes care of signs, and the script shows it only one"
        negate = functools.partial(negated, even_an_axis=wraps)
        yield Recipe(Edge(f"{spec.name} negative", why), for_part(spec.name, negate), 4)


def held_scalars(case: Case, hints: Hints) -> list[int]:
    """Those that may be moved, by their places among the specs."""
    parts = enumerate(zip(case.form.placed_specs, case.form.split(case.args), strict=True))
    return [
        i
        for i, ((place, spec), value) in parts
        if case.form.is_open
        and spec.layout == "scalar"
        and is_numeric(value)
        and value.any()
        and _is_held(spec, case.form)
        and not _is_switch(place, value, hints)
    ]


def _is_held(spec: Spec, form: Form) -> bool:
    """Whether ordinary variation leaves this part as the script had it."""
    told = bool(spec.size) and spec.size not in form.shaping
    return bool(spec.choices) or told or spec.name in (form.held or ())


def _is_switch(place: int, value: np.ndarray, hints: Hints) -> bool:
    """A number that picks a branch has only the values that the code compares it with."""
    asked = (
        each for each in hints.questions if each.direct and each.equality and place in each.places
    )
    return (
        value.size == 1
        and value.dtype != bool
        and any(each.constant == value.item() != 0 for each in asked)
    )


def moved(draft: Draft, i: int, random: Random) -> Draft | None:
    spec, value = draft.form.specs[i], draft.values[i]
    if not is_numeric(value) or not value.size or not np.isfinite(value).all():
        return None
    if value.dtype == bool:
        return draft.with_value(i, ~value, choices=(~value,), size="")
    # Where it can, a scalar stays on its side of the others, as a lower limit must.
    others = np.array([x.item().real for x in draft.values if is_numeric(x) and x.size == 1])
    others = others[others != value.flat[0]]
    options = [_nearby(value, spec.whole, random) for _ in range(12)]
    in_order = (
        x for x in options if ((x.flat[0].real < others) == (value.flat[0].real < others)).all()
    )
    return moved_to(draft, i, next(in_order, options[0]))


def moved_to(draft: Draft, i: int, new: np.ndarray) -> Draft:
    spec = draft.form.specs[i]
    if spec.free:
        return draft.with_value(i, new, bounds=bounds_around(new), words=spec.words - {"constant"})
    words = spec.words | {"whole"} if spec.whole else spec.words
    return draft.with_value(i, new, choices=(new,), size="", words=words)


def _nearby(value: np.ndarray, whole: bool, random: Random) -> np.ndarray:
    """Half to twice the size, with the same sign, and on the same side of 1."""
    size, sign = np.abs(value).astype(float), np.where(value == 0, 1, np.sign(value))
    if whole:
        low, high = (
            np.where(size < 2, size + 1, np.maximum(size // 2, 2)),
            np.maximum(2 * size, size + 4),
        )
        new = np.floor(random.uniform(low, high + 1))
        new += new == size
        if value.dtype.kind in "iu":
            new = np.minimum(new, np.iinfo(value.dtype).max)
    else:
        low = np.where(size > 1, np.maximum(size / 2, (1 + size) / 2), size / 2)
        high = np.where(size > 1, 2 * size, np.minimum(2 * size, (1 + size) / 2))
        new = random.uniform(low, np.where(size == 0, 0.1, high))
    return (sign * new).astype(value.dtype)


def _tightened(limits: Set[int], draft: Draft, i: int, random: Random) -> Draft | None:
    """Down to a tenth, on the same side of 1 and of the other limits."""
    spec, value = draft.form.specs[i], draft.values[i]
    if not is_numeric(value) or value.size != 1 or value.dtype != float:
        return None
    new = value / random.uniform(2, 10)
    new = np.round(new) if spec.whole else new
    parts = zip(draft.form.placed_specs, draft.values, strict=True)
    others = [x for (at, _), x in parts if at in limits and is_numeric(x) and x.size == 1]
    for other in [1, *(each.real for each in others if each is not value)]:
        if np.sign(abs(new) - abs(other)) != np.sign(abs(value) - abs(other)):
            return None
    return moved_to(draft, i, new)


def _widened(draft: Draft, i: int, random: Random, outside: bool) -> Draft | None:
    """`outside` is whether it may leave the span of another argument that it lay within."""
    spec, value = draft.form.specs[i], draft.values[i]
    is_index = spec.whole and spec.octave_class == "double"
    if not spec.free or not value.size or is_index or np.iscomplexobj(value) or value.dtype == bool:
        return None
    low, high = spec.range_for(draft.sizes)
    middle, reach = (low + high) / 2, (high - low) / 2 * random.choice([2, 3.5])
    lowest = max(middle - reach, low / 3) if low >= 0 else middle - reach
    highest = min(middle + reach, high / 3) if high <= 0 else middle + reach
    if 0 < 30 * low < high:  # it spans orders of magnitude, so it gets some more of those
        lowest = low / 30
    if max(-low, high) <= 1:
        lowest, highest = max(lowest, (low - 1) / 2), min(highest, (high + 1) / 2)
    if value.dtype.kind in "iu":
        lowest, highest = np.clip(
            [lowest, highest], np.iinfo(value.dtype).min, np.iinfo(value.dtype).max
        )
    new = np.interp(value, (low, high), (lowest, highest))
    if value.size == 1:
        ends = ((lowest, low), (high, highest))[int(random.integers(2))]
        share = random.random(value.shape)
        new = (
            ends[0] * (ends[1] / ends[0]) ** share
            if ends[0] > 0
            else np.interp(share, (0, 1), ends)
        )
    new = np.where((value == 0) | ~np.isfinite(value), value, new)
    bounds = bounds_around(np.array([lowest, highest]), new)
    return draft.with_value(i, new, bounds=bounds, within="" if outside else spec.within)


def negated(draft: Draft, i: int, random: Random, even_an_axis: bool = False) -> Draft | None:
    spec = draft.form.specs[i]
    is_axis = {"sorted", "distinct"} <= spec.words
    if not spec.free or (is_axis and not even_an_axis):
        return None
    value = -(np.flip(draft.values[i]) if is_axis else draft.values[i]) + 0.0
    unrelated = {"words": spec.words - spec.traits, "within": "", "below": ""}
    return draft.with_value(i, value, bounds=bounds_around(value), **unrelated)


def _swaps(case: Case, hints: Hints) -> Iterator[Recipe]:
    """Two of a kind, such as n1 and n2, may be in one order by chance. Two limits are not."""
    scalars = [each for each in case.form.specs if each.layout == "scalar"]
    names = [each.name for each in scalars if each.size not in case.form.shaping]
    for a, b in itertools.combinations(names if hints.uses(_MINDING_SIGNS) else [], 2):
        if a[:-1] == b[:-1] != "" and (a[-1] + b[-1]).lower() in ("01", "12", "ab", "xy"):
            edge = Edge(f"{a} and {b} swapped", f"the script always has {a} on one side of {b}")
            yield Recipe(edge, functools.partial(_swapped, a, b), 6)


def _swapped(a: str, b: str, draft: Draft, random: Random) -> Draft | None:
    places = [i for i, spec in enumerate(draft.form.specs) if spec.name in (a, b)]
    if len(places) != 2:
        return None
    for i, value in zip(places, [draft.values[i] for i in reversed(places)], strict=True):
        words = frozenset(["whole"] if draft.form.specs[i].whole and is_whole(value) else [])
        draft = draft.with_value(i, value, choices=(value,), size="", below="", words=words)
    return draft


def across(low: float, high: float, draft: Draft, i: int, random: Random) -> Draft | None:
    """Anywhere from `low` to `high`, and often near either."""
    spec, value = draft.form.specs[i], draft.values[i]
    if not is_numeric(value) or not value.size or spec.size in draft.form.shaping:
        return None
    new = low + random.beta(0.5, 0.5, value.shape) * (high - low)
    new = np.clip(np.round(new), np.ceil(low), np.floor(high)) if spec.whole else new
    return moved_to(draft, i, new.astype(value.dtype))


def _meetings(case: Case, hints: Hints) -> Iterator[Recipe]:
    """For two arguments that the code compares, or takes one from the other."""
    placed = dict(case.form.placed_specs)
    for places in dict.fromkeys(x.places for x in hints.questions if x.topic is Topic.MEETS):
        if len(places) != 2 or not places <= placed.keys():
            continue
        a, b = sorted((placed[at] for at in sorted(places)), key=lambda x: x.layout != "scalar")
        if b.layout == "scalar":
            edge = Edge(f"{a.name} near {b.name}", "the script keeps them apart")
            yield Recipe(edge, functools.partial(_met, a.name, b.name), 12)
        elif a.layout == "scalar" and hints.about(Topic.LIMIT, direct=True) >= places:
            why = "on other data, all or none of it passes the test"
            edge = Edge(f"all of {b.name} on one side of {a.name}", why)
            yield Recipe(edge, for_part(a.name, functools.partial(_past, b.name)), 6)


def _past(name: str, draft: Draft, i: int, random: Random) -> Draft | None:
    """Just outside the span of another argument, with the sign that it had."""
    spec, old = draft.form.specs[i], draft.values[i]
    data = [x for each, x in zip(draft.form.specs, draft.values, strict=True) if each.name == name]
    if not (data and is_numeric(data[0]) and is_numeric(old)) or spec.size in draft.form.shaping:
        return None
    low, high = map(float, bounds_around(data[0]))
    gap = (high - low) / 20
    ends = [np.floor(low - gap), np.ceil(high + gap)] if spec.whole else [low - gap, high + gap]
    new = np.full((1, 1), random.choice(ends))
    return moved_to(draft, i, new) if old.dtype == float and new * old > 0 else None


def _met(a: str, b: str, draft: Draft, random: Random) -> Draft | None:
    """Either takes the other's value, or a step from it on the side where it was."""
    places = [i for i, spec in enumerate(draft.form.specs) if spec.name in (a, b)]
    if len(places) != 2 or not all(is_numeric(draft.values[i]) for i in places):
        return None
    i, other = random.permutation(places).tolist()
    spec, old, target = draft.form.specs[i], draft.values[i], draft.values[other]
    if spec.size in draft.form.shaping or old.dtype != float or (spec.whole > is_whole(target)):
        return None
    step = random.integers(3) * (1 if spec.whole else 0.05 * np.abs(target))
    return moved_to(draft, i, target.real + np.sign(old - target.real) * step)
