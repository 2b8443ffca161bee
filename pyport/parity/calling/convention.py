"""How a port wants to be called: argument order, vector layouts, and which output is which."""

import contextlib
import types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from pyport.parity.compare.outputs import Absent
from pyport.parity.compare.values import Mismatch, as_numbers, as_text, type_in_words
from pyport.parity.inputs.edges import takes_type
from pyport.parity.model.case import Case
from pyport.parity.model.contract import Form, Node, parts_of, vectors
from pyport.parity.model.marks import TRANSPOSED, Marks, marks_on
from pyport.parity.model.outcome import Call, Outcome, Status
from pyport.parity.model.profile import AS_OCTAVE, Variant
from pyport.parity.model.spec import Spec, plain_name
from pyport.parity.model.values import Handle, Sparse, is_numeric
from pyport.parity.sides.python.functions import Function

FLAT, NATIVE, TURNED = "flat", "native", "turned"
PAGES_FIRST, DENSE, OBJECTS = "pages first", "sparse matrices as dense", "structs as objects"
MATRICES = "arrays as np.matrix"
NARGOUT = ("nargout", "nout")  # a parameter of this name is told how many outputs are wanted


@dataclass(frozen=True)
class Convention:
    function: Function
    # For each parameter that is passed, the Octave argument's place, or a size's or helper's name.
    sources: tuple[tuple[str, int | str], ...]
    layouts: tuple[str, ...]  # for each Octave argument
    styles: frozenset[str] = frozenset()
    floats: frozenset[str] = frozenset()  # the whole numbers that go as floats
    as_vectors: frozenset[str] = frozenset()  # the arguments that go as vectors even of one
    variant: Variant = AS_OCTAVE
    pairs_from: int | None = None  # the arguments from here on are 'name', value pairs
    flags: tuple[str, ...] = ()  # switches that are set to ask for more than one output
    marks: Mapping[str, Marks] = field(default_factory=dict)  # on the arguments
    helpers: Mapping[str, Any] = field(default_factory=dict)
    made: Mapping[str, dict[str, Any]] = field(default_factory=dict)  # by the marks' makers
    callback: Callable[[Handle], Any] = lambda handle: handle
    unpack: bool = False  # the result holds several outputs
    outputs: tuple[int | None, ...] = ()  # for each of Octave's, its place among those

    @property
    def either_way(self) -> bool:
        """A port that takes rows for columns may as well return them."""
        return MATRICES in self.styles or TURNED in self.layouts

    def places(self, case: Case) -> dict[str, int | str]:
        """For each parameter that gets a value in this case: its source, as in `sources`."""
        count = len(case.args)
        places = {name: at for name, at in self.sources if isinstance(at, str) or at < count}
        known = {
            plain_name(each.name): each.name for each in self.function.description.parameters or ()
        }
        for at in range(count if self.pairs_from is None else self.pairs_from, count - 1, 2):
            key = str(case.args[at])
            places[known.get(plain_name(key), key)] = at + 1
        return places

    def arguments(self, case: Case) -> dict[str, Any]:
        """What each of the function's parameters is given."""
        nodes, args = [*case.form.arguments.values()], self.variant.arguments(*case.args)
        layouts = [*self.layouts, *[FLAT] * len(args)]
        values = {
            name: case.sizes.get(at, self.helpers.get(at))
            if isinstance(at, str)
            else self.hand_over(nodes[at], args[at], layouts[at], case)
            for name, at in self.places(case).items()
        }
        # Octave's [] in an argument's place asks for its default.
        for parameter in self.function.description.parameters or ():
            if not parameter.required and getattr(values.get(parameter.name), "shape", None) == (
                0,
                0,
            ):
                del values[parameter.name]
        if case.nargout != 1:
            count = case.nargout or len(self.outputs) or len(case.answer.outputs)
            values |= {flag: count if flag in NARGOUT else True for flag in self.flags}
        return values

    def call(self, case: Case) -> Call:
        values = self.arguments(case)
        parameters = self.function.description.parameters
        most = 4 * case.answer_elements + 10**5 if case.answered else np.inf
        if parameters is None:
            return Call(tuple(values.values()), most_elements=most)
        args = []
        for parameter in parameters:
            if (
                parameter.name not in values
                or parameter.keyword_only
                or parameter.name in self.flags
            ):
                break
            args.append(values.pop(parameter.name))
        return Call(tuple(args), keywords=values, most_elements=most)

    def hand_over(self, node: Node, value: Any, layout: str, case: Case) -> Any:
        """An Octave value as Python is given it."""
        if node.name in case.drawn:
            return case.drawn[node.name]
        if is_numeric(value) and value.size and (marks := marks_on(node.name, self.marks)).keys:
            return {**self.made.get(marks.maker, {}), **_by_key(marks, value)}
        if is_numeric(value):
            return self._array(
                node if isinstance(node, Spec) else Spec(node.name, ("m", "n")), value, layout, case
            )
        if isinstance(node, Spec):
            return self.callback(value) if isinstance(value, Handle) else as_text(value)
        pairs = zip(node.parts, parts_of(node, value), strict=True)
        items = [self.hand_over(part, item, layout, case) for part, item in pairs]
        if node.kind == "struct":
            fields = dict(zip(node.fields, items, strict=True))
            return types.SimpleNamespace(**fields) if OBJECTS in self.styles else fields
        rows = node.shape[0]
        return items if min(node.shape) <= 1 else [items[i::rows] for i in range(rows)]

    def _array(self, spec: Spec, value: np.ndarray, layout: str, case: Case) -> Any:
        kind = "vector" if spec.name in self.as_vectors and value.size == 1 else spec.layout
        sparse, value = isinstance(value, Sparse) and DENSE not in self.styles, np.asarray(value)
        if (marks := marks_on(spec.name, self.marks)).zero_based or "0-based" in spec.words:
            value = value - (marks.lowered(value) if marks.zero_based else np.True_).astype(
                value.dtype
            )
        if TRANSPOSED in marks.words and kind == "array":
            value = value.T
        value = self._typed(spec, value, case.edge.python_type if case.edge else None)
        if kind == "scalar" and value.size == 1:
            return value.item() if value.dtype in (float, int, bool, complex) else value.flat[0]
        if sparse and kind == "array":
            from scipy.sparse import csr_matrix

            return csr_matrix(value)
        if kind == "vector" and value.ndim == 2 and 1 in value.shape:
            value = {FLAT: value.ravel(), NATIVE: value, TURNED: value.T}[layout]
        if value.ndim == 3 and PAGES_FIRST in self.styles:
            value = np.moveaxis(value, 2, 0)
        value = np.array(value, order="C")
        return value.view(np.matrix) if MATRICES in self.styles and value.ndim == 2 else value

    def _typed(self, spec: Spec, value: np.ndarray, python_type: type | None) -> np.ndarray:
        if python_type and takes_type(spec, value, python_type):
            return value.astype(python_type)
        as_floats = spec.name in self.floats and python_type is not np.int64
        if spec.whole and value.dtype == float and not as_floats:
            with np.errstate(invalid="ignore"):
                whole = value.astype(int)
            return whole if (whole == value).all() else value
        return value

    def regrouped(self, outcome: Outcome) -> Outcome:
        if outcome.failed or self.variant is AS_OCTAVE:
            return outcome
        return replace(outcome, outputs=(self.variant.regroup(*outcome.outputs),))

    def read(self, outcome: Outcome, names: Sequence[str], case: Case) -> Outcome:
        """A result as Octave's outputs, with changed arguments by their places in Octave."""
        return self.picked(self.regrouped(outcome), names, case)

    def picked(self, outcome: Outcome, names: Sequence[str], case: Case) -> Outcome:
        """As `read`, for a result that has been regrouped."""
        if outcome.failed:
            return outcome
        (result,) = outcome.outputs
        if result is None:
            return replace(
                outcome,
                status=Status.NO_RESULT,
                outputs=(),
                message="returned None: the function gives no result",
            )
        places = self.outputs[: case.nargout or None]
        whole = not self.unpack or self._is_first_output(result, case)
        values = [result] if whole else unpacked(result, names)
        if whole and len(case.answer.outputs) == 1:
            places = places[:1]
        if len(values) <= max(place or 0 for place in places):
            return Outcome(
                Status.RAISED, message=f"returned too few outputs: {type_in_words(result)}"
            )
        outputs = [Absent if place is None else values[place] for place in places]
        for i, convert in self.variant.outputs.items():
            if i < len(outputs) and outputs[i] is not Absent:
                with contextlib.suppress(Mismatch, ValueError):  # misshapen, as comparing will show
                    outputs[i] = convert(np.atleast_1d(as_numbers("", outputs[i])), *case.args)
        if PAGES_FIRST in self.styles:
            outputs = [_pages_last(each) for each in outputs]
        changed = {}
        if outcome.changed:
            places_given = [self.places(case).get(name) for name in self.arguments(case)]
            changed = {
                at: value
                for i, value in outcome.changed.items()
                if isinstance(at := places_given[i], int)
            }
        return replace(outcome, outputs=tuple(outputs), changed=changed)

    def _is_first_output(self, result: Any, case: Case) -> bool:
        """Whether a port that can return several outputs has returned only one this time."""
        if isinstance(result, tuple):
            return False
        if self.flags and case.nargout == 1:
            return True
        given = case.answer.outputs
        is_array = isinstance(result, np.ndarray) and result.size > 1
        return is_array and len(given) == 1 and np.size(given[0]) == result.size

    def in_words(self, form: Form) -> list[str]:
        names, words = [*form.arguments][: self.pairs_from], []
        passed = [
            at if isinstance(at, str) else names[at]
            for _, at in self.sources
            if isinstance(at, str) or at < len(names)
        ]
        if passed != names:
            words.append(f"arguments in the order ({', '.join(passed)})")
        for (name, node), layout in zip(form.arguments.items(), self.layouts, strict=False):
            for vector in vectors(node)[:1]:
                row = (vector.shape[0] == "1") != (layout == TURNED)
                words.append(
                    f"{name} {'flat' if layout == FLAT else 'a row' if row else 'a column'}"
                )
        words += sorted(self.styles)
        if self.floats:
            words.append(f"{' and '.join(sorted(self.floats))} as floats")
        if self.pairs_from is not None:
            words.append("'name', value pairs as keywords")
        words += [f"{name} a vector even of one" for name in sorted(self.as_vectors)]
        words += [flag if flag in NARGOUT else f"{flag}=True" for flag in self.flags]
        places = [place for place in self.outputs if place is not None]
        if places != list(range(len(places))):
            words.append(f"outputs taken from places {', '.join(str(i + 1) for i in places)}")
        return [*filter(None, [*words, self.variant.name])]


def _by_key(marks: Marks, vector: np.ndarray) -> dict[str, Any]:
    """Whole numbers go as ints, which serve for counts and for reals alike."""
    numbers = np.ravel(vector, "F").tolist()
    given = {key: numbers[place - 1] for key, place in marks.keys if place <= len(numbers)}
    return {
        key: int(x) if isinstance(x, float) and x.is_integer() else x for key, x in given.items()
    }


def _pages_last(value: Any) -> Any:
    with contextlib.suppress(Mismatch):
        if (array := as_numbers("", value)).ndim == 3:
            return np.moveaxis(array, 0, 2)
    return value


def unpacked(result: Any, names: Sequence[str]) -> list[Any]:
    if isinstance(result, dict):
        by_name = [result[name] for name in names if name in result]
        return by_name if len(by_name) == min(len(names), len(result)) else list(result.values())
    several = isinstance(result, list | tuple) or (isinstance(result, np.ndarray) and result.ndim)
    return list(result) if several else [result]
