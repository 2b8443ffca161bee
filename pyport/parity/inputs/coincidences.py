"""Edges for what real data holds now and then, and a script rarely does: ties, halves, repeats."""

import functools
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from pyport.parity.inputs.draft import Draft, Random, bounds_around
from pyport.parity.inputs.edges import HALVES, TIES, Recipe, for_part
from pyport.parity.inputs.moving import moved_to
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.hints import Hints
from pyport.parity.model.spec import Spec
from pyport.parity.model.values import is_numeric

_ROUNDING = "round rint around floor ceil fix trunc int astype mod rem fmod % // int32 uint8 int16"
_ORDERING = (
    "< <= > >= == sort argsort sortrows sorted unique max min argmax argmin mode hist histc "
    "histogram digitize searchsorted lookup sign rank ranks rankdata"
)
_BINNING = "hist histc histcounts histogram digitize searchsorted lookup discretize"
_CHOOSING = "sort argsort sorted unique max min argmax argmin mode"
_NEEDING_STEPS = "interp1 interp diff spline gradient trapz polyfit"
_IGNORING_CASE = "upper lower toupper tolower strcmpi strncmpi"
_SPLITTING = "strsplit ostrsplit strtok split strtrim strip"
_MATCHING_PATTERNS = "re regexp regexpi regexprep"


def recipes(case: Case, hints: Hints) -> Iterator[Recipe]:
    if hints.uses(_ROUNDING):
        yield HALVES
    if hints.uses("round rint around"):
        edge = Edge("round numbers", "dividing by them gives exact halves")
        yield Recipe(edge, _round_numbers, 24)
        edge = Edge("small counts", "a ratio of those is often an exact half")
        yield Recipe(edge, _small_counts, 100)
    if hints.divisors and hints.uses("ceil floor fix // %"):
        edge = Edge("exact multiples", "whole numbers often divide with nothing left")
        yield Recipe(edge, functools.partial(_multiples, sorted(hints.divisors)), 12)
    if hints.uses(_BINNING):
        edge = Edge("values on the edges", "rounded data lands on them")
        yield Recipe(edge, functools.partial(_on_edges, sorted(hints.numbers)), 12)
    if hints.uses(_ORDERING):
        yield TIES
    can_tie = hints.uses(_CHOOSING) and not hints.uses(_NEEDING_STEPS)
    for spec, value in zip(case.form.specs, case.form.split(case.args), strict=True):
        if isinstance(value, str):
            yield from _in_text(spec.name, value, hints)
        elif can_tie and _are_counts(spec) and value.max(initial=0) > 2 * value.size > 0:
            edge = Edge(f"ties in {spec.name}", "real data repeats values")
            yield Recipe(edge, for_part(spec.name, _tied), 12)


def _are_counts(spec: Spec) -> bool:
    return spec.is_quantity and spec.whole and spec.layout == "vector"


def _in_text(name: str, text: str, hints: Hints) -> Iterator[Recipe]:
    def edited(title: str, why: str, edit: Callable[[str], str]) -> Recipe:
        def change(draft: Draft, i: int, random: Random) -> Draft | None:
            old = draft.values[i]
            return draft.with_fixed(i, edit(old)) if isinstance(old, str) else None

        return Recipe(Edge(f"{name} {title}", why), for_part(name, change), 3)

    if hints.uses(_IGNORING_CASE):
        yield edited("in the other case", "the code ignores upper and lower case", str.swapcase)
    if hints.uses(_SPLITTING) and " " in text.strip():
        yield edited("with doubled spaces", "typed text has them", lambda x: x.replace(" ", "  "))
    if hints.uses(_MATCHING_PATTERNS) and text.isalpha() and text not in hints.texts:
        why = "in a pattern, a dot stands for any letter"
        yield edited("with a dot", why, lambda x: f"{x[:-1]}.")


def _round_numbers(draft: Draft, random: Random) -> Draft | None:
    """With one whole scalar moved to a number with many factors of 2, such as 8, 40 or 200."""
    parts = enumerate(zip(draft.form.specs, draft.values, strict=True))
    wholes = [
        i
        for i, (spec, value) in parts
        if spec.layout == "scalar" and spec.whole and spec.size not in draft.form.shaping
        if value.dtype == float and value.item() > 2
    ]
    if not wholes:
        return None
    old = draft.values[i := int(random.choice(wholes))].item()
    factor = random.choice([1, 5, 25])
    new = factor * 2 ** np.round(np.log2(old / factor))
    return moved_to(draft, i, np.full((1, 1), new)) if new % 2 == 0 else None


def _small_counts(draft: Draft, random: Random) -> Draft | None:
    """From the low end of their range."""
    counts = [i for i, spec in enumerate(draft.form.specs) if _are_counts(spec) and not spec.traits]
    for i in counts:
        low, _ = draft.form.specs[i].range_for(draft.sizes)
        draft = draft.with_value(i, low + random.integers(4, size=draft.values[i].shape) + 0.0)
    return draft if counts else None


def _multiples(divisors: Sequence[int], draft: Draft, random: Random) -> Draft | None:
    """With the whole numbers of one array moved to the nearest multiples, and never to 0."""
    divisor = random.choice(divisors)
    counts = [
        i
        for i, (spec, value) in enumerate(zip(draft.form.specs, draft.values, strict=True))
        if spec.is_quantity and spec.whole
        if value.dtype == float and np.abs(value).max(initial=0) >= divisor
    ]
    if not counts:
        return None
    value = draft.values[i := int(random.choice(counts))]
    nearest = divisor * np.round(value / divisor)
    return draft.with_value(i, np.where(nearest == 0, value, nearest))


def _on_edges(written: Sequence[float], draft: Draft, random: Random) -> Draft | None:
    """Some of the data equals a sorted vector's elements, or numbers `written` in the source."""
    parts = list(enumerate(zip(draft.form.specs, draft.values, strict=True)))
    arrays = [(i, spec, x) for i, (spec, x) in parts if is_numeric(x) and x.size > 1]
    edges = [x.ravel().real for _, _, x in arrays if (np.diff(x.ravel().real) > 0).all()]
    data = [(i, x) for i, spec, x in arrays if spec.free and not spec.traits & {"sorted"}]
    if not data:
        return None
    i, value = data[random.integers(len(data))]
    low, high = (float(end) for end in bounds_around(value))
    near = [x for x in written if low - abs(low) / 2 <= x <= high + abs(high) / 2]
    if not (edges := edges or [np.array(near)] * bool(near)):
        return None
    met = edges[random.integers(len(edges))]
    met = np.r_[met[-1], random.permutation(met[:-1])][: max(value.size // 2, 1)]
    value = value.astype(np.result_type(value, float))
    value.flat[random.permutation(value.size)[: len(met)]] = met
    return draft.with_value(i, value, bounds=bounds_around(value), within="", below="")


def _tied(draft: Draft, i: int, random: Random) -> Draft | None:
    spec, value = draft.form.specs[i], draft.values[i]
    if not spec.free or value.size < 2:
        return None
    tied = random.choice(value.ravel()[: max(value.size // 2, 1)], value.shape)
    return draft.with_value(i, tied, words=spec.words - {"distinct"})
