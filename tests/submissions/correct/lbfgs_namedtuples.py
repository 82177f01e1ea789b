"""Type hints, named results and frozensets; L-BFGS-B; scikit-learn's curves on every core."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from sklearn import linear_model, model_selection, pipeline, preprocessing


class Curve(NamedTuple):
    train: np.ndarray
    val: np.ndarray


Parts = namedtuple("Parts", "error bias2 variance noise")
Tradeoff = namedtuple("Tradeoff", "bias2 variance")
Scores = namedtuple("Scores", "sizes train val")

REMEDIES = {
    "good fit": frozenset(),
    "high bias": frozenset({"more features", "smaller lambda"}),
    "high variance": frozenset({"more examples", "fewer features", "larger lambda"}),
}


def cost(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> float:
    r = X @ theta - y
    return float(r @ r + lam * (theta[1:] @ theta[1:])) / (2 * len(y))


def gradient(theta: np.ndarray, X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    return (X.T @ (X @ theta - y) + lam * np.r_[0, theta[1:]]) / len(y)


def train(X: np.ndarray, y: np.ndarray, lam: float) -> np.ndarray:
    options = {"ftol": 1e-14, "gtol": 1e-8, "maxcor": 30}
    return minimize(cost, np.zeros(X.shape[1]), (X, y, lam), "L-BFGS-B", gradient, options=options).x


def _point(X, y, X_val, y_val, lam, reported=0.0) -> tuple[float, float]:
    theta = train(X, y, lam)
    return cost(theta, X, y, reported), cost(theta, X_val, y_val, reported)


def _curve(points) -> Curve:
    return Curve(*np.array(list(points)).T)


def learning_curve_errors(X, y, X_val, y_val, lam: float) -> Curve:
    return _curve(_point(X[:i], y[:i], X_val, y_val, lam) for i in range(1, len(y) + 1))


def random_learning_curve_errors(X, y, X_val, y_val, lam: float, repeats: int = 50, seed: int | None = None) -> Curve:
    rng = np.random.default_rng(seed)

    def draw(size: int) -> tuple[float, float]:
        t, v = (rng.choice(len(split), size, replace=False) for split in (y, y_val))
        return _point(X[t], y[t], X_val[v], y_val[v], lam)

    return _curve(np.mean([draw(i + 1) for _ in range(repeats)], axis=0) for i in range(len(y)))


def poly_features(x: np.ndarray, degree: int) -> np.ndarray:
    return np.vander(np.asarray(x, dtype=float), degree + 1, increasing=True)


def normalize(X: np.ndarray, like: np.ndarray | None = None) -> np.ndarray:
    source = (X if like is None else like)[:, 1:]
    return np.c_[X[:, 0], (X[:, 1:] - source.mean(0)) / source.std(0)]


def lambda_curve_errors(X, y, X_val, y_val, lambdas: Sequence[float], penalized: bool = True) -> Curve:
    return _curve(_point(X, y, X_val, y_val, lam, lam * penalized) for lam in lambdas)


def best_lambda(X, y, X_val, y_val, lambdas: Sequence[float], penalized: bool = True) -> float:
    return float(lambdas[lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized).val.argmin()])


def holdout_error(X, y, X_test, y_test, lam: float, penalized: bool = True) -> float:
    return lambda_curve_errors(X, y, X_test, y_test, [lam], penalized).val.item()


def diagnose(train_error: float, val_error: float, acceptable: float) -> str:
    match max(train_error, val_error) > acceptable, val_error > 2 * train_error:
        case too_high, _ if not too_high:
            return "good fit"
        case _, wide_gap:
            return "high variance" if wide_gap else "high bias"


def remedies(diagnosis: str) -> frozenset[str]:
    return REMEDIES[diagnosis]


def _mse(a, b) -> float:
    return float(np.square(a - b).mean())


def decompose(predictions: np.ndarray, y_true: np.ndarray, y_observed: np.ndarray) -> Parts:
    centre = predictions.mean(0)
    pairs = (y_observed, predictions), (centre, y_true), (predictions, centre), (y_observed, y_true)
    return Parts(*(_mse(a, b) for a, b in pairs))


def bias_variance_by_degree(training_sets, x_test, y_true, degrees: Sequence[int]) -> Tradeoff:
    fits = [np.stack([np.polynomial.Polynomial.fit(x, y, d)(x_test) for x, y in training_sets]) for d in degrees]
    parts = [decompose(p, y_true, p) for p in fits]
    return Tradeoff(np.array([p.bias2 for p in parts]), np.array([p.variance for p in parts]))


def degree_curve_errors(x, y, x_val, y_val, degrees: Sequence[int]) -> Curve:
    powers = ((poly_features(x, d), poly_features(x_val, d)) for d in degrees)
    return _curve(_point(normalize(P), y, normalize(V, like=P), y_val, 0.0) for P, V in powers)


def _model() -> pipeline.Pipeline:
    return pipeline.make_pipeline(preprocessing.StandardScaler(), linear_model.LogisticRegression(max_iter=10_000))


def learning_curve_scores(X, y, train_sizes: Sequence[float], cv: int = 10) -> Scores:
    fractions = [float(size) for size in train_sizes]
    return Scores(*model_selection.learning_curve(_model(), X, y, train_sizes=fractions, cv=cv, n_jobs=-1))


def validation_curve_scores(X, y, Cs: Sequence[float], cv: int = 10) -> Curve:
    name = "logisticregression__C"
    return Curve(*model_selection.validation_curve(_model(), X, y, param_name=name, param_range=Cs, cv=cv, n_jobs=-1))


def best_setting(settings: Sequence[float], val_scores: np.ndarray) -> float:
    means = np.mean(val_scores, axis=1)
    return float(next(s for s, mean in zip(settings, means) if means.max() - mean <= 1e-9))
