"""A whole port beside its originals, for what one function alone does not show."""

import contextlib
import functools
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from pyport.errors import OctaveMissing
from pyport.parity.calling.callers import Caller, find_callers
from pyport.parity.calling.convention import MATRICES
from pyport.parity.calling.pairing import Partner, Wanted, can_take, pair_up
from pyport.parity.calling.scoring import AGREES, RIGHT_SHAPE, Ranked
from pyport.parity.calling.search import Search
from pyport.parity.calling.sections import is_at_home, sections_of
from pyport.parity.inputs import originals
from pyport.parity.inputs.originals import Original
from pyport.parity.inputs.probing import Prepared
from pyport.parity.inputs.setting import Setting
from pyport.parity.model.marks import marks_on
from pyport.parity.model.outcome import Call
from pyport.parity.model.profile import AS_OCTAVE, Fit, Section, Variant
from pyport.parity.model.result import ERROR, Undecided
from pyport.parity.model.spec import plain_name
from pyport.parity.sides.python.functions import Function


@dataclass(frozen=True, eq=False)
class Pair:
    original: Original
    function: Function
    companions: Sequence[Function] = ()
    section: Section | None = None


@dataclass(eq=False)
class Port:
    functions: Sequence[Function]
    originals: Sequence[Original]
    setting: Setting
    chosen: Mapping[str, Partner] = field(default_factory=dict)
    asked_for: Set[str] = frozenset()  # the Octave names that the user gave

    def __post_init__(self) -> None:
        self._best = functools.cache(self._rank)

    @functools.cached_property
    def pairs(self) -> list[Pair]:
        """Section by section, so that one name can mean a different function in each."""
        pairs = [
            pair
            for section, functions in self._by_section.items()
            for pair in self._pairs_among(functions, section)
        ]
        return [*pairs, *self._pairs_for_repeats(pairs)]

    @functools.cached_property
    def _by_section(self) -> dict[Section | None, list[Function]]:
        """Each section gets its own copy of a function that several have."""
        families = [[each, *each.copies] for each in self.functions]
        named = ((each.path, each.name) for family in families for each in family)
        is_known = any(each.known for each in self.originals)
        found = sections_of(named, self.setting.profile.sections if is_known else ())
        groups: dict[Section | None, list[Function]] = {}
        for family in families:
            for section, each in {found.get(x.path): x for x in reversed(family)}.items():
                groups.setdefault(section, []).append(each)
        return groups or {None: []}

    @functools.cached_property
    def _section_of(self) -> dict[Function, Section | None]:
        return {each: section for section, some in self._by_section.items() for each in some}

    @functools.cached_property
    def _octave_sections(self) -> dict[str, Section]:
        named = ((each.file, each.name) for each in self.originals if each.known)
        return sections_of(named, self.setting.profile.sections)

    def _pairs_among(self, functions: list[Function], section: Section | None) -> list[Pair]:
        """Where files define one function differently, each definition gets a pair of its own."""
        originals = {each.key: each for each in reversed(self.originals)}
        wanted = {key: self._wanted(each, functions, section) for key, each in originals.items()}
        wanted = dict(reversed(wanted.items()))

        def score(key: str, function: Function) -> float:
            best = self._best(self._closest(key, function, section), function, None)
            return best.score if best else 0

        pairs: list[Pair] = []
        left, chosen = functions, self._chosen_among(functions)
        while partners := pair_up(wanted, left, chosen, score):
            for key, each in partners.items():
                original = self._closest(key, each.function, section)
                pairs.append(self._pair(original, each.function, each.companions, section))
            paired = {pair.function for pair in pairs}
            names = {plain_name(each.name) for each in paired}
            left = [each for each in left if each not in paired and not each.imported]
            again = [each for each in left if plain_name(each.name) in names]
            if not again:
                break
            chosen = self._chosen_among(again)
            left = again + [each for each in left if _is_companion(each, pairs)]
        return pairs

    def _wanted(
        self, original: Original, functions: list[Function], section: Section | None
    ) -> Wanted:
        known, names = original.known, [each.name for each in functions]
        at_home = not known or is_at_home(known, section, names, self.setting.profile.sections)
        asked_for = original.name in self.asked_for
        return Wanted(original.signature, known, at_home, bool(section), asked_for, original.source)

    def _chosen_among(self, functions: list[Function]) -> dict[str, Partner]:
        """The user's own pairs, by key, for each definition of the Python name."""
        by_name = {each.name: each for each in reversed(functions)}
        chosen = {}
        for name, partner in self.chosen.items():
            # One that is checked from memory is not among the port's functions.
            given = partner.function
            function = by_name.get(given.name) if given in self.functions else given
            named = [each for each in self.originals if each.name == name]
            if function and named:
                fitting = max(named, key=lambda x: can_take(function, x.signature, x.known))
                chosen[fitting.key] = replace(partner, function=function)
        return chosen

    def _pair(
        self,
        original: Original,
        function: Function,
        companions: Sequence[Function],
        section: Section | None,
    ) -> Pair:
        """In the port's section, or else in the original's, or else in the first that has it."""
        known = original.known
        options = [
            section,
            self._octave_sections.get(original.file),
            *self.setting.profile.sections,
        ]
        fitting = (each for each in options if each and known and each.has(known))
        return Pair(original, function, companions, next(fitting, section))

    def _pairs_for_repeats(self, pairs: Sequence[Pair]) -> Iterator[Pair]:
        """Octave needs a copy of a known function in each section, where Python imports one."""
        paired = {pair.original for pair in pairs}
        ported = {self._octave_sections.get(each.file) for each in paired}
        for original in self.originals:
            section = self._octave_sections.get(original.file)
            if original.known and original not in paired and section and section in ported:
                for pair in [each for each in pairs if each.original.known is original.known][:1]:
                    yield self._pair(original, pair.function, pair.companions, section)

    def _closest(self, key: str, function: Function, section: Section | None) -> Original:
        """Of the originals with this key, one that it can stand in for, in the likest folder."""
        named = [each for each in self.originals if each.key == key]
        if len(named) == 1:
            return named[0]
        ours = _words(function.file) - _words(key)
        return max(
            named,
            key=lambda each: (
                can_take(function, each.signature, each.known),
                bool(section) and self._octave_sections.get(each.file) is section,
                len(ours & _words(each.file)),
            ),
        )

    def callers(self, pair: Pair, prepared: Prepared) -> list[Caller]:
        known, around = pair.original.known, pair.function.surroundings
        attempt = functools.partial(self._attempt, pair)
        variants = known.variants(around, attempt) if known else [AS_OCTAVE]
        search = Search(
            prepared,
            variants,
            lambda: self._uses_matrices(pair),
            self._siblings(pair),
            {name: self._made_by(name) for name in _makers(prepared)},
        )
        return find_callers(search, pair.function, pair.companions)

    def _made_by(self, maker: str) -> dict[str, Any]:
        """The default options that one of the port's functions returns, as a `keys` mark asks."""
        for function in (each for each in self.functions if each.name == maker):
            (outcome,) = function.run([Call(())], self.setting.options.timeout, guarded=True)
            if not outcome.failed and isinstance(made := outcome.outputs[0], dict):
                return {
                    key: x.item() if isinstance(x, np.generic) else x for key, x in made.items()
                }
        raise Undecided(ERROR, f"Python: a mark names {maker}, but no {maker}() returns a dict")

    def _siblings(self, asking: Pair) -> dict[str, Function]:
        """Known ones only: elsewhere a parameter may share a function's name by chance."""
        if not asking.original.known:
            return {}
        names = {plain_name(each.name) for each in self.setting.profile.functions.values()}
        own = self._section_of.get(asking.function)
        return {
            each.name: each
            for section in (None, own)
            for each in self._by_section.get(section, ())
            if plain_name(each.name) in names
        }

    def _uses_matrices(self, asking: Pair) -> bool:
        """Whether another function agrees as np.matrix on its own evidence."""
        if not asking.original.known:  # finding inputs for a toolbox's others takes far too long
            return False
        others = [
            pair for pair in self._with_profile().pairs if pair.function is not asking.function
        ]
        others.sort(key=lambda pair: pair.section is not asking.section)
        found = (self._best(pair.original, pair.function, None) for pair in others[:10])
        return any(
            each and each.score == AGREES and MATRICES in each.convention.styles for each in found
        )

    def _rank(
        self, original: Original, function: Function, variants: tuple[Variant, ...] | None
    ) -> Ranked | None:
        """`variants` is None for any that may be right."""
        if variants is None:
            known = original.known
            variants = tuple(known.variants(function.surroundings, None)) if known else (AS_OCTAVE,)
        with contextlib.suppress(Undecided):
            if not function.description.problem:
                search = Search(original.prepared(function)[0], variants)
                return next(iter(search.rank(function, search.wanted)), None)
        return None

    def _with_profile(self) -> "Port":
        """Where one function is checked alone, the profile's stand in for its neighbours."""
        return (
            self._beside_profile if len(self.originals) == 1 and self.originals[0].known else self
        )

    @functools.cached_property
    def _beside_profile(self) -> "Port":
        with contextlib.suppress(OctaveMissing):
            theirs = originals.live(self.setting.profile.folder, self.setting).functions
            return replace(
                self,
                originals=[
                    *self.originals,
                    *(each for each in theirs if not self._has(each.key)),
                ],
            )
        return self

    def _neighbour(self, asking: Pair, key: str) -> Pair | None:
        """The pair for `key` in the same file, or else in the same section or in none."""
        own = self._section_of.get(asking.function)
        near = [
            pair
            for pair in self.pairs
            if pair.original.key == key
            and (not own or self._section_of.get(pair.function) in (own, None))
        ]
        return max(near, key=lambda pair: pair.function.file == asking.function.file, default=None)

    def _has(self, key: str) -> bool:
        return any(each.key == key for each in self.originals)

    def _attempt(self, asking: Pair, key: str, variants: Sequence[Variant]) -> Fit | None:
        port = self if self._has(key) else self._beside_profile
        pair = port._neighbour(asking, key)
        best = self._best(pair.original, pair.function, tuple(variants)) if pair else None
        if best is None:
            return None
        return Fit(best.convention.variant, best.score >= RIGHT_SHAPE, best.score == AGREES)


def _makers(prepared: Prepared) -> set[str]:
    names = (name for case in prepared.probes for name in case.form.arguments)
    return {marks_on(name, prepared.argument_marks).maker for name in names} - {""}


def _is_companion(function: Function, pairs: Sequence[Pair]) -> bool:
    return any(function.name == each.name for pair in pairs for each in pair.companions)


def _words(path: str) -> set[str]:
    """Those of a path, with ex1, ex_01 and exercise-1 all giving "1"."""
    words = (
        re.findall(r"[a-z]+|\d+", str(PurePosixPath(path).with_suffix("")).lower()) if path else []
    )
    return {word.lstrip("0") for word in words}
