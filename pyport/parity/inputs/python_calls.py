"""Turns the calls that a port's own tests and examples make into calls of the Octave function."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pyport.errors import InputError
from pyport.parity.inputs import questions
from pyport.parity.inputs.draft import from_strategy
from pyport.parity.inputs.indices import index_mark
from pyport.parity.model.case import RealCall
from pyport.parity.model.hints import Topic
from pyport.parity.model.marks import TRANSPOSED, Marks, marks_on, read_marks
from pyport.parity.model.outcome import Call
from pyport.parity.model.spec import plain_name
from pyport.parity.model.values import arrays_in, canonical, is_numeric
from pyport.parity.sides.octave.function import OctaveFunction
from pyport.parity.sides.python.functions import Function
from pyport.parity.sides.python.messages import PythonCall

SAMPLE = 6


def for_octave(
    calls: Sequence[PythonCall],
    function: OctaveFunction,
    partner: Function,
    marks: Mapping[str, Marks],
    timeout: float,
) -> list[RealCall]:
    """Python does not say which way a vector lies, or where indices start. So each way is tried,
    and the one that Octave answers most is taken. That only makes inputs: the port gets them as
    ever."""
    ordered = [
        (call.label, args)
        for call in calls
        if (args := _in_order(call, function, partner)) is not None
    ]
    ways = [
        [
            RealCall(label, tuple(_converted(*arg, flat, marks, raised) for arg in args), 0)
            for label, args in ordered
        ]
        for raised in (False, True)
        for flat in ((-1, 1), (1, -1))
    ]

    def merit(way: Sequence[RealCall]) -> tuple[int, int]:
        outcomes = function.run([Call(call.args) for call in way[:SAMPLE]], timeout, guarded=True)
        answers = tuple(each.outputs for each in outcomes if not each.failed)
        # A row where a column belongs often broadcasts to a larger result.
        return len(answers), -sum(array.size for array in arrays_in(answers))

    best, most = ways[0], (-1, 0)
    pairs = [ways[2:]] if any(map(_has_axis_0, ordered)) else [ways[:2], ways[2:]]
    for pair in pairs if ordered else ():
        merits = [merit(way) for way in pair]
        if max(merits)[0] > most[0]:
            best, most = pair[merits.index(max(merits))], max(merits)
        if most[0] == min(len(ordered), SAMPLE):
            break
    return best


def _has_axis_0(call: tuple[str, list[tuple[str, Any]]]) -> bool:
    """Octave has no dimension 0, even where it answers for one."""
    return any(name == "dim" and np.isscalar(value) and value == 0 for name, value in call[1])


def _in_order(
    call: PythonCall, function: OctaveFunction, partner: Function
) -> list[tuple[str, Any]] | None:
    """By Octave's names. None if the call uses an option that Octave's function does not have."""
    header = [name for name in function.signature.arguments if name != "varargin"]
    parameters = partner.description.parameters or ()
    places = {plain_name(name): i for i, name in enumerate(header)}
    # An option of another name and type, as pt=True is for 'ptmp', does not mean the same.
    takes_text = _text_places(function)
    by_place: dict[int, Any] = {}
    for i, parameter in enumerate(parameters):
        given = call.arguments.get(parameter.name)
        in_line = len(parameters) == len(header) and (isinstance(given, str) or i not in takes_text)
        takes_its_place = i < len(header) and (parameter.required or in_line)
        place = places.get(plain_name(parameter.name), i if takes_its_place else None)
        is_default = given is None or (np.isscalar(given) and given == parameter.value)
        if place is None and not is_default:
            return None
        if place is not None and given is not None:
            by_place[place] = given
    try:
        args = [
            (name, by_place.get(i, np.zeros((0, 0))))
            for i, name in enumerate(header[: max(by_place, default=-1) + 1])
        ]
        return (
            args if parameters and all(canonical(value) is not None for _, value in args) else None
        )
    except InputError:  # such as None inside a dict
        return None


@functools.lru_cache(maxsize=16)
def _text_places(function: OctaveFunction) -> set[int | str]:
    hints = questions.in_octave([function.source], function.signature.arguments)
    return hints.about(Topic.TEXT) | {at for at, value in hints.defaults if isinstance(value, str)}


def _converted(
    name: str, value: Any, flat: tuple[int, int], marks: Mapping[str, Marks], raised: bool
) -> Any:
    if isinstance(value, dict):
        return {
            key: _converted(f"{name}.{key}", item, flat, marks, raised)
            for key, item in value.items()
        }
    converted = from_strategy(value)
    if not is_numeric(converted):
        return converted
    converted = converted.reshape(flat) if np.ndim(value) == 1 else converted
    own = marks_on(name, marks)
    if TRANSPOSED in own.words and np.ndim(value) > 1:
        converted = converted.T
    if raised and not own.zero_based and (text := index_mark([converted], 0, 10**6)):
        own = read_marks(text)
    return converted + own.lowered(converted) if own.zero_based else converted
