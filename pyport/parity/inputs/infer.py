"""Describes what a function's real calls have in common, as a contract.

A check varies the calls within this description, and `pyport record` writes it down. It is built as
the table that a user would write, and goes through the same reader, so it is always a valid one.
"""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyport.parity.inputs import roles
from pyport.parity.inputs.contract_reader import read_contract
from pyport.parity.inputs.infer_sizes import SizeNames
from pyport.parity.inputs.infer_values import (
    Leaf,
    all_whole,
    clauses_for,
    has_unlike_columns,
    relate,
)
from pyport.parity.model.contract import Contract, Form
from pyport.parity.model.outcome import Signature
from pyport.parity.model.values import StructArray, is_numeric, is_whole, parts
from pyport.parity.sides.octave import wire

LONG = 12  # a shorter vector whose elements are taken by number is varied near its values


def infer(signature: Signature, calls: Sequence[tuple[Any, ...]], source: str = "") -> Contract:
    # A short whole vector is likely a list of sizes, unless the function takes nothing else.
    keep_short = any(_varies(arg) for args in calls for arg in args)
    forms: dict[Any, list[tuple[Any, ...]]] = {}
    for args in calls:
        forms.setdefault(tuple(_outline(arg, keep_short) for arg in args), []).append(args)
    only_text = not any(_varies(arg) or _is_short(arg) for args in calls for arg in args)

    def is_data(text: str) -> bool:
        """With nothing else to vary. A word may be an option, but then the source spells it."""
        unheard_of = source and len(text) > 2 and text.lower() not in source.lower()
        return only_text and bool(unheard_of or re.search(r"\S \S|\d\d|[A-Z]{7}", text))

    tables = [
        _form(signature, group, keep_short, is_data, "reshape" in source or not source)
        for group in forms.values()
    ]
    contract = read_contract(tables, f"the contract inferred for {signature.name}")
    described = zip(contract.forms, forms.values(), strict=True)
    return replace(
        contract, forms=tuple(_holding(*each, source) for each in described), inferred=True
    )


def argument_names(signature: Signature, count: int) -> list[str]:
    header = [name for name in signature.arguments if name != "varargin"]
    return [header[i] if header[i:] and header[i] != "~" else f"arg{i + 1}" for i in range(count)]


def _holding(form: Form, calls: list[tuple[Any, ...]], source: str) -> Form:
    """With the parts that the calls hold still: one number throughout, as lambda = 1 or zeros.

    So are those that new numbers would make meaningless. Edges move them all.
    """
    columns = zip(*map(form.split, calls), strict=True)
    by_spec = dict(zip(form.specs, columns, strict=True))
    free = {spec.name: values for spec, values in by_spec.items() if spec.free}
    held = _partition(free) | {name for name in free if _is_options(name, free[name], source)}
    for spec, values in by_spec.items():
        if spec.free and all(
            (value == values[0].flat[0]).all() for value in values if values[0].size
        ):
            held.add(spec.name)
    return replace(form, held=frozenset(held))


def _is_options(name: str, values: Sequence[np.ndarray], source: str) -> bool:
    """A long vector, mostly of switches and counts, whose elements the code takes by number."""
    if not all(1 in x.shape and x.size > LONG and x.dtype == float for x in values):
        return False
    if np.mean(values[0] == np.round(values[0])) < 0.6:
        return False
    code, name = roles.body(source), rf"(?<!\. )\b{re.escape(name)}"
    taken = re.findall(rf"{name} \( ([^()]*) \)", code)
    as_a_whole = (
        rf"[-+*/^] {name} (?!\()|{name} \.?[-+*/^']|\b({roles.TAKE_VECTORS}) \( {name} [,)]"
    )
    return bool(taken) and all(map(str.isdigit, taken)) and not re.search(as_a_whole, code)


def _partition(parts: Mapping[str, Sequence[np.ndarray]]) -> set[str]:
    """Lists of indices that have no member in common and leave few out, in every call."""
    lists = {
        name: values
        for name, values in parts.items()
        if "{" not in name
        and all(x.dtype == float and 1 in x.shape for x in values)
        and is_whole(*values)
        and any(x.size > 1 for x in values)
        and all(len(np.unique(x)) == x.size for x in values)
    }
    for together in zip(*lists.values(), strict=True):
        members = np.concatenate([each.ravel() for each in together])
        distinct = len(np.unique(members)) == len(members) > 4
        if not (distinct and members.min() >= 1 and members.max() <= 1.25 * len(members)):
            return set()
    return {*lists} if len(lists) > 1 else set()


def _is_short(value: Any) -> bool:
    plain = (
        isinstance(value, np.ndarray)
        and value.dtype == float
        and 1 in value.shape
        and value.ndim == 2
    )
    return plain and 1 < value.size <= 4 and all_whole([value]) and value.min() >= 1


def _varies(value: Any) -> bool:
    if (inner := parts(value)) is not None:
        return any(map(_varies, inner))
    if not is_numeric(value) or not value.size or _is_short(value):
        return False
    return value.size > 1 or not (value.dtype == bool or Leaf("", [value]).counts)


def _is_kept(value: Any, keep_short: bool) -> bool:
    if not is_numeric(value) or not value.size:
        return True
    return (value.dtype == bool and value.size == 1) or (keep_short and _is_short(value))


def _outline(value: Any, keep_short: bool) -> Any:
    """Calls with the same outline are one form: they differ only in numbers and lengths."""
    if (inner := parts(value)) is not None:
        frame = tuple(value) if isinstance(value, dict) else (type(value), value.shape)
        return frame, tuple(_outline(part, keep_short) for part in inner)
    if _is_kept(value, keep_short):
        return wire.encode([value]).tobytes()
    return type(value), value.dtype, tuple(min(size, 2) for size in value.shape)


def _form(
    signature: Signature,
    calls: list[tuple[Any, ...]],
    keep_short: bool,
    is_data: Callable[[str], bool],
    reshapes: bool,
) -> dict[str, Any]:
    leaves: list[Leaf] = []

    def describe(name: str, values: list[Any], is_column: bool = False) -> Callable[[], Any]:
        """What to write for an argument, once every leaf has its clauses."""
        first = values[0]
        if isinstance(first, np.ndarray) and first.dtype == object and not first.size:
            return lambda: {"cell 0 0": []}
        if parts(first) is not None:
            columns = [list(column) for column in zip(*map(parts, values), strict=True)]
        elif _is_kept(first, keep_short and not is_column):
            return lambda: _literal(first, is_data)
        elif has_unlike_columns(values):
            columns = [[value[:, [i]] for value in values] for i in range(first.shape[1])]
        else:
            leaves.append(leaf := Leaf(name, values))
            return lambda: ", ".join(leaf.clauses)
        if isinstance(first, dict):
            fields = {
                key: describe(f"{name}.{key}", each)
                for key, each in zip(first, columns, strict=True)
            }
            return lambda: {key: write() for key, write in fields.items()}
        items = [
            describe(f"{name}{{{i}}}", each, first.dtype != object)
            for i, each in enumerate(columns, 1)
        ]
        kind = "struct" if isinstance(first, StructArray) else "cell"
        key = " ".join([kind, *map(str, first.shape)]) if first.dtype == object else "side by side"
        return lambda: {key: [write() for write in items]}

    names = argument_names(signature, len(calls[0]))
    writers = {name: describe(name, [args[i] for args in calls]) for i, name in enumerate(names)}
    sizes = SizeNames(
        {leaf.name: [int(value.item()) for value in leaf.values] for leaf in leaves if leaf.counts},
        [leaf.values for leaf in leaves],
        taken=names,
        reshapes=reshapes,
    )
    for leaf in leaves:
        leaf.clauses = [sizes.scalar(leaf.name)] if leaf.counts else [*clauses_for(leaf, sizes)]
    relate([leaf for leaf in leaves if leaf.bounds])
    table = {"arguments": {name: write() for name, write in writers.items()}}
    return table | ({"sizes": written} if (written := sizes.table()) else {})


def _literal(value: Any, is_data: Callable[[str], bool]) -> Any:
    if isinstance(value, str):
        word = "like" if is_data(value) else "="
        quoted = json.dumps(value, ensure_ascii=False)
        return (
            f"{word} '{value}'"
            if quoted[1:-1] == value and "'" not in value
            else f"{word} {quoted}"
        )
    if not is_numeric(value):
        return value
    if not value.size:
        return " ".join(map(str, np.minimum(value.shape, 9)))
    return bool(value.item()) if value.dtype == bool else value.astype(int).tolist()
