"""Right answers, reached by other routes than the model answer's: least squares, finite differences, identities.

These are the ones that several questions share. They also run in workers as stand-ins, so they use NumPy alone.
"""

from collections.abc import Sequence

import numpy as np

Array = np.ndarray


def error(theta: Array, X: Array, y: Array) -> float:
    residuals = y - X.dot(theta)
    return float(residuals.dot(residuals) / len(y) / 2)


def cost(theta: Array, X: Array, y: Array, lam: float) -> float:
    return error(theta, X, y) + float(lam * theta[1:].dot(theta[1:]) / len(y) / 2)


def gradient(theta: Array, X: Array, y: Array, lam: float) -> Array:
    """Central differences are exact for a quadratic, whatever the step."""
    return np.array([cost(theta + step, X, y, lam) - cost(theta - step, X, y, lam) for step in np.eye(len(theta))]) / 2


def train(X: Array, y: Array, lam: float) -> Array:
    """The penalty is the error on made-up rows that pull each weight towards 0."""
    rows, columns = X.shape
    design = np.eye(rows + columns - 1, columns, 1 - rows) * lam**0.5
    design[:rows] = X
    return np.linalg.lstsq(design, np.concatenate([y, np.zeros(columns - 1)]), rcond=None)[0]


def learning_curve_errors(X: Array, y: Array, X_val: Array, y_val: Array, lam: float) -> tuple[Array, ...]:
    fits = {size: train(X[:size], y[:size], lam) for size in range(1, len(y) + 1)}
    pairs = [(error(theta, X[:size], y[:size]), error(theta, X_val, y_val)) for size, theta in fits.items()]
    return tuple(np.transpose(pairs))


def poly_features(x: Array, degree: int) -> Array:
    return np.power.outer(np.asarray(x, float), np.arange(degree + 1))


def standardised(X: Array, like: Array | None, ddof: int = 1) -> Array:
    like = X if like is None else like
    centre = np.sum(like, axis=0) / len(like)
    spread = np.linalg.norm(like - centre, axis=0) / np.sqrt(len(like) - ddof)
    centre[0], spread[0] = 0, 1
    return (X - centre) / spread


def holdout_error(X: Array, y: Array, X_test: Array, y_test: Array, lam: float, penalized: bool = True) -> float:
    return cost(train(X, y, lam), X_test, y_test, lam * bool(penalized))


def lambda_curve_errors(
    X: Array, y: Array, X_val: Array, y_val: Array, lambdas: Sequence[float], penalized: bool = True
) -> tuple[Array, ...]:
    splits = [(X, y), (X_val, y_val)]
    return tuple(np.array([holdout_error(X, y, *split, lam, penalized) for lam in lambdas]) for split in splits)


def decompose(predictions: Array, y_true: Array, y_observed: Array) -> tuple[float, ...]:
    """The variance is what is left of the mean squared miss once the bias is taken out."""
    misses, noises = predictions - y_true, y_observed - y_true
    bias2 = np.square(misses.mean(axis=0)).mean()
    return np.square(noises - misses).mean(), bias2, np.square(misses).mean() - bias2, np.square(noises).mean()


def polynomial_predictions(x: Array, y: Array, x_new: Array, degree: int) -> Array:
    return np.polynomial.Polynomial.fit(x, y, degree)(x_new)
