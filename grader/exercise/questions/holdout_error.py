from itertools import product

import numpy as np
from hypothesis import given

from grader.authoring import (
    Student,
    assert_close,
    assert_copy_safe,
    assert_right,
    assert_right_at_any_scale,
    made_by,
    points,
    question,
)

from .. import data, oracle
from ..helpers import extremes, hints, problems, steps, wrong
from ..helpers.digits import assert_misses_nothing
from ..helpers.integers import SLOPED, assert_integers_mix
from ..helpers.problems import Array
from ..helpers.strategies import PENALTIES
from ..helpers.tolerances import EASY, PUBLISHED, SOLVER

LESSON = r"""
The winner's validation cost flatters it, since it won by being lowest there. For a fair estimate, train on the
training set and measure on the test set, which has had no say in any choice.

At lambda 0.3, by the headline convention, expect 8.58, or 8.92 with `ddof=0`.
"""


@question(
    points=4,
    lesson=LESSON,
    returns="number",
    probes=lambda rng: [(*problems.splits(rng, 5, 3, 0), lam, flag) for lam in (2, 7) for flag in (True, False)],
    tolerance=SOLVER,
    builds_on=["train"],
    may_call=["lambda_curve_errors"],
    steps=steps.of_holdout_error,
)
def holdout_error(X: Array, y: Array, X_test: Array, y_test: Array, lam: float, penalized: bool = True) -> float:
    """Return the test-set cost, a float, of the model trained on X and y with lam.

    The cost is measured at lam or, if penalized is False, at lam=0. Training uses lam either way.
    """
    return oracle.holdout_error(X, y, X_test, y_test, lam, penalized)


penalty_in_error = hints.PENALTY_IN_ERROR(wrong.holdout(penalised=True))
penalty_missing = hints.NEVER_PENALIZED(wrong.holdout(penalised=False))
lambda_ignored = hints.LAMBDA_IGNORED(*map(wrong.holdout, wrong.FIXED_LAMBDAS))
fitted_on_test = hints.FITTED_ON_TEST(wrong.holdout(fitted_on="test"), wrong.holdout(fitted_on="both"))


SPLITS = made_by(problems.splits, (3, 6), (2, 3), 1)


@points(1, examples=6)
@given(SPLITS, PENALTIES)
def test_regularised_figure(student: Student, splits: problems.Splits, lam: float) -> None:
    """It should be the cost on the test set, penalty included, of the model trained on the training set."""
    assert_right(student.holdout_error, *splits, lam)


@points(1, examples=6)
@given(SPLITS, PENALTIES)
def test_error_alone(student: Student, splits: problems.Splits, lam: float) -> None:
    """With penalized=False, it should still train with lam, and leave the penalty out only when measuring."""
    assert_right(student.holdout_error, *splits, lam, penalized=False)


@points(0.5, published=True)
def test_published_figures(student: Student) -> None:
    """At degree 8 it should be 8.58 at lambda 0.3, and 3.86 at lambda 3 by the textbook's convention."""
    training = data.degree8("train")
    assert_close(student.holdout_error(*training, *data.degree8("test"), 0.3), 8.5822, PUBLISHED)
    assert_close(
        student.holdout_error(*training, *data.degree8("test", "train"), 3, penalized=False), 3.8599, PUBLISHED
    )


@points(0.25, published=True)
def test_published_sweeps(student: Student) -> None:
    """It should give the lesson's other test costs at degree 8, from lambda 0.1 up."""
    for penalized, scaled_by, lam in product([True, False], [None, "train"], data.STABLE_LAMBDAS):
        arguments = *data.degree8("train"), *data.degree8("test", scaled_by), lam
        figure = student.holdout_error(*arguments, penalized=penalized)
        assert_close(figure, oracle.holdout_error(*arguments, penalized), PUBLISHED)


@points(0.25, supporting=True, needs="contract")
def test_integers(student: Student) -> None:
    """Integer input should give the same result as floats do."""
    assert_integers_mix(student.holdout_error, *SLOPED, 2.0)


@points(0.5, supporting=True, examples=1)
@given(SPLITS)
def test_copy_safety(student: Student, splits: problems.Splits) -> None:
    """It should leave its arguments unchanged, and give the same answer twice."""
    assert_copy_safe(student.holdout_error, *splits, 2.0)


@points(0.5, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    cases = extremes.fits(np.random.default_rng(seed))
    for penalized in (True, False):
        assert_right_at_any_scale(student.holdout_error, cases, EASY, penalized=penalized)
    assert_misses_nothing(student.holdout_error, np.random.default_rng(seed))
