"""What a check found. The terminal, JSON and HTML reports are three views of this."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyport.parity.model.edits import Edit

MATCH, DIFFERS, EDGE, PARTIAL = "match", "differs", "edge", "partial"
INCONCLUSIVE, ERROR = "inconclusive", "error"


class Undecided(Exception):
    """Ends a check that has no comparison to report."""

    def __init__(self, verdict: str, why: str) -> None:
        super().__init__(why)
        self.verdict = verdict


@dataclass(frozen=True)
class Spot:
    """A statement on one side, and the value that it gave."""

    file: str
    line: int
    code: str
    value: str = ""
    cell: int | None = None  # of a notebook. The line is then counted in that cell

    def __str__(self) -> str:
        return f"{self.file}{f' cell {self.cell}' if self.cell else ''} line {self.line}"


@dataclass(frozen=True)
class Location:
    """Where the two sides part. For a side that is missing, `why_not` has the reason."""

    variable: str | None = None
    octave: Spot | None = None
    python: Spot | None = None
    text: str = ""  # what is wrong there
    why_not: str = ""
    input: str = ""  # what the values are from, if not from the finding's input


@dataclass(frozen=True)
class Patch:
    """Edits that made the port agree."""

    edits: tuple[Edit, ...]
    texts: Mapping[str, str]  # of the files and cells that they are for
    root: Path | None  # the port's folder, unless the function came from memory
    change: Any = None  # the same, in the form in which the Python side can run it


@dataclass(frozen=True)
class Finding:
    """One difference, on the smallest input found to show it."""

    difference: str
    octave_code: str
    python_code: str
    octave_result: str
    python_result: str
    input: str = "the smallest input found"
    edge: str = ""
    why: str = ""  # the reason to care about that edge
    cause: str | None = None
    fix: str | None = None
    cause_key: str = ""  # its row in the table of causes
    tried: str = ""  # the end of `fix` that spells out an edit, which a patch replaces
    location: Location = Location()
    follows: tuple[str, ...] = ()  # in a script: the later differences that come of this one
    has_marks: bool = False  # its fix names marks under which the port runs


@dataclass(frozen=True)
class Figure:
    name: str
    octave: str
    python: str


@dataclass(frozen=True)
class Coverage:
    """The lines of one side that the compared inputs reached."""

    lines: int
    missed: tuple[int, ...]


@dataclass(frozen=True)
class Result:
    function: str  # the Octave name
    verdict: str = ERROR
    python: str = ""  # the Python function or functions, and where they were defined
    examples: int = 0  # really compared
    uninformative: Counter[str] = field(default_factory=Counter)
    largest_error: float | None = None
    message: str = ""  # why the verdict is partial, inconclusive or error
    findings: list[Finding] = field(default_factory=list)
    octave_file: str | None = None  # relative to the folder that was checked
    section: str | None = None  # of the profile, such as an exercise of the course
    inputs: str | None = None  # contract, calls, examples or guessed
    coverage: dict[str, Coverage] = field(default_factory=dict)  # by "octave" and "python"
    marks: dict[str, str] = field(default_factory=dict)  # those that were in force, by name
    edges: list[str] = field(default_factory=list)  # those that ran
    rounded: int = 0  # examples that agree only as far as rounding moves Octave's own answer
    mend: Patch | None = None
    patch: str | None = None  # a unified diff, for `patch -p1` in the port's folder
    diff: str = ""  # the same to read, with a notebook's cells as code and not as JSON
    convention: str = ""
    not_compared: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    seed: int = 0
    octave_source: str = ""
    python_source: str = ""
    python_listings: list[Spot] = field(default_factory=list)  # the same, each part where it starts
    python_names: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    data_notes: list[str] = field(default_factory=list)  # where the figures' data comes from

    @property
    def cause(self) -> str | None:
        return self.findings[0].cause if self.findings else self.message or None

    @property
    def fix(self) -> str | None:
        return self.findings[0].fix if self.findings else None

    @property
    def location(self) -> Location | None:
        return self.findings[0].location if self.findings else None

    def __bool__(self) -> bool:
        """So that `assert check(...)` cannot pass by accident."""
        return self.verdict == MATCH


@dataclass(frozen=True)
class Report:
    results: list[Result] = field(default_factory=list)
    unpaired_octave: list[str] = field(default_factory=list)
    unpaired_python: list[str] = field(default_factory=list)
    suggestions: list[str] = field(default_factory=list)  # as OCTAVE_NAME=PYTHON_NAME
    unchecked: dict[str, str] = field(default_factory=dict)  # name: why
    notes: list[str] = field(default_factory=list)
    seed: int = 0
    frozen: bool = False
    interrupted: bool = False
    stopped_early: bool = False  # a driver did, so some of its calls were never seen

    @property
    def figures(self) -> list[Figure]:
        """Each once: two functions may give the same one."""
        first: dict[str, Figure] = {}
        for figure in (figure for result in self.results for figure in result.figures):
            first.setdefault(figure.name, figure)
        return list(first.values())

    @property
    def status(self) -> int:
        verdicts = {result.verdict for result in self.results}
        return (
            1
            if verdicts & {DIFFERS, EDGE}
            else 0
            if verdicts == {MATCH} and not (self.stopped_early or self.interrupted)
            else 2
        )
