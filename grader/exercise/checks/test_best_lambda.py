import numpy as np
from hypothesis import given

from grader.engine.checking.asserts import assert_copy_safe, assert_right, assert_right_at_any_scale
from grader.engine.checking.compare import assert_close
from grader.engine.checking.failure import Failure
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import data, extremes, oracle, problems
from grader.exercise.problems import Sweep
from grader.exercise.strategies import made_by


def assert_picks_well(student: Student, sweep: Sweep, scale: float, **options: bool) -> None:
    """The sweep is also tried with other lambdas, in other places, at another scale, so that nothing fixed passes."""
    assert_right(student.best_lambda, *sweep, **options)
    nudged = [lam + 0.01 for lam in np.roll(sweep.lambdas, 1).tolist()]
    assert_right(student.best_lambda, sweep.X, sweep.y * scale, sweep.X_val, sweep.y_val * scale, nudged, **options)


@points(1, examples=3)
@given(made_by(problems.contest, True))
def test_lowest_figure(student: Student, sweep: Sweep) -> None:
    """It returns the lambda with the lowest regularised validation cost."""
    assert_picks_well(student, sweep, scale=20)


@points(1, examples=3)
@given(made_by(problems.contest, False))
def test_lowest_error(student: Student, sweep: Sweep) -> None:
    """With penalized=False, it returns the lambda with the lowest validation error."""
    assert_picks_well(student, sweep, scale=1 / 8, penalized=False)


@points(0.5, published=True)
def test_published_figure(student: Student) -> None:
    """At degree 8, with each split scaled by itself, the best lambda is 0.3."""
    assert_close(student.best_lambda(*data.degree8("train"), *data.degree8("validation"), data.LAMBDAS), 0.3)


@points(0.25, supporting=True)
def test_other_conventions(student: Student) -> None:
    """The lesson's other three ways give 0.3, 1 and the textbook's 3."""
    for penalized, scaled_by, best in [(True, "train", 0.3), (False, None, 1), (False, "train", 3)]:
        splits = *data.degree8("train"), *data.degree8("validation", scaled_by)
        assert_close(student.best_lambda(*splits, data.LAMBDAS, penalized=penalized), best)


@points(0.25, supporting=True)
def test_ties(student: Student) -> None:
    """Where lambdas tie, the first wins."""
    y, lambdas = np.array([1.0, 3.0]), [2.0, 5.0, 1.0]
    try:
        # With no weights to shrink, lambda changes nothing, down to the last digit.
        chosen = student.best_lambda(np.ones((2, 1)), y, np.ones((2, 1)), y + 1, lambdas)
    except Failure:  # scikit-learn insists on a feature
        X = oracle.poly_features(y, 1)
        chosen = student.best_lambda(X, 0 * y, X, y, lambdas)
    assert_close(chosen, lambdas[0])


@points(0.5, supporting=True, examples=1)
@given(made_by(problems.contest, True))
def test_copy_safety(student: Student, sweep: Sweep) -> None:
    """It leaves its arguments alone, and gives the same answer twice."""
    assert_copy_safe(student.best_lambda, *sweep)


@points(0.5, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It tells close rivals apart, for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)
    cases = {name: extremes.close_contest(rng, problem) for name, problem in extremes.fits(rng).items()}
    cases["35 lambdas"] = extremes.close_contest(rng, (*extremes.splits(rng), 4.0), rivals=33)
    assert_right_at_any_scale(student.best_lambda, cases, penalized=False)
