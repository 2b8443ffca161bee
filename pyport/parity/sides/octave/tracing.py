"""Runs a copy of the user's Octave in which each assignment is followed by a note of its value.

- The notes are added on the same line, so line numbers stay as they are.
- Tokens are enough to find an assignment. A statement that is not plainly one gets no note.
- Breakpoints would need no copy, but they miss private/ and the second statement of a line.
"""

import copy
import itertools
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyport.parity.model.outcome import Call, Outcome
from pyport.parity.model.trace import MOST_BYTES, MOST_PASSES, SMALL_BYTES, Statement, Step, Trace
from pyport.parity.model.values import canonical
from pyport.parity.sides import folders
from pyport.parity.sides.octave import missing, reach, tokens
from pyport.parity.sides.octave.function import OctaveFunction
from pyport.parity.sides.octave.session import EXIT, M_FILES, Octave
from pyport.parity.sides.octave.tokens import Token
from pyport.parity.sides.octave.workspace import Workspace, is_file

MOST_ELEMENTS = 10**7
_STANDS_ALONE = {"else", "try", "do", "otherwise", "unwind_protect", "unwind_protect_cleanup"}
_ENDS = {"end", "endif", "endfor", "endwhile", "endswitch", "endfunction", "end_try_catch"}
_LOOPS = {"for", "parfor", "while", "until"}
_KEYWORDS = {*_LOOPS, "if", "elseif", "switch", "case", "function", "global", "persistent"}
_AFTER_A_TARGET = {"=", "(", "{", ".", "+", "-", "*", "/", "^", "|", "&", ".*", "./", ".^"}


class Notes:
    """A scratch copy of a project, with notes added to the `traced` files."""

    def __init__(self, workspace: Workspace, traced: Sequence[Path], octave: Octave) -> None:
        self.workspace, self._octave = copy.copy(workspace), octave
        self.workspace.copies = {}
        self.statements: list[Statement] = []
        self._sites: list[tuple[Statement, str]] = []
        for file in traced:
            source, copied = folders.read_source(file), self.workspace.copy.of(file)
            if copied != file and file.suffix == ".m" and "classdef" not in tokens.names(source):
                copied.write_text(self._with_notes(file, source), "utf-8")

    def _with_notes(self, file: Path, source: str) -> str:
        pieces, done = [], 0
        for statement, end in _statements(str(file), source):
            self.statements.append(statement)
            pieces.append(source[done:end])
            done = end
            for name in () if statement.is_loop else statement.targets:
                self._sites.append((statement, name))
                pieces.append(f"; pyport_note({len(self._sites)}, {name})")
        return "".join([*pieces, source[done:]])

    def start(self) -> None:
        limits = [len(self._sites), MOST_PASSES, SMALL_BYTES, MOST_BYTES]
        self._octave.feval("pyport_note", 0, limits, nargout=0, anywhere=True)

    def collect(self) -> Trace:
        kept = self._octave.feval("pyport_note", anywhere=True).ravel()
        sites = (self._sites[int(number.item()) - 1] for number in kept[::2])
        steps = [
            Step(statement, name, value, statement.unit)
            for (statement, name), value in zip(sites, kept[1::2], strict=True)
        ]
        return Trace(steps, statements=self.statements)


class Traced:
    """A function whose calls can be traced. The function itself is left as it is."""

    def __init__(self, function: OctaveFunction) -> None:
        self._notes = Notes(function.workspace, function.dependencies(), function.octave)
        self._function = replace(function, workspace=self._notes.workspace)

    def run(self, call: Call, timeout: float, guarded: bool) -> tuple[Outcome, Trace]:
        self._notes.start()
        (outcome,) = self._function.run([call], timeout, guarded=guarded)
        return outcome, Trace() if outcome.lost else self._notes.collect()


def run_script(file: Path, workspace: Workspace, octave: Octave, seed: int, limit: float) -> Trace:
    """If the notes slow it down too much or break it, it is run again without them."""
    reached = reach.code_files(file, file.parent, workspace)
    named = (file.parent / text for text in tokens.texts(reached[file]) if text[:3] == "../")
    beyond = (each.resolve() for each in named if is_file(each))
    workspace.files += [each for each in beyond if not folders.GRADING.search(each.name)]
    notes = Notes(workspace, list(reached), octave)
    outcome = _script_outcome(file, notes, list(reached.values()), octave, seed, limit)
    if outcome.lost or "parse error" in outcome.message:
        notes = Notes(workspace, [], octave)
        outcome = _script_outcome(file, notes, list(reached.values()), octave, seed, limit)
    problem = notes.workspace.copy.restore(outcome.message)
    if outcome.failed:
        return Trace(problem=problem)
    statements = notes.statements or [each for each, _ in _statements(str(file), reached[file])]
    trace = notes.collect()
    steps = [replace(x, scope="") if x.scope == str(file) else x for x in trace.steps]
    return Trace(steps, problem, statements=statements, variables=outcome.outputs[0])


def _script_outcome(
    file: Path, notes: Notes, sources: list[str], octave: Octave, seed: int, limit: float
) -> Outcome:
    scratch = notes.workspace.copy
    place = notes.workspace.place_in(scratch, file.parent)
    place = replace(place, front=(M_FILES / "prompts", *place.front), owner=None)
    call = Call(tuple(map(canonical, (str(scratch.of(file)), seed % 2**32, MOST_ELEMENTS))), 3)
    while True:
        notes.start()
        (outcome,) = octave.batch("pyport_script", [call], place, limit)
        if outcome.failed or outcome.outputs[1] == EXIT or not np.size(outcome.outputs[2]):
            return outcome
        message = outcome.outputs[2]
        lack = missing.Lack()
        if missing.may_be_behind(message):
            lack = missing.behind(message, sources, place.packages, octave)
        if lack.package in ("", *place.packages):
            return replace(outcome, message=lack.why or message)
        place = replace(place, packages=(*place.packages, lack.package))


def _statements(unit: str, source: str) -> Iterator[tuple[Statement, int]]:
    """Each with the offset at which it ends."""
    declaring = False  # an `arguments` block holds defaults, which look like assignments
    for own, start, end in _split(source):
        first = own[0].text
        declaring = first == "arguments" or (declaring and first not in _ENDS)
        if not declaring and first not in {*_ENDS, *_STANDS_ALONE, "function"}:
            targets, in_place = _targets(own)
            names = [token.text for token in own if token.kind == "name"]
            for name in () if in_place else targets:
                names.remove(name)
            margin = " " * (start - source.rfind("\n", 0, start) - 1)
            text = textwrap.dedent(margin + source[start:end]).strip()
            reads, is_loop = frozenset(names), first in _LOOPS
            yield Statement(unit, own[0].line, text, reads, targets, in_place, False, is_loop), end


def _split(source: str) -> Iterator[tuple[list[Token], int, int]]:
    own: list[Token] = []
    depth = start = end = 0
    for token, (left, right) in zip(tokens.tokens(source), tokens.spans(source), strict=True):
        symbol = token.text if token.kind == "symbol" else ""
        depth = max(depth + (symbol in ("(", "[", "{")) - (symbol in (")", "]", "}")), 0)
        is_field = bool(own) and own[-1][:2] == ("symbol", ".")
        alone = token.kind == "name" and token.text in {*_ENDS, *_STANDS_ALONE} and not is_field
        if depth or not (alone or symbol in (",", ";", "\n")):
            start, end = start if own else left, right
            own.append(token)
            continue
        if own:
            yield own, start, end
        if alone:
            yield [token], left, right
        own = []
    if own:
        yield own, start, end


def _targets(own: list[Token]) -> tuple[tuple[str, ...], bool]:
    """The variables that a statement sets, and whether it keeps some of what they held."""
    symbols = [token.text if token.kind == "symbol" else "" for token in own]
    names = [token.text for token in own if token.kind == "name"]
    if own[0].text in ("for", "parfor"):
        return tuple(names[1:2]), False
    if symbols in (["", "+", "+"], ["", "-", "-"]):
        return tuple(names), True
    changes = ((each in ("(", "[", "{")) - (each in (")", "]", "}")) for each in symbols)
    depths = list(itertools.accumulate(changes))
    equals = next((i for i, each in enumerate(symbols) if each == "=" and not depths[i]), 0)
    if not equals or own[0].text in _KEYWORDS:
        return (), False
    if symbols[0] == "[":
        outer = (i for i in range(equals) if depths[i] == 1 and symbols[i - 1] != ".")
        return tuple(own[i].text for i in outer if own[i].kind == "name"), False
    plain = own[0].kind == "name" and symbols[1] in _AFTER_A_TARGET
    return (own[0].text,) if plain else (), equals > 1
