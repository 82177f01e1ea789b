from typing import Any

import numpy as np
from hypothesis import given

from grader.engine.checking.asserts import (
    assert_copy_safe,
    assert_integers_give_floats,
    assert_reads_every_digit,
    assert_right,
    assert_right_at_any_scale,
    require,
)
from grader.engine.checking.compare import assert_close
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import data, extremes, problems
from grader.exercise.roles import PUBLISHED
from grader.exercise.strategies import made_by


@points(1.5, examples=6)
@given(made_by(problems.degree_problem, (5, 8), (1, 3)))
def test_each_degree(student: Student, problem: Any) -> None:
    """For each degree, in the order given, it has the errors of the unregularised fit."""
    assert_right(student.degree_curve_errors, *problem)


@points(0.75, published=True)
def test_u_shape(student: Student) -> None:
    """On the reservoir data the training error falls, and the validation error is lowest at degree 3 (5.769)."""
    curves = student.degree_curve_errors(*data.reservoir("train"), *data.reservoir("validation"), data.DEGREES)
    assert_close(curves, ([22.374, 1.019, 0.716, 0.304, 0.208], [29.434, 6.995, 5.769, 9.216, 15.630]), PUBLISHED)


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


@points(0.25, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    rng, function = np.random.default_rng(seed), student.degree_curve_errors
    cases: Any = {name: (*splits, [2]) for name, splits in extremes.samples(rng).items()}
    cases["25 degrees"] = *problems.degree_problem(rng, 7, 1)[:4], rng.integers(1, 3, 25).tolist()
    assert_right_at_any_scale(function, cases)
    assert_reads_every_digit(
        function, *(np.round(part / 20, 2) for split in ("train", "validation") for part in data.reservoir(split)), [1]
    )
    x = np.linspace(-1, 1, 60)
    training, _ = function(x, np.sign(x) + np.abs(x), x, x, [24, 25])
    require(len(training) == 2 and training[0] != training[1], "Degrees 24 and 25 should not give the same fit.")
