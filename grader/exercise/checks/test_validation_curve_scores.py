from typing import Any

import numpy as np
from hypothesis import given

from grader.checking.asserts import assert_copy_safe, assert_right, require
from grader.checking.compare import Tolerance, assert_close
from grader.checking.marks import points
from grader.checking.student import Student
from grader.exercise import data, problems
from grader.exercise.strategies import made_by

PROBLEMS = made_by(problems.strength_problem, (3, 4))


@points(1.75, examples=2)
@given(PROBLEMS)
def test_each_fold(student: Student, problem: Any) -> None:
    """Each score is the accuracy of a scaler and a model fitted with that C inside one stratified fold."""
    assert_right(student.validation_curve_scores, *problem)


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """On the tumours, C = 0.001 underfits, C = 100 overfits, and validation accuracy peaks at 0.9781 between."""
    training, validation = student.validation_curve_scores(*data.tumours(), data.CS)
    assert_close((training, validation), (np.full((4, 10), np.nan),) * 2)
    means, fitted = validation.mean(axis=1), training.mean(axis=1)
    assert_close(means.max(), 0.9781, Tolerance(0, 0.005), "the highest mean validation accuracy")
    require(max(means[0], means[-1]) < means.max() and fitted[0] < fitted[2] < fitted[-1], "does not have that shape")


@points(0.25, supporting=True, examples=1)
@given(PROBLEMS)
def test_copy_safety(student: Student, problem: Any) -> None:
    """It leaves its arguments alone, returns new arrays, and gives the same answer twice."""
    assert_copy_safe(student.validation_curve_scores, *problem)
