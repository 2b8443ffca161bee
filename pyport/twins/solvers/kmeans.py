"""The steps of K-means, on arguments that are known to fit. Clusters count from 1.

As |x - c|^2 = |x|^2 - 2 x.c + |c|^2, the nearest centroid has the best score x.c - |c|^2 / 2, and
one matrix product gives every score. That is quicker than taking differences, but less exact. So
a score is trusted only if it wins by more than rounding, on either route, could make up.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array
from scipy.spatial.distance import cdist

from pyport.twins.arguments import Array

Clusters = NDArray[np.intp]

_EPS, _TINY = np.finfo(float).eps, np.finfo(float).tiny
_BLOCK = 2**16  # scores that fit in the cache together


def nearest(X: Array, centroids: Array) -> Clusters:
    """Octave's [~, idx] = min(distances): the first centroid wins a tie, and NaN is skipped."""
    K = len(centroids)
    way = _by_scores if K > 3 and K * X.size > 50_000 else _by_differences
    rows = max(256, _BLOCK // K)
    if len(X) <= rows:
        return way(X, centroids)
    return np.concatenate([way(X[i : i + rows], centroids) for i in range(0, len(X), rows)])


def sums_and_sizes(X: Array, idx: Clusters, K: int) -> tuple[Array, Array]:
    """The sum and the number of each cluster's rows. They are added top to bottom, as in Octave."""
    m, n = X.shape
    ones = np.ones(m)
    if n * (m + 500) < 10_000:  # too little work to pay for setting up a sparse matrix
        totals = np.array([np.bincount(idx, column, K + 1) for column in (*X.T, ones)], dtype=float)
        return totals[:n, 1:].T, totals[n, 1:]
    members = csc_array((ones, idx, np.arange(m + 1)), shape=(K + 1, m))
    return (members @ X)[1:], (members @ ones)[1:]


def shortcut(X: Array, centroids: Array, max_iters: int) -> tuple[Clusters, int]:
    """The idx of the plain loop after as many steps as scores can settle, and that number of steps.

    On a small problem the calls to NumPy cost more than their work, so this makes very few.
    """
    (m, n), K = X.shape, len(centroids)
    if not 0 < m * max(K, n) <= _BLOCK:
        return np.empty(0, np.intp), 0
    # With a last feature of 1, one product gives the scores, and another the sums and the sizes.
    points, weights = np.ones((n + 1, m)), np.empty((K, n + 1))
    means, bias = weights[:, :n], weights[:, n]
    points[:n], means[:] = X.T, centroids
    # These means are summed in another order than Octave's, which adds m roundings.
    largest = np.maximum(np.abs(points[:n]).max(), np.abs(means).max())
    margin = _margin(n * largest**2, roundings=m + n)

    members, steps = np.zeros((K, m), bool), 0
    while steps < max_iters and margin < np.inf:
        np.multiply(np.vecdot(means, means), -0.5, out=bias)
        scores = weights.dot(points)
        is_close = scores >= np.maximum.reduce(scores) - margin
        if np.count_nonzero(is_close) != m:
            break  # a near tie, or the NaN of an empty cluster
        if is_close.tobytes() == members.tobytes():
            steps = max_iters  # every later step would be the same
            break
        members, steps = is_close, steps + 1
        totals = np.vecdot(members.astype(float)[:, np.newaxis], points)
        np.divide(totals, totals[:, n:], out=weights)
    return _first(members), steps


def _by_differences(X: Array, centroids: Array) -> Clusters:
    distances = cdist(centroids, X, "sqeuclidean")  # K x m
    return _first(distances == np.fmin.reduce(distances))


@np.errstate(all="ignore")
def _by_scores(X: Array, centroids: Array) -> Clusters:
    squares, flat = np.vecdot(centroids, centroids), X.ravel(order="K")
    margin = _margin(flat @ flat + np.fmax.reduce(squares), roundings=X.shape[1])
    if not margin < np.inf:
        return _by_differences(X, centroids)
    scores = centroids @ X.T
    scores -= squares[:, np.newaxis] / 2
    is_close = scores >= np.fmax.reduce(scores) - margin
    idx = _first(is_close)
    if np.count_nonzero(is_close) > len(X):
        rivals = is_close.sum(axis=0, dtype=np.min_scalar_type(len(centroids)))
        unsure = np.flatnonzero(rivals > 1)
        idx[unsure] = _by_differences(X[unsure], centroids)
    return idx


def _margin(square: float, roundings: int) -> float:
    """A lead that rounding cannot explain, if no |x|^2 or |c|^2 is above `square`.

    It is Inf or NaN if a distance may overflow.
    """
    return 8 * square * _EPS * (roundings + 2) + _TINY


def _first(is_chosen: NDArray[np.bool_]) -> Clusters:
    """The place of the first True in each column, from 1, or 1 if it has none."""
    # argmax is slow down short columns. In an unsigned type, -1 > -2 > ... > -K > 0.
    K = len(is_chosen)
    ranks = -np.arange(1, K + 1, dtype=np.min_scalar_type(K))[:, np.newaxis]
    return np.maximum(-np.maximum.reduce(is_chosen.view(np.uint8) * ranks), 1).astype(np.intp)
