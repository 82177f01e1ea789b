from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import given

from grader.authoring import (
    Between,
    Figure,
    Student,
    assert_copy_safe,
    assert_right,
    figures,
    made_by,
    mistake,
    points,
    question,
    translatable,
)

from .. import data
from ..helpers import accuracies, extremes, hints, problems, wrong
from ..helpers.classifier import UNSTANDARDISED, Classifier, both_solvers
from ..helpers.problems import Array

LESSON = r"""
Score the same model for each $C$, with all of each fold's training rows. In a pipeline, a parameter is named by its
step and its own name with two underscores between them, such as `"kneighborsclassifier__n_neighbors"` in the
example above. A pipeline's `get_params()` lists the names.

For $C$ from 0.001 to 100, expect underfitting on the left, overfitting on the right and a peak of about 0.98 between.

<!-- answer -->

```python
C_GRID = (0.001, 0.01, 0.1, 1, 10, 100)


@demo
def show_classifier_validation_curve():
    training, validation = validation_curve_scores(*cancer_data(), C_GRID)
    peak = np.mean(np.asarray(validation, float), axis=1).max()
    print(f"Highest validation accuracy by C: {peak:.2f} (expect 0.98)")
    title = tr("Validation curve of the classifier")
    (axes,) = new_plots([title], tr("C (larger is a weaker penalty)"), tr("Accuracy"))
    draw_scores(axes, C_GRID, training=training, validation=validation)
    axes.set_xscale("log")
```

![Accuracy against C. Training (blue) keeps rising, and validation (orange) peaks. With no penalty on the intercept,
both start lower.](plots/show_classifier_validation_curve.png)
"""


@question(
    points=3,
    lesson=LESSON,
    returns={"train_scores": "matrix", "val_scores": "matrix"},
    probes=lambda rng: [problems.strength_problem(rng, 3)],
    also_right=[Classifier(penalises_intercept=False).validation_curve_scores],
)
def validation_curve_scores(X: Array, y: Array, Cs: Sequence[float], cv: int = 10) -> tuple[Between, ...]:
    """Return (train_scores, val_scores): the classifier's accuracy for each of Cs, each (len(Cs), cv).

    X has no column of ones and y holds 0s and 1s.
    """
    return Classifier(penalises_intercept=True).validation_curve_scores(X, y, Cs, cv)


curves_swapped = hints.CURVES_SWAPPED(*(wrong.swapped(each.validation_curve_scores) for each in both_solvers()))
scaler_leak = hints.SCALER_LEAK(*(each.validation_curve_scores for each in both_solvers("all rows")))
not_scaled = hints.NOT_SCALED(*(each.validation_curve_scores for each in UNSTANDARDISED))
not_accuracy = hints.NOT_ACCURACY.when(accuracies.are_other_scores)
c_inverted = mistake(
    "c-inverted",
    "The model's C is 1 divided by the C that was asked for. `Cs` holds values of C itself, not of lambda.",
)(
    *(
        lambda X, y, Cs, cv=10, each=each: each.validation_curve_scores(X, y, [1 / C for C in Cs], cv)
        for each in both_solvers()
    )
)


PROBLEMS = made_by(problems.strength_problem, (3, 4))


@points(1.5, examples=2)
@given(PROBLEMS)
def test_each_fold(student: Student, problem: Any) -> None:
    """Each score should be the accuracy of a scaler and a logistic regression with that C, on one fold."""
    assert_right(student.validation_curve_scores, *problem)


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """On the tumour data, validation accuracy should peak at about 0.98, between C = 0.001 and C = 100."""
    accuracies.assert_published(accuracies.on_the_tumours(student.validation_curve_scores, data.CS), data.ACCURACY_BY_C)


@points(0.25, supporting=True, examples=1)
@given(PROBLEMS)
def test_copy_safety(student: Student, problem: Any) -> None:
    """It should leave its arguments unchanged, return new arrays, and give the same answer twice."""
    assert_copy_safe(student.validation_curve_scores, *problem)


@points(0.25, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    sets = extremes.labelled()
    cases = {
        translatable("1,400 rows, 95 large features and a small C"): (*sets["large"], [1e-4], 2),
        translatable("a large C"): (*sets["twins"], [3000.0], 2),
        translatable("a repeated C"): (*sets["small"], [1.0, 0.01, 1.0], 2),
        translatable("30 folds"): (*sets["small"], [1.0], 30),
        translatable("20 values of C"): (*sets["small"], np.geomspace(3, 0.01, 20).tolist(), 2),
    }
    accuracies.assert_cases(student.validation_curve_scores, cases)


@figures
def accuracy(student: Student) -> list[Figure]:
    return [accuracies.drawn(student.validation_curve_scores, data.CS, "C", data.CS, data.ACCURACY_BY_C)]
