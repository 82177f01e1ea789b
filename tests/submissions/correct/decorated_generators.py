"""Decorators convert the arguments and collect what generators yield. Ridge by SVD, with a cache."""

import functools
import logging
import time

import numpy as np
from scipy.stats import zmap
from sklearn import model_selection as ms
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

logging.basicConfig(level=logging.INFO)
log = logging.getLogger(__name__)


def floats(function):
    """Give the function its own float copy of every array."""

    def convert(value):
        return np.array(value, dtype=float) if isinstance(value, np.ndarray | list) else value

    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*map(convert, args), **{name: convert(value) for name, value in kwargs.items()})

    return wrapper


def collected(generator):
    """Turn a generator of points into a tuple of arrays."""

    @functools.wraps(generator)
    def wrapper(*args, **kwargs):
        return tuple(map(np.array, zip(*generator(*args, **kwargs))))

    return wrapper


def timed(function):
    # No functools.wraps here: from outside, the signature is (*args, **kwargs).
    def wrapper(*args, **kwargs):
        start = time.perf_counter()
        try:
            return function(*args, **kwargs)
        finally:
            log.info("%s took %.3f s", function.__name__, time.perf_counter() - start)

    return wrapper


@floats
def cost(theta, X, y, lam):
    y -= X @ theta  # safe: y is a copy
    theta[0] = 0
    return (np.vdot(y, y) + lam * np.vdot(theta, theta)) / (2 * len(y))


@floats
def gradient(theta, X, y, lam):
    y -= X @ theta
    theta[0] = 0
    return (lam * theta - y @ X) / len(y)


@functools.lru_cache(maxsize=64)
def _svd(data, shape):
    return np.linalg.svd(np.frombuffer(data).reshape(shape), full_matrices=False)


@floats
def train(X, y, lam):
    if X.shape[1] == 1:
        return y.mean(keepdims=True)
    centre = X[:, 1:].mean(axis=0)
    U, s, Vt = _svd((X[:, 1:] - centre).tobytes(), X[:, 1:].shape)
    keep = s > 1e-13 * np.abs(X[:, 1:]).max()
    w = Vt[keep].T @ (s[keep] / (s[keep] ** 2 + lam) * (U[:, keep].T @ (y - y.mean())))
    return np.hstack([y.mean() - centre @ w, w])


@timed
@collected
def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    for lam in lambdas:
        figure = functools.partial(cost, train(X, y, lam), lam=lam if penalized else 0)
        yield figure(X, y), figure(X_val, y_val)


def _errors(X, y, X_val, y_val, lam):
    theta = train(X, y, lam)
    return np.array([cost(theta, X, y, 0), cost(theta, X_val, y_val, 0)])


@collected
def learning_curve_errors(X, y, X_val, y_val, lam):
    yield from (_errors(X[:i], y[:i], X_val, y_val, lam) for i, _ in enumerate(y, start=1))


@timed
@collected
def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    first, second = map(np.random.default_rng, np.random.SeedSequence(seed).spawn(2))
    for i, _ in enumerate(y, start=1):
        rows = first.random((repeats, len(y))).argsort()[:, :i]
        val_rows = second.random((repeats, len(y_val))).argsort()[:, :i]
        yield sum(_errors(X[a], y[a], X_val[b], y_val[b], lam) for a, b in zip(rows, val_rows)) / repeats


@floats
def poly_features(x, degree):
    return np.polynomial.polynomial.polyvander(x, degree)


@floats
def normalize(X, like=None):
    if X.shape[1] > 1:
        X[:, 1:] = zmap(X[:, 1:], (X if like is None else like)[:, 1:], ddof=1)
    return X


@floats
def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    *_, figures = lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)
    return float(min(zip(figures, range(len(figures)), lambdas))[-1])


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    _, (figure,) = lambda_curve_errors(X, y, X_val=X_test, y_val=y_test, lambdas=(lam,), penalized=penalized)
    return figure


def diagnose(train_error, val_error, acceptable):
    def verdicts():
        if max(train_error, val_error) <= acceptable:
            yield "good fit"
        if val_error > 2 * train_error:
            yield "high variance"
        yield "high bias"

    return next(verdicts())


@functools.cache
def remedies(diagnosis):
    variance, bias = ("more examples", "fewer features", "larger lambda"), ("more features", "smaller lambda")
    return frozenset(variance * (diagnosis == "high variance") + bias * (diagnosis == "high bias"))


@floats
def decompose(predictions, y_true, y_observed):
    predictions -= y_true
    y_observed -= y_true
    terms = y_observed - predictions, predictions.mean(axis=0), predictions.std(axis=0), y_observed
    return tuple(np.mean(term**2) for term in terms)


def _expand(x, degree, like):
    return normalize(poly_features(x, degree), like=poly_features(like, degree))


@collected
def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    for d in degrees:
        guesses = [_expand(x_test, d, x) @ train(_expand(x, d, x), y, 0) for x, y in training_sets]
        yield decompose(guesses, y_true, guesses)[1:3]


@collected
def degree_curve_errors(x, y, x_val, y_val, degrees):
    for d in degrees:
        yield _errors(_expand(x, d, x), y, _expand(x_val, d, x), y_val, 0)


def _pipeline(C=1):
    return Pipeline([("z", StandardScaler()), ("logit", LogisticRegression(C=C, solver="liblinear"))])


@timed
@collected
def learning_curve_scores(X, y, train_sizes, cv=10):
    for fraction in train_sizes:
        yield [part[0] for part in ms.learning_curve(_pipeline(), X, y, train_sizes=[float(fraction)], cv=cv)]


@timed
@collected
def validation_curve_scores(X, y, Cs, cv=10):
    for C in Cs:
        result = ms.cross_validate(_pipeline(C), X, y, cv=ms.StratifiedKFold(cv), return_train_score=True)
        yield result["train_score"], result["test_score"]


@floats
def best_setting(settings, val_scores):
    shortfall = np.mean(val_scores, axis=1).max() - np.mean(val_scores, axis=1)
    return float(np.extract(shortfall <= 1e-9, settings)[0])
