"""Contracts for a function that nothing calls, one for each kind of input that may be right.

A guess can be outside the function's domain, so the verdict weighs the kinds against each other.
"""

import contextlib
import itertools
import json
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from pyport.parity.inputs import generate, questions, roles, shapes
from pyport.parity.inputs.kinds import SPAN, Guess, Reading, clause_of, described, kinds
from pyport.parity.inputs.plans import Plan, random_from
from pyport.parity.inputs.probing import NEEDS_DRIVER, RANDOM, NoInputs
from pyport.parity.inputs.roles import Role
from pyport.parity.model.case import Case
from pyport.parity.model.contract import Contract
from pyport.parity.model.hints import Question, Topic
from pyport.parity.model.options import Options
from pyport.parity.model.outcome import Call, Outcome, Status
from pyport.parity.model.result import ERROR, Undecided
from pyport.parity.model.spec import Spec, evaluate, parse, plain_name
from pyport.parity.model.values import is_numeric, is_whole
from pyport.parity.sides.octave import tokens
from pyport.parity.sides.octave.function import OctaveFunction
from pyport.parity.sides.python.functions import Function
from pyport.parity.sides.python.messages import Parameter

MOST_TRIES, MOST_READINGS, MOST_OTHERS = 60, 2, 12
PATIENCE = 0.3  # the share of the time limit that a guess gets; they are small
_OF_THEIR_OWN_SHAPE = (
    Role.NETWORK,
    Role.ROTATION,
    Role.MOTION,
    Role.COVARIANCE,
    Role.PAGES,
    Role.LABELS,
)
_ROW = f"1 n, {SPAN}"
_OTHER_SHAPES = [_ROW, *(f"{shape}, {SPAN}" for shape in ("3 1", "3 3", "n 3", "6 1"))]
# What one argument may be, and whether something speaks for the first.
Choices = tuple[Sequence[Role | str], bool]


def guesses(function: OctaveFunction, partner: Function, options: Options) -> list[Guess]:
    """Raises NoInputs where guessing would not be safe."""
    port = partner.description
    if risky := sorted({*function.risky_calls(), *port.risky_calls}):
        raise NoInputs(f"its code names {', '.join(risky)}; {NEEDS_DRIVER}")
    if any(tokens.called(source) & {*RANDOM.split()} for source in function.sources()):
        raise NoInputs(
            "it draws random numbers, so its result changes between identical calls, and a guess "
            "on which it does not would show little. Pass them in as arguments, or give --driver"
        )
    header = _header(function, partner)
    choices = [_choices(place, name, function, partner) for place, name in enumerate(header)]
    required = sum(each.required for each in port.parameters or ()) or min(len(header), 1)
    # Optional arguments are left out if Octave allows it. The hunt for unrun lines passes them.
    for count in range(min(required, len(header)), len(header) + 1):
        readings = _likeliest(choices[:count])
        if answered := _answered(function, header, readings, options):
            sure = [place for place in range(count) if choices[place][1]]
            alike = [
                each
                for each in answered
                if all(each[place] == answered[0][place] for place in sure)
            ]
            chosen = alike[:MOST_READINGS]
            chosen += _answered(function, header, _as_numbers(chosen[0]), options)
            chosen += _that_the_port_takes(function, partner, header, chosen, readings, options)
            return [
                _with_optional(guess, header[count:], choices[count:])
                for each in chosen
                for guess in kinds(function, header, each, len(chosen) > 1)
            ]
    return kinds(function, header, tuple(each[0] for each, _ in choices), False)[
        :1
    ]  # to show the error


def _as_numbers(reading: Reading) -> list[Reading]:
    """Code that is meant for numbers may take rows beside columns by chance, as products."""
    if not (Role.VECTOR in reading and _ROW in reading):
        return []
    return [tuple(Role.REAL if each in (Role.VECTOR, _ROW) else each for each in reading)]


def _that_the_port_takes(
    function: OctaveFunction,
    partner: Function,
    header: Sequence[str],
    chosen: Sequence[Reading],
    readings: Sequence[Reading],
    options: Options,
) -> list[Reading]:
    """Other readings, if the port raises on the `chosen` and no words vouch for those.

    Octave answers much that its author never meant, such as a matrix in place of a vector.
    """

    def takes(reading: Reading) -> bool:
        case = _sample(kinds(function, header, reading, False)[0].contract)
        calls = (
            [Call(tuple(_roughly(x, flat) for x in case.args)) for flat in (True, False)]
            if case
            else []
        )
        outcomes = partner.run(calls, PATIENCE * options.timeout, guarded=True) if calls else []
        return any(each.status is not Status.RAISED for each in outcomes)

    if any(map(takes, chosen)):
        return []
    told = [
        place
        for place, name in enumerate(header[: len(chosen[0])])
        if roles.told(_words(place, name, function, partner))
    ]
    others = [
        each
        for each in readings
        if each not in chosen
        and all(each[place] == chosen[0][place] for place in told)
        and sum(map(_is_array, each)) >= min(sum(map(_is_array, chosen[0])), 1)
    ]
    with contextlib.suppress(Undecided):  # the first reading stands by itself
        answered = _answered(function, header, others[:MOST_OTHERS], options, all_of_them=True)
        return [*itertools.islice(filter(takes, answered), MOST_READINGS)]
    return []


def _is_array(role: Role | str) -> bool:
    return role in roles.ARRAYS or SPAN in clause_of(role)


def _roughly(value: Any, flat: bool) -> Any:
    """An argument as a port is likely to want it. The search for its convention comes later."""
    if not is_numeric(value):
        return value
    if value.size == 1:
        return int(value.item()) if value.dtype == float and is_whole(value) else value.item()
    return value.ravel() if flat and 1 in value.shape else value


def _likeliest(choices: Sequence[Choices]) -> list[Reading]:
    """By the sum of each argument's rank."""
    best: list[tuple[int, Reading]] = [(0, ())]
    for options, _ in choices:
        longer = (
            (cost + rank, (*reading, option))
            for cost, reading in best
            for rank, option in enumerate(options)
        )
        best = sorted(longer, key=lambda each: each[0])[:MOST_TRIES]
    return [reading for _, reading in best]


def _header(function: OctaveFunction, partner: Function) -> list[str]:
    """The names of its arguments. Only the port says what those in varargin are."""
    header = [name for name in function.signature.arguments if name != "varargin"]
    if "varargin" not in function.signature.arguments:
        return header
    required = [each.name for each in partner.description.parameters or () if each.required]
    return header + required[len(header) :]


def _with_optional(guess: Guess, names: Sequence[str], choices: Sequence[Choices]) -> Guess:
    """With the vectors that may be passed beside one of its own, as weights are."""
    (form,) = guess.contract.forms
    has_vector = any(spec.shape == ("n", "1") and not spec.whole for spec in form.specs)
    optional: list[Spec] = [
        parse(name, clause_of(Role.VECTOR).replace(SPAN, "0.1..3"))
        for name, (likely, sure) in zip(names, choices, strict=True)
        if has_vector and sure and likely[0] in (Role.VECTOR, Role.MATRIX)
    ]
    forms = (replace(form, optional=tuple(optional)),)
    return replace(guess, contract=replace(guess.contract, forms=forms))


def _parameter(place: int, name: str, partner: Function) -> Parameter | None:
    parameters = partner.description.parameters or ()
    named = [each for each in parameters if plain_name(each.name) == plain_name(name)]
    return next(iter(named or parameters[place : place + 1]), None)


def _words(place: int, name: str, function: OctaveFunction, partner: Function) -> str:
    """What the help says of an argument, and if that gives it no role, the port's docstring."""
    parameter, own = _parameter(place, name, partner), described(function, name, place)
    ported = roles.description(parameter.name if parameter else name, partner.description.doc)
    return own if roles.told(own) else f"{own} {ported}".strip()


def _choices(place: int, name: str, function: OctaveFunction, partner: Function) -> Choices:
    port, parameter = partner.description, _parameter(place, name, partner)
    words = _words(place, name, function, partner)
    if roles.is_path(name, words):
        raise NoInputs(f"its argument {name} looks like a path; {NEEDS_DRIVER}")
    asked = questions.in_octave([function.source], function.signature.arguments).questions
    asked = tuple(each for each in asked if each.direct and each.places == {place})
    own = [x.constant for x in asked if x.equality and x.topic in (Topic.TEXT, Topic.VALUE)]
    default = parameter.value if parameter else None
    likely, sure = roles.roles(name, words, parameter, function.source, "".join(port.code[:1]))
    if texts := [each for each in [*own, default] if isinstance(each, str)]:
        return [f"one of {' '.join(map(json.dumps, dict.fromkeys(texts)))}"], True
    numbers = [
        each for each in [*own, default] if isinstance(each, int | float) and math.isfinite(each)
    ]
    if (default is not None or len({*own}) > 1) and numbers and likely[0] not in roles.ARRAYS:
        listed = dict.fromkeys(int(each) if each == int(each) else each for each in numbers)
        return [f"one of {' '.join(map(str, listed))}"], True
    text, body = roles.help_text(function.source), roles.body(function.source)
    fixed = shapes.fixed_shapes(name, words, text, body, asked)
    sized = [f"{rows} {columns}, {SPAN}" for rows, columns in fixed]
    if likely[0] in _OF_THEIR_OWN_SHAPE:
        sized = []
    last = _OTHER_SHAPES if likely[0] in roles.ARRAYS else _between_limits(asked)
    return list(dict.fromkeys([*sized, likely[0], *last[:1], *likely[1:], *last[1:]])), bool(
        sure or sized
    )


def _between_limits(asked: Sequence[Question]) -> list[str]:
    """For a number that must lie in a range, as `if U < 5 || U > 12` insists."""
    limits = {float(x.constant) for x in asked if x.topic is Topic.VALUE and not x.equality}
    low, high = min(limits, default=0), max(limits, default=0)
    return [f"{low}..{high if high > low else 2 * high}"] if high > 0 else []


def _answered(
    function: OctaveFunction,
    header: Sequence[str],
    readings: Sequence[Reading],
    options: Options,
    all_of_them: bool = False,
) -> list[Reading]:
    """Those for which Octave answers one input of some kind."""
    tries = (
        (reading, case)
        for reading in readings
        for guess in _first_and_last(kinds(function, header, reading, False))
        if (case := _sample(guess.contract))
    )
    # A wild guess may hang, so the likeliest go by themselves.
    for count in [None] if all_of_them else [2, None]:
        some = list(itertools.islice(tries, count))
        calls = [Call(case.args) for _, case in some]
        outcomes = function.run(calls, PATIENCE * options.timeout, guarded=True) if calls else []
        if found := [
            reading
            for (reading, _), outcome in zip(some, outcomes, strict=True)
            if not outcome.failed
        ]:
            return list(dict.fromkeys(found))
        for outcome in outcomes:
            if outcome.status not in (Status.RAISED, Status.SINGULAR, Status.SKIPPED):
                raise _unanswered(outcome)
    return []


def _first_and_last(found: list[Guess]) -> list[Guess]:
    """Those between them differ from the first too little to be answered where it is not."""
    return found[:1] + found[2:][-1:]


def _unanswered(outcome: Outcome) -> Undecided:
    if outcome.status is Status.UNUSABLE:
        return Undecided(ERROR, f"Octave: {outcome.message}")
    if outcome.status is Status.STOPPED:
        return NoInputs(f"Octave {outcome.message}; {NEEDS_DRIVER}")
    return NoInputs(
        "Octave did not come back from a guessed input; give --driver a script that calls it"
    )


def _sample(contract: Contract) -> Case | None:
    (form,) = contract.forms
    sizes = {name: int(evaluate(high, {})) for name, (_, high) in form.ranges.items()}
    picks = {spec.name: spec.choices[0] for spec in form.specs if spec.choices}
    return generate.fill(Plan(form, sizes, picks, frozenset(), b""), random_from("guess")).finish()
