"""The 18 functions: their right answers, the form of their results, and what each may build on."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from grader.engine.checking.compare import ARITHMETIC, Tolerance
from grader.engine.checking.forms import Form
from grader.engine.checking.role import Role
from grader.exercise import oracle, problems
from grader.exercise.classifier import both_solvers

Array = np.ndarray
FINITE_DIFFERENCES = Tolerance(1e-4, 1e-5)
SOLVER = Tolerance(1e-2, 2e-3)
"""Room for any solver that has converged on a well-conditioned problem."""
EASY = Tolerance(5e-3, 5e-4)
"""The same, where the features are uncorrelated."""

PUBLISHED = Tolerance(1e-2, 0)
"""How far right solvers, at their default settings, stray from a figure that the lesson prints."""

_CURVES = {"train_errors": "vector", "val_errors": "vector"}
_SCORES = {"train_scores": "matrix", "val_scores": "matrix"}
_FITTING = ("cost", "gradient", "train")
_FEATURES = ("poly_features", "normalize")
ROLES: dict[str, Role] = {}


def _role(
    answers: Sequence[Callable[..., Any]],
    form: Form,
    probes: Callable[[np.random.Generator], Sequence[Any]] = lambda rng: [],
    uses: tuple[str, ...] = (),
    tolerance: Tolerance | None = None,
) -> None:
    name = answers[0].__name__

    @cache
    def named_probes() -> list[dict[str, Any]]:
        return [dict(zip(ROLES[name].parameters, values)) for values in probes(np.random.default_rng(1))]

    tolerance = tolerance or (SOLVER if "train" in uses else ARITHMETIC)
    ROLES[name] = Role(name, answers, form, tolerance, named_probes, uses, approximate=name == "train")


def learning_curve_errors(X: Array, y: Array, X_val: Array, y_val: Array, lam: float) -> tuple[Array, ...]:
    """With no penalty and fewer rows than parameters, many fits are right, and each has its own validation error."""
    training, validation = oracle.learning_curve_errors(X, y, X_val, y_val, lam)
    validation[: (X.shape[1] - 1) * (lam == 0)] = np.nan
    return training, validation


def _points(rng: np.random.Generator) -> list[problems.Point]:
    return [problems.untidy_point(rng, *size) for size in [(5, 3, 3), (3, 6, 7), (7, 4, 20)]]


_role([oracle.cost], "number", _points)
_role([oracle.gradient], "vector", _points, ("cost",), FINITE_DIFFERENCES)
_role(
    [oracle.train],
    "vector",
    lambda rng: [problems.fit(rng, *size) for size in [(5, 3, 3), (7, 4, 10), (2, 4, 5)]],
    ("cost", "gradient"),
    SOLVER,
)
_role(
    [learning_curve_errors],
    _CURVES,
    lambda rng: [problems.curve_problem(rng, *size) for size in [(5, 2, 3), (6, 3, 7)]],
    _FITTING,
)
_role(
    [oracle.random_learning_curve_errors],
    _CURVES,
    lambda rng: [(*problems.curve_problem(rng, 3, 2, 2 + seed), 1, seed) for seed in range(1, 9)],
    (*_FITTING, "learning_curve_errors"),
)
_role([oracle.poly_features], "matrix", lambda rng: [(np.array([2, -1.5, 3]), 3), (np.array([0.5, 4]), 4)])
_role(
    [oracle.normalize, lambda X, like=None: oracle.standardised(X, like, ddof=0)],
    "matrix",
    lambda rng: [[problems.varied_design(rng, rows, 4) for rows in sizes] for sizes in [(5,), (3,), (3, 6)]],
)
_role(
    [oracle.lambda_curve_errors],
    {"train_figures": "vector", "val_figures": "vector"},
    lambda rng: [problems.sweep(rng, 2, 3, 5), problems.sweep(rng, 3, 2, 4), (*problems.sweep(rng, 1, 3, 5), False)],
    (*_FITTING, "holdout_error"),
)
_role(
    [oracle.best_lambda],
    "number",
    lambda rng: [(*problems.contest(rng, flag), flag) for flag in (True, False) * 4],
    (*_FITTING, "lambda_curve_errors", "holdout_error"),
    ARITHMETIC,
)
_role(
    [oracle.holdout_error],
    "number",
    lambda rng: [(*problems.splits(rng, 5, 3, 0), lam, flag) for lam in (2, 7) for flag in (True, False)],
    (*_FITTING, "lambda_curve_errors"),
)
_role([oracle.diagnose], "text")
_role([oracle.remedies], "set")
_role(
    [oracle.decompose],
    dict.fromkeys(["error", "bias2", "variance", "noise"], "number"),
    lambda rng: [problems.ensemble(rng, 3, 4), problems.ensemble(rng, 5, 2)],
)
_role(
    [oracle.bias_variance_by_degree],
    {"bias2": "vector", "variance": "vector"},
    lambda rng: [problems.study(rng, sets, 3) for sets in (3, 4)],
    (*_FITTING, *_FEATURES, "decompose"),
)
_role(
    [oracle.degree_curve_errors],
    _CURVES,
    lambda rng: [problems.degree_problem(rng, rows, 3) for rows in (7, 9)],
    (*_FITTING, *_FEATURES, "lambda_curve_errors", "holdout_error", "learning_curve_errors"),
)
_role(
    [solver.learning_curve_scores for solver in both_solvers()],
    {"sizes": "vector", **_SCORES},
    lambda rng: [problems.size_problem(rng, 3)],
)
_role(
    [solver.validation_curve_scores for solver in both_solvers()],
    _SCORES,
    lambda rng: [problems.strength_problem(rng, 3)],
)
_role(
    [oracle.best_setting],
    "number",
    lambda rng: [problems.scoreboard(rng, 4, 3) for _ in range(4)],
)
