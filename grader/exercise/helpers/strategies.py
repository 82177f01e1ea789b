"""The problems that several questions are tried on, as Hypothesis strategies."""

from typing import Any

from hypothesis import strategies as st

from grader.authoring import made_by

from . import problems

PENALTIES = st.sampled_from([2, 3, 5, 10, 1.5])
"""Not 0 or 1, which hide mistakes."""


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
