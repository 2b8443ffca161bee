"""The Octave side of a check: which functions there are, and a reference for each."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyport import octave
from pyport.errors import InputError
from pyport.octave import wire
from pyport.parity import frozen, original, recording
from pyport.parity.contract import Contract
from pyport.parity.contract_reader import read_contract
from pyport.parity.infer import infer
from pyport.parity.knowledge import Knowledge
from pyport.parity.original import Folder, Original, Signature
from pyport.parity.probing import cannot_cross
from pyport.parity.reference import Live, Options, Reference
from pyport.parity.spec import suggestion


class Unchecked(Exception):
    """There is no way to make inputs for a function. The message says how to give one."""


@dataclass
class LiveShelf:
    path: Path
    contracts: Mapping[str, Contract]  # the user's own
    knowledge: Knowledge
    options: Options
    driver: Path | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.root = self.path if self.path.is_dir() else self.path.parent
        whole = self.path.is_dir() or self.driver
        self.originals = original.find(self.path, self.root if whole else None)
        if self.driver:
            self.originals.pop(self.driver.stem, None)
        self.signatures = {name: each.signature for name, each in self.originals.items()}
        octave.start()

    @functools.cached_property
    def recorded(self) -> recording.Recording:
        assert self.driver
        made = recording.record(self.driver, self.root, self.originals, self.options)
        for each in self.originals.values():
            each.folder.search_path = made.search_path
        if made.problem:
            self.notes.append(
                f"{self.driver.name} stopped early, so only its calls until then are used: "
                + made.problem
            )
        return made

    def reference(self, name: str) -> Live:
        signature = self.signatures[name]
        known = known_contract(self.knowledge, signature)
        own = self.contracts.get(name)
        if not signature.outputs:
            raise Unchecked("it returns nothing")
        if not self.driver:
            if not (contract := own or known or _no_arguments(signature)):
                raise Unchecked(
                    "it has no contract; write one, or give --driver a script that calls it"
                )
            calls = self.knowledge.calls(name) if contract is known else ()
            return Live(self.originals[name], contract, self.options, calls)
        calls = self.recorded.calls.get(name, [])
        for call in calls:
            for argument, value in zip([*signature.arguments, *"?" * 99], call.args, strict=False):
                if opaque := wire.opaque_in(value):
                    raise cannot_cross(f"argument {argument}", opaque)
        if not (own or calls):
            raise Unchecked(f"{self.driver.name} never called it")
        # Nothing in a call shows how to judge an optimiser, or how a port may number labels.
        if known and (known.judge or known.dialects) and not own:
            return Live(self.originals[name], known, self.options)
        contract = own or infer(signature, [call.args for call in calls])
        return Live(self.originals[name], contract, self.options, calls)

    def trusted(self, name: str) -> Original | None:
        """The known good version of a function of the user's."""
        known = known_contract(self.knowledge, self.signatures[name])
        own = self.originals[name].folder.path == self.knowledge.trusted
        if not known or own or name in self.contracts or self.driver:
            return None
        return original.find(self.knowledge.trusted / f"{name}.m")[name]


def known_contract(knowledge: Knowledge, signature: Signature) -> Contract | None:
    contract = knowledge.contracts.get(signature.name)
    fits = contract and len(contract.forms[0].arguments) == len(signature.arguments)
    return contract if fits and "varargin" not in signature.arguments else None


def _no_arguments(signature: Signature) -> Contract | None:
    return None if signature.arguments else read_contract({}, signature.name)


@dataclass
class FrozenShelf:
    file: Path
    path: Path | None  # of the .m sources, if the user names it
    contracts: Mapping[str, Contract]
    knowledge: Knowledge
    options: Options

    def __post_init__(self) -> None:
        self.stored = frozen.read(self.file)
        self.signatures = {name: frozen.signature(name, e) for name, (e, _) in self.stored.items()}
        versions = sorted({entry["octave_version"] for entry, _ in self.stored.values()})
        self.notes = [f"Used frozen answers from Octave {', '.join(versions)} in {self.file}."]
        self.originals: Mapping[str, Original] = {}
        if self.path and self.path.exists():
            self.originals = original.find(self.path)
            self.signatures = {
                n: self.signatures.get(n, o.signature) for n, o in self.originals.items()
            }

    def reference(self, name: str) -> Reference:
        if name not in self.stored:
            raise Unchecked(f"{self.file.name} has no answers for it; run `pyport freeze` again")
        entry, _ = self.stored[name]
        folder = self._folder(name, entry)
        if folder.path.is_dir():
            frozen.require_current(self.file, name, entry, folder)
        elif (
            note := "The .m sources are not here, so the answers may be older."
        ) not in self.notes:
            self.notes.append(note)
        known, own = known_contract(self.knowledge, self.signatures[name]), self.contracts.get(name)
        if own and not frozen.same_contract(entry, own):
            raise InputError(
                f"the frozen answers for {name} in {self.file} are out of date: its contract has "
                "changed since. Run `pyport freeze` again"
            )
        contract = own or frozen.stored_contract(self.file, name, entry, known)
        return frozen.thaw(name, self.stored, contract, self.options)

    def _folder(self, name: str, entry: Mapping[str, Any]) -> Folder:
        """Where the sources are now, with as much of their toolbox as was hashed."""
        stored = self.file.parent / entry["folder"] if entry["folder"] else self.knowledge.trusted
        path = self.originals[name].folder.path if name in self.originals else stored
        return Folder(path, (path / entry["toolbox"]).resolve() if entry["toolbox"] else None)

    def trusted(self, name: str) -> None:
        return None


Shelf = LiveShelf | FrozenShelf


def require_known(names: Iterable[str], signatures: Mapping[str, Signature], option: str) -> None:
    for name in names:
        if name not in signatures:
            raise InputError(
                f"{option}: there is no Octave function {name}. {suggestion(name, signatures)}"
            )
