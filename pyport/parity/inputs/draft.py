"""A case under construction, and how it is made to keep to its contract."""

import string
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pyport.parity.model import structure
from pyport.parity.model.case import Case, Edge
from pyport.parity.model.contract import Form, dependency_order
from pyport.parity.model.spec import Sizes, Spec, evaluate, fixed
from pyport.parity.model.values import CLASSES, Sparse, canonical

Random = np.random.Generator
SPECIALS = {"may be NaN": np.nan, "may be Inf": np.inf, "may be 0": 0.0}


@dataclass(frozen=True)
class Draft:
    form: Form
    sizes: Sizes
    values: Sequence[Any]  # one for each of the form's specs
    drawn: dict[str, Any] = field(default_factory=dict)
    nargout: int = 0
    origin: "Draft | None" = None  # the case that it was made from

    @classmethod
    def of(cls, case: Case) -> "Draft":
        draft = cls(case.form, case.sizes, case.form.split(case.args), case.drawn, case.nargout)
        return replace(draft, origin=draft) if case.form.is_open else draft

    def with_value(self, i: int, value: Any, **changes: Any) -> "Draft":
        """`changes` are to that value's spec, so that it is not made to conform to the old one."""
        spec = self.form.specs[i]
        form = self.form.with_spec(spec, replace(spec, **changes)) if changes else self.form
        return replace(self, form=form, values=[*self.values[:i], value, *self.values[i + 1 :]])

    def with_fixed(self, i: int, written: Any) -> "Draft":
        """With a value as a contract would write it, such as 3, 'fast' or an empty array."""
        spec = fixed(Spec(""), [written])
        kind = {"choices": spec.choices, "words": spec.words, "shape": spec.shape, "size": ""}
        return self.with_value(i, spec.choices[0], **kind)

    def _is_as_it_was(self, i: int) -> bool:
        """Then it needs no work, which counts where one column of hundreds was changed."""
        old, spec = self.origin, self.form.specs[i]
        if not old or old.sizes is not self.sizes or spec.within or spec.below:
            return False
        return i < len(old.values) and old.values[i] is self.values[i] and old.form.specs[i] is spec

    def finish(self, edge: Edge | None = None) -> Case | None:
        """The nearest case that keeps to the contract, if there is one."""
        specs, values = self.form.specs, list(self.values)
        for i in _order(specs):
            if specs[i].free and values[i].size and not self._is_as_it_was(i):
                low, high = limits(specs[i], self.sizes, specs, values)
                values[i] = _conform(specs[i], values[i], low, high)
                if values[i] is None:
                    return None
        if (args := self.form.arranged(*self.form.join(values))) is None:
            return None
        return Case(self.form, args, self.sizes, edge, drawn=self.drawn, nargout=self.nargout)


def _order(specs: list[Spec]) -> Sequence[int]:
    if not any(spec.within or spec.below for spec in specs):
        return range(len(specs))
    names = [spec.name for spec in specs]
    needs = {spec.name: [name for name in (spec.within, spec.below) if name] for spec in specs}
    return [names.index(name) for name in dependency_order(needs)]


def limits(spec: Spec, sizes: Sizes, specs: list[Spec], values: Sequence[Any]) -> tuple[Any, Any]:
    """The values that the contract allows; `range_for` is where ordinary ones are drawn."""
    low, high = spec.range_for(sizes) if spec.bounds or spec.whole else (-np.inf, np.inf)
    if "positive" in spec.words and not spec.bounds and not spec.whole:
        low = 1e-30
    if spec.within or spec.below:
        others = {other.name: value for other, value in zip(specs, values, strict=True)}
        if spec.within and (other := others[spec.within]).size:
            low, high = max(low, np.nanmin(other)), min(high, np.nanmax(other))
        if spec.below and (other := others[spec.below]).size:
            ceiling = other if other.shape == others[spec.name].shape else other.min()
            high = np.minimum(high, ceiling - (1 if spec.whole else 1e-3 * np.abs(ceiling)))
    return low, high


def _conform(spec: Spec, value: np.ndarray, low: Any, high: Any) -> np.ndarray | None:
    if np.any(low > high):
        return None
    if value.dtype.kind != "c" and (spec.bounds or spec.words or spec.within or spec.below):
        clipped = np.clip(value, low, high)
        for word, special in (("may be Inf", np.isinf(value)), ("may be 0", value == 0)):
            clipped = np.where(special, value, clipped) if word in spec.words else clipped
        value = clipped
    if spec.words & {"labels", "distinct"} and spec.whole:
        value = _replace_repeats(np.round(value), int(np.max(low)), int(np.min(high)))
        if "labels" in spec.words and len(np.unique(value)) <= np.min(high) - np.max(low):
            return None
    if spec.traits:
        value = structure.impose(spec.traits, value)
    if spec.whole:
        value = np.round(value) + 0.0  # which also turns -0 into 0
    if not all(structure.holds(name, value) for name in spec.traits):
        return None
    dtype = np.dtype(CLASSES[spec.octave_class])
    dtype = np.result_type(dtype, np.complex64) if "complex" in spec.words else dtype
    value = (value if dtype.kind == "c" else value.real).astype(dtype, copy=False)
    return value.view(Sparse) if "sparse" in spec.words else value


def _replace_repeats(value: np.ndarray, low: int, high: int) -> np.ndarray:
    """Put unused whole numbers where others repeat, as far as either lasts."""
    flat = value.ravel().copy()
    present, firsts = np.unique(flat, return_index=True)
    repeats = np.delete(np.arange(flat.size), firsts)
    unused = np.setdiff1d(np.arange(low, min(high, low + 2 * flat.size) + 1), present, True)
    flat[repeats[: len(unused)]] = unused[: len(repeats)]
    return flat.reshape(value.shape)


def from_strategy(value: Any) -> Any:
    """Octave gets doubles for NumPy's default integers, because its integer arithmetic rounds."""
    value = canonical(value)
    return value.astype(float) if getattr(value, "dtype", None) == np.int64 else value


def size_value(spec: Spec, sizes: Sizes) -> np.ndarray:
    return np.full((1, 1), evaluate(spec.size, sizes), CLASSES[spec.octave_class])


def resized(value: np.ndarray, shape: Sequence[int], share: float = 0) -> np.ndarray:
    """Repeated to grow. To shrink, `share` says where to cut: 0 keeps the start, and 1 the end."""
    if not value.size:
        return np.zeros(shape, value.dtype)
    for axis, size in enumerate(shape):
        start = int(max(value.shape[axis] - size, 0) * share)
        value = value.take(np.arange(start, start + size), axis, mode="wrap")
    return value


def other_letters(text: str, random: Random, kind: int | None = None) -> str:
    """Four kinds: from the alphabet, from its own letters, or from two of either, which repeat."""
    cases = [string.ascii_lowercase, string.ascii_uppercase]
    own = ["".join(c for c in text if c in each) for each in cases]
    kinds = (cases, own, *(["".join(sorted({*x})[:2]) for x in each] for each in (cases, own)))
    chosen = list(zip(cases, kinds[random.integers(4) if kind is None else kind], strict=True))
    pools = (next((pool for case, pool in chosen if c in case), c) for c in text)
    return "".join(pool[int(random.integers(len(pool)))] for pool in pools)


def bounds_around(*values: np.ndarray) -> tuple[str, str]:
    numbers = np.concatenate([np.ravel(value).real for value in values]).astype(float)
    numbers = numbers[np.isfinite(numbers)]
    return (repr(float(numbers.min())), repr(float(numbers.max()))) if numbers.size else ("0", "1")
