"""Wrong solutions, made to order. Each function here returns one, with the contract's signature.

A NaN in a model's result stands for a figure that the mistake leaves undetermined.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

import numpy as np

from grader.exercise import oracle
from grader.exercise.classifier import both_solvers

Array = np.ndarray
Model = Callable[..., Any]
Count = Callable[[int, int], float]
"""A divisor or a factor, from the numbers of rows and columns."""
Part = Callable[[int], slice]
"""Which parameters are penalised, from the number of rows."""


def _rows(m: int, n: int) -> float:
    return m


def _weights(m: int) -> slice:
    return slice(1, None)


def cost(
    count: Count = _rows,
    penalty_count: Count | None = None,
    part: Part = _weights,
    size: Callable[[Array], float] = lambda weights: weights @ weights,
    residuals: Callable[[Array, Array], Array] = np.subtract,
) -> Model:
    def wrong(theta: Array, X: Array, y: Array, lam: float) -> float:
        penalty = np.float64(lam * size(theta[part(len(y))])) / (penalty_count or count)(*X.shape)
        return (np.square(residuals(X @ theta, y)).sum() / count(*X.shape) + penalty) / 2

    return wrong


def gradient(
    count: Count = _rows,
    penalty_count: Count | None = None,
    part: Part = _weights,
    size: Callable[[Array], Any] = lambda weights: weights,
    residuals: Callable[[Array, Array], Array] = np.subtract,
) -> Model:
    def wrong(theta: Array, X: Array, y: Array, lam: float) -> Array:
        shrinkage = np.zeros(len(theta))
        shrinkage[part(len(y))] = lam * size(theta[part(len(y))])
        return (residuals(X @ theta, y).T @ X / count(*X.shape) + shrinkage / (penalty_count or count)(*X.shape)).T

    return wrong


def train(penalty_count: Count = _rows, part: Part = _weights) -> Model:
    def wrong(X: Array, y: Array, lam: float) -> Array:
        penalties = np.zeros(X.shape[1])
        penalties[part(len(y))] = lam * len(y) / penalty_count(*X.shape)
        system = X.T @ X + np.diag(penalties)
        is_unique = np.linalg.matrix_rank(system) == len(system)
        return np.linalg.solve(system, X.T @ y) if is_unique else np.full(len(system), np.nan)

    return wrong


def _fit(X: Array, y: Array, lam: float) -> Array:
    is_unique = lam > 0 or np.linalg.matrix_rank(X) == X.shape[1]
    return oracle.train(X, y, lam) if is_unique else np.full(X.shape[1], np.nan)


def learning_curve(
    sizes: Callable[[int], Iterable[int]] = lambda m: range(1, m + 1),
    trained_with: float | None = None,
    penalised: tuple[bool, bool] = (False, False),
    all_training_rows: bool = False,
    first_validation_rows: bool = False,
) -> Model:
    def wrong(X: Array, y: Array, X_val: Array, y_val: Array, lam: float) -> tuple[Array, ...]:
        def pair(size: int) -> list[float]:
            theta = _fit(X[:size], y[:size], lam if trained_with is None else trained_with)
            rows, held = slice(None if all_training_rows else size), slice(size if first_validation_rows else None)
            sides = zip([(X[rows], y[rows]), (X_val[held], y_val[held])], penalised)
            return [oracle.cost(theta, *split, lam * flag) for split, flag in sides]

        return tuple(np.reshape([pair(size) if size else [np.nan] * 2 for size in sizes(len(y))], (-1, 2)).T)

    return wrong


def holdout(
    trained_with: float | None = None,
    penalised: bool | None = None,
    fitted_on: Literal["training", "test", "both"] = "training",
) -> Model:
    def wrong(X: Array, y: Array, X_test: Array, y_test: Array, lam: float, penalized: bool = True) -> float:
        seen = {"training": (X, y), "test": (X_test, y_test), "both": (np.vstack([X, X_test]), np.append(y, y_test))}
        theta = _fit(*seen[fitted_on], lam if trained_with is None else trained_with)
        return oracle.cost(theta, X_test, y_test, lam * (penalized if penalised is None else penalised))

    return wrong


def lambda_curve(validation: Model, training: Model | None = None) -> Model:
    """From the models of `holdout_error` that give each of its curves."""

    def wrong(X: Array, y: Array, X_val: Array, y_val: Array, lambdas: Sequence[float], penalized: bool = True) -> Any:
        sides = [(training or validation, X, y), (validation, X_val, y_val)]
        return tuple(np.array([figure(X, y, *split, lam, penalized) for lam in lambdas]) for figure, *split in sides)

    return wrong


def best_lambda(curves: Model = oracle.lambda_curve_errors, side: int = 1) -> Model:
    return lambda **given: given["lambdas"][np.argmin(curves(**given)[side])]


def normalize(statistics: Callable[[Array, Array, int], tuple[Any, Any]]) -> list[Model]:
    """`statistics` takes X, `like` and ddof, less the first column."""

    def wrong(X: Array, like: Array | None, ddof: int) -> Array:
        centre, spread = statistics(X[:, 1:], (X if like is None else like)[:, 1:], ddof)
        return np.column_stack([np.ones(len(X)), (X[:, 1:] - centre) / spread])

    return [lambda X, like=None, ddof=ddof: wrong(X, like, ddof) for ddof in (0, 1)]


def decompose(**terms: Callable[[Array, Array, Array], Array]) -> Model:
    """Each of `terms` gives what is averaged in place of the right one."""

    def wrong(predictions: Array, y_true: Array, y_observed: Array) -> tuple[float, ...]:
        right = dict(zip(["error", "bias2", "variance", "noise"], oracle.decompose(predictions, y_true, y_observed)))
        return tuple(
            (right | {name: np.mean(term(predictions, y_true, y_observed)) for name, term in terms.items()}).values()
        )

    return wrong


def by_degree(terms: Model) -> Model:
    def wrong(training_sets: Any, x_test: Array, y_true: Array, degrees: Sequence[int]) -> tuple[Array, ...]:
        fits = ([oracle.polynomial_predictions(x, y, x_test, degree) for x, y in training_sets] for degree in degrees)
        return tuple(np.transpose([terms(np.array(predictions), y_true, y_true)[1:3] for predictions in fits]))

    return wrong


def degree_curve_scaled_apart(ddof: int) -> Model:
    def wrong(x: Array, y: Array, x_val: Array, y_val: Array, degrees: Sequence[int]) -> tuple[Array, ...]:
        def pair(degree: int) -> list[float]:
            X, X_val = (oracle.standardised(oracle.poly_features(inputs, degree), None, ddof) for inputs in (x, x_val))
            return [oracle.holdout_error(X, y, *split, 0) for split in [(X, y), (X_val, y_val)]]

        return tuple(np.transpose([pair(degree) for degree in degrees]))

    return wrong


def degrees_shifted(right: Model) -> list[Model]:
    return [lambda degrees, by=by, **given: right(**given, degrees=[each + by for each in degrees]) for by in (1, -1)]


def classifier(question: str, scaled_by: Literal["fold", "all rows", "nothing"] = "fold") -> list[Model]:
    return [getattr(solver, question) for solver in both_solvers(scaled_by)]


def swapped(right: Model) -> Model:
    def wrong(**given: Any) -> tuple[Any, ...]:
        *others, training, validation = right(**given)
        return *others, validation, training

    return wrong
