"""Checks every pair of a port, and lists what could not be paired."""

import functools
import traceback
from collections.abc import Sequence, Set
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from threadpoolctl import ThreadpoolController

from pyport.errors import InputError, OctaveMissing
from pyport.parity.calling import pairing
from pyport.parity.calling.port import Pair, Port
from pyport.parity.inputs import contract_file
from pyport.parity.jobs import side_by_side
from pyport.parity.model.result import ERROR, Report, Result
from pyport.parity.model.spec import plain_name, suggestion
from pyport.parity.patches import reconciled
from pyport.parity.request import Request
from pyport.parity.steps import check_pair

LONG_RUN = 20  # functions: with more, each gets a shorter search for its patch


class Progress(Protocol):
    def planned(self, names: Sequence[str], in_sections: bool) -> None: ...
    def reached(self, result: Result) -> None: ...


def check_port(port: Port, request: Request, progress: Progress | None) -> Report:
    skipped = {*port.setting.project.skip} - {*request.only}
    pairs = [pair for pair in port.pairs if not request.only or pair.original.name in request.only]
    pairs.sort(key=lambda pair: _place_in_report(pair, port))
    unchecked = {
        pair.original.name: "pyport.toml skips it"
        for pair in pairs
        if pair.original.name in skipped
    }
    asked = {*request.only, *port.chosen}
    passed_over = _skipped_by_profile(port, {*asked, *port.setting.project.contracts})
    unchecked |= {} if request.only else passed_over
    skipped |= passed_over.keys()
    unchecked |= {
        pair.original.name: "it returns nothing"
        for pair in pairs
        if not pair.original.signature.outputs and pair.original.name not in asked
    }
    pairs = [pair for pair in pairs if pair.original.name not in unchecked]
    partnerless = _partnerless(port, request, skipped)
    if progress:
        names = [*(pair.original.name for pair in pairs), *(each.function for each in partnerless)]
        progress.planned(names, len({pair.section for pair in pairs}) > 1)
    results, interrupted = _all_checked(port, pairs, request.jobs, progress)
    for result in [] if interrupted else partnerless:
        results.append(result)
        if progress:
            progress.reached(result)
    notes = [f"Interrupted after {len(results)} of {len(pairs)} functions."] if interrupted else []
    return replace(
        _leftovers(port, request, results, skipped),
        unchecked=unchecked,
        notes=notes,
        interrupted=interrupted,
    )


def _place_in_report(pair: Pair, port: Port) -> tuple[int, ...]:
    sections = [*port.setting.profile.sections, None]
    keys = [each.key for each in pair.section.functions] if pair.section else []
    keys += [pair.original.key]
    original = port.originals.index(pair.original)
    return sections.index(pair.section), keys.index(pair.original.key), original


def _skipped_by_profile(port: Port, asked: Set[str]) -> dict[str, str]:
    """Helpers that either side has beside known functions, and that nobody named or called."""
    folders = {Path(each.file).parent for each in port.originals if each.known}
    strangers = {each.name for each in port.originals if Path(each.file).parent not in folders}
    called = {pair.original.name for pair in port.pairs if pair.original.is_called(pair.function)}
    present = {plain_name(each.name) for each in port.originals}
    present |= {plain_name(each.name) for each in port.functions}
    return {
        name: why
        for name, why in port.setting.profile.skipped.items()
        if folders and plain_name(name) in present and name not in strangers | called | asked
    }


def _all_checked(
    port: Port, pairs: Sequence[Pair], jobs: int, progress: Progress | None
) -> tuple[list[Result], bool]:
    """The results, shown in order as they are reached, and whether Ctrl-C cut them short."""
    finished: dict[int, Result] = {}
    shown = 0

    def warm_up() -> None:
        pairs[0].function.interpreter.start()
        if pairs[0].original.is_live:
            port.setting.octave.version()

    effort = 1 if len(pairs) <= LONG_RUN else 1 / 6
    running = side_by_side(lambda pair: _checked(pair, port, effort), pairs, jobs, warm_up)
    try:
        for number, result in running:
            finished[number] = result
            while progress and shown in finished:
                shown += 1
                progress.reached(finished[shown - 1])
        return reconciled(port, pairs, [finished[i] for i in range(len(pairs))]), False
    except KeyboardInterrupt:
        results = [finished[i] for i in sorted(finished)]
        if progress:
            for result in results[shown:]:
                progress.reached(result)
        return results, True
    finally:
        running.close()


_libraries = functools.cache(ThreadpoolController)


def _checked(pair: Pair, port: Port, effort: float) -> Result:
    """A failure inside pyport is this function's alone. Bad input is still for the user to mend."""
    try:
        with _libraries().limit(limits=1):  # other jobs have the other cores
            return check_pair(pair, port, effort)
    except (InputError, OctaveMissing):
        raise
    except Exception as error:
        (*_, frame) = traceback.extract_tb(error.__traceback__)
        where = f"{Path(frame.filename).name}, line {frame.lineno}"
        why = f"pyport itself failed on this function, so please report it: {error!r} ({where})"
        return Result(
            pair.original.name,
            ERROR,
            message=why,
            octave_file=pair.original.file,
            section=pair.section.title if pair.section else None,
            seed=port.setting.options.seed,
        )
    finally:
        if not pair.original.known:
            pair.original.forget()


def _partnerless(port: Port, request: Request, skipped: Set[str]) -> list[Result]:
    """Errors for what was asked for by name, where silence would read as a pass."""
    in_octave, paired = (
        {each.name for each in port.originals},
        {pair.original.name for pair in port.pairs},
    )
    whole_folder = bool(request.octave and request.octave.is_dir())
    written = [name for name in port.setting.project.contracts if name in in_octave or whole_folder]
    results = []
    for name in dict.fromkeys(request.only or written):
        if name not in paired and name not in skipped and (request.python or request.only):
            why = f"no Python function is paired with it; try --pair {name}=NAME"
            if name not in in_octave:
                why = (
                    f"{contract_file.NAME} names it, but there is no such Octave function. "
                    f"{suggestion(name, sorted(in_octave)[:50])}"
                )
            results.append(Result(name, ERROR, message=why, seed=port.setting.options.seed))
    return results


def _leftovers(port: Port, request: Request, results: list[Result], skipped: Set[str]) -> Report:
    mains = {pair.function for pair in port.pairs}
    companions = {name for result in results for name in result.python_names[1:]}
    spare = [
        each
        for each in port.functions
        if mains.isdisjoint([each, *each.copies])
        and each.name not in companions
        and not each.imported
        and each.name[0] != "_"
        and plain_name(each.name) not in map(plain_name, skipped)
    ]
    paired = {pair.original for pair in port.pairs}
    names = {each.name for each in paired}
    lone = [
        each
        for each in port.originals
        if each not in paired
        and each.signature.outputs
        and each.name not in skipped
        and "private" not in Path(each.file).parts
        and each.name in (request.only or [each.name])
    ]
    if not request.python or (request.only and not lone):
        spare = []
    return Report(
        results,
        unpaired_octave=[each.file if each.name in names else each.key for each in lone],
        unpaired_python=list(dict.fromkeys(each.name for each in spare)),
        suggestions=pairing.likeliest([each.signature for each in lone], spare),
    )
