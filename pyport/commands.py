"""What check, record and freeze do, with the course's knowledge joined to the harness."""

import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import pyport
from pyport import course, octave
from pyport.errors import InputError, OctaveError, OctaveMissing
from pyport.parity import contract_file, frozen, pairing
from pyport.parity.checker import Checker
from pyport.parity.contract import Contract
from pyport.parity.knowledge import Knowledge
from pyport.parity.port import functions
from pyport.parity.probing import Undecided, prepare
from pyport.parity.reference import Options
from pyport.parity.result import Report
from pyport.parity.shelf import FrozenShelf, LiveShelf, Shelf, Unchecked, require_known
from pyport.paths import OCTAVE_REF


def check(
    python: Path | None,
    octave_path: Path | None,
    options: Options,
    only: Sequence[str] = (),
    pairs: Sequence[str] = (),
    driver: Path | None = None,
    frozen_file: Path | None = None,
    data: Path | None = None,
    progress: Callable[[str], None] = lambda name: None,
) -> Report:
    if driver and not octave_path:
        octave_path = driver.parent
    figures = course.Figures(data)
    knowledge = course.knowledge(figures.calls)
    named = python or octave_path
    home = _home(named) if named else None
    contracts = contract_file.read(home / contract_file.NAME) if home else {}
    with contextlib.closing(functions.Interpreter()) as interpreter:
        if python:
            found, notes = functions.in_files(python, interpreter)
        else:
            found = [
                functions.live(getattr(pyport, name), interpreter, name)
                for name in course.CONTRACTS
            ]
            notes = []
        shelf = open_shelf(octave_path, home, contracts, knowledge, options, driver, frozen_file)
        if not octave_path and isinstance(shelf, LiveShelf):  # the rest only draw
            shelf.signatures = {name: shelf.signatures[name] for name in course.CONTRACTS}
        chosen = pairing.chosen_pairs(pairs, found)
        require_known(only, shelf.signatures, "--only")
        require_known(chosen, shelf.signatures, "--pair")
        report = Checker(shelf, found, knowledge, options).report(chosen, only, progress)
    if octave_path and octave_path.is_dir():
        strays = sorted(contracts.keys() - shelf.signatures.keys())
        notes += [
            f"{contract_file.NAME} has a contract for {name}, but no such Octave function."
            for name in strays
        ]
    if not python:
        report.unpaired_python, report.suggestions = [], []
    report.figures = figures.of(report.results)
    report.frozen = isinstance(shelf, FrozenShelf)
    report.seed = report.results[0].seed if report.frozen and report.results else report.seed
    report.notes += notes + figures.notes()
    report.notes += [] if report.frozen else [f"Octave {octave.version()}."]
    return report


def _home(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def _existing_home(path: Path) -> Path:
    if not path.exists():
        raise InputError(f"{path} does not exist")
    return _home(path)


def open_shelf(
    path: Path | None,
    home: Path | None,
    contracts: Mapping[str, Contract],
    knowledge: Knowledge,
    options: Options,
    driver: Path | None,
    frozen_file: Path | None,
) -> Shelf:
    """Live Octave; or frozen answers, if they are asked for or are all that there is."""
    beside = home / frozen.NAME if home and (home / frozen.NAME).is_file() else None
    if not frozen_file:
        try:
            octave.start()
            return LiveShelf(path or OCTAVE_REF, contracts, knowledge, options, driver)
        except OctaveMissing:
            if not (frozen_file := beside):
                raise
    assert frozen_file
    return FrozenShelf(frozen_file, path, contracts, knowledge, options)


def record(
    python: Path, octave_path: Path | None, driver: Path, options: Options, only: Sequence[str]
) -> Iterator[str]:
    """Write the contracts that a script's calls imply, and say what was done."""
    file = _existing_home(python) / contract_file.NAME
    shelf = LiveShelf(octave_path or driver.parent, {}, course.knowledge(), options, driver)
    require_known(only, shelf.signatures, "--only")
    contracts, outcomes = {}, {}
    for name in only or shelf.signatures:
        try:
            contract = shelf.reference(name).contract
            if not contract.inferred:
                raise Unchecked("the course's own contract for it is built in")
            contracts[name] = contract
        except (Unchecked, Undecided) as why:
            outcomes[name] = f"no contract: {why.args[-1]}"
    if not contracts:
        raise InputError(" ".join([f"{driver} made no call that can be recorded.", *shelf.notes]))
    outcomes = contract_file.add(file, contracts) | outcomes
    yield from (f"{name}: {outcome}" for name, outcome in outcomes.items())
    yield from shelf.notes
    yield f"The contracts are in {file}."


def freeze(
    python: Path,
    octave_path: Path | None,
    driver: Path | None,
    file: Path | None,
    options: Options,
    only: Sequence[str],
) -> Iterator[str]:
    home = _existing_home(python)
    path = octave_path or (driver.parent if driver else OCTAVE_REF)
    contracts = contract_file.read(home / contract_file.NAME)
    shelf = LiveShelf(path, contracts, course.knowledge(), options, driver)
    require_known(only, shelf.signatures, "--only")
    file = file or home / frozen.NAME
    names = only or [*(course.CONTRACTS if path == OCTAVE_REF else shelf.signatures)]
    yield from freeze_into(file, shelf, names, required=bool(only))
    yield from shelf.notes
    yield f"The answers of Octave {octave.version()} are in {file}."


def freeze_into(file: Path, shelf: LiveShelf, names: Sequence[str], required: bool) -> list[str]:
    """Answers that the file holds for other functions stay."""
    stored = frozen.read(file) if file.exists() else {}
    lines, fresh = [], {}
    for name in names:
        try:
            prepare(shelf.reference(name))  # so that nothing is stored that could not be compared
            fresh[name] = frozen.freeze(shelf.reference(name), file, shelf.path == OCTAVE_REF)
            lines.append(f"{name}: {len(fresh[name][0]['cases'])} cases")
        except (Unchecked, Undecided) as why:
            lines.append(f"{name}: not frozen: {why.args[-1]}")
            if required:
                raise OctaveError(lines[-1]) from None
    if not fresh:
        raise OctaveError("\n".join(["nothing could be frozen.", *lines, *shelf.notes]))
    frozen.write(file, stored | fresh)
    return lines
