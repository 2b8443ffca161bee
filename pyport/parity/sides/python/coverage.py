"""Which lines of a function can run, and which of them a call reaches.

Nothing is traced. A copy of the function notes each watched line as it gets there, so libraries,
and loops whose lines are no longer watched, run at full speed.
"""

import ast
import linecache
import types
from collections.abc import Iterator, Sequence

from pyport.parity.sides.python import editing

_NOTE = "__reached__"


def measured(
    main: types.FunctionType | None, reachable: Sequence[types.FunctionType]
) -> list[types.FunctionType]:
    """Lines are known by number alone, so only functions in the same file or cell count."""
    unit = main.__code__.co_filename if main else None
    return [each for each in reachable if each.__code__.co_filename == unit]


def source_lines(functions: Sequence[types.FunctionType]) -> dict[int, str]:
    """The first line of each statement in their bodies."""
    lines = {}
    for function in functions:
        if node := editing.definition(function):
            for number in _line_numbers(node):
                lines[number] = linecache.getline(function.__code__.co_filename, number).rstrip()
    return dict(sorted(lines.items()))


def _line_numbers(definition: editing.Definition) -> Iterator[int]:
    if isinstance(definition, ast.Lambda):
        yield definition.lineno
    statements = (node for node in ast.walk(definition) if isinstance(node, ast.stmt))
    yield from (each.lineno for each in statements if _is_executable(each))


def _is_executable(node: ast.AST) -> bool:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return False
        case ast.Global() | ast.Nonlocal() | ast.Expr(value=ast.Constant()):
            return False
    return isinstance(node, ast.stmt)


class Watch:
    """An `editing.Edit` that makes `functions` note the `lines` that they reach."""

    def __init__(self, functions: Sequence[types.FunctionType], lines: frozenset[int]) -> None:
        self._functions, self._lines = functions, lines
        self._reached: set[int] = set()
        self._reported: set[int] = set()

    def newly_reached(self) -> frozenset[int]:
        new = frozenset(self._reached - self._reported)
        self._reported |= new
        return new

    def __call__(self, tree: ast.Module, _: object, function: types.FunctionType) -> None:
        if function not in self._functions:
            return
        function.__globals__[_NOTE] = self._reached.add
        for statement in tree.body:
            for node in list(ast.walk(statement)):
                self._add_notes(node, function.__code__)
        ast.fix_missing_locations(tree)

    def _add_notes(self, node: ast.AST, code: types.CodeType) -> None:
        if isinstance(node, ast.Lambda):
            if node.lineno == code.co_firstlineno and node.lineno in self._lines:
                node.body = ast.BoolOp(ast.Or(), [_note(node), node.body])  # a note is None
            return
        for name in ("body", "orelse", "finalbody"):
            if isinstance(block := getattr(node, name, None), list):
                block[:] = [new for old in block for new in self._with_note(old)]

    def _with_note(self, statement: ast.stmt) -> list[ast.stmt]:
        if _is_executable(statement) and statement.lineno in self._lines:
            return [ast.copy_location(ast.Expr(_note(statement)), statement), statement]
        return [statement]


def _note(node: ast.stmt | ast.expr) -> ast.expr:
    return ast.Call(ast.Name(_NOTE, ast.Load()), [ast.Constant(node.lineno)], [])
