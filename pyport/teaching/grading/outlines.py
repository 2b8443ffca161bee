"""Ports that are known only from their text, so that nothing of a student's has to run."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from pyport.errors import InputError
from pyport.parity.model.outcome import SKIPPED, Call, Outcome, Signature
from pyport.parity.model.profile import Surroundings
from pyport.parity.model.spec import plain_name
from pyport.parity.sides import folders
from pyport.parity.sides.python import source
from pyport.parity.sides.python.functions import Function, Interpreter
from pyport.parity.sides.python.messages import Description, InFile, Parameter


class Outline(Function):
    """It takes these arguments, and has this code if any is given."""

    def __init__(
        self, signature: Signature, code: str = "", root: Path = Path(), file: str = ""
    ) -> None:
        target = functools.partial(InFile, root / file, root, signature.name)
        idle = object.__new__(Interpreter)  # it has no Python to run
        super().__init__(signature.name, file, "", idle, target, Surroundings(), file=file)
        names = [name for name in signature.arguments if name != "varargin"]
        parameters = tuple(Parameter(name, True, False, "") for name in names)
        self.description = Description(parameters, code=(code,) if code else ())

    def run(self, calls: Sequence[Call], *args: Any, **keywords: Any) -> list[Outcome]:
        return [SKIPPED] * len(calls)


def python_files(folder: Path) -> list[Path]:
    return [each for each in folders.walk(folder) if each.suffix in (".py", ".ipynb")]


def outlines_of(signature: Signature, work: Sequence[Path]) -> Iterator[Outline]:
    """Of each student's Python functions that have this name."""
    for file in (each for folder in work for each in python_files(folder)):
        with contextlib.suppress(InputError, RecursionError):
            for name, (*_, last) in source.definitions(source.read(file)).items():
                statement = last.statement
                if plain_name(name) == plain_name(signature.name) and isinstance(
                    statement, source.FunctionDef
                ):
                    own = tuple(each.arg for each in statement.args.args)
                    arguments = own[: len(signature.arguments)]
                    yield Outline(Signature(name, arguments, signature.outputs), last.text)
