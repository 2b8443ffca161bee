"""A second kind of call, for a function whose first output depends on how many are asked for.

Python cannot know that number, so a port often has only the form that returns one value.
"""

import ast
import contextlib
import textwrap
from dataclasses import replace

from pyport.parity.compare.outputs import Comparator
from pyport.parity.inputs.live_reference import Live
from pyport.parity.inputs.probing import Prepared, prepare
from pyport.parity.model.result import Undecided
from pyport.parity.sides.python.functions import Function

ONE, EVERY = "calls that ask for one output", "calls that ask for every output"
SAMPLE = 3


def with_one_output(kinds: list[Prepared], partner: Function | None) -> list[Prepared]:
    """`kinds`, each after its like with one output, if that is another value."""
    if not (partner and any(map(_depends_on_nargout, kinds)) and _returns_one_value(partner)):
        return kinds
    alone = []
    for each in kinds:
        reference = each.reference
        with contextlib.suppress(Undecided):
            alone += [prepare(_first_alone(reference))] if isinstance(reference, Live) else []
        reference.kind = ", in ".join(filter(None, [reference.kind, EVERY]))
    return [*alone, *kinds]


def _depends_on_nargout(prepared: Prepared) -> bool:
    reference = prepared.reference
    may = reference.contract.inferred and reference.hints.uses("nargout")
    if not (may and len(reference.outputs) > 1 and "varargout" not in reference.signature.outputs):
        return False
    cases = prepared.probes[:SAMPLE]
    alone = reference.answer([replace(case, nargout=1) for case in cases])
    plain = Comparator(reference.outputs)
    pairs = zip(alone, cases, strict=True)
    return any(one.answered and plain.compare(one, every.answer).difference for one, every in pairs)


def _returns_one_value(partner: Function) -> bool:
    with contextlib.suppress(SyntaxError):
        nodes = ast.walk(ast.parse(textwrap.dedent(partner.source)))
        return not any(isinstance(x, ast.Return) and isinstance(x.value, ast.Tuple) for x in nodes)
    return False


def _first_alone(live: Live) -> Live:
    (first, *_) = live.signature.outputs
    function = replace(live.function, signature=replace(live.signature, outputs=(first,)))
    marks = {
        name: marks
        for name, marks in live.contract.marks.items()
        if name.partition(".")[0] in (first, "1")
    }
    contract = replace(live.contract, marks=marks)
    alone = Live(function, live.options, contract, live.calls, live.inputs, live.guarded)
    alone.kind = ", in ".join(filter(None, [live.kind, ONE]))
    return alone
