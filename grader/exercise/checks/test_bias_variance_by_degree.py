from typing import Any

import numpy as np
from hypothesis import given

from grader.checking.asserts import assert_copy_safe, assert_integers_give_floats, require
from grader.checking.compare import assert_close
from grader.checking.marks import points
from grader.checking.student import Student
from grader.exercise import data, oracle, problems
from grader.exercise.roles import SOLVER
from grader.exercise.strategies import made_by

STUDIES = made_by(problems.study, (2, 4), (1, 3))


def assert_curve(student: Student, study: Any, name: str) -> None:
    curves = student.bias_variance_by_degree(*study)
    assert_close(
        getattr(curves, name), oracle.bias_variance_by_degree(*study)[curves._fields.index(name)], SOLVER, name
    )


@points(1.25, examples=5)
@given(STUDIES)
def test_bias(student: Student, study: Any) -> None:
    """Each bias² is that of the unregularised fits of that degree."""
    assert_curve(student, study, "bias2")


@points(1.25, examples=5)
@given(STUDIES)
def test_variance(student: Student, study: Any) -> None:
    """Each variance is that of the unregularised fits of that degree."""
    assert_curve(student, study, "variance")


@points(0.75, supporting=True)
def test_trade_off(student: Student) -> None:
    """On a noisy sine wave, bias² falls and variance rises from degree 1 to degree 5."""
    bias2, variance = student.bias_variance_by_degree(*data.wiggles(), data.DEGREES)
    assert_close((bias2, variance), (np.full(5, np.nan),) * 2)
    require(bias2[-1] < bias2[0] / 2 and variance[-1] > variance[0], "does not show that trade-off")


@points(0.25, supporting=True, needs="contract")
def test_integers(student: Student) -> None:
    """Integer input gives the same result, as floats."""
    x = np.array([-2.0, -1, 0, 2])
    assert_integers_give_floats(student.bias_variance_by_degree, [(x, x**2), (x, x**3)], x[:3], x[1:], [1, 2])


@points(0.5, supporting=True, examples=1)
@given(made_by(problems.study, 2, 2))
def test_copy_safety(student: Student, study: Any) -> None:
    """It leaves its arguments alone, returns new arrays, and gives the same answer twice."""
    assert_copy_safe(student.bias_variance_by_degree, *study)
