from typing import Any

import numpy as np
from hypothesis import given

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
from grader.exercise import data, extremes, oracle
from grader.exercise.roles import PUBLISHED, SOLVER
from grader.exercise.strategies import curve_problems


def on_degree_8(student: Student, lam: float) -> Any:
    curves = student.learning_curve_errors(*data.degree8("train"), *data.degree8("validation"), lam)
    assert_close(curves, (np.full(12, np.nan),) * 2)
    return curves


@points(3, examples=6, needs="lam")
@given(curve_problems())
def test_with_penalty(student: Student, problem: Any) -> None:
    """Each model is fitted with lam to the first i rows, and measured without the penalty."""
    assert_right(student.learning_curve_errors, *problem)


@points(0.5, examples=1, needs="lam")
@given(curve_problems(lam=10, rows=14))
def test_many_rows(student: Student, problem: Any) -> None:
    """It works for any number of training rows, even more than there are validation rows."""
    X, y, X_val, y_val, lam = problem
    assert_right(student.learning_curve_errors, X, y, X_val[:3], y_val[:3], lam)


@points(3, examples=4)
@given(curve_problems(lam=0, rows=(4, 5)))
def test_without_penalty(student: Student, problem: Any) -> None:
    """At lam=0, each error is that of the least-squares fit to the first i rows."""
    function = student.learning_curve_errors
    call = function.call(function.named(*problem))
    assert_close(call.value, function.role.answers[0](**call.arguments), SOLVER)


@points(1, published=True)
def test_line_has_high_bias(student: Student) -> None:
    """The straight line has high bias: its errors end at 22.37 and 29.43, and the first is 0."""
    function = student.learning_curve_errors
    call = function.call(function.named(*data.line("train"), *data.line("validation"), 0))
    training, validation = oracle.learning_curve_errors(**call.arguments)
    # Unscaled x makes the first fits hard for a solver, and the very first is not unique.
    training[1:3] = validation[:3] = np.nan
    assert_close(call.value, (training, validation), SOLVER)


@points(0.5, supporting=True, needs="lam")
def test_overfit(student: Student) -> None:
    """Degree 8 at lambda 0 overfits: the training error stays near 0, far below the validation error."""
    training, validation = on_degree_8(student, 0)
    require(training.max() < 1 and validation[-1] > max(3, 2 * training[-1]), "does not show high variance")


@points(1, published=True, needs="lam")
def test_good_fit_and_underfit(student: Student) -> None:
    """Degree 8 fits well at lambda 1 (2.076 and 4.697), and underfits at lambda 100 (57.98 and 59.61)."""
    for lam, figures in [(1, [2.076, 4.697]), (100, [57.98, 59.61])]:
        last = [curve[-1] for curve in on_degree_8(student, lam)]
        assert_close(last, figures, PUBLISHED, "errors at 12 rows")


@points(1, supporting=True, examples=1, needs="contract")
@given(curve_problems(rows=3))
def test_integers(student: Student, problem: Any) -> None:
    """Integer input gives the same result, as floats."""
    assert_integers_give_floats(student.learning_curve_errors, *problem)


@points(1.5, supporting=True, examples=1)
@given(curve_problems())
def test_copy_safety(student: Student, problem: Any) -> None:
    """It leaves its arguments alone, returns new arrays, and gives the same answer twice."""
    assert_copy_safe(student.learning_curve_errors, *problem)


@points(0.5, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)
    X, y, X_val, y_val = extremes.splits(rng, rows=110, columns=2)
    cases = extremes.curves(rng) | {"55 training rows and 147 others": (X[:55], y[:55], X_val, y_val, 3.0)}
    cases["a large feature"] = *extremes.with_an_outlier(rng, 3), 2.0
    cases["eight like rows first"] = X[[0] * 8 + [1, 2]], np.append([3.0] * 8, [9, -4]), X_val[:4], y_val[:4], 3.0
    assert_right_at_any_scale(student.learning_curve_errors, cases)
    extremes.assert_misses_nothing(student.learning_curve_errors, np.random.default_rng(seed))
