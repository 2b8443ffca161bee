"""The contracts for one reading of a function's arguments: one for each kind of values."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pyport.parity.inputs import hunt, roles
from pyport.parity.inputs.contract_reader import read_contract
from pyport.parity.inputs.draft import Draft, Random
from pyport.parity.inputs.edges import Recipe
from pyport.parity.inputs.roles import Role
from pyport.parity.model.case import Edge
from pyport.parity.model.contract import Contract, Form
from pyport.parity.sides.octave.function import OctaveFunction

_SIZES = {"n": "6..11"}
SPAN = "{span}"  # stands for the range of one kind of input
INCREASING = "positive numbers along an increasing axis"
_CLAUSES = {
    Role.ROTATION: "3 3, -1..1, rotation",
    Role.MOTION: "4 4, -3..3, rigid transform",
    Role.BITS: "n 1, whole 0..1",
    Role.SWITCH: "one of 0 1",
    Role.COVARIANCE: "n n, positive definite",
    Role.SQUARE: "n n, {span}",
    Role.PAGES: "n n k, {span}",
    Role.MATRIX: "n k, {span}",
    Role.LABELS: "n 1, labels 1..3",
    Role.VECTOR: "n 1, {span}",
    Role.COUNT: "whole 2..4",
    Role.INDEX: "index 1..n",
    Role.SHARE: "0.1..0.9",
    Role.REAL: "0.2..2.5",
}
_NOUNS = {
    Role.REAL: "a number",
    Role.SHARE: "a number",
    Role.COUNT: "a count",
    Role.INDEX: "an index",
    Role.LABELS: "labels",
    Role.VECTOR: "a vector",
    Role.BITS: "zeros and ones",
    Role.SWITCH: "a switch",
}
Reading = tuple[Role | str, ...]  # for each argument: its role, or else its clause in a contract


@dataclass(frozen=True)
class Guess:
    kind: str
    contract: Contract


@functools.lru_cache(maxsize=256)
def described(function: OctaveFunction, name: str, place: int) -> str:
    """What the help says of an argument, under its own name or one that a sample call gives it."""
    text = roles.help_text(function.source)
    names = [name, *roles.names_in_help(function.name, place, text)]
    said = (read(each, text) for read in (roles.description, roles.mention) for each in names)
    return next(filter(None, said), "")


def clause_of(role: Role | str) -> str:
    return role if isinstance(role, str) else _CLAUSES.get(role, "")


def kinds(
    function: OctaveFunction, header: Sequence[str], reading: Reading, name_roles: bool
) -> list[Guess]:
    pairs = list(zip(header, reading, strict=False))
    what = ", ".join(
        f"{name} {_NOUNS.get(role, 'a matrix')}" for name, role in pairs if isinstance(role, Role)
    )
    flavours, found = _flavours(function, pairs), []
    for flavour, clause in flavours.items():
        span = "0.1..1" if Role.NETWORK in reading else clause
        arguments = {
            name: clause
            if role is Role.NETWORK
            else _argument(function, name, place, role, span, flavour == INCREASING)
            for place, (name, role) in enumerate(pairs)
        }
        sized = any(
            re.search(r"\bn\b", text)
            for text in arguments.values()
            if not text.startswith("one of")
        )
        table = {
            "arguments": {
                f"{name}_" if name in "nk" else name: text for name, text in arguments.items()
            },
            "sizes": _SIZES if sized else {},
        }
        contract = read_contract(table, "a guess")
        forms = tuple(replace(form, held=frozenset()) for form in contract.forms)
        examples = max(100 // len(flavours), 30)
        contract = replace(
            contract,
            forms=forms,
            inferred=True,
            edges=hunt.NAMES,
            own_edges=tuple(_thresholds_met(forms[0], function.source)),
            examples=examples,
        )
        found.append(Guess(f"{flavour}, with {what}" if name_roles else flavour, contract))
    return found


def _thresholds_met(form: Form, source: str) -> Iterator[Recipe]:
    """Where the code compares a number with an array, < and <= part only if the two meet."""
    arrays = [i for i, spec in enumerate(form.specs) if spec.free and spec.layout != "scalar"]
    for place, spec in enumerate(form.specs if arrays else ()):
        name = re.escape(spec.name)
        is_real = spec.free and spec.layout == "scalar" and not spec.whole
        if is_real and re.search(rf"[<>]=? {name}\b|\b{name} [<>]=? [a-zA-Z]", roles.body(source)):
            edge = Edge(f"{spec.name} met exactly", "a threshold is often one of the values")
            yield Recipe(edge, functools.partial(_met, form, place, arrays), 6)


def _met(form: Form, place: int, arrays: list[int], draft: Draft, random: Random) -> Draft | None:
    if len(draft.values) != len(form.specs):
        return None
    values = np.real(draft.values[random.choice(arrays)])
    low, high = form.specs[place].range_for(draft.sizes)
    inside = values[(low <= values) & (values <= high)]
    return (
        draft.with_value(place, np.full((1, 1), random.choice(inside), float))
        if inside.size
        else None
    )


def _flavours(function: OctaveFunction, pairs: Sequence[tuple[str, Role | str]]) -> dict[str, str]:
    """The name of each kind, with its span, or its whole clause for a network."""
    words = [described(function, name, place) for place, (name, _) in enumerate(pairs)]
    for (_, role), own in zip(pairs, words, strict=True):
        if role is Role.NETWORK:
            return _networks(own, roles.help_text(function.source).lower())
    if not any(SPAN in clause_of(role) for _, role in pairs):
        return {"numbers": ""}
    flavours = {"positive numbers": "0.1..3", "numbers of both signs": "-3..3"}
    if any(roles.may_be_complex(name, function.source) for name, _ in pairs):
        flavours["complex numbers"] = "-3..3, complex"
    if any(
        role is Role.VECTOR and roles.may_be_axis(name, own, function.source)
        for (name, role), own in zip(pairs, words, strict=True)
    ):
        flavours[INCREASING] = "0.1..3"
    return flavours


def _argument(
    function: OctaveFunction, name: str, place: int, role: Role | str, span: str, increasing: bool
) -> str:
    """Its clause in one kind. What the help says of its range and order holds in every kind."""
    words = described(function, name, place)
    stated = roles.stated_range(words)
    if not roles.may_be_complex(name, function.source):
        span = span.removesuffix(", complex")
    if stated and role in (Role.REAL, Role.SHARE):
        return stated
    clause = clause_of(role).replace(SPAN, stated or span)
    on_axis = increasing and roles.may_be_axis(name, words, function.source)
    if role is Role.VECTOR and "complex" not in clause and (on_axis or roles.is_increasing(words)):
        return f"{clause}, sorted, distinct"
    return clause


def _networks(words: str, help_text: str) -> dict[str, str]:
    """As narrow as the argument's description says, or else the first line of the help."""

    def allowed(first: str, second: str) -> list[bool]:
        for text in (words, help_text.strip().partition("\n")[0]):
            if found := [
                is_first
                for is_first, word in ((True, first), (False, second))
                if re.search(word, text)
            ]:
                return found
        return [True, False]

    signed = re.search(
        r"signed|negative weights|positive and negative", f"{words} {help_text[:600]}"
    )
    kinds = {}
    for symmetric in allowed(r"undirected|\bsymmetric", r"\bdirected|asymmetric"):
        for weighted in allowed(r"\bweight|length|distance", r"binary|unweighted"):
            values = ("-1..1" if signed else "0.05..1") if weighted else "whole 0..1"
            name = (
                f"{'symmetric' if symmetric else 'directed'} "
                f"{'weighted' if weighted else 'binary'} matrices"
            )
            kinds[name] = (
                f"n n, {values}, may be 0, zero diagonal{', symmetric' if symmetric else ''}"
            )
    return kinds
