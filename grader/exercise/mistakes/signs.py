"""Signs of the mistakes that no single wrong solution can model."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from grader.engine.checking.asserts import is_right
from grader.engine.checking.compare import Tolerance, is_close
from grader.engine.checking.failure import Call, Failure
from grader.engine.checking.forms import shape_of
from grader.engine.checking.mistake import Evidence, Sign
from grader.exercise import draws, oracle, problems


def always(evidence: Evidence) -> bool:
    """For a kind of failure that has only one cause."""
    return True


def constant_elsewhere(evidence: Evidence) -> bool:
    alike = [call for call in evidence.probes if call.arguments.get("penalized", True)]
    is_constant = len(alike) > 1 and len({repr(call.value) for call in alike}) == 1 and alike[0].value is not None
    return evidence.only_matches_published and evidence.is_wrong and is_constant


def cut_to_integers(evidence: Evidence) -> bool:
    """Right apart from the fractions, on calls that were given floats."""

    def is_cut(call: Call) -> bool:
        parts = (evidence.function.role.answers[0](**call.arguments), call.value)
        return all(
            isinstance(got, np.ndarray) and got.dtype.kind == "i" and got.shape == np.shape(right)
            and bool(np.all((np.abs(got - right) < 1.01) & (np.abs(got) <= np.abs(right) * 1.01 + 0.01)))
            for right, got in (zip(*parts) if isinstance(call.value, tuple) else [parts])
        )  # fmt: skip

    return bool(evidence.calls) and all(map(is_cut, evidence.calls))


def stored_as_integers(evidence: Evidence) -> bool:
    errors = [failure.call.reply.error for failure in evidence.failures if failure.kind == "integer" and failure.call]
    return all(error is None or "Cannot cast" in error.message for error in errors)


def square_result(evidence: Evidence) -> bool:
    """A gradient with an entry for each row as well as each parameter."""
    results = (evidence.function.binding.extract(call.reply.value, call) for call in evidence.probes)
    shapes = [(shape_of(got), call.arguments["X"].shape) for got, call in zip(results, evidence.probes)]
    return all(got in ((m, n), (n, m)) for got, (m, n) in shapes)


def ones_column_lost(evidence: Evidence) -> bool:
    def is_lost(call: Call) -> bool:
        if call.value is None or call.value.shape != call.arguments["X"].shape:
            return False
        mended = np.column_stack([call.arguments["X"][:, 0], call.value[:, 1:]])
        return not np.nan_to_num(call.value[:, 0]).any() and is_right(
            evidence.function.role, replace(call, value=mended)
        )

    return all(map(is_lost, evidence.calls))


def raises_when_singular(evidence: Evidence) -> bool:
    def is_singular(failure: Failure) -> bool:
        error = failure.call and failure.call.reply.error
        return bool(error and error.kind == "LinAlgError")

    raised = [failure for failure in evidence.failures if failure.kind == "raised"]
    return all(map(is_singular, raised)) and all(call.value is not None for call in evidence.probes)


def stops_short(evidence: Evidence) -> bool:
    """On data that a model fits exactly, a descent covers some of the way, and more of it in steeper directions.

    Dropped rows would reach the minimum, a penalty would leave the mean residual at 0, and a factor would scale
    all directions alike.
    """
    rng = np.random.default_rng(2)
    X, best = problems.fit(rng, 9, 4, 0).X + [0, 1, 0, 0.5], np.array([4.0, -3, 5, 2])
    theta = evidence.ask({"X": X, "y": X @ best, "lam": 0}).value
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


def draws_like(*variants: dict[str, Any], change: Callable[[Any], Any] = lambda curves: curves) -> Sign:
    """Single draws that a right solution could not give, and one of these variants could."""

    def sign(evidence: Evidence) -> bool:
        if not _has_every_size(evidence) or _draws_are_possible(evidence.probes):
            return False
        calls = [replace(call, value=change(call.value)) for call in evidence.probes]
        # A training error of 0 fits some draw under any variant, so zeros alone are no sign.
        if not any(len(call.value[0]) and call.value[0][-1] > 0.01 for call in calls):
            return False
        return any(_draws_are_possible(calls, **variant) for variant in variants or [{}])

    return sign


def one_size_off(evidence: Evidence) -> bool:
    if any(call.value is None for call in evidence.probes):
        return False
    lengths = {len(curve) - len(call.arguments["y"]) for call in evidence.probes for curve in call.value}
    return lengths in ({-1}, {1}) or draws_like(change=lambda curves: [curve[1:] for curve in curves])(evidence)


def repeats_not_averaged(evidence: Evidence) -> bool:
    if not (_has_every_size(evidence) and _draws_are_possible(evidence.probes)):
        return False
    with contextlib.suppress(Failure):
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
    with contextlib.suppress(Failure):
        is_sound = _has_every_size(evidence) and _draws_are_possible(evidence.probes)
        return is_sound and draws.row_never_drawn(evidence.function, seed=1) is not None
    return False


def _has_every_size(evidence: Evidence) -> bool:
    return all(call.value and {*map(len, call.value)} == {len(call.arguments["y"])} for call in evidence.probes)


def _draws_are_possible(calls: list[Call], **variant: Any) -> bool:
    return all(draws.impossible_size(call, **variant) is None for call in calls)
