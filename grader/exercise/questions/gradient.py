from collections.abc import Callable
from typing import Any

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.authoring import (
    Evidence,
    Student,
    Tolerance,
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
from ..helpers.tolerances import FINITE_DIFFERENCES
from ..helpers.wrong import Model

LESSON = r"""
The gradient has one partial derivative for each parameter. The intercept's has no penalty term:

$$\frac{\partial J}{\partial \theta_0} = \frac{1}{m} \sum_{i=1}^{m} (h_i - y_i) X_{i0} \qquad \frac{\partial J}{\partial \theta_j} = \frac{1}{m} \left[ \sum_{i=1}^{m} (h_i - y_i) X_{ij} + \lambda \theta_j \right] \quad (j \ge 1)$$
    dJ/dtheta_0 = [ sum over i of (h_i - y_i) * X_i0 ] / m
    dJ/dtheta_j = [ sum over i of (h_i - y_i) * X_ij  +  lambda * theta_j ] / m      for j >= 1

A trap: it is tempting to leave out the intercept by setting it to zero in "another" array. But assignment
does not copy an array, and neither does a slice, `reshape`, `np.asarray` or `np.asmatrix`:

```py
a = np.array([5.0, 7.0])
b = a  # a second name for the same numbers
b[0] = 0  # a is now [0, 7] as well
c = a[1:]  # a view of the same numbers
c *= 2  # a is now [0, 14]
d = a.copy()  # numbers of its own; arithmetic such as 2 * a makes new ones too
```

A function that does this to `theta` may return the right answer once, while it wipes out the intercept of whoever
called it, the optimiser included. Write only to arrays that you made yourself.

At $\theta = (1, 1)$, expect (-15.30, 598.17) with lambda 0 and (-15.30, 598.25) with lambda 1.

<!-- answer -->

```python
@demo
def show_gradient():
    for lam, expected in [(0, "(-15.30, 598.17)"), (1, "(-15.30, 598.25)")]:
        first, second = as_flat(gradient(np.ones(2), *line_data("train"), lam))
        print(f"Gradient at lambda {lam}: ({first:.2f}, {second:.2f}) (expect {expected})")
```
"""  # noqa: E501


@question(
    points=12,
    lesson=LESSON,
    returns="vector",
    probes=problems.telling_points,
    tolerance=FINITE_DIFFERENCES,
    may_call=["cost"],
    recap="the derivative of the cost by each entry of theta",
    steps=steps.of_gradient,
)
def gradient(theta: Array, X: Array, y: Array, lam: float) -> Array:
    """Return the gradient of the cost with respect to theta, shape (n,).

    The arguments are those of cost.
    """
    return oracle.gradient(theta, X, y, lam)


def wrong_gradient(
    count: wrong.Count = wrong.row_count,
    penalty_count: wrong.Count | None = None,
    part: wrong.Part = wrong.weights,
    size: Callable[[Array], Any] = lambda weights: weights,
    residuals: Callable[[Array, Array], Array] = np.subtract,
) -> Model:
    def model(theta: Array, X: Array, y: Array, lam: float) -> Array:
        shrinkage = np.zeros(len(theta))
        shrinkage[part(len(y))] = lam * size(theta[part(len(y))])
        return (residuals(X @ theta, y).T @ X / count(*X.shape) + shrinkage / (penalty_count or count)(*X.shape)).T

    return model


intercept_penalized = hints.INTERCEPT_PENALIZED(wrong_gradient(part=lambda rows: slice(None)))
penalty_missing = hints.PENALTY_MISSING(wrong_gradient(part=lambda rows: slice(0)))
penalty_partial = hints.PENALTY_PARTIAL(*(wrong_gradient(part=part) for part in wrong.SOME_WEIGHTS))
penalty_scale = hints.PENALTY_SCALE(*(wrong_gradient(penalty_count=count) for count in wrong.PENALTY_COUNTS))
penalty_not_squared = mistake(
    "penalty-not-squared",
    "The penalty adds the same amount to every weight's entry. What is the derivative of one weight's square?",
)(wrong_gradient(size=np.sum), wrong_gradient(size=np.ones_like))
missing_half = hints.MISSING_HALF(*wrong.divided_by(wrong_gradient, lambda rows, n: rows / 2))
extra_half = mistake(
    "extra-half",
    "The misses count for half as much as they should. What becomes of the cost's 2 when the square is differentiated?",
)(*wrong.divided_by(wrong_gradient, lambda rows, n: 2 * rows))
missing_mean = hints.MISSING_MEAN(*wrong.divided_by(wrong_gradient, lambda rows, n: 1))
wrong_count = hints.WRONG_COUNT(*wrong.divided_by(wrong_gradient, *wrong.WRONG_COUNTS))
sign_flipped = mistake(
    "sign-flipped",
    "A sign is the wrong way round. The gradient should point uphill: do you subtract y from the prediction, and is "
    "the penalty added?",
)(*wrong.divided_by(wrong_gradient, lambda rows, n: -rows), wrong_gradient(penalty_count=lambda rows, n: -rows))
intercept_dropped = mistake(
    "intercept-dropped",
    "The intercept's entry is always 0. Only its penalty is left out: the misses still give it a slope.",
    earns=False,
)(lambda theta, X, y, lam: np.append(0, oracle.gradient(theta, X, y, lam)[1:]))
broadcast = hints.BROADCAST(
    wrong_gradient(residuals=lambda fitted, y: wrong.crossed(fitted, y).sum(axis=1)),
    wrong_gradient(residuals=lambda fitted, y: wrong.crossed(fitted, y).sum(axis=0)),
)


@hints.BROADCAST.when
def has_an_entry_for_each_row_too(evidence: Evidence) -> bool:
    return all(
        sorted(np.shape(np.asarray(call.returned, object))) == sorted(call.arguments["X"].shape)
        for call in evidence.probes
    )


@points(3)
@given(points_at(lam=0))
def test_without_penalty(student: Student, point: Point) -> None:
    """At lam=0 each entry should be the slope of the cost for that parameter."""
    assert_right(student.gradient, *point)


@points(3, examples=12)
@given(points_at())
def test_with_penalty(student: Student, point: Point) -> None:
    """With a penalty, each entry should be the slope of the cost for that parameter."""
    assert_right(student.gradient, *point)


@points(1.5, supporting=True, examples=5)
@given(points_at())
def test_intercept_is_free(student: Student, point: Point) -> None:
    """Lambda should have no effect on the intercept's entry."""
    unpenalised = student.gradient(*point._replace(lam=0))
    assert_close(student.gradient(*point)[:1], unpenalised[:1], FINITE_DIFFERENCES, "gradient[:1]", tr("as at lam=0"))


@points(1)
@given(st.one_of(points_at(rows=(1, 3), columns=(5, 9)), untidy_points()))
def test_any_size(student: Student, point: Point) -> None:
    """It should work for any numbers of rows and parameters."""
    assert_right(student.gradient, *point)


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """On the reservoir data at theta = (1, 1) it should be (-15.30, 598.17), and (-15.30, 598.25) at lam=1."""
    for lam, slope in [(0, 598.167411), (1, 598.250744)]:
        assert_close(student.gradient(np.ones(2), *data.line("train"), lam), [-15.303016, slope], Tolerance(1e-4, 0))


@points(0.5, supporting=True, examples=3, needs="contract")
@given(points_at(rows=7))
def test_integers(student: Student, point: Point) -> None:
    """Integer input should give the same result, as floats."""
    assert_integers_mix(student.gradient, *point)


@points(1.5, supporting=True, examples=2)
@given(points_at())
def test_copy_safety(student: Student, point: Point) -> None:
    """It should leave its arguments unchanged, return a new array, and give the same answer twice."""
    assert_copy_safe(student.gradient, *point)


@points(0.5, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    # Any further, and the step of a finite difference would show.
    assert_right_at_any_scale(
        student.gradient, extremes.points(np.random.default_rng(seed), small=3e-3, large=1e4), Tolerance(1e-3, 1e-3)
    )
    slopes = student.gradient(np.zeros(2), np.array([[1.0, 2]]), np.array([1e-13]), 0)
    require(slopes.all(), tr("A very small slope should not be turned into 0."))
