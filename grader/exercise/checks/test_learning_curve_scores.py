from typing import Any

import numpy as np
from hypothesis import given

from grader.checking.asserts import assert_copy_safe, assert_right, require
from grader.checking.compare import Tolerance, assert_close
from grader.checking.marks import points
from grader.checking.student import Student
from grader.exercise import data, problems
from grader.exercise.strategies import made_by

PROBLEMS = made_by(problems.size_problem, (3, 4))


@points(1.75, examples=2)
@given(PROBLEMS)
def test_each_fold(student: Student, problem: Any) -> None:
    """Each score is the accuracy of a scaler and a model fitted to the first rows of one stratified fold."""
    assert_right(student.learning_curve_scores, *problem)


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """On the tumours, validation accuracy climbs to about 0.98 at 327 rows, and stays below training's."""
    sizes, training, validation = student.learning_curve_scores(*data.tumours(), data.SIZES)
    assert_close(sizes, [40, 163, 327, 409], part="sizes")
    assert_close((training, validation), (np.full((4, 10), np.nan),) * 2)
    means = validation.mean(axis=1)
    assert_close(means[2], 0.9802, Tolerance(0, 0.005), "the mean validation accuracy at 327 rows")
    require(means[0] < means[-1] < training[-1].mean(), "does not have that shape")


@points(0.25, supporting=True, examples=1)
@given(PROBLEMS)
def test_copy_safety(student: Student, problem: Any) -> None:
    """It leaves its arguments alone, returns new arrays, and gives the same answer twice."""
    assert_copy_safe(student.learning_curve_scores, *problem)
