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
from grader.exercise.problems import Sweep
from grader.exercise.roles import EASY, PUBLISHED
from grader.exercise.strategies import sweeps


def on_degree_8(student: Student, scaled_by: str | None = None, **options: bool) -> Any:
    function = student.lambda_curve_errors
    splits = *data.degree8("train"), *data.degree8("validation", scaled_by)
    call = function.call(function.named(*splits, data.LAMBDAS, **options))
    expected = oracle.lambda_curve_errors(**call.arguments)
    for curve in expected:
        curve[np.less(call.arguments["lambdas"], data.STABLE_LAMBDAS[0])] = np.nan
    assert_close(call.value, expected, PUBLISHED)
    return call.value


@points(2, examples=6)
@given(sweeps())
def test_each_lambda(student: Student, sweep: Sweep) -> None:
    """For each lambda, it has the figures of the model trained with that lambda."""
    assert_right(student.lambda_curve_errors, *sweep)


@points(2, examples=5, needs="penalized")
@given(sweeps())
def test_error_alone(student: Student, sweep: Sweep) -> None:
    """With penalized=False, the figures leave out the penalty."""
    assert_right(student.lambda_curve_errors, *sweep, penalized=False)


@points(0.5, supporting=True, examples=1, needs="lambdas")
@given(sweeps())
def test_order_is_kept(student: Student, sweep: Sweep) -> None:
    """The lambdas may come in any order, and more than once."""
    assert_right(student.lambda_curve_errors, *sweep._replace(lambdas=[5.0, 0.0, 5.0, 1.0]))


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """At degree 8 the figures are the published ones, such as a validation cost of 6.6423 at lambda 0.3."""
    on_degree_8(student)
    if "penalized" not in student.lambda_curve_errors.binding.lacks:
        on_degree_8(student, "train")
        on_degree_8(student, penalized=False)


@points(0.5, published=True, needs="penalized")
def test_u_shape(student: Student) -> None:
    """Scaled by the training set, the validation error falls to 3.8229 at lambda 3, and rises again."""
    validation = on_degree_8(student, "train", penalized=False).val_figures
    require(min(validation[0], validation[-1]) > validation[-2], "is not lower at lambda 3 than at both ends")


@points(0.5, supporting=True, examples=1, needs="contract")
@given(sweeps())
def test_integers(student: Student, sweep: Sweep) -> None:
    """Integer input gives the same result, as floats."""
    assert_integers_give_floats(student.lambda_curve_errors, *sweep._replace(lambdas=[1.0, 4.0]))


@points(1, supporting=True, examples=1)
@given(sweeps())
def test_copy_safety(student: Student, sweep: Sweep) -> None:
    """It leaves its arguments alone, returns new arrays, and gives the same answer twice."""
    assert_copy_safe(student.lambda_curve_errors, *sweep._replace(lambdas=[5.0, 0.5]))


@points(0.5, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)
    cases = {name: (*splits, [lam]) for name, (*splits, lam) in extremes.fits(rng).items()}
    cases["35 lambdas"] = *extremes.splits(rng), rng.permutation(np.geomspace(0.1, 100, 35)).tolist()
    for penalized in (True, False):
        assert_right_at_any_scale(student.lambda_curve_errors, cases, EASY, penalized=penalized)
    extremes.assert_misses_nothing(student.lambda_curve_errors, np.random.default_rng(seed))
