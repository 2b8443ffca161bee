"""Minimise the regularised logistic cost for several labels at once."""

import numpy as np

from pyport.arguments import Array


def minimise(X: Array, Y: np.ndarray, lambda_: float) -> Array:
    """Row k of the result minimises the cost for row k of Y."""
    m, n = X.shape
    X = np.column_stack([np.ones(m), X])
    penalty = np.r_[0, np.full(n, lambda_)]
    all_theta = np.zeros((len(Y), n + 1))
    if not np.isfinite(X).all():
        return all_theta + np.nan
    for theta, y in zip(all_theta, Y, strict=True):
        for _ in range(100):
            h = 1 / (1 + np.exp(-X @ theta))
            grad = X.T @ (h - y) + penalty * theta
            if abs(grad).max() < 1e-10 * m:
                break
            theta -= np.linalg.pinv(X.T * (h * (1 - h)) @ X + np.diag(penalty)) @ grad
    return all_theta
