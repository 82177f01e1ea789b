from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from hypothesis import given

from grader.authoring import (
    Figure,
    Student,
    Tolerance,
    assert_close,
    assert_copy_safe,
    assert_integers_give_floats,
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
from ..helpers.tolerances import SOLVER
from ..helpers.wrong import Model

LESSON = r"""
With simulated data we know the truth and can have as many training sets as we like. For each degree, fit a
polynomial with lambda 0 to every training set, predict at `x_test`, and measure the bias² and variance of those
predictions as above. Optimisers fail on raw powers, so scale the features, and scale those of `x_test` by the same
training set.

Expect bias² to fall and variance to rise with the degree, as a trend and not at every step. Their sum is lowest in
between: that is the trade-off.

<!-- answer -->

```python
@demo
def show_decomposition():
    rng = np.random.default_rng(0)
    x, x_test = np.linspace(-1, 1, 15), np.linspace(-1, 1, 41)
    degrees, noise = range(1, 9), 0.16
    training_sets = [(x, np.sin(3 * x + 1) + rng.normal(0, np.sqrt(noise), len(x))) for _ in range(60)]
    bias2, variance = map(as_flat, bias_variance_by_degree(training_sets, x_test, np.sin(3 * x_test + 1), degrees))
    total = bias2 + variance + noise
    best = degrees[np.argmin(total)]
    print(f"Simulated sine wave: the sum is lowest at degree {best} (expect 4)")
    (axes,) = new_plots([tr("Fits to 60 noisy samples of a sine wave")], tr("Degree"), tr("Mean square"))
    axes.axhline(noise, color="grey", linestyle="--", label=tr("noise"))
    curves = {tr("bias²"): bias2, tr("variance"): variance, tr("bias² + variance + noise"): total}
    draw_curves(axes, degrees, **curves)
```

![Against the degree, bias² (blue) falls and variance (orange) rises. With the noise (dashed), they add up to the
green curve.](plots/show_decomposition.png)
"""


def by_degree(terms: Model) -> Model:
    def curves(training_sets: Any, x_test: Array, y_true: Array, degrees: Sequence[int]) -> tuple[Array, ...]:
        fits = ([oracle.polynomial_predictions(x, y, x_test, degree) for x, y in training_sets] for degree in degrees)
        return tuple(np.transpose([terms(np.array(predictions), y_true, y_true)[1:3] for predictions in fits]))

    return curves


@question(
    points=4,
    lesson=LESSON,
    returns={"bias2": "vector", "variance": "vector"},
    probes=lambda rng: [problems.study(rng, sets, 3) for sets in (3, 4)],
    tolerance=SOLVER,
    builds_on=["train", "poly_features", "normalize", "decompose"],
    steps=steps.of_bias_variance,
)
def bias_variance_by_degree(
    training_sets: Sequence[tuple[Array, Array]], x_test: Array, y_true: Array, degrees: Sequence[int]
) -> tuple[Array, ...]:
    """Return (bias2, variance), each with one entry for each of degrees.

    training_sets is a list of (x, y) pairs of flat arrays. For each degree, an unregularised polynomial
    is fitted to each pair and predicts at x_test, (n,), where the noiseless values are y_true, (n,).
    """
    return by_degree(oracle.decompose)(training_sets, x_test, y_true, degrees)


curves_swapped = hints.CURVES_SWAPPED(wrong.swapped(bias_variance_by_degree))
powers_shifted = hints.POWERS_SHIFTED(*wrong.degrees_shifted(bias_variance_by_degree))
wrong_axis = hints.ACROSS_TEST_POINTS(*map(by_degree, wrong.ACROSS_TEST_POINTS))
bias_not_squared = hints.BIAS_NOT_SQUARED(*map(by_degree, wrong.BIAS_NOT_SQUARED))
sample_variance = hints.SAMPLE_VARIANCE(by_degree(wrong.SAMPLE_VARIANCE))


STUDIES = made_by(problems.study, (2, 4), (1, 3))


@cache
def on_the_sine_wave(sets: int, degree: int) -> Any:
    return bias_variance_by_degree(*data.wiggles(sets), [degree])


def assert_curve(student: Student, study: Any, name: str) -> None:
    curves = student.bias_variance_by_degree(*study)
    assert_close(getattr(curves, name), bias_variance_by_degree(*study)[curves._fields.index(name)], SOLVER, name)


@points(1, examples=5)
@given(STUDIES)
def test_bias(student: Student, study: Any) -> None:
    """Each bias² should be that of the fits of that degree, with lambda 0."""
    assert_curve(student, study, "bias2")


@points(1, examples=5)
@given(STUDIES)
def test_variance(student: Student, study: Any) -> None:
    """Each variance should be that of the fits of that degree, with lambda 0."""
    assert_curve(student, study, "variance")


@points(0.75, published=True)
def test_trade_off(student: Student) -> None:
    """On the lesson's sine wave, bias² should fall and variance rise, with their sum lowest at degree 4."""
    # One degree to a call, so that a slow solver stays within the time limit.
    for degree in range(1, 9):
        # From degree 6 on, right solvers take long, and stop at different points of a flat valley.
        sets, tolerance = (60, Tolerance(1e-2, 1e-4)) if degree < 6 else (12, Tolerance(0.3, 1e-3))
        assert_close(
            student.bias_variance_by_degree(*data.wiggles(sets), [degree]), on_the_sine_wave(sets, degree), tolerance
        )


@points(0.25, supporting=True, needs="contract")
def test_integers(student: Student) -> None:
    """Integer input should give the same result, as floats."""
    x = np.array([-2.0, -1, 0, 2])
    assert_integers_mix(student.bias_variance_by_degree, [(x, x**2), (x, x**3)], x[:3], x[1:], [1, 2])
    # The cubes of these are too large for an integer.
    assert_integers_give_floats(student.bias_variance_by_degree, [(3e6 * x, x**3)], 3e6 * x[:3] + 1e6, x[1:], [3])


@points(0.5, supporting=True, examples=1)
@given(made_by(problems.study, 2, 2))
def test_copy_safety(student: Student, study: Any) -> None:
    """It should leave its arguments unchanged, return new arrays, and give the same answer twice."""
    assert_copy_safe(student.bias_variance_by_degree, *study)


@points(0.5, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    rng, function = np.random.default_rng(seed), student.bias_variance_by_degree
    cases: Any = {
        name: ([(x, y), (x, 1.5 * y[::-1])], x_test, y_true, [2])
        for name, (x, y, x_test, y_true) in extremes.samples(rng).items()
    }
    sets, x_test, y_true, _ = problems.study(rng, 2, 1)
    cases[translatable("25 degrees")] = sets, x_test, y_true, rng.integers(1, 3, 25).tolist()
    growing = [(x, y * (1 + at / 60)) for at, (x, y) in enumerate(sets * 90)]
    cases[translatable("180 training sets")] = growing, x_test, y_true, [1]
    (x, y), (x_val, y_val) = data.reservoir("train"), data.reservoir("validation")
    cases[translatable("the reservoir data at degree 5")] = [(x, y), (x, 0.5 * y)], x_val, y_val, [5]
    assert_right_at_any_scale(function, cases)
    assert_reads_every_digit(
        function, [(np.round(x / 20, 2), np.round(y / 20, 2))], *np.round([x_val / 20, y_val / 20], 2), [1]
    )
    x = np.linspace(-1, 1, 60)
    bias2, _ = function([(x, np.sign(x)), (x, np.abs(x))], x, x, [24, 25])
    require(len(bias2) == 2 and bias2[0] != bias2[1], tr("Degrees 24 and 25 should not give the same fit."))


@figures
def trade_off(student: Student) -> list[Figure]:
    own = np.hstack([student.bias_variance_by_degree(*data.wiggles(60), [degree]) for degree in data.DEGREES])
    expected = np.hstack([on_the_sine_wave(60, degree) for degree in data.DEGREES])
    title = tr("Bias and variance on a noisy sine wave")
    return [
        two_curves(title, tr("Degree"), tr("Mean square"), data.DEGREES, own, expected, [tr("bias²"), tr("variance")])
    ]
