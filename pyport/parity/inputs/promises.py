"""Edges for what a function's help text allows, as in "HS is in m, NaN where there is no reading".

The author has said that such input is in the domain, so it may go below the script's least sizes.
A phrase is about the argument that its sentence named last.
"""

import functools
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pyport.parity.inputs import hunt, moving, reshaping
from pyport.parity.inputs.draft import Draft, Random
from pyport.parity.inputs.edges import Recipe, at_sizes, for_part
from pyport.parity.inputs.vary import Style, vary
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.hints import Hints, Promise, Topic
from pyport.parity.model.outcome import Signature
from pyport.parity.model.spec import Spec
from pyport.parity.model.values import is_numeric

_NUMBER = r"(?<![\w.^])(-?\d+(?:\.\d+)?)(?![\w^*/]|\.\d| ?\*? ?pi)"
_PHRASES = {
    Topic.NAN: r"\bNaNs?\b",
    Topic.INF: r"\bInf\b|\binfinit[ey]\b",
    Topic.EMPTY: r"\b(?:be|is|if|possibly) empty\b",
    Topic.SINGLE: r"\b(?:one or more|at least one|(?:scalar|single \w+) or|or (?:a )?scalar)\b",
    Topic.MATRIX: r"\bor (?:an? )?(?:matrix|matrices|array)\b|\bmatrix or\b|\bany (?:size|shape)\b",
    Topic.COMPLEX: r"\b(?:complex|Hermitian)\b",
    Topic.REVERSED: r"\bmonoton\w+(?! (?:in|as))\b|\bor (?:de(?:creas|scend)ing|falling)\b",
    Topic.ORDER: r"\b(?:any order|unsorted|need not be (?:sorted|ordered|in order))\b",
    Topic.SIGN: r"\b(?:(?:be|or|and|is|are) negative|negative (?:for|if|when|means)|either sign)\b",
    Topic.VALUE: rf"(?:>=|<=|\bat least|\bat most|\bup to) ?{_NUMBER}|\b(0) (?:for|means|if)\b",
    Topic.RANGE: (
        rf"{_NUMBER}(?: \([^)]*\))?(?: to | ?\.\. ?){_NUMBER}|\bbetween {_NUMBER} and {_NUMBER}"
        rf"|\bin \[{_NUMBER},? {_NUMBER}\]"
    ),
}
_DENIAL = re.compile(r"\b(no|not|non|never|cannot|without|strictly)\b\W*(\w+\W+){0,2}$", re.I)
_OF_RESULTS = {"gives", "returns", "return", "result", "output", "outputs", "example", "examples"}


def in_help(lines: Sequence[str], signature: Signature) -> Hints:
    text = " ".join(line.strip() or "." for line in lines)
    names = [*signature.arguments, *signature.outputs]
    # Where help has names in capitals, `to` and `a` in small letters are just words.
    capitals = any(name != "a" and re.search(rf"\b{name.upper()}\b", text) for name in names)
    spelt = [name.upper() if capitals else name for name in names]
    places = dict.fromkeys(spelt, -1) | {spelt[i]: i for i in range(len(signature.arguments))}
    found = []
    for sentence in re.split(r"\.(?:\s+|$)", text):
        for topic, pattern in _PHRASES.items():
            for phrase in re.finditer(pattern, sentence, re.IGNORECASE):
                before = sentence[: phrase.start()]
                place = _subject(before, places, lone=len(signature.arguments) == 1)
                denied = _DENIAL.search(before) and topic is not Topic.REVERSED
                if place >= 0 and not denied:
                    numbers = tuple(float(each) for each in phrase.groups() if each)
                    found.append(Promise(topic, place, phrase[0], numbers))
    return Hints(promises=tuple(found))


def _subject(before: str, places: dict[str, int], lone: bool) -> int:
    """The place of an argument, or -1."""
    for word in reversed(re.findall(r"\w+", before)):
        if word in places or word.lower() in _OF_RESULTS:
            return places.get(word, -1)
    return 0 if lone else -1


def recipes(case: Case, hints: Hints) -> Iterator[Recipe]:
    parts = list(zip(case.form.placed_specs, case.form.split(case.args), strict=True))
    for promise in hints.promises:
        own = [(spec, value) for (place, spec), value in parts if place == promise.place]
        if len(own) > 1:  # a table: only a gap in the data makes sense for any of its columns
            own = [each for each in own if promise.topic is Topic.NAN and not each[0].whole][-4:]
        why = f'its help says "{promise.words}"'
        for spec, value in (each for each in own if is_numeric(each[1]) and each[1].size):
            for title, change in _keeping(promise, spec, value, case):
                edge = Edge(f"{spec.name} {title}", why)
                yield Recipe(edge, for_part(spec.name, change), 6)


def _keeping(
    promise: Promise, spec: Spec, value: np.ndarray, case: Case
) -> Iterator[tuple[str, Any]]:
    """Each edge's title, and the change that makes it."""
    is_vector = spec.free and spec.layout == "vector"
    match promise.topic:
        case Topic.INF if spec.layout == "scalar":
            yield "at Inf", functools.partial(hunt.holding, [np.inf], True)
        case Topic.NAN | Topic.INF if hunt.can_be_special(spec, case):
            word = promise.topic.value
            yield f"with {word}", functools.partial(hunt.with_special, f"may be {word}")
        case Topic.EMPTY:
            yield "empty", hunt.emptied
        case Topic.SINGLE if is_vector:
            yield "of one element", _single
        case Topic.MATRIX if is_vector:
            yield "a matrix", _matrix
        case Topic.COMPLEX if spec.is_quantity and value.dtype == float:
            yield "complex", _complex
        case Topic.REVERSED if is_vector and "sorted" in spec.words:
            yield "falling", _falling
        case Topic.ORDER if is_vector:
            yield "out of order", reshaping.shuffled
        case Topic.SIGN if value.dtype == float:
            yield "negative", moving.negated
        case Topic.VALUE | Topic.RANGE if _is_of_values(promise, spec, value):
            for number in promise.numbers:
                yield f"at {number:g}", functools.partial(hunt.holding, [number], True)
            if promise.topic is Topic.RANGE:
                low, high = promise.numbers
                yield f"from {low:g} to {high:g}", functools.partial(moving.across, low, high)


def _is_of_values(promise: Promise, spec: Spec, value: np.ndarray) -> bool:
    """As the script's own values bear out. "At least 2" may count an array's rows instead."""
    if np.iscomplexobj(value) or value.dtype == bool:
        return False
    if promise.topic is Topic.RANGE:
        low, high = promise.numbers
        return low <= np.nanmin(value) and np.nanmax(value) <= high
    return spec.layout == "scalar" or promise.words[0] in "<>0"


def _single(draft: Draft, i: int, random: Random) -> Draft | None:
    names = [size for size in draft.form.specs[i].shape if size in draft.sizes]
    return at_sizes(draft, dict.fromkeys(names, 1), random) if names else None


def _matrix(draft: Draft, i: int, random: Random) -> Draft | None:
    spec = draft.form.specs[i]
    shape = tuple("3" if size == "1" else size for size in spec.shape)
    wider = draft.with_value(i, draft.values[i], shape=shape, words=spec.words - spec.traits)
    return vary(wider, draft.sizes, Style.NEAR, random) if spec.free else None


def _complex(draft: Draft, i: int, random: Random) -> Draft | None:
    """Turned so that a real symmetric matrix becomes Hermitian, and sizes stay as they are."""
    spec, value = draft.form.specs[i], draft.values[i]
    angles = random.uniform(-np.pi, np.pi, value.shape)
    angles = angles - angles.T if "symmetric" in spec.words else angles
    words = spec.words - spec.traits - {"whole"} | {"complex"}
    return draft.with_value(i, value * np.exp(1j * angles), words=words) if spec.free else None


def _falling(draft: Draft, i: int, random: Random) -> Draft | None:
    words = draft.form.specs[i].words - {"sorted", "numbered"} | {"descending"}
    return draft.with_value(i, np.flip(draft.values[i]), words=words)
