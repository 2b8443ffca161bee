"""Exercise 5: regularised linear regression, bias and variance."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

import pyport
from pyport.course.causes import causes
from pyport.course.ex1 import NORMALIZE
from pyport.course.shared import (
    ANY_COST,
    COST,
    GRADIENT,
    call_on,
    contract,
    exercise,
    output,
    with_ones,
)
from pyport.datasets import dataset
from pyport.parity.explain.evidence import Sample, Test, close, computes, pattern
from pyport.parity.model.case import RealCall
from pyport.parity.model.profile import AS_OCTAVE, Cause, KnownFunction, Names, Variant

_DATA = {"X": "m n, ones first", "y": "m 1"}
_HELD_OUT = {"Xval": "v n, ones first", "yval": "v 1"}
# With a penalty, or with many more rows than weights, there is one optimum and it is easy to reach.
_PENALTY = {"lambda": "0.1..3"}
_SIZES = {"n": "2..4", "m": "n+6..n+9"}
# Ports that train with SciPy's defaults come within 7e-4 of it.
_TRAINED = "tolerance 2e-3"
_AS_RESULT = Variant(
    "theta as the x of SciPy's result",
    regroup=lambda result: result.get("x", result) if isinstance(result, dict) else result,
)
_LAMBDAS = [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10]


def _lambdas_first(result: Any) -> Any:
    is_last = isinstance(result, tuple) and len(result) == 3 and np.size(result[2]) == len(_LAMBDAS)
    return (result[2], *result[:2]) if is_last and close(_LAMBDAS, np.ravel(result[2])) else result


_LAMBDAS_LAST = Variant("lambda_vec last", regroup=_lambdas_first)


def _worth_training(X: np.ndarray, y: np.ndarray, *rest: np.ndarray) -> tuple[Any, ...] | None:
    """Where a fit is nearly perfect, its errors show only where the optimiser stopped."""
    missed = y - X @ np.linalg.lstsq(X, y)[0] if len(X) > X.shape[1] + 3 else y - y.mean()
    return (X, y, *rest) if np.abs(missed).max() > 0.3 else None


def _cost(folder: Path | None) -> list[RealCall]:
    dam = dataset("ex5data1", folder)
    figures = {"ex5 cost at [1; 1]": output(0), "ex5 gradient there": output(1)}
    return [call_on(dam, with_ones(dam.X), dam.y, [1, 1], 1, figures=figures)]


def _fits(folder: Path | None) -> list[RealCall]:
    dam = dataset("ex5data1", folder)
    powers, mu, sigma = pyport.featureNormalize(pyport.polyFeatures(dam.X, 8))

    def curved(X: np.ndarray) -> np.ndarray:
        return with_ones((pyport.polyFeatures(X, 8) - mu) / sigma)

    def errors(features: Callable[..., Any], *sets: str) -> Callable[..., Any]:
        pairs = [(features(dam.variables[f"X{each}"]), dam.variables[f"y{each}"]) for each in sets]
        return lambda theta: [pyport.computeCost(X, y, theta) for X, y in pairs]

    line = {"ex5 line: training and validation error": errors(with_ones, "", "val")}
    curve = {"ex5 degree 8: validation and test error": errors(curved, "val", "test")}
    return [
        call_on(dam, with_ones(dam.X), dam.y, 0, figures=line),
        call_on(dam, with_ones(powers), dam.y, 3, figures=curve, detail="degree 8"),
    ]


def _errors(data: Sequence[Any], penalty: float, counted: bool) -> list[float]:
    """After training. `counted` is whether the penalty is wrongly a part of each error."""
    X, y, Xval, yval = data
    theta = pyport.trainLinearReg(X, y, penalty)
    return [
        pyport.linearRegCostFunction(*each, theta, penalty * counted)[0]
        for each in ((X, y), (Xval, yval))
    ]


def _learning(args: Sequence[Any], counted: bool = False, cut: bool = False) -> np.ndarray:
    X, y, Xval, yval, penalty = args
    ends = [(i, i if cut else None) for i in range(1, len(X) + 1)]
    sets = [(X[:i], y[:i], Xval[:j], yval[:j]) for i, j in ends]
    return np.transpose([_errors(data, penalty.item(), counted) for data in sets])


def _validation(args: Sequence[Any]) -> np.ndarray:
    return np.transpose([_errors(args, penalty, counted=True) for penalty in _LAMBDAS])


def _curves_like(model: Callable[..., np.ndarray]) -> Test:
    """Holds if a wrong curve is one of the model's, as nearly as an optimiser gets."""

    def fits(samples: list[Sample]) -> bool:
        wrong = [each for each in samples if not close(each.right, each.wrong, 5e-3)]
        return len(wrong) > 1 and all(
            any(close(curve, each.wrong, 1e-3) for curve in model(each.case.args)) for each in wrong
        )

    return pattern(fits)


def _penalty_in_errors(model: Callable[..., np.ndarray]) -> Cause:
    return Cause(
        "penalty-in-errors",
        "{} includes the penalty, which is only for training.",
        "Train with lambda, and then measure each error with lambda 0.",
        [_curves_like(model)],
    )


_FUNCTIONS = [
    KnownFunction(
        "linearRegCostFunction",
        contract(
            _DATA | {"theta": "n 1", "lambda": "0..3"}, edges=["one row", "zeros", "integer type"]
        ),
        Names(
            usual=rf"lin(ear)?reg(ression)?{COST}",
            # Outside this exercise, that is exercise 1's function unless it agrees with this one.
            local="computecost",
            doubtful="computecost",
            vague=rf"(?!computecost$)({ANY_COST})",
            companions=GRADIENT,
        ),
        _cost,
        causes("bias-regularised no-penalty lambda-ignored penalty-scaled ones-column"),
        plainest=lambda X, y, theta, penalty: (X, y, theta, 0 * penalty),
    ),
    KnownFunction(
        "polyFeatures",
        contract({"X": "m 1", "p": "whole 1..8"}, edges=["zeros", "integer type"]),
        Names(usual=r"poly(nomial)?features?"),
        lambda folder: [call_on(dam := dataset("ex5data1", folder), dam.X, 8)],
        [
            Cause(
                "powers-from-zero",
                "The powers run from 0, where they should run from 1 to p.",
                "Column i, counted from 0, is X ** (i + 1).",
                [
                    computes(lambda X, p: X ** np.arange(p.item())),
                    computes(lambda X, p: X ** np.arange(p.item() + 1)),
                ],
            )
        ],
    ),
    NORMALIZE,
    KnownFunction(
        "trainLinearReg",
        contract(
            {"arguments": _DATA | _PENALTY, "sizes": _SIZES},
            edges=["integer type"],
            marks={"1": _TRAINED},
            examples=50,
            arranged=_worth_training,
        ),
        Names(usual=r"(train|fit)lin(ear)?reg(ression)?"),
        _fits,
        causes("ones-column"),
        lambda *_: [AS_OCTAVE, _AS_RESULT],
        has_one_answer=lambda *args: False,  # the course's fmincg stops short on its own data
    ),
    KnownFunction(
        "learningCurve",
        contract(
            {
                "arguments": _DATA | _HELD_OUT | _PENALTY,
                "sizes": _SIZES | {"m": "4..7", "v": "8..12"},
            },
            edges=[],
            marks={"12": _TRAINED},
            examples=50,
            arranged=_worth_training,
        ),
        Names(usual=r"learningcurves"),
        causes=[
            _penalty_in_errors(lambda args: _learning(args, counted=True)),
            Cause(
                "validation-cut-short",
                "{} is measured on the first i rows of Xval only.",
                "Train on the first i rows, but validate on all of Xval.",
                [_curves_like(lambda args: _learning(args, cut=True))],
            ),
            *causes("ones-column"),
        ],
        has_one_answer=lambda *args: False,
    ),
    KnownFunction(
        "validationCurve",
        contract(
            {"arguments": _DATA | _HELD_OUT, "sizes": _SIZES | {"v": "3..7"}},
            edges=[],
            marks={"23": _TRAINED},
            examples=50,
            arranged=_worth_training,
        ),
        Names(usual=r"validationcurves"),
        causes=[_penalty_in_errors(_validation), *causes("ones-column")],
        variants=lambda *_: [AS_OCTAVE, _LAMBDAS_LAST],
        has_one_answer=lambda *args: False,
    ),
]
EXERCISE = exercise(5, "bias and variance", r"bias|variance|linear.?reg", _FUNCTIONS)
