"""The marks on arguments that are worth trying: for indices, options and turned matrices."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, replace

import numpy as np

from pyport.parity.calling.scoring import credit
from pyport.parity.explain.marking import Texts, marked
from pyport.parity.inputs.indices import index_mark, named_arrays
from pyport.parity.inputs.live_reference import Live
from pyport.parity.model.case import Case
from pyport.parity.model.marks import TRANSPOSED, marks_on
from pyport.parity.model.spec import plain_name
from pyport.parity.model.values import arrays_in
from pyport.parity.trial import Trial

Seen = Mapping[str, list[np.ndarray]]  # each argument's or field's values
MOST_TO_COMBINE, MOST_PASSES = 5, 2
MOST_COORDINATES = 6
FEW = 3  # of more possible indices than this, the choices are too many to try in turn


@dataclass(frozen=True)
class Possible:
    keyed: Texts  # the port cannot run without these, so every choice has them
    indices: Texts
    scalars: Set[str]
    turned: Texts

    def choices(self) -> Iterator[Texts]:
        indices = self.indices
        arrays = {name: text for name, text in indices.items() if name not in self.scalars}
        some = [indices, {}, arrays, self.turned]
        if len(indices) <= FEW:
            some += [{name: text} for name, text in indices.items()]
            some += [_without(indices, name) for name in indices]
        return (self.keyed | each for each in some)

    def needed(self, trial: Trial, cases: list[Case]) -> Texts:
        """With the fewest of the indices that do best on these cases."""
        caller = trial.caller

        def merit(texts: Texts) -> float:
            if caller.losses:  # a wrong index made it hang, and the next may too
                return -1
            marks = marked(trial.prepared, self.keyed | texts, {}).argument_marks
            parts = tuple(replace(part, marks=marks) for part in caller.parts)
            pairs = zip(cases, replace(caller, parts=parts).run(cases), strict=True)
            return sum(credit(trial.comparator, case, outcome) for case, outcome in pairs)

        choose = _best_of_all if len(self.indices) <= MOST_TO_COMBINE else _best_nearby
        return self.keyed | choose(self.indices, merit)


def _best_of_all(indices: Texts, merit: Callable[[Texts], float]) -> Texts:
    counts = range(len(indices) + 1)
    fewest_first = (dict(x) for n in counts for x in itertools.combinations(indices.items(), n))
    return max(fewest_first, key=merit)


def _best_nearby(indices: Texts, merit: Callable[[Texts], float]) -> Texts:
    """From all of them, by taking out or putting back one at a time."""
    kept, best = indices, merit(indices)
    for _ in range(MOST_PASSES):
        before = kept
        for name in indices:
            other = {x: text for x, text in indices.items() if (x in kept) != (x == name)}
            if ((own := merit(other)), -len(other)) > (best, -len(kept)):
                kept, best = other, own
        if kept == before:
            break
    return kept


def possible(trial: Trial) -> Possible:
    seen: dict[str, list[np.ndarray]] = {}
    for name, value in (x for case in trial.prepared.probes for x in named_arrays(case)):
        if not marks_on(name, trial.caller.main.marks).text:
            seen.setdefault(name, []).append(value)
    keyed = _keyed(trial, seen)
    seen = {name: values for name, values in seen.items() if name not in keyed}
    return Possible(
        keyed,
        _indices(seen, trial.prepared.probes),
        {name for name, values in seen.items() if values[0].size == 1},
        {name: TRANSPOSED for name, values in seen.items() if _is_list_of_points(values)},
    )


def _indices(seen: Seen, probes: list[Case]) -> Texts:
    """Real calls show it best, since a variation may stray past the end of what is indexed."""
    vouched: dict[str, list[np.ndarray]] = {}
    for name, value in (each for case in probes if case.label for each in named_arrays(case)):
        vouched.setdefault(name, []).append(value)
    sides = tuple((case.args, case.answer.outputs) for case in probes)
    longest = max((max(value.shape) for value in arrays_in(sides)), default=0)
    arrays = {name: vouched.get(name, values) for name, values in seen.items()}
    return {
        name: text
        for name, values in arrays.items()
        if not all(value.size > 1 and (value == 1).all() for value in values)  # a starting point
        and (text := index_mark(values, 1, longest))
    }


def _without(texts: Texts, name: str) -> Texts:
    return {key: text for key, text in texts.items() if key != name}


def _is_list_of_points(values: list[np.ndarray]) -> bool:
    """As a 3 x n matrix is, which many ports take as n x 3."""
    if any(value.ndim != 2 or 1 in value.shape for value in values):
        return False
    lengths = [{value.shape[axis] for value in values} for axis in (0, 1)]
    fixed = [min(each) for each in lengths if len(each) == 1]
    return len(fixed) == 1 and fixed[0] <= MOST_COORDINATES


def _keyed(trial: Trial, seen: Seen) -> Texts:
    """For each vector that the port subscripts with text, as when options became a dict."""
    reference, main = trial.reference, trial.caller.main
    if not isinstance(reference, Live):
        return {}
    header, found = reference.signature.arguments, Texts()
    octave, python = "\n".join(reference.function.sources()), main.function.description.code
    for parameter, place in main.sources:
        name = header[place] if isinstance(place, int) and place < len(header) else ""
        if name in seen and (mark := _keys(name, octave, parameter, "\n".join(python))):
            found[name] = mark
    return found


def _keys(argument: str, octave: str, parameter: str, python: str) -> str:
    """A key goes with the element that Octave names alike, or reads into a like-named variable."""
    target = r"(?:(\w+)\s*=\s*)?"
    elements = re.findall(rf"{target}\b{re.escape(argument)}\((\d+)\)(.*)", octave)
    reads = re.findall(rf"{target}\b{re.escape(parameter)}(?:\[|\.get\()['\"](\w+)['\"]", python)
    places: dict[str, str] = {}
    for variable, key in reads:
        names = {plain_name(variable), plain_name(key)} - {""}
        commented = [place for _, place, rest in elements if key in re.findall(r"\w+", rest)]
        alike = [place for own, place, _ in elements if plain_name(own) in names]
        for place in [*commented, *alike][:1]:
            places.setdefault(key, place)
    if not places:
        return ""
    mark = f"keys {' '.join(f'{key}={place}' for key, place in places.items())}"
    maker = re.search(rf"\b{re.escape(parameter)} = (?!dict\b)(\w+)\(", python)
    return (
        f"{mark} over {maker[1]}" if maker and places.keys() < {key for _, key in reads} else mark
    )
