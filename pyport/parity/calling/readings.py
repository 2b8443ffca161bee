"""The ways to find Octave's outputs in what a port returns."""

import ast
import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pyport.parity.calling.convention import unpacked
from pyport.parity.model.case import Case
from pyport.parity.model.outcome import Outcome
from pyport.parity.sides.python.editing import parse

MOST = 120
FEW = 8  # more outputs than this are read only in their own order


def readings(
    probes: Sequence[Case],
    names: Sequence[str],
    results: list[Outcome],
    wanted: Sequence[int],
    code: Sequence[str],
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
    is_several = isinstance(result, tuple) and (len(names) > 1 or not _hands_on_a_tuple(*code))
    if is_several or (len(names) > 1 and count > 1):
        choices = itertools.combinations(wanted[1:], max(min(count, len(wanted)) - 1, 0))
        for others in itertools.islice(choices, MOST):
            outputs = (wanted[0], *others)
            orders = itertools.permutations(range(count if count <= most else 0), len(outputs))
            for order in itertools.islice(orders, MOST if count <= FEW else 1):
                places = dict(zip(outputs, order, strict=True))
                if _keeps_like_outputs_in_order(probes, places, wanted, values):
                    yield True, places
    yield False, {wanted[0]: 0}


@functools.lru_cache(maxsize=256)
def _hands_on_a_tuple(*code: str) -> bool:
    """Whether a tuple can only have come whole from a library, as lstsq's does without its [0]."""

    def builds_one(node: ast.AST) -> bool:
        match node:
            case (
                ast.Return(ast.Tuple())
                | ast.Assign(value=ast.Tuple())
                | ast.Lambda(body=ast.Tuple())
            ):
                return True
            case ast.IfExp(body=one, orelse=other) | ast.BinOp(left=one, right=other):
                return isinstance(one, ast.Tuple) or isinstance(other, ast.Tuple)
            case ast.Call(ast.Name(name)):  # a named tuple, too
                return name == "tuple" or name.lstrip("_")[:1].isupper()
        return False

    return bool(code) and not any(builds_one(x) for text in code for x in ast.walk(parse(text)))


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
