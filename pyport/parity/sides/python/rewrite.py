"""Tries a fix on a function, in memory. A cause is named only if the fixed code then agrees."""

import ast
import copy
import functools
import types
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy
import scipy

from pyport.parity.model.edits import Edit, edited
from pyport.parity.sides.python import editing, restyle, tracing
from pyport.parity.sides.python.source import callee, root_name
from pyport.parity.sides.python.usercode import place

MAX_SITES = 30
_NUMPY, _SCIPY = "__numpy__", "__scipy__"
Line = tuple[str, int]  # a source file or cell, and a line of it
Site = tuple[str, int]  # a source file or cell, and a node's place in ast.walk


@dataclass(frozen=True)
class Keyword:
    """Pass `keyword`, such as "ddof=1", to calls of any of the space-separated `functions`."""

    functions: str
    keyword: str
    unless_given: bool = False

    def apply(self, node: ast.AST, scope: dict[str, Any]) -> ast.AST | None:
        if not (isinstance(node, ast.Call) and callee(node) in self.functions.split()):
            return None
        name, _, value = self.keyword.partition("=")
        args = node.args
        if name == "axis" and args and ast.unparse(args[-1]) in ("0", "1", "-1"):
            args = args[:-1]
        keywords = [each for each in node.keywords if each.arg != name]
        if self.unless_given and len(args) + len(keywords) < len(node.args) + len(node.keywords):
            return None
        return ast.Call(node.func, args, [*keywords, ast.keyword(name, _parse(value))])


@dataclass(frozen=True)
class Swap:
    """Replace code like `old` with `new`. In both, a, b and c stand for any expression."""

    old: str
    new: str

    def apply(self, node: ast.AST, scope: dict[str, Any]) -> ast.AST | None:
        found: dict[str, ast.AST] = {}
        if not _matches(_pattern(self.old), node, found, scope):
            return None

        class Fill(ast.NodeTransformer):
            def visit_Name(self, name: ast.Name) -> ast.AST:
                if name.id in ("np", "scipy"):
                    return ast.Name(_NUMPY if name.id == "np" else _SCIPY, ast.Load())
                part: Any = copy.copy(found.get(name.id, name))
                if hasattr(part, "ctx"):  # in `a = a + b`, one is written and the other read
                    part.ctx = name.ctx
                return part

            def visit_BinOp(self, operation: ast.BinOp) -> ast.AST:
                return _folded(self.generic_visit(operation))

        new = Fill().visit(_parse(self.new))
        if isinstance(getattr(node, "ctx", None), ast.Store):
            if not hasattr(new, "ctx"):
                return None
            new.ctx = ast.Store()
        return new


class Rule(Protocol):
    def apply(self, node: ast.AST, scope: dict[str, Any]) -> ast.AST | None:
        """What to put in place of `node`, which is left as it is."""


@dataclass(frozen=True)
class Change:
    site: Site
    rule: Rule
    line: int  # on which its statement starts
    before: str
    after: str

    def __str__(self) -> str:
        return f"{place(self.site[0], self.line)}: write `{self.after}` for `{self.before}`"


@dataclass(frozen=True)
class Rewrite:
    changes: tuple[Change, ...] = ()

    @property
    def description(self) -> str:
        return "; ".join(map(str, self.changes))

    def without(self, change: Change) -> "Rewrite":
        return Rewrite(tuple(each for each in self.changes if each != change))

    def __add__(self, other: "Rewrite") -> "Rewrite":
        return Rewrite(tuple(dict.fromkeys([*self.changes, *other.changes])))


def _folded(node: ast.AST) -> ast.AST:
    """Nobody would write `2 - 1` or `n - 1 + 1`."""
    match node:
        case ast.BinOp(left, ast.Add() | ast.Sub() as sign, ast.Constant(value=1)):
            by = 1 if isinstance(sign, ast.Add) else -1
            match left:
                case ast.Constant(value=int(number)):
                    return _parse(str(number + by))
                case ast.BinOp(
                    rest, ast.Add() | ast.Sub() as inner, ast.Constant(value=int(number))
                ):
                    total = by + (number if isinstance(inner, ast.Add) else -number)
                    sign = ast.Add() if total > 0 else ast.Sub()
                    return ast.BinOp(rest, sign, ast.Constant(abs(total))) if total else rest
    return node


def _parse(code: str) -> Any:
    (statement,) = ast.parse(code).body
    return statement.value if isinstance(statement, ast.Expr) else statement


_pattern = functools.cache(_parse)  # never edited


def _matches(pattern: Any, node: Any, found: dict[str, ast.AST], scope: dict[str, Any]) -> bool:
    if isinstance(pattern, ast.Name) and pattern.id in ("a", "b", "c"):
        found[pattern.id] = node
        return isinstance(node, ast.expr)
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, ast.Call):  # np.round(x), round(x) and x.round() are all round(a)
        args = node.args
        if isinstance(node.func, ast.Attribute):
            owner = node.func.value
            dotted = ast.unparse(owner).replace(".", "").isidentifier()
            if not (dotted and isinstance(scope.get(root_name(owner)), types.ModuleType)):
                args = [owner, *args]
        return callee(pattern) == callee(node) and _matches(pattern.args, args, found, scope)
    if isinstance(pattern, list):
        pairs = zip(pattern, node, strict=False)
        return len(pattern) == len(node) and all(_matches(*each, found, scope) for each in pairs)
    if isinstance(pattern, ast.AST):
        fields = (name for name in pattern._fields if name not in ("ctx", "kind", "type_comment"))
        return all(_matches(getattr(pattern, f), getattr(node, f), found, scope) for f in fields)
    return bool(pattern == node)


def rewrites(
    functions: list[types.FunctionType], rules: Sequence[Rule], lines: Collection[Line] = ()
) -> list[Rewrite]:
    """Each rule at each place where it applies, and then at all of them.

    Given `lines`, the places are in the statements that start on those.
    """
    nodes: dict[Site, tuple[Any, dict[str, Any]]] = {}
    for function in functions:
        unit = function.__code__.co_filename
        text, own = editing.text_of(unit), editing.nodes_run_by(function)
        statements = tracing.statements(unit, text)
        for index, node in own.items():
            if (each := statements.get(node.lineno)) and (not lines or (unit, each.line) in lines):
                nodes[unit, index] = (node, function.__globals__)
    # To compute with one of these, as in `history.copy().append(x)`, only switches the line off.
    changed_in_place = {_owner_of_call(node) for node, _ in nodes.values()}
    found = []
    for rule in rules:
        changes: list[Change] = []
        for site, (node, scope) in nodes.items():
            new = rule.apply(node, scope) if len(changes) < MAX_SITES else None
            if node in changed_in_place and isinstance(new, ast.Call | ast.BinOp | ast.UnaryOp):
                continue
            if new and (after := _shown(new)) != (before := ast.unparse(node)):
                line = tracing.statements(site[0], editing.text_of(site[0]))[node.lineno].line
                changes.append(Change(site, rule, line, before, after))
        found += [Rewrite((change,)) for change in changes]
        found += [Rewrite(tuple(changes))] if len(changes) > 1 else []
    return sorted(found, key=lambda rewrite: len(rewrite.changes))


def _owner_of_call(statement: ast.AST) -> ast.AST | None:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(owner))):
            return owner
    return None


def within(rewrite: Rewrite, functions: list[types.FunctionType]) -> Rewrite:
    sites = {
        (f.__code__.co_filename, index) for f in functions for index in editing.nodes_run_by(f)
    }
    return Rewrite(tuple(change for change in rewrite.changes if change.site in sites))


def touched(rewrite: Rewrite, functions: list[types.FunctionType]) -> list[types.FunctionType]:
    def holds(function: types.FunctionType, site: Site) -> bool:
        return site[0] == function.__code__.co_filename and site[1] in editing.nodes_run_by(
            function
        )

    return [f for f in functions if any(holds(f, change.site) for change in rewrite.changes)]


def _shown(node: ast.AST, numpy_name: str = "np") -> str:
    if isinstance(node, ast.stmt):  # only a statement needs a line to be written out
        node = ast.fix_missing_locations(copy.deepcopy(node))
    return ast.unparse(node).replace(_NUMPY, numpy_name).replace(_SCIPY, "scipy")


def apply(
    rewrite: Rewrite, tree: ast.Module, nodes: dict[int, ast.AST], function: types.FunctionType
) -> None:
    """An `editing.Edit`, once it is given its rewrite."""
    unit, scope = function.__code__.co_filename, function.__globals__
    if any(change.site[0] == unit for change in rewrite.changes):
        scope.update({_NUMPY: numpy, _SCIPY: scipy})
        applier = _Applier(rewrite, unit, nodes, scope)
        for statement in tree.body:
            applier.generic_visit(statement)


class _Applier(ast.NodeTransformer):
    """From the inside out, so that a change can be made to code that holds another."""

    def __init__(
        self, rewrite: Rewrite, unit: str, nodes: dict[int, ast.AST], scope: dict[str, Any]
    ) -> None:
        self._scope = scope
        self.rules: dict[Any, list[Rule]] = {}
        for change in rewrite.changes:
            if change.site[0] == unit and change.site[1] in nodes:
                self.rules.setdefault(nodes[change.site[1]], []).append(change.rule)
        self._lines = {node.lineno for node in self.rules}

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.stmt):  # most have no change, and a search makes many copies
            last = node.end_lineno or node.lineno
            if not any(editing.first_line(node) <= line <= last for line in self._lines):
                return node
        new = self.generic_visit(node)
        for rule in self.rules.get(node, ()):
            new = rule.apply(new, self._scope) or new
            for part in ast.walk(new):  # a rule's own line numbers mean nothing here
                ast.copy_location(part, node)
        return new


def as_edits(rewrite: Rewrite, functions: list[types.FunctionType]) -> list[Edit]:
    """The same changes, to the text. None at all unless they read back as the code that ran."""
    scopes = {each.__code__.co_filename: each.__globals__ for each in functions}
    units = dict.fromkeys(change.site[0] for change in rewrite.changes)
    found = [_edits_in(unit, rewrite, scopes[unit]) for unit in units]
    return [edit for edits in found for edit in edits] if all(found) else []


def _edits_in(unit: str, rewrite: Rewrite, scope: dict[str, Any]) -> list[Edit]:
    text = editing.text_of(unit)
    applier = _Applier(rewrite, unit, dict(enumerate(ast.walk(editing.parse(text)))), scope)
    inner = {part for node in applier.rules for part in ast.walk(node) if part is not node}
    numpy_name = "numpy" if scope.get("numpy") is numpy and "np" not in scope else "np"
    edits, needed = [], set()
    for node in [each for each in applier.rules if each not in inner]:
        blank, old = editing.edit_of(unit, node), ast.unparse(node)
        new = applier.visit(node)
        needed |= {each.id for each in ast.walk(new) if isinstance(each, ast.Name)}
        code = _shown(new, numpy_name)
        meant = code if isinstance(new, ast.stmt | ast.Slice | ast.Tuple) else f"({code})"
        wanted = ast.dump(editing.parse(edited(text, [replace(blank, new=meant)])))
        options = (replace(blank, new=each) for each in restyle.spellings(blank.old, old, code))
        right = (x for x in options if ast.dump(editing.parse(edited(text, [x]))) == wanted)
        if not (edit := next(right, None)):
            return []
        edits.append(edit)
    for stand_in, name, module in ((_NUMPY, numpy_name, numpy), (_SCIPY, "scipy", scipy)):
        is_there = scope.get(name) is module or editing.imports(text, module.__name__, name)
        if stand_in in needed and not is_there:
            if name in scope:
                return []
            edits.append(editing.new_import(unit, module.__name__, name))
    return edits if editing.parse(edited(text, edits)).body else []
