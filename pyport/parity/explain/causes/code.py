"""Tests that look at what the two sources use, so that no cause speaks of a call that is not there.

They also keep a long table quick: the port's code is read once, here, and its process is asked
only about edits that may apply.
"""

import ast
import functools
from collections.abc import Iterator
from dataclasses import replace

from pyport.parity.explain.causes.rules import Recall, Reread
from pyport.parity.explain.evidence import CuredBy, Evidence, Proof, Test
from pyport.parity.sides.python import editing
from pyport.parity.sides.python.rewrite import Keyword, Rule, Swap

_parsed = functools.lru_cache(maxsize=1000)(editing.parse)


def nodes(evidence: Evidence) -> Iterator[ast.AST]:
    """Of the port's function and its helpers."""
    return (node for text in _sources(evidence) for node in ast.walk(_parsed(text)))


def _sources(evidence: Evidence) -> list[str]:
    return [text for part in evidence.caller.parts for text in part.function.description.code]


@functools.lru_cache(maxsize=1000)
def _words(code: str) -> frozenset[str]:
    """Its names, keywords and quoted words, and its operators by the names that `ast` has."""

    def word(node: ast.AST) -> str:
        match node:
            case ast.Name(id=text) | ast.Attribute(attr=text) | ast.Constant(value=str(text)):
                return text
            case ast.keyword(arg=str(text)):
                return text
            case ast.operator() | ast.cmpop() | ast.Subscript() | ast.Slice():
                return type(node).__name__
        return ""

    return frozenset(map(word, ast.walk(_parsed(code)))) - {""}


def python_uses(evidence: Evidence, names: str) -> bool:
    return any(_words(text) & {*names.split()} for text in _sources(evidence))


def applicable(evidence: Evidence, rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
    present = frozenset().union(*map(_words, _sources(evidence)))

    def may_apply(rule: Rule) -> bool:
        if isinstance(rule, Keyword | Recall):
            names = rule.functions if isinstance(rule, Keyword) else rule.old
            return not present.isdisjoint(names.split())
        return not isinstance(rule, Swap) or _words(rule.old) - {"a", "b", "c"} <= present

    return tuple(filter(may_apply, rules))


class _CuredIfApplicable(CuredBy):
    def __call__(self, evidence: Evidence) -> Proof | None:
        chosen = applicable(evidence, self.rules)
        return CuredBy(chosen, self.octave_names)(evidence) if chosen else None


def edit(*rules: Rule) -> Test:
    """As `CuredBy`, but it costs nothing where the code has no place for any of the rules."""
    return _CuredIfApplicable(rules)


def edit_result(function: str, place: int, *changes: tuple[str, str]) -> Test:
    """Edits the uses of the variable that one of a call's results is unpacked into.

    Each change is an old and a new expression, in which x stands for that variable.
    """

    def variables(evidence: Evidence) -> Iterator[str]:
        for node in nodes(evidence):
            match node:
                case ast.Assign(targets=[ast.Tuple(elts=names) | ast.List(elts=names)]):
                    if function in _words(ast.unparse(node.value)):
                        yield from map(ast.unparse, names[place : place + 1])

    def run(evidence: Evidence) -> Proof | None:
        names = list(variables(evidence))
        rules = [Reread(old.replace("x", name, 1), new) for name in names for old, new in changes]
        return edit(*rules)(evidence)

    return run


def in_python(names: str, test: Test) -> Test:
    """`test`, if the line where the sides part uses one of `names`; with no such line, any line."""

    def run(evidence: Evidence) -> Proof | None:
        # The header of a loop or a branch does not parse alone, and so has no words.
        located = _words(evidence.line.strip())
        used = located & {*names.split()} if located else python_uses(evidence, names)
        return test(evidence) if used else None

    return run


def in_octave(names: str, test: Test) -> Test:
    """`test`, if the original uses one of `names`."""
    if isinstance(test, CuredBy):  # so that the search for a patch can still read its rules
        return replace(test, octave_names=names)
    return lambda evidence: test(evidence) if evidence.octave.uses(names) else None
