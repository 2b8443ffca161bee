"""Inputs drawn from a written contract."""

import contextlib
import math
import string
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pyport.errors import InputError
from pyport.parity.inputs.draft import (
    SPECIALS,
    Draft,
    Random,
    from_strategy,
    limits,
    other_letters,
    size_value,
)
from pyport.parity.inputs.plans import Plan, examples, plans, random_from
from pyport.parity.model.case import Case
from pyport.parity.model.contract import Form
from pyport.parity.model.spec import Sizes, Spec
from pyport.parity.model.values import CLASS_OF, Sparse, is_numeric
from pyport.parity.sides.octave import wire

MAX_ELEMENTS = 5 * 10**7


def fill(plan: Plan, random: Random) -> Draft:
    specs = plan.form.specs
    values = [_value(spec, plan, random) for spec in specs]
    for i, spec in enumerate(specs):
        if spec.within and spec.free and not spec.bounds:  # spread over the other's span
            low, high = limits(spec, plan.sizes, specs, values)
            values[i] = low + random.random(values[i].shape) * (high - low)
    drawn = {spec.name: plan.picks[spec.name] for spec in specs if spec.strategy is not None}
    return Draft(plan.form, plan.sizes, values, drawn)


def refill(draft: Draft, sizes: Sizes, random: Random) -> Draft:
    """New numbers at other sizes, with the same options."""
    pairs = zip(draft.form.specs, draft.values, strict=True)
    picks = {spec.name: value for spec, value in pairs if spec.choices} | draft.drawn
    return fill(Plan(draft.form, sizes, picks, frozenset(), b""), random)


def _value(spec: Spec, plan: Plan, random: Random) -> Any:
    if spec.size:
        return size_value(spec, plan.sizes)
    if spec.name in plan.picks:
        pick = plan.picks[spec.name]
        if spec.strategy is not None:
            return from_strategy(pick)
        return other_letters(pick, random) if "like" in spec.words else pick
    shape = spec.shape_for(plan.sizes)
    if math.prod(shape) > MAX_ELEMENTS:
        raise InputError(f"argument {spec.name} would have over {MAX_ELEMENTS:,} elements")
    if "text" in spec.words:
        return "".join(random.choice(list(string.ascii_lowercase + "ABC019    "), math.prod(shape)))
    low, high = spec.range_for(plan.sizes)
    if spec.whole:
        low, high = math.ceil(low), math.floor(high) + 1
    value = low + random.random(shape[::-1]).T * (high - low)  # column-major, as it goes to Octave
    if "complex" in spec.words:
        value = value + 1j * (low + random.random(shape) * (high - low))
    for word, special in SPECIALS.items():
        if (spec.name, word) in plan.specials:
            value[random.random(shape) < (random.uniform(0.2, 0.85) if special == 0 else 0.2)] = (
                special
            )
    return np.floor(value) if spec.whole else value


def drafts(forms: Sequence[Form], count: int, seed: str) -> Iterator[Draft]:
    """Arrays are made one input at a time, so that large ones do not fill memory."""
    light = all(spec.strategy is None for form in forms for spec in form.specs)
    for number, plan in enumerate(examples(plans(forms), count, seed, light)):
        yield fill(plan, random_from(seed, number, plan.seed))


def case_of(forms: Sequence[Form], args: Sequence[Any], label: str) -> Case | None:
    """A case from real arguments, under the form that they fit best."""
    fits = []
    for form in forms:
        with contextlib.suppress(ValueError):
            pairs = list(zip(form.specs, form.split(args), strict=True))
            sizes = {
                names[0]: rows[0][0] for names, rows in form.tables.items() if np.size(rows) == 1
            }
            sizes |= {
                name: size for pair in pairs for name, size in _sizes(*pair) if name.isidentifier()
            }
            misfits = sum(not _fits(spec, value) for spec, value in pairs)
            fits.append((misfits, Case(form, tuple(args), sizes, label=label)))
    return min(fits, key=lambda fit: fit[0])[1] if fits else None


def _sizes(spec: Spec, value: Any) -> Iterator[tuple[str, int]]:
    yield from zip(spec.shape, np.shape(value), strict=False)
    if spec.size and is_numeric(value) and value.size == 1 and np.isfinite(value).all():
        yield spec.size, int(value.item().real)


def _fits(spec: Spec, value: Any) -> bool:
    if spec.choices:
        return any(
            wire.encode([choice]).tobytes() == wire.encode([value]).tobytes()
            for choice in spec.choices
        )
    if not is_numeric(value):
        return "text" in spec.words
    lies_alike = [min(size, 2) for size in value.shape] == [
        int(s) if s in ("0", "1") else 2 for s in spec.shape
    ]
    kind = (CLASS_OF[value.real.dtype], np.iscomplexobj(value), isinstance(value, Sparse))
    return lies_alike and kind == (
        spec.octave_class,
        "complex" in spec.words,
        "sparse" in spec.words,
    )
