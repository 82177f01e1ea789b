"""Experiments on the random learning curve whose outcome does not depend on how the student draws.

Where one relies on chance, a right solution fails it less than once in ten million runs.
"""

from itertools import combinations_with_replacement, permutations
from math import remainder
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from grader.authoring import Call, StudentFunction, tr, translatable

from .. import oracle
from .remembering import remembered
from .tolerances import SOLVER

Array = np.ndarray


def could_be_right(call: Call) -> bool:
    """A mean of several draws is known only to lie between their extremes."""
    problem = list(call.arguments.values())[:5]
    if {*map(len, call.value)} != {len(call.arguments["y"])}:
        return False
    if call.arguments["repeats"] == 1:
        return impossible_size(call) is None
    return all(
        _near(error, np.clip(error, outcomes.min(), outcomes.max()), 1)
        for size, pair in enumerate(zip(*call.value), start=1)
        for error, outcomes in zip(pair, _outcomes(size, *problem))
    )


def impossible_size(call: Call, **variant: Any) -> int | None:
    """The first size at which no single draw gives the call's pair of errors."""
    unit = min(float(np.mean(np.square([*call.arguments["y"], *call.arguments["y_val"]]))), 1)
    for size, pair in enumerate(zip(*call.value), start=1):
        training, validation = _outcomes(size, *list(call.arguments.values())[:5], **variant)
        if not (_near(pair[0], training, unit) & _near(pair[1], validation, unit).any(axis=1)).any():
            return size
    return None


@remembered
def _outcomes(
    size: int,
    X: Array,
    y: Array,
    X_val: Array,
    y_val: Array,
    lam: float,
    trained_with: float | None = None,
    penalised: tuple[bool, bool] = (False, False),
    measured_on_all: tuple[bool, bool] = (False, False),
    unpaired: tuple[bool, bool] = (False, False),
) -> tuple[Array, Array]:
    """The training error of each training draw, and its validation error on each validation draw.

    The options describe mistakes; the pairs are for the training and the validation side.
    """
    fit_lam = lam if trained_with is None else trained_with
    inputs, targets = _all_draws(X, y, size, unpaired[0])
    thetas = np.array([oracle.train(*draw, fit_lam) for draw in zip(inputs, targets)])
    held_inputs, held_targets = (
        (X_val[None], y_val[None]) if measured_on_all[1] else _all_draws(X_val, y_val, size, unpaired[1])
    )
    misses = thetas @ X.T - y if measured_on_all[0] else np.einsum("drc,dc->dr", inputs, thetas) - targets
    held_misses = np.einsum("vrc,dc->dvr", held_inputs, thetas) - held_targets
    penalty = lam * np.square(thetas[:, 1:]).sum(axis=1) / (2 * size)
    validation = np.square(held_misses).mean(axis=2) / 2 + penalty[:, None] * penalised[1]
    if fit_lam == 0:
        validation[np.linalg.matrix_rank(inputs) < X.shape[1]] = np.nan
    return np.square(misses).mean(axis=1) / 2 + penalty * penalised[0], validation


def _all_draws(X: Array, y: Array, size: int, unpaired: bool) -> tuple[Array, Array]:
    draws = list(combinations_with_replacement(range(len(y)), size))
    orders = sorted({order for draw in draws for order in permutations(draw)}) if unpaired else []
    rows = np.array([(draw, order) for draw in draws for order in orders or [draw]])
    return X[rows[:, 0]], y[rows[:, 1]]


def _near(value: float, candidates: Array, unit: float) -> Array:
    room = SOLVER.relative * candidates + SOLVER.absolute * unit
    return np.isnan(candidates) | (np.abs(value - candidates) <= room)


def level_arguments(y: ArrayLike, y_val: ArrayLike) -> tuple[Array, Array, Array, Array, float]:
    """Rows that differ in y alone, so that every model predicts the mean of its draw."""
    X, X_val = (np.tile([1.0, 0.0], (np.size(targets), 1)) for targets in (y, y_val))
    return X, np.array(y, float), X_val, np.array(y_val, float), 2


def level(function: StudentFunction, y: ArrayLike, y_val: ArrayLike, **options: Any) -> Any:
    return function(*level_arguments(y, y_val), **options)


def not_averaged(function: StudentFunction, seed: int) -> str | None:
    """Single draws give errors of 0 or 0.5, so their mean tells how many gave 0.5: a whole number.

    Of many draws, some give each. A sum of 42 that is divided by their number more than once stays below 0.013.
    """
    fault = translatable(
        "At size {size}, one draw gives 0 or 0.5 in `{curve}`, and this is no plain mean of {repeats} such draws."
    )
    for curve, y, y_val, size, repeats, lowest, highest in [
        ("train_errors", [0, 0, 2], [0, 0, 0], 2, 42, 0.03, 0.495),
        ("val_errors", [0], [0, 1], 1, 30, 0.005, 0.495),
        ("train_errors", [0, 0, 2], [0, 0, 0], 2, 7, -1, 1),
        ("val_errors", [0], [0, 1], 1, 7, -1, 1),
    ]:
        errors = getattr(level(function, y, y_val, repeats=repeats, seed=seed), curve)
        mean = errors[size - 1] if len(errors) == len(y) else np.nan
        if not lowest < mean < highest or abs(remainder(2 * repeats * mean, 1)) > 0.05:
            return tr(fault, size=size, curve=curve, repeats=repeats)
    return None


def row_never_drawn(function: StudentFunction, seed: int) -> str | None:
    """Only one row has a y other than 0, so the errors stay at 0 unless it is drawn."""
    for fault, y, y_val, repeats, sizes in [
        (tr("The last validation row is never drawn."), [0, 0], [0, 0, 9], 15, 2),
        (tr("The first validation row is never drawn."), [0, 0], [9, 0, 0], 15, 2),
        (tr("The last training row is never drawn."), [0, 9], [0, 0], 25, 1),
        (tr("The first training row is never drawn."), [9, 0], [0, 0], 25, 1),
    ]:
        if not np.sum(level(function, y, y_val, repeats=repeats, seed=seed).val_errors[:sizes]) > 0.1:
            return fault
    return None


def size_not_drawn(function: StudentFunction, seed: int) -> int | None:
    """Only the later half of the rows have a y other than 0, so each error tells how many of those were drawn."""
    sizes, late = np.arange(1, 53), np.repeat([0, 10], 26)
    shares = np.minimum(np.arange(53) / sizes[:, None], 1)
    training = level(function, late, np.zeros(52), repeats=1, seed=seed).train_errors
    validation = level(function, np.zeros(52), np.repeat(late, 2), repeats=1, seed=seed).val_errors
    for errors, possible in [(training, 50 * shares * (1 - shares)), (validation, 50 * shares)]:
        if len(errors) != len(sizes) or not errors.max() > 1:
            return len(sizes)
        if (misses := ~(np.abs(errors[:, None] - possible) < 0.01).any(axis=1)).any():
            return int(sizes[misses][0])
    return None


def draws_one_row(function: StudentFunction, seed: int) -> bool:
    """Half of the validation rows are missed by 10 and the others by 0, so a large draw holds some of each."""
    validation = level(function, np.zeros(30), np.resize([0, 10], 30), repeats=1, seed=seed).val_errors
    return not ((validation > 0.5) & (validation < 49.5)).any()


def draws_runs(function: StudentFunction, seed: int) -> bool:
    """The rows alternate between two values of y, so neighbours always hold about as many of one as of the other."""
    sizes, alternating = np.arange(1, 41), np.resize([0, 10], 40)
    training = level(function, alternating, np.zeros(40), repeats=1, seed=seed).train_errors
    validation = level(function, np.zeros(40), alternating, repeats=1, seed=seed).val_errors
    is_even = [training > 12.5 * (1 - 1 / sizes**2) - 0.01, np.abs(validation / 50 - 0.5) * sizes < 0.51]
    return any(side.all() for side in is_even)
