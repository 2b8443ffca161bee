"""The state of the interpreter that one loaded port lives in.

One worker serves every function of a check. Each port has its own modules, working folder and
settings, and they are in place only while its code runs, so two ports cannot meet.
"""

import contextlib
import contextvars
import importlib
import sys
import types
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from pyport.parity.sides import folders, worker
from pyport.parity.sides.python import guard, project, scratch, usercode
from pyport.parity.sides.python.messages import MissingPackage, Unusable

T = TypeVar("T")


class World:
    def __init__(self, folder: Path | None = None) -> None:
        """`folder` is the user's, which the code expects to be run in."""
        self._folder = folder
        self._cwd = scratch.working_folder(folder) if folder else Path.cwd()
        self._modules: dict[str, types.ModuleType] = {}
        self._hidden: dict[str, types.ModuleType] = {}
        self._names: set[str] = set()  # of the top-level modules and packages that are its own
        self._failed: dict[Path, Unusable] = {}
        self._path, self._filters = list(sys.path), list(warnings.filters)
        self._context = contextvars.copy_context()  # holds np.seterr's and decimal's settings

    def run(self, function: Callable[[], T]) -> T:
        with self._in_place():
            return self._context.run(function)

    @contextlib.contextmanager
    def _in_place(self) -> Iterator[None]:
        path, sys.path = sys.path, self._path
        self._hidden = _take_modules(self._names)
        sys.modules.update(self._modules)
        try:
            with contextlib.chdir(self._cwd), warnings.catch_warnings():
                warnings.filters[:] = self._filters  # type: ignore[index]
                yield
                self._filters = list(warnings.filters)
        finally:
            self._path, sys.path = sys.path, path
            self._modules = _take_modules(self._names)
            sys.modules.update(self._hidden)

    def _own(self, name: str) -> None:
        if name not in self._names:
            self._names.add(name)
            self._hidden |= _take_modules({name})

    def add(self, module: types.ModuleType) -> None:
        """Dataclasses and pickle look a script up by name. It must not displace a library."""
        name = module.__name__
        if name == "__main__" or name not in sys.modules:
            self._own(name)
            sys.modules[name] = module

    def import_module(self, path: Path) -> types.ModuleType:
        """Import a module of a package as Python would, under the guard."""
        top = project.top_package(path)
        usercode.claim(top)
        self._own(project.short_name(top))
        if str(top.parent) not in sys.path:
            sys.path.insert(0, str(top.parent))
        if top.is_dir() and path != top / "__init__.py":
            self.import_module(top / "__init__.py")  # if that fails, all fail for one reason
        if path not in self._failed:
            try:
                with guard.guarding():
                    return importlib.import_module(project.import_name(path))
            except ModuleNotFoundError as error:
                if self._add_namespace(top, error.name):
                    return self.import_module(path)
                self._failed[path] = MissingPackage(error)
            except BaseException as error:
                if isinstance(error, FileNotFoundError) and self.fetch_files():
                    return self.import_module(path)
                what = usercode.raised(error) + usercode.where_raised(error)
                name = project.import_name(path)
                self._failed[path] = Unusable(f"needs {name}, and importing that {what}")
        raise self._failed[path]

    def _add_namespace(self, top: Path, name: str | None) -> bool:
        """A folder around the package needs no __init__.py to be a package too."""
        folder = next((each for each in top.parents if each.name == name), None)
        if not folder or str(folder.parent) in sys.path:
            return False
        self._own(folder.name)
        sys.path.append(str(folder.parent))
        return True

    def has_imported(self, package: Path) -> bool:
        return package.name in self._modules

    def fetch_files(self) -> bool:
        """Copy in the files beside the port, once one is found wanting. False if none is new."""
        files = folders.nearby_files(self._folder) if self._folder else []
        return scratch.copy_in(files, worker.scratch_folder())


def _take_modules(packages: set[str]) -> dict[str, types.ModuleType]:
    inside = tuple(f"{name}." for name in packages if hasattr(sys.modules.get(name), "__path__"))
    names = [name for name in sys.modules if name.startswith(inside)] if inside else []
    names += [name for name in packages if name in sys.modules]
    return {name: sys.modules.pop(name) for name in names}
