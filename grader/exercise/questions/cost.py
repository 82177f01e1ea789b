from collections.abc import Callable

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.authoring import (
    Student,
    assert_close,
    assert_copy_safe,
    assert_right,
    assert_right_at_any_scale,
    mistake,
    points,
    question,
    require,
    tr,
)

from .. import data, oracle
from ..helpers import extremes, hints, problems, steps, wrong
from ..helpers.integers import assert_integers_mix
from ..helpers.problems import Array, Point
from ..helpers.strategies import points_at, untidy_points
from ..helpers.wrong import Model

LESSON = r"""
The prediction for row $i$ is $h_i$, the dot product of that row of `X` with `theta`. The cost adds up the squared
misses, $h_i - y_i$, plus a penalty on large weights:

$$J(\theta) = \frac{1}{2m} \left[ \sum_{i=1}^{m} (h_i - y_i)^2 + \lambda \sum_{j=1}^{n-1} \theta_j^2 \right]$$
    J = [ sum over i of (h_i - y_i)^2  +  lambda * sum over j >= 1 of theta_j^2 ] / (2m)

The penalty starts at $j = 1$. The intercept `theta[0]` only sets the height of the curve, so it is left free.

At $\theta = (1, 1)$, expect 303.95 with lambda 0 and 303.99 with lambda 1. Matching these proves little, since a
theta of all ones hides many mistakes; the checks look further.

<!-- answer -->

```python
@demo
def show_cost():
    for lam, expected in [(0, 303.95), (1, 303.99)]:
        value = as_number(cost(np.ones(2), *line_data("train"), lam))
        print(f"Cost at lambda {lam}: {value:.2f} (expect {expected})")
```
"""


@question(
    points=12,
    lesson=LESSON,
    returns="number",
    probes=problems.telling_points,
    recap="(the sum of the squared misses X @ theta - y, plus lam times the sum of theta[1:] squared) / (2m)",
    steps=steps.of_cost,
)
def cost(theta: Array, X: Array, y: Array, lam: float) -> float:
    """Return the regularised cost of theta, a float.

    theta is (n,), X is (m, n) with a first column of ones, and y is (m,).
    lam is the weight of the penalty, which leaves out the intercept theta[0].
    """
    return oracle.cost(theta, X, y, lam)


def wrong_cost(
    count: wrong.Count = wrong.row_count,
    penalty_count: wrong.Count | None = None,
    part: wrong.Part = wrong.weights,
    size: Callable[[Array], float] = lambda weights: weights @ weights,
    residuals: Callable[[Array, Array], Array] = np.subtract,
) -> Model:
    def model(theta: Array, X: Array, y: Array, lam: float) -> float:
        penalty = np.float64(lam * size(theta[part(len(y))])) / (penalty_count or count)(*X.shape)
        return (np.square(residuals(X @ theta, y)).sum() / count(*X.shape) + penalty) / 2

    return model


intercept_penalized = hints.INTERCEPT_PENALIZED(wrong_cost(part=lambda rows: slice(None)))
penalty_missing = hints.PENALTY_MISSING(wrong_cost(part=lambda rows: slice(0)))
penalty_partial = hints.PENALTY_PARTIAL(*(wrong_cost(part=part) for part in wrong.SOME_WEIGHTS))
penalty_scale = hints.PENALTY_SCALE(*(wrong_cost(penalty_count=count) for count in wrong.PENALTY_COUNTS))
penalty_not_squared = mistake(
    "penalty-not-squared",
    "The penalty adds up the weights without squaring each one. Which should come first, the square or the sum?",
)(wrong_cost(size=np.sum), wrong_cost(size=lambda w: w.sum() ** 2), wrong_cost(size=lambda w: np.abs(w).sum()))
missing_half = hints.MISSING_HALF(*wrong.divided_by(wrong_cost, lambda rows, n: rows / 2))
missing_mean = hints.MISSING_MEAN(
    *wrong.divided_by(wrong_cost, lambda rows, n: 1, lambda rows, n: 0.5, lambda rows, n: 1 / rows)
)
wrong_count = hints.WRONG_COUNT(*wrong.divided_by(wrong_cost, *wrong.WRONG_COUNTS))
broadcast = hints.BROADCAST(
    wrong_cost(residuals=wrong.crossed),
    wrong_cost(lambda rows, n: rows**2, lambda rows, n: rows, residuals=wrong.crossed),
)


@points(3)
@given(points_at(lam=0))
def test_without_penalty(student: Student, point: Point) -> None:
    """At lam=0 it should be half the mean of the squared misses."""
    assert_right(student.cost, *point)


@points(1.5, supporting=True, examples=5)
@given(points_at())
def test_intercept_is_free(student: Student, point: Point) -> None:
    """The intercept, theta[0], should not be penalised."""
    theta = point.theta * (np.arange(len(point.theta)) == 0)
    unpenalised = student.cost(theta, point.X, point.y, 0)
    assert_close(student.cost(theta, point.X, point.y, point.lam), unpenalised, basis=tr("as at lam=0"))


@points(2.5, examples=12)
@given(points_at())
def test_with_penalty(student: Student, point: Point) -> None:
    """The penalty should be lam times the sum of the squared weights, over 2m."""
    assert_right(student.cost, *point)


@points(0.5)
@given(st.one_of(points_at(rows=(1, 3), columns=(5, 9)), untidy_points()))
def test_any_size(student: Student, point: Point) -> None:
    """It should work for any numbers of rows and parameters."""
    assert_right(student.cost, *point)


@points(1, examples=4)
@given(points_at(lam=0))
def test_residuals_are_squared(student: Student, point: Point) -> None:
    """Misses three times as large should cost nine times as much."""
    smaller = student.cost(*point)
    require(smaller > 0, tr("It should be above 0, since the fit is not perfect."))
    larger = student.cost(3 * point.theta, point.X, 3 * point.y, 0)
    assert_close(larger, 9 * smaller, basis=tr("nine times your cost for misses a third as large"))


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """On the reservoir data at theta = (1, 1) it should be 303.95, and 303.99 at lam=1."""
    for lam, figure in [(0, 303.951526), (1, 303.993192)]:
        assert_close(student.cost(np.ones(2), *data.line("train"), lam), figure)


@points(0.5, supporting=True, examples=2, needs="contract")
@given(points_at(rows=3))
def test_integers(student: Student, point: Point) -> None:
    """Integer input should give the same result as floats do."""
    assert_integers_mix(student.cost, *point)


@points(1.5, supporting=True, examples=2)
@given(points_at())
def test_copy_safety(student: Student, point: Point) -> None:
    """It should leave its arguments unchanged, and give the same answer twice."""
    assert_copy_safe(student.cost, *point)


@points(0.5, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    assert_right_at_any_scale(student.cost, extremes.points(np.random.default_rng(seed), small=1e-6, large=1e12))
