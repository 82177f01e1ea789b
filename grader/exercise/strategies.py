"""Hypothesis draws a problem's size and a variation; NumPy fills in the numbers, which is far quicker."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from hypothesis import strategies as st

from grader.exercise import problems

Made = TypeVar("Made")
PENALTIES = st.sampled_from([2, 3, 5, 10, 1.5])
"""Not 0 or 1, which hide mistakes."""


def made_by(make: Callable[..., Made], *sizes: Any) -> st.SearchStrategy[Made]:
    """Each of `sizes` is a strategy, a (least, most) pair or a plain value. `make` takes a generator, then those."""
    drawn = [
        size
        if isinstance(size, st.SearchStrategy)
        else st.integers(*size)
        if isinstance(size, tuple)
        else st.just(size)
        for size in sizes
    ]
    return st.tuples(st.integers(0, 2**24), *drawn).map(lambda all_: make(np.random.default_rng(all_[0]), *all_[1:]))


def points_at(lam: Any = PENALTIES, rows: Any = (1, 5), columns: Any = (2, 5)) -> st.SearchStrategy[problems.Point]:
    return made_by(problems.point, rows, columns, lam)


def untidy_points() -> st.SearchStrategy[problems.Point]:
    return made_by(problems.untidy_point, (3, 30), (3, 9), st.sampled_from([0.3, 0.01, 1, 100, 7.5]))


def fits(lam: Any = PENALTIES, spare_rows: Any = (1, 4)) -> st.SearchStrategy[problems.TrainingSet]:
    return made_by(lambda rng, n, spare, lam: problems.fit(rng, n + spare, n, lam), (2, 4), spare_rows, lam)


def curve_problems(lam: Any = PENALTIES, rows: Any = (2, 5)) -> st.SearchStrategy[tuple[Any, ...]]:
    """The arguments of a learning curve."""
    return made_by(problems.curve_problem, rows, (2, 3), lam)


def sweeps() -> st.SearchStrategy[tuple[Any, ...]]:
    """The arguments of a lambda curve."""
    return made_by(problems.sweep, (1, 3), (2, 3), (2, 4))
