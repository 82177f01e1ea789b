import numpy as np
from hypothesis import given
from numpy.random import Generator

from grader.authoring import (
    Call,
    Evidence,
    Figure,
    Student,
    Tolerance,
    assert_close,
    assert_copy_safe,
    assert_right,
    assert_right_at_any_scale,
    chart,
    figures,
    is_close,
    made_by,
    mistake,
    points,
    question,
    require,
    tr,
)

from .. import data, oracle
from ..helpers import extremes, hints, problems, steps, wrong
from ..helpers.digits import assert_misses_nothing
from ..helpers.integers import assert_integers_mix
from ..helpers.problems import Array, TrainingSet, design, first, whole
from ..helpers.strategies import fits
from ..helpers.tolerances import EASY, PUBLISHED, SOLVER
from ..helpers.wrong import Model

LESSON = r"""
Find the theta with the lowest cost. SciPy's `minimize` is already imported. Here it is at work on another problem,
finding the bottom of a bowl:

```py
def height(point, centre, depth):
    return np.sum((point - centre) ** 2) - depth


def slopes(point, centre, depth):
    return 2 * (point - centre)


found = minimize(height, np.zeros(2), args=(np.array([3.0, -1.0]), 5), jac=slopes, method="L-BFGS-B")
print(found.x)  # the best point, [3, -1]
```

`minimize` calls the two functions itself, so pass their names, with no brackets after them. It varies their first
argument, from a flat starting point, and `args` holds their other arguments. The answer is the `.x` of what it
returns. Smaller values in `options={"ftol": ..., "gtol": ...}` make it more exact.

Any other way to the minimum is right too, but it must cope with fewer rows than parameters, because a learning
curve starts from a single row. At lambda 0, inverting a matrix fails there.

For the straight line at lambda 0, expect $\theta = (13.09, 0.37)$.

<!-- answer -->

```python
@demo
def show_line_fit():
    intercept, slope = as_flat(train(*line_data("train"), 0))
    print(f"Straight line: theta = ({intercept:.2f}, {slope:.2f}) (expect (13.09, 0.37))")
    (axes,) = new_plots([tr("A straight line misses the bend")], *RESERVOIR_LABELS)
    axes.scatter(*reservoir("train"), label=tr("training data"))
    axes.axline((0, intercept), slope=slope, color="C3", label=tr("fit"))
    axes.legend()
```

![Outflow against the change in water level. The red line misses the bend in the blue points.](plots/show_line_fit.png)
"""


def underdetermined(rng: Generator, rows: int, spare_columns: int) -> TrainingSet:
    """The rows are far from parallel, so that a minimum is easy to reach though it is not unique."""
    X = first(lambda: design(rng, rows, rows + spare_columns), lambda X: np.linalg.eigvalsh(X @ X.T)[0] >= 1)
    return TrainingSet(X, whole(rng, rows, 5), 0)


@question(
    points=6,
    lesson=LESSON,
    returns="vector",
    probes=lambda rng: [problems.fit(rng, *size) for size in [(5, 3, 3), (7, 4, 10), (2, 4, 5)]],
    tolerance=SOLVER,
    builds_on=["cost", "gradient"],
    approximate=True,
    recap="the theta that minimises the cost",
    steps=steps.of_train,
)
def train(X: Array, y: Array, lam: float) -> Array:
    """Return the theta that minimises the cost, shape (n,).

    X may have fewer rows than columns. If many thetas reach the minimum, any of them will do.
    """
    return oracle.train(X, y, lam)


def wrong_train(penalty_count: wrong.Count = wrong.row_count, part: wrong.Part = wrong.weights) -> Model:
    def model(X: Array, y: Array, lam: float) -> Array:
        penalties = np.zeros(X.shape[1])
        penalties[part(len(y))] = lam * len(y) / penalty_count(*X.shape)
        system = X.T @ X + np.diag(penalties)
        is_unique = np.linalg.matrix_rank(system) == len(system)
        return np.linalg.solve(system, X.T @ y) if is_unique else np.full(len(system), np.nan)

    return model


intercept_penalized = hints.INTERCEPT_PENALIZED(wrong_train(part=lambda rows: slice(None)))
penalty_missing = hints.PENALTY_MISSING(wrong_train(part=lambda rows: slice(0)))
penalty_partial = hints.PENALTY_PARTIAL(*(wrong_train(part=part) for part in wrong.SOME_WEIGHTS))
penalty_scale = hints.PENALTY_SCALE(*(wrong_train(penalty_count=count) for count in wrong.PENALTY_COUNTS))

SINGULAR_SYSTEM = mistake(
    "singular-system",
    "Your way of solving fails when there are fewer rows than parameters and no penalty. The matrix then has no "
    "inverse, though a best fit still exists: which other ways to the minimum cope with that?",
    explains=("raised",),
)
NOT_CONVERGED = mistake(
    "not-converged",
    "Training stops well short of the minimum, even on an easy problem. Look at the number of steps, their size and"
    " the rule for stopping. No one fixed step suits data of every scale, whereas `minimize` chooses its own.",
)


@SINGULAR_SYSTEM.when
def raises_when_singular(evidence: Evidence) -> bool:
    return set(evidence.errors) == {"LinAlgError"} and all(call.value is not None for call in evidence.probes)


@NOT_CONVERGED.when
def stops_short(evidence: Evidence) -> bool:
    """On data that a model fits exactly, a descent covers some of the way, and more of it in steeper directions.

    Dropped rows would reach the minimum, a penalty would leave the mean residual at 0, and a factor would scale
    all directions alike.
    """
    rng = np.random.default_rng(2)
    X, best = problems.fit(rng, 9, 4, 0).X + [0, 1, 0, 0.5], np.array([4.0, -3, 5, 2])
    theta = evidence.ask(X=X, y=X @ best, lam=0).value
    if theta is None or theta.shape != best.shape or abs(np.mean(X @ (theta - best))) < 1e-6:
        return False
    directions = np.linalg.eigh(X.T @ X)[1].T
    for start in (np.zeros(4), np.ones(4)):
        covered = (directions @ (theta - start)) / (directions @ (best - start))
        if np.all((covered > 1e-9) & (covered < 2)) and covered[0] < 0.99 * min(covered[1:].min(), 1):
            return all(_descends(call, start[0]) for call in evidence.probes)
    return False


def _descends(call: Call, start: float) -> bool:
    X = call.arguments["X"]
    if call.value is None or call.value.shape != X.shape[1:]:
        return False
    return oracle.cost(call.value, **call.arguments) < oracle.cost(np.full(X.shape[1], start), **call.arguments)


def assert_near_the_minimum(student: Student, fit: TrainingSet, allowed: float) -> None:
    """Where theta is not unique or not stable, its excess cost is judged, as a share of the cost at theta=0."""
    theta, best = student.train(*fit), oracle.train(*fit)
    assert_close(theta, np.full(len(best), np.nan))
    reached, least = oracle.cost(theta, *fit), oracle.cost(best, *fit)
    room = allowed * max(oracle.cost(0 * best, *fit), 1)
    fault = tr("That theta costs {reached:.4g}, but the lowest possible is {least:.4g}.", reached=reached, least=least)
    require(reached <= least + room, fault)


@points(1.25, examples=6)
@given(fits(lam=0))
def test_without_penalty(student: Student, fit: TrainingSet) -> None:
    """At lam=0 it should find the theta with the lowest cost."""
    assert_right(student.train, *fit)


@points(1.25, examples=10)
@given(fits(spare_rows=(-1, 3)))
def test_with_penalty(student: Student, fit: TrainingSet) -> None:
    """With a penalty it should find the theta with the lowest cost."""
    assert_right(student.train, *fit)
    assert_right(student.train, np.array([[1.0, 2, -1], [1, -1, 1]]), np.array([5.0, -1]), 3)


@points(0.5, supporting=True, examples=6)
@given(made_by(underdetermined, (1, 3), (1, 2)))
def test_fewer_rows_than_parameters(student: Student, fit: TrainingSet) -> None:
    """At lam=0 it should reach the lowest cost even with fewer different rows than parameters."""
    assert_near_the_minimum(student, fit, allowed=1e-3)
    for count in (len(fit.y) + 1, fit.X.shape[1] + 1):
        rows = np.arange(count) % len(fit.y)
        assert_near_the_minimum(student, TrainingSet(fit.X[rows], fit.y[rows], 0), allowed=1e-3)


@points(0.25, supporting=True, needs="unscaled")
def test_small_lambdas(student: Student) -> None:
    """It should use a small lambda as it is, and fit afresh when only y changes."""
    X = np.array([[1, 0.25], [1, -0.25]])
    for y, lam in [([3.0, 1.0], 0), ([3.0, 1.0], 0.03), ([1.0, 5.0], 0.03)]:
        assert_right(student.train, X, np.array(y), lam)


@points(0.5, published=True, needs="unscaled")
def test_published_figures(student: Student) -> None:
    """The straight line through the reservoir data should be theta = (13.09, 0.37)."""
    assert_close(student.train(*data.line("train"), 0), [13.0879, 0.36778], Tolerance(2e-3, 0))


@points(0.5, supporting=True, needs="unscaled")
def test_degree_8(student: Student) -> None:
    """It should fit the reservoir data at degree 8, with lambda 0, 1 and 100."""
    for lam, allowed in [(0, 5e-3), (1, 1e-3), (100, 1e-3)]:
        assert_near_the_minimum(student, TrainingSet(*data.degree8("train"), lam), allowed)


@points(0.25, supporting=True, examples=2, needs="contract")
@given(fits())
def test_integers(student: Student, fit: TrainingSet) -> None:
    """Integer input should give the same result, as floats."""
    assert_integers_mix(student.train, *fit)


@points(0.5, supporting=True, examples=1)
@given(fits())
def test_copy_safety(student: Student, fit: TrainingSet) -> None:
    """It should leave its arguments unchanged, return a new array, and give the same answer twice."""
    assert_copy_safe(student.train, *fit)


@points(0.5, published=True, needs="contract")
def test_figures_built_on_it(student: Student) -> None:
    """Its fits should give the lesson's later results, such as a validation error of 15.6 at degree 5."""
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
        fault = tr(
            "At degree {degree} that gives a validation cost of {reached:.3f}, where the best theta gives {right:.3f}. "
            "Does your training stop early, or change lambda?",
            degree=degree,
            reached=reached,
            right=right,
        )
        require(is_close(reached, right, PUBLISHED), fault)
    # The learning curve begins with these. Rounding can hide that they have no inverse, and so give a wild one.
    X, y = data.degree8("train")
    for rows in range(2, 8):
        assert_near_the_minimum(student, TrainingSet(X[:rows], y[:rows], 0), allowed=0.02)


@points(0.5, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    cases = {name: (X, y, lam) for name, (X, y, _, _, lam) in extremes.fits(np.random.default_rng(seed)).items()}
    assert_right_at_any_scale(student.train, cases, EASY)
    assert_misses_nothing(student.train, np.random.default_rng(seed))


@figures
def fitted_curves(student: Student) -> list[Figure]:
    x, y = data.reservoir("train")
    grid = np.linspace(x.min() - 3, x.max() + 3, 40)
    curved = oracle.standardised(oracle.poly_features(grid, 8), oracle.poly_features(x, 8))
    charts = []
    for title, split, lam in data.LESSON_MODELS:
        X = split("train")[0]
        theta, on_grid = student.train(X, y, lam), curved if X.shape[1] > 2 else oracle.poly_features(grid, 1)
        own, expected = (
            {tr("fit"): on_grid @ theta} if len(theta) == X.shape[1] else {},
            {tr("fit"): on_grid @ train(X, y, lam)},
        )
        labels = tr(title), tr("Change in water level"), tr("Outflow")
        charts.append(chart(*labels, grid, own=own, expected=expected, data=(x, y)))
    return charts
