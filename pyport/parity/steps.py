"""The check of one function, step by step."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pyport.parity.calling.callers import Caller
from pyport.parity.calling.port import Pair, Port
from pyport.parity.explain.findings import Diagnosis
from pyport.parity.explain.settling import settling_marks
from pyport.parity.inputs.probing import Prepared
from pyport.parity.model.result import DIFFERS, EDGE, Finding, Result, Undecided
from pyport.parity.report.gathering import bare_result, full_result, patch_of, with_patch
from pyport.parity.trial import Tally, Trial
from pyport.parity.verdict import SEVERITY, Verdict, decide, over_kinds


@dataclass(frozen=True)
class Attempt:
    """How the port did on one kind of input."""

    trial: Trial
    tally: Tally
    verdict: Verdict
    others: Sequence[Caller]  # the next best ways to call it


@np.errstate(all="ignore")  # NaN and Inf are values like any other here
def check_pair(pair: Pair, port: Port, effort: float = 1) -> Result:
    """`effort` is the share of a full search that a patch gets. No verdict depends on it."""
    diagnosis = Diagnosis.of(pair.original, effort)
    try:
        kinds = pair.original.prepared(pair.function)  # inputs that Octave answers, of each kind
        attempts = [_attempt(each, pair, port, diagnosis) for each in kinds]
    except Undecided as why:
        return bare_result(pair, Verdict(why.verdict, str(why)), port.setting.options.seed)
    worst = min(attempts, key=lambda each: SEVERITY.index(each.verdict.name))
    result = _explained(worst, pair, port, diagnosis)
    return over_kinds(result, [(each.trial, each.tally, each.verdict) for each in attempts])


def _attempt(prepared: Prepared, pair: Pair, port: Port, diagnosis: Diagnosis) -> Attempt:
    best, *others = port.callers(pair, prepared)  # how the port wants to be called
    trial = Trial(prepared, best)
    tally = trial.run()  # every case, on both sides
    return Attempt(trial, tally, decide(trial, tally, bool(diagnosis.trusted)), others)


def _explained(attempt: Attempt, pair: Pair, port: Port, diagnosis: Diagnosis) -> Result:
    trial, tally, verdict = attempt.trial, attempt.tally, attempt.verdict
    findings: list[Finding] = []
    change = None
    if verdict.name in (DIFFERS, EDGE) and not pair.function.change:  # else a patch is on trial
        marks = settling_marks(trial, tally, lambda marked: port.callers(pair, marked)[0])
        findings, caller, change = diagnosis.findings(trial, tally, attempt.others, marks)
        trial = Trial(trial.prepared, caller)
    result = full_result(pair, verdict, trial, tally, findings, diagnosis.notes(trial, tally))
    return with_patch(result, patch_of([part.function for part in trial.caller.parts], change))
