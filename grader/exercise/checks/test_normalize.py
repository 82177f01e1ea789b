from itertools import product
from typing import Any

import numpy as np
from hypothesis import given

from grader.engine.checking.asserts import (
    assert_copy_safe,
    assert_integers_give_floats,
    assert_right,
    assert_right_at_any_scale,
)
from grader.engine.checking.compare import Tolerance
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import data, extremes, oracle, problems
from grader.exercise.problems import Array
from grader.exercise.strategies import made_by

MATRICES = made_by(problems.varied_design, (2, 6), (2, 4))
PAIRS = made_by(
    lambda rng, rows, like_rows, columns: [problems.varied_design(rng, count, columns) for count in (rows, like_rows)],
    (1, 4),
    (3, 6),
    (2, 4),
)


@points(2, examples=10)
@given(MATRICES)
def test_by_itself(student: Student, X: Array) -> None:
    """Every column but the first gets a mean of 0 and a standard deviation of 1."""
    assert_right(student.normalize, X)


@points(1.25, examples=8, needs="like")
@given(PAIRS)
def test_like_another(student: Student, pair: list[Array]) -> None:
    """Given `like`, it uses the means and standard deviations of `like`."""
    assert_right(student.normalize, pair[0], like=pair[1])


@points(0.5, supporting=True)
def test_reservoir_powers(student: Student) -> None:
    """It scales columns of any size, from small fractions to the reservoir data's eighth powers."""
    x = data.reservoir("train")[0]
    assert_right(student.normalize, oracle.poly_features(x, 8))
    assert_right(student.normalize, oracle.poly_features(x / 50, 3))


@points(0.25, published=True, needs="contract")
def test_published_figures(student: Student) -> None:
    """It gives the lesson's example, and scales each split by itself and by the training set."""
    assert_right(student.normalize, oracle.poly_features(np.array([2.0, 4, 6]), 1))
    powers = [oracle.poly_features(x, 8) for x in data.inputs()]
    for X, like in product(powers, [None, powers[0]]):
        assert_right(student.normalize, X, like=like)


@points(0.5, supporting=True, examples=2, needs="contract")
@given(made_by(problems.varied_design, 4, 3))
def test_integers(student: Student, X: Array) -> None:
    """Integer input gives the same result, as floats."""
    assert_integers_give_floats(student.normalize, X)


@points(1, supporting=True, examples=2)
@given(MATRICES)
def test_copy_safety(student: Student, X: Array) -> None:
    """It leaves its arguments alone, returns a new array, and gives the same answer twice."""
    assert_copy_safe(student.normalize, X)


@points(0.5, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)

    def design(rows: int = 5, columns: int = 3, unit: float = 1, centre: float = 1) -> Array:
        X = extremes.spaced(rng, rows, columns)
        X[:, 1:] = (X[:, 1:] + centre) * unit
        return X

    sizes: Any = {
        "3,000 rows": {"rows": 3000},
        "40 columns": {"columns": 40},
        "large values": {"unit": 1e16},
        "values close together": {"centre": 200},
    }
    cases: Any = {name: (design(**size),) for name, size in sizes.items()}
    cases |= {f"{name} in `like`": (design(**size), design(**size)) for name, size in sizes.items()}
    cases["values far from those of `like`"] = design(unit=1e3), design()
    assert_right_at_any_scale(student.normalize, cases, Tolerance(1e-4, 1e-4))
    # There is room for the 1e-8 that many add to a deviation, lest it be 0.
    small = design(unit=3e-5)
    cases = {"small values": (small,), "small values in `like`": (small[:2], small)}
    assert_right_at_any_scale(student.normalize, cases, Tolerance(3e-3, 1e-5))
