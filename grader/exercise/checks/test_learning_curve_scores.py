from typing import Any

import numpy as np
from hypothesis import given

from grader.engine.checking.asserts import assert_copy_safe, assert_right
from grader.engine.checking.compare import assert_close
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import accuracies, data, extremes, problems
from grader.exercise.strategies import made_by

PROBLEMS = made_by(problems.size_problem, (3, 4))


@points(1.5, examples=2)
@given(PROBLEMS)
def test_each_fold(student: Student, problem: Any) -> None:
    """Each score is the accuracy of a scaler and a model fitted to the first rows of one stratified fold."""
    assert_right(student.learning_curve_scores, *problem)


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """On the tumours, validation accuracy climbs to about 0.98 at 327 rows."""
    sizes, *scores = accuracies.on_the_tumours(student.learning_curve_scores, data.SIZES)
    assert_close(sizes, data.ROWS, part="sizes")
    accuracies.assert_published(scores, data.ACCURACY_BY_SIZE)


@points(0.25, supporting=True, examples=1)
@given(PROBLEMS)
def test_copy_safety(student: Student, problem: Any) -> None:
    """It leaves its arguments alone, returns new arrays, and gives the same answer twice."""
    assert_copy_safe(student.learning_curve_scores, *problem)


@points(0.25, supporting=True, needs="contract")
def test_extremes(student: Student) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    sets = extremes.labelled()
    cases = [(*sets["large"], np.array([0.03, 0.90144]), 2), (*sets["small"], np.array([1.0]), 30)]
    accuracies.assert_cases(student.learning_curve_scores, [*cases, (*sets["small"], np.linspace(0.3, 1, 30), 2)])
