"""The ways to find Octave's outputs in what a port returns."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pyport.parity.calling.convention import unpacked
from pyport.parity.model.case import Case
from pyport.parity.model.outcome import Outcome

MOST = 120
FEW = 8  # more outputs than this are read only in their own order


def readings(
    probes: Sequence[Case], names: Sequence[str], results: list[Outcome], wanted: Sequence[int]
) -> Iterator[tuple[bool, dict[int, int]]]:
    """Ways to find Octave's outputs in a result. Each compares as many as there are."""
    result = next((each.outputs[0] for each in results if not each.failed), None)
    count = len(values := unpacked(result, names))
    # A list or an array is more often one value, so it has to be about the right length.
    most = (
        max(FEW, len(names) + 2)
        if isinstance(result, tuple)
        else len(names) + 2 * isinstance(result, list | dict)
    )
    if isinstance(result, tuple) or (len(names) > 1 and count > 1):
        choices = itertools.combinations(wanted[1:], max(min(count, len(wanted)) - 1, 0))
        for others in itertools.islice(choices, MOST):
            outputs = (wanted[0], *others)
            orders = itertools.permutations(range(count if count <= most else 0), len(outputs))
            for order in itertools.islice(orders, MOST if count <= FEW else 1):
                places = dict(zip(outputs, order, strict=True))
                if _keeps_like_outputs_in_order(probes, places, wanted, values):
                    yield True, places
    yield False, {wanted[0]: 0}


def _keeps_like_outputs_in_order(
    probes: Sequence[Case], places: dict[int, int], wanted: Sequence[int], values: list[Any]
) -> bool:
    """Among outputs of one shape, on either side, none is swapped and none is passed over."""

    def shapes(output: int) -> list[Any]:
        return [_extent(case.answer.outputs[output]) for case in probes]

    for output, place in places.items():
        earlier = [each for each in wanted if each < output and shapes(each) == shapes(output)]
        if any(places.get(each, place) >= place for each in earlier):
            return False
        skipped = {*range(place)} - {*places.values()}
        if any(_extent(values[each]) == _extent(values[place]) for each in skipped):
            return False
    return True


def _extent(value: Any) -> Any:
    """A value's shape, whichever way it lies."""
    if isinstance(value, str | dict) or value is None:
        return type(value)
    shape = (len(value),) if isinstance(value, list | tuple) else np.shape(value)
    return sorted(size for size in shape if size != 1)
