"""More inputs from a real call: other values and sizes, with all that the calls have in common.

The form that infer.py describes says what that is: spans, signs, structure and relations. Here the
numbers are redrawn from the call's own, which also keeps their spread and their share of zeros.
"""

import enum
import functools
import math
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st

from pyport.parity.inputs.draft import Draft, Random, other_letters, resized, size_value
from pyport.parity.inputs.plans import SEEDS, examples, random_from
from pyport.parity.model.case import Case
from pyport.parity.model.hints import Hints
from pyport.parity.model.spec import Sizes, Spec, names_in

LARGE = 200_000  # elements: a call above this is replayed once, and varied at a smaller size
_LENGTHS = (1000, 500, 200, 100, 50)  # to shorten it to: the first that leaves it small


class Style(enum.Enum):
    FRESH = "fresh"  # drawn anew, like those of the call
    NEAR = "near"  # each near its old value
    SHUFFLED = "shuffled"  # the very same numbers, so a threshold that they meet is still met
    NARROW = "narrow"  # all from one part of the span, so that none or all may pass a threshold


def vary(
    draft: Draft, sizes: Sizes, style: Style, random: Random, by_position: Set[str] = frozenset()
) -> Draft:
    """`by_position` names the arrays in which each element has a meaning of its own."""
    values = []
    for spec, value in zip(draft.form.specs, draft.values, strict=True):
        if spec.size:
            value = size_value(spec, sizes)
        elif "like" in spec.words:
            value = other_letters(value, random, [*Style].index(style))  # alike in every text
        elif spec.free and (shape := spec.shape_for(sizes)) != value.shape:
            value = _other_values(spec, resized(value, shape), Style.FRESH, sizes, random)
        # Some stay as they were, in case they are related in a way that the form does not show.
        elif spec.free and spec.name not in (draft.form.held or ()) and random.random() < 0.85:
            own = Style.NEAR if spec.name in by_position else style
            value = _other_values(spec, value, own, sizes, random)
        values.append(value)
    return replace(draft, sizes=sizes, values=values)


@dataclass(frozen=True)
class Large:
    """Which calls are replayed once, and varied at a smaller size."""

    elements: int = LARGE  # those whose arguments have more
    answer_shape: Set[int] = frozenset()  # of one whose answer is large: the sizes in that


def manageable(case: Case, large: Large) -> tuple[Draft, Sizes]:
    """What to vary, and at which sizes. The longer ones are still the longer."""
    draft, form = Draft.of(case), case.form
    if case.elements <= large.elements:
        return draft, case.sizes
    shaping = {name for spec in form.specs for size in spec.shape for name in names_in(size)}
    for long in _LENGTHS[-2:] if large.answer_shape else _LENGTHS:
        sizes = {
            name: _shortened(size, long) if name in shaping else size
            for name, size in case.sizes.items()
        }
        if sum(math.prod(spec.shape_for(sizes)) for spec in form.specs) <= LARGE / 10:
            break
    for i, (spec, value) in enumerate(zip(form.specs, draft.values, strict=True)):
        is_count = spec.layout == "scalar" and spec.whole and spec.size not in shaping
        if is_count and value.item() in large.answer_shape:
            draft = draft.with_fixed(i, _shortened(int(value.item()), long))
    return draft, sizes


def _shortened(size: int, long: int) -> int:
    return long + round(long / 10 * math.log2(size / long)) if size > long else size


def _other_values(
    spec: Spec, value: np.ndarray, style: Style, sizes: Sizes, random: Random
) -> np.ndarray:
    if not value.size:
        return value
    if np.iscomplexobj(value):
        real, imaginary = (
            _other_values(spec, x, style, sizes, random) for x in (value.real, value.imag)
        )
        return real + 1j * imaginary
    value, (low, high) = np.array(value, dtype=float), spec.range_for(sizes)
    if spec.layout == "scalar":
        return _scalar(value, low, high, style, random)
    if style is Style.NEAR or "positive definite" in spec.words:
        return near(value, low, high, spec.whole, random)
    if spec.whole and "distinct" in spec.words:
        return np.floor(random.uniform(low, high + 1, value.shape))
    if value.ndim != 2 or value.shape[0] == value.shape[1] or max(value.shape) < 4:
        return _redrawn(value.ravel(), spec.whole, style, random).reshape(value.shape)
    along = int(np.argmax(value.shape))  # each variable of a table keeps its own spread
    return np.apply_along_axis(_redrawn, along, value, spec.whole, style, random)


def _scalar(value: np.ndarray, low: float, high: float, style: Style, random: Random) -> np.ndarray:
    if not np.isfinite(value).all():
        return value
    if style is Style.NEAR and value.any():
        return near(value, low, high, False, random)
    if style is not Style.FRESH and low * high > 0:  # evenly over the orders of magnitude
        return np.full((1, 1), low * (high / low) ** random.random())
    return random.uniform(low, high, (1, 1))


def near(value: np.ndarray, low: float, high: float, whole: bool, random: Random) -> np.ndarray:
    steps = random.uniform(-1, 1, value.shape)
    with np.errstate(invalid="ignore"):
        reach = 0.4 * np.minimum(np.abs(value), high - low)
        moved = value + steps * (np.maximum(reach, 1) if whole else reach)
        # Reflected at the bounds, because clipping would make ties there.
        moved = np.where(
            moved > high, 2 * high - moved, np.where(moved < low, 2 * low - moved, moved)
        )
    keeps = ~np.isfinite(value) | ((value == 0) & (not whole or np.mean(value == 0) > 0.7))
    return np.where(keeps, value, moved)


def _redrawn(numbers: np.ndarray, whole: bool, style: Style, random: Random) -> np.ndarray:
    shuffled = random.permutation(numbers)
    special = (shuffled == 0) | ~np.isfinite(shuffled)
    pool = np.sort(shuffled[~special])
    if style is Style.SHUFFLED or not pool.size:
        return shuffled
    if whole and 2 * len(np.unique(pool)) <= len(numbers):  # labels or levels: no new ones
        return random.choice(numbers, len(numbers))
    shares = random.random(len(numbers))
    if style is Style.NARROW and not whole:
        shares = (shares + random.integers(3)) / 3
    fresh = np.interp(shares * (len(pool) - 1), np.arange(len(pool)), pool)
    if not whole:  # or numbers that the call repeats would be repeated far more often
        fresh += random.uniform(-0.05, 0.05, len(fresh)) * np.minimum(
            fresh - pool[0], pool[-1] - fresh
        ).clip(max=np.abs(fresh))
    return np.where(special, shuffled, fresh)


def varied(
    calls: Sequence[Case], count: int, seed: str, by_position: Set[str], large: Large
) -> Iterator[Draft]:
    for number, (which, style, drawn) in enumerate(_plans(len(calls), count, seed)):
        call = calls[which]
        random = random_from(seed, number, drawn)
        yield vary(*manageable(call, large), style, random, by_position)


@functools.lru_cache(maxsize=64)  # the functions of a toolbox mostly ask for the same
def _plans(calls: int, count: int, seed: str) -> list[tuple[int, Style, bytes]]:
    return examples(
        st.tuples(st.integers(0, calls - 1), st.sampled_from(Style), SEEDS), count, seed
    )


def positional(case: Case, hints: Hints) -> set[str]:
    """The short arrays whose last element the code takes by its number, as in p(3)."""
    return {
        spec.name
        for place, spec in case.form.placed_specs
        if spec.free
        and any(
            (place, size) in hints.subscripts for size in spec.shape_for(case.sizes) if size > 1
        )
        and max(spec.shape_for(case.sizes)) <= 12
    }
