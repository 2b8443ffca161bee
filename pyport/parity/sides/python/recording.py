"""Finds inputs on the Python side: the calls that scripts, tests and docstrings make."""

import contextlib
import pickle
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyport.errors import InputError
from pyport.parity.model.options import Options
from pyport.parity.sides import folders
from pyport.parity.sides.python import docstrings, listing, project, sampling, scratch, source
from pyport.parity.sides.python.functions import Function, Interpreter
from pyport.parity.sides.python.messages import Drive, InFile, PythonCall
from pyport.parity.sides.python.starting import start_worker
from pyport.parity.sides.worker import Stopped

SCRIPT_TIMEOUTS = 12  # a script, or one test, may take this many times the limit on one call
_GRACE_SECONDS = 5  # for a driver that is too slow to be interrupted from inside
_PROJECT_FILES = ("pyproject.toml", "setup.py", "setup.cfg")
_NOT_DRIVERS = ("setup.py", "conftest.py", "__init__.py", "__main__.py", "conf.py")


@dataclass(frozen=True)
class PythonRecording:
    calls: dict[Function, list[PythonCall]]  # only for the functions that were called
    problems: list[str]  # a sentence for each driver or example that stopped early


def record(
    drivers: Sequence[Path], functions: Sequence[Function], options: Options
) -> PythonRecording:
    """Run scripts, notebooks and pytest files, or folders of them, on a copy of the project."""
    files = list(dict.fromkeys(file for driver in drivers for file in _drivers_at(driver)))
    targets = {i: each.target for i, each in enumerate(functions) if each.file}
    in_files = {i: target for i, target in targets.items() if isinstance(target, InFile)}
    calls: dict[Function, list[PythonCall]] = {}
    problems = []
    with tempfile.TemporaryDirectory(prefix="pyport-") as temporary:
        folder = Path(temporary).resolve()
        _copy_projects(files, {each.root.resolve() for each in in_files.values()}, folder)
        for file in files:
            reasons = []
            for entry in _drive(_request(file, in_files, folder, options)):
                if isinstance(entry, str):
                    reasons.append(entry.replace(str(scratch.mirror(Path("/"), folder)), ""))
                else:
                    calls.setdefault(functions[entry[0]], []).append(entry[1])
            problems += [f"{file.name} stopped early: {reason}" for reason in reasons[:1]]
    return PythonRecording({each: sampling.thinned(calls[each]) for each in calls}, problems)


def _drivers_at(path: Path) -> list[Path]:
    if path.is_dir():
        if found := _drivers_in(path.resolve()):
            return found
        raise InputError(f"the driver folder {path} holds no Python script or test")
    if not path.is_file() or path.suffix not in (".py", ".ipynb"):
        raise InputError(f"the driver {path} is not an existing .py file or notebook")
    if project.is_off_limits(path):
        raise InputError(f"{path} looks like code for submitting coursework, which is never run")
    return [path.resolve()]


def _drivers_in(folder: Path) -> list[Path]:
    files, found = project.Project(folder), []
    for path in folders.walk(folder):
        if path.suffix in (".py", ".ipynb") and path.name not in _NOT_DRIVERS:
            with contextlib.suppress(InputError):
                if listing.is_test(path, files) or _is_script(path, files):
                    found.append(path)
    return sorted(found)


def _is_script(path: Path, files: project.Project) -> bool:
    if any(map(source.is_main_test, files.statements(path))):
        return True
    return not files.is_module(path) and files.does_work(path)


def likely_drivers(root: Path) -> list[Path]:
    """The tests of the project that `root` is in, then its scripts. Nothing is run."""
    root = root.resolve()
    folder = _project_folder(root if root.is_dir() else root.parent)
    files = project.Project(folder)
    return sorted(_drivers_in(folder), key=lambda path: not listing.is_test(path, files))


def _project_folder(folder: Path) -> Path:
    """Where its setup.py or the like is, for a folder such as `src/box/core` or `tests`."""
    folder = project.top_package(folder / "__init__.py") if project.is_package(folder) else folder
    near = [folder, *folder.parents[:2]]
    return next((x for x in near if any((x / name).is_file() for name in _PROJECT_FILES)), folder)


def _copy_projects(drivers: list[Path], roots: set[Path], target: Path) -> None:
    homes = {_project_folder(each) for each in roots | {driver.parent for driver in drivers}}
    for home in sorted(homes):
        scratch.copy_in(folders.walk(home), target)
    for driver in drivers:
        trees = [unit.tree for unit in source.read(driver)]
        scratch.copy_in([driver, *scratch.named_files(trees, driver.parent)], target)


def _request(driver: Path, targets: dict[int, InFile], folder: Path, options: Options) -> Drive:
    names: dict[Path, dict[str, int]] = {}
    for number, target in targets.items():
        names.setdefault(target.path.resolve(), {})[target.name] = number
    tops = dict.fromkeys(map(project.top_package, [*names, driver]))
    is_test = _holds_tests(driver)
    copy = scratch.mirror(driver, folder)
    return Drive(
        driver=copy,
        is_test=is_test,
        folder=scratch.mirror(_project_folder(driver.parent), folder) if is_test else copy.parent,
        # The copy of a package goes before any that is installed.
        first_on_path=[scratch.mirror(top.parent, folder) for top in tops if top.is_dir()],
        last_on_path=[scratch.mirror(top.parent, folder) for top in tops if top.is_file()],
        # A driver may reach the user's own files too, by an absolute path.
        functions=names | {scratch.mirror(path, folder): each for path, each in names.items()},
        log=folder / "log",
        seconds=SCRIPT_TIMEOUTS * options.timeout,
        seed=options.seed,
    )


def _holds_tests(driver: Path) -> bool:
    """A script may be called test_it.py, and may call a function of its own called test_all."""
    files = project.Project(driver.parent)
    if driver.suffix != ".py" or not listing.defines_tests(driver, files):
        return False
    return listing.is_test(driver, files) or not _is_script(driver, files)


def _drive(request: Drive) -> Iterator[tuple[int, PythonCall] | str]:
    request.log.write_bytes(b"")
    worker, ending = start_worker("pyport.parity.sides.python.driving"), []
    try:
        worker.send("drive", request)
        worker.receive(request.seconds + _GRACE_SECONDS, calls=sys.maxsize)
    except Stopped as stopped:
        slow = f"it did not finish within {request.seconds:g} s (--timeout allows longer)"
        ending = [slow if stopped.hung else "it crashed Python"]
    finally:
        worker.close()
    # A driver that was killed may leave half an entry.
    with request.log.open("rb") as log, contextlib.suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(log)
    yield from ending


def examples(functions: Sequence[Function], options: Options) -> PythonRecording:
    """Run the examples in docstrings under the guard. One is a problem if it makes no call."""
    calls: dict[Function, list[PythonCall]] = {}
    problems = []
    # An example may change a package's state, so it gets a worker that no check uses.
    with contextlib.closing(Interpreter()) as interpreter:
        for function in (each for each in functions if not each.imported):
            for number, code in enumerate(docstrings.examples_in(function.description.doc), 1):
                label = f"example {number} in the docstring of {function.name}"
                try:
                    request = ("run_example", function.target, function.name, code)
                    found, problem = interpreter.ask(*request, timeout=options.timeout, calls=1)
                except Stopped as stopped:
                    found, problem = [], "did not finish" if stopped.hung else "crashed Python"
                for i, arguments in enumerate(found, 1):
                    own = f"call {i} of {label}" if len(found) > 1 else label
                    calls.setdefault(function, []).append(PythonCall(own, arguments))
                if problem and not found:
                    problems.append(f"{label} {problem}")
    return PythonRecording(calls, problems)
