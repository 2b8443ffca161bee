"""Edges beyond a script's sizes and structures.

The least sizes seen, and any structure that a library call assumes, are always kept. So is
sortedness, unless the code sorts that very argument.
"""

import functools
from collections.abc import Iterator, Set

import numpy as np

from pyport.parity.inputs.draft import Draft, Random, bounds_around
from pyport.parity.inputs.edges import Recipe, at_sizes, for_part
from pyport.parity.inputs.vary import Style, positional, vary
from pyport.parity.model import structure
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.hints import Hints, Topic
from pyport.parity.model.spec import names_in

_SYMMETRY_USERS = (
    "chol cholesky cho_factor eig eigh eigs eigsh eigvalsh sqrtm logm pcg cg mvnpdf "
    "multivariate_normal squareform"
)
_ROTATION_USERS = "from_quat from_matrix Rotation"
# The structures that may be broken, each with the calls that rely on it.
_BREAKABLE = {
    "symmetric": _SYMMETRY_USERS,
    "skew-symmetric": "",
    "zero diagonal": "squareform",
    "upper triangular": "solve_triangular cho_solve",
    "lower triangular": "solve_triangular cho_solve",
    "evenly spaced": "",
    "sums to 1": "entropy choice multinomial",
    "rows sum to 1": "entropy choice",
    "columns sum to 1": "entropy choice",
    "unit length": _ROTATION_USERS,
    "orthonormal": _ROTATION_USERS,
    "ones first": "",
    "constant": "",
}
_SQUARE_USERS = f"{_SYMMETRY_USERS} solve inv det trace diag expm lu lu_factor \\"
_ANY_LENGTHS = "conv xcorr filter ismember intersect union setdiff polyval hist histc meshgrid"
_RIGID = {"rotation", "rigid transform"}
_ORDERS = {"sorted", "descending", "evenly spaced", "numbered"}
_WHY = "other data has other sizes"


def recipes(case: Case, hints: Hints) -> Iterator[Recipe]:
    by_position = positional(case, hints)
    meaningful = [
        spec for spec in case.form.specs if spec.name in by_position or spec.words & _RIGID
    ]
    fixed = {size for spec in meaningful for size in spec.shape if case.sizes.get(size, 99) <= 12}
    yield from _growths(case, fixed)
    yield from _unequal(case, hints, fixed)
    yield from _breaks(case, hints)
    yield from _disorders(case, hints)


def _growths(case: Case, fixed: Set[str]) -> Iterator[Recipe]:
    seen = set(fixed)
    for spec in case.form.specs:
        argument, _, column = spec.name.partition("{")
        for size, what in zip(spec.shape, ("rows", "columns", "pages"), strict=False):
            for name in sorted({*names_in(size)} & case.sizes.keys() - seen):
                seen.add(name)
                noun = "elements" if spec.layout == "vector" and not column else what
                yield Recipe(
                    Edge(f"more {noun} in {argument}", _WHY), functools.partial(_grown, name)
                )


def _grown(name: str, draft: Draft, random: Random) -> Draft | None:
    if (size := draft.sizes.get(name, 0)) < 2:
        return None
    return at_sizes(draft, {name: size + int(random.integers(1, max(size // 2, 3) + 1))}, random)


def _unequal(case: Case, hints: Hints, fixed: Set[str]) -> Iterator[Recipe]:
    """Two sizes that the script has equal, where the code does not seem to need that."""
    for place, spec in case.form.placed_specs:
        if not spec.free or "{" in spec.name or fixed & {*spec.shape}:
            continue
        square = len(spec.shape) == 2 and spec.shape[0] == spec.shape[1] not in ("0", "1")
        if square and spec.traits <= {"full rank"} and not hints.uses(_SQUARE_USERS):
            why = f"the script's {spec.name} is always square, which hides a mix-up of its sizes"
            yield Recipe(Edge(f"{spec.name} not square", why), for_part(spec.name, _longer), 4)
        others = {at for at, other in case.form.placed_specs if other.shape == spec.shape} - {place}
        each_measured = {place, *others} <= hints.measured
        if spec.layout == "vector" and others and (each_measured or hints.uses(_ANY_LENGTHS)):
            why = "the script's vectors are equally long, which hides a mix-up of their lengths"
            yield Recipe(
                Edge(f"{spec.name} longer than the rest", why), for_part(spec.name, _longer), 4
            )


def _longer(draft: Draft, i: int, random: Random) -> Draft | None:
    """Only this array grows, along its first dimension that is not 1."""
    spec = draft.form.specs[i]
    axis = next((axis for axis, size in enumerate(spec.shape) if size != "1"), None)
    if not spec.free or axis is None:
        return None
    shape = (
        *spec.shape[:axis],
        f"{spec.shape[axis]}+{random.integers(1, 4)}",
        *spec.shape[axis + 1 :],
    )
    return vary(draft.with_value(i, draft.values[i], shape=shape), draft.sizes, Style.NEAR, random)


def _breaks(case: Case, hints: Hints) -> Iterator[Recipe]:
    for spec in case.form.specs:
        if spec.words & {*_RIGID, "numbered"} or spec.name in (case.form.held or ()):
            continue
        for trait, users in _BREAKABLE.items():
            if trait in spec.traits and not hints.uses(users):
                why = f'the script\'s {spec.name} is always "{trait}", which can hide a fault'
                edge = Edge(f'{spec.name} not "{trait}"', why)
                yield Recipe(edge, for_part(spec.name, functools.partial(_broken, trait)), 6)


def _disorders(case: Case, hints: Hints) -> Iterator[Recipe]:
    places = hints.about(Topic.ORDER, direct=True)
    for place, spec in case.form.placed_specs:
        if place in places and spec.free and spec.traits & _ORDERS:
            edge = Edge(f"{spec.name} out of order", "the code sorts it, so it may come that way")
            yield Recipe(edge, for_part(spec.name, shuffled), 6)


def shuffled(draft: Draft, i: int, random: Random) -> Draft:
    spec, value = draft.form.specs[i], draft.values[i]
    new = random.permutation(value.ravel()).reshape(value.shape)
    return draft.with_value(i, new, words=spec.words - _ORDERS)


def _broken(trait: str, draft: Draft, i: int, random: Random) -> Draft | None:
    spec, value = draft.form.specs[i], draft.values[i]
    if trait not in spec.traits or not value.any():
        return None
    dropped = {trait, "positive definite"} if trait == "symmetric" else {trait}
    if trait == "symmetric" and not np.triu(value, 1).any():  # a diagonal one has no other way
        value = np.where(value == 0, random.random(value.shape) * np.abs(value).max() / 2, value)
        dropped |= {"upper triangular", "lower triangular", "may be 0"}
    elif "zero" in trait or "triangular" in trait:
        forced = structure.impose(frozenset([trait]), np.ones(value.shape)) == 0
        value = np.where(forced, random.choice(value[value != 0], value.shape), value)
    elif trait == "evenly spaced":
        shifts = random.uniform(-0.3, 0.3, value.shape) * (value != value.flat[0])
        value = value + shifts * abs(value.flat[1] - value.flat[0])
    elif "positive definite" in spec.words or not (spec.whole or "orthonormal" in spec.words):
        value = value * random.uniform(0.8, 1 if np.abs(value).max() <= 1 else 1.2, value.shape)
    else:  # scaling would round away, or be undone by the structure that remains
        value = random.permutation(value.ravel()).reshape(value.shape)
    return draft.with_value(i, value, words=spec.words - dropped, bounds=bounds_around(value))
