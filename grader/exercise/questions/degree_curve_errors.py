from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import given

from grader.authoring import (
    Figure,
    Student,
    assert_close,
    assert_copy_safe,
    assert_integers_give_floats,
    assert_right,
    assert_right_at_any_scale,
    figures,
    made_by,
    points,
    question,
    require,
    tr,
    translatable,
)

from .. import data, oracle
from ..helpers import extremes, hints, problems, steps, wrong
from ..helpers.charts import two_curves
from ..helpers.digits import assert_reads_every_digit
from ..helpers.integers import assert_integers_mix
from ..helpers.problems import Array
from ..helpers.tolerances import PUBLISHED, SOLVER
from ..helpers.wrong import Model

LESSON = r"""
On real data the truth is unknown, but the trade-off still shows in the validation error. For each degree, build the
features of both splits, scale both by the training set, train with lambda 0 and measure the error on each.

| Degree     | 1    | 2   | 3   | 4   | 5    |
|------------|------|-----|-----|-----|------|
| Training   | 22.4 | 1.0 | 0.7 | 0.3 | 0.2  |
| Validation | 29.4 | 7.0 | 5.8 | 9.2 | 15.6 |

Expect those errors. From degree 6 on, they depend on the solver.

<!-- answer -->

```python
@demo
def show_degree_curve():
    degrees = [1, 2, 3, 4, 5]
    training, validation = map(as_flat, degree_curve_errors(*reservoir("train"), *reservoir("validation"), degrees))
    on_training, on_validation = training.round(1).tolist(), validation.round(1).tolist()
    print(f"Training error by degree: {on_training} (expect [22.4, 1.0, 0.7, 0.3, 0.2])")
    print(f"Validation error by degree: {on_validation} (expect [29.4, 7.0, 5.8, 9.2, 15.6])")
    (axes,) = new_plots([tr("Error against degree, lambda = 0")], tr("Degree"), tr("Error"))
    draw_curves(axes, degrees, training=training, validation=validation)
    axes.set_xticks(degrees)
```

![Error against degree. Training (blue) keeps falling, and validation (orange) turns up after degree
3.](plots/show_degree_curve.png)
"""


@question(
    points=3,
    lesson=LESSON,
    returns={"train_errors": "vector", "val_errors": "vector"},
    probes=lambda rng: [problems.degree_problem(rng, rows, 3) for rows in (7, 9)],
    tolerance=SOLVER,
    builds_on=["train", "poly_features", "normalize"],
    may_call=["lambda_curve_errors", "holdout_error", "learning_curve_errors"],
    steps=steps.of_degree_curve,
)
def degree_curve_errors(x: Array, y: Array, x_val: Array, y_val: Array, degrees: Sequence[int]) -> tuple[Array, ...]:
    """Return (train_errors, val_errors), each with one entry for each of degrees.

    x and x_val are flat. The fits are unregularised, and both splits are scaled by the training set.
    """
    # Scaling by the training set changes no prediction of an unregularised fit, so there is none here.
    return tuple(
        np.array(
            [np.square(oracle.polynomial_predictions(x, y, inputs, degree) - targets).mean() / 2 for degree in degrees]
        )
        for inputs, targets in [(x, y), (x_val, y_val)]
    )


def scaled_apart(ddof: int) -> Model:
    def model(x: Array, y: Array, x_val: Array, y_val: Array, degrees: Sequence[int]) -> tuple[Array, ...]:
        def pair(degree: int) -> list[float]:
            X, X_val = (oracle.standardised(oracle.poly_features(inputs, degree), None, ddof) for inputs in (x, x_val))
            return [oracle.holdout_error(X, y, *split, 0) for split in [(X, y), (X_val, y_val)]]

        return tuple(np.transpose([pair(degree) for degree in degrees]))

    return model


curves_swapped = hints.CURVES_SWAPPED(wrong.swapped(degree_curve_errors))
powers_shifted = hints.POWERS_SHIFTED(*wrong.degrees_shifted(degree_curve_errors))
like_ignored = hints.LIKE_IGNORED(scaled_apart(ddof=0), scaled_apart(ddof=1))


@points(1.5, examples=6)
@given(made_by(problems.degree_problem, (5, 8), (1, 3)))
def test_each_degree(student: Student, problem: Any) -> None:
    """For each degree, in the order given, it should give the errors of the fit with lambda 0."""
    assert_right(student.degree_curve_errors, *problem)


@points(0.75, published=True)
def test_u_shape(student: Student) -> None:
    """On the reservoir data the training error should fall, and the validation error be lowest at degree 3."""
    curves = student.degree_curve_errors(*data.reservoir("train"), *data.reservoir("validation"), data.DEGREES)
    assert_close(curves, ([22.374, 1.019, 0.716, 0.304, 0.208], [29.434, 6.995, 5.769, 9.216, 15.630]), PUBLISHED)


@points(0.25, supporting=True, needs="contract")
def test_integers(student: Student) -> None:
    """Integer input should give the same result, as floats."""
    x = np.array([-2.0, -1, 0, 2])
    assert_integers_mix(student.degree_curve_errors, x, x**3, x[:3], x[1:], [1, 2])
    # The cubes of these are too large for an integer.
    assert_integers_give_floats(student.degree_curve_errors, 3e6 * x, x**3, 3e6 * x[:3] + 1e6, x[1:], [3])


@points(0.25, supporting=True, examples=1)
@given(made_by(problems.degree_problem, 5, 2))
def test_copy_safety(student: Student, problem: Any) -> None:
    """It should leave its arguments unchanged, return new arrays, and give the same answer twice."""
    assert_copy_safe(student.degree_curve_errors, *problem)


@points(0.25, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    rng, function = np.random.default_rng(seed), student.degree_curve_errors
    cases: Any = {name: (*splits, [2]) for name, splits in extremes.samples(rng).items()}
    cases[translatable("25 degrees")] = *problems.degree_problem(rng, 7, 1)[:4], rng.integers(1, 3, 25).tolist()
    assert_right_at_any_scale(function, cases)
    assert_reads_every_digit(
        function, *(np.round(part / 20, 2) for split in ("train", "validation") for part in data.reservoir(split)), [1]
    )
    x = np.linspace(-1, 1, 60)
    training, _ = function(x, np.sign(x) + np.abs(x), x, x, [24, 25])
    require(len(training) == 2 and training[0] != training[1], tr("Degrees 24 and 25 should not give the same fit."))


@figures
def degree_curve(student: Student) -> list[Figure]:
    arguments = *data.reservoir("train"), *data.reservoir("validation"), data.DEGREES
    own, expected = student.degree_curve_errors(*arguments), degree_curve_errors(*arguments)
    return [two_curves(tr("Error against degree"), tr("Degree"), tr("Error"), data.DEGREES, own, expected)]
