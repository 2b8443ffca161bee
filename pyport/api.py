"""Checks from Python: in a notebook, or in a test. `pyport.parity` exports these."""

import contextlib
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pyport import commands, course
from pyport.errors import InputError
from pyport.parity import contract_file
from pyport.parity.checker import Checker
from pyport.parity.contract import Contract
from pyport.parity.contract_reader import KEYS, read_contract
from pyport.parity.pairing import Pair
from pyport.parity.port import functions, rewrite
from pyport.parity.reference import Options
from pyport.parity.result import MATCH, Result
from pyport.parity.shelf import LiveShelf, Unchecked
from pyport.paths import OCTAVE_REF

PathLike = str | os.PathLike[str]
Callables = Callable[..., Any] | Sequence[Callable[..., Any]]


def check(
    octave_file: PathLike,
    function: Callables,
    contract: Mapping[str, Any] | None = None,
    *,
    sizes: Mapping[str, Any] | None = None,
    outputs: Mapping[str, str] | None = None,
    edges: Sequence[str] | None = None,
    driver: PathLike | None = None,
    frozen: PathLike | None = None,
    examples: int | None = None,
    seed: int = 0,
    timeout: float = 10.0,
    skip_edges: bool = False,
) -> Result:
    """Compare `function` with the Octave function in `octave_file`, and return the result.

    `octave_file` may be just the name of a bundled function, such as "computeCost". `function` may
    be two functions, one for the cost and one for its gradient. `contract` describes the arguments,
    as in {"X": "m n", "y": "m 1"}, with `sizes`, `outputs` and `edges` as in pyport.toml. Without
    it, the contract comes from a pyport.toml beside the port, from the calls of the `driver`
    script, or from the coursework. `frozen` names a file of answers to use in place of Octave.
    """
    callables: list[Any] = list(function) if isinstance(function, list | tuple) else [function]
    options = Options(examples, seed, timeout, skip_edges)
    path = _octave_path(octave_file)
    name, home = path.stem, _home(callables[0])
    written = _inline(name, contract, sizes, outputs, edges)
    contracts = written or contract_file.read(home / contract_file.NAME)
    knowledge = course.knowledge()
    with contextlib.closing(functions.Interpreter()) as interpreter:
        main, *companions = (functions.live(each, interpreter) for each in callables)
        shelf = commands.open_shelf(
            path, home, contracts, knowledge, options, _path(driver), _path(frozen)
        )
        if name not in shelf.signatures:
            raise InputError(f"{path} does not exist, and there are no frozen answers for it")
        # A trainer and a predictor that are defined together are read in each other's light.
        numbered = name in course.CONTRACTS and course.CONTRACTS[name].dialects
        scope = getattr(callables[0], "__globals__", {}) if numbered else {}
        beside = [
            functions.live(value, interpreter, key)
            for key, value in list(scope.items())
            if inspect.isfunction(value) and value not in callables
        ]
        checker = Checker(shelf, beside, knowledge, options)
        try:
            result = checker.check(name, Pair(main, companions), {})
        except Unchecked as why:
            raise InputError(f"{name} cannot be checked: {why}") from None
    result.notes += shelf.notes
    return result


def assert_parity(*args: Any, **keywords: Any) -> Result:
    """As `check`, but any verdict other than match raises AssertionError with the report."""
    __tracebackhide__ = True
    result = check(*args, **keywords)
    if result.verdict != MATCH:
        raise AssertionError(repr(result))
    return result


def freeze(
    octave_file: PathLike,
    frozen: PathLike,
    contract: Mapping[str, Any] | None = None,
    *,
    sizes: Mapping[str, Any] | None = None,
    edges: Sequence[str] | None = None,
    driver: PathLike | None = None,
    examples: int | None = None,
    seed: int = 0,
    timeout: float = 10.0,
) -> None:
    """Add one function's inputs and Octave's answers to the file `frozen`, for `check` to use."""
    path, options = _octave_path(octave_file), Options(examples, seed, timeout)
    written = _inline(path.stem, contract, sizes, None, edges)
    contracts = written or contract_file.read(Path(frozen).with_name(contract_file.NAME))
    shelf = LiveShelf(path, contracts, course.knowledge(), options, _path(driver))
    commands.freeze_into(Path(frozen), shelf, [path.stem], required=True)


def _path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)


def _octave_path(octave_file: PathLike) -> Path:
    path = Path(octave_file)
    if path.is_dir():
        raise InputError(f"{path} is a folder; name the .m file of one function")
    bundled = OCTAVE_REF / f"{octave_file}.m"
    return bundled if str(octave_file).isidentifier() and bundled.exists() else path


def _inline(name: str, *parts: Any) -> dict[str, Contract]:
    table = {key: part for key, part in zip(KEYS, parts, strict=True) if part is not None}
    if table and "arguments" not in table:
        raise InputError(f"{', '.join(table)} cannot be given without a contract")
    return {name: read_contract(table, f"the contract for {name}")} if table else {}


def _home(function: Any) -> Path:
    """The folder of the port's file; for a notebook's function, the current one."""
    files = (Path(each.__code__.co_filename) for each in rewrite.reachable(function)[:1])
    return next((file.parent for file in files if file.is_file()), Path())
