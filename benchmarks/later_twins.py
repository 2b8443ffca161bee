"""The twins of exercises 2 and 4 to 8, at the course's size and with ten times the rows.

Each is timed against the fastest of its peers. A peer with another answer stops the run. These are
part of `python -m benchmarks twins`; alone, they are `python -m benchmarks.later_twins [NAME ...]`.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.testing import assert_allclose
from scipy import linalg, sparse, special, stats
from scipy.cluster import vq
from sklearn.decomposition import PCA
from sklearn.linear_model import ridge_regression
from sklearn.metrics import pairwise_distances_argmin
from sklearn.preprocessing import PolynomialFeatures
from threadpoolctl import threadpool_limits

import pyport
from benchmarks import plain
from benchmarks.measure import Row, print_table, size
from benchmarks.turns import in_turns
from pyport.datasets import dataset

LEVEL = 50e-6  # seconds; checking the arguments alone can take this long
ONE_PRODUCT = "one BLAS product on both sides"


@dataclass(frozen=True)
class Job:
    """A twin's call, and the libraries that can answer it besides plain NumPy."""

    name: str
    size: str
    arguments: tuple[Any, ...]
    libraries: dict[str, Callable[..., Any]] = field(default_factory=dict)
    note: str = ""


PREDICTS = {
    "ex2.predict": (pyport.ex2.predict, plain.predict_class),
    "ex4.predict": (pyport.ex4.predict, plain.predict_label),
}


def rows(names: Sequence[str] = ()) -> Iterator[Row]:
    for exercise in logistic, network, regularised, kernels, clusters, components, anomalies, films:
        for times in 1, 10:
            jobs = exercise(times, np.random.default_rng(0))
            yield from (measure(job) for job in jobs if not names or job.name in names)


def measure(job: Job) -> Row:
    twin, numpy = PREDICTS.get(job.name) or (getattr(pyport, job.name), getattr(plain, job.name))
    ways = {"twin": twin, "plain NumPy": numpy, **job.libraries}
    with threadpool_limits(1):
        seconds, answers = in_turns({name: partial(ways[name], *job.arguments) for name in ways})
    ours, answer = seconds.pop("twin"), outputs(answers.pop("twin"))
    for name, theirs in answers.items():
        for actual, expected in zip(answer, outputs(theirs), strict=True):
            noise = 1e-7 * np.abs(expected).max()
            assert_allclose(actual, expected, rtol=0, atol=noise, err_msg=f"{job.name}: {name}")
    peer = min(seconds, key=seconds.__getitem__)
    return Row(f"{job.name}, {job.size}", ours, peer, seconds[peer], 1, 2, job.note, LEVEL)


def outputs(answer: Any) -> tuple[Any, ...]:
    return answer if isinstance(answer, tuple) else (answer,)


def logistic(times: int, random: np.random.Generator) -> Iterator[Job]:
    X1, X2 = random.uniform(-1, 1, size=(2, 118 * times))
    X, y, theta = plain.mapFeature(X1, X2), (X1 > X2).astype(float), random.normal(size=28)
    products = PolynomialFeatures(6).fit([[0, 0]]).transform
    libraries = {"scikit-learn": lambda *columns: products(np.column_stack(columns))}
    yield Job("mapFeature", size(X), (X1, X2), libraries)
    yield Job("costFunctionReg", size(X), (theta, X, y, 1))
    yield Job("ex2.predict", size(X), (theta, X))


def network(times: int, random: np.random.Generator) -> Iterator[Job]:
    digits = dataset("ex4data1")
    X, y = np.tile(digits.X, (times, 1)), np.tile(digits.y, times)
    Theta1, Theta2 = dataset("ex3weights").variables.values()
    z = random.normal(size=(len(X), 25))
    libraries = {"SciPy": lambda z: (h := special.expit(z)) - h**2}
    yield Job("sigmoidGradient", size(z), (z,), libraries, "the same formula on both sides")
    yield Job("ex4.predict", size(X), (Theta1, Theta2, X))
    yield Job("nnCostFunction", size(X), (np.append(Theta1.T, Theta2.T), 400, 25, 10, X, y, 1))


def regularised(times: int, random: np.random.Generator) -> Iterator[Job]:
    x = random.permutation(np.linspace(-45, 45, 33 * times))
    y = 0.004 * (x + 45) ** 2 + random.normal(size=len(x))
    X = plain.with_ones(stats.zscore(plain.polyFeatures(x, 8)))
    (X, Xval), (y, yval) = np.split(X, [12 * times]), np.split(y, [12 * times])

    def ridge(X: np.ndarray, y: np.ndarray, lambda_: float) -> np.ndarray:
        means = X[:, 1:].mean(axis=0)
        weights = ridge_regression(X[:, 1:] - means, y, lambda_, check_input=False)
        return np.append(y.mean() - means @ weights, weights)

    yield Job("polyFeatures", size(X[:, 1:]), (x[: len(X)], 8))
    yield Job("linearRegCostFunction", size(X), (X, y, np.ones(9), 1))
    yield Job("trainLinearReg", size(X), (X, y, 1), {"scikit-learn": ridge})
    yield Job("learningCurve", size(X), (X, y, Xval, yval, 1))
    yield Job("validationCurve", size(X), (X, y, Xval, yval))


def kernels(times: int, random: np.random.Generator) -> Iterator[Job]:
    x1, x2 = random.normal(size=(2, 3 * times))
    words = random.integers(1, 1900, size=53 * times)
    yield Job("gaussianKernel", f"{len(x1)} features", (x1, x2, 2))
    yield Job("emailFeatures", f"{len(words)} words", (words,))


def clusters(times: int, random: np.random.Generator) -> Iterator[Job]:
    """The course's points, and the pixels of its picture."""
    points = np.tile(dataset("ex7data2").X, (times, 1))
    for X, K in (points, 3), (random.uniform(size=(128 * 128 * times, 3)), 16):
        centroids, shape = X[:K], f"{size(X)}, K = {K}"
        nearest = {
            "SciPy": lambda X, centroids: vq.vq(X, centroids, check_finite=False)[0] + 1,
            "scikit-learn": lambda X, centroids: pairwise_distances_argmin(X, centroids) + 1,
        }
        yield Job("findClosestCentroids", shape, (X, centroids), nearest)
        idx = plain.findClosestCentroids(X, centroids)
        yield Job("computeCentroids", shape, (X, idx, K), {"SciPy": sparse_means})
        yield Job("runkMeans", f"{shape}, 10 steps", (X, centroids, 10), {"SciPy": scipy_kmeans})


def sparse_means(X: np.ndarray, idx: np.ndarray, K: int) -> np.ndarray:
    members = sparse.csc_array((np.ones(len(X)), idx - 1, np.arange(len(X) + 1)), (K, len(X)))
    return members @ X / np.bincount(idx - 1)[:, np.newaxis]


def scipy_kmeans(X: np.ndarray, start: np.ndarray, steps: int) -> tuple[np.ndarray, np.ndarray]:
    centroids, labels = vq.kmeans2(X, start, steps, minit="matrix", check_finite=False)
    return centroids, labels + 1


def components(times: int, random: np.random.Generator) -> Iterator[Job]:
    """The size of the course's faces."""
    X = random.normal(size=(5000 * times, 1024))
    X -= X.mean(axis=0)
    U = linalg.qr(X[:1024])[0]

    def scikit_learn(X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        fit = PCA(svd_solver="covariance_eigh").fit(X)
        U = fit.components_.T
        return U * -np.sign(U[0]), np.diag(fit.singular_values_**2 / len(X))

    note = "one BLAS product and one LAPACK call"
    yield Job("pca", size(X), (X,), {"scikit-learn": scikit_learn}, note)
    yield Job("projectData", f"{size(X)}, K = 100", (X, U, 100), note=ONE_PRODUCT)
    yield Job("recoverData", f"{size(X)}, K = 100", (X[:, :100].copy(), U, 100), note=ONE_PRODUCT)


def anomalies(times: int, random: np.random.Generator) -> Iterator[Job]:
    X = random.normal(5, 3, size=(1000 * times, 11))
    density = {"SciPy": lambda X, mu, sigma2: stats.multivariate_normal.pdf(X, mu, sigma2)}
    pval = random.uniform(size=307 * times)
    yval = (pval + random.normal(scale=0.02, size=len(pval)) < 0.03).astype(float)
    yield Job("estimateGaussian", size(X), (X,))
    yield Job("multivariateGaussian", size(X), (X, *plain.estimateGaussian(X)), density)
    yield Job("selectThreshold", f"{size(pval)} rows", (yval, pval))


def films(times: int, random: np.random.Generator) -> Iterator[Job]:
    """As in the course, about 6% of the cells hold a rating."""
    movies, users = 1682 * times, 943
    R = (random.uniform(size=(movies, users)) < 0.063).astype(float)
    Y = random.integers(1, 6, size=R.shape) * R
    params = random.normal(size=(movies + users) * 10)
    yield Job("cofiCostFunc", size(Y), (params, Y, R, users, movies, 10, 1.5))
    yield Job("normalizeRatings", size(Y), (Y, R), note="both sides wait on memory")
    by_columns = np.asfortranarray(Y), np.asfortranarray(R)
    yield Job("normalizeRatings", f"{size(Y)}, stored by columns as load gives it", by_columns)


if __name__ == "__main__":
    print_table(rows(sys.argv[1:]))
