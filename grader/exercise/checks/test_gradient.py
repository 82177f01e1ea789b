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
from grader.exercise import data, extremes
from grader.exercise.problems import Point
from grader.exercise.roles import FINITE_DIFFERENCES
from grader.exercise.strategies import points_at, untidy_points


@points(3)
@given(points_at(lam=0))
def test_without_penalty(student: Student, point: Point) -> None:
    """At lam=0 it agrees with finite differences."""
    assert_right(student.gradient, *point)


@points(3, examples=12)
@given(points_at())
def test_with_penalty(student: Student, point: Point) -> None:
    """With a penalty it agrees with finite differences."""
    assert_right(student.gradient, *point)


@points(1.5, supporting=True, examples=5)
@given(points_at())
def test_intercept_is_free(student: Student, point: Point) -> None:
    """Lambda has no effect on the intercept's entry."""
    unpenalised = student.gradient(*point._replace(lam=0))
    assert_close(student.gradient(*point)[:1], unpenalised[:1], FINITE_DIFFERENCES, "gradient[:1]", "as at lam=0")


@points(1)
@given(st.one_of(points_at(rows=(1, 3), columns=(5, 9)), untidy_points()))
def test_any_size(student: Student, point: Point) -> None:
    """It works for any numbers of rows and parameters."""
    assert_right(student.gradient, *point)


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """On the reservoir data at theta = (1, 1) it is (-15.30, 598.17), and (-15.30, 598.25) at lam=1."""
    for lam, slope in [(0, 598.167411), (1, 598.250744)]:
        assert_close(student.gradient(np.ones(2), *data.line("train"), lam), [-15.303016, slope], Tolerance(1e-4, 0))


@points(0.5, supporting=True, examples=3, needs="contract")
@given(points_at(rows=7))
def test_integers(student: Student, point: Point) -> None:
    """Integer input gives the same result, as floats."""
    assert_integers_give_floats(student.gradient, *point)


@points(1.5, supporting=True, examples=2)
@given(points_at())
def test_copy_safety(student: Student, point: Point) -> None:
    """It leaves its arguments alone, returns a new array, and gives the same answer twice."""
    assert_copy_safe(student.gradient, *point)


@points(0.5, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    # Any further, and the step of a finite difference would show.
    assert_right_at_any_scale(
        student.gradient, extremes.points(np.random.default_rng(seed), small=3e-3, large=1e4), Tolerance(1e-3, 1e-3)
    )
