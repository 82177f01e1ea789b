"""What a line may be: a right or a mistaken curve, for some features and some lambda."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any, Protocol, TypeVar

import numpy as np

from grader.authoring import Tolerance, is_close

from .. import data, oracle
from ..questions.learning_curve_errors import wrong_curve
from .features import FEATURES, Array, Features, lambdas_among


class Points(Protocol):
    x: list[float]
    y: list[float]


Line = TypeVar("Line", bound=Points)
_BY_EYE = Tolerance(3e-2, 1e-3)
_BY_ITS_END = Tolerance(5e-3, 0)


@dataclass(frozen=True)
class Explanation:
    features: Features
    arguments: dict[str, Any]
    model: Callable[..., Any]
    mistake: str = ""
    by_its_end: bool = False
    """Whether only the figures at the full size are compared, which no way of taking or scaling subsets changes."""

    def curves(self, altered: bool) -> list[Array]:
        splits = dict(zip(["X", "y", "X_val", "y_val"], self.features.splits(altered)))
        with np.errstate(all="ignore"):
            curves = [np.array(curve, float) for curve in self.model(**splits, **self.arguments)]
        for curve in curves:
            if "lambdas" in self.arguments:
                curve[~self.features.is_stable(self.arguments["lambdas"])] = np.nan
            elif self.arguments["lam"] < 0.1 or not self.features.scaled_by:
                curve[: self.features.degree + 2] = np.nan  # the first fits are not unique, or are hard to reach
        return curves

    def lines_in(self, lines: list[Line], altered: bool) -> list[list[Line]] | None:
        """The lines that show its training curve, and those that show its validation curve."""
        curves = self.curves(altered)
        if self.by_its_end:
            lines = [line for line in lines if len(line.x) in (11, 12) and line.x[-1] != self.arguments["lam"]]
            found = [[line for line in lines if is_close(line.y[-1], curve[-1], _BY_ITS_END)] for curve in curves]
            plain = wrong_curve()(*self.features.splits(altered), **self.arguments)[0][-1]
            return found if all(found) and curves[0][-1] > 1.1 * plain else None
        found = [[line for line in lines if is_close(line.y, curve, _BY_EYE)] for curve in curves]
        return found if all(found) and all(np.isfinite(curve).sum() >= 3 for curve in curves) else None


def explanations(
    is_learning: bool, lines: list[Line], numbers: frozenset[float], measures: list[bool], mistakes: Sequence[Any]
) -> Iterator[Explanation]:
    """The right ones first. `numbers` are those in the code, and `measures` the right values of `penalized`."""
    settings = list(_learning_settings(lines, numbers) if is_learning else _lambda_settings(lines))
    flags: list[Any] = [{}] if is_learning else [{"penalized": flag} for flag in measures]
    for (features, arguments), flag in product(settings, flags):
        yield Explanation(features, arguments | flag, wrong_curve() if is_learning else oracle.lambda_curve_errors)
    for mistake in mistakes:
        # Lines are matched in any order, and a learning curve's lambda is the author's to choose.
        if mistake.id not in ("curves-swapped", "lambda-ignored" * is_learning):
            for model, (features, arguments) in product(mistake.wrong, settings):
                yield Explanation(features, arguments | flags[0], model, mistake.id)
    for features, arguments in settings if is_learning else ():
        yield Explanation(features, arguments, wrong_curve(penalised=(True, True)), "penalty-in-error", by_its_end=True)


def _learning_settings(lines: list[Line], numbers: frozenset[float]) -> Iterator[tuple[Features, dict[str, Any]]]:
    ends = [value for line in lines for value in line.y[-2:]]
    for features in sorted(FEATURES, key=lambda each: each.degree not in numbers) if lines else ():
        for lam in filter(features.is_stable, lambdas_among(numbers)):
            if any(_may_end_at(ends, features, lam, size, 0.01) for size in (12, 11)):
                yield features, {"lam": lam}


def _lambda_settings(lines: list[Line]) -> Iterator[tuple[Features, dict[str, Any]]]:
    axes = {tuple(line.x) for line in lines if np.isfinite(line.x).all()}
    # The lambdas may be on the axis as they are, as logarithms, or as the labels of evenly spaced ticks.
    sweeps = {axis if min(axis) >= 0 else tuple(10.0 ** np.clip(axis, -9, 9)) for axis in axes}
    sweeps |= {tuple(data.LAMBDAS) for axis in axes if len(axis) == len(data.LAMBDAS)}
    for features, sweep in product(FEATURES, sorted(sweeps)):
        alike = [line for line in lines if len(line.y) == len(sweep)]
        ignores_lambda = any(np.ptp(line.y) < 1e-6 for line in alike)
        if ignores_lambda or _may_end_at([line.y[-1] for line in alike], features, sweep[-1], 12, 0.05):
            yield features, {"lambdas": list(sweep)}


def _may_end_at(ends: list[float], features: Features, lam: float, size: int, room: float) -> bool:
    """Whether the training figure, with or without the penalty, is near the end of some line."""
    return any(abs(end - figure) < room * figure for figure in _training_figures(features, lam, size) for end in ends)


@lru_cache(20_000)
def _training_figures(features: Features, lam: float, size: int) -> list[float]:
    X, y = (each[:size] for each in features.splits()[:2])
    theta = oracle.train(X, y, lam)
    return [oracle.cost(theta, X, y, shown) for shown in (0, lam)]


def is_over_sizes(line: Points) -> bool:
    return (
        10 <= len(line.x) <= 13 and line.x[0] in (0, 1, 2) and line.x[-1] >= 10 and bool((np.diff(line.x) == 1).all())
    )


def is_over_lambdas(line: Points) -> bool:
    rises = len(line.x) >= 3 and bool((np.diff(line.x) > 0).all())
    return rises and line.x[0] > -10 and not is_over_sizes(line) and len(line.x) <= 120
