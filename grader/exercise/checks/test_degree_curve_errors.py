from typing import Any

import numpy as np
from hypothesis import given

from grader.checking.asserts import assert_copy_safe, assert_integers_give_floats, assert_right, require
from grader.checking.compare import Tolerance, assert_close
from grader.checking.marks import points
from grader.checking.student import Student
from grader.exercise import data, problems
from grader.exercise.strategies import made_by


@points(1.75, examples=6)
@given(made_by(problems.degree_problem, (5, 8), (1, 3)))
def test_each_degree(student: Student, problem: Any) -> None:
    """For each degree, in the order given, it has the errors of the unregularised fit."""
    assert_right(student.degree_curve_errors, *problem)


@points(0.75, published=True)
def test_u_shape(student: Student) -> None:
    """On the reservoir data the training error falls, and the validation error is lowest at degree 3 (5.769)."""
    curves = student.degree_curve_errors(*data.reservoir("train"), *data.reservoir("validation"), data.DEGREES)
    # At degree 5 the valley is already flat enough for a default solver to stop short.
    figures = [22.374, 1.019, 0.716, 0.304, np.nan], [29.434, 6.995, 5.769, 9.216, np.nan]
    assert_close(curves, figures, Tolerance(3e-2, 0))
    require(curves.val_errors[-1] > curves.val_errors[2], "does not rise again after degree 3")


@points(0.25, supporting=True, needs="contract")
def test_integers(student: Student) -> None:
    """Integer input gives the same result, as floats."""
    x = np.array([-2.0, -1, 0, 2])
    assert_integers_give_floats(student.degree_curve_errors, x, x**3, x[:3], x[1:], [1, 2])


@points(0.25, supporting=True, examples=1)
@given(made_by(problems.degree_problem, 5, 2))
def test_copy_safety(student: Student, problem: Any) -> None:
    """It leaves its arguments alone, returns new arrays, and gives the same answer twice."""
    assert_copy_safe(student.degree_curve_errors, *problem)
