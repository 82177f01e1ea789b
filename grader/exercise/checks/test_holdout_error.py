from itertools import product

import numpy as np
from hypothesis import given

from grader.engine.checking.asserts import (
    assert_copy_safe,
    assert_integers_give_floats,
    assert_right,
    assert_right_at_any_scale,
)
from grader.engine.checking.compare import assert_close
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import data, extremes, oracle, problems
from grader.exercise.roles import EASY, PUBLISHED
from grader.exercise.strategies import PENALTIES, made_by

SPLITS = made_by(problems.splits, (3, 6), (2, 3), 1)


@points(1, examples=6)
@given(SPLITS, PENALTIES)
def test_regularised_figure(student: Student, splits: problems.Splits, lam: float) -> None:
    """It is the regularised figure, on the test set, of the model fitted to the training set."""
    assert_right(student.holdout_error, *splits, lam)


@points(1, examples=6)
@given(SPLITS, PENALTIES)
def test_error_alone(student: Student, splits: problems.Splits, lam: float) -> None:
    """With penalized=False, it leaves out the penalty."""
    assert_right(student.holdout_error, *splits, lam, penalized=False)


@points(0.75, published=True)
def test_published_figures(student: Student) -> None:
    """At degree 8 it is 8.5822 at lambda 0.3, and the textbook's error is 3.8599 at lambda 3."""
    for penalized, scaled_by, lam in product([True, False], [None, "train"], data.STABLE_LAMBDAS):
        arguments = *data.degree8("train"), *data.degree8("test", scaled_by), lam
        figure = student.holdout_error(*arguments, penalized=penalized)
        assert_close(figure, oracle.holdout_error(*arguments, penalized), PUBLISHED)


@points(0.25, supporting=True, examples=1, needs="contract")
@given(SPLITS)
def test_integers(student: Student, splits: problems.Splits) -> None:
    """Integer input gives the same result."""
    assert_integers_give_floats(student.holdout_error, *splits, 2.0)


@points(0.5, supporting=True, examples=1)
@given(SPLITS)
def test_copy_safety(student: Student, splits: problems.Splits) -> None:
    """It leaves its arguments alone, and gives the same answer twice."""
    assert_copy_safe(student.holdout_error, *splits, 2.0)


@points(0.5, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    cases = extremes.fits(np.random.default_rng(seed))
    for penalized in (True, False):
        assert_right_at_any_scale(student.holdout_error, cases, EASY, penalized=penalized)
    extremes.assert_misses_nothing(student.holdout_error, np.random.default_rng(seed))
