"""Takes each pair through the steps of a check, and gathers the results into a report."""

import contextlib
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pyport.parity import pairing
from pyport.parity.convention import Caller
from pyport.parity.explain import RAISES
from pyport.parity.findings import Diagnosis
from pyport.parity.infer import in_words
from pyport.parity.judge import RAISED, changed_names
from pyport.parity.knowledge import Knowledge
from pyport.parity.pairing import Pair
from pyport.parity.port.functions import Function
from pyport.parity.probing import Prepared, Undecided, prepare
from pyport.parity.reference import Options, Reference
from pyport.parity.result import DIFFERS, ERROR, INCONCLUSIVE, Report, Result
from pyport.parity.search import AGREES, RIGHT_SHAPE, Ranked
from pyport.parity.settle import settle
from pyport.parity.shelf import LiveShelf, Shelf, Unchecked
from pyport.parity.shrink import Failure
from pyport.parity.trial import Trial


@dataclass
class Checker:
    shelf: Shelf
    functions: Sequence[Function]
    knowledge: Knowledge
    options: Options

    def __post_init__(self) -> None:
        self._prepared: dict[str, Prepared | Exception] = {}
        self._families: dict[str, str | None] = {}
        self._best = functools.cache(self._rank)

    def prepared(self, name: str) -> Prepared:
        if name not in self._prepared:
            try:
                self._prepared[name] = prepare(self.shelf.reference(name))
            except (Undecided, Unchecked) as problem:  # kept, since a hang is dear to repeat
                self._prepared[name] = problem
        if isinstance(found := self._prepared[name], Exception):
            raise found
        return found

    def _rank(self, name: str, function: Function, family: str | None) -> Ranked | None:
        search = self.prepared(name).search(self.options.timeout, family)
        usable = not function.description.problem
        return next(
            iter(search.rank(function, range(len(search.judge.names))) if usable else ()), None
        )

    def _score(self, name: str, function: Function) -> float:
        with contextlib.suppress(Undecided, Unchecked):
            if best := self._best(name, function, None):
                return best.score
        return 0

    def pairs(self, chosen: dict[str, Pair]) -> dict[str, Pair]:
        names = self.knowledge.names
        return pairing.pair_up(self.shelf.signatures, self.functions, chosen, names, self._score)

    def report(
        self, chosen: dict[str, Pair], only: Sequence[str], progress: Callable[[str], None]
    ) -> Report:
        pairs, signatures = self.pairs(chosen), self.shelf.signatures
        report = Report(seed=self.options.seed)
        order = [*self.knowledge.contracts, *signatures]
        for name in sorted(set(only) or pairs, key=order.index):
            progress(name)
            try:
                if name not in pairs:
                    raise Unchecked(f"no Python function is paired with it; try --pair {name}=NAME")
                report.results.append(self.check(name, pairs[name], chosen))
            except Unchecked as why:
                if only or name in chosen:  # it was asked for, so silence would read as a pass
                    report.results.append(Result(name, ERROR, message=f"not checked: {why}"))
                else:
                    report.unchecked[name] = str(why)
            self._prepared.pop(name, None)
        used = {name for result in report.results for name in result.python_names}
        used |= {pair.function.name for pair in pairs.values()}
        left = [each for each in self.functions if each.name not in used and not each.imported]
        lone = [each for name, each in signatures.items() if name not in pairs and each.outputs]
        lone = [each for each in lone if not only or each.name in only]
        report.unpaired_octave = [each.name for each in lone]
        report.unpaired_python = [] if only and not lone else [each.name for each in left]
        report.suggestions = pairing.likeliest(lone, left)
        report.notes += self.shelf.notes
        return report

    def check(self, name: str, pair: Pair, chosen: dict[str, Pair]) -> Result:
        result = Result(name, seed=self.options.seed)
        _describe_python(result, [pair.function])
        if original := self.shelf.originals.get(name):
            result.octave_source = original.source
        try:
            prepared = self.prepared(name)
            contract = prepared.reference.contract
            family = (
                self._family(contract.follows or name, chosen | {name: pair})
                if contract.dialects
                else ""
            )
            search = prepared.search(self.options.timeout, family)
            best, *others = settle(search, pair.function, pair.companions)
            trial = Trial(prepared, best, result)
            _describe_call(trial)
            failed = trial.run()
            if family is None and best.main.dialect.family and result.verdict != DIFFERS:
                why = f"its numbering is right only if {contract.follows} shares it, and that fails"
                raise Undecided(INCONCLUSIVE, why)
            self._diagnose(trial, failed, others)
        except Undecided as undecided:
            result.verdict, result.message = undecided.args
        return result

    def _family(self, leader: str, chosen: dict[str, Pair]) -> str | None:
        """How the whole port numbers things: as its `leader` function does, checked or not.

        If a function that follows the leader numbers as Octave does, the leader is held to that.
        None if the leader does not run, so that nobody can tell.
        """
        if leader not in self._families:
            contracts = self.knowledge.contracts
            followers = (name for name in contracts if contracts[name].follows == leader)
            attempts = (self._attempt(name, chosen, "") for name in followers)
            best = self._attempt(leader, chosen, None)
            family = best.convention.dialect.family if best else ""
            if best and best.score < RIGHT_SHAPE:
                self._families[leader] = None
            elif family and any(each and each.score == AGREES for each in attempts):
                self._families[leader] = ""
            else:
                self._families[leader] = family
        return self._families[leader]

    def _attempt(self, name: str, chosen: dict[str, Pair], family: str | None) -> Ranked | None:
        """The best convention for a function of the port, if the port has that function."""
        checker = self
        if name not in self.shelf.signatures and isinstance(self.shelf, LiveShelf):
            trusted = self.knowledge.trusted / f"{name}.m"
            checker = replace(self, shelf=LiveShelf(trusted, {}, self.knowledge, self.options))
        with contextlib.suppress(Undecided, Unchecked):
            if pair := checker.pairs(chosen).get(name):
                return checker._best(name, pair.function, family)
        return None

    def _diagnose(self, trial: Trial, failed: list[list[Failure]], others: list[Caller]) -> None:
        result = trial.result
        diagnosis = Diagnosis(self.knowledge.causes, self.shelf.trusted(result.function))
        for failures in failed:
            known = {finding.cause_key for finding in result.findings} - {""}
            result.findings += filter(None, [diagnosis.finding(trial, failures, known)])
        # No convention agreed. One under which the fault has a name is the more plausible.
        vague = {"", RAISES}
        unexplained = result.verdict == DIFFERS and result.findings[0].cause_key in vague
        for caller in others if unexplained else []:
            other = Trial(trial.prepared, caller, result)
            cases = [failure.case for failure in failed[0]]
            again = [each for each in other.first_stage(cases) if each]
            if len(again) == len(cases) and (finding := diagnosis.finding(other, again, vague)):
                result.findings = [finding]
                _describe_call(other)
                break
        result.notes += diagnosis.doubts(trial)
        if result and diagnosis.trusted and result.uninformative[RAISED] > 1.5 * result.examples:
            why = "it agrees where your Octave answers, but that raises on most ordinary inputs"
            raise Undecided(INCONCLUSIVE, why)
        first = failed[0][0] if result.verdict == DIFFERS else None
        if first and first.outcome.changed and first.difference.kind != "changed":
            names = changed_names(first.case, first.outcome)
            result.notes.append(f"Python also changes its argument {names}.")


def _describe_python(result: Result, functions: Sequence[Function]) -> None:
    result.python_names = [function.name for function in functions]
    described = (f"{each.name} ({each.where})" if each.where else each.name for each in functions)
    result.python = " and ".join(described)
    result.python_source = "\n\n\n".join(function.source.strip("\n") for function in functions)


def _describe_call(trial: Trial) -> None:
    result, caller, reference = trial.result, trial.caller, trial.reference
    _describe_python(result, [part.function for part in caller.parts])
    forms = reference.contract.forms
    form = max(
        forms,
        key=lambda form: sum(spec.layout == "vector" for spec in form.specs) + len(form.arguments),
    )
    words = [", ".join(part.in_words(form)) for part in caller.parts]
    if len(set(words)) > 1:
        words = [
            f"{part.function.name}: {text}" for part, text in zip(caller.parts, words, strict=True)
        ]
    result.convention = "; ".join(dict.fromkeys(words))
    result.not_compared = caller.missing
    result.seed = getattr(reference, "seed", result.seed)
    result.notes = _inputs_note(reference)


def _inputs_note(reference: Reference) -> list[str]:
    """What a verdict from a script's calls does and does not cover."""
    contract = reference.contract
    return [f"Inputs like the script's: {in_words(contract)}"] if contract.inferred else []
