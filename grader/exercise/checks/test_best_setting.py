from typing import Any

import numpy as np
from hypothesis import given

from grader.engine.checking.asserts import assert_copy_safe, assert_right, assert_right_at_any_scale
from grader.engine.checking.compare import assert_close
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import data, problems
from grader.exercise.strategies import made_by

CONTESTS = made_by(problems.scoreboard, (3, 5), (2, 4))


@points(0.75, examples=8)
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
    # Each of these ties with its neighbour, but only some tie with the highest.
    for leads in ([0, 0.6, 1.2, 0.1], [0, 0.7, 1.4, 2.1], [0, 1.3, 2, 2.6]):
        scores = 0.75 + 1e-9 * np.column_stack([leads, leads])
        assert_right(student.best_setting, [3.0, 1.0, 10.0, 0.1], scores)


@points(0.25, published=True)
def test_published_figures(student: Student) -> None:
    """With liblinear's mean accuracies on the tumours, 327 rows win, and C = 0.1 ties with C = 1 and wins."""
    for settings, means, best in [(data.ROWS, data.ACCURACY_BY_SIZE, 327), (data.CS, data.ACCURACY_BY_C, 0.1)]:
        assert_close(student.best_setting(settings, np.column_stack([means["liblinear"][1]] * 2)), best)


@points(0.25, supporting=True, examples=2)
@given(CONTESTS)
def test_copy_safety(student: Student, contest: Any) -> None:
    """It leaves its arguments alone, and gives the same answer twice."""
    assert_copy_safe(student.best_setting, *contest)


@points(0.25, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)
    # The last setting wins, by its last fold alone.
    scores = np.tile(rng.uniform(0.1, 0.3, 35), (40, 1)) - rng.uniform(0, 1e-3, (40, 1))
    scores[-1, -1] += 0.1
    settings = np.geomspace(1.1e-5, 1.1e5, 40).tolist()
    cases = {"40 settings and 35 folds": (settings, scores), "a small setting": (settings[::-1], scores)}
    assert_right_at_any_scale(student.best_setting, cases | {"one setting and one fold": ([2.0], np.zeros((1, 1)))})
