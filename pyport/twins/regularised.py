"""Bias and variance in linear regression: the twins of exercise 5, from octave_ref/."""

import numpy as np
from numpy.typing import ArrayLike

from pyport.twins import arguments
from pyport.twins.arguments import Array
from pyport.twins.solvers import ridge


@np.errstate(all="ignore")  # Inf and NaN pass through in silence, as in Octave
def linearRegCostFunction(
    X: ArrayLike, y: ArrayLike, theta: ArrayLike, lambda_: float
) -> tuple[float, Array]:
    """Cost and gradient of regularised linear regression. grad is laid out as theta is.

    X is m x n with its column of ones. The first weight is the bias, which is not penalised.
    """
    layout = theta
    X, y, theta = arguments.model(X, y, theta)
    lambda_ = arguments.scalar("lambda_", lambda_)

    m = len(X)
    residual = X @ theta - y
    penalised = np.concatenate([[0], theta[1:]])
    J = (residual @ residual + lambda_ * (penalised @ penalised)) / (2 * m)
    grad = (X.T @ residual + lambda_ * penalised) / m
    return float(J), arguments.like(layout, grad)


@np.errstate(all="ignore")
def polyFeatures(X: ArrayLike, p: int) -> Array:
    """The powers 1..p of one feature, as the columns of an m x p matrix."""
    x = arguments.vector("X", X)
    p = arguments.count("p", p, least=1)

    # A running product, because ** calls pow for each element.
    return np.cumprod(np.tile(x, (p, 1)), axis=0, dtype=float).T


@np.errstate(all="ignore")
def trainLinearReg(X: ArrayLike, y: ArrayLike, lambda_: float) -> Array:
    """The theta that minimises linearRegCostFunction: flat if y is, and otherwise a column.

    X has its column of ones. Where many weights fit best, this is the shortest of them.
    """
    layout = y
    X, y = arguments.training_set(X, y)
    lambda_ = arguments.penalty(lambda_)

    (theta,) = ridge.fit(X, y, np.array([lambda_]))
    return arguments.like(layout, theta, shape=(-1, 1) if np.ndim(layout) == 2 else (-1,))


@np.errstate(all="ignore")
def learningCurve(
    X: ArrayLike, y: ArrayLike, Xval: ArrayLike, yval: ArrayLike, lambda_: float
) -> tuple[Array, Array]:
    """error_train and error_val, after training on the first 1, 2, ..., m rows of X.

    The first is the cost on those rows, and the second on all of Xval. Neither has the penalty.
    """
    X, y = arguments.training_set(X, y)
    Xval, yval = arguments.validation_set(Xval, yval, X)
    lambda_ = arguments.penalty(lambda_)

    thetas = ridge.fit_growing(X, y, lambda_)
    return ridge.growing_errors(X, y, thetas), _error(Xval, yval, thetas)


@np.errstate(all="ignore")
def validationCurve(
    X: ArrayLike, y: ArrayLike, Xval: ArrayLike, yval: ArrayLike
) -> tuple[Array, Array, Array]:
    """lambda_vec, and error_train and error_val after training with each of its ten values.

    The errors are the costs on X and on Xval, with no penalty.
    """
    X, y = arguments.training_set(X, y)
    Xval, yval = arguments.validation_set(Xval, yval, X)

    lambda_vec = np.array([0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])
    thetas = ridge.fit(X, y, lambda_vec)
    return lambda_vec, _error(X, y, thetas), _error(Xval, yval, thetas)


def _error(X: Array, y: Array, thetas: Array) -> Array:
    """The cost with no penalty, of each row of thetas."""
    residuals = thetas @ X.T - y
    return np.vecdot(residuals, residuals) / (2 * len(X))
