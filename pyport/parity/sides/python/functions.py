"""The functions of a port, as the parent process sees them."""

import contextlib
import copy
import functools
import inspect
import io
import linecache
import marshal
import os
import sys
import time
import types
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from pyport.errors import InputError
from pyport.parity.model.edits import Edit, file_and_cell
from pyport.parity.model.outcome import Call, Outcome
from pyport.parity.model.profile import Surroundings
from pyport.parity.model.trace import Trace
from pyport.parity.sides import folders
from pyport.parity.sides.python import listing, project, rewrite, source, usercode
from pyport.parity.sides.python.matrices import passes_matrices
from pyport.parity.sides.python.messages import Description, InFile, Pickled, Target
from pyport.parity.sides.python.starting import expect, start_worker
from pyport.parity.sides.worker import Stopped, lost

_CODE = (".py", ".ipynb", *project.EXTENSIONS)
_RUNNER = "pyport.parity.sides.python.runner"


class Interpreter:
    """The worker for one check. It is never reused, so it cannot hold stale code."""

    guards_all = False  # and not only the calls that ask for the guard

    def __init__(self) -> None:
        self._worker = start_worker(_RUNNER)
        self.losses: Counter[tuple[Target, rewrite.Rewrite | None]] = Counter()  # hangs and crashes
        self.slowest: dict[Target, float] = {}  # the seconds that a batch of unedited code took

    def start(self) -> None:
        """In the background, unless it is running."""
        if not self._worker.ready:
            self._worker = start_worker(_RUNNER)

    def ask(self, function: str, *args: Any, timeout: float = 0, calls: int = 0) -> Any:
        self.start()
        self._worker.send(function, *args)
        return self._worker.receive(timeout, calls)

    def close(self) -> None:
        self._worker.close()


@dataclass(eq=False)
class Function:
    """A `Side`."""

    name: str
    where: str
    source: str
    interpreter: Interpreter
    locate: Callable[[], Target]
    surroundings: Surroundings
    imported: bool = False
    file: str = ""  # relative to the folder that was named, or that holds the named file
    change: rewrite.Rewrite | None = None
    from_library: bool = False  # it is imported, and not from a file of the user's
    copies: Sequence["Function"] = ()  # the very same function in other files
    start: tuple[int, int | None] = (1, None)  # the line of its source, and a notebook's cell

    @functools.cached_property
    def target(self) -> Target:
        return self.locate()

    @property
    def path(self) -> str:
        """Its file, from the name of the folder that was checked. Empty if it is in memory."""
        in_file = self.file and isinstance(self.target, InFile) and self.target
        return f"{in_file.root.name}/{self.file}" if in_file else ""

    @functools.cached_property
    def description(self) -> Description:
        try:
            return self.interpreter.ask("describe", self.target)
        except Stopped:
            return Description(problem="hangs or crashes Python as it is loaded")
        except InputError as error:
            return Description(problem=str(error))

    @property
    def losses(self) -> int:
        return self.interpreter.losses[self.target, self.change]

    @property
    def source_lines(self) -> Mapping[int, str]:
        """The executable lines, its own and its helpers' in the same file or cell, by number."""
        return self.description.source_lines

    @property
    def lines(self) -> frozenset[int]:
        return frozenset(self.source_lines)

    def run(
        self,
        calls: Sequence[Call],
        timeout: float,
        change: rewrite.Rewrite | None = None,
        watch: frozenset[int] = frozenset(),
        guarded: bool = False,
    ) -> list[Outcome]:
        """Each line in `watch` is reported once, by the first of the calls to reach it."""
        change, guarded = change or self.change, guarded or self.interpreter.guards_all
        slowest, began = self.interpreter.slowest.get(self.target, 0), time.monotonic()
        if change and slowest:  # an edit often makes a loop endless, and no verdict rests on one
            timeout = min(timeout, 1 + 10 * slowest)
        try:
            request = ("run", self.target, calls, change, frozenset(watch), guarded)
            return self.interpreter.ask(*request, timeout=timeout, calls=len(calls))
        except Stopped as stopped:
            self.interpreter.losses[self.target, self.change] += 1
            return lost(stopped, len(calls), timeout, "the interpreter")
        finally:
            if not change:
                self.interpreter.slowest[self.target] = max(slowest, time.monotonic() - began)

    def trace(
        self, call: Call, timeout: float, guarded: bool, most_lines: int, notes: bool = True
    ) -> tuple[Outcome, Trace]:
        """A call that is lost here does not count against the function."""
        guarded = guarded or self.interpreter.guards_all
        request = ("trace", self.target, call, self.change, guarded, most_lines, notes)
        try:
            return self.interpreter.ask(*request, timeout=timeout, calls=1)
        except Stopped as stopped:
            (outcome,) = lost(stopped, 1, timeout, "the interpreter")
            return outcome, Trace(problem=f"it {outcome.message}")

    def rewrites(
        self, rules: Sequence[rewrite.Rule], lines: Collection[rewrite.Line] = ()
    ) -> list[rewrite.Rewrite]:
        return self.interpreter.ask("rewrites", self.target, rules, lines)

    def reached(self, change: rewrite.Rewrite) -> rewrite.Rewrite:
        """The part of `change` that is in its own code or its helpers'."""
        return self.interpreter.ask("reached", self.target, change)

    def changed(self, change: rewrite.Rewrite) -> "Function":
        """The function as it would be after `change`. No file is touched."""
        other = copy.copy(self)
        other.change = change if change.changes else None
        return other


def edits(
    functions: Sequence[Function], change: rewrite.Rewrite
) -> tuple[list[Edit], dict[str, str]]:
    """A change to these functions as edits to their text, and that text."""
    return functions[0].interpreter.ask("edits", [each.target for each in functions], change)


def in_files(path: Path, interpreter: Interpreter) -> tuple[list[Function], list[str]]:
    """The functions of a file or a folder, and notes on files passed over.

    A name comes once for each file that defines it differently.
    """
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if path.is_file() and not path.name.endswith(_CODE):
        hint = "; Octave code goes after --octave" if path.suffix == ".m" else ""
        raise InputError(f"{path} is neither a .py file nor a notebook{hint}")
    path = Path(os.path.normpath(path.absolute()))
    files = project.Project(path if path.is_dir() else path.parent)
    paths, notes = _readable_files(files) if path.is_dir() else ([path], [])
    expect("\n".join(unit.text for each in paths for unit in files.units(each)))
    listed = listing.functions_in(paths, files)
    own = {each.name for each in listed if not each.imported}
    around = Surroundings(
        {name for x in paths for name in source.top_level_calls(files.units(x))},
        [(each.name, each.last.text) for each in listed],
        passes_matrices=any(passes_matrices(list(files.statements(x)), own) for x in paths),
    )

    def function(name: str, file: Path, where: str, text: str, imported: bool) -> Function:
        target = functools.partial(InFile, file, files.root, name)
        relative = file.relative_to(files.root).as_posix()
        return Function(name, where, text, interpreter, target, around, imported, relative)

    def from_source(each: listing.Listed) -> Function:
        where = _where(each, files.root)
        first = function(each.name, each.path, where, each.last.text, each.imported)
        start = (each.last.statement.lineno, file_and_cell(each.last.unit.name)[1])
        borrowed = each.imported and not files.imported_by(each.path, each.last.statement)
        copies = [*map(from_source, each.copies)]
        return replace(first, from_library=borrowed, copies=copies, start=start)

    functions = [*map(from_source, listed)]
    for file in (each for each in paths if each.name.endswith(project.EXTENSIONS)):
        where = file.relative_to(files.root).as_posix()
        try:
            names = interpreter.ask("compiled_functions", file, files.root)
        except (ImportError, Stopped) as error:
            why = "crashes Python as it is loaded" if isinstance(error, Stopped) else error
            notes.append(f"{where} {why}")
        else:
            functions += [function(name, file, where, "", False) for name in names]
    if not functions:
        raise InputError(" ".join([f"{path} holds no Python function", *notes]))
    return functions, notes


def _readable_files(files: project.Project) -> tuple[list[Path], list[str]]:
    paths, notes = [], []
    for path in sorted(folders.walk(files.root)):
        if path.name.endswith(_CODE) and path.name not in ("setup.py", "conftest.py"):
            try:
                if not listing.is_test(path, files):
                    files.units(path)
                    paths.append(path)
            except InputError as error:
                notes.append(str(error))
    return paths, notes


def _where(listed: listing.Listed, root: Path) -> str:
    where = f"{Path(listed.last.unit.name).relative_to(root)}, line {listed.last.statement.lineno}"
    count = sum(not each.imported for each in listed.definitions)
    return f"{where}, of {count} definitions" if count > 1 else where


def live(function: Callable[..., Any], interpreter: Interpreter, name: str = "") -> Function:
    """A function that exists in this process, such as one defined in a notebook's cell."""
    if not callable(function):
        raise InputError(f"expected a Python function, not {function!r:.60}")
    text, line = "", 1
    with contextlib.suppress(OSError, TypeError):
        text, line = inspect.getsource(function), inspect.getsourcelines(function)[1]
    scope = getattr(function, "__globals__", {})
    tables = [
        x for x in list(scope.values()) if isinstance(x, np.ndarray) and x.ndim == 2 and x.size
    ]
    matrices = {key for key, value in list(scope.items()) if isinstance(value, np.matrix)}
    name = name or getattr(function, "__name__", type(function).__name__).strip("<>")
    return Function(
        name,
        "",
        text,
        interpreter,
        lambda: _pickled(function),
        Surroundings(tables=tables, matrix_names=matrices),
        start=(line, None),
    )


def _pickled(function: Callable[..., Any]) -> Pickled:
    """The user's modules go by value: the code in memory is checked, not what is now on disk."""
    import cloudpickle

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            if isinstance(value, type(functools.cache(id))) and usercode.reachable(value):
                return functools.cache, (value.__wrapped__,)
            if isinstance(value, types.CodeType):  # cloudpickle would drop its file name
                return marshal.loads, (marshal.dumps(value),)
            return super().reducer_override(value)

    reachable = usercode.reachable(function)
    # A module that is used as a whole would go with all that it holds, so it is imported instead.
    used = [value for each in reachable for value in usercode.global_values(each).values()]
    modules = {sys.modules.get(each.__module__) for each in reachable}
    modules -= {value for value in used if isinstance(value, types.ModuleType)}
    content = io.BytesIO()
    with contextlib.ExitStack() as stack:
        for module in modules:
            if module and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            Pickler(content).dump(function)
        except Exception as error:
            raise InputError(f"uses something that cannot go to another process: {error}") from None
    units = {each.__code__.co_filename for each in reachable}
    cells = tuple((unit, "".join(linecache.getlines(unit))) for unit in sorted(units))
    expect("\n".join(text for _, text in cells))
    return Pickled(content.getvalue(), cells)
