import numpy as np
from hypothesis import given

from grader.engine.checking.asserts import (
    assert_copy_safe,
    assert_integers_give_floats,
    assert_right,
    assert_right_at_any_scale,
    require,
)
from grader.engine.checking.compare import Tolerance, assert_close, is_close
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import data, extremes, oracle, problems
from grader.exercise.problems import TrainingSet
from grader.exercise.roles import EASY, PUBLISHED
from grader.exercise.strategies import fits, made_by


def assert_near_the_minimum(student: Student, fit: TrainingSet, allowed: float) -> None:
    """Where theta is not unique or not stable, its excess cost is judged, as a share of the cost at theta=0."""
    theta, best = student.train(*fit), oracle.train(*fit)
    assert_close(theta, np.full(len(best), np.nan))
    reached, least = oracle.cost(theta, *fit), oracle.cost(best, *fit)
    room = allowed * max(oracle.cost(0 * best, *fit), 1)
    require(reached <= least + room, f"has a cost of {reached:.4g}, where the least is {least:.4g}")


@points(1.25, examples=6)
@given(fits(lam=0))
def test_without_penalty(student: Student, fit: TrainingSet) -> None:
    """At lam=0 it finds the least-squares fit."""
    assert_right(student.train, *fit)


@points(1.25, examples=10)
@given(fits(spare_rows=(-1, 3)))
def test_with_penalty(student: Student, fit: TrainingSet) -> None:
    """It finds the minimum of the regularised cost."""
    assert_right(student.train, *fit)


@points(0.5, supporting=True, examples=6)
@given(made_by(problems.underdetermined, (1, 3), (1, 2)))
def test_fewer_rows_than_parameters(student: Student, fit: TrainingSet) -> None:
    """It reaches a minimum with fewer rows than parameters, at lam=0."""
    assert_near_the_minimum(student, fit, allowed=1e-3)


@points(0.25, supporting=True)
def test_small_lambdas(student: Student) -> None:
    """A small lambda is taken as it is, and so is a new y for the same X."""
    X = np.array([[1, 0.25], [1, -0.25]])
    for y, lam in [([3.0, 1.0], 0), ([3.0, 1.0], 0.03), ([1.0, 5.0], 0.03)]:
        assert_right(student.train, X, np.array(y), lam)


@points(0.5, published=True, needs="unscaled")
def test_published_figures(student: Student) -> None:
    """The straight line through the reservoir data is theta = (13.0879, 0.36778)."""
    assert_close(student.train(*data.line("train"), 0), [13.0879, 0.36778], Tolerance(2e-3, 0))


@points(0.5, supporting=True, needs="unscaled")
def test_degree_8(student: Student) -> None:
    """It fits the reservoir data at degree 8, with lambda 0, 1 and 100."""
    for lam, allowed in [(0, 5e-3), (1, 1e-3), (100, 1e-3)]:
        assert_near_the_minimum(student, TrainingSet(*data.degree8("train"), lam), allowed)


@points(0.25, supporting=True, examples=2, needs="contract")
@given(fits())
def test_integers(student: Student, fit: TrainingSet) -> None:
    """Integer input gives the same result, as floats."""
    assert_integers_give_floats(student.train, *fit)


@points(0.5, supporting=True, examples=1)
@given(fits())
def test_copy_safety(student: Student, fit: TrainingSet) -> None:
    """It leaves its arguments alone, returns a new array, and gives the same answer twice."""
    assert_copy_safe(student.train, *fit)


@points(0.5, published=True, needs="contract")
def test_figures_built_on_it(student: Student) -> None:
    """Its fits give the lesson's later figures, such as a validation error of 15.630 at degree 5."""
    fits: list[tuple[int, float, str | None, bool]] = [(degree, 0, "train", False) for degree in data.DEGREES[1:]]
    fits += [
        (8, 0.3, None, True),
        (8, 0.3, "train", True),
        (8, 1, None, False),
        (8, 3, "train", False),
        (8, 100, None, False),
    ]
    for degree, lam, scaled_by, penalized in fits:
        training = data.scaled_powers("train", degree)
        theta, best = student.train(*training, lam), oracle.train(*training, lam)
        assert_close(theta, np.full(len(best), np.nan))
        held_out = data.scaled_powers("validation", degree, scaled_by)
        reached, right = (oracle.cost(each, *held_out, lam * penalized) for each in (theta, best))
        fault = (
            f"At degree {degree} that gives a validation figure of {reached:.3f}, where the minimum gives {right:.3f}."
        )
        require(is_close(reached, right, PUBLISHED), f"{fault} Does it stop early, or change lambda?")


@points(0.5, supporting=True, needs="contract")
def test_extremes(student: Student, seed: int) -> None:
    """It works for sizes and values far above and far below the lesson's."""
    cases = {name: (X, y, lam) for name, (X, y, _, _, lam) in extremes.fits(np.random.default_rng(seed)).items()}
    assert_right_at_any_scale(student.train, cases, EASY)
    extremes.assert_misses_nothing(student.train, np.random.default_rng(seed))
