"""Curves that exist only as figures. One counts only if a single explanation fits it on real and on altered data."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from grader.engine.checking.compare import Tolerance, is_close
from grader.engine.checking.question import Question
from grader.engine.sandbox.replies import Line, Panel
from grader.exercise import data, oracle
from grader.exercise.questions.learning_curve_errors import wrong_curve
from grader.matching.conventions import Conventions
from grader.matching.vocabulary import says_training, says_validation

Array = np.ndarray
Splits = dict[str, tuple[Array, Array]]
_BY_EYE = Tolerance(3e-2, 1e-3)
_LAMBDAS = [*data.LAMBDAS, 100]


@cache
def reservoirs(altered: bool) -> Splits:
    """The altered data has the same sizes and the same character, and none of the same figures."""
    rng = np.random.default_rng(5)
    splits = {split: data.reservoir(split) for split in ("train", "validation", "test")}
    if not altered:
        return splits
    return {
        name: (x + rng.normal(0, 1.5, len(x)), 1.3 * y + rng.normal(0, 1.2, len(y))) for name, (x, y) in splits.items()
    }


class Features(NamedTuple):
    degree: int
    scaled_by: str
    """"itself", "training", or "" for raw powers."""
    ddof: int = 1

    def splits(self, altered: bool = False) -> tuple[Array, Array, Array, Array]:
        (x, y), (x_val, y_val) = (reservoirs(altered)[split] for split in ("train", "validation"))
        X, X_val = (oracle.poly_features(inputs, self.degree) for inputs in (x, x_val))
        if self.scaled_by:
            like = X if self.scaled_by == "training" else None
            X, X_val = oracle.standardised(X, None, self.ddof), oracle.standardised(X_val, like, self.ddof)
        return X, y, X_val, y_val

    def is_stable(self, lam: Any) -> Any:
        """Whether all solvers agree."""
        return np.greater_equal(lam, 0.1) | (self.degree <= 3)


# Under a heavy penalty, neighbouring degrees draw alike, so the customary ones come first.
_DEGREES = [8, 6, 5, 4, 3, 2, 1, 7, 9, 10, 11, 12]
FEATURES = [Features(1, ""), *map(Features._make, product(_DEGREES, ("training", "itself"), (1, 0)))]


@dataclass(frozen=True)
class Explanation:
    features: Features
    arguments: dict[str, Any]
    model: Callable[..., Any]
    mistake: str = ""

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
        found = [[line for line in lines if is_close(line.y, curve, _BY_EYE)] for curve in curves]
        return found if all(found) and all(np.isfinite(curve).sum() >= 3 for curve in curves) else None


@dataclass
class Reading:
    """What the figures show about one question."""

    panels: list[Panel]
    right: list[Explanation]
    wrong: list[tuple[Explanation, Panel]]
    pasted: bool
    unexplained: list[Panel]


def read(
    question: Question,
    drawn: list[Panel],
    altered: Callable[[], list[Panel]],
    allowed: Conventions,
    numbers: set[float],
) -> Reading:
    """`altered` runs the code again on altered data. `numbers` are those that appear in the code."""
    is_curve = _is_over_sizes if question.name == "learning_curve_errors" else _is_over_lambdas
    # Figures that stay below 1 throughout are accuracies, from the classifier.
    panels = [
        panel for panel in drawn if any(is_curve(line) and not np.all(np.less_equal(line.y, 1)) for line in panel.lines)
    ]
    lines = [line for panel in panels for line in panel.lines if is_curve(line)]
    settings = list(_learning_settings(lines, numbers) if is_curve is _is_over_sizes else _lambda_settings(lines))
    reading = Reading(panels, [], [], False, [])
    taken: set[int] = set()
    for explanation in _explanations(question, settings, allowed):
        if len(taken) == len(lines) or (explanation.mistake and reading.right and is_curve is _is_over_lambdas):
            break
        found = explanation.lines_in(lines, altered=False)
        if not found or {id(line) for side in found for line in side} <= taken:
            continue
        if not explanation.lines_in([line for panel in altered() for line in panel.lines], altered=True):
            reading.pasted = True
            continue
        taken |= {id(line) for side in found for line in side}
        if not explanation.mistake and says_validation(found[0][0].label) and says_training(found[1][0].label):
            explanation = Explanation(explanation.features, explanation.arguments, explanation.model, "curves-swapped")
        if explanation.mistake:
            reading.wrong.append((explanation, next(panel for panel in panels if found[1][0] in panel.lines)))
        else:
            reading.right.append(explanation)
    for panel in panels if is_curve is _is_over_sizes else ():
        loose = [line for line in panel.lines if is_curve(line) and id(line) not in taken]
        # A training error that stays near 0 is an overfit, on which no two solvers agree.
        if len(loose) >= 2 and not any(np.max(line.y) < 1.5 for line in loose):
            reading.unexplained.append(panel)
    return reading


def _explanations(
    question: Question, settings: list[tuple[Features, dict[str, Any]]], allowed: Conventions
) -> Iterator[Explanation]:
    is_learning = question.name == "learning_curve_errors"
    flags: list[Any] = [{}] if is_learning else [{"penalized": flag} for flag in allowed.measures]
    for (features, arguments), flag in product(settings, flags):
        yield Explanation(features, arguments | flag, wrong_curve() if is_learning else oracle.lambda_curve_errors)
    for mistake in question.mistakes:
        # Lines are matched in any order, and a learning curve's lambda is the author's to choose.
        if mistake.id not in ("curves-swapped", "lambda-ignored" * is_learning):
            for model, (features, arguments) in product(mistake.wrong, settings):
                yield Explanation(features, arguments | flags[0], model, mistake.id)


def _learning_settings(lines: list[Line], numbers: set[float]) -> Iterator[tuple[Features, dict[str, Any]]]:
    """Those whose last training figure, with or without the penalty, is near the end of some line."""
    ends = np.array([value for line in lines for value in line.y[-2:]])
    lambdas = [*_LAMBDAS, *sorted(number for number in numbers - set(_LAMBDAS) if 0 < number <= 1000)[:30]]
    for features in sorted(FEATURES, key=lambda each: each.degree not in numbers) if lines else ():
        X, y, *_ = features.splits()
        for lam in filter(features.is_stable, lambdas):
            fits = [(oracle.train(X[:size], y[:size], lam), X[:size], y[:size]) for size in (12, 11)]
            figures = np.array([oracle.cost(*fit, shown) for fit in fits for shown in (0, lam)])
            if (np.abs(ends[:, None] / figures - 1) < 0.01).any():
                yield features, {"lam": lam}


def _lambda_settings(lines: list[Line]) -> Iterator[tuple[Features, dict[str, Any]]]:
    axes = {tuple(line.x) for line in lines}
    # The lambdas may be on the axis as they are, as logarithms, or as the labels of evenly spaced ticks.
    sweeps = {axis if min(axis) >= 0 else tuple(10.0 ** np.clip(axis, -9, 9)) for axis in axes}
    sweeps |= {tuple(data.LAMBDAS) for axis in axes if len(axis) == len(data.LAMBDAS)}
    return ((features, {"lambdas": list(sweep)}) for features in FEATURES for sweep in sorted(sweeps))


def _is_over_sizes(line: Line) -> bool:
    return (
        10 <= len(line.x) <= 13 and line.x[0] in (0, 1, 2) and line.x[-1] >= 10 and bool((np.diff(line.x) == 1).all())
    )


def _is_over_lambdas(line: Line) -> bool:
    rises = len(line.x) >= 3 and bool((np.diff(line.x) > 0).all())
    return rises and line.x[0] > -10 and not _is_over_sizes(line) and len(line.x) <= 120
