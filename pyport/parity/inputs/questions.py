"""Reads source in either language for what it asks about its arguments.

It works on tokens, and follows a value through plain assignments. It only suggests inputs, so a
wrong reading costs an example and never a verdict.
"""

import contextlib
import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pyport.errors import InputError
from pyport.parity.inputs.expressions import (
    BOUNDARIES,
    CLOSERS,
    COMPARISONS,
    OPENERS,
    Tokens,
    bracketed,
    depths,
    operand,
    python_tokens,
    split,
)
from pyport.parity.model.hints import Hints, Question, Topic
from pyport.parity.model.spec import evaluate, names_in
from pyport.parity.sides.octave.tokens import tokens

_SIZES = {"size", "numel", "length", "rows", "columns", "len", "shape"}
# These hand on an argument's values, or their sizes, in a form that a constant can be put in.
_PASSING_ON = (
    "abs fabs double float int real lower upper strip strtrim char any all np numpy math array "
    "asarray atleast_1d atleast_2d ravel flatten copy enumerate min max"
)
_NEUTRAL = {*_PASSING_ON.split()}
_SIGN_TESTS = {"abs", "fabs", "sign", "fix", "trunc", "rem", "fmod"}
_LIMITERS = {"min", "max", "minimum", "maximum", "fmin", "fmax", "clip"}
_WRAPPERS = {
    "floor",
    "ceil",
    "round",
    "fix",
    "mod",
    "rem",
    "fmod",
    "uint8",
    "int8",
    "uint16",
    "int16",
    "interp1",
}
_TEXT_TESTS = {"strcmp", "strcmpi", "strncmp", "strncmpi", "isequal", "ismember", "validatestring"}
_TESTS = {
    Topic.EMPTY: "isempty",
    Topic.SQUARE: "issquare",
    Topic.ORDER: "sort sortrows argsort sorted unique setdiff union intersect setxor",
    Topic.NAN: (
        "isnan isna isfinite omitnan nanmean nansum nanmax nanmin nanstd nanmedian nan_to_num"
    ),
    Topic.INF: "isinf isfinite",
}


@dataclass(frozen=True)
class _Origin:
    """Where an expression's value comes from."""

    places: frozenset[int]
    direct: bool = False
    is_size: bool = False
    member: str = ""


def in_octave(sources: Sequence[str], arguments: Sequence[str]) -> Hints:
    """`sources` are the function's and then its helpers'."""
    own = {name: frozenset([i]) for i, name in enumerate(arguments)}
    if "varargin" in own:
        own["varargin"] = frozenset(range(len(arguments) - 1, len(arguments) + 20))
    return _read([tokens(source) for source in sources], own, {})


def in_python(
    sources: Sequence[str], places: Mapping[str, int], numbers: Mapping[str, float]
) -> Hints:
    """`places` gives the Octave argument that each parameter takes."""
    own = {name: frozenset([place]) for name, place in places.items()}
    return _read([python_tokens(source) for source in sources], own, numbers)


def _read(
    sources: Sequence[Tokens], arguments: Mapping[str, frozenset[int]], numbers: Mapping[str, float]
) -> Hints:
    every = [token for source in sources for token in source]
    hints = Hints(
        names=frozenset(each.text for each in every if each.kind in ("name", "symbol")),
        texts=frozenset(each.text for each in every if each.kind == "text"),
        numbers=frozenset(
            float(each.text) for each in every if re.fullmatch(r"\d+\.?\d*", each.text)
        ),
        divisors=frozenset(
            int(number.text)
            for sign, number in itertools.pairwise(every)
            if sign.text in ("/", "./", "//", "%") and number.kind == "number"
            if number.text.isdecimal() and int(number.text) > 1
        ),
    )
    own = {name: _Origin(places, direct=True) for name, places in arguments.items()}
    for i, source in enumerate(sources):
        reader = _Reader({} if i else own, {"pi": math.pi, "eps": 2.0**-52, **numbers})
        for statement in filter(None, split(source, {"\n", ";"})):
            reader.read(statement)
        found = (tuple(reader.questions), frozenset[str](), frozenset(reader.subscripts))
        hints |= Hints(*found, tuple(reader.defaults), frozenset(reader.measured))
    return hints


@dataclass
class _Reader:
    origins: dict[str, _Origin]
    numbers: dict[str, float]
    questions: list[Question] = field(default_factory=list)
    subscripts: set[tuple[int, int]] = field(default_factory=set)
    defaults: list[tuple[int | str, Any]] = field(default_factory=list)
    measured: set[int] = field(default_factory=set)
    switch: Tokens = ()

    def __post_init__(self) -> None:
        self.given = dict(self.origins)  # the arguments, whatever is later assigned to them

    def read(self, statement: Tokens) -> None:
        first, rest = statement[0].text, statement[1:]
        if first in ("function", "def"):
            *header, body = split(statement, {":"})[:2]  # which may be on the same line
            return self.read(body) if header and body else None
        if first in ("switch", "match"):
            self.switch = rest
        elif first == "case":
            for label in rest:
                self._ask(self.switch, self._constant([label]), equality=True)
        elif first in ("if", "elif", "elseif"):
            for term in split(split(rest, {","})[0], BOUNDARIES - COMPARISONS):
                if len(term) == 1:  # a switch that is tested by itself, as in `if flag`
                    self._ask(term, 0.0, equality=True)
        for at, (token, following) in enumerate(itertools.pairwise(statement)):
            if token.kind == "symbol" and token.text in COMPARISONS:
                self._compared(statement, at)
            elif token.kind == "name" and following.text == "(":
                self._called(token.text, bracketed(statement, at + 1))
        self._looked_up(statement)
        self._paired(statement)
        self._jumps(statement)
        one_line_block = first in ("if", "elseif", "else", "for")
        for clause in split(statement, {","}) if one_line_block else [statement]:
            self._assigned(clause)

    def _note(self, topic: Topic, subject: Tokens, constant: float | str = 0.0) -> None:
        if (origin := self._origin(subject)) and not origin.is_size:
            question = Question(topic, origin.places, origin.direct, constant, member=origin.member)
            self.questions.append(question)

    def _limited(self, subject: Tokens, limit: Tokens) -> None:
        self._note(Topic.LIMIT, subject)
        if limit and limit[0].text == "-":
            self._note(Topic.SIGN, subject)

    def _compared(self, statement: Tokens, at: int) -> None:
        left = operand(reversed(statement[:at]), CLOSERS, OPENERS)[::-1]
        right = operand(statement[at + 1 :], OPENERS, CLOSERS)
        equality = statement[at].text in ("==", "!=", "~=")
        # `x > 0` asks whether there is any, which 0 answers. It does not invite negative numbers.
        presence = statement[at].text in (">", "<=") and self._constant(right) == 0
        self._ask(left, self._constant(right), equality or presence)
        self._ask(right, self._constant(left), equality)
        if not (equality or presence):
            self._limited(left, right)
            self._limited(right, left)
        a, b = self._origin(left), self._origin(right)
        if a and b and a.is_size and b.is_size and a.places == b.places:
            self.questions.append(Question(Topic.SQUARE, a.places, True))

    def _called(self, name: str, inside: Tokens) -> None:
        first, *_ = arguments = split(inside, {","})
        texts = [token.text for token in inside if token.kind == "text"]
        origin = self._origin(first)
        for topic, tests in _TESTS.items():
            if {name, *texts} & {*tests.split()}:
                self._note(topic, first)
        if name in _SIGN_TESTS and origin:
            self._note(Topic.VALUE if origin.direct else Topic.SIGN, first)
        if name in ("mod", "fix", "rem"):  # each differs from its NumPy look-alike only below 0
            self._note(Topic.SIGN, first)
        if name in _WRAPPERS:
            self._note(Topic.LIMIT, arguments[:3][-1] if name == "interp1" else first)
        if name in ("atan2", "atan2d"):  # it is there for the negative side
            for each in arguments:
                self._note(Topic.SIGN, each)
        if name == "isclose" and isinstance(near := self._constant(arguments[:2][-1]), float):
            self._note(Topic.JUMP, first, near + (1e-6 * near or 1e-9))
        if name in _SIZES and origin and origin.direct:
            self.measured |= origin.places
        if name == "isfield" and texts:
            self._note(Topic.FIELD, first, texts[0])
        along_a_dimension = any(each and each[0].text == "[" for each in arguments)  # max(X, [], 2)
        for subject, other in itertools.permutations(arguments[:6], 2):
            if name in _LIMITERS and subject and not along_a_dimension:
                self._ask(subject, self._constant(other), equality=False)
                self._limited(subject, other)
            for token in other if name in _TEXT_TESTS else ():
                self._ask(subject, token.text if token.kind == "text" else None, equality=True)
        for key, value in itertools.pairwise(arguments):  # struct('gain', 1), or get("gain", 1)
            if len(key) == 1 and key[0].kind == "text" and self._constant(value) is not None:
                self.defaults.append((key[0].text, self._constant(value)))
        if (indexed := self.origins.get(name)) and len(indexed.places) == 1:
            ends = (split(each, {":"})[-1] for each in arguments)  # p(3), or q(2:4)
            literals = [each[0].text for each in ends if len(each) == 1]
            self.subscripts |= {
                (min(indexed.places), int(each)) for each in literals if each.isdigit()
            }

    def _looked_up(self, statement: Tokens) -> None:
        """Python's `mode in ("a", "b")`, and the keys of a dict that holds the options."""
        for at, token in enumerate(statement[:-1]):
            if token.text == "in" and statement[at + 1].text in OPENERS:
                for label in bracketed(statement, at + 1):
                    self._ask(statement[at - 1 : at], self._constant([label]), equality=True)
            elif (
                token.kind == "text"
                and statement[at + 1].text == ":"
                and statement[at - 1].text in ("{", ",")
            ):
                self._ask([], token.text, equality=True)

    def _paired(self, statement: Tokens) -> None:
        for a, sign, b in zip(statement, statement[1:], statement[2:], strict=False):
            if sign.text in ("<", "<=", ">", ">=", "-") and {a.text, b.text} <= self.given.keys():
                places = self.given[a.text].places | self.given[b.text].places
                self.questions.append(Question(Topic.MEETS, places, True))

    def _jumps(self, statement: Tokens) -> None:
        """In Python, x[-n:], x[:-n] and `n or default` all take 0 for something else."""
        texts = ["", "", *(token.text for token in statement), ""]
        for at, token in enumerate(statement):
            before, after = "".join(texts[at : at + 2]), texts[at + 3]
            counts_back = (before, after) in (("[-", ":"), (",-", ":"), (":-", "]"), (":-", ","))
            if token.kind == "name" and (counts_back or (before[-1:] == "=" and after == "or")):
                self._note(Topic.JUMP, [token])

    def _assigned(self, statement: Tokens) -> None:
        loop = statement and statement[0].text == "for"
        targets, *values = split(statement, {"=", "in"} if loop else {"="})
        if len(values) != 1:
            return
        names = [
            token.text
            for token, depth in zip(targets, depths(targets), strict=True)
            if token.kind == "name" and (not depth or targets[0].text == "[")
        ]
        if any(token.text in ("(", ".") for token in targets) or any(
            token.text == "[" for token in targets[1:]
        ):
            return  # only a part of the variable changes
        origin, constant = self._origin(values[0]), self._constant(values[0])
        for name in names:
            old = self.origins.get(name)
            if constant is not None and old and old.direct and not old.is_size:
                self.defaults += [(place, constant) for place in old.places]
            elif isinstance(constant, float) and name not in self.numbers and not old:
                self.numbers[name] = constant
                self.defaults.append((name, constant))
            elif origin or name in self.numbers:
                self.numbers.pop(name, None)
                self.origins[name] = origin or _Origin(frozenset())

    def _ask(self, subject: Tokens, constant: float | str | None, equality: bool) -> None:
        counts_arguments = any(each.text in ("nargin", "nargout") for each in subject)
        if constant is None or counts_arguments or self._constant(subject) is not None:
            return
        if len(subject) > 2 and subject[-2].text in ("+", "-") and isinstance(constant, float):
            offset, rest = self._constant(subject[-2:]), self._origin(subject[:-2])
            if isinstance(offset, float) and rest and rest.is_size:  # as in max(1, n - 19)
                subject, constant = subject[:-2], constant - offset
        origin = self._origin(subject) or _Origin(frozenset())
        if isinstance(constant, str):
            topic = Topic.TEXT
        elif origin.is_size:
            topic = Topic.SIZE if constant else Topic.EMPTY
        else:
            topic = Topic.VALUE
        self.questions.append(
            Question(topic, origin.places, origin.direct, constant, equality, origin.member)
        )

    def _constant(self, expression: Tokens) -> float | str | None:
        if len(expression) == 1 and expression[0].kind == "text":
            return expression[0].text
        text = " ".join(
            repr(self.numbers[each.text]) if each.text in self.numbers else each.text
            for each in expression
        )
        text = re.sub(r"\b(np|numpy|math) \. ", "", text).replace("^", "**")
        for word, number in (("true", "1"), ("false", "0")):
            text = re.sub(f"(?i)^{word}$", number, text)
        with contextlib.suppress(InputError, KeyError, ArithmeticError, TypeError):
            return None if names_in(text) else float(evaluate(text, {}))
        return None

    def _origin(self, expression: Tokens) -> _Origin | None:
        found, others, member, is_size, at = [], 0, "", False, 0
        while at < len(expression):
            token, at = expression[at], at + 1
            if token.kind == "name" and token.text in _SIZES:
                is_size = True
            elif (
                token.kind == "name"
                and token.text in self.origins
                and expression[at - 2].text != "."
            ):
                found.append(self.origins[token.text])
                after = expression[at : at + 2]
                if len(after) == 2 and after[0].text in OPENERS:  # subscripts do not change values
                    member = after[1].text if after[1].kind == "text" else member
                    at += len(bracketed(expression, at)) + 2
                elif (
                    len(after) == 2
                    and after[0].text == "."
                    and after[1].text not in _SIZES | _NEUTRAL
                ):
                    member, at = after[1].text, at + 2
            elif token.text not in {*_NEUTRAL, *OPENERS, *CLOSERS, ".", ",", ":", "'"}:
                others += not (is_size and token.kind == "number")
        if len(found) == 1 and not others:
            return replace(
                found[0], is_size=is_size or found[0].is_size, member=member or found[0].member
            )
        places = frozenset(place for each in found if not each.is_size for place in each.places)
        return _Origin(places) if places and not is_size else None
