"""Exercise 8: anomaly detection and recommendation."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import pyport
from pyport.course import anomalies
from pyport.course.causes import causes
from pyport.course.shared import ANY_COST, COST, GRADIENT, call_on, contract, exercise, output
from pyport.course.unrolling import unrolled, unrolled_otherwise, unrollings
from pyport.datasets import dataset
from pyport.parity.explain.evidence import Sample, computes, equals
from pyport.parity.model.case import RealCall
from pyport.parity.model.profile import Cause, KnownFunction, Names

_RATINGS = {"Y": "movies users, whole 0..5", "R": "movies users, logical"}
_SIZES = {"movies": "5..8", "users": "2..4"}
_MODEL = {
    "params": "(movies+users)*n 1, -1..1",
    **_RATINGS,
    "num_users": "= users",
    "num_movies": "= movies",
    "num_features": "= n",
    "lambda": "0..3",
}


def _rated(Y: np.ndarray, R: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every movie has a rating, and Y is 0 just where there is none: ports rely on both."""
    R = R | (~R.any(axis=1, keepdims=True) & (np.arange(R.shape[1]) == 0))
    return np.maximum(Y, 1) * R, R


def _is_rated(Y: np.ndarray, R: np.ndarray) -> bool:
    return np.array_equal(R, Y != 0) and bool(R.any(axis=1).all())


def _shapes(
    params: Any, Y: Any, R: Any, users: Any, movies: Any, n: Any, penalty: Any
) -> list[Any]:
    return [(movies, n), (users, n)]


_UNROLLINGS = unrollings(_shapes)


def _costs(folder: Path | None) -> list[RealCall]:
    movies, weights = dataset("ex8_movies", folder), dataset("ex8_movieParams", folder)
    movies = replace(movies, from_course=movies.from_course and weights.from_course)
    params = unrolled([weights.X[:5, :3], weights.variables["Theta"][:4, :3]])
    Y, R = (movies.variables[name][:5, :4] for name in "YR")
    return [
        call_on(
            movies,
            *(params, Y, R == 1, 4, 5, 3, penalty),
            figures={f"ex8 cost of 5 movies, lambda {penalty}": output(0)},
            detail=f"lambda {penalty}",
        )
        for penalty in (0, 1.5)
    ]


def _unmasked(sample: Sample) -> Any:
    params, Y, R, *numbers = sample.case.args
    J, grad = pyport.cofiCostFunc(params, Y, np.ones_like(R), *(each.item() for each in numbers))
    return J if sample.right.size == 1 else grad


_FUNCTIONS = [
    *anomalies.FUNCTIONS,
    KnownFunction(
        "cofiCostFunc",
        contract(
            {"arguments": _MODEL, "sizes": _SIZES | {"n": "2..5"}},
            edges=["uint8 type"],
            arranged=lambda params, Y, R, *rest: (params, *_rated(Y, R), *rest),
        ),
        Names(usual=rf"cofi{COST}", local=COST, vague=ANY_COST, companions=GRADIENT),
        _costs,
        [
            unrolled_otherwise(_shapes),
            Cause(
                "unrated-counted",
                "{} counts the movies that a user has not rated, as ratings of 0.",
                "Multiply the errors by R, in the cost and in both gradients.",
                [equals(_unmasked)],
            ),
            *causes("no-penalty lambda-ignored penalty-scaled"),
        ],
        lambda *_: _UNROLLINGS,
        plainest=lambda *args: (*args[:-1], 0 * args[-1]),
        has_one_answer=lambda params, Y, R, *rest: not Y[~R].any(),
    ),
    KnownFunction(
        "normalizeRatings",
        contract({"arguments": _RATINGS, "sizes": _SIZES}, edges=["uint8 type"], arranged=_rated),
        Names(usual=r"normali[sz]eratings?"),
        causes=[
            Cause(
                "mean-over-unrated",
                "Each movie's mean is taken over all users, with 0 for those who did not rate it.",
                "Divide each row's sum by R.sum(axis=1).",
                [equals(lambda s: s.case.args[0].mean(axis=1))],
            ),
            Cause(
                "unrated-shifted",
                "The mean is taken off the unrated cells too, which should stay 0.",
                "Multiply the result by R.",
                [computes(lambda Y, R: Y - (Y.sum(axis=1) / R.sum(axis=1))[:, np.newaxis])],
            ),
        ],
        has_one_answer=_is_rated,
    ),
]
EXERCISE = exercise(8, "anomalies and ratings", r"anomal|recommend|collab", _FUNCTIONS)
