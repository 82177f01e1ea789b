from typing import Any

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.engine.checking.asserts import (
    assert_copy_safe,
    assert_integers_give_floats,
    assert_steady,
    require,
)
from grader.engine.checking.compare import Tolerance, assert_close
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import draws, extremes
from grader.exercise.roles import SOLVER
from grader.exercise.strategies import curve_problems


def assert_one_draw(student: Student, problem: Any, seed: int, case: str = "") -> Any:
    function = student.random_learning_curve_errors
    call = function.call(function.named(*problem, repeats=1, seed=seed))
    assert_close(call.value, (np.full(len(problem[1]), np.nan),) * 2)
    size = draws.impossible_size(call)
    require(size is None, f"no draw of {size} from each split gives the pair of errors at that size{case}")
    return call.value


@points(1.5, examples=10)
@given(curve_problems(rows=(2, 3)), st.integers(0, 999))
def test_one_draw(student: Student, problem: Any, own_seed: int) -> None:
    """With one repeat, each pair of errors is that of some draw of i training and i validation rows."""
    assert_one_draw(student, problem, own_seed)


@points(0.75, examples=2)
@given(st.integers(1, 3), st.integers(5, 9))
def test_alike_rows(student: Student, y: int, y_val: int) -> None:
    """Where all rows are alike, so that the draw can't matter, it is the plain learning curve."""
    function = student.random_learning_curve_errors
    for rows, repeats in [(2, 3), (52, 1)]:
        curves = draws.level(function, [y] * rows, [y_val] * (rows + 1), repeats=repeats, seed=1)
        assert_close(curves, (np.zeros(rows), np.full(rows, (y_val - y) ** 2 / 2)), SOLVER)


@points(1, supporting=True)
def test_repeats_are_averaged(student: Student, seed: int) -> None:
    """Each point is the mean over `repeats` different draws."""
    averaged = draws.averages(student.random_learning_curve_errors, seed)
    require(averaged, "single draws give errors of 0 or 0.5 here, so the mean of many should lie between")


@points(1, supporting=True)
def test_every_row_can_be_drawn(student: Student, seed: int) -> None:
    """Every training row and every validation row can be drawn."""
    row = draws.row_never_drawn(student.random_learning_curve_errors, seed)
    require(row is None, f"the {row} was never drawn, or the validation errors would show it")


@points(0.5, supporting=True)
def test_seed_decides(student: Student, seed: int) -> None:
    """One seed gives one result, 0 included; another seed gives another; and `repeats` is 50 by default."""
    function, y_val = student.random_learning_curve_errors, [1.0, 2, 5, 11, 17, 29]
    arguments = draws.level_arguments([0], y_val)
    for own_seed in (0, seed):
        assert_steady(function, *arguments, repeats=8, seed=own_seed)
    outcomes = {draws.level(function, [0], y_val, repeats=3, seed=seed + step).val_errors.sum() for step in range(8)}
    require(np.ptp(list(outcomes)) > 1, "eight different seeds all gave this")
    explicit = draws.level(function, [0], y_val, repeats=50, seed=seed)
    assert_close(
        draws.level(function, [0], y_val, seed=seed), explicit, Tolerance(1e-3, 1e-5), basis="as at repeats=50"
    )


@points(0.25, supporting=True, examples=1, needs="contract")
@given(curve_problems(rows=3))
def test_integers(student: Student, problem: Any) -> None:
    """Integer input gives the same result, as floats."""
    X, y, X_val, y_val, lam = problem
    alike = [np.repeat(values[:1], 3, axis=0) for values in (X, y, X_val, y[:1] + 3)]
    assert_integers_give_floats(student.random_learning_curve_errors, *alike, lam, repeats=2, seed=1)


@points(0.5, supporting=True, examples=1)
@given(curve_problems(rows=3))
def test_copy_safety(student: Student, problem: Any) -> None:
    """It leaves its arguments alone, and returns new arrays."""
    function = student.random_learning_curve_errors
    function(*problem, repeats=3, seed=1)
    assert_copy_safe(function, *draws.level_arguments([1, 1], [3, 3]), repeats=2, seed=1)


@points(0.25, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for values far above and far below the lesson's."""
    for name, (X, y, X_val, y_val, lam) in extremes.curves(np.random.default_rng(seed)).items():
        for step in range(3):
            curves = assert_one_draw(student, (X, y, X_val[-3:], y_val[-3:], lam), seed + step, f", with {name}")
            is_rounded = all(np.array_equal(curve, np.round(curve, 6)) for curve in curves)
            require(not is_rounded, "That is rounded. Round only what you print.")
    extremes.assert_misses_nothing(
        student.random_learning_curve_errors, np.random.default_rng(seed), repeats=12, seed=seed
    )


@points(0.25, supporting=True, needs="contract")
def test_many_rows_and_repeats(student: Student, seed: int) -> None:
    """It draws as many rows, and repeats as often, as it is asked to."""
    function = student.random_learning_curve_errors
    size = draws.size_not_drawn(function, seed)
    require(size is None, f"no draw of {size} from all the rows of each split gives the errors at that size")
    fewer, more = (draws.level(function, [0], [10, 10.5, 11.3], repeats=repeats, seed=seed) for repeats in (151, 157))
    require(49 < more.val_errors[0] < 65, "every single draw gives a validation error of 50 to 64")
    require(fewer.val_errors[0] != more.val_errors[0], "151 repeats gave just the same")
