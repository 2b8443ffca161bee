"""Searches for edits that make a port agree. They are made in memory, and never to a file.

- An edit is tried on one failing input first, with a bound on the lines that it may run.
- One that cures nothing is kept only if the port then computes more of Octave's values, which is
  how several faults in one function are mended in turn.
- A patch is handed over only if the whole check then finds no difference, twice: on the inputs of
  this seed, which the user will run again, and on fresh ones.
- The search ends when its share of work is spent. Work is counted in lines, so that it ends alike
  on every machine. The clock only guards against lines that are very slow.
"""

import copy
import itertools
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pyport.parity.compare.outputs import Failure
from pyport.parity.explain.evidence import CuredBy, Named
from pyport.parity.explain.parting import in_numbers
from pyport.parity.explain.tracing import Scene, Tracer, clearest
from pyport.parity.inputs.live_reference import Live
from pyport.parity.model.hints import Hints
from pyport.parity.model.outcome import Outcome
from pyport.parity.model.profile import Cause
from pyport.parity.model.result import Undecided
from pyport.parity.model.trace import Statement, Trace
from pyport.parity.sides.octave import tokens
from pyport.parity.sides.python.rewrite import Change, Rewrite, Rule
from pyport.parity.sides.python.slips import slips
from pyport.parity.trial import Trial, commonest

SECONDS = 30.0
MOST_WORK = 2 * 10**6  # about six seconds
TRY_WORK, TRIAL_WORK = 600, 50_000  # to set up a try, and to run a whole check
NOTING, COMPILING = 5, 10  # what a line costs to trace in full, and to compile
MOST_FAULTS, MOST_STATEMENTS = 4, 12
MOST_TRIALS = 4  # whole checks for one set of statements, which are slow
SLIP = "slip"  # the key of a cause that is known only by the edit that cures it


@dataclass
class Mender:
    trial: Trial
    tracer: Tracer
    causes: Sequence[Cause]
    effort: float = 1  # the share of the usual work that it may do
    _reasons: dict[Rule, Named] = field(default_factory=dict)
    _crashing: set[Rewrite] = field(default_factory=set)  # these need no second look
    _work: int = 0
    _deadline: float = field(default_factory=lambda: time.monotonic() + SECONDS)

    def patch(self, failures: Sequence[Failure], known: Rewrite) -> Rewrite | None:
        """`known` holds the edits with which causes were established."""
        for start in dict.fromkeys([known, Rewrite()]):
            left = self._remaining(start, failures) if start.changes else failures
            if found := self._mended(start, left, failures, MOST_FAULTS):
                return self._plainer(found, failures) or self._pruned(found, failures)
        return None

    def reason(self, change: Change) -> Named | None:
        return self._reasons.get(change.rule)

    def needed_for(self, failures: Sequence[Failure], patch: Rewrite) -> Rewrite:
        """The edits of `patch` without which these inputs would still fail."""
        needed = [x for x in patch.changes if self._failing(patch.without(x), failures)]
        return Rewrite(tuple(needed)) if needed else patch

    @property
    def _is_spent(self) -> bool:
        return self._work > self.effort * MOST_WORK or time.monotonic() > self._deadline

    def _after(self, change: Rewrite) -> Trial:
        caller = self.trial.caller
        parts = (replace(part, function=part.function.changed(change)) for part in caller.parts)
        return Trial(self.trial.prepared, replace(caller, parts=tuple(parts)))

    def _failing(self, change: Rewrite, failures: Sequence[Failure]) -> list[Failure]:
        trial = self._after(change)
        found = [*filter(None, trial.failures_among([each.case for each in failures]))]
        return found or list(failures[: trial.caller.losses])

    def _remaining(self, change: Rewrite, failures: Sequence[Failure]) -> Sequence[Failure]:
        """Some inputs on which the port still fails after `change`. None only if it is mended."""
        left = self._failing(change, failures)
        if left or not self.trial.reference.options.patches:
            return left
        trial = self._after(change)
        for each in (trial, *_with_fresh_inputs(trial)):
            self._work += TRIAL_WORK
            try:
                found = each.run().failures
            except Undecided:
                return failures
            if found or each.caller.losses:
                return commonest(found.get(None) or next(iter(found.values()), [*failures]))
        return []

    def _mended(
        self, base: Rewrite, left: Sequence[Failure], cured: Sequence[Failure], faults: int
    ) -> Rewrite | None:
        """`base` and further edits, given the failures that are `left` after it."""
        if not left:
            return base
        if not faults or self._is_spent or any(each.outcome.lost for each in left):
            return None
        scene = clearest(self.tracer, self._after(base), left)
        near, far = _suspects(scene)
        partial: list[Rewrite] = []
        for change, rest in self._trials(scene, base, near, left, cured):
            if not rest:
                return change
            partial.append(change)  # it mends these inputs, and others may show another fault
        for change in [*partial[:1], *self._nearer(scene, base, near)] if faults > 1 else []:
            rest = self._remaining(change, left)
            if found := self._mended(change, rest, [*cured, *left], faults - 1):
                return found
        return next(
            (x for x, rest in self._trials(scene, base, far, left, cured) if not rest), None
        )

    def _trials(
        self,
        scene: Scene,
        base: Rewrite,
        statements: Sequence[Statement],
        left: Sequence[Failure],
        cured: Sequence[Failure],
    ) -> Iterator[tuple[Rewrite, Sequence[Failure]]]:
        """The first few edits that mend the inputs `left`, each with what fails after it."""
        curing = self._curing(scene, self._candidates(scene, base, statements))
        sound = (x for x in curing if not self._spoils(scene, x) and not self._failing(x, left))
        return ((x, self._remaining(x, cured)) for x in itertools.islice(sound, MOST_TRIALS))

    def _curing(self, scene: Scene, candidates: Iterable[Rewrite]) -> Iterator[Rewrite]:
        case, part = scene.failure.case, scene.part
        for change in candidates:
            outcome, _ = self._run(scene, change, notes=False)
            if outcome.failed and not scene.failure.outcome.failed:
                self._crashing.add(change)
            read = part.read(outcome, self.trial.caller.names, case)
            difference = self.trial.comparator.compare(case, read).difference
            if not difference or (difference.may_be_rounding and difference.error < 1e-9):
                yield change

    def _spoils(self, scene: Scene, change: Rewrite) -> bool:
        """Whether it hides the fault by making an earlier line wrong that was right."""
        line, parting = change.changes[-1].line, scene.parting
        if not parting or line == parting.statement.line:
            return False
        traces = (scene.trace, self._run(scene, change, notes=True)[1])
        own = (in_numbers(x for x in each.steps if x.statement.line == line) for each in traces)
        before, after = map(scene.octave.reproduced, own)
        return after < before

    def _nearer(self, scene: Scene, base: Rewrite, near: Sequence[Statement]) -> list[Rewrite]:
        """The edit after which the port computes the most of Octave's values, if that is more."""
        best, most = [], scene.octave.reproduced(scene.pairing.steps)
        for change in self._candidates(scene, base, near):
            if change in self._crashing:
                continue
            _, trace = self._run(scene, change, notes=True)
            if (count := scene.octave.reproduced(in_numbers(trace.steps))) > most:
                best, most = [change], count
        return best

    def _run(self, scene: Scene, change: Rewrite, notes: bool) -> tuple[Outcome, Trace]:
        """Under the guard, since nobody wrote this code, and it could do anything."""
        call, most_lines = scene.part.call(scene.failure.case), 10 * scene.trace.lines_run + 5000
        function = scene.part.function.changed(change)
        outcome, trace = function.trace(call, self.trial.caller.timeout, True, most_lines, notes)
        self._work += TRY_WORK + COMPILING * len(function.lines)
        self._work += trace.lines_run * (NOTING if notes else 1)
        return outcome, trace

    def _candidates(
        self, scene: Scene, base: Rewrite, statements: Sequence[Statement]
    ) -> Iterator[Rewrite]:
        """Edits of the parting line, and then of the others, the plainest first."""
        ranked: list[tuple[bool, int, Rewrite]] = []
        for statement in () if self._is_spent else statements:
            rules = {**_rules_of(self.causes, self.trial.reference.hints)}
            for rule, why in slips(*_hints(scene, statement)).items():
                rules.setdefault(rule, Named(SLIP, why))
            self._reasons |= rules
            ranks = {rule: rank for rank, rule in enumerate(rules)}
            elsewhere = not scene.parting or statement != scene.parting.statement
            found = scene.part.function.rewrites([*rules], [(statement.unit, statement.line)])
            ranked += [(elsewhere, ranks[each.changes[0].rule], each) for each in found]
        for *_, each in sorted(ranked, key=lambda entry: entry[:2]):
            if not self._is_spent and base + each != base:
                yield base + each

    def _plainer(self, patch: Rewrite, failures: Sequence[Failure]) -> Rewrite | None:
        """An edit that adds code may only undo something there, which is better taken out."""
        first, *others = patch.changes
        # A rule that is tried only for some call in the original supplies what that call does.
        if others or _growth(first) <= 0 or first.rule in self._for_octaves_calls():
            return None
        scene = clearest(self.tracer, self.trial, failures)
        own = [x for x in scene.trace.statements if (x.unit, x.line) == (first.site[0], first.line)]
        shorter = (x for x in self._candidates(scene, Rewrite(), own) if _growth(x.changes[0]) < 0)
        return next(
            (x for x in self._curing(scene, shorter) if not self._remaining(x, failures)), None
        )

    def _for_octaves_calls(self) -> set[Rule]:
        suited = _rules_of(self.causes, self.trial.reference.hints)
        return suited.keys() - _rules_of(self.causes, Hints()).keys()

    def _pruned(self, patch: Rewrite, failures: Sequence[Failure]) -> Rewrite:
        """Without the edits that turn out not to be needed."""
        for change in patch.changes:
            rest = patch.without(change)
            if rest.changes and not self._remaining(rest, failures):
                patch = rest
        return patch


def _growth(change: Change) -> int:
    return len(change.after) - len(change.before)


def _with_fresh_inputs(trial: Trial) -> list[Trial]:
    """Frozen answers have none."""
    if not isinstance(trial.reference, Live):
        return []
    reference = copy.copy(trial.reference)
    reference.options = replace(reference.options, seed=reference.options.seed + 1)
    return [Trial(replace(trial.prepared, reference=reference), trial.caller)]


def _rules_of(causes: Sequence[Cause], octave: Hints) -> Mapping[Rule, Named]:
    return {
        rule: Named(cause.key, cause.cause.format(""), cause.fix)
        for cause in causes
        for test in cause.tests
        if isinstance(test, CuredBy) and test.suits(octave)
        for rule in test.rules
    }


def _suspects(scene: Scene) -> tuple[list[Statement], list[Statement]]:
    """The parting line with what decides that it runs, then the doubtful ones, nearest first."""
    near = [scene.parting.statement, *scene.parting.statement.around] if scene.parting else []
    at = near[0].line if near else 0

    def is_right(statement: Statement) -> bool:
        return scene.octave.has_all([x for x in scene.pairing.steps if x.statement == statement])

    others = (
        each
        for each in scene.trace.statements
        if each not in near and not (near and is_right(each))
    )
    far = sorted(others, key=lambda each: (each.line > at, abs(each.line - at)))
    return near, far[:MOST_STATEMENTS]


def _hints(scene: Scene, statement: Statement) -> tuple[list[float], list[str]]:
    """The numbers in Octave's line, and the port's variables that either line names."""
    opposite = [scene.octave.statement_like(statement)]
    if scene.parting and scene.parting.statement == statement and scene.parting.octave:
        opposite.append(scene.parting.octave.statement)
    words = [token for each in opposite if each for token in tokens.tokens(each.text)]
    numbers = [
        int(each.text) if each.text.isdigit() else float(each.text)
        for each in words
        if each.kind == "number"
    ]
    own = {name for each in scene.trace.statements for name in each.targets}
    own |= {each.name for each in scene.part.function.description.parameters or ()}
    named = statement.reads | {each.text for each in words if each.kind == "name"}
    return list(dict.fromkeys(numbers)), sorted(own & named)
