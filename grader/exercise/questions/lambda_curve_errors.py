from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import given

from grader.authoring import (
    Figure,
    Student,
    assert_close,
    assert_copy_safe,
    assert_right,
    assert_right_at_any_scale,
    figures,
    points,
    question,
    require,
    tr,
    translatable,
)

from .. import data, oracle
from ..helpers import extremes, hints, problems, steps, wrong
from ..helpers.charts import two_curves
from ..helpers.digits import assert_misses_nothing
from ..helpers.integers import SLOPED, assert_integers_mix
from ..helpers.problems import Array, Sweep
from ..helpers.strategies import sweeps
from ..helpers.tolerances import EASY, PUBLISHED, SOLVER
from ..helpers.wrong import Model

LESSON = r'''
Train one model for each lambda and measure its cost on both splits. With `penalized=True`, measure at the lambda that
trained the model. With `penalized=False`, measure at `lam=0`, which gives the error. Training uses lambda either way.

Expect the training cost to rise with lambda, and the validation cost to make a rough U: variance on the left, bias on
the right. By the headline convention the bottom of the U is 6.64, or 6.55 with `ddof=0`.

<!-- answer -->

```python
LAMBDA_GRID = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
# The two conventions, as (penalized, scaled_by).
TWO_WAYS = {tr("Headline convention"): (True, None), tr("Textbook convention"): (False, "train")}


def draw_lambda_sweeps(sweeps):
    """Draw one panel of named curves for each of the two conventions."""
    for axes, curves in zip(new_plots(TWO_WAYS, tr("Lambda"), tr("Cost")), sweeps):
        draw_curves(axes, [f"{lam:g}" for lam in LAMBDA_GRID], **curves)


@demo
def show_lambda_sweep():
    sweeps = []
    for (way, (penalized, scaled_by)), (expected, other) in zip(TWO_WAYS.items(), [(6.64, 6.55), (3.82, 3.83)]):
        splits = *degree8_data("train"), *degree8_data("validation", scaled_by)
        training, validation = map(as_flat, lambda_curve_errors(*splits, LAMBDA_GRID, penalized))
        lowest = min(validation)
        print(f"{way}: lowest validation cost {lowest:.2f} (expect {expected}, or {other} with ddof=0)")
        sweeps.append({"training": training, "validation": validation})
    draw_lambda_sweeps(sweeps)
```

![Cost against lambda, by the headline convention (left) and the textbook's (right). Training is blue and validation
orange. Near lambda 0, solvers differ.](plots/show_lambda_sweep.png)
'''


@question(
    points=8,
    lesson=LESSON,
    returns={"train_costs": "vector", "val_costs": "vector"},
    probes=lambda rng: [
        problems.sweep(rng, 2, 3, 5),
        problems.sweep(rng, 3, 2, 4),
        (*problems.sweep(rng, 1, 3, 5), False),
    ],
    tolerance=SOLVER,
    builds_on=["train"],
    may_call=["poly_features", "normalize", "holdout_error"],
    recap="the training and the validation cost of the model trained with each lambda. The cost is measured "
    "at that lambda or, if `penalized` is False, at lam=0",
    steps=steps.of_lambda_curve,
)
def lambda_curve_errors(
    X: Array, y: Array, X_val: Array, y_val: Array, lambdas: Sequence[float], penalized: bool = True
) -> tuple[Array, ...]:
    """Return (train_costs, val_costs), each with one entry for each of lambdas.

    Each model is trained on all of X with its lambda. Its cost is measured at that lambda or, if
    penalized is False, at lam=0.
    """
    return oracle.lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)


def on_either_side(figure: Model) -> list[Model]:
    return [
        wrong.lambda_curve(figure),
        wrong.lambda_curve(figure, wrong.holdout()),
        wrong.lambda_curve(wrong.holdout(), figure),
    ]


curves_swapped = hints.CURVES_SWAPPED(wrong.swapped(oracle.lambda_curve_errors))
penalty_in_error = hints.PENALTY_IN_ERROR(*on_either_side(wrong.holdout(penalised=True)))
penalty_missing = hints.NEVER_PENALIZED(*on_either_side(wrong.holdout(penalised=False)))
lambda_ignored = hints.LAMBDA_IGNORED(*(wrong.lambda_curve(wrong.holdout(lam)) for lam in wrong.FIXED_LAMBDAS))
fitted_on_test = hints.FITTED_ON_TEST(wrong.lambda_curve(wrong.holdout(fitted_on="test")))


def on_degree_8(student: Student, scaled_by: str | None = None, **options: bool) -> Any:
    function = student.lambda_curve_errors
    splits = *data.degree8("train"), *data.degree8("validation", scaled_by)
    call = function.call(*splits, data.LAMBDAS, **options)
    expected = oracle.lambda_curve_errors(**call.arguments)
    for curve in expected:
        curve[np.less(call.arguments["lambdas"], data.STABLE_LAMBDAS[0])] = np.nan
    assert_close(call.value, expected, PUBLISHED)
    return call.value


@points(2, examples=6)
@given(sweeps())
def test_each_lambda(student: Student, sweep: Sweep) -> None:
    """For each lambda, it should give the costs of the model trained with that lambda."""
    assert_right(student.lambda_curve_errors, *sweep)


@points(2, examples=5, needs="penalized")
@given(sweeps())
def test_error_alone(student: Student, sweep: Sweep) -> None:
    """With penalized=False, the costs should leave out the penalty."""
    assert_right(student.lambda_curve_errors, *sweep, penalized=False)


@points(0.5, supporting=True, examples=1, needs="lambdas")
@given(sweeps())
def test_order_is_kept(student: Student, sweep: Sweep) -> None:
    """It should keep the lambdas in the order given, repeated ones included."""
    assert_right(student.lambda_curve_errors, *sweep._replace(lambdas=[5.0, 0.0, 5.0, 1.0]))


@points(1, published=True)
def test_published_figures(student: Student) -> None:
    """At degree 8 it should give the lesson's results, such as a validation cost of 6.64 at lambda 0.3."""
    on_degree_8(student)


@points(0.5, published=True, needs="penalized")
def test_u_shape(student: Student) -> None:
    """Scaled by the training set, the validation error should fall to 3.82 at lambda 3, and rise again."""
    on_degree_8(student, "train")
    on_degree_8(student, penalized=False)
    validation = on_degree_8(student, "train", penalized=False).val_costs
    dips = min(validation[0], validation[-1]) > validation[-2]
    require(dips, tr("The validation error is not lower at lambda 3 than at both ends."))


@points(0.5, supporting=True, needs="contract")
def test_integers(student: Student) -> None:
    """Integer input should give the same result, as floats."""
    assert_integers_mix(student.lambda_curve_errors, *SLOPED, [1.0, 4.0])


@points(1, supporting=True, examples=1)
@given(sweeps())
def test_copy_safety(student: Student, sweep: Sweep) -> None:
    """It should leave its arguments unchanged, return new arrays, and give the same answer twice."""
    assert_copy_safe(student.lambda_curve_errors, *sweep._replace(lambdas=[5.0, 0.5]))


@points(0.5, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)
    cases = {name: (*splits, [lam]) for name, (*splits, lam) in extremes.fits(rng).items()}
    cases[translatable("60 lambdas")] = *extremes.splits(rng), np.geomspace(0.1, 100, 60).tolist()
    for penalized in (True, False):
        assert_right_at_any_scale(student.lambda_curve_errors, cases, EASY, penalized=penalized)
    assert_misses_nothing(student.lambda_curve_errors, np.random.default_rng(seed))


@figures
def lambda_curve(student: Student) -> list[Figure]:
    call = student.lambda_curve_errors.call(*data.degree8("train"), *data.degree8("validation"), data.LAMBDAS)
    title = tr("Degree 8, each split scaled by itself (solvers differ near 0)")
    measure = tr("Regularised cost") if call.arguments.get("penalized", True) else tr("Error")
    return [
        two_curves(
            title, tr("Lambda"), measure, call.arguments["lambdas"], call.value, lambda_curve_errors(**call.arguments)
        )
    ]
