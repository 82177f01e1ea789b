"""Curves that are drawn, printed or stored. One counts only if one explanation fits it on real and altered data."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

from grader.engine.checking.forms import numbers_in
from grader.engine.checking.question import Question
from grader.engine.sandbox.replies import Line, Panel, Reply
from grader.exercise import data
from grader.exercise.recognising.curves import Explanation, explanations, is_over_lambdas, is_over_sizes
from grader.exercise.recognising.sightings import slot_holding
from grader.exercise.recognising.vocabulary import says_training, says_validation, slots_named
from grader.matching.conventions import Conventions
from grader.matching.watching import array_of


@dataclass
class Reading:
    """What the figures show about one question."""

    panels: list[Panel]
    right: list[Explanation]
    wrong: list[tuple[Explanation, Panel]]
    pasted: bool
    unexplained: list[Panel]
    explained: list[Panel] = field(default_factory=list)
    changed: str = ""
    """What was changed in the program for this reading."""


def read(
    question: Question, run: Reply, altered: Callable[[], Reply], allowed: Conventions, numbers: frozenset[float]
) -> Reading:
    """`altered` runs the code again on altered data. `numbers` are those that appear in the code."""
    drawn = _read(question, run.drawn, lambda: altered().drawn, allowed, numbers)
    if drawn.right or drawn.wrong or drawn.pasted:
        return drawn
    is_learning = question.name == "learning_curve_errors"
    stored = _read(
        question, _stored(run, is_learning), cache(lambda: _stored(altered(), is_learning)), allowed, numbers
    )
    # Beside a right curve, a program may well keep the penalised costs that its optimiser reported.
    settings = [(each.features, each.arguments) for each in stored.right]
    wrong = [(each, panel) for each, panel in stored.wrong if (each.features, each.arguments) not in settings]
    # With no axis to tell them apart, a lambda curve ends as a learning curve does.
    wrong = [(each, panel) for each, panel in wrong if not each.by_its_end]
    # A figure that shows something else than what was stored is not excused by it.
    shown = (line.y for panel in (drawn.unexplained if is_learning else drawn.panels) for line in panel.lines)
    right = [line.y for panel in stored.explained for line in panel.lines]
    if wrong or (stored.right and all(each in right for each in shown)):
        return Reading(stored.explained, stored.right, wrong, False, [])
    return drawn


def _stored(run: Reply, is_learning: bool) -> list[Panel]:
    """Each run of numbers that may be a curve, as if it had been drawn."""
    tables = [(value, np.atleast_2d(array_of(value))) for value in run.made]
    runs = [
        (value, row)
        for value, table in tables
        for row in (table if len(table) <= 3 else table.T if table.shape[1] <= 3 else [])
        if (row >= 0).all() and np.ptp(row) > 0 and not slot_holding(row)
    ]
    grids = {tuple(data.LAMBDAS), *(tuple(row.tolist()) for _, row in runs if is_axis(row))}
    axes = [tuple(range(1, size + 1)) for size in range(10, 14)] if is_learning else sorted(grids)
    return [
        Panel("", "", "", value.origin, value.line, [Line(value.name, list(axis), row.tolist(), True)])
        for value, row in runs
        for axis in axes
        if len(axis) == len(row) and not is_axis(row)
    ]


def is_axis(part: Any) -> bool:
    """Sizes or lambdas, kept beside the curves: they rise, in round numbers or in even steps."""
    array = numbers_in(part)
    if array is None or array.size < 3 or not (np.diff(array.ravel()) > 0).all():
        return False
    values = array.ravel().astype(float)
    steps = [np.diff(values), np.diff(np.log(values[values > 0]))]
    return bool((np.round(values, 4) == values).all()) or any(
        len(each) and np.allclose(each, each[0]) for each in steps
    )


def _read(
    question: Question,
    drawn: list[Panel],
    altered: Callable[[], list[Panel]],
    allowed: Conventions,
    numbers: frozenset[float],
) -> Reading:
    is_curve = is_over_sizes if question.name == "learning_curve_errors" else is_over_lambdas
    # Figures that stay below 1 throughout are accuracies, from the classifier.
    panels = [
        panel for panel in drawn if any(is_curve(line) and not np.all(np.less_equal(line.y, 1)) for line in panel.lines)
    ]
    lines = [line for panel in panels for line in panel.lines if is_curve(line)]
    reading = Reading(panels, [], [], False, [])
    taken: set[int] = set()
    for explanation in explanations(is_curve is is_over_sizes, lines, numbers, allowed.measures, question.mistakes):
        if len(taken) == len(lines) or (explanation.mistake and reading.right and is_curve is is_over_lambdas):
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
    reading.explained = [panel for panel in panels if taken & set(map(id, panel.lines))]
    if is_curve is is_over_lambdas:
        reading.panels = [panel for panel in panels if panel in reading.explained or _may_sweep_lambda(panel)]
    for panel in panels if is_curve is is_over_sizes else ():
        loose = [line for line in panel.lines if is_curve(line) and id(line) not in taken]
        # A training error that stays near 0 is an overfit, on which no two solvers agree.
        if len(loose) >= 2 and not any(np.max(line.y) < 1.5 for line in loose):
            reading.unexplained.append(panel)
    return reading


def _may_sweep_lambda(panel: Panel) -> bool:
    """One line over evenly spaced values is more often a fit, or the cost at each step of a descent."""
    axes = [line.x for line in panel.lines if is_over_lambdas(line)]
    is_uneven = any(is_axis(x) and not np.allclose(np.diff(x), x[1] - x[0]) for x in axes)
    return is_uneven or len({*map(tuple, axes)}) < len(axes) or "lambdas" in slots_named(panel.x_label)
