"""Small, well-conditioned problems in round numbers, each made from a size and a random generator."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.random import Generator

from .. import oracle
from .classifier import both_solvers

Array = np.ndarray
Made = TypeVar("Made")
_LEAST_CURVATURE = 0.1


class Point(NamedTuple):
    theta: Array
    X: Array
    y: Array
    lam: float


class TrainingSet(NamedTuple):
    X: Array
    y: Array
    lam: float


class Splits(NamedTuple):
    X: Array
    y: Array
    X_val: Array
    y_val: Array


class Sweep(NamedTuple):
    X: Array
    y: Array
    X_val: Array
    y_val: Array
    lambdas: list[float]


def whole(rng: Generator, shape: int | tuple[int, ...], largest: int = 3) -> Array:
    """Floats that are whole and never 0, since a 0 hides a term."""
    return rng.integers(1, largest + 1, shape) * np.where(rng.random(shape) < 0.35, -1.0, 1.0)


def design(rng: Generator, rows: int, columns: int, largest: int = 2) -> Array:
    X = rng.integers(1, largest + 1, (rows, columns)) * np.where(rng.random((rows, columns)) < 0.5, -1.0, 1.0)
    X[:, 0] = 1
    return X


def point(rng: Generator, rows: int, columns: int, lam: float) -> Point:
    def make() -> Point:
        theta = rng.permutation(np.arange(2.0, columns + 2)) * rng.choice([1, 1, -1], columns)
        return Point(theta, design(rng, rows, columns, largest=3), whole(rng, rows), lam)

    return first(make, lambda made: oracle.error(*made[:3]) > 0)


def untidy_point(rng: Generator, rows: int, columns: int, lam: float) -> Point:
    X = np.column_stack([np.ones(rows), rng.normal(0, 3, (rows, columns - 1)).round(2)])
    return Point(rng.normal(0, 2, columns).round(2), X, rng.normal(2, 10, rows).round(2), lam)


def telling_points(rng: Generator) -> list[Point]:
    return [untidy_point(rng, *size) for size in [(5, 3, 3), (3, 6, 7), (7, 4, 20)]]


def fit(rng: Generator, rows: int, columns: int, lam: float) -> TrainingSet:
    def suits(X: Array) -> bool:
        """A constant feature doubles for the intercept, and stalls solvers that move along one axis at a time."""
        return _is_well_posed(X, lam) and (rows == 1 or bool(np.ptp(X[:, 1:], axis=0).all()))

    X = first(lambda: design(rng, rows, columns), suits)
    return TrainingSet(X, _targets(rng, X), lam)


def splits(rng: Generator, rows: int, columns: int, lam: float, sizes: Sequence[int] = ()) -> Splits:
    """Well posed at `lam` on all the rows, and on the first rows for each of `sizes`."""
    X = first(
        lambda: design(rng, rows, columns), lambda X: all(_is_well_posed(X[:size], lam) for size in (*sizes, rows))
    )
    X_val = design(rng, rows + 1, columns)
    y, y_val = np.split(_targets(rng, np.vstack([X, X_val])), [rows])
    return Splits(X, y, X_val, y_val)


def curve_problem(rng: Generator, rows: int, columns: int, lam: float) -> tuple[Array, Array, Array, Array, float]:
    """At lam=0 no fit to fewer rows than parameters is unique, so only the later ones are well posed."""
    return *splits(rng, rows, columns, lam, range(1 if lam else columns, rows)), lam


def sweep(rng: Generator, spare_rows: int, columns: int, count: int) -> Sweep:
    lambdas = sorted(rng.permutation([0, 0.5, 2, 5, 20])[:count].tolist())
    return Sweep(*splits(rng, spare_rows + columns, columns, 0), lambdas)


def sample(rng: Generator, rows: int) -> tuple[Array, Array]:
    """Distinct x that span a range on which powers up to the third are tame, and a bent, noisy y."""
    x = rng.permutation([-2.0, 2.0, 0.0, -1.0, 1.0, *rng.permutation([-1.5, -0.5, 0.5, 1.5])][:rows])
    return x, np.round(x**2 - x) + whole(rng, rows)


def study(rng: Generator, sets: int, degrees: int) -> tuple[list[tuple[Array, Array]], Array, Array, list[int]]:
    """The arguments of `bias_variance_by_degree`. The sets differ in size and in their x."""
    x_test = rng.permutation([-1.5, -0.5, 1, 2, 0.25])[:3]
    return [sample(rng, 6 + at % 2) for at in range(sets)], x_test, x_test**2, _degrees(rng, degrees)


def degree_problem(rng: Generator, rows: int, degrees: int) -> tuple[Array, Array, Array, Array, list[int]]:
    x_val = rng.permutation([-1, -0.5, 0.5, 1, 1.5, 2])[:4]
    return *sample(rng, rows), x_val, whole(rng, 4), _degrees(rng, degrees)


def _degrees(rng: Generator, count: int) -> list[int]:
    return rng.permutation([1, 2, 3])[:count].tolist()


def size_problem(rng: Generator, cv: int) -> tuple[Array, Array, Array, int]:
    fractions = np.array([rng.choice([0.55, 0.65, 0.7]), 1])
    return *_labelled(rng, "learning_curve_scores", fractions, cv), fractions, cv


def strength_problem(rng: Generator, cv: int) -> tuple[Array, Array, list[float], int]:
    Cs = rng.permutation([rng.choice([0.05, 0.1, 0.2]), rng.choice([2, 3, 5])]).tolist()
    return *_labelled(rng, "validation_curve_scores", Cs, cv), Cs, cv


def _labelled(rng: Generator, question: str, settings: Any, cv: int) -> tuple[Array, Array]:
    """Rows on which a leaking or absent scaler, or unstratified folds, would change an accuracy beyond doubt."""

    def make() -> tuple[Array, Array]:
        # The first rows alternate, so that each fold's smallest training set has both classes.
        y = np.append([0, 1] * 7, rng.permutation([0] * 8 + [1] * 2))
        X = np.column_stack([y + rng.normal(0, 0.4, len(y)), y + rng.normal(0, 1.5, len(y))])
        X[-1, 0] = 60 * (2 * y[-1] - 1)
        return (X * [0.1, 1] + [0, 1]).round(2), y

    def is_telling(made: tuple[Array, Array]) -> bool:
        def answers(*options: Any) -> list[Any]:
            return [getattr(solver, question)(*made, settings, cv) for solver in both_solvers(*options)]

        def overlaps(right: Any, wrong: Any) -> bool:
            return all(((one.low <= other.high) & (other.low <= one.high)).all() for one, other in zip(right, wrong))

        rights = answers()
        wrongs = (wrong for options in (["all rows"], ["nothing"], ["fold", False]) for wrong in answers(*options))
        return not any(overlaps(right, wrong) for wrong in wrongs for right in rights)

    return first(make, is_telling, tries=20)


def _targets(rng: Generator, X: Array) -> Array:
    """A trend with an intercept, so that the penalty has something to shrink."""
    return X @ np.append(3, whole(rng, X.shape[1] - 1, 2)) + whole(rng, len(X), 2)


def _is_well_posed(X: Array, lam: float) -> bool:
    penalty = np.diag([0] + [lam] * (X.shape[1] - 1))
    return bool(np.linalg.eigvalsh((X.T @ X + penalty) / len(X))[0] >= _LEAST_CURVATURE)


def first(make: Callable[[], Made], suits: Callable[[Made], bool], tries: int = 500) -> Made:
    for _ in range(tries):
        if suits(made := make()):
            return made
    raise RuntimeError("no suitable problem could be generated")
