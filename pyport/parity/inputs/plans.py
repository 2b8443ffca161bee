"""The choices that make an input, drawn by Hypothesis.

The form, the sizes, the options and which special values appear all come from strategies. The
elements of arrays grow from a drawn seed: Hypothesis's `arrays()` draws them one at a time, which
is slow and makes most matrices rank-deficient.
"""

import contextlib
import functools
import itertools
import math
import random
import tempfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar
from unittest import mock

import hypothesis
import numpy as np
from hypothesis import configuration
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers

from pyport.errors import InputError
from pyport.parity.inputs.draft import SPECIALS
from pyport.parity.model.contract import Form
from pyport.parity.model.spec import Sizes, evaluate

T = TypeVar("T")
# Under 100: Hypothesis mixes in larger constants that it has met in the user's own tests.
_SHARED_RANGE = 96
_SHARED = st.integers(0, _SHARED_RANGE - 1)
_GROUPS, _MOST_IN_A_GROUP = 8, 16  # in a longer run, Hypothesis repeats parts of its examples
SEEDS = st.binary(min_size=8, max_size=8)


@dataclass(frozen=True)
class Plan:
    form: Form
    sizes: Sizes
    picks: Mapping[str, Any]  # by name: the options, whole scalars and users' strategies
    specials: frozenset[tuple[str, str]]  # (name, "may be NaN") where this input does hold some
    seed: bytes


@st.composite
def plans(draw: st.DrawFn, forms: Sequence[Form]) -> Plan:
    form = _one_of(draw, forms)
    sizes: dict[str, int] = {}
    for names, rows in form.tables.items():
        sizes.update(zip(names, _one_of(draw, rows), strict=True))
    # Some faults show only with many rows.
    stretch = 5 if form.rows and _between(draw, 1, 12) == 12 else 1
    for name, (low, high) in form.ranges.items():
        most = evaluate(high, sizes) * (stretch if name in form.rows else 1)
        sizes[name] = _between(draw, evaluate(low, sizes), most)
    picks: dict[str, Any] = {}
    specials: set[tuple[str, str]] = set()
    for spec in form.specs:
        if spec.strategy is not None:
            picks[spec.name] = draw(spec.strategy)
        elif spec.choices:
            picks[spec.name] = _one_of(draw, spec.choices)
        elif spec.free and spec.whole and spec.layout == "scalar":
            picks[spec.name] = np.full((1, 1), float(_between(draw, *spec.range_for(sizes))))
        for word in SPECIALS:
            if word in spec.words and _between(draw, 0, 3) > 0:
                specials.add((spec.name, word))
    seed = draw(SEEDS)
    return Plan(form, sizes, picks, frozenset(specials), seed)


def _between(draw: st.DrawFn, low: float, high: float) -> int:
    """Hypothesis copies one draw onto another, and falls to the least where the copy does not
    fit. Short ranges share one strategy, or a third of all inputs would have the least sizes."""
    least = math.ceil(low)
    count = max(1, math.floor(high) - least + 1)
    return least + draw(_SHARED if count <= _SHARED_RANGE else st.integers(0, count - 1)) % count


def _one_of(draw: st.DrawFn, options: Sequence[T]) -> T:
    return options[_between(draw, 0, len(options) - 1)] if len(options) > 1 else options[0]


def random_from(*parts: object) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(repr(parts).encode()))


@contextlib.contextmanager
def _settings(count: int, *phases: hypothesis.Phase) -> Iterator[hypothesis.settings]:
    """Settings that no profile of the user's changes, with caches kept out of their folder."""
    before = vars(configuration).get("__hypothesis_home_directory")
    # Hypothesis would parse every loaded module that is not a library's, for constants to try.
    no_scan = mock.patch.object(
        providers, "_get_local_constants", lambda: providers._local_constants, create=True
    )
    with tempfile.TemporaryDirectory() as folder, no_scan:
        configuration.set_hypothesis_home_dir(folder)
        try:
            yield hypothesis.settings(
                hypothesis.settings.get_profile("default"),
                max_examples=count,
                phases=phases,
                database=None,
                deadline=None,
                derandomize=False,
                suppress_health_check=list(hypothesis.HealthCheck),
            )
        finally:
            configuration.set_hypothesis_home_dir(before)


def _apart(job: Callable[[], T]) -> T:
    """Hypothesis refuses to run inside a test of its own, unless it is on another thread."""
    if not hypothesis.currently_in_test_context():
        return job()
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(job).result()


def examples(strategy: st.SearchStrategy[T], count: int, seed: str, light: bool = True) -> list[T]:
    """Up to `count` values of a strategy; fewer if it has no more.

    Hypothesis spends longer on starting an example than on a `light` draw, so those come many to
    an example. A user's own strategy could overfill one.
    """
    if light:
        size = min(math.ceil(count / _GROUPS), _MOST_IN_A_GROUP)
        groups, found = st.tuples(*[strategy] * size), list[T]()
        for run in range(math.ceil(count / (_GROUPS * size))):
            plainest, *others = _generated(groups, 1 + _GROUPS, f"{seed} {run}")
            found += itertools.chain(plainest[:1], *others)
    else:
        found = _generated(strategy, count, seed)
    # Shuffled, because Hypothesis starts with its simplest, and a check starts by probing.
    return [found[i] for i in random_from(seed).permutation(min(len(found), count))]


def _generated(strategy: st.SearchStrategy[T], count: int, seed: str) -> list[T]:
    found: list[T] = []

    def collect(value: T) -> None:
        found.append(value)

    with _settings(count, hypothesis.Phase.generate) as settings:
        try:
            _apart(lambda: hypothesis.seed(seed)(settings(hypothesis.given(strategy)(collect)))())
        except hypothesis.errors.HypothesisException as error:
            raise InputError(f"a strategy in the contract gives no values: {error}") from None
    return found


def simplest(strategy: st.SearchStrategy[T], fails: Callable[[T], bool]) -> list[T]:
    """The simplest value that Hypothesis can find to fail, in a list that may be empty."""
    phases = (hypothesis.Phase.generate, hypothesis.Phase.shrink)
    with _settings(50, *phases) as settings:
        try:
            find = functools.partial(hypothesis.find, settings=settings, random=random.Random(0))
            return [_apart(lambda: find(strategy, fails))]
        except hypothesis.errors.HypothesisException:
            return []
