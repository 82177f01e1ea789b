from typing import Any

import numpy as np
from hypothesis import given

from grader.engine.checking.asserts import (
    assert_copy_safe,
    assert_integers_give_floats,
    assert_right_at_any_scale,
)
from grader.engine.checking.compare import Tolerance, assert_close
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import oracle, problems
from grader.exercise.strategies import made_by

ENSEMBLES = made_by(problems.ensemble, (2, 5), (2, 4))


def assert_term(student: Student, ensemble: Any, term: str) -> None:
    terms = student.decompose(*ensemble)
    assert_close(getattr(terms, term), oracle.decompose(*ensemble)[terms._fields.index(term)], part=term)


@points(0.75, examples=6)
@given(ENSEMBLES)
def test_error(student: Student, ensemble: Any) -> None:
    """The error is the mean squared difference between observations and predictions, with no half."""
    assert_term(student, ensemble, "error")


@points(0.75, examples=6)
@given(ENSEMBLES)
def test_bias(student: Student, ensemble: Any) -> None:
    """Bias² is the mean squared difference between the mean prediction and the truth."""
    assert_term(student, ensemble, "bias2")


@points(1, examples=6)
@given(ENSEMBLES)
def test_variance(student: Student, ensemble: Any) -> None:
    """The variance is that of the predictions at each test point, averaged over the points."""
    assert_term(student, ensemble, "variance")


@points(0.75, examples=6)
@given(ENSEMBLES)
def test_noise(student: Student, ensemble: Any) -> None:
    """The noise is the mean squared difference between observations and the truth."""
    assert_term(student, ensemble, "noise")


@points(0.25, supporting=True, examples=3)
@given(ENSEMBLES)
def test_terms_add_up(student: Student, ensemble: Any) -> None:
    """Where the noise has mean 0 and is uncorrelated with the predictions, error = bias² + variance + noise."""
    predictions, y_true, noise = ensemble
    error, *terms = student.decompose(np.vstack([predictions] * 2), y_true, y_true + np.vstack([noise, -noise]) / 4)
    assert_close(sum(terms), error, part="bias2 + variance + noise", basis="your error")


@points(0.25, supporting=True, examples=2, needs="contract")
@given(ENSEMBLES)
def test_integers(student: Student, ensemble: Any) -> None:
    """Integer input gives the same result."""
    assert_integers_give_floats(student.decompose, *ensemble)


@points(0.5, supporting=True, examples=2)
@given(ENSEMBLES)
def test_copy_safety(student: Student, ensemble: Any) -> None:
    """It leaves its arguments alone, and gives the same answer twice."""
    assert_copy_safe(student.decompose, *ensemble)


@points(0.25, published=True, needs="contract")
def test_published_figures(student: Student) -> None:
    """On the lesson's example, 8.5 = 5 + 2.5 + 1."""
    predictions, y_observed = np.repeat([[1.0, 4], [3, 8]], 2, axis=0), np.tile([[2.0, 4], [0, 2]], (2, 1))
    assert_close(student.decompose(predictions, np.array([1.0, 3]), y_observed), (8.5, 5, 2.5, 1))


@points(0.5, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)

    def ensemble(sets: int = 4, points: int = 3, unit: float = 1, centre: float = 0) -> Any:
        return tuple(rng.normal(centre, unit, shape) for shape in [(sets, points), (points,), (sets, points)])

    cases = {
        "1,200 training sets": ensemble(sets=1200),
        "1,200 test points": ensemble(points=1200),
        "one training set": ensemble(sets=1),
        "one test point": ensemble(points=1),
        "large values": ensemble(unit=1e9),
        "values close together": ensemble(centre=300),
        "small values": ensemble(unit=1e-7),
    }
    assert_right_at_any_scale(student.decompose, cases, Tolerance(1e-4, 1e-4))
