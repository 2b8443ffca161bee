"""Turns failures into what the user reads: the smallest input, the cause and the fix."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass, replace

from pyport.parity.calling.callers import Caller
from pyport.parity.compare.outputs import Failure, changed_names
from pyport.parity.explain import literals
from pyport.parity.explain.causes.table import CALLING, COMPUTING
from pyport.parity.explain.evidence import RAISES, Evidence, Named, explain
from pyport.parity.explain.patch import Mender
from pyport.parity.explain.tracing import Scene, Tracer, clearest
from pyport.parity.inputs.live_reference import Live
from pyport.parity.inputs.originals import Original
from pyport.parity.inputs.probing import WHY_NOT
from pyport.parity.inputs.shrink import complexity, shrink
from pyport.parity.model.case import Case
from pyport.parity.model.outcome import Call, Side
from pyport.parity.model.profile import AS_OCTAVE, Cause
from pyport.parity.model.result import Finding, Location
from pyport.parity.sides.python.rewrite import Rewrite
from pyport.parity.trial import Tally, Trial, commonest

MOST_FINDINGS = 3
CULPRIT = (
    "Your Octave is the likely culprit: it disagrees with pyport's reference, and the Python "
    "agrees with that."
)
AGREED = "The port agreed on these inputs after this change."
VAGUE = frozenset({"", RAISES})  # the keys that say nothing of why


@dataclass(frozen=True)
class Fault:
    """One way of failing, with all that is known of it."""

    trial: Trial
    failures: list[Failure]
    smallest: Failure
    scene: Scene
    named: Named
    blames_octave: bool


@dataclass(frozen=True)
class Diagnosis:
    causes: Sequence[Cause]
    trusted: Side | None  # a known good version of the user's Octave function
    effort: float  # the share of a full search that a patch gets

    @classmethod
    def of(cls, original: Original, effort: float = 1) -> "Diagnosis":
        if not original.known:
            return cls([*CALLING, *COMPUTING], None, effort)
        return cls([*CALLING, *original.known.causes, *COMPUTING], original.trusted, effort)

    def findings(
        self,
        trial: Trial,
        tally: Tally,
        others: Sequence[Caller] = (),
        marks: str = "",
        patching: bool = True,
    ) -> tuple[list[Finding], Caller, Rewrite | None]:
        """One for each way of failing, the way of calling that they assume, and a patch."""
        tracer = Tracer(trial)
        faults = self._faults(trial, tally, () if marks else others, tracer)
        trial, patch = faults[0].trial, None
        wanted = trial.reference.options.patches
        mender = Mender(trial, tracer, self.causes, self.effort)
        if (
            patching
            and (wanted or not all(each.named.change for each in faults))
            and not trial.comparator.judge
            and not any(each.blames_octave for each in faults)
        ):
            tried = sum((each.named.change or Rewrite() for each in faults), Rewrite())
            with contextlib.suppress(Exception):  # edited code can fail in any way at all
                patch = mender.patch([x for each in faults for x in each.failures], tried)
        first, *rest = (_finding(_with_cure(each, patch, mender), tracer) for each in faults)
        fix = " ".join(filter(None, [first.fix, marks])) or None
        return (
            [replace(first, fix=fix, has_marks=bool(marks)), *rest],
            trial.caller,
            patch if wanted else None,
        )

    def _faults(
        self, trial: Trial, tally: Tally, others: Sequence[Caller], tracer: Tracer
    ) -> list[Fault]:
        faults: list[Fault] = []
        groups = [tally.failures[None]] if None in tally.failures else [*tally.failures.values()]
        for failures in groups[: 2 * MOST_FINDINGS]:
            known = {fault.named.key for fault in faults}
            if len(faults) < MOST_FINDINGS:
                found = self._fault(trial, tally, commonest(failures), known, tracer)
                faults += [found] if found else []
        # If no convention agrees, one under which the fault has a name is the more plausible.
        for caller in others if None in tally.failures and faults[0].named.key in VAGUE else []:
            other = Trial(trial.prepared, caller)
            cases = [failure.case for failure in commonest(groups[0])]
            again = [each for each in other.failures_among(cases, soundly=False) if each]
            if len(again) == len(cases) and (
                found := self._fault(other, tally, again, VAGUE, tracer)
            ):
                return [found]
        return faults

    def notes(self, trial: Trial, tally: Tally) -> list[str]:
        """What the verdict does not show."""
        notes = list(self._doubts(trial, tally)) if self.trusted else []
        for first in tally.failures.get(None, [])[:1]:
            if first.outcome.changed and first.difference.kind != "changed":
                notes.append(
                    f"Python also changes its argument {changed_names(first.case, first.outcome)}."
                )
        return notes

    def _second_opinion(self, trial: Trial, cases: Sequence[Case]) -> list[Case]:
        assert self.trusted
        calls = [Call(case.args, case.nargout or len(trial.caller.names)) for case in cases]
        answers = self.trusted.run(calls, trial.caller.timeout) if calls else []
        return [replace(case, answer=answer) for case, answer in zip(cases, answers, strict=True)]

    def _blames_octave(self, trial: Trial, failures: Sequence[Failure]) -> bool:
        if not self.trusted or any(
            each.outcome.failed or each.outcome.changed for each in failures
        ):
            return False
        cases = self._second_opinion(trial, [each.case for each in failures])
        return all(
            case.answered and not trial.comparator.compare(case, failure.outcome).difference
            for case, failure in zip(cases, failures, strict=True)
        )

    def _doubts(self, trial: Trial, tally: Tally) -> Iterator[str]:
        own = tally.passing + tally.unanswered
        pairs = [
            pair
            for pair in zip(own, self._second_opinion(trial, own), strict=True)
            if pair[1].answered
        ]
        gaps = (
            trial.comparator.compare(other, case.answer).difference
            for case, other in pairs
            if case.answered
        )
        if not tally.failures and any(each and each.error > 1e-6 for each in gaps):
            yield "The two sides agree with each other, but both differ from pyport's reference."
        for case in [case for case, _ in pairs if not case.answered][:1]:
            inputs = f"inputs with {case.edge.name}" if case.edge else "ordinary inputs"
            why = case.answer.message or WHY_NOT[case.answer.status]
            yield f"Your Octave fails on some {inputs} that pyport's reference answers: {why}"

    def _smallest_with_cause(
        self, steps: list[Failure], evidence: Evidence, named: Named | None
    ) -> tuple[Failure, Named | None]:
        """The smallest of `steps` that the cause accounts for too, and that cause."""

        def explain_with(step: Failure, causes: Sequence[Cause]) -> Named | None:
            return explain(replace(evidence, failures=[step, *evidence.failures]), causes)

        start, *smaller = steps
        if not smaller or (not named and len(evidence.failures) > 1):
            return steps[-1], named
        row = [each for each in self.causes if named and each.key == named.key]
        if step := next((each for each in reversed(smaller) if explain_with(each, row)), None):
            return step, named
        # One failure establishes nothing, and at one size a size factor passes for a constant.
        if revised := explain_with(steps[-1], self.causes):
            return steps[-1], revised
        return (start if named else steps[-1]), named

    def _fault(
        self, trial: Trial, tally: Tally, failures: list[Failure], known: Set[str], tracer: Tracer
    ) -> Fault | None:
        """None if its key is one of the `known`: a cause already reported, or "" for no cause."""
        blames_octave = self._blames_octave(trial, failures)
        scene = clearest(tracer, trial, failures)
        evidence = Evidence(
            failures, tally.passing, trial.comparator, trial.caller, blames_octave, scene.line
        )
        evidence.octave = trial.reference.hints
        named = explain(evidence, self.causes)
        if (named or Named()).key in known and (named or len(failures) > 1):
            return None  # before shrinking, which is slow
        smallest, named = self._smallest_with_cause(_shrunk(trial, failures), evidence, named)
        fault = Fault(trial, failures, smallest, scene, named or Named(), blames_octave)
        return None if fault.named.key in known else fault


def _with_cure(fault: Fault, patch: Rewrite | None, mender: Mender) -> Fault:
    """A confirmed patch is the best evidence of where a fault is, and of what it is."""
    if not patch or {*(fault.named.change or Rewrite()).changes} & {*patch.changes}:
        return fault
    needed = mender.needed_for(fault.failures, patch)
    reasons = [*dict.fromkeys(filter(None, map(mender.reason, needed.changes)))]
    if not reasons or not (fault.named.key in VAGUE or fault.named.change):
        return replace(fault, named=fault.named._replace(change=needed))
    cause = " ".join(dict.fromkeys(each.cause or "" for each in reasons))
    fix = " ".join(dict.fromkeys(each.fix for each in reasons if each.fix))
    return replace(fault, named=Named(reasons[0].key, cause, fix, needed))


def _location(fault: Fault, tracer: Tracer) -> Location:
    """With the values of the input that the report shows, if the sides part there alike."""
    changes = (fault.named.change or Rewrite()).changes
    edited = [(change.site[0], change.line) for change in changes]
    found = fault.scene.location(edited)
    if fault.smallest.case is fault.scene.failure.case or not found.python:
        return found
    small = Scene(tracer, fault.trial, fault.smallest)
    if small.line == fault.scene.line:
        shown = small.location(edited)
        # A relation such as "transposed" is lost on an input that is too plain.
        if str(shown.python) == str(found.python) and _gist(shown) == _gist(found):
            return shown
    return replace(found, input="another failing input")


def _gist(location: Location) -> list[str]:
    return re.findall(r"[a-z]{4,}", location.text.partition(":")[0])


def _finding(fault: Fault, tracer: Tracer) -> Finding:
    trial, smallest = fault.trial, fault.smallest
    key, cause, fix, change = fault.named
    tried = f"{AGREED} {change.description}." if change else ""
    fix = f"{fix or ''} {tried}".strip() or None
    if fault.blames_octave:
        cause = f"{CULPRIT} {cause or ''}".strip()
        fix = f"Correct the .m file. {fix or ''}".strip()
    case, names = smallest.case, trial.caller.names[: smallest.case.nargout or None]
    converted = trial.caller.main.variant is not AS_OCTAVE and not smallest.outcome.failed
    return Finding(
        smallest.difference.text,
        literals.octave_lines(trial.reference.signature.name, names, case),
        literals.python_lines(trial.caller, case),
        literals.results(names, case.answer, literals.octave),
        literals.results(names, smallest.outcome, literals.python, [*case.form.arguments])
        + ("\n(in Octave's terms)" if converted else ""),
        case.label or Finding.input,
        case.edge.name if case.edge else "",
        case.edge.why if case.edge else "",
        cause,
        fix,
        key,
        tried,
        _location(fault, tracer),
    )


def _shrunk(trial: Trial, failures: list[Failure]) -> list[Failure]:
    """The simplest of `failures`, and then ever smaller ones."""
    start = min(failures, key=lambda each: (bool(each.case.label), complexity(each.case)))
    reference = trial.reference
    if not isinstance(reference, Live) or start.case.label or start.outcome.lost:
        return [start]
    slow = reference.contract.judge is not None

    def test(soundly: bool) -> Callable[[list[Case]], Sequence[Failure | None]]:
        return lambda cases: trial.failures_among(reference.answer(cases), soundly)

    # Leaving rounding aside is much cheaper, but can lead to an input that rounding explains.
    steps = shrink(start, test(soundly=False), slow)
    if not trial.failures_among([steps[-1].case])[0]:
        sound = [*filter(None, trial.failures_among([step.case for step in steps]))]
        steps = sound + shrink(sound[-1], test(soundly=True), slow)[1:] if sound else steps[:1]
    return steps
