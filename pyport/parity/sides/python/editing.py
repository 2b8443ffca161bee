"""Finds the source of a loaded function, and runs an edited copy of it for a while.

Source is used only if it compiles to the very code that is loaded. A file that was saved after
it was imported must not stand in for the function in memory.
"""

import __future__

import ast
import contextlib
import functools
import linecache
import pickle
import textwrap
import types
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pyport.parity.model import edits as text_edits
from pyport.parity.sides.python.usercode import code_objects

# Changes, in place, a tree of the top-level statements that hold the function. It is also given
# the tree's nodes, by their places in ast.walk of the whole file. What it adds needs locations.
Edit = Callable[[ast.Module, dict[int, ast.AST], types.FunctionType], None]
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def remember(unit: str, text: str) -> None:
    """Keep the text that a unit was compiled from, for tracebacks and for this module."""
    linecache.cache[unit] = (len(text), None, [f"{line}\n" for line in text.split("\n")], unit)


def text_of(unit: str) -> str:
    return "".join(linecache.getlines(unit))


def parse(text: str) -> ast.Module:
    with contextlib.suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        return ast.parse(text)
    return ast.Module([], [])


_shared_tree = functools.cache(parse)  # never edited


def first_line(node: ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])


def definition(function: types.FunctionType) -> Definition | None:
    return _definition(function.__code__, text_of(function.__code__.co_filename))


@functools.cache
def _definition(code: types.CodeType, text: str) -> Definition | None:
    if _position(code, text) is None:
        return None
    for statement in statements_around(code, _shared_tree(text)):
        for node in ast.walk(statement):
            named = getattr(node, "name", "<lambda>") == code.co_name
            if isinstance(node, Definition) and named and first_line(node) == code.co_firstlineno:
                return node
    return None


def nodes_run_by(function: types.FunctionType) -> dict[int, Any]:
    """Those of its body, by their places in ast.walk. A default was computed long before."""
    return _nodes_run_by(function.__code__, text_of(function.__code__.co_filename))


@functools.cache
def _nodes_run_by(code: types.CodeType, text: str) -> dict[int, Any]:
    node = _definition(code, text)
    if node is None:
        return {}
    body = [node.body] if isinstance(node, ast.Lambda) else node.body
    own = {part for each in body for part in ast.walk(each) if hasattr(part, "lineno")}
    # Before Python 3.12, the parts of an f-string do not know where they are in the text.
    own -= {part for each in own if isinstance(each, ast.JoinedStr) for part in ast.walk(each)}
    return {index: part for part, index in _places(text).items() if part in own}


@functools.cache
def _places(text: str) -> dict[ast.AST, int]:
    return {node: index for index, node in enumerate(ast.walk(_shared_tree(text)))}


@functools.cache
def _packed(code: types.CodeType, text: str) -> bytes:
    """The statements around `code`, and their nodes by place. Unpacking copies them quickly."""
    statements, places = statements_around(code, _shared_tree(text)), _places(text)
    nodes = {places[node]: node for each in statements for node in ast.walk(each)}
    return pickle.dumps((statements, nodes))


def edit_of(unit: str, node: Any) -> text_edits.Edit:
    """One that would delete the text of `node`."""
    text = text_of(unit)
    column = len(text.split("\n")[node.lineno - 1].encode()[: node.col_offset].decode())
    return text_edits.Edit(unit, node.lineno, column, ast.get_source_segment(text, node) or "", "")


def imports(text: str, module: str, name: str) -> bool:
    """Whether the top level of `text` makes `name` stand for `module`."""
    statements = (each for each in _shared_tree(text).body if isinstance(each, ast.Import))
    return any(
        (alias.name, alias.asname) == (module, name)
        or (not alias.asname and alias.name.partition(".")[0] == module == name)
        for each in statements
        for alias in each.names
    )


def new_import(unit: str, module: str, name: str) -> text_edits.Edit:
    """Before the first statement that it may come before."""
    tree = _shared_tree(text_of(unit))
    body = tree.body[ast.get_docstring(tree) is not None :]
    first = next(each for each in body if getattr(each, "module", "") != "__future__")
    line = f"import {module}\n" if module == name else f"import {module} as {name}\n"
    return text_edits.Edit(unit, first_line(first), 0, "", line)


def source(function: types.FunctionType) -> str:
    """Dedented, with its decorators. Empty if it cannot be had."""
    node = definition(function)
    if node is None:
        return ""
    if isinstance(node, ast.Lambda):
        return ast.unparse(node)
    lines = linecache.getlines(function.__code__.co_filename)
    text = textwrap.dedent("".join(lines[first_line(node) - 1 : node.end_lineno]))
    # A string that runs back to the margin leaves the rest indented.
    return ast.unparse(node) if text[0].isspace() else text


@contextlib.contextmanager
def edited(functions: Sequence[types.FunctionType], edits: Sequence[Edit]) -> Iterator[None]:
    originals = {function: function.__code__ for function in functions if edits}
    try:
        for function in originals:
            function.__code__ = _recompiled(function, edits)
        yield
    finally:
        for function, code in originals.items():
            function.__code__ = code


def _recompiled(function: types.FunctionType, edits: Sequence[Edit]) -> types.CodeType:
    old, text = function.__code__, text_of(function.__code__.co_filename)
    position = _position(old, text)
    if position is None:
        return old
    # A file may hold a hundred functions, so copying one is far quicker than parsing them all.
    statements, nodes = pickle.loads(_packed(old, text))
    tree = ast.Module(statements, [])
    for edit in edits:
        edit(tree, nodes, function)
    return _namesakes(old, _compiled(tree.body, old.co_filename, _flags(old)))[position]


def statements_around(code: types.CodeType, tree: ast.Module) -> list[ast.stmt]:
    line = code.co_firstlineno
    return [each for each in tree.body if first_line(each) <= line <= (each.end_lineno or 0)]


@functools.cache
def _position(code: types.CodeType, text: str) -> int | None:
    """Which of its namesakes in `text` this code is. None if the text is not its source."""
    # Bytecode depends on the imports that it was compiled with: all in a file, none in a notebook.
    with contextlib.suppress(SyntaxError, ValueError):
        return _namesakes(code, _compiled_whole(text, _flags(code))).index(code)
    with contextlib.suppress(SyntaxError, ValueError):
        alone = _compiled(statements_around(code, _shared_tree(text)), "", _flags(code))
        return _namesakes(code, alone).index(code)
    return None


def _flags(code: types.CodeType) -> int:
    return code.co_flags & __future__.annotations.compiler_flag


@functools.cache
def _compiled_whole(text: str, flags: int) -> list[types.CodeType]:
    return _compiled(_shared_tree(text).body, "", flags)


def _compiled(statements: list[ast.stmt], unit: str, flags: int) -> list[types.CodeType]:
    tree = ast.Module(statements, [])
    with warnings.catch_warnings(action="ignore"):
        return list(code_objects(compile(tree, unit, "exec", flags, dont_inherit=True)))


def _namesakes(code: types.CodeType, others: list[types.CodeType]) -> list[types.CodeType]:
    key = (code.co_name, code.co_firstlineno)
    return [each for each in others if (each.co_name, each.co_firstlineno) == key]
