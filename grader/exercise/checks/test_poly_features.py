import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.engine.checking.asserts import (
    assert_copy_safe,
    assert_integers_give_floats,
    assert_right,
    assert_right_at_any_scale,
)
from grader.engine.checking.compare import Tolerance, assert_close
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import data, oracle
from grader.exercise.problems import Array
from grader.exercise.strategies import made_by

INPUTS = made_by(lambda rng, rows: rng.permutation([2.0, 3, -2, -3, 4])[:rows], (2, 4))


@points(1.75, examples=8)
@given(INPUTS, st.integers(2, 5))
def test_powers(student: Student, x: Array, degree: int) -> None:
    """The columns are x to the powers 0, 1, ..., degree."""
    assert_right(student.poly_features, x, degree)


@points(0.5, examples=6)
@given(made_by(lambda rng, rows: rng.normal(0, 1.2, rows).round(2), (2, 9)), st.integers(1, 8))
def test_any_size(student: Student, x: Array, degree: int) -> None:
    """It works for fractions, for any number of rows, and from degree 1 to 8."""
    assert_right(student.poly_features, x, degree)
    assert_right(student.poly_features, x, 1)


@points(0.25, supporting=True, needs="contract")
def test_smallest_cases(student: Student) -> None:
    """It works for one row, for x = 0 and for degree 0."""
    for x, degree in [([2.0], 2), ([0.0, 2.0], 2), ([3.0, 2.0], 0)]:
        assert_right(student.poly_features, np.array(x), degree)


@points(0.5, supporting=True, examples=2, needs="contract")
@given(INPUTS)
def test_integers(student: Student, x: Array) -> None:
    """Integer input gives the same result, as floats."""
    assert_integers_give_floats(student.poly_features, x, 3)
    assert_integers_give_floats(student.poly_features, 200 * x, 8)


@points(0.5, supporting=True, examples=2)
@given(INPUTS)
def test_copy_safety(student: Student, x: Array) -> None:
    """It leaves x alone, returns a new array, and gives the same answer twice."""
    assert_copy_safe(student.poly_features, x, 3)


@points(0.25, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)
    cases = {
        "degree 30": (rng.uniform(0.7, 1.4, 3) * [1, -1, 1], 30),
        "12,000 rows": (rng.normal(size=12_000), 2),
        "large inputs": (rng.uniform(1e3, 1e5, 3) * [1, -1, 1], 3),
        "small inputs": (rng.uniform(1e-5, 1e-4, 3) * [1, -1, 1], 3),
    }
    assert_right_at_any_scale(student.poly_features, cases, Tolerance(1e-5, 0))


@points(0.25, published=True, needs="contract")
def test_published_figures(student: Student) -> None:
    """It gives the lesson's example, and the reservoir data's powers."""
    assert_right(student.poly_features, np.array([2.0, 3.0]), 3)
    for x in data.inputs():
        assert_close(student.poly_features(x, 8), oracle.poly_features(x, 8), Tolerance(1e-5, 0))
