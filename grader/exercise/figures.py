"""The student's fits and curves, to be drawn over the expected ones. They reuse calls that the checks have made."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import numpy as np

from grader.engine.checking.student import Student
from grader.engine.result import Figure, Series
from grader.exercise import accuracies, data, oracle

_SIDES = ("training", "validation")
_NOT_UNIQUE = " (solvers differ here)"


def series(label: str, x: Any, y: Any, kind: Literal["student", "expected", "data"] = "student") -> Series:
    pairs = list(zip(np.ravel(x).tolist(), np.ravel(y).tolist()))
    return Series(
        label, [_short(at) for at, _ in pairs], [_short(y) if np.isfinite(y) else None for _, y in pairs], kind
    )


def compared(x: Any, own: Sequence[Any], expected: Sequence[Any], labels: Sequence[str] = _SIDES) -> list[Series]:
    lines = [series(label, x, curve, "expected") for label, curve in zip(labels, expected)]
    return lines + [series(label, x, curve) for label, curve in zip(labels, own)]


def _short(value: float) -> float:
    return float(f"{value:.5g}")


def _fits(student: Student) -> list[Figure]:
    x, y = data.reservoir("train")
    grid = np.linspace(x.min() - 3, x.max() + 3, 40)
    curved = oracle.normalize(oracle.poly_features(grid, 8), oracle.poly_features(x, 8))
    cases = [("The straight line", data.line("train")[0], oracle.poly_features(grid, 1), 0)]
    cases += [(_degree8_title(lam), data.degree8("train")[0], curved, lam) for lam in (0, 1, 100)]
    figures = []
    for title, X, on_grid, lam in cases:
        theta = student.train(X, y, lam)
        own = [on_grid @ theta] if len(theta) == X.shape[1] else []
        lines = compared(grid, own, [on_grid @ oracle.train(X, y, lam)], ["fit"])
        figures.append(Figure(title, "Change in water level", "Outflow", [series("data", x, y, "data"), *lines]))
    return figures


def _degree8_title(lam: float) -> str:
    return f"Degree 8, lambda {lam}{_NOT_UNIQUE * (lam == 0)}"


def _learning_curves(student: Student) -> list[Figure]:
    cases = [("The straight line", data.line, 0), *((_degree8_title(lam), data.degree8, lam) for lam in (0, 1, 100))]
    figures = []
    for title, split, lam in cases:
        call = student.learning_curve_errors.call(
            student.learning_curve_errors.named(*split("train"), *split("validation"), lam)
        )
        lines = compared(range(1, 13), call.value, oracle.learning_curve_errors(**call.arguments))
        figures.append(Figure(title, "Training rows", "Error", lines))
    return figures


def _lambda_curve(student: Student) -> list[Figure]:
    function = student.lambda_curve_errors
    call = function.call(function.named(*data.degree8("train"), *data.degree8("validation"), data.LAMBDAS))
    lines = compared(call.arguments["lambdas"], call.value, oracle.lambda_curve_errors(**call.arguments))
    measure = "Regularised cost" if call.arguments.get("penalized", True) else "Error"
    return [Figure("Degree 8, each split scaled by itself (solvers differ near 0)", "Lambda", measure, lines)]


def _decomposition(student: Student) -> list[Figure]:
    degrees = data.DEGREES
    own = np.hstack([student.bias_variance_by_degree(*data.wiggles(), [degree]) for degree in degrees])
    lines = compared(
        degrees, list(own), oracle.bias_variance_by_degree(*data.wiggles(), degrees), ["bias²", "variance"]
    )
    return [Figure("Bias and variance on a noisy sine wave", "Degree", "Mean square", lines)]


def _degree_curve(student: Student) -> list[Figure]:
    arguments = *data.reservoir("train"), *data.reservoir("validation"), data.DEGREES
    lines = compared(data.DEGREES, student.degree_curve_errors(*arguments), oracle.degree_curve_errors(*arguments))
    return [Figure("Error against degree", "Degree", "Error", lines)]


def _accuracy(question: str, settings: Any, x: Any, expected: Any, x_label: str, student: Student) -> list[Figure]:
    own = accuracies.on_the_tumours(getattr(student, question), settings)
    lines = compared(x, [scores.mean(axis=1) for scores in own[-2:]], expected["liblinear"])
    return [
        Figure(
            "The classifier (expected: with a penalised intercept; without is right too)",
            x_label,
            "Mean accuracy",
            lines,
        )
    ]


FIGURES: dict[str, Callable[[Student], list[Figure]]] = {
    "train": _fits,
    "learning_curve_errors": _learning_curves,
    "lambda_curve_errors": _lambda_curve,
    "bias_variance_by_degree": _decomposition,
    "degree_curve_errors": _degree_curve,
    "learning_curve_scores": partial(
        _accuracy, "learning_curve_scores", data.SIZES, data.ROWS, data.ACCURACY_BY_SIZE, "Training rows"
    ),
    "validation_curve_scores": partial(_accuracy, "validation_curve_scores", data.CS, data.CS, data.ACCURACY_BY_C, "C"),
}
