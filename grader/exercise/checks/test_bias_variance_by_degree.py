from functools import cache
from typing import Any

import numpy as np
from hypothesis import given

from grader.engine.checking.asserts import (
    assert_copy_safe,
    assert_integers_give_floats,
    assert_reads_every_digit,
    assert_right_at_any_scale,
    require,
)
from grader.engine.checking.compare import Tolerance, assert_close
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import data, extremes, oracle, problems
from grader.exercise.roles import SOLVER
from grader.exercise.strategies import made_by

STUDIES = made_by(problems.study, (2, 4), (1, 3))


@cache
def on_the_sine_wave(sets: int, degree: int) -> Any:
    return oracle.bias_variance_by_degree(*data.wiggles(sets), [degree])


def assert_curve(student: Student, study: Any, name: str) -> None:
    curves = student.bias_variance_by_degree(*study)
    assert_close(
        getattr(curves, name), oracle.bias_variance_by_degree(*study)[curves._fields.index(name)], SOLVER, name
    )


@points(1, examples=5)
@given(STUDIES)
def test_bias(student: Student, study: Any) -> None:
    """Each bias² is that of the unregularised fits of that degree."""
    assert_curve(student, study, "bias2")


@points(1, examples=5)
@given(STUDIES)
def test_variance(student: Student, study: Any) -> None:
    """Each variance is that of the unregularised fits of that degree."""
    assert_curve(student, study, "variance")


@points(0.75, published=True)
def test_trade_off(student: Student) -> None:
    """On the lesson's sine wave, bias² falls and variance rises, and their sum is lowest at degree 4."""
    # One degree to a call, so that a slow solver stays within the time limit.
    for degree in range(1, 9):
        # From degree 6 on, right solvers take long, and stop at different points of a flat valley.
        sets, tolerance = (60, Tolerance(1e-2, 1e-4)) if degree < 6 else (12, Tolerance(0.3, 1e-3))
        assert_close(
            student.bias_variance_by_degree(*data.wiggles(sets), [degree]), on_the_sine_wave(sets, degree), tolerance
        )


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


@points(0.5, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    rng, function = np.random.default_rng(seed), student.bias_variance_by_degree
    cases: Any = {
        name: ([(x, y), (x, 1.5 * y[::-1])], x_test, y_true, [2])
        for name, (x, y, x_test, y_true) in extremes.samples(rng).items()
    }
    sets, x_test, y_true, _ = problems.study(rng, 2, 1)
    cases["25 degrees"] = sets, x_test, y_true, rng.integers(1, 3, 25).tolist()
    growing = [(x, y * (1 + at / 60)) for at, (x, y) in enumerate(sets * 90)]
    cases["180 training sets"] = growing, x_test, y_true, [1]
    (x, y), (x_val, y_val) = data.reservoir("train"), data.reservoir("validation")
    cases["the reservoir data at degree 5"] = [(x, y), (x, 0.5 * y)], x_val, y_val, [5]
    assert_right_at_any_scale(function, cases)
    assert_reads_every_digit(
        function, [(np.round(x / 20, 2), np.round(y / 20, 2))], *np.round([x_val / 20, y_val / 20], 2), [1]
    )
    x = np.linspace(-1, 1, 60)
    bias2, _ = function([(x, np.sign(x)), (x, np.abs(x))], x, x, [24, 25])
    require(len(bias2) == 2 and bias2[0] != bias2[1], "Degrees 24 and 25 should not give the same fit.")
