"""The parts of wrong solutions that several questions share.

A NaN in a model's result stands for a figure that the mistake leaves undetermined.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np

from .. import oracle

Array = np.ndarray
Model = Callable[..., Any]
Count = Callable[[int, int], float]
"""A divisor or a factor, from the numbers of rows and columns."""
Part = Callable[[int], slice]
"""Which parameters are penalised, from the number of rows."""


SOME_WEIGHTS: list[Part] = [
    lambda m: slice(1, 2),
    lambda m: slice(1, m),
    lambda m: slice(2, None),
    lambda m: slice(1, -1),
]
PENALTY_COUNTS: list[Count] = [
    *(
        lambda m, n: m / 2,
        lambda m, n: 2 * m,
        lambda m, n: 1,
        lambda m, n: 0.5,
        lambda m, n: m**2,
        lambda m, n: 2 * m**2,
    ),
    *(lambda m, n: 1 / m, lambda m, n: 1 / m / 4, lambda m, n: 2, lambda m, n: n, lambda m, n: n - 1),
]
# 12 is a global m, left from the training set.
WRONG_COUNTS: list[Count] = [
    lambda m, n: m + 1,
    lambda m, n: m - 1,
    lambda m, n: n,
    lambda m, n: m * n,
    lambda m, n: 12,
]
FIXED_LAMBDAS = [0, 1, 0.01, 0.1, 0.3, 3, 10, 100]
EITHER_SIDE = [(True, True), (True, False), (False, True)]


def divided_by(make: Callable[..., Model], *counts: Count) -> list[Model]:
    """The wrong divisor, under both terms or under the residuals alone."""
    return [make(count, penalty_count) for count in counts for penalty_count in (None, row_count)]


def crossed(fitted: Array, y: Array) -> Array:
    return fitted[:, None] - y


def row_count(m: int, n: int) -> float:
    return m


def weights(m: int) -> slice:
    return slice(1, None)


def fit(X: Array, y: Array, lam: float) -> Array:
    is_unique = lam > 0 or np.linalg.matrix_rank(X) == X.shape[1]
    return oracle.train(X, y, lam) if is_unique else np.full(X.shape[1], np.nan)


def holdout(
    trained_with: float | None = None,
    penalised: bool | None = None,
    fitted_on: Literal["training", "test", "both"] = "training",
) -> Model:
    def wrong(X: Array, y: Array, X_test: Array, y_test: Array, lam: float, penalized: bool = True) -> float:
        seen = {"training": (X, y), "test": (X_test, y_test), "both": (np.vstack([X, X_test]), np.append(y, y_test))}
        theta = fit(*seen[fitted_on], lam if trained_with is None else trained_with)
        return oracle.cost(theta, X_test, y_test, lam * (penalized if penalised is None else penalised))

    return wrong


def lambda_curve(validation: Model, training: Model | None = None) -> Model:
    """From the models of `holdout_error` that give each of its curves."""

    def wrong(X: Array, y: Array, X_val: Array, y_val: Array, lambdas: Sequence[float], penalized: bool = True) -> Any:
        sides = [(training or validation, X, y), (validation, X_val, y_val)]
        return tuple(np.array([figure(X, y, *split, lam, penalized) for lam in lambdas]) for figure, *split in sides)

    return wrong


def decompose(**terms: Callable[[Array, Array, Array], Array]) -> Model:
    """Each of `terms` gives what is averaged in place of the right one."""

    def wrong(predictions: Array, y_true: Array, y_observed: Array) -> tuple[float, ...]:
        right = dict(zip(["error", "bias2", "variance", "noise"], oracle.decompose(predictions, y_true, y_observed)))
        return tuple(
            (right | {name: np.mean(term(predictions, y_true, y_observed)) for name, term in terms.items()}).values()
        )

    return wrong


ACROSS_TEST_POINTS = [
    decompose(variance=lambda p, true, seen: p.var(axis=1)),
    decompose(variance=lambda p, true, seen: p.var()),
    decompose(bias2=lambda p, true, seen: (p.mean() - true) ** 2),
]
BIAS_NOT_SQUARED = [
    decompose(bias2=lambda p, true, seen: p.mean(axis=0) - true),
    decompose(bias2=lambda p, true, seen: true - p.mean(axis=0)),
    decompose(bias2=lambda p, true, seen: np.abs(p.mean(axis=0) - true)),
    decompose(bias2=lambda p, true, seen: np.mean(p - true) ** 2),
    decompose(bias2=lambda p, true, seen: np.sqrt(np.mean((p.mean(axis=0) - true) ** 2))),
]
SAMPLE_VARIANCE = decompose(variance=lambda p, true, seen: p.var(axis=0, ddof=1))


def degrees_shifted(right: Model) -> list[Model]:
    return [lambda degrees, by=by, **given: right(**given, degrees=[each + by for each in degrees]) for by in (1, -1)]


def swapped(right: Model) -> Model:
    def wrong(**given: Any) -> tuple[Any, ...]:
        *others, training, validation = right(**given)
        return *others, validation, training

    return wrong
