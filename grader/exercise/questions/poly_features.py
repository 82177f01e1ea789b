import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.authoring import (
    Student,
    Tolerance,
    assert_close,
    assert_copy_safe,
    assert_integers_give_floats,
    assert_right,
    assert_right_at_any_scale,
    made_by,
    points,
    question,
    translatable,
)

from .. import data, oracle
from ..helpers import hints, steps
from ..helpers.problems import Array

LESSON = r"""
To let the model bend, give it powers of $x$ as features. It is still linear in $\theta$, so `cost`, `gradient` and
`train` work unchanged. Row $i$ of the result is:

$$\left( 1,\; x_i,\; x_i^2,\; \dots,\; x_i^{\mathrm{degree}} \right)$$
    1, x_i, x_i^2, ..., x_i^degree

For $x = (2, 3)$ and degree 3, expect the rows (1, 2, 4, 8) and (1, 3, 9, 27), as floats.
"""


@question(
    points=4,
    lesson=LESSON,
    returns="matrix",
    probes=lambda rng: [(np.array([2, -1.5, 3]), 3), (np.array([0.5, 4]), 4)],
    steps=steps.of_poly_features,
)
def poly_features(x: Array, degree: int) -> Array:
    """Return the powers 0 to degree of x as the columns of a float array, shape (m, degree + 1).

    x is (m,).
    """
    return oracle.poly_features(x, degree)


powers_shifted = hints.POWERS_SHIFTED(
    *(
        lambda x, degree, first=first, past=past: np.power.outer(x, np.arange(first, degree + past))
        for first, past in [(0, 0), (0, 2), (1, 1), (1, 2), (1, 0)]
    ),
    lambda x, degree: np.power.outer(x, [0, *range(degree)]),
    lambda x, degree: np.power.outer(x, [0, *range(2, degree + 2)]),
)


INPUTS = made_by(lambda rng, rows: rng.permutation([2.0, 3, -2, -3, 4])[:rows], (2, 4))


@points(1.75, examples=8)
@given(INPUTS, st.integers(2, 5))
def test_powers(student: Student, x: Array, degree: int) -> None:
    """The columns should be x to the powers 0, 1, ..., degree."""
    assert_right(student.poly_features, x, degree)


@points(0.5, examples=6)
@given(made_by(lambda rng, rows: rng.normal(0, 1.2, rows).round(2), (2, 9)), st.integers(1, 8))
def test_any_size(student: Student, x: Array, degree: int) -> None:
    """It should work for fractions, for any number of rows, and from degree 1 to 8."""
    assert_right(student.poly_features, x, degree)
    assert_right(student.poly_features, x, 1)


@points(0.25, supporting=True, needs="contract")
def test_smallest_cases(student: Student) -> None:
    """It should work for one row, for x = 0, for a repeated x and for degree 0."""
    for x, degree in [([2.0], 2), ([0.0, 2.0], 2), ([2.0, 2.0, 3.0], 2), ([3.0, 2.0], 0)]:
        assert_right(student.poly_features, np.array(x), degree)


@points(0.5, supporting=True, examples=2, needs="contract")
@given(INPUTS)
def test_integers(student: Student, x: Array) -> None:
    """Integer input should give the same result, as floats."""
    assert_integers_give_floats(student.poly_features, x, 3)
    assert_integers_give_floats(student.poly_features, 200 * x, 8)


@points(0.5, supporting=True, examples=2)
@given(INPUTS)
def test_copy_safety(student: Student, x: Array) -> None:
    """It should leave its arguments unchanged, return a new array, and give the same answer twice."""
    assert_copy_safe(student.poly_features, x, 3)


@points(0.25, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)
    cases = {
        translatable("degree 30"): (rng.uniform(0.7, 1.4, 3) * [1, -1, 1], 30),
        translatable("12,000 rows"): (rng.normal(size=12_000), 2),
        translatable("large inputs"): (rng.uniform(1e3, 1e5, 3) * [1, -1, 1], 3),
        translatable("small inputs"): (rng.uniform(1e-5, 1e-4, 3) * [1, -1, 1], 3),
    }
    assert_right_at_any_scale(student.poly_features, cases, Tolerance(1e-5, 0))


@points(0.25, published=True, needs="contract")
def test_published_figures(student: Student) -> None:
    """It should give the lesson's example, and the powers of the reservoir data."""
    assert_right(student.poly_features, np.array([2.0, 3.0]), 3)
    for x in data.inputs():
        assert_close(student.poly_features(x, 8), oracle.poly_features(x, 8), Tolerance(1e-5, 0))
