"""Lists the conventions that a port may follow, the most usual first.

What could turn a fault into a convention is not listed; orders.py and layouts.py say what that is.
"""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pyport.parity.calling import layouts, orders
from pyport.parity.calling.convention import (
    DENSE,
    FLAT,
    MATRICES,
    NARGOUT,
    OBJECTS,
    PAGES_FIRST,
    TURNED,
    Convention,
)
from pyport.parity.calling.layouts import Layouts
from pyport.parity.calling.scoring import AGREES, run, score
from pyport.parity.inputs.probing import Prepared
from pyport.parity.model.contract import Form, Group
from pyport.parity.model.outcome import MAX_LOSSES
from pyport.parity.model.profile import AS_OCTAVE, Variant
from pyport.parity.model.spec import Spec, plain_name
from pyport.parity.model.values import Sparse, arrays_in
from pyport.parity.sides.python.functions import Function
from pyport.parity.sides.python.messages import Passed

MAX_ORDERS = 120
FEW_MIXES = 9  # those of two vectors
HASTY_MIXES = 2  # all flat, and all as Octave has them
_ASKS_FOR_MORE = re.compile(r"return|ret_|out|grad|jac|full")


@dataclass(frozen=True)
class Candidates:
    prepared: Prepared
    variants: Sequence[Variant] = (AS_OCTAVE,)
    # Whether another function of the port is written for np.matrix. Asked only if it matters.
    siblings_use_matrices: Callable[[], bool] = lambda: False
    # The port's other functions, by name. A parameter that is named after one is given it.
    siblings: Mapping[str, Function] = field(default_factory=dict)
    made: Mapping[str, dict[str, Any]] = field(default_factory=dict)  # by the marks' makers

    def of(self, function: Function, wanted: Sequence[int]) -> Iterator[Convention]:
        """The most usual first."""
        reference = self.prepared.reference
        forms, marks = reference.contract.forms, self.prepared.argument_marks
        mixes = layouts.mixes(forms, len(orders.longest_form(self.prepared)))
        pairs_from = orders.pairs_from(self.prepared, function)
        helpers = dict(self._helpers(function))
        every_order = orders.orders(self.prepared, function, helpers.keys())
        found = [
            Convention(
                function,
                sources,
                mixes[0],
                pairs_from=pairs_from,
                marks=marks,
                helpers=helpers,
                made=self.made,
                callback=reference.callback,
            )
            for sources in itertools.islice(every_order, MAX_ORDERS)
        ]
        if len(found) > 2:  # too many to try with every layout; keep those that get an answer
            found = [
                each
                for each in found
                if any(
                    self._answers(replace(each, variant=v), mixes[:FEW_MIXES])
                    for v in self.variants
                )
            ] or found[:1]
        specs = [spec for form in forms for spec in form.specs]
        # A profile knows which of its whole numbers are counts.
        data = [
            spec for spec in specs if spec.layout != "scalar" or not reference.contract.built_in
        ]
        ways = itertools.product(
            self._styles(forms), _floats(data), _as_vectors(specs), self.variants, found
        )
        plain = [
            replace(each, styles=styles, floats=floats, as_vectors=lone, variant=variant)
            for styles, floats, lone, variant, each in ways
        ]
        rows = layouts.vector_places(forms)
        usual = [mix for mix in mixes if not layouts.unusual(mix, rows)]
        hasty = self.prepared.hasty and len(mixes) > FEW_MIXES
        tried = usual[:HASTY_MIXES] if hasty else usual
        yield from (replace(each, layouts=mix) for mix in tried for each in plain)
        if hasty:
            return
        for each in plain:
            shown = {
                at for name, at in each.sources if layouts.treats_as_two_dimensional(function, name)
            }
            runs_as_usual = len(mixes) > len(usual) and self._answers(each, usual, matrices=False)
            for mix in mixes:
                if mix not in usual and (
                    shown >= {*layouts.unusual(mix, rows)} or not runs_as_usual
                ):
                    yield replace(each, layouts=mix)
        if any(spec.layout != "scalar" and spec.strategy is None for spec in specs):
            for each in plain:
                yield from self._with_matrices(
                    replace(each, styles=each.styles | {MATRICES}), mixes, wanted
                )

    def _helpers(self, function: Function) -> Iterator[tuple[str, Any]]:
        """For the parameters that take none of Octave's arguments, and no size."""
        for name in (each.name for each in function.description.parameters or () if each.required):
            if name in self.siblings:
                yield name, Passed(name, self.siblings[name].target)
            for pattern, value in self.prepared.reference.contract.stand_ins.items():
                if re.fullmatch(pattern, plain_name(name)):
                    yield name, value

    def _with_matrices(
        self, convention: Convention, mixes: list[Layouts], wanted: Sequence[int]
    ) -> list[Convention]:
        """If it is handed matrices, or is written for vectors that lie the other way than
        Octave's."""
        native, *turned = (replace(convention, layouts=mix) for mix in mixes if FLAT not in mix)
        function = convention.function
        names = {name for name, _ in convention.sources}
        if function.surroundings.passes_matrices or names & function.surroundings.matrix_names:
            return [native, *turned]
        if score(self.prepared, native, wanted[:1], 2).score == AGREES:
            return [native] if self.siblings_use_matrices() else []
        rows = layouts.vector_places(self.prepared.reference.contract.forms)
        shown = {
            at
            for name, at in convention.sources
            if layouts.treats_as_two_dimensional(function, name)
        }
        return [
            each for each in turned if shown >= {at for at in rows if each.layouts[at] == TURNED}
        ]

    def _styles(self, forms: Sequence[Form]) -> list[frozenset[str]]:
        probes = self.prepared.probes
        given, results = (
            tuple(case.args for case in probes),
            tuple(case.answer.outputs for case in probes),
        )
        nodes = (node for form in forms for node in form.arguments.values())
        possible = {
            PAGES_FIRST: any(array.ndim == 3 for array in arrays_in((given, results))),
            DENSE: any(isinstance(array, Sparse) for array in arrays_in(given)),
            OBJECTS: any(
                isinstance(node, Group) and node.kind.startswith("struct") for node in nodes
            ),
        }
        styles = [style for style in possible if possible[style]]
        return [
            frozenset(some)
            for count in range(len(styles) + 1)
            for some in itertools.combinations(styles, count)
        ]

    def _answers(self, convention: Convention, mixes: list[Layouts], matrices: bool = True) -> bool:
        if convention.function.losses >= MAX_LOSSES:
            return False
        tries = [replace(convention, layouts=mix) for mix in mixes]
        tries += [
            replace(each, styles=frozenset([MATRICES]))
            for each in tries
            if matrices and FLAT not in each.layouts
        ]
        results = run(self.prepared, [(each, self.prepared.probes[0]) for each in tries])
        return not all(result.failed for result in results)


def switches(function: Function, convention: Convention) -> list[str]:
    """The parameters that may ask the port for more outputs."""
    taken = {name for name, _ in convention.sources}
    return [
        each.name
        for each in function.description.parameters or ()
        if each.name not in taken
        and not each.required
        and (
            each.name in NARGOUT
            or each.value is False
            or (not each.value and _ASKS_FOR_MORE.search(each.name))
        )
    ]


def _floats(specs: list[Spec]) -> list[frozenset[str]]:
    """That a number is whole does not show whether the port takes it for a count or for data."""
    whole = [spec for spec in specs if spec.whole and spec.octave_class == "double"]
    every = frozenset(spec.name for spec in whole)
    arrays = frozenset(spec.name for spec in whole if spec.layout != "scalar")
    few = sorted(every) if len(every) <= 4 else []
    sets = [
        frozenset(),
        arrays,
        every,
        *(frozenset([name]) for name in few),
        *(arrays - {name} for name in few),
    ]
    return list(dict.fromkeys(sets))


def _as_vectors(specs: list[Spec]) -> list[frozenset[str]]:
    """A recursion ends in a vector of one, which Octave cannot tell from a scalar."""
    scalars, others = (
        {spec.name for spec in specs if spec.layout == each} for each in ("scalar", "vector")
    )
    return list(dict.fromkeys([frozenset(), frozenset(scalars & others)]))
