"""Many steps of least-squares gradient descent for the price of a few passes over X.

A step multiplies the gradient by the fixed matrix M = I - alpha X'X / m. So all the gradients
follow from the first, theta moves by their sum, and each step lowers the cost by
alpha / 2 * g . (g + next g). These are the steps of the plain loop, not a different method.
"""

import numpy as np

from pyport.arguments import Array

EPS = np.finfo(float).eps

# Rounding errors scale with the cost at the start of a leg of steps, and grow with its length.
# So a leg ends at either limit, and the next starts from a residual computed afresh from X.
LONGEST_LEG = 4096
DEEPEST_FALL = 1e-6


def shortcut(X: Array, y: Array, theta: Array, alpha: float, J_history: Array) -> tuple[Array, int]:
    """Take up to len(J_history) steps and fill in their costs. Returns theta and the step count.

    Stops early, leaving the rest to the plain loop, where that is cheaper or the cost rises.
    """
    m, n = X.shape
    num_iters = len(J_history)
    if m == 0 or n > m or num_iters < 8 + n / 16:
        return theta, 0

    M = np.eye(n) - alpha / m * (X.T @ X)
    residual = X @ theta - y
    taken = 0
    while taken < num_iters:
        J = residual @ residual / (2 * m)
        g = _orbit(M, X.T @ residual / m, min(num_iters - taken, LONGEST_LEG) + 1)
        falls = alpha / 2 * np.einsum("ij,ij->i", g[:-1], g[:-1] + g[1:])
        if not (np.isfinite(J) and np.all(falls >= -EPS * J)):
            break
        steps = len(falls)
        if J > _noise(y):
            steps = min(steps, 1 + int(np.sum(np.cumsum(falls) < (1 - DEEPEST_FALL) * J)))
        theta = theta - alpha * (np.ones(steps) @ g[:steps])
        residual = X @ theta - y
        # Adding the falls to the last cost cannot cancel; taking them from the first would.
        costs = np.append(falls[1:steps], residual @ residual / (2 * m))
        J_history[taken : taken + steps] = np.cumsum(costs[::-1])[::-1]
        taken += steps
    return theta, taken


def diverged(X: Array, y: Array, start: Array, J_history: Array) -> bool:
    """Whether the last step raised the cost by more than rounding, from finite input."""
    if len(J_history) == 0:
        return False
    if len(J_history) > 1 and np.isfinite(J_history[-1]):
        before = J_history[-2]
    else:
        before = np.sum((X @ start - y) ** 2) / (2 * len(y))
    return bool(np.isfinite(before) and not J_history[-1] <= before * (1 + 1e-9) + _noise(y))


def _noise(y: Array) -> float:
    """The cost below which a residual is mostly rounding error."""
    return float((100 * EPS) ** 2 * (y @ y) / len(y))


def _orbit(M: Array, v: Array, length: int) -> Array:
    """Rows v, M v, M^2 v, ... for a symmetric M."""
    rows = np.empty((length, len(v)))
    rows[0] = v
    known = power = 1
    while known < length:
        more = min(power, length - known)
        np.matmul(rows[known - power : known - power + more], M, out=rows[known : known + more])
        known += more
        # Squaring M halves the number of products left, and costs as much as len(M) / 8 of them.
        if (length - known) / power > 2 + len(M) / 8:
            M, power = M @ M, 2 * power
    return rows
