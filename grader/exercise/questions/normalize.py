from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from hypothesis import given
from numpy.random import Generator

from grader.authoring import (
    Call,
    Evidence,
    Student,
    Tolerance,
    assert_copy_safe,
    assert_integers_give_floats,
    assert_right,
    assert_right_at_any_scale,
    made_by,
    mistake,
    points,
    question,
    translatable,
)

from .. import data, oracle
from ..helpers import extremes, hints, steps
from ..helpers.integers import assert_integers_mix
from ..helpers.problems import Array
from ..helpers.wrong import Model

LESSON = r"""
A level of 40 to the eighth power is over 6 trillion. Optimisers fail on columns of such different sizes, and the
penalty would treat them unequally. So standardise each column $j$ but the first, which stays as it is:

$$Z_{ij} = \frac{X_{ij} - \mu_j}{\sigma_j} \quad (j \ge 1)$$
    Z_ij = (X_ij - mean_j) / std_j      for j >= 1

The mean and standard deviation are those of column $j$ of `like`, so that new data can be scaled as the training data
was. The numbers below use the sample standard deviation, `np.std(..., ddof=1)`, which divides by one less than the
number of rows. NumPy's default of `ddof=0` is right too, and moves them a little. You need not handle other constant
columns. Write only to a copy of `X` in floats, never to `X` itself.

For the rows (1, 2), (1, 4), (1, 6), expect (1, -1), (1, 0), (1, 1). With `ddof=0`, the second column is
-1.22, 0, 1.22.
"""


def varied_design(rng: Generator, rows: int, columns: int) -> Array:
    """No column but the first is constant, or is standardised already."""
    features = [rng.choice(np.arange(1.0, 10), rows, replace=False) * scale for scale in range(2, columns + 1)]
    return np.column_stack([np.ones(rows), *features])


@question(
    points=6,
    lesson=LESSON,
    returns="matrix",
    probes=lambda rng: [[varied_design(rng, rows, 4) for rows in sizes] for sizes in [(5,), (3,), (3, 6)]],
    also_right=[lambda X, like=None: oracle.standardised(X, like, ddof=0)],
    recap="X with each column but the first standardised by the mean and standard deviation of that "
    "column of `like`, or of X",
    steps=steps.of_normalize,
)
def normalize(X: Array, like: Array | None = None) -> Array:
    """Return a new float array: X with every column but the first standardised.

    Each column's mean and standard deviation come from `like`, which has the same columns as X and any
    number of rows. If `like` is None they come from X itself.
    """
    return oracle.standardised(X, like, ddof=1)


def scaled_with(statistics: Callable[[Array, Array, int], tuple[Any, Any]]) -> list[Model]:
    """`statistics` takes X, `like` and ddof, less the first column."""

    def model(X: Array, like: Array | None, ddof: int) -> Array:
        centre, spread = statistics(X[:, 1:], (X if like is None else like)[:, 1:], ddof)
        return np.column_stack([np.ones(len(X)), (X[:, 1:] - centre) / spread])

    return [lambda X, like=None, ddof=ddof: model(X, like, ddof) for ddof in (0, 1)]


BIAS_COLUMN_SCALED = mistake(
    "bias-column-scaled",
    "The column of ones is lost. It should stay as it is in X: is it standardised with the others, or never copied "
    "into the result?",
)


@BIAS_COLUMN_SCALED.when
def ones_column_lost(evidence: Evidence) -> bool:
    def is_lost(call: Call) -> bool:
        if call.value is None or call.value.shape != call.arguments["X"].shape:
            return False
        mended = np.column_stack([call.arguments["X"][:, 0], call.value[:, 1:]])
        return not np.nan_to_num(call.value[:, 0]).any() and evidence.is_right(replace(call, value=mended))

    return all(map(is_lost, evidence.calls))


wrong_axis = mistake(
    "wrong-axis",
    "The mean or standard deviation is not taken column by column. What shape has each? There should be one number "
    "for each feature.",
)(
    *scaled_with(lambda X, like, ddof: (like.mean(), like.std(ddof=ddof))),
    *scaled_with(lambda X, like, ddof: (like.mean(axis=0), like.std(ddof=ddof))),
    *scaled_with(lambda X, like, ddof: (like.mean(), like.std(axis=0, ddof=ddof))),
    *scaled_with(lambda X, like, ddof: (like.mean(axis=1)[:, None], like.std(axis=1, ddof=ddof)[:, None])),
)
divides_by_variance = mistake(
    "divides-by-variance",
    "The columns are divided by their variance. What should they be divided by, to end with a standard deviation of 1?",
)(*scaled_with(lambda X, like, ddof: (like.mean(axis=0), like.var(axis=0, ddof=ddof))))
like_ignored = hints.LIKE_IGNORED(
    *scaled_with(lambda X, like, ddof: (X.mean(axis=0), X.std(axis=0, ddof=ddof))),
    *scaled_with(lambda X, like, ddof: (like.mean(axis=0), X.std(axis=0, ddof=ddof))),
    *scaled_with(lambda X, like, ddof: (X.mean(axis=0), like.std(axis=0, ddof=ddof))),
)


MATRICES = made_by(varied_design, (2, 6), (2, 4))
PAIRS = made_by(
    lambda rng, rows, like_rows, columns: [varied_design(rng, count, columns) for count in (rows, like_rows)],
    (1, 4),
    (3, 6),
    (2, 4),
)


@points(2, examples=10)
@given(MATRICES)
def test_by_itself(student: Student, X: Array) -> None:
    """Every column but the first should get a mean of 0 and a standard deviation of 1."""
    assert_right(student.normalize, X)


@points(1.25, examples=8, needs="like")
@given(PAIRS)
def test_like_another(student: Student, pair: list[Array]) -> None:
    """Given `like`, it should use the means and standard deviations of `like`."""
    assert_right(student.normalize, pair[0], like=pair[1])


@points(0.5, supporting=True)
def test_reservoir_powers(student: Student) -> None:
    """It should scale columns of any size, from small fractions to the reservoir data's eighth powers."""
    x = data.reservoir("train")[0]
    assert_right(student.normalize, oracle.poly_features(x, 8))
    assert_right(student.normalize, oracle.poly_features(x / 50, 3))


@points(0.25, published=True, needs="contract")
def test_published_figures(student: Student) -> None:
    """It should give the lesson's example, and scale each split by itself and by the training set."""
    assert_right(student.normalize, oracle.poly_features(np.array([2.0, 4, 6]), 1))
    powers = [oracle.poly_features(x, 8) for x in data.inputs()]
    for X, like in product(powers, [None, powers[0]]):
        assert_right(student.normalize, X, like=like)


@points(0.5, supporting=True, examples=2, needs="contract")
@given(made_by(varied_design, 4, 3))
def test_integers(student: Student, X: Array) -> None:
    """Integer input should give the same result, as floats."""
    assert_integers_give_floats(student.normalize, X)
    assert_integers_mix(student.normalize, X[:2], X)


@points(1, supporting=True, examples=2)
@given(MATRICES)
def test_copy_safety(student: Student, X: Array) -> None:
    """It should leave its arguments unchanged, return a new array, and give the same answer twice."""
    assert_copy_safe(student.normalize, X)


@points(0.5, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)

    def design(rows: int = 5, columns: int = 3, unit: float = 1, centre: float = 1) -> Array:
        X = extremes.spaced(rng, rows, columns)
        X[:, 1:] = (X[:, 1:] + centre) * unit
        return X

    sizes: Any = {
        (translatable("3,000 rows"), translatable("3,000 rows in `like`")): {"rows": 3000},
        (translatable("40 columns"), translatable("40 columns in `like`")): {"columns": 40},
        (translatable("large values"), translatable("large values in `like`")): {"unit": 1e16},
        (translatable("values close together"), translatable("values close together in `like`")): {"centre": 200},
    }
    cases: Any = {name: (design(**size),) for (name, _), size in sizes.items()}
    cases |= {name: (design(**size), design(**size)) for (_, name), size in sizes.items()}
    cases[translatable("a column of 0s and 1s")] = (np.array([[1.0, 0], [1, 1], [1, 1], [1, 0], [1, 1]]),)
    cases[translatable("a row of ones, and `like`")] = np.ones((1, 3)), design()
    cases[translatable("values far from those of `like`")] = design(unit=1e3), design()
    assert_right_at_any_scale(student.normalize, cases, Tolerance(1e-4, 1e-4))
    # There is room for the 1e-8 that many add to a deviation, lest it be 0.
    small = design(unit=3e-5)
    cases = {translatable("small values"): (small,), translatable("small values in `like`"): (small[:2], small)}
    assert_right_at_any_scale(student.normalize, cases, Tolerance(3e-3, 1e-5))
