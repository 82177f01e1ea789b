from collections.abc import Sequence
from typing import Any

import numpy as np
from hypothesis import given
from numpy.random import Generator

from grader.authoring import (
    Student,
    assert_close,
    assert_copy_safe,
    assert_right,
    assert_right_at_any_scale,
    made_by,
    points,
    question,
    translatable,
)

from .. import data
from ..helpers import hints, steps
from ..helpers.problems import Array, first

LESSON = r"""
Pick the size or $C$ with the highest mean validation score. Accuracies are ratios of small counts, so ties are common,
and rounding can make one of two equal means look larger in its last digit. Hence the allowance of `1e-9`.

With a penalised intercept, expect 327 rows and $C = 0.1$, which ties with $C = 1$ and comes first. Without one,
expect $C = 1$, and a size from 245 to 327, depending on the solver.

<!-- answer -->

```python
@demo
def show_best_settings():
    sizes, _, by_size = learning_curve_scores(*cancer_data(), np.linspace(0.1, 1, 10))
    _, by_c = validation_curve_scores(*cancer_data(), C_GRID)
    size = as_number(best_setting(as_flat(sizes), np.asarray(by_size, float)))
    strength = as_number(best_setting(C_GRID, np.asarray(by_c, float)))
    print(f"Best size: {size:g} (expect 327 with a penalised intercept, else 245 to 327)")
    print(f"Best C: {strength:g} (expect 0.1 with a penalised intercept, else 1)")
```
"""


def scoreboard(rng: Generator, count: int, folds: int) -> tuple[list[float], Array]:
    """Settings and scores whose best mean is not in the row with the best single score, or the best first one."""

    def is_telling(scores: Array) -> bool:
        best, second = np.sort(scores.mean(axis=1))[::-1][:2]
        rivals = {scores.max(axis=1).argmax(), scores[:, 0].argmax()}
        return best - second > 0.01 and scores.mean(axis=1).argmax() not in rivals

    settings = rng.permutation([0.05, 0.5, 7, 20, 40, 300])[:count].tolist()
    return settings, first(lambda: rng.integers(1, 11, (count, folds)) / 10, is_telling, tries=5000)


@question(
    points=2,
    lesson=LESSON,
    returns="number",
    probes=lambda rng: [scoreboard(rng, 4, 3) for _ in range(4)],
    steps=steps.of_best_setting,
)
def best_setting(settings: Sequence[float], val_scores: Array) -> float:
    """Return the setting (not its index) whose mean score over the folds is highest.

    val_scores is (len(settings), folds). Means within 1e-9 of the highest tie with it, and the first wins.
    """
    means = [sum(folds) / len(folds) for folds in val_scores]
    return next(setting for setting, mean in zip(settings, means) if max(means) - mean <= 1e-9)


index_returned = hints.INDEX_RETURNED(lambda settings, val_scores: best_setting(range(len(settings)), val_scores))


CONTESTS = made_by(scoreboard, (3, 5), (2, 4))


@points(0.75, examples=8)
@given(CONTESTS)
def test_highest_mean(student: Student, contest: Any) -> None:
    """It should return the setting whose mean score over the folds is highest."""
    settings, scores = contest
    assert_right(student.best_setting, settings, scores)
    assert_right(student.best_setting, settings, np.roll(scores, 1, axis=0))


@points(0.5, supporting=True)
def test_ties(student: Student) -> None:
    """Means within 1e-9 of the highest should tie with it, and the first of them should win."""
    for lead in (0, 1e-12, 9e-10, 3e-9, 1e-6):
        scores = np.array([[0.5, 0.5], [0.75, 0.75], [0.75 + lead] * 2, [0.75, 0.75]])
        assert_right(student.best_setting, [3.0, 1.0, 10.0, 0.1], scores)
    # Each of these ties with its neighbour, but only some tie with the highest.
    chains = [[0, 0.6, 1.2, 0.1], [0, 0.7, 1.4, 2.1], [0, 1.3, 2, 2.6]]
    # The first of a tie wins, whether it is the highest of them, the lowest or between.
    for leads in [*chains, [0, 2.6, 2.3, 2], [2.3, 2, 0, 2.6]]:
        scores = 0.75 + 1e-9 * np.column_stack([leads, leads])
        assert_right(student.best_setting, [3.0, 1.0, 10.0, 0.1], scores)


@points(0.25, published=True)
def test_published_figures(student: Student) -> None:
    """On the lesson's accuracies it should pick 327 rows, and C = 0.1, which ties with C = 1 and comes first."""
    for settings, means, best in [(data.ROWS, data.ACCURACY_BY_SIZE, 327), (data.CS, data.ACCURACY_BY_C, 0.1)]:
        assert_close(student.best_setting(settings, np.column_stack([means["liblinear"][1]] * 2)), best)


@points(0.25, supporting=True, examples=2)
@given(CONTESTS)
def test_copy_safety(student: Student, contest: Any) -> None:
    """It should leave its arguments unchanged, and give the same answer twice."""
    assert_copy_safe(student.best_setting, *contest)


@points(0.25, supporting=True, needs="contract", demanding=True)
def test_extremes(student: Student, seed: int) -> None:
    """It should work for sizes and values far above and far below the lesson's."""
    rng = np.random.default_rng(seed)
    # The last setting wins, by its last fold alone.
    scores = np.tile(rng.uniform(0.1, 0.3, 35), (40, 1)) - rng.uniform(0, 1e-3, (40, 1))
    scores[-1, -1] += 0.1
    settings = np.geomspace(1.1e-5, 1.1e5, 40).tolist()
    cases = {
        translatable("40 settings and 35 folds"): (settings, scores),
        translatable("a small setting"): (settings[::-1], scores),
        translatable("as many settings as folds"): (settings[5:], scores[5:] + np.eye(35)[0]),
        translatable("a repeated setting"): ([1.0, 10.0, 1.0], np.array([[0.9], [0.8], [0.7]])),
    }
    assert_right_at_any_scale(
        student.best_setting, cases | {translatable("one setting and one fold"): ([2.0], np.zeros((1, 1)))}
    )
