from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import given

from grader.authoring import (
    Between,
    Figure,
    Student,
    assert_close,
    assert_copy_safe,
    assert_right,
    figures,
    made_by,
    points,
    question,
    tr,
    translatable,
)

from .. import data
from ..helpers import accuracies, extremes, hints, problems, wrong
from ..helpers.classifier import UNSTANDARDISED, Classifier, both_solvers
from ..helpers.problems import Array

LESSON = r"""
Score the model with $C = 1$ as its training set grows. The sizes are scikit-learn's: each fraction is multiplied by the
number of training rows in a fold (the first fold, where they differ) and rounded down. In every fold the model is
fitted to that many of the first training rows, and scored on those rows and on the whole held-out fold.

For ten fractions from 0.1 to 1, expect sizes from 40 to 409 and a mean validation accuracy that climbs to about 0.98.

<!-- answer -->

```python
@demo
def show_classifier_learning_curve():
    sizes, training, validation = learning_curve_scores(*cancer_data(), np.linspace(0.1, 1, 10))
    peak = np.mean(np.asarray(validation, float), axis=1).max()
    print(f"Highest validation accuracy by size: {peak:.2f} (expect 0.98)")
    (axes,) = new_plots([tr("Learning curve of the classifier, C = 1")], tr("Training rows"), tr("Accuracy"))
    draw_scores(axes, as_flat(sizes), training=training, validation=validation)
```

![Accuracy against training rows, with the spread over the folds shaded. Validation (orange) climbs towards training
(blue).](plots/show_classifier_learning_curve.png)
"""


@question(
    points=3,
    lesson=LESSON,
    returns={"sizes": "vector", "train_scores": "matrix", "val_scores": "matrix"},
    probes=lambda rng: [problems.size_problem(rng, 3)],
    also_right=[Classifier(penalises_intercept=False).learning_curve_scores],
)
def learning_curve_scores(X: Array, y: Array, train_sizes: Sequence[float], cv: int = 10) -> tuple[Between, ...]:
    """Return (sizes, train_scores, val_scores): the classifier's accuracy at C=1 as its training set grows.

    X has no column of ones and y holds 0s and 1s. train_sizes are fractions of a fold's training rows,
    and sizes holds the row counts that they come to. Both score arrays are (len(sizes), cv).
    """
    return Classifier(penalises_intercept=True).learning_curve_scores(X, y, train_sizes, cv)


curves_swapped = hints.CURVES_SWAPPED(*(wrong.swapped(each.learning_curve_scores) for each in both_solvers()))
scaler_leak = hints.SCALER_LEAK(*(each.learning_curve_scores for each in both_solvers("all rows")))
not_scaled = hints.NOT_SCALED(*(each.learning_curve_scores for each in UNSTANDARDISED))
not_accuracy = hints.NOT_ACCURACY.when(accuracies.are_other_scores)


PROBLEMS = made_by(problems.size_problem, (3, 4))


@points(1.5, examples=2)
@given(PROBLEMS)
def test_each_fold(student: Student, problem: Any) -> None:
    """Each score should be the accuracy of a scaler and a logistic regression, fitted to a fold's first rows."""
    assert_right(student.learning_curve_scores, *problem)


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """On the tumour data, validation accuracy should climb to about 0.98 at 327 rows."""
    sizes, *scores = accuracies.on_the_tumours(student.learning_curve_scores, data.SIZES)
    assert_close(sizes, data.ROWS, part="sizes")
    accuracies.assert_published(scores, data.ACCURACY_BY_SIZE)


@points(0.25, supporting=True, examples=1)
@given(PROBLEMS)
def test_copy_safety(student: Student, problem: Any) -> None:
    """It should leave its arguments unchanged, return new arrays, and give the same answer twice."""
    assert_copy_safe(student.learning_curve_scores, *problem)


@points(0.25, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    sets = extremes.labelled()
    cases = {
        translatable("1,400 rows and 95 large features"): (*sets["large"], np.array([0.03, 0.90144]), 2),
        translatable("30 folds"): (*sets["small"], np.array([1.0]), 30),
        translatable("30 sizes"): (*sets["small"], np.linspace(0.3, 1, 30), 2),
    }
    accuracies.assert_cases(student.learning_curve_scores, cases)


@figures
def accuracy(student: Student) -> list[Figure]:
    return [
        accuracies.drawn(
            student.learning_curve_scores, data.SIZES, tr("Training rows"), data.ROWS, data.ACCURACY_BY_SIZE
        )
    ]
