"""The exact minimum of regularised linear regression, for many related problems at once.

The normal equations are quick, and can be stacked, but square the condition number. One step of
refinement wins the lost digits back unless the problem is nearly singular, and then it goes to the
SVD, as every problem does in trainLinearReg.m.
"""

import numpy as np
from numpy.typing import NDArray

from pyport.twins.arguments import Array

_WORST_CONDITION = 1e8
_STACK_SIZE = 2**18  # numbers in one stack of problems


def fit(X: Array, y: Array, lambdas: Array) -> Array:
    """A row of weights for each lambda."""
    return _solve(X, y, X.T @ X, np.full(len(lambdas), len(X)), lambdas)


def fit_growing(X: Array, y: Array, lambda_: float) -> Array:
    """A row of weights for the first row of X, for the first two, and so on."""
    m, n = X.shape
    step = max(1, _STACK_SIZE // (m + n * n))
    thetas, grams = [], np.zeros((1, n, n))
    for start in range(0, m, step):
        new = X[start : start + step]
        grams = grams[-1] + np.cumsum(new[:, :, np.newaxis] * new[:, np.newaxis], axis=0)
        rows = start + np.arange(1, len(new) + 1)
        thetas.append(_solve(X[: rows[-1]], y[: rows[-1]], grams, rows, np.full(len(new), lambda_)))
    return np.concatenate(thetas)


def growing_errors(X: Array, y: Array, thetas: Array) -> Array:
    """The cost, with no penalty, of each row of `fit_growing` on the rows it was trained on."""
    m = len(X)
    rows, squares = np.arange(1, m + 1), np.empty(m)
    step = max(1, _STACK_SIZE // m)
    for start in range(0, m, step):
        end = min(start + step, m)
        is_used = rows[:end] <= rows[start:end, np.newaxis]
        residuals = np.where(is_used, thetas[start:end] @ X[:end].T - y[:end], 0)
        squares[start:end] = np.vecdot(residuals, residuals)
    return squares / (2 * rows)


def _solve(X: Array, y: Array, grams: Array, rows: NDArray[np.intp], lambdas: Array) -> Array:
    """Problem k has lambdas[k] and the first rows[k] examples, whose X'X is grams[k]."""
    identity = np.eye(X.shape[1])
    penalties = lambdas[:, np.newaxis] * (1 - identity[0])
    hessians = grams + penalties[:, np.newaxis] * identity
    inverses = _invert(hessians)

    is_used = np.arange(len(X)) < rows[:, np.newaxis]
    thetas = np.einsum("kij,kj->ki", inverses, (y * is_used) @ X)
    descent = ((y - thetas @ X.T) * is_used) @ X - penalties * thetas
    thetas += np.einsum("kij,kj->ki", inverses, descent)

    # Within a factor of n, this is the condition number once every column has the same length.
    condition = np.einsum("kii,kii->k", hessians, np.abs(inverses))
    for k in np.flatnonzero(~(condition < _WORST_CONDITION) | np.isnan(thetas.sum(axis=1))):
        thetas[k] = _by_svd(X[: rows[k]], y[: rows[k]], lambdas[k])
    return thetas


def _invert(matrices: Array) -> Array:
    """The inverse of each matrix, or NaN for a singular one."""
    try:
        return np.linalg.inv(matrices).astype(float, copy=False)
    except np.linalg.LinAlgError:
        is_singular = np.linalg.slogdet(matrices).sign == 0
        inverses = np.full_like(matrices, np.nan)
        inverses[~is_singular] = np.linalg.inv(matrices[~is_singular])
        return inverses


def _by_svd(X: Array, y: Array, lambda_: float) -> Array:
    """The shortest of the best weights."""
    n = X.shape[1]
    # The penalty is the squared error on n - 1 more examples, each of which wants one weight at 0.
    A = np.concatenate([X, np.sqrt(lambda_) * np.eye(n)[1:]])
    b = np.concatenate([y, np.zeros(n - 1)])
    # Columns of one size, or lstsq would take the small ones for rounding noise.
    scale = np.abs(A).max(axis=0, initial=np.finfo(float).tiny)
    theta, _, rank, _ = np.linalg.lstsq(A / scale, b)
    return theta / scale if rank == n else np.linalg.lstsq(A, b)[0].astype(float)
