"""For tests under Hypothesis's @given: a strategy of arguments, and one call on both sides."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.control import current_build_context

from pyport.errors import InputError
from pyport.parity import live
from pyport.parity.calling.callers import require_running
from pyport.parity.calling.port import Pair, Port
from pyport.parity.compare.outputs import Failure, make_comparator
from pyport.parity.explain.findings import Diagnosis
from pyport.parity.inputs import contract_file, generate, originals
from pyport.parity.inputs.contract_reader import in_header_order, read_contract
from pyport.parity.inputs.draft import from_strategy
from pyport.parity.inputs.infer import infer
from pyport.parity.inputs.live_reference import Live
from pyport.parity.inputs.plans import Plan, plans, random_from
from pyport.parity.inputs.probing import WHY_NOT, Prepared, require_answerable
from pyport.parity.inputs.setting import Setting
from pyport.parity.model.case import Case, RealCall
from pyport.parity.model.contract import Contract, Group, Node, vectors
from pyport.parity.model.result import DIFFERS, ERROR, Result, Undecided
from pyport.parity.model.spec import Spec, suggestion
from pyport.parity.model.values import is_numeric
from pyport.parity.report.text import plain_text
from pyport.parity.request import Request
from pyport.parity.sides.octave.function import OctaveFunction
from pyport.parity.sides.python import functions
from pyport.parity.sides.python.functions import Interpreter
from pyport.parity.trial import Tally, Trial
from pyport.parity.verdict import not_compared

LABEL = "the arguments given"
# Hypothesis shrinks toward the first, so a failing example ends up in whole numbers if it can.
_IN_WHOLE_NUMBERS = st.integers(0, 7).map(lambda number: number == 0)


def strategy(
    contract: str | Mapping[str, Any], sizes: Mapping[str, Any] | None, setting: Setting
) -> st.SearchStrategy[tuple[Any, ...]]:
    if isinstance(contract, str):
        known = {name: each.contract for name, each in setting.profile.functions.items()}
        known |= {
            name: each
            for name, each in contract_file.read(Path(contract_file.NAME)).contracts.items()
            if each.forms
        }
        if contract not in known:
            raise InputError(f"there is no contract for {contract}. {suggestion(contract, known)}")
        forms = known[contract].forms
    else:
        forms = read_contract({"arguments": contract, "sizes": sizes or {}}, "the contract").forms
    cases = st.builds(_case, plans(forms), _IN_WHOLE_NUMBERS).filter(bool)
    return cases.map(_as_python)


def _case(plan: Plan, in_whole_numbers: bool) -> Case | None:
    draft = generate.fill(plan, random_from(plan.seed))
    for i, spec in enumerate(plan.form.specs if in_whole_numbers else ()):
        if spec.free and np.ptp(spec.range_for(plan.sizes)) >= 2:
            draft = draft.with_value(i, np.round(draft.values[i]) + 0.0)
    return draft.finish()


def _as_python(case: Any) -> tuple[Any, ...]:
    """Arrays keep Octave's shapes, so that a column is still known for one."""

    def plain(node: Node, value: Any) -> Any:
        if node.name in case.drawn:
            return case.drawn[node.name]
        if isinstance(node, Group) and node.kind == "struct":
            return {
                name: plain(part, value[name])
                for name, part in zip(node.fields, node.parts, strict=True)
            }
        if isinstance(node, Spec) and node.layout == "scalar" and value.dtype == float:
            return int(value.item()) if node.whole else value.item()
        return value

    return tuple(map(plain, case.form.arguments.values(), case.args))


@np.errstate(all="ignore")
def assert_same(
    octave_file: Any,
    function: Any,
    args: Sequence[Any],
    outputs: Mapping[str, str] | None,
    setting: Setting,
) -> None:
    __tracebackhide__ = True
    port, pair, base = _opened(octave_file, function, outputs, setting)
    try:
        prepared = _answered(base, pair, args, port.setting)
        trial = Trial(prepared, port.callers(pair, prepared)[0])
        (failure,) = trial.failures_among(prepared.probes)
        if failure:
            require_running(failure.outcome)
    except Undecided as why:
        raise AssertionError(f"{pair.original.name}: {why.verdict}: {why}") from None
    if failure:
        raise AssertionError(_report(pair, trial, failure))
    if missing := not_compared(trial):
        raise AssertionError(
            f"{pair.original.name}: partial: the port does not return {', '.join(missing)}"
        )


def _report(pair: Pair, trial: Trial, failure: Failure) -> str:
    """Hypothesis shows only the last of the many failures that it meets as it shrinks."""
    if hypothesis.currently_in_test_context() and not current_build_context().is_final:
        return f"{pair.original.name}: differs: {failure.difference.text}"
    tally = Tally(set(), set(), failures={None: [failure]})
    findings, *_ = Diagnosis.of(pair.original).findings(trial, tally, patching=False)
    convention = trial.caller.in_words([failure.case.form])
    return plain_text(
        Result(pair.original.name, DIFFERS, examples=1, findings=findings, convention=convention)
    )


@functools.cache
def _interpreter() -> Interpreter:
    return Interpreter()


_last: dict[Any, tuple[Port, Pair, OctaveFunction]] = {}


def _opened(
    octave_file: Any, function: Any, outputs: Mapping[str, str] | None, setting: Setting
) -> tuple[Port, Pair, OctaveFunction]:
    """Hypothesis makes a hundred calls in a row, so this is kept while neither side's code
    changes."""
    path, _ = live.resolve(octave_file, {}, setting)
    callables = function if isinstance(function, list | tuple) else [function]
    stamps = [(each.name, each.stat().st_mtime_ns) for each in sorted(path.parent.glob("*.m"))]
    key = (
        path.resolve(),
        tuple(stamps),
        repr(outputs),
        *(functions.live(each, _interpreter()).target for each in callables),
    )
    if key not in _last:
        port, pair, _ = live.open_pair(
            octave_file, function, {"outputs": outputs}, Request(), setting, _interpreter()
        )
        (base,) = originals.functions_at(path, port.setting)
        _last.clear()
        _last[key] = (port, pair, base)
    return _last[key]


def _answered(
    function: OctaveFunction, pair: Pair, args: Sequence[Any], setting: Setting
) -> Prepared:
    """A flat array goes as the contract has it; with none, as a row, or a column if that raises."""
    written, known = setting.written(function.name), pair.original.known
    given = known.contract if known else None
    for flat in ((1, -1), (-1, 1)):
        contract = in_header_order(written, function.signature) if written.forms else given
        values = _oriented(args, contract, flat)
        if not (contract and generate.case_of(contract.forms, values, LABEL)):
            contract = infer(function.signature, [values])
        reference = Live(
            function,
            setting.options,
            setting.marked(contract, function.name),
            [RealCall(LABEL, values, 0)],
        )
        (case,) = reference.answer(reference.real)
        require_answerable(case, reference)
        if case.answered:
            return Prepared(
                reference, [case], make_comparator(reference.contract, reference.outputs, [case])
            )
    if hypothesis.currently_in_test_context():
        hypothesis.reject()
    raise Undecided(
        ERROR, f"Octave does not answer: {case.answer.message or WHY_NOT[case.answer.status]}"
    )


def _oriented(
    args: Sequence[Any], contract: Contract | None, flat: tuple[int, int]
) -> tuple[Any, ...]:
    forms = [
        form for form in (contract.forms if contract else ()) if len(form.arguments) == len(args)
    ]
    shapes = [[vectors(node) for node in form.arguments.values()] for form in forms]
    values = []
    for place, arg in enumerate(args):
        value = from_strategy(arg)
        if is_numeric(value) and np.ndim(arg) == 1:
            vector = next((each[place][0] for each in shapes if each[place]), None)
            value = value.reshape(
                flat if vector is None else (1, -1) if vector.shape[0] == "1" else (-1, 1)
            )
        values.append(value)
    return tuple(values)
