"""From what came of the cases to a verdict. A match is what is left when nothing else applies."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from pyport.parity.calling.other_types import other_type
from pyport.parity.inputs import domain
from pyport.parity.inputs.probing import CHANGES, RANDOM, WHY_NOT
from pyport.parity.model.marks import NOT_PORTED, marks_on, read_marks
from pyport.parity.model.outcome import MAX_LOSSES, Status
from pyport.parity.model.result import (
    DIFFERS,
    EDGE,
    INCONCLUSIVE,
    MATCH,
    PARTIAL,
    Coverage,
    Result,
)
from pyport.parity.trial import Tally, Trial

# Over several kinds of input the first counts. One that tests little takes nothing from a match.
SEVERITY = (DIFFERS, EDGE, PARTIAL, MATCH, INCONCLUSIVE)
FEWEST_INPUTS = 10
LARGE_SHARE = 0.2
SOLVER_ACCURACY = 1e-4
SOLVERS = (
    "ode45 ode23 ode23s ode15s lsode solve_ivp odeint fminunc fminsearch fminbnd fsolve fzero sqp "
    "lsqnonneg minimize minimize_scalar least_squares curve_fit brentq fmin fmin_bfgs fmin_cg quad "
    "quadgk quadcc quadl quadv integral integral2 dblquad pcg gmres bicgstab eigs eigsh svds"
)


@dataclass(frozen=True)
class Verdict:
    name: str
    message: str = ""


Attempted = tuple[Trial, Tally, Verdict]


def decide(trial: Trial, tally: Tally, has_trusted: bool) -> Verdict:
    caller = trial.caller
    if _is_random(trial, tally):
        return Verdict(INCONCLUSIVE, f"Octave's {CHANGES}")
    if tally.failures and (mark := _solver_tolerance(trial, tally)):
        why = "the two sides' solvers stop at slightly different answers"
        return Verdict(INCONCLUSIVE, f"{why}. {mark}")
    if None in tally.failures or _never_in_domain(tally):
        return Verdict(DIFFERS)
    if caller.main.variant.doubt:
        return Verdict(INCONCLUSIVE, caller.main.variant.doubt)
    if tally.failures:
        return Verdict(EDGE)
    if why := _too_little(trial, tally, has_trusted) or _too_much_rounding(trial, tally):
        return Verdict(INCONCLUSIVE, why)
    if missing := not_compared(trial):
        mark = f'If that is meant, mark {"it" if len(missing) == 1 else "them"} "{NOT_PORTED}"'
        if unset := [
            name
            for name in missing
            if caller.names.index(name) >= len(trial.prepared.probes[0].answer.outputs)
        ]:
            return Verdict(
                INCONCLUSIVE,
                f"it agrees, but Octave does not set {', '.join(unset)} on these inputs. {mark}",
            )
        return Verdict(
            PARTIAL, f"it agrees, but the port does not return {', '.join(missing)}. {mark}"
        )
    return Verdict(MATCH)


def _never_in_domain(tally: Tally) -> bool:
    """With no input that agrees, there is no reason to think the others unusual."""
    return not tally.passing and any(edge in tally.failures for edge in domain.EDGES)


def _is_random(trial: Trial, tally: Tally) -> bool:
    """Whether Octave's own answer changes where the two differ. The probes may have missed it."""
    cases = 3 * [failure.case for each in tally.failures.values() for failure in each[:3]][:6]
    if not (cases and trial.reference.hints.uses(RANDOM)):
        return False
    plain, again = trial.comparator.strict, trial.reference.answer(cases)
    pairs = zip(cases, again, strict=True)
    return any(new.answered and plain.compare(old, new.answer).difference for old, new in pairs)


def not_compared(trial: Trial) -> list[str]:
    waived = {
        name for i, name in enumerate(trial.caller.names) if NOT_PORTED in trial.comparator.words(i)
    }
    return [name for name in trial.caller.missing if name not in waived]


def _too_little(trial: Trial, tally: Tally, has_trusted: bool) -> str:
    reference, contract = trial.reference, trial.reference.contract
    wanted, ruled_out = reference.wanted, tally.ruled_out.total()
    commonest = f": {tally.ruled_out.most_common(1)[0][0]}" if ruled_out else ""
    if not any(form.arguments for form in contract.forms):
        return ""
    if trial.caller.losses > MAX_LOSSES:
        return "it agrees where it answers, but the port hung or crashed too often to go on"
    if not contract.inferred and tally.ordinary < wanted and ruled_out >= tally.ordinary:
        return f"Octave answered only {tally.ordinary} of the {wanted} examples wanted{commonest}"
    if has_trusted and tally.ruled_out[WHY_NOT[Status.RAISED]] > 1.5 * tally.examples:
        return "it agrees where your Octave answers, but that raises on most ordinary inputs"
    # A short range that the user wrote is the whole domain. A few listed calls are a sample.
    ranged = any(form.ranges or any(spec.free for spec in form.specs) for form in contract.forms)
    if (contract.inferred or not ranged) and tally.examples < min(FEWEST_INPUTS, wanted):
        more = (
            "Give it more calls, or write a contract" if contract.inferred else "Widen the contract"
        )
        return (
            f"it agrees, but on only {tally.examples} different input(s){commonest}. {more}, "
            "or ask for that many examples if there are no others"
        )
    if len(tally.answers) == 1 and tally.examples >= FEWEST_INPUTS:
        return "it agrees, but Octave gave the same answer for every input, which tests little"
    return ""


def _too_much_rounding(trial: Trial, tally: Tally) -> str:
    """Where rounding is the excuse this often, a fault of the same size would go unseen."""
    cases = tally.ordinary + len(tally.real)
    often = {output for output, count in tally.excused.items() if count > LARGE_SHARE * cases}
    if not (outputs := often | tally.excused_on_real_call):
        return ""
    where = "on many of the inputs" if often else "on a real call"
    gaps = {output: tally.excused_gaps[output] for output in outputs}
    why = (
        f"it agrees only as far as rounding moves Octave's own answer, {where}: to "
        f"{max(gaps.values()):.0e}"
    )
    return f"{why}. {_tried_tolerance(trial, gaps)}".strip(". ")


def _solver_tolerance(trial: Trial, tally: Tally) -> str:
    gaps: dict[int, float] = {}
    for failure in (failure for each in tally.failures.values() for failure in each):
        difference = failure.difference
        gap = difference.error if difference.kind == "values" else math.inf
        gaps[difference.output] = max(gaps.get(difference.output, 0), gap)
    solves = (trial.reference.hints | trial.caller.hints()).uses(SOLVERS)
    if not solves or max(gaps.values()) > SOLVER_ACCURACY or trial.comparator.judge:
        return ""
    # The trial stopped at the first few differences, so later ones may be larger, and elsewhere.
    gaps = dict.fromkeys(range(len(trial.caller.names)), max(gaps.values()))
    roomier = {output: min(30 * gap, SOLVER_ACCURACY) for output, gap in gaps.items()}
    return _tried_tolerance(trial, roomier) or _tried_tolerance(
        trial, dict.fromkeys(gaps, SOLVER_ACCURACY)
    )


def _tried_tolerance(trial: Trial, gaps: Mapping[int, float]) -> str:
    """The marks that cover these gaps, in words, if the whole trial then finds no difference."""
    comparator = trial.prepared.comparator
    texts = {
        comparator.names[i]: f"tolerance 1e{math.ceil(math.log10(max(gap, 1e-9)))}"
        for i, gap in gaps.items()
        if gap <= 0.1
    }
    if len(texts) < len(gaps):
        return ""
    marks = {
        name: read_marks(", ".join(filter(None, [marks_on(name, comparator.marks).text, text])))
        for name, text in texts.items()
    }
    marked = replace(
        trial.prepared, comparator=replace(comparator, marks={**comparator.marks, **marks})
    )
    if Trial(marked, trial.caller).run().failures:
        return ""
    return (
        "It agrees with the mark "
        f"{' and '.join(f'{name} = {json.dumps(text)}' for name, text in texts.items())}"
    )


def over_kinds(worst: Result, attempts: Sequence[Attempted]) -> Result:
    """A guess may be outside the domain, so a function differs only if it does on every kind."""
    guessed = attempts[0][0].reference.inputs == "guessed"
    if worst.verdict == DIFFERS:
        if why := _why_it_cannot_be_called(worst, attempts):
            worst = replace(worst, notes=[*worst.notes, f"It may not be at fault: {why}"])
        worst = replace(worst, findings=[replace(x, edge="", why="") for x in worst.findings])
    if len(attempts) == 1:
        return worst

    def kinds(*verdicts: str) -> str:
        return "; ".join(
            trial.reference.kind for trial, _, verdict in attempts if verdict.name in verdicts
        )

    missed = {
        "octave": set.intersection(*(tally.unreached_octave for _, tally, _ in attempts)),
        "python": set.intersection(*(tally.unreached_python for _, tally, _ in attempts)),
    }
    whole = replace(
        worst,
        examples=sum(tally.examples for _, tally, _ in attempts),
        coverage={
            side: Coverage(each.lines, tuple(sorted(missed[side])))
            for side, each in worst.coverage.items()
        },
        notes=[*worst.notes, f"The {'guesses' if guessed else 'inputs'} were {kinds(*SEVERITY)}."],
    )
    if not (kinds(DIFFERS) and (agreeing := kinds(MATCH, PARTIAL, EDGE))):
        return whole
    why = f"{'a guess at its inputs' if guessed else 'one way to call it'}; it agrees on {agreeing}"
    return replace(
        whole,
        verdict=EDGE,
        findings=[replace(each, edge=kinds(DIFFERS), why=why) for each in worst.findings],
    )


def _why_it_cannot_be_called(result: Result, attempts: Sequence[Attempted]) -> str:
    """Only if the port raised on every input, in a way that is no sign of a fault."""
    tallies = [tally for _, tally, _ in attempts]
    failures = [x for tally in tallies for each in tally.failures.values() for x in each]
    compared = any(each.passing or each.largest_error for each in tallies)
    ran_with_marks = any(each.has_marks for each in result.findings)
    if compared or ran_with_marks or not all(each.outcome.failed for each in failures):
        return ""
    trial, error = attempts[0][0], failures[0].difference.text
    refused = all(each.case.edge == domain.REFUSED_INPUT for each in failures)
    if refused and trial.reference.inputs == "guessed":
        return f"a check in the port rejects every guess, so give --driver. {error}"
    if trial.reference.contract.inferred and (
        why := other_type(trial.caller.main, trial.prepared.probes[0])
    ):
        return f"the port cannot be called as Octave is: {why}. {error}"
    return ""
