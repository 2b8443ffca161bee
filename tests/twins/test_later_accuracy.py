"""The twins of exercises 2 and 4 to 8, each against a route that shares no code with it."""

from fractions import Fraction

import numpy as np
import pytest
from later_calls import in_octave
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from scipy.cluster.vq import kmeans2
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import MultiLabelBinarizer, PolynomialFeatures

import pyport
from pyport.datasets import dataset
from pyport.paths import DATA
from pyport.twins.solvers import kmeans


@pytest.fixture
def random():
    return np.random.default_rng(0)


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def assert_gradient_is_the_slope(cost, at):
    slopes = [(cost(at + step)[0] - cost(at - step)[0]) / 2e-5 for step in 1e-5 * np.eye(len(at))]
    assert_allclose(cost(at)[1], slopes, rtol=1e-7, atol=1e-8)


def test_polynomial_features(random):
    X = random.normal(size=(9, 2))
    assert_allclose(pyport.mapFeature(*X.T), PolynomialFeatures(6).fit_transform(X), rtol=1e-14)
    powers = PolynomialFeatures(8, include_bias=False).fit_transform(X[:, :1])
    assert_allclose(pyport.polyFeatures(X[:, 0], 8), powers, rtol=1e-14)


def test_logistic_regression():
    chips = dataset("ex2data2", DATA)
    X, y = pyport.mapFeature(*chips.X.T), chips.y
    fit = LogisticRegression(C=1 / 3, solver="newton-cholesky", tol=1e-12).fit(X[:, 1:], y)
    theta = np.append(fit.intercept_, fit.coef_)
    J, grad = pyport.costFunctionReg(theta, X, y, 3)
    loss = metrics.log_loss(y, fit.predict_proba(X[:, 1:]))
    assert pytest.approx(loss + 3 * np.sum(fit.coef_**2) / (2 * len(y)), rel=1e-12) == J
    assert_allclose(grad, 0, atol=1e-10)
    assert_array_equal(pyport.ex2.predict(theta, X), fit.predict(X[:, 1:]))


def test_sigmoid_gradient_is_the_logistic_density():
    z = np.linspace(-8, 8, 33)
    assert_allclose(pyport.sigmoidGradient(z), stats.logistic.pdf(z), rtol=1e-12)


def test_network(random):
    X, y = random.normal(size=(40, 4)), np.arange(40) % 3 + 1
    Theta1, Theta2 = random.normal(size=(5, 5)), random.normal(size=(3, 6))
    Y = y[:, np.newaxis] == [1, 2, 3]
    network = MLPClassifier((5,), "logistic").partial_fit(X, Y, classes=[0, 1, 2])
    network.coefs_ = [Theta1[:, 1:].T, Theta2[:, 1:].T]
    network.intercepts_ = [Theta1[:, 0], Theta2[:, 0]]
    h = network.predict_proba(X)
    assert_array_equal(pyport.ex4.predict(Theta1, Theta2, X), h.argmax(axis=1) + 1)

    params = np.append(Theta1.T, Theta2.T)
    loss = sum(metrics.log_loss(Y[:, k], h[:, k]) for k in range(3))
    penalty = 3 / 80 * sum(np.sum(weights**2) for weights in network.coefs_)
    assert pyport.nnCostFunction(params, 4, 5, 3, X, y, 3)[0] == pytest.approx(loss + penalty)
    assert_gradient_is_the_slope(lambda at: pyport.nnCostFunction(at, 4, 5, 3, X, y, 3), params)


def test_network_cost_stays_accurate_where_the_textbook_formula_overflows():
    assert pyport.nnCostFunction([0, 0, 1000, 900, 0, 0], 1, 1, 2, [[1]], [1], 0)[0] == 900


def test_linear_cost(random):
    X, y, theta = with_ones(random.normal(size=(9, 3))), random.normal(size=9), np.arange(1.0, 5)
    J = metrics.mean_squared_error(y, X @ theta) / 2 + 3 * (4 + 9 + 16) / 18
    assert pyport.linearRegCostFunction(X, y, theta, 3)[0] == pytest.approx(J, rel=1e-14)
    assert_gradient_is_the_slope(lambda at: pyport.linearRegCostFunction(X, y, at, 3), theta)


def ridge_errors(X, y, Xval, yval, lambda_):
    fit = (Ridge(lambda_, solver="svd") if lambda_ else LinearRegression()).fit(X, y)
    return [np.mean((fit.predict(A) - b) ** 2) / 2 for A, b in [(X, y), (Xval, yval)]]


@pytest.mark.parametrize(("m", "n"), [(12, 3), (90, 80)])  # the second takes several stacks
def test_learning_and_validation_curves(random, m, n):
    (X, Xval), (y, yval) = random.normal(size=(2, m, n)), random.normal(size=(2, m))
    given = with_ones(X), y, with_ones(Xval), yval
    expected = [ridge_errors(X[:i], y[:i], Xval, yval, 0.7) for i in range(1, m + 1)]
    assert_allclose(np.transpose(pyport.learningCurve(*given, 0.7)), expected, 1e-9, 1e-20)
    lambda_vec, *errors = pyport.validationCurve(*given)
    assert_array_equal(lambda_vec, [0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10])
    expected = [ridge_errors(X, y, Xval, yval, lambda_) for lambda_ in lambda_vec]
    assert_allclose(np.transpose(errors), expected, rtol=1e-9)


def exact_ridge(X, y, lambda_):
    """The normal equations, by elimination in fractions."""
    A = np.vectorize(Fraction)(np.column_stack([X, y]))
    system = A[:, :-1].T @ A
    for j in range(1, len(system)):
        system[j, j] += Fraction(lambda_)
    for j in range(len(system)):
        pivot = system[j] / system[j, j]
        system -= np.outer(system[:, j], pivot)
        system[j] = pivot
    return system[:, -1].astype(float)


@pytest.mark.parametrize("lambda_", [0, 1e-6, 3])
@pytest.mark.parametrize(("offset", "degree"), [(0, 8), (60, 4), (60, 6), (60, 8)])
def test_both_sides_train_to_the_optimum_on_raw_powers(offset, degree, lambda_):
    """Their columns differ in size by up to 1e16, and nearly depend on each other."""
    dam = dataset("ex5data1", DATA)
    X = with_ones(pyport.polyFeatures(dam.X + offset, degree))
    exact = exact_ridge(X, dam.y, lambda_)
    assert_allclose(pyport.trainLinearReg(X, dam.y, lambda_), exact, rtol=1e-8)
    assert_allclose(np.ravel(in_octave("trainLinearReg", (X, dam.y, lambda_))), exact, rtol=1e-8)


def test_kernel_and_email_features(random):
    x1, x2 = random.normal(size=(2, 1, 5))
    similarity = metrics.pairwise.rbf_kernel(x1, x2, gamma=1 / 18).item()
    assert pyport.gaussianKernel(x1, x2, 3) == pytest.approx(similarity, rel=1e-14)
    words = [1, 1899, 60, 916, 60]
    (expected,) = MultiLabelBinarizer(classes=range(1, 1900)).fit_transform([words])
    assert_array_equal(pyport.emailFeatures(words), expected)


@pytest.mark.parametrize(("m", "n", "K"), [(60, 2, 3), (2000, 7, 9)])  # either way of summing
def test_clusters(random, m, n, K):
    X = random.normal(size=(m, n))
    idx = pyport.findClosestCentroids(X, X[:K])
    assert_array_equal(idx, metrics.pairwise_distances_argmin(X, X[:K]) + 1)
    assert_allclose(pyport.computeCentroids(X, idx, K), NearestCentroid().fit(X, idx).centroids_)
    for steps in 2, 200:  # before it settles, and long after
        centroids, idx = pyport.runkMeans(X, X[:K], steps)
        expected, clusters = kmeans2(X, X[:K], steps, minit="matrix")
        assert_allclose(centroids, expected, rtol=1e-12)
        assert_array_equal(idx, clusters + 1)


def test_the_nearest_centroid_is_right_far_from_the_origin():
    """Expanding the square, as matrix products do, loses these distances to rounding."""
    assert_array_equal(pyport.findClosestCentroids([[1e9 + 2]], [[1e9], [1e9 + 3]]), [2])


def plain_kmeans(X, centroids, steps):
    for _ in range(steps):
        distances = cdist(X, centroids, "sqeuclidean")
        idx = np.where(np.isnan(distances), np.inf, distances).argmin(axis=1)
        sums = np.zeros(centroids.shape)
        np.add.at(sums, idx, X)
        centroids = sums / np.bincount(idx, minlength=len(sums))[:, np.newaxis]
    return centroids, idx + 1


POINTS = {
    "ordinary": lambda X: X,
    "ties": lambda X: X.round(),
    "ties but for rounding": lambda X: 0.1 * (3 * X).round(),
    "far from zero": lambda X: X + 1e7,
    "squares that underflow": lambda X: 1e-160 * X,
    "squares that overflow": lambda X: 1e154 + 1e150 * X,
    "an empty cluster": lambda X: np.concatenate([X[:1] + 99, X[:1] + 99, X]),
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("m", "n", "K"), [(200, 2, 3), (9000, 3, 16), (700, 4, 256)])
@pytest.mark.parametrize("name", POINTS)
def test_scores_give_the_clusters_of_differences_to_the_last_bit(random, name, m, n, K):
    X = POINTS[name](random.normal(size=(m, n)))
    for steps in 1, 3, 25:
        ours, expected = pyport.runkMeans(X, X[:K], steps), plain_kmeans(X, X[:K], steps)
        assert_array_equal(ours[0], expected[0])
        assert_array_equal(ours[1], expected[1])


def test_the_kmeans_shortcut_takes_every_step_of_the_course():
    X = dataset("ex7data2", DATA).X
    assert kmeans.shortcut(X, X[:3], 10)[1] == 10


def test_principal_components(random):
    X = random.normal(size=(30, 5)) @ random.normal(size=(5, 5))
    X -= X.mean(axis=0)
    U, S = pyport.pca(X)
    fit = PCA(2, svd_solver="full").fit(X)
    assert_allclose(U @ S @ U.T, np.cov(X.T, bias=True))
    assert_allclose(np.diag(S)[:2], fit.singular_values_**2 / 30)
    assert (U[0] < 0).all()
    Z = pyport.projectData(X, U, 2)
    assert_allclose(Z, fit.transform(X) * -np.sign(fit.components_[:, 0]))
    assert_allclose(pyport.recoverData(Z, U, 2), fit.inverse_transform(fit.transform(X)))


def test_gaussians(random):
    X = random.normal(size=(30, 4)) @ random.normal(size=(4, 4)) + 5
    mu, sigma2 = pyport.estimateGaussian(X)
    assert_allclose([mu, np.sqrt(sigma2)], np.transpose([stats.norm.fit(x) for x in X.T]))
    for Sigma2 in sigma2, np.cov(X.T):
        expected = stats.multivariate_normal.pdf(X, mu, Sigma2)
        assert_allclose(pyport.multivariateGaussian(X, mu, Sigma2), expected, rtol=1e-10)


def test_a_density_survives_a_determinant_that_underflows():
    (p,) = pyport.multivariateGaussian(np.zeros((1, 400)), np.zeros(400), np.full(400, 0.1))
    assert np.log(p) == pytest.approx(400 * stats.norm.logpdf(0, scale=np.sqrt(0.1)))


def test_threshold(random):
    pval = random.uniform(size=60)
    yval = pval + random.normal(scale=0.2, size=60) < 0.3
    epsilons = np.linspace(pval.min(), pval.max(), 1001)
    flagged = pval[:, np.newaxis] < epsilons
    scores = metrics.f1_score(np.tile(yval, (1001, 1)).T, flagged, average=None)
    assert 0 < scores.max() < 1
    assert_allclose(pyport.selectThreshold(yval, pval), [epsilons[scores.argmax()], scores.max()])


@pytest.mark.parametrize("order", ["C", "F"])
def test_ratings_in_several_blocks(random, order):
    R = np.array(random.uniform(size=(400, 350)) < 0.2, float, order=order)
    Y, X, Theta = (random.normal(size=shape) for shape in [R.shape, (400, 5), (350, 5)])
    Ymean = (Y * R).sum(axis=1) / R.sum(axis=1)
    assert_allclose(pyport.normalizeRatings(Y, R)[0], (Y - Ymean[:, np.newaxis]) * R)
    J = pyport.cofiCostFunc(np.append(X.T, Theta.T), Y, R, 350, 400, 5, 0)[0]
    assert pytest.approx(np.sum(R * (X @ Theta.T - Y) ** 2) / 2, rel=1e-13) == J
    R[-1, -1] = 2
    with pytest.raises(ValueError, match="R must hold only 0 and 1, but has 2"):
        pyport.normalizeRatings(Y, R)


@pytest.mark.parametrize("order", ["C", "F"])
def test_ratings(random, order):
    R = np.array(random.uniform(size=(7, 13)) < 0.4, order=order)
    Y = random.integers(0, 6, size=R.shape)
    rated = np.ma.masked_array(Y, ~R)
    Ynorm, Ymean = pyport.normalizeRatings(Y, R)
    assert_allclose(Ymean, rated.mean(axis=1))
    assert_allclose(Ynorm, rated.anom(axis=1).filled(0))

    X, Theta = random.normal(size=(7, 3)), random.normal(size=(13, 3))
    params = np.append(X.T, Theta.T)
    J = (np.sum((rated - X @ Theta.T) ** 2) + 3 * params @ params) / 2
    assert pyport.cofiCostFunc(params, Y, R, 13, 7, 3, 3)[0] == pytest.approx(J, rel=1e-14)
    assert_gradient_is_the_slope(lambda at: pyport.cofiCostFunc(at, Y, R, 13, 7, 3, 3), params)
