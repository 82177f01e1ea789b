"""One more check of `cost`, and a new question: r_squared(y, predictions)."""

import numpy as np
import pytest

from grader.authoring import assert_close, assert_copy_safe, points


@pytest.fixture
def rng(seed):
    return np.random.default_rng(seed)


@points(3, question="cost")
def test_many_rows(student, rng):
    """It is right for a thousand rows."""
    X = np.column_stack([np.ones(1000), rng.normal(size=1000)])
    theta, residuals = rng.normal(size=2), rng.normal(size=1000)
    assert_close(student.cost(theta, X, X @ theta + residuals, 0), np.mean(residuals**2) / 2)


@points(3, question="r_squared")
@pytest.mark.parametrize("rows", [3, 20])
def test_share_of_variance(student, rng, rows):
    """It is the share of the variance of y that the predictions explain."""
    y, predictions = rng.normal(size=(2, rows))
    assert_close(student.r_squared(y, predictions), 1 - np.mean((y - predictions) ** 2) / np.var(y))


@points(1, question="r_squared", supporting=True)
def test_at_most_one(student, rng):
    """It is never above 1."""
    share = student.r_squared(*rng.normal(size=(2, 5)))
    assert isinstance(share, float) and share <= 1, "should be a float of at most 1"


@points(1, question="r_squared", supporting=True)
def test_copy_safety(student, rng):
    """It leaves its arguments alone, and gives the same answer twice."""
    assert_copy_safe(student.r_squared, *rng.normal(size=(2, 5)))
