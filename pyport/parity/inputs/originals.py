"""The Octave functions of a check, live or frozen, each known by its file and its name."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pyport.parity.inputs import frozen
from pyport.parity.inputs.frozen import Entry
from pyport.parity.inputs.likeness import behaves_like, namesake
from pyport.parity.inputs.one_output import with_one_output
from pyport.parity.inputs.probing import NoInputs, Prepared, each_that_runs, prepare
from pyport.parity.inputs.reference import Reference
from pyport.parity.inputs.setting import Setting
from pyport.parity.inputs.sources import Sources
from pyport.parity.inputs.thawing import thaw
from pyport.parity.model.outcome import Side, Signature
from pyport.parity.model.profile import KnownFunction
from pyport.parity.model.result import Undecided
from pyport.parity.sides.octave import project
from pyport.parity.sides.octave.function import OctaveFunction
from pyport.parity.sides.python.functions import Function


@dataclass(eq=False)
class Original:
    signature: Signature
    file: str  # relative to the folder that is checked
    source: str
    # Given the port's function, if there is one yet. Raises NoInputs.
    references: Callable[[Function | None], list[Reference]]
    recognise: Callable[[], KnownFunction | None]
    trusted: Side | None = None  # the profile's function of this name, if this is another
    is_called: Callable[[Function], bool] = lambda partner: True  # by a driver, on either side
    is_live: bool = True  # or else its answers are frozen
    _prepared: dict[Function | None, list[Prepared] | Exception] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.signature.name

    @functools.cached_property
    def known(self) -> KnownFunction | None:
        """The profile's function that it behaves like."""
        return self.recognise()

    @property
    def key(self) -> str:
        """Its name, but for two known functions that share one."""
        return self.known.key if self.known else self.name

    def prepared(self, partner: Function | None = None) -> list[Prepared]:
        """One for each kind of input. A failure is kept too, because a hang is slow to repeat."""
        partner = None if self.known else partner
        if partner not in self._prepared:
            try:
                kinds = each_that_runs(self.references(partner), prepare)
                self._prepared[partner] = with_one_output(kinds, partner)
            except Undecided as problem:
                self._prepared[partner] = problem
        if isinstance(found := self._prepared[partner], Exception):
            raise found
        return found

    def forget(self) -> None:
        """Free its cases, once it has been checked."""
        self._prepared.clear()


@dataclass(frozen=True)
class Originals:
    functions: list[Original]
    notes: list[str] = field(default_factory=list)
    frozen: bool = False
    stopped_early: bool = False  # a driver did

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(each.name for each in self.functions))

    def narrowed(self, only: Sequence[str]) -> tuple["Originals", list[str]]:
        """Given a key such as ex2.predict: without the other predict, and `only` as plain names."""
        dotted = {each.rpartition(".")[2] for each in only if "." in each} - {*only}
        named = [each for each in self.functions if each.name in dotted]
        names = {each.key: each.name for each in named}
        kept = [each for each in self.functions if each not in named or each.key in only]
        return replace(self, functions=kept), [names.get(each, each) for each in only]


def functions_at(path: Path, setting: Setting, root: Path | None = None) -> list[OctaveFunction]:
    written, bundled = setting.project, setting.profile.folder
    root = bundled if path.is_relative_to(bundled) else root
    return project.functions(path, setting.octave, written.paths, written.packages, root)


def live(
    path: Path, setting: Setting, drivers: Sequence[Path] = (), port: Sequence[Function] = ()
) -> Originals:
    profile = setting.profile
    found = functions_at(path, setting, path.parent if drivers and path.is_file() else None)
    if path == profile.folder and not drivers:  # the rest of that folder only draws
        found = [each for each in found if namesake(each.signature, profile)]
    setting.octave.start()
    driving = {driver.resolve() for driver in drivers}
    sources = Sources([each for each in found if each.path not in driving], setting, drivers, port)

    @functools.cache
    def bundled() -> dict[str, OctaveFunction]:
        return {each.relative: each for each in project.functions(profile.folder, setting.octave)}

    def original(function: OctaveFunction) -> Original:
        named = namesake(function.signature, profile)
        theirs = named and not function.path.is_relative_to(profile.folder)
        return _live(function, sources, named, bundled()[named.file] if named and theirs else None)

    originals = [original(each) for each in sources.functions]
    return Originals(originals, sources.problems, stopped_early=bool(sources.problems))


def _live(
    function: OctaveFunction,
    sources: Sources,
    named: KnownFunction | None,
    trusted: OctaveFunction | None,
) -> Original:
    def recognise() -> KnownFunction | None:
        options = sources.setting.options
        return (
            None
            if named and trusted and not behaves_like(function, trusted, named, options)
            else named
        )

    def references(partner: Function | None) -> list[Reference]:
        return sources.references(function, original.known, partner)

    original = Original(
        function.signature,
        function.relative,
        function.source,
        references,
        recognise,
        trusted,
        functools.partial(sources.is_called, function),
    )
    return original


def stored(file: Path, path: Path | None, setting: Setting) -> Originals:
    """The functions with frozen answers in `file`. `path` holds their sources, if it is named."""
    entries = frozen.read(file, setting.profile.folder)
    sources = project.functions(path, setting.octave) if path and path.exists() else []
    versions = sorted({entry.octave_version for entry in entries})
    notes = [f"Used frozen answers from Octave {', '.join(versions)} in {file}."]
    if not sources and not all(entry.folder.is_dir() for entry in entries):
        notes.append("The .m sources are not here, so the answers may be older.")

    def entry_for(function: OctaveFunction) -> Entry | None:
        """The sources may have been moved since, so the same folder is only a preference."""
        named = [entry for entry in entries if entry.signature.name == function.name]
        here = [entry for entry in named if entry.folder.resolve() == function.path.parent]
        alone = sum(each.name == function.name for each in sources) == 1
        return next(iter(here or (named if alone else [])), None)

    found = [_stored(file, entry_for(each), each, setting) for each in sources]
    return Originals(found or [_stored(file, each, None, setting) for each in entries], notes, True)


def _stored(
    file: Path, entry: Entry | None, function: OctaveFunction | None, setting: Setting
) -> Original:
    def references(partner: Function | None) -> list[Reference]:
        if not entry:
            raise NoInputs(f"{file.name} has no answers for it; run `pyport freeze` again")
        folder = function.path.parent if function else entry.folder
        return [thaw(entry, folder, known, setting)]

    header = entry or function
    assert header
    known = namesake(header.signature, setting.profile) if entry and entry.is_known else None
    file_name, source = (
        (function.relative, function.source) if function else (f"{header.signature.name}.m", "")
    )
    return Original(header.signature, file_name, source, references, lambda: known, is_live=False)
