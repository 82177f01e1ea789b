import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grader.authoring import (
    Call,
    Evidence,
    Figure,
    Student,
    Tolerance,
    assert_close,
    assert_copy_safe,
    assert_integers_give_floats,
    assert_steady,
    figures,
    is_close,
    mistake,
    points,
    question,
    require,
    tr,
)

from .. import oracle
from ..helpers import draws, extremes, hints, problems, wrong
from ..helpers.charts import random_curves
from ..helpers.digits import assert_misses_nothing
from ..helpers.problems import Array
from ..helpers.strategies import curve_problems
from ..helpers.tolerances import SOLVER

LESSON = r"""
With so few rows, a learning curve is jagged and depends on which happen to come first. Averaging smooths it. For each
size $i$ from 1 to $m$, do this `repeats` times and take the mean of each error:

1. Draw $i$ training rows and $i$ validation rows at random, with or without replacement. Every row of a split must
   have a chance, and a row of `X` must keep its own `y`.
2. Train with `lam` on the training rows that you drew.
3. Measure the error on each of the two draws.

One seed must give one result: make one generator with `np.random.default_rng(seed)` and take every draw from it,
with its `.choice` or `.permutation`.

At degree 8 and lambda 0.01, expect high variance at 12 rows: typically a training error of 0.1 to 0.2 and a
validation error of 12 to 36, though your draws may land outside that. The demonstration's 600 fits can take a
minute; the checks ask for fewer.

<!-- answer -->

```python
@demo
def show_random_learning_curve():
    splits = *degree8_data("train"), *degree8_data("validation", scaled_by="train")
    training, validation = map(as_flat, random_learning_curve_errors(*splits, 0.01, seed=0))
    on_training, on_validation = training[-1], validation[-1]
    print(f"Random curve at 12 rows: errors {on_training:.1f} and {on_validation:.0f} (expect roughly 0.2 and 20)")
    (axes,) = new_plots([tr("Degree 8, lambda = 0.01: mean of 50 draws")], tr("Rows drawn"), tr("Error"))
    draw_curves(axes, range(1, 13), training=training, validation=validation)
```

![Error against rows drawn. Validation (orange) stays far above training (blue). Your draws will give other
bumps.](plots/show_random_learning_curve.png)
"""


def draws_to_try(rng: np.random.Generator) -> list[tuple[Any, ...]]:
    """Single draws, and then means of a few, mostly on the smallest data that shows a slip in the averaging."""
    single = [(*problems.curve_problem(rng, 3, 2, 2 + seed), 1, seed) for seed in range(1, 9)]
    return [
        *single,
        (*single[0][:5], 8, 1),
        (*draws.level_arguments([0], [2]), 3, 1),
        (*draws.level_arguments([0, 2], [1, 1]), 6, 1),
    ]


@question(
    points=6,
    lesson=LESSON,
    returns={"train_errors": "vector", "val_errors": "vector"},
    probes=draws_to_try,
    tolerance=SOLVER,
    builds_on=["train"],
    may_call=["learning_curve_errors"],
    could_be_right=draws.could_be_right,
)
def random_learning_curve_errors(
    X: Array, y: Array, X_val: Array, y_val: Array, lam: float, repeats: int = 50, seed: int | None = None
) -> tuple[Array, ...]:
    """Return (train_errors, val_errors), each (m,), averaged over random draws of 1, 2, ..., m rows.

    One draw of size i takes i training rows and i validation rows, trains with lam on the former and
    measures the error on each. Every entry is the mean of `repeats` draws. The validation set has at
    least m rows. The same seed gives the same result.
    """
    # Right only where every draw gives the same result; `draws` deals with the rest.
    return oracle.learning_curve_errors(X, y, X_val, y_val, lam)


def draws_like(
    *variants: dict[str, Any], change: Callable[[Any], Any] = lambda curves: curves
) -> Callable[[Evidence], bool]:
    """Single draws that a right solution could not give, and one of these variants could."""

    def test(evidence: Evidence) -> bool:
        if not _has_every_size(evidence) or _draws_are_possible(_single_draws(evidence)):
            return False
        calls = [replace(call, value=change(call.value)) for call in _single_draws(evidence)]
        # A training error of 0 fits some draw under any variant, so zeros alone are no sign.
        if not any(len(call.value[0]) and call.value[0][-1] > 0.01 for call in calls):
            return False
        return any(_draws_are_possible(calls, **variant) for variant in variants or [{}])

    return test


def _single_draws(evidence: Evidence) -> list[Call]:
    return [call for call in evidence.probes if call.arguments["repeats"] == 1]


def _has_every_size(evidence: Evidence) -> bool:
    return all(call.value and {*map(len, call.value)} == {len(call.arguments["y"])} for call in _single_draws(evidence))


def _draws_are_possible(calls: list[Call], **variant: Any) -> bool:
    return all(draws.impossible_size(call, **variant) is None for call in calls)


def one_size_off(evidence: Evidence) -> bool:
    if any(call.value is None for call in _single_draws(evidence)):
        return False
    lengths = {len(curve) - len(call.arguments["y"]) for call in _single_draws(evidence) for curve in call.value}
    return lengths in ({-1}, {1}) or draws_like(change=lambda curves: [curve[1:] for curve in curves])(evidence)


def repeats_not_averaged(evidence: Evidence) -> bool:
    if not (_has_every_size(evidence) and _draws_are_possible(_single_draws(evidence))):
        return False
    with contextlib.suppress(AssertionError):
        steady = draws.level(evidence.function, [0], [2], repeats=4, seed=1).val_errors
        if any(is_close(steady, [2 * factor], Tolerance(0.01, 0)) for factor in (4, 1 / 4)):
            return True
        # Each result is that of one draw, and the seed changes which.
        mixed = [
            draws.level(evidence.function, [0], [0, 2, 0, 2], repeats=20, seed=seed).val_errors for seed in range(12)
        ]
        return set(np.round(mixed, 2).ravel().tolist()) == {0, 2}
    return False


def row_out_of_reach(evidence: Evidence) -> bool:
    with contextlib.suppress(AssertionError):
        is_sound = _has_every_size(evidence) and all(
            draws.could_be_right(call) for call in evidence.probes if call.value
        )
        return is_sound and draws.row_never_drawn(evidence.function, seed=1) is not None
    return False


curves_swapped = hints.CURVES_SWAPPED.when(draws_like(change=lambda curves: curves[::-1]))
penalty_in_error = hints.PENALTY_IN_ERROR.when(draws_like(*({"penalised": sides} for sides in wrong.EITHER_SIDE)))
lambda_ignored = hints.LAMBDA_IGNORED.when(draws_like(*({"trained_with": lam} for lam in (0, 0.01, 1))))
train_error_on_all_rows = hints.TRAIN_ERROR_ON_ALL_ROWS.when(draws_like({"measured_on_all": (True, False)}))
validation_subset = hints.VALIDATION_SUBSET.when(draws_like({"measured_on_all": (False, True)}))
sizes_shifted = hints.SIZES_SHIFTED.when(one_size_off)
rows_unpaired = mistake(
    "rows-unpaired",
    "Rows of X are paired with the y of other rows. Are both picked with the same indices? Each call that draws at "
    "random gives other rows, so draw once, and use that for both.",
).when(draws_like(*({"unpaired": sides} for sides in wrong.EITHER_SIDE)))
not_averaged = mistake(
    "not-averaged",
    "Several repeats do not give the mean of different draws. Are they divided by their number exactly once, is "
    "only the last one kept, or does each make the same draw?",
).when(repeats_not_averaged)
row_never_drawn = mistake(
    "row-never-drawn",
    "Some row never counts towards the result. Does your range reach the first and the last row, and do the "
    "validation rows come from a range of their own size?",
).when(row_out_of_reach)


def assert_one_draw(student: Student, problem: Any, seed: int, case: str = "") -> Any:
    function = student.random_learning_curve_errors
    call = function.call(*problem, repeats=1, seed=seed)
    assert_close(call.value, (np.full(len(problem[1]), np.nan),) * 2)
    size = draws.impossible_size(call)
    fault = tr("No draw of size {size} from each split gives your pair of errors at that size.", size=size)
    require(size is None, "\n".join([fault, tr("This case has {what}.", what=tr(case))]) if case else fault)
    return call.value


@points(1.5, examples=10)
@given(curve_problems(rows=(2, 3)), st.integers(0, 999))
def test_one_draw(student: Student, problem: Any, own_seed: int) -> None:
    """With one repeat, each pair of errors should be that of some draw of i training and i validation rows."""
    assert_one_draw(student, problem, own_seed)


@points(0.75, examples=2)
@given(st.integers(1, 3), st.integers(5, 9))
def test_alike_rows(student: Student, y: int, y_val: int) -> None:
    """Where all rows are alike, so that the draw can't matter, it should be the plain learning curve."""
    function = student.random_learning_curve_errors
    for rows, repeats in [(2, 3), (52, 1)]:
        curves = draws.level(function, [y] * rows, [y_val] * (rows + 1), repeats=repeats, seed=1)
        assert_close(curves, (np.zeros(rows), np.full(rows, (y_val - y) ** 2 / 2)), SOLVER)


@points(1, supporting=True)
def test_repeats_are_averaged(student: Student, seed: int) -> None:
    """Each point should be the mean over `repeats` different draws."""
    fault = draws.not_averaged(student.random_learning_curve_errors, seed)
    require(fault is None, fault or "")
    # The rows above have no slope, and so no penalty. These have one, and every model misses the validation rows by 9.
    X, y = np.array([[1.0, -1], [1, 1]]), np.array([-9.0, 9])
    call = student.random_learning_curve_errors.call(
        X, y, np.array([[1, 1.5]] * 2), np.zeros(2), 1, repeats=8, seed=seed
    )
    require(draws.could_be_right(call), tr("No draws have errors whose mean could be that."))


@points(1, supporting=True)
def test_every_row_can_be_drawn(student: Student, seed: int) -> None:
    """Every training row and every validation row should have a chance to be drawn."""
    fault = draws.row_never_drawn(student.random_learning_curve_errors, seed)
    require(fault is None, fault or "")


@points(0.5, supporting=True)
def test_seed_decides(student: Student, seed: int) -> None:
    """The seed should decide the result, even a seed of 0. With none given it should work too, with 50 repeats."""
    function, y_val = student.random_learning_curve_errors, [1.0, 2, 5, 11, 17, 29]
    arguments = draws.level_arguments([0], y_val)
    for own_seed in (0, seed):
        assert_steady(function, *arguments, repeats=8, seed=own_seed)
    assert_steady(function, *draws.level_arguments(y_val[:3], [0] * 3), repeats=4, seed=seed)
    outcomes = {draws.level(function, [0], y_val, repeats=5, seed=seed + step).val_errors.sum() for step in range(8)}
    fault = tr("Eight different seeds all gave this result. Which generator makes your draws: is it made from `seed`?")
    require(np.ptp(list(outcomes)) > 1, fault)
    assert_close(draws.level(function, [0], [2]), ([0], [2]), SOLVER)
    explicit = draws.level(function, [0], y_val, repeats=50, seed=seed)
    assert_close(
        draws.level(function, [0], y_val, seed=seed), explicit, Tolerance(1e-3, 1e-5), basis=tr("as at repeats=50")
    )


@points(0.25, supporting=True, examples=1, needs="contract")
@given(curve_problems(rows=3))
def test_integers(student: Student, problem: Any) -> None:
    """Integer input should give the same result, as floats."""
    X, y, X_val, y_val, lam = problem
    alike = [np.repeat(values[:1], 3, axis=0) for values in (X, y, X_val, y[:1] + 3)]
    assert_integers_give_floats(student.random_learning_curve_errors, *alike, lam, repeats=2, seed=1)


@points(0.5, supporting=True, examples=1)
@given(curve_problems(rows=3))
def test_copy_safety(student: Student, problem: Any) -> None:
    """It should leave its arguments unchanged, and return new arrays."""
    function = student.random_learning_curve_errors
    function(*problem, repeats=3, seed=1)
    assert_copy_safe(function, *draws.level_arguments([1, 1], [3, 3]), repeats=2, seed=1)


@points(0.25, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for values far above and far below the lesson's."""
    for name, (X, y, X_val, y_val, lam) in extremes.curves(np.random.default_rng(seed)).items():
        for step in range(3):
            curves = assert_one_draw(student, (X, y, X_val[-3:], y_val[-3:], lam), seed + step, name)
            # A large number in single precision ends early too, but is then a whole number of 64ths.
            is_rounded = np.array_equal(curves, np.round(curves, 6)) and np.any(np.multiply(curves, 64) % 1)
            require(not is_rounded, tr("That is rounded. Round only what you print."))
    assert_misses_nothing(student.random_learning_curve_errors, np.random.default_rng(seed), repeats=12, seed=seed)


@points(0.25, supporting=True, needs="contract", demanding=True)
def test_many_rows_and_repeats(student: Student, seed: int) -> None:
    """It should draw as many rows, and repeat as often, as it is asked to."""
    function = student.random_learning_curve_errors
    size = draws.size_not_drawn(function, seed)
    fault = tr("No draw of size {size} from all the rows of each split gives your errors at that size.", size=size)
    require(size is None, fault)
    fault = tr("With one repeat, each validation error is that of a single row. How many rows does size i draw?")
    require(not draws.draws_one_row(function, seed), fault)
    require(not draws.draws_runs(function, seed), tr("The rows drawn are always neighbours, so they are not random."))
    fewer, more = (draws.level(function, [0], [10, 10.5, 11.3], repeats=repeats, seed=seed) for repeats in (151, 157))
    require(49 < more.val_errors[0] < 65, tr("Every single draw gives a validation error of 50 to 64 here."))
    require(fewer.val_errors[0] != more.val_errors[0], tr("151 repeats gave just the same result."))


@figures
def averaged_curve(student: Student) -> Figure:
    return random_curves(student.random_learning_curve_errors)
