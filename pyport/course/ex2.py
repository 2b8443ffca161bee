"""Exercise 2: logistic regression."""

from pathlib import Path

import numpy as np

import pyport
from pyport.course.causes import causes
from pyport.course.logistic import MODEL, SIGMOID, cost_contract, keeps_its_digits, regularised_cost
from pyport.course.shared import (
    ANY_COST,
    GRADIENT,
    call_on,
    contract,
    exercise,
    output,
    with_ones,
)
from pyport.datasets import dataset
from pyport.parity.explain.evidence import computes
from pyport.parity.inputs.draft import Draft, Random
from pyport.parity.inputs.edges import Recipe
from pyport.parity.model.case import Edge, RealCall
from pyport.parity.model.profile import Cause, KnownFunction, Names

_EVEN_ODDS = Edge("a probability of exactly 0.5", "training starts at theta = 0, which gives that")
_OPTIMUM = [-25.16133, 0.2062317, 0.2014716]  # of ex2data1


def _costs(folder: Path | None) -> list[RealCall]:
    exams = dataset("ex2data1", folder)
    X, y = with_ones(exams.X), exams.y
    figures = {"ex2 cost at 0": output(0), "ex2 gradient at 0": output(1)}
    calls = [call_on(exams, [0, 0, 0], X, y, figures=figures)]
    if exams.from_course:
        figures = {"ex2 cost at the optimum": output(0)}
        calls.append(call_on(exams, _OPTIMUM, X, y, figures=figures, detail="at the optimum"))
    return calls


def _regularised(folder: Path | None) -> list[RealCall]:
    chips = dataset("ex2data2", folder)
    figures = {
        "ex2 cost at ones, lambda 10": output(0),
        "ex2 first gradients there": lambda J, grad: grad[:2],
    }
    X = pyport.mapFeature(*chips.X.T)
    # On the stand-in, ones could saturate the sigmoid.
    return [
        call_on(
            chips, np.full(28, 1 if chips.from_course else 0.25), X, chips.y, 10, figures=figures
        )
    ]


def _predictions(folder: Path | None) -> list[RealCall]:
    exams, chips = dataset("ex2data1", folder), dataset("ex2data2", folder)
    mapped = pyport.mapFeature(*chips.X.T)
    fit = pyport.oneVsAll(mapped[:, 1:], chips.y + 1, 2, 1)[1]
    first = {"ex2 accuracy of the optimum": lambda p: np.mean(p == exams.y)}
    second = {"ex2 accuracy of the optimum, lambda 1": lambda p: np.mean(p == chips.y)}
    return [
        call_on(exams, _OPTIMUM, with_ones(exams.X), figures=first),
        call_on(chips, fit, mapped, figures=second),
    ]


def _even_odds(draft: Draft, random: Random) -> Draft:
    return draft.with_value(0, 0 * draft.values[0] + 0.0)


def _powers(X1: np.ndarray, X2: np.ndarray, degree: int = 6) -> np.ndarray:
    return np.hstack([X1 ** (i - j) * X2**j for i in range(degree + 1) for j in range(i + 1)])


_MAPPING_FAULTS = [
    Cause(
        "degree-short",
        "The powers stop at degree 5, as range(1, 6) does.",
        "Use range(1, degree + 1): Octave's 1:degree includes degree.",
        [computes(lambda X1, X2: _powers(X1, X2, 5))],
    ),
    Cause(
        "no-constant-term",
        "The first column, of ones, is missing.",
        "Start with a column of ones: the script does not add one afterwards.",
        [computes(lambda X1, X2: _powers(X1, X2)[:, 1:])],
    ),
    Cause(
        "powers-exchanged",
        "The powers of X1 and X2 are exchanged, so the columns come in another order.",
        "Each column is X1 ** (i - j) * X2 ** j.",
        [computes(lambda X1, X2: _powers(X2, X1))],
    ),
]
_PREDICTING_FAULTS = [
    Cause(
        "even-odds",
        "A probability of exactly 0.5 is given the label 0.",
        "Use >= 0.5. Both > and np.round give 0 there.",
        [computes(lambda theta, X: X @ theta > 0)],
    ),
    Cause(
        "threshold-on-score",
        "The score X @ theta is compared with 0.5, in place of the probability.",
        "Compare sigmoid(X @ theta) with 0.5, or the score with 0.",
        [computes(lambda theta, X: X @ theta >= 0.5)],
    ),
    Cause(
        "probabilities-for-labels",
        "It returns the probabilities, and not the labels.",
        "Return probability >= 0.5.",
        [computes(lambda theta, X: pyport.sigmoid(X @ theta))],
    ),
]
_FUNCTIONS = [
    SIGMOID,
    KnownFunction(
        "costFunction",
        cost_contract(MODEL),
        Names(vague=ANY_COST, companions=GRADIENT, reused=True),
        _costs,
        causes("ones-column"),
        has_one_answer=keeps_its_digits,
    ),
    regularised_cost("costFunctionReg", _regularised),
    KnownFunction(
        "mapFeature",
        contract({"X1": "m 1", "X2": "m 1"}, edges=["zeros", "integer type"], fixed={"degree": 6}),
        Names(usual=r"mapfeatures|features?map(ping)?"),
        lambda folder: [call_on(chips := dataset("ex2data2", folder), *chips.X.T)],
        _MAPPING_FAULTS,
    ),
    KnownFunction(
        "ex2.predict",
        contract(
            {"theta": "n 1", "X": "m n, ones first"},
            edges=["one row", "integer type"],
            own_edges=(Recipe(_EVEN_ODDS, _even_odds),),
        ),
        Names(vague=r"(?!.*prob).*predict.*", reused=True, generic=True),
        _predictions,
        [*_PREDICTING_FAULTS, *causes("ones-column")],
    ),
]
EXERCISE = exercise(2, "logistic regression", r"logistic", _FUNCTIONS)
