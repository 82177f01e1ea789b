from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from hypothesis import given

from grader.authoring import (
    Figure,
    Student,
    assert_close,
    assert_copy_safe,
    assert_right,
    assert_right_at_any_scale,
    figures,
    points,
    question,
    require,
    tr,
    translatable,
)

from .. import data, oracle
from ..helpers import extremes, hints, problems, steps, wrong
from ..helpers.charts import two_curves
from ..helpers.digits import assert_misses_nothing
from ..helpers.integers import SLOPED, assert_integers_mix
from ..helpers.problems import Array
from ..helpers.strategies import curve_problems
from ..helpers.tolerances import PUBLISHED, SOLVER
from ..helpers.wrong import Model

LESSON = r"""
A learning curve shows how the errors change as the training set grows. For each size $i$ from 1 to $m$, train with
`lam` on the first $i$ rows, then measure:

- the training error, on those $i$ rows only;
- the validation error, on the whole validation set.

Lambda shapes the training, but a learning curve always reports the error, without the penalty.

For the line, expect the training error to rise from 0 to 22.37 and the validation error to fall to 29.43, though
not at every step. Two curves that meet at a high error mean high bias: more data will not straighten the bend. Your
first validation error depends on your solver, since many lines pass through one point.

<!-- answer -->

```python
@demo
def show_line_learning_curve():
    training, validation = map(as_flat, learning_curve_errors(*line_data("train"), *line_data("validation"), 0))
    on_training, on_validation = training[-1], validation[-1]
    print(f"Line at 12 rows: errors {on_training:.2f} and {on_validation:.2f} (expect 22.37 and 29.43)")
    (axes,) = new_plots([tr("Learning curve of the line")], tr("Training rows"), tr("Error"))
    draw_curves(axes, range(1, 13), training=training, validation=validation)
```

![Error against training rows. Training (blue) and validation (orange) meet at a high
error.](plots/show_line_learning_curve.png)
"""


@question(
    points=12,
    lesson=LESSON,
    returns={"train_errors": "vector", "val_errors": "vector"},
    probes=lambda rng: [problems.curve_problem(rng, *size) for size in [(5, 2, 3), (6, 3, 7)]],
    tolerance=SOLVER,
    builds_on=["train"],
    may_call=["poly_features", "normalize"],
    stand_in=oracle.learning_curve_errors,
    steps=steps.of_learning_curve,
)
def learning_curve_errors(X: Array, y: Array, X_val: Array, y_val: Array, lam: float) -> tuple[Array, ...]:
    """Return (train_errors, val_errors), each (m,), for training sets of 1, 2, ..., m rows.

    The model of size i is trained with lam on the first i rows. Its training error is measured on those
    i rows and its validation error on the whole validation set. Neither includes the penalty.
    """
    training, validation = oracle.learning_curve_errors(X, y, X_val, y_val, lam)
    # With no penalty and too few distinct rows, many fits are right, and each has its own validation error.
    if lam == 0:
        validation[[np.linalg.matrix_rank(X[:size]) < X.shape[1] for size in range(1, len(y) + 1)]] = np.nan
    return training, validation


def wrong_curve(
    sizes: Callable[[int], Iterable[int]] = lambda m: range(1, m + 1),
    trained_with: float | None = None,
    penalised: tuple[bool, bool] = (False, False),
    all_training_rows: bool = False,
    first_validation_rows: bool = False,
) -> Model:
    def model(X: Array, y: Array, X_val: Array, y_val: Array, lam: float) -> tuple[Array, ...]:
        def pair(size: int) -> list[float]:
            theta = wrong.fit(X[:size], y[:size], lam if trained_with is None else trained_with)
            rows, held = slice(None if all_training_rows else size), slice(size if first_validation_rows else None)
            sides = zip([(X[rows], y[rows]), (X_val[held], y_val[held])], penalised)
            return [oracle.cost(theta, *split, lam * flag) for split, flag in sides]

        return tuple(np.reshape([pair(size) if size else [np.nan] * 2 for size in sizes(len(y))], (-1, 2)).T)

    return model


curves_swapped = hints.CURVES_SWAPPED(wrong.swapped(wrong_curve()))
penalty_in_error = hints.PENALTY_IN_ERROR(*(wrong_curve(penalised=sides) for sides in wrong.EITHER_SIDE))
lambda_ignored = hints.LAMBDA_IGNORED(
    *(wrong_curve(trained_with=lam) for lam in wrong.FIXED_LAMBDAS), wrong_curve(trained_with=0, penalised=(True, True))
)
train_error_on_all_rows = hints.TRAIN_ERROR_ON_ALL_ROWS(wrong_curve(all_training_rows=True))
validation_subset = hints.VALIDATION_SUBSET(wrong_curve(first_validation_rows=True))
sizes_shifted = hints.SIZES_SHIFTED(
    *(
        wrong_curve(lambda rows, first=first, past=past: range(first, rows + past))  # type: ignore[misc]
        for first, past in [(0, 0), (0, 1), (1, 0), (1, 2), (2, 1), (2, 2), (2, 0)]
    ),
    wrong_curve(lambda rows: [*range(1, rows), 0]),
    wrong_curve(lambda rows: [0, *range(2, rows + 1)]),
    wrong_curve(lambda rows: [*range(2, rows + 1), 0]),
)


def on_degree_8(student: Student, lam: float) -> Any:
    curves = student.learning_curve_errors(*data.degree8("train"), *data.degree8("validation"), lam)
    assert_close(curves, (np.full(12, np.nan),) * 2)
    return curves


@points(3, examples=6, needs="lam")
@given(curve_problems())
def test_with_penalty(student: Student, problem: Any) -> None:
    """Each model should be trained with lam on the first i rows, and measured without the penalty."""
    assert_right(student.learning_curve_errors, *problem)


@points(0.5, examples=1, needs="lam")
@given(curve_problems(lam=10, rows=14))
def test_many_rows(student: Student, problem: Any) -> None:
    """It should work for any number of training rows, even more than there are validation rows."""
    X, y, X_val, y_val, lam = problem
    assert_right(student.learning_curve_errors, X, y, X_val[:3], y_val[:3], lam)


@points(3, examples=4)
@given(curve_problems(lam=0, rows=(4, 5)))
def test_without_penalty(student: Student, problem: Any) -> None:
    """At lam=0, each error should be that of the best fit to the first i rows."""
    function = student.learning_curve_errors
    call = function.call(*problem)
    assert_close(call.value, learning_curve_errors(**call.arguments), SOLVER)


@points(1, published=True)
def test_line_has_high_bias(student: Student) -> None:
    """The straight line's training error should start at 0, and its errors should end at 22.37 and 29.43."""
    function = student.learning_curve_errors
    call = function.call(*data.line("train"), *data.line("validation"), 0)
    training, validation = oracle.learning_curve_errors(**call.arguments)
    # Unscaled x makes the first fits hard for a solver, and the very first is not unique.
    training[1:3] = validation[:3] = np.nan
    assert_close(call.value, (training, validation), SOLVER)


@points(0.5, supporting=True, needs="lam")
def test_overfit(student: Student) -> None:
    """At degree 8 and lambda 0, the training error should stay near 0, far below the validation error."""
    training, validation = on_degree_8(student, 0)
    overfits = training.max() < 1 and validation[-1] > max(3, 2 * training[-1])
    require(overfits, tr("These curves do not show high variance."))


@points(1, published=True, needs="lam")
def test_good_fit_and_underfit(student: Student) -> None:
    """At degree 8 the errors should end at 2.1 and 4.7 for lambda 1, and at 58.0 and 59.6 for lambda 100."""
    for lam, errors in [(1, [2.076, 4.697]), (100, [57.98, 59.61])]:
        last = [curve[-1] for curve in on_degree_8(student, lam)]
        assert_close(last, errors, PUBLISHED, tr("errors at 12 rows"))


@points(1, supporting=True, needs="contract")
def test_integers(student: Student) -> None:
    """Integer input should give the same result, as floats."""
    assert_integers_mix(student.learning_curve_errors, *SLOPED, 2.0)


@points(1.5, supporting=True, examples=1)
@given(curve_problems())
def test_copy_safety(student: Student, problem: Any) -> None:
    """It should leave its arguments unchanged, return new arrays, and give the same answer twice."""
    assert_copy_safe(student.learning_curve_errors, *problem)


@points(0.5, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)
    X, y, X_val, y_val = extremes.splits(rng, rows=110, columns=2)
    cases = extremes.curves(rng) | {translatable("110 training rows"): (X, y, X_val, y_val, 3.0)}
    cases[translatable("a large feature")] = *extremes.with_an_outlier(rng, 3), 2.0
    twins = np.array([[1.0, 1], [1, 1], [1, -1]])
    cases[translatable("two rows with the same x")] = twins, y[:3], X_val[:4], y_val[:4], 0.0
    repeated = X[[0] * 8 + [1, 2]], np.append([3.0] * 8, [9, -4])
    cases[translatable("eight equal rows at the start")] = *repeated, X_val[:4], y_val[:4], 3.0
    assert_right_at_any_scale(student.learning_curve_errors, cases)
    # Many models fit the first row or two, and all of them predict the same for the first.
    X, y = np.array([[1.0, 1, 0], [1, -1, 1], [1, 0, -1]]), np.array([2.0, 5, -1])
    assert_close(student.learning_curve_errors(X, y, X[[0, 0, 0]], np.full(3, 6.0), 0), ([0] * 3, [8] * 3), SOLVER)
    assert_misses_nothing(student.learning_curve_errors, np.random.default_rng(seed))


@figures
def learning_curves(student: Student) -> list[Figure]:
    charts = []
    for title, split, lam in data.LESSON_MODELS:
        call = student.learning_curve_errors.call(*split("train"), *split("validation"), lam)
        charts.append(
            two_curves(
                tr(title),
                tr("Training rows"),
                tr("Error"),
                range(1, 13),
                call.value,
                oracle.learning_curve_errors(**call.arguments),
            )
        )
    return charts
