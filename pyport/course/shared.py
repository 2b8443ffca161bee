"""What the exercises' records are built from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyport.datasets import Dataset
from pyport.parity.inputs.contract_reader import read_contract
from pyport.parity.model.case import RealCall
from pyport.parity.model.contract import Contract
from pyport.parity.model.marks import ROW_OR_COLUMN
from pyport.parity.model.profile import KnownFunction, Section

_SPELLINGS = {
    "X": r"(my|train)?x(data|train|mat|matrix)?|features|data",
    "y": r"(my|train)?y(data|train|vec)?|labels?|targets?",
    "theta": r"(my|init|initial)?(theta|params?|w|weights)(s|0|start|init|in)?",
    "all_theta": r"(my|all)?(theta|params?|w|weights)(s|all)?",
    "alpha": r"(my)?alpha|(learning)?rate|lr|eta|step",
    "num_iters": r"(num|n|no|max)?(of)?(iter|iteration|epoch|step)s?(num)?",
    "lambda": r"(my|reg)?l(a?m?b?d?a?)(val|reg|t)?|reg(param)?|learningrate",
    "num_labels": r"(num|n|no)(of)?(label|class|output)(s|es)?|output(layer)?size|k",
    "input_layer_size": r"(num|n)?(input|in)(layer)?(size|units|s)?",
    "hidden_layer_size": r"(num|n)?(hidden|hid)(layer)?(size|units)?",
    "Xval": r"(my)?x(val|cv|valid|validation|test)",
    "yval": r"(my)?y(val|cv|valid|validation|test|true)?|labels",
    "pval": r"(my)?p(val|cv|cvs|robs?|robabilities)?",
    "mu": r"(my)?(mu|means?)",
    "Sigma2": r"(my)?(sig(ma)?|var(iance)?s?|cov(ariance)?)(2|sq|squared)?",
    "Y": r"(my)?y|ratings",
    "R": r"(my)?r|rated",
    "num_users": r"(my)?(num|n|no)(of)?u(sers?)?",
    "num_movies": r"(my)?(num|n|no)(of)?(m|movies?|items?)",
    "num_features": r"(my)?(num|n|no)(of)?(f|features?)",
    "max_iters": r"(num|n|no|max)?(of)?(iter|iteration|epoch|step)s?(num)?",
    # What ports ask to be told besides.
    "K": r"(my)?k|(num|n|no)(of)?(cluster|centroid)s?",
    "degree": r"(max|poly)?(deg|degree|power|order)s?|d|p",
    "plot": r"(show|do)?(plot|draw|verbose).*",
    "words": r"n|(num|n|no)(of)?(words|features)|(vocab|vocabulary|dict)(size|len|length)",
}


COST = r"(get|compute|calc|calculate)?(lr|logistic|linear)?(cost|loss|j)(function|func|fn|fun)?"
ANY_COST = r"(?!.*(grad|plot|nn|deriv)).*(cost|loss).*|j|mse"
GRADIENT = r"(?!.*(desc|check|plot|sigmoid|numer)).*(grad|deriv).*"
REGULARISED = "(reg|regularized|regularised|regularization|withreg)"
_STAND_INS = (
    "Where --data lacks the course's file, a later exercise runs on synthetic data or the bundled "
    "digits, and shows no figure."
)
SCALES = ["large scale", "tiny scale"]


def exercise(number: int, title: str, topic: str, functions: Sequence[KnownFunction]) -> Section:
    """`topic` is a regex for the words that people put in its path in place of its number."""
    numbered = rf"(?<![a-z])(ex|exercise|assignment|hw|homework|lab)[ _.-]*0?{number}(?!\d)"
    # Exercise 1 is set in week 2, but some count their weeks from it.
    weekly = rf"week[ _-]*0?[{number}{number + 1}](?!\d)|^0?{number}(?!\d)|{topic}"
    return Section(f"Exercise {number}: {title}", (numbered, weekly), functions)


def contract(
    *forms: dict[str, Any],
    edges: Sequence[str],
    marks: Mapping[str, str] | None = None,
    arranged: Callable[..., Any] = lambda *args: args,
    fixed: Mapping[str, int] | None = None,
    offered: str = "",
    **rest: Any,
) -> Contract:
    """`marks` is by outputs' places, as "12". A port may ask for an `offered` or `fixed` size."""
    tables = [form if "arguments" in form else {"arguments": form} for form in forms]
    # The course's grader takes a vector whichever way it lies, so solutions differ in that.
    outputs = dict.fromkeys("123", ROW_OR_COLUMN) | {
        place: f"{ROW_OR_COLUMN}, {text}"
        for places, text in (marks or {}).items()
        for place in places
    }
    tables[0] = tables[0] | {"edges": edges, "outputs": outputs}
    written = read_contract(tables, "the course's contract")
    sizes: dict[tuple[str, ...], Any] = {(name,): [[size]] for name, size in (fixed or {}).items()}
    return replace(
        written,
        forms=tuple(
            replace(form, arranged=arranged, tables={**form.tables, **sizes})
            for form in written.forms
        ),
        built_in=True,
        spellings=_SPELLINGS,
        offered=frozenset([*offered.split(), *(fixed or ())]),
        **rest,
    )


def real_call(label: str, data: Dataset | None, *args: Any, **rest: Any) -> RealCall:
    """Flat vectors go as columns."""
    columns = (np.reshape(arg, (-1, 1)) + 0.0 if np.ndim(arg) < 2 else arg for arg in args)
    note = f"Data for {data.name}: {data.origin}." if data else ""
    return RealCall(label, tuple(columns), note=note, **rest)


def call_on(
    data: Dataset, *args: Any, figures: Mapping[str, Any] | None = None, detail: str = ""
) -> RealCall:
    """For later exercises, whose stand-ins do not give the course's figures and so show none."""
    label = data.name if data.from_course else f"a stand-in for {data.name}"
    call = real_call(f"{label}, {detail}" if detail else label, data, *args)
    if data.from_course:
        note = f"The figures of later exercises are from the course's files in {data.path.parent}."
        return replace(call, figures=figures or {}, note=note)
    return replace(call, note=_STAND_INS)


def with_ones(X: np.ndarray) -> np.ndarray:
    return np.column_stack([np.ones(len(X)), X])


def output(place: int) -> Callable[..., Any]:
    return lambda *outputs: outputs[place]


def plus_one(numbers: np.ndarray, *args: Any) -> np.ndarray:
    return numbers + 1.0
