"""Collaborative filtering: the twins of the second half of exercise 8, from octave_ref/."""

import warnings

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array

from pyport.twins import arguments
from pyport.twins.arguments import Array
from pyport.twins.solvers import cells


@np.errstate(all="ignore")  # Inf and NaN pass through in silence, as in Octave
def cofiCostFunc(
    params: ArrayLike,
    Y: ArrayLike,
    R: ArrayLike,
    num_users: int,
    num_movies: int,
    num_features: int,
    lambda_: float,
) -> tuple[float, Array]:
    """Cost and gradient of predicting the ratings Y as X @ Theta.T, wherever R is 1.

    params is X and then Theta, each column by column, and grad is laid out as params is.
    """
    users = arguments.count("num_users", num_users, least=1)
    movies = arguments.count("num_movies", num_movies, least=1)
    n = arguments.count("num_features", num_features, least=1)
    X, Theta = arguments.unrolled("params", params, X=(movies, n), Theta=(users, n))
    Y, R = arguments.tables(Y, R, flat_is_row=movies == 1)
    if Y.shape != (movies, users):
        raise arguments.misfit(f"Y needs num_movies = {movies} rows of num_users = {users}", Y=Y)
    lambda_ = arguments.scalar("lambda_", lambda_)

    # Few cells hold a rating, so the others are never visited.
    rated = cells.find(R)
    errors = cells.products(X, Theta, rated) - cells.values(Y, rated)  # X @ Theta.T - Y
    J = (errors @ errors + lambda_ * (np.sum(X**2) + np.sum(Theta**2))) / 2
    residual = coo_array((errors, (rated.rows, rated.columns)), shape=Y.shape)
    X_grad = residual @ Theta + lambda_ * X
    Theta_grad = residual.T @ X + lambda_ * Theta
    grad = np.concatenate([X_grad.ravel(order="F"), Theta_grad.ravel(order="F")])
    return float(J), arguments.like(params, grad)


@np.errstate(all="ignore")
def normalizeRatings(Y: ArrayLike, R: ArrayLike) -> tuple[Array, Array]:
    """Take each movie's mean off its ratings, wherever R is 1. Returns Ynorm and Ymean.

    Ynorm is 0 elsewhere. Warns of a movie that nobody rated, whose mean is NaN.
    """
    layout = Y
    Y, R = arguments.tables(Y, R, flat_is_row=True)

    rated = cells.find(R)
    movie, rating = rated.rows, cells.values(Y, rated)
    counts = np.bincount(movie, minlength=len(Y))
    if not counts.all():
        message = f"normalizeRatings: nobody rated the movie in Y[{counts.argmin()}]"
        warnings.warn(f"{message}, so its mean is NaN.", RuntimeWarning, stacklevel=3)
    Ymean = np.bincount(movie, weights=rating, minlength=len(Y)) / counts
    Ynorm = cells.table(rating - Ymean[movie], rated)
    return arguments.like(layout, Ynorm), Ymean
