from typing import Any

import numpy as np
from hypothesis import given
from numpy.random import Generator

from grader.authoring import (
    Student,
    Tolerance,
    assert_close,
    assert_copy_safe,
    assert_right_at_any_scale,
    made_by,
    mistake,
    points,
    question,
    tr,
    translatable,
)

from .. import oracle
from ..helpers import hints, steps, wrong
from ..helpers.integers import assert_integers_mix
from ..helpers.problems import Array, first, whole

LESSON = r"""
Estimate the four terms from $D$ training sets. Row $d$ of `predictions` is $h$ at the $n$ test points for the model
fitted to set $d$, row $d$ of `y_observed` is a noisy $y$ at those points, and `y_true` is $f$. $E$ becomes the mean
over the $D$ rows. Work out each term at each test point, then average over the points.

The total has no half in it, unlike the cost, and the variance divides by $D$ (`ddof=0`). Compute each term from its
own formula: in a finite sample the cross terms are seldom exactly zero, so the sum is usually only close.

The example below is built so that they are zero. Expect total 8.5, bias² 5, variance 2.5 and noise 1.

<!-- answer -->

```python
@demo
def show_four_terms():
    predictions = np.array([[1.0, 4.0], [1.0, 4.0], [3.0, 8.0], [3.0, 8.0]])
    y_observed = np.array([[2.0, 4.0], [0.0, 2.0], [2.0, 4.0], [0.0, 2.0]])
    total, bias2, variance, noise = map(as_number, decompose(predictions, np.array([1.0, 3.0]), y_observed))
    print(f"Decomposition: {total:g} = {bias2:g} + {variance:g} + {noise:g} (expect 8.5 = 5 + 2.5 + 1)")
```
"""


def telling_ensemble(rng: Generator, sets: int, points: int) -> tuple[Array, Array, Array]:
    """Predictions, true values and observations whose four terms differ, and do not add up by chance."""

    def is_telling(made: tuple[Array, Array, Array]) -> bool:
        terms = oracle.decompose(*made)
        return bool(np.diff(np.sort([0, 1, *terms, sum(terms[1:])])).min() > 0.05)

    return first(lambda: (whole(rng, (sets, points), 5), whole(rng, points), whole(rng, (sets, points))), is_telling)


@question(
    points=5,
    lesson=LESSON,
    returns=dict.fromkeys(["total", "bias2", "variance", "noise"], "number"),
    probes=lambda rng: [telling_ensemble(rng, 3, 4), telling_ensemble(rng, 5, 2)],
    recap="among other terms, bias², which is (the mean prediction - y_true)², and the variance of the "
    "predictions with ddof=0, each averaged over the test points",
    steps=steps.of_decompose,
)
def decompose(predictions: Array, y_true: Array, y_observed: Array) -> tuple[float, ...]:
    """Return (total, bias2, variance, noise), four floats, each a mean over the n test points.

    predictions and y_observed are (D, n), with a row for each of D training sets. y_true is (n,).
    """
    return oracle.decompose(predictions, y_true, y_observed)


wrong_axis = hints.ACROSS_TEST_POINTS(*wrong.ACROSS_TEST_POINTS)
bias_not_squared = hints.BIAS_NOT_SQUARED(*wrong.BIAS_NOT_SQUARED)
bias_against_observed = mistake(
    "bias-against-observed",
    "The bias is measured from the noisy observations, so it takes in the noise. What should the mean prediction be"
    " compared with?",
)(
    wrong.decompose(bias2=lambda p, true, seen: (p.mean(axis=0) - seen) ** 2),
    wrong.decompose(bias2=lambda p, true, seen: (p.mean(axis=0) - seen.mean(axis=0)) ** 2),
)
sample_variance = hints.SAMPLE_VARIANCE(wrong.SAMPLE_VARIANCE)


ENSEMBLES = made_by(telling_ensemble, (2, 5), (2, 4))


def assert_term(student: Student, ensemble: Any, term: str) -> None:
    terms = student.decompose(*ensemble)
    assert_close(getattr(terms, term), oracle.decompose(*ensemble)[terms._fields.index(term)], part=term)


@points(0.75, examples=6)
@given(ENSEMBLES)
def test_error(student: Student, ensemble: Any) -> None:
    """The total should be the mean squared difference between observations and predictions, with no half."""
    assert_term(student, ensemble, "total")


@points(0.75, examples=6)
@given(ENSEMBLES)
def test_bias(student: Student, ensemble: Any) -> None:
    """Bias² should be the mean squared difference between the mean prediction and the truth."""
    assert_term(student, ensemble, "bias2")


@points(1, examples=6)
@given(ENSEMBLES)
def test_variance(student: Student, ensemble: Any) -> None:
    """The variance should be that of the predictions at each test point, averaged over the points."""
    assert_term(student, ensemble, "variance")


@points(0.75, examples=6)
@given(ENSEMBLES)
def test_noise(student: Student, ensemble: Any) -> None:
    """The noise should be the mean squared difference between observations and the truth."""
    assert_term(student, ensemble, "noise")


@points(0.25, supporting=True, examples=3)
@given(ENSEMBLES)
def test_terms_add_up(student: Student, ensemble: Any) -> None:
    """Where the cross terms are zero, bias², variance and noise should add up to the total."""
    predictions, y_true, noise = ensemble
    total, *terms = student.decompose(np.vstack([predictions] * 2), y_true, y_true + np.vstack([noise, -noise]) / 4)
    assert_close(sum(terms), total, part="bias2 + variance + noise", basis=tr("your total"))


@points(0.25, supporting=True, examples=2, needs="contract")
@given(ENSEMBLES)
def test_integers(student: Student, ensemble: Any) -> None:
    """Integer input should give the same result as floats do."""
    assert_integers_mix(student.decompose, *ensemble)


@points(0.5, supporting=True, examples=2)
@given(ENSEMBLES)
def test_copy_safety(student: Student, ensemble: Any) -> None:
    """It should leave its arguments unchanged, and give the same answer twice."""
    assert_copy_safe(student.decompose, *ensemble)


@points(0.25, published=True, needs="contract")
def test_published_figures(student: Student) -> None:
    """On the lesson's example it should give 8.5, 5, 2.5 and 1."""
    predictions, y_observed = np.repeat([[1.0, 4], [3, 8]], 2, axis=0), np.tile([[2.0, 4], [0, 2]], (2, 1))
    assert_close(student.decompose(predictions, np.array([1.0, 3]), y_observed), (8.5, 5, 2.5, 1))


@points(0.5, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)

    def ensemble(sets: int = 4, points: int = 3, unit: float = 1, centre: float = 0) -> Any:
        return tuple(rng.normal(centre, unit, shape) for shape in [(sets, points), (points,), (sets, points)])

    cases = {
        translatable("1,200 training sets"): ensemble(sets=1200),
        translatable("1,200 test points"): ensemble(points=1200),
        translatable("one training set"): ensemble(sets=1),
        translatable("one test point"): ensemble(points=1),
        translatable("large values"): ensemble(unit=1e9),
        translatable("values close together"): ensemble(centre=300),
        translatable("small values"): ensemble(unit=1e-7),
    }
    assert_right_at_any_scale(student.decompose, cases, Tolerance(1e-4, 1e-4))
