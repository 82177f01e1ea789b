from collections.abc import Sequence
from itertools import combinations
from typing import cast

import numpy as np
from hypothesis import given
from numpy.random import Generator

from grader.authoring import (
    Student,
    assert_close,
    assert_copy_safe,
    assert_right,
    assert_right_at_any_scale,
    made_by,
    mistake,
    points,
    question,
    translatable,
)

from .. import data, oracle
from ..helpers import extremes, hints, problems, steps, wrong
from ..helpers.problems import Array, Sweep, first
from ..helpers.wrong import Model

LESSON = r"""
Choose by the validation cost. The training cost is no guide: it always favours the smallest lambda.

At degree 8, on the grid of lambdas from 0 to 10, expect 0.3 by the headline convention and 3 by the textbook's.
"""


_TRIOS = np.array(list(combinations(range(10), 3)))


def contest(rng: Generator, penalized: bool) -> Sweep:
    """A sweep whose clear winner is the middle lambda, which the other validation cost would not pick."""
    candidates = np.array([0, 0.5, 1, 2, 3, 5, 8, 12, 20, 50])

    def make() -> Sweep | None:
        X, y, X_val, _ = problems.splits(rng, 3, 2, 0)
        thetas = np.linalg.solve(X.T @ X + candidates[:, None, None] * np.diag([0, 1]), (X.T @ y * 3)[None, :, None])[
            ..., 0
        ]
        # The validation set follows a shrunken fit, so that too little shrinking loses as well as too much.
        y_val = np.round(X_val @ thetas[rng.integers(3, 8)]) + 0.0
        errors = np.square(thetas @ X_val.T - y_val).mean(axis=1) / 2
        costs = errors + candidates * thetas[:, 1] ** 2 / (2 * len(y_val))
        own, other = (costs, errors) if penalized else (errors, costs)
        trios = _TRIOS[(own[_TRIOS[:, [0, 2]]].min(axis=1) > 1.1 * own[_TRIOS[:, 1]] + 0.1)]
        trios = trios[other[trios[:, [0, 2]]].min(axis=1) < 0.9 * other[trios[:, 1]] - 0.05]
        return (
            Sweep(X, 3 * y, X_val, y_val, rng.permutation(candidates[rng.choice(trios)]).tolist())
            if len(trios)
            else None
        )

    return cast(Sweep, first(make, lambda made: made is not None))


@question(
    points=4,
    lesson=LESSON,
    returns="number",
    probes=lambda rng: [(*contest(rng, flag), flag) for flag in (True, False) * 4],
    builds_on=["lambda_curve_errors"],
    may_call=["holdout_error"],
    steps=steps.of_best_lambda,
)
def best_lambda(
    X: Array, y: Array, X_val: Array, y_val: Array, lambdas: Sequence[float], penalized: bool = True
) -> float:
    """Return the lambda (not its index) with the lowest validation cost. Ties go to the first.

    The arguments are those of lambda_curve_errors.
    """
    return min(lambdas, key=lambda lam: oracle.holdout_error(X, y, X_val, y_val, lam, penalized))


def chosen_from(curves: Model = oracle.lambda_curve_errors, side: int = 1) -> Model:
    return lambda **given: given["lambdas"][np.argmin(curves(**given)[side])]


penalty_in_error = hints.PENALTY_IN_ERROR(chosen_from(wrong.lambda_curve(wrong.holdout(penalised=True))))
penalty_missing = hints.NEVER_PENALIZED(chosen_from(wrong.lambda_curve(wrong.holdout(penalised=False))))
selected_on_training = mistake(
    "selected-on-training",
    "The smallest lambda is always chosen, as it would be by the training cost. Which costs should be compared, "
    "and on which split?",
)(chosen_from(side=0))
index_returned = hints.INDEX_RETURNED(lambda **given: np.argmin(oracle.lambda_curve_errors(**given)[1]))


def assert_picks_well(student: Student, sweep: Sweep, scale: float, **options: bool) -> None:
    """The sweep is also tried with other lambdas, in other places, at another scale, so that nothing fixed passes."""
    assert_right(student.best_lambda, *sweep, **options)
    nudged = [lam + 0.01 for lam in np.roll(sweep.lambdas, 1).tolist()]
    assert_right(student.best_lambda, sweep.X, sweep.y * scale, sweep.X_val, sweep.y_val * scale, nudged, **options)


@points(1, examples=3)
@given(made_by(contest, True))
def test_lowest_figure(student: Student, sweep: Sweep) -> None:
    """It should return the lambda with the lowest validation cost, penalty included."""
    assert_picks_well(student, sweep, scale=20)


@points(1, examples=3)
@given(made_by(contest, False))
def test_lowest_error(student: Student, sweep: Sweep) -> None:
    """With penalized=False, it should return the lambda with the lowest validation error."""
    assert_picks_well(student, sweep, scale=1 / 8, penalized=False)


@points(0.5, published=True)
def test_published_figure(student: Student) -> None:
    """At degree 8, with each split scaled by itself, the best lambda should be 0.3."""
    assert_close(student.best_lambda(*data.degree8("train"), *data.degree8("validation"), data.LAMBDAS), 0.3)


@points(0.25, supporting=True)
def test_other_conventions(student: Student) -> None:
    """The other three rows of the lesson's table should give 0.3, 1 and 3."""
    for penalized, scaled_by, best in [(True, "train", 0.3), (False, None, 1), (False, "train", 3)]:
        splits = *data.degree8("train"), *data.degree8("validation", scaled_by)
        assert_close(student.best_lambda(*splits, data.LAMBDAS, penalized=penalized), best)


@points(0.25, supporting=True)
def test_ties(student: Student) -> None:
    """Where lambdas tie, the first should win."""
    y, lambdas = np.array([1.0, 3.0]), [2.0, 5.0, 1.0]
    try:
        # With no weights to shrink, lambda changes nothing, down to the last digit.
        chosen = student.best_lambda(np.ones((2, 1)), y, np.ones((2, 1)), y + 1, lambdas)
    except AssertionError:  # scikit-learn insists on a feature
        X = oracle.poly_features(y, 1)
        chosen = student.best_lambda(X, 0 * y, X, y, lambdas)
    assert_close(chosen, lambdas[0])


@points(0.5, supporting=True, examples=1)
@given(made_by(contest, True))
def test_copy_safety(student: Student, sweep: Sweep) -> None:
    """It should leave its arguments unchanged, and give the same answer twice."""
    assert_copy_safe(student.best_lambda, *sweep)


@points(0.5, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should pick the winner of a close contest, for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)
    cases = {name: extremes.close_contest(rng, problem) for name, problem in extremes.fits(rng).items()}
    cases[translatable("210 lambdas")] = extremes.close_contest(rng, (*extremes.splits(rng), 4.0), rivals=207)
    (X, y), (X_val, y_val) = data.degree8("train"), data.degree8("validation", "train")
    cases[translatable("lambdas that are integers")] = X, y / 10, X_val, y_val / 10, [10, 3, 100]
    assert_right_at_any_scale(student.best_lambda, cases, penalized=False)
