from typing import Any

import numpy as np
from hypothesis import given

from grader.checking.asserts import assert_copy_safe, assert_right
from grader.checking.compare import assert_close
from grader.checking.marks import points
from grader.checking.student import Student
from grader.exercise import data, problems
from grader.exercise.strategies import made_by

CONTESTS = made_by(problems.scoreboard, (3, 5), (2, 4))


@points(1, examples=8)
@given(CONTESTS)
def test_highest_mean(student: Student, contest: Any) -> None:
    """It returns the setting whose mean score over the folds is highest."""
    settings, scores = contest
    assert_right(student.best_setting, settings, scores)
    assert_right(student.best_setting, settings, np.roll(scores, 1, axis=0))


@points(0.5, supporting=True)
def test_ties(student: Student) -> None:
    """Means within 1e-9 of the highest tie with it, and the first of them wins."""
    for lead in (0, 1e-12, 5e-10, 3e-9, 1e-6):
        scores = np.array([[0.5, 0.5], [0.75, 0.75], [0.75 + lead] * 2, [0.75, 0.75]])
        assert_right(student.best_setting, [3.0, 1.0, 10.0, 0.1], scores)


@points(0.25, published=True)
def test_published_figure(student: Student) -> None:
    """With liblinear's mean accuracies on the tumours, C = 0.1 ties with C = 1 and wins."""
    means = np.array([0.9519, 0.9781, 0.9781, 0.9628])
    assert_close(student.best_setting(data.CS, np.column_stack([means, means])), 0.1)


@points(0.25, supporting=True, examples=2)
@given(CONTESTS)
def test_copy_safety(student: Student, contest: Any) -> None:
    """It leaves its arguments alone, and gives the same answer twice."""
    assert_copy_safe(student.best_setting, *contest)
