from typing import Any

import numpy as np
from hypothesis import given

from grader.engine.checking.asserts import assert_copy_safe, assert_right
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import accuracies, data, extremes, problems
from grader.exercise.strategies import made_by

PROBLEMS = made_by(problems.strength_problem, (3, 4))


@points(1.5, examples=2)
@given(PROBLEMS)
def test_each_fold(student: Student, problem: Any) -> None:
    """Each score is the accuracy of a scaler and a model fitted with that C inside one stratified fold."""
    assert_right(student.validation_curve_scores, *problem)


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """On the tumours, C = 0.001 underfits, C = 100 overfits, and validation accuracy peaks at 0.9781 between."""
    accuracies.assert_published(accuracies.on_the_tumours(student.validation_curve_scores, data.CS), data.ACCURACY_BY_C)


@points(0.25, supporting=True, examples=1)
@given(PROBLEMS)
def test_copy_safety(student: Student, problem: Any) -> None:
    """It leaves its arguments alone, returns new arrays, and gives the same answer twice."""
    assert_copy_safe(student.validation_curve_scores, *problem)


@points(0.25, supporting=True, needs="contract")
def test_extremes(student: Student) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    sets = extremes.labelled()
    cases = [(*sets["large"], [1e-4], 2), (*sets["twins"], [3000.0], 2), (*sets["small"], [1.0], 30)]
    cases += [(*sets["small"], np.geomspace(3, 0.01, 20).tolist(), 2)]
    accuracies.assert_cases(student.validation_curve_scores, cases)
