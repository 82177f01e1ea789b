import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.engine.checking.asserts import (
    assert_copy_safe,
    assert_integers_give_floats,
    assert_right,
    assert_right_at_any_scale,
    require,
)
from grader.engine.checking.compare import assert_close
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import data, extremes
from grader.exercise.problems import Point
from grader.exercise.strategies import points_at, untidy_points


@points(3)
@given(points_at(lam=0))
def test_without_penalty(student: Student, point: Point) -> None:
    """At lam=0 it is half the mean squared residual."""
    assert_right(student.cost, *point)


@points(1.5, supporting=True, examples=5)
@given(points_at())
def test_intercept_is_free(student: Student, point: Point) -> None:
    """The intercept is not penalised."""
    theta = point.theta * (np.arange(len(point.theta)) == 0)
    unpenalised = student.cost(theta, point.X, point.y, 0)
    assert_close(student.cost(theta, point.X, point.y, point.lam), unpenalised, basis="as at lam=0")


@points(2.5, examples=12)
@given(points_at())
def test_with_penalty(student: Student, point: Point) -> None:
    """The penalty is lam times the sum of the squared weights, over 2m."""
    assert_right(student.cost, *point)


@points(0.5)
@given(st.one_of(points_at(rows=(1, 3), columns=(5, 9)), untidy_points()))
def test_any_size(student: Student, point: Point) -> None:
    """It works for any numbers of rows and parameters."""
    assert_right(student.cost, *point)


@points(1, examples=4)
@given(points_at(lam=0))
def test_residuals_are_squared(student: Student, point: Point) -> None:
    """Residuals three times as large cost nine times as much."""
    smaller = student.cost(*point)
    require(smaller > 0, "should be above 0, since the fit is not perfect")
    assert_close(student.cost(3 * point.theta, point.X, 3 * point.y, 0), 9 * smaller, basis="nine times your smaller")


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """On the reservoir data at theta = (1, 1) it is 303.95, and 303.99 at lam=1."""
    for lam, figure in [(0, 303.951526), (1, 303.993192)]:
        assert_close(student.cost(np.ones(2), *data.line("train"), lam), figure)


@points(0.5, supporting=True, examples=2, needs="contract")
@given(points_at(rows=3))
def test_integers(student: Student, point: Point) -> None:
    """Integer input gives the same result."""
    assert_integers_give_floats(student.cost, *point)


@points(1.5, supporting=True, examples=2)
@given(points_at())
def test_copy_safety(student: Student, point: Point) -> None:
    """It leaves its arguments alone, and gives the same answer twice."""
    assert_copy_safe(student.cost, *point)


@points(0.5, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    assert_right_at_any_scale(student.cost, extremes.points(np.random.default_rng(seed), small=1e-6, large=1e12))
