"""K-means: the twins of the first half of exercise 7, whose originals are in octave_ref/."""

import warnings

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyport.twins import arguments
from pyport.twins.arguments import Array
from pyport.twins.drawing import plotCentroidPaths
from pyport.twins.solvers import kmeans


def findClosestCentroids(X: ArrayLike, centroids: ArrayLike) -> NDArray[np.intp]:
    """The centroid, from 1, that is nearest to each row of X. The first wins a tie."""
    X, centroids = arguments.points(X, centroids)

    # For each row x, the centroid c with the least sum((x - c) ** 2).
    return kmeans.nearest(X, centroids)


@np.errstate(all="ignore")  # Inf and NaN pass through in silence, as in Octave
def computeCentroids(X: ArrayLike, idx: ArrayLike, K: int) -> Array:
    """The mean of the rows of X in each cluster 1..K. Warns of an empty one, whose row is NaN."""
    K = arguments.count("K", K, least=1)
    clusters = arguments.indices("idx", idx, K)
    rows = arguments.matrix("X", X, flat_is_row=len(clusters) == 1)
    if len(rows) != len(clusters):
        raise arguments.misfit("idx needs one value for each row of X", X=X, idx=idx)

    return _move(rows, clusters, K)


@np.errstate(all="ignore")
def runkMeans(
    X: ArrayLike, initial_centroids: ArrayLike, max_iters: int, plot_progress: bool = False
) -> tuple[Array, NDArray[np.intp]]:
    """Assign each row of X to a centroid and then move the centroids, max_iters times.

    Returns the centroids, and idx from before their last move. plot_progress draws their paths.
    """
    X, centroids = arguments.points(X, initial_centroids, "initial_centroids")
    max_iters = arguments.count("max_iters", max_iters, least=1)

    # The shortcut takes as many steps as it can be sure of; often all of them. It keeps no paths.
    idx, steps_taken = kmeans.shortcut(X, centroids, 0 if plot_progress else max_iters)
    if steps_taken:
        centroids = _move(X, idx, len(centroids))

    paths = [centroids]
    for _ in range(steps_taken, max_iters):
        idx = kmeans.nearest(X, centroids)
        centroids = _move(X, idx, len(centroids))
        if (centroids == paths[-1]).all():
            break  # every later step would be the same
        paths.append(centroids)

    if plot_progress:
        plotCentroidPaths(X, idx, paths)
    return centroids, idx


def _move(X: Array, idx: NDArray[np.intp], K: int) -> Array:
    sums, sizes = kmeans.sums_and_sizes(X, idx, K)
    if np.count_nonzero(sizes) < K:
        message = f"Cluster {sizes.argmin() + 1} is empty, so its centroid is NaN."
        warnings.warn(message, RuntimeWarning, stacklevel=4)
    return sums / sizes[:, np.newaxis]
