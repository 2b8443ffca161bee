"""Exercise 4: training a neural network."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pyport.course import numbering
from pyport.course.causes import causes
from pyport.course.logistic import ANY_SHAPE, SIGMOID
from pyport.course.shared import ANY_COST, COST, GRADIENT, call_on, contract, exercise, output
from pyport.course.unrolling import network_shapes, unrolled, unrolled_otherwise
from pyport.datasets import Dataset, dataset
from pyport.parity.explain.evidence import computes
from pyport.parity.model.case import RealCall
from pyport.parity.model.profile import Cause, KnownFunction, Names

_NETWORK = {
    "nn_params": "h*(n+1)+K*(h+1) 1, -1..1",
    "input_layer_size": "= n",
    "hidden_layer_size": "= h",
    "num_labels": "= K",
    "X": "m n",
    "y": "m 1, labels 1..K",
    "lambda": "0..3",
}
_PREDICTOR = {"Theta1": "h n+1", "Theta2": "K h+1", "X": "m n"}
_NET = r"(nn|neural(net|network)?|network)"
_SAMPLE = 50  # of stand-in digits, one in this many is enough: they give no figure


def _trained(folder: Path | None, name: str) -> tuple[Dataset, Any, Any, list[np.ndarray]]:
    """The digits and weights that were made for each other."""
    digits, weights = dataset(name, folder), dataset("ex3weights", folder)
    digits = replace(digits, from_course=digits.from_course and weights.from_course)
    rows = slice(None, None, 1 if digits.from_course else _SAMPLE)
    return digits, digits.X[rows], digits.y[rows], [*weights.variables.values()]


def _costs(folder: Path | None) -> list[RealCall]:
    digits, X, y, weights = _trained(folder, "ex4data1")
    return [
        call_on(
            digits,
            *(unrolled(weights), 400, 25, 10, X, y, penalty),
            figures={f"ex4 cost, lambda {penalty}": output(0)},
            detail=f"lambda {penalty}",
        )
        for penalty in (0, 1)
    ]


def _predictions(folder: Path | None) -> list[RealCall]:
    digits, X, y, weights = _trained(folder, "ex3data1")
    figures = {"accuracy of the network": lambda p: np.mean(p == y)}
    return [call_on(digits, *weights, X, figures=figures)]


PREDICT = KnownFunction(
    "ex4.predict",
    contract(
        {"arguments": _PREDICTOR, "sizes": {"K": "3..5"}},
        {"arguments": _PREDICTOR, "sizes": {"K": 10}},
        edges=["one row", "integer type"],
    ),
    Names(
        usual=rf"{_NET}predict(ion)?|predict{_NET}", vague=r".*predict.*", reused=True, generic=True
    ),
    _predictions,
    causes("ones-column"),
    numbering.for_network_predictor,
)
_FUNCTIONS = [
    SIGMOID,
    KnownFunction(
        "sigmoidGradient",
        contract(*ANY_SHAPE, edges=["zeros", "integer type"]),
        Names(usual=r"sigmoid(grad|prime|deriv|derivative)|(d|grad|gradient)sigmoid"),
        causes=[
            Cause(
                "gradient-of-activation",
                "It computes z * (1 - z), which is right only if z is already a sigmoid's value.",
                "Take g = sigmoid(z) first, and return g * (1 - g).",
                [computes(lambda z: z * (1 - z))],
            )
        ],
    ),
    KnownFunction(
        "nnCostFunction",
        contract(
            {"arguments": _NETWORK, "sizes": {"K": "3..5", "n": "2..5", "h": "2..6", "m": "6..14"}},
            {"arguments": _NETWORK, "sizes": {"K": 10, "n": "2..5", "h": "2..6", "m": "11..20"}},
            edges=["integer type", "uint8 type"],
        ),
        Names(
            usual=rf"{_NET}{COST}(reg)?|{COST}{_NET}",
            local=COST,
            vague=rf"{ANY_COST}|back.?prop.*",
            companions=rf"{GRADIENT}|back.?prop.*",
        ),
        _costs,
        [
            unrolled_otherwise(network_shapes),
            *causes("bias-regularised no-penalty lambda-ignored penalty-scaled ones-column"),
        ],
        numbering.for_network,
        plainest=lambda *args: (*args[:-1], 0 * args[-1]),
        # A trained network saturates, and log(1 - h) then loses digits.
        has_one_answer=lambda params, *rest: np.abs(params).max() < 1,
    ),
    PREDICT,
]
EXERCISE = exercise(4, "training a network", r"neural|backprop", _FUNCTIONS)
