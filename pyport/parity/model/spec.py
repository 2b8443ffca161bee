"""The description of one argument, such as "m 1, labels 1..K". Nothing in it is run as code."""

import ast
import contextlib
import difflib
import functools
import json
import math
import operator
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyport.errors import InputError
from pyport.parity.model.structure import TRAITS
from pyport.parity.model.values import CLASSES, canonical, is_numeric

Sizes = Mapping[str, int]

_CLASSES = [name for name in CLASSES if name != "char"]
_FLAGS = ["whole", "index", "labels", "positive", "complex", "text", "0-based"]
_FLAGS += ["may be NaN", "may be Inf", "may be 0", "sparse"]
_WORDS = ["scalar", *_CLASSES, *_FLAGS, *TRAITS]
_CODES = {"labels", "numbered", "one-hot", "rotation", "rigid transform", "orthonormal"}
_QUOTED = r""""(?:\\.|[^"\\])*"|'[^']*'"""
_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_OPERATORS |= {ast.Div: operator.truediv, ast.Pow: math.pow}


@dataclass(frozen=True, eq=False)
class Spec:
    name: str
    shape: tuple[str, ...] = ("1", "1")
    bounds: tuple[str, str] | None = None
    octave_class: str = "double"
    words: frozenset[str] = frozenset()
    within: str = ""  # the argument whose smallest and largest values bound this one
    below: str = ""
    size: str = ""  # the size that this scalar equals
    choices: tuple[Any, ...] = ()
    strategy: Any = None

    @functools.cached_property
    def whole(self) -> bool:
        whole_class = self.octave_class not in ("double", "single")
        return whole_class or bool(self.size or self.words & {"whole", "index", "labels"})

    @functools.cached_property
    def free(self) -> bool:
        """Whether pyport makes up the numbers, and so may vary and simplify them."""
        return not (self.size or self.choices or "text" in self.words) and self.strategy is None

    @property
    def is_quantity(self) -> bool:
        """Whether its numbers are free, and measure something as labels and rotations do not."""
        return self.free and not self.words & _CODES

    @functools.cached_property
    def traits(self) -> frozenset[str]:
        return self.words & frozenset(TRAITS)

    @functools.cached_property
    def layout(self) -> str:
        """One of scalar, vector and array. A matrix that happens to have one row is an array."""
        if self.strategy is not None or "text" in self.words or len(self.shape) > 2:
            return "array"
        return ("array", "vector", "scalar")[self.shape.count("1")]

    def shape_for(self, sizes: Sizes) -> tuple[int, ...]:
        return tuple([max(int(evaluate(size, sizes)), 0) for size in self.shape])

    def range_for(self, sizes: Sizes) -> tuple[float, float]:
        if self.bounds:
            return evaluate(self.bounds[0], sizes), evaluate(self.bounds[1], sizes)
        if self.octave_class == "logical":
            return 0, 1
        if "int" in self.octave_class:  # past 16 bits, stay where a double is still exact
            limits = np.iinfo(self.octave_class)
            return max(limits.min, -(2**15)), min(limits.max, 2**16 - 1)
        if self.words & {"positive", "sums to 1", "rows sum to 1", "columns sum to 1"}:
            return (1, 9) if self.whole else (0.1, 3)
        return (-9, 9) if self.whole else (-3, 3)


def evaluate(expression: str, sizes: Sizes) -> float:
    return _compile(expression)(sizes)


def names_in(expression: str) -> list[str]:
    return re.findall(r"(?<![\w.])[^\W\d]\w*", expression)


@functools.cache
def _compile(expression: str) -> Callable[[Sizes], float]:
    def build(node: ast.expr) -> Callable[[Sizes], Any]:
        match node:
            case ast.Constant(value=int() | float() as number) if math.isfinite(number):
                return lambda sizes: number
            case ast.Name(id=name):
                return lambda sizes: sizes[name]
            case ast.UnaryOp(op=ast.USub()):
                operand = build(node.operand)
                return lambda sizes: -operand(sizes)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                apply, left, right = _OPERATORS[type(node.op)], build(node.left), build(node.right)
                return lambda sizes: apply(left(sizes), right(sizes))
        raise SyntaxError

    try:
        return build(ast.parse(expression.strip(), mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, OverflowError):
        raise InputError(
            f'"{expression}" is not a number or a size; sizes combine with + - * and no spaces'
        ) from None


def suggestion(word: str, known: Iterable[str]) -> str:
    known = list(known)
    lowered = {name.lower(): name for name in known}
    if close := difflib.get_close_matches(word.lower(), lowered, n=1):
        return f'Did you mean "{lowered[close[0]]}"?'
    return f"Known: {', '.join(known)}." if known else ""


def parse_range(text: str) -> tuple[str, str]:
    low, _, high = (part.strip() for part in text.partition(".."))
    first, second = _compile(low), _compile(high)
    if not names_in(f"{low} {high}") and first({}) > second({}):
        raise InputError(f"the range {text} is empty")
    return low, high


def fixed(spec: Spec, choices: list[Any]) -> Spec:
    values = tuple(canonical(choice) for choice in choices)
    if not is_numeric(values[0]):
        return replace(spec, choices=values, words=spec.words | {"text"})
    whole = all(np.asarray(choice).dtype == int for choice in choices)
    if whole:  # Octave's integer arithmetic rounds, and nobody means that by a plain 3
        values = tuple(value.astype(float) for value in values)
    words = spec.words | {"whole"} if whole else spec.words
    return replace(spec, choices=values, shape=tuple(map(str, values[0].shape)), words=words)


def parse(name: str, text: str) -> Spec:
    spec = Spec(name)
    clauses = [clause.strip() for clause in re.findall(rf"(?:{_QUOTED}|[^,])+", text)]
    for place, clause in enumerate(clauses or [""]):
        spec = _apply(spec, clause, first=place == 0)
    if spec.words & {"index", "labels"} and not (spec.bounds or spec.size or spec.choices):
        raise InputError('indices and labels need their range, as in "index 1..m"')
    if "0-based" in spec.words and not spec.whole:
        raise InputError('only whole numbers can be 0-based, as in "index 1..m, 0-based"')
    if spec.whole and spec.bounds and not names_in(" ".join(spec.bounds)):
        low, high = spec.range_for({})
        limits = np.iinfo(spec.octave_class) if "int" in spec.octave_class else None
        if math.ceil(low) > high or (limits and not limits.min <= low <= high <= limits.max):
            kind = spec.octave_class if limits else "whole numbers"
            raise InputError(f"the range {low}..{high} does not suit {kind}")
    for word in spec.traits:
        needs = TRAITS[word].needs
        if needs == "square" and len({*spec.shape}) > 1:
            raise InputError(f'"{word}" needs a square shape, such as "n n"')
        if needs != "vector" and len(spec.shape) > 2:
            raise InputError(f'"{word}" needs a matrix')
    return spec


def _apply(spec: Spec, clause: str, first: bool) -> Spec:
    head, _, rest = clause.partition(" ")
    if clause in _CLASSES:
        return replace(spec, octave_class=clause)
    if clause in _WORDS:
        return replace(spec, words=spec.words | {clause})
    if clause.startswith("="):
        value = clause[1:].strip()
        with contextlib.suppress(InputError):
            return fixed(spec, [_literal(value)])
        _compile(value)
        return replace(spec, size=value)
    if start := re.match(r"(one of|like) ", clause):
        items = re.findall(rf"{_QUOTED}|\S+", clause[start.end() :])
        words = spec.words | {"like"} if head == "like" else spec.words
        return fixed(replace(spec, words=words), [_literal(item) for item in items])
    if head in ("within", "below") and rest:
        return replace(spec, within=rest) if head == "within" else replace(spec, below=rest)
    if ".." in clause:
        if head in _WORDS:
            return _apply(_apply(spec, head, first=False), rest, first=False)
        if first and re.match(r"\w+ +[\w-]", clause):
            raise InputError(f'"{clause}": put a comma between the shape and the range')
        return replace(spec, bounds=parse_range(clause))
    sizes = clause.split()
    misspelt = difflib.get_close_matches(clause, _WORDS, cutoff=0.8) or set(sizes) & set(_WORDS)
    if first and len(sizes) > 1 and not misspelt:
        if len(sizes) % 2 and sizes[1] == "x":
            raise InputError(f'write the shape as "{" ".join(sizes[::2])}", with no x')
        for size in sizes:
            _compile(size)
            if "." in size or size.startswith("-"):
                raise InputError(f'"{size}" cannot be a size')
        return replace(spec, shape=tuple(sizes))
    if re.fullmatch(r"-?[\d.]+", clause):
        raise InputError(f'write "= {clause}" for a fixed value, or "{clause} 1" for a column')
    if first and len(sizes) == 1 and len(clause) < 3:
        raise InputError(f'a shape has rows and columns: write "{clause} 1" or "1 {clause}"')
    if len(sizes) > 1 and set(sizes) & set(_WORDS):
        raise InputError(f'"{clause}": put a comma between the parts')
    raise InputError(f'"{clause}" is not understood. {suggestion(clause, _WORDS)}')


def _literal(text: str) -> Any:
    if re.fullmatch(r"'[^']*'", text):
        return text[1:-1]
    with contextlib.suppress(ValueError):
        if isinstance(value := json.loads(text), str | int | float):
            return value
    raise InputError(f"{text} is not a number, true, false or quoted text")


def plain_name(name: str) -> str:
    return name.replace("_", "").lower()
