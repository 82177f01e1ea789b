"""What is said about a question that no matched function settles."""

from collections.abc import Sequence

import numpy as np

from grader.engine.checking.answers import Verdict
from grader.engine.checking.figures import series
from grader.engine.result import Figure
from grader.engine.sandbox.replies import Panel
from grader.engine.submission.program import Program
from grader.engine.submission.statements import place
from grader.exercise import oracle
from grader.exercise.recognising.curves import Explanation
from grader.exercise.recognising.features import Features
from grader.exercise.recognising.vocabulary import question_named
from grader.matching.conventions import Conventions
from grader.matching.curves import Reading
from grader.matching.lifting import Part

SHARE_FOR_ONE_MISTAKE = 0.5
_PLOTTED = "The plotted curve is right, on the course's data and on altered data."
_FOUND = "The code that does this can be found and called."
_SCALINGS = {
    "itself": "each split scaled by itself",
    "training": "both splits scaled by the training set",
    "": "unscaled",
}


def in_doubt(reason: str, location: str = "", notes: Sequence[str] = ()) -> Verdict:
    return Verdict("review", _FOUND, f"{reason} A mapping file or an override can settle this.", location, notes)


def from_plots(reading: Reading, allowed: Conventions) -> Verdict | None:
    if not reading.panels:
        return None
    shown = [_figure(panel) for panel in reading.panels[:6]]
    if reading.wrong:
        explanation, panel = reading.wrong[0]
        alike = "; ".join(_setting(each) for each, _ in reading.wrong if each.mistake == explanation.mistake)
        message = f"The curve for {alike} matches a known mistake, on both sets of data."
        message += f" Lambda 0 hides it, so the program was run with {reading.changed}." if reading.changed else ""
        figure = _figure(panel, explanation)
        return Verdict(
            "failed", _PLOTTED, message, _where(panel), (), explanation.mistake, SHARE_FOR_ONE_MISTAKE, [figure]
        )
    if reading.pasted and not reading.right:
        reason = "A figure is right for the course's data, but did not follow when the data changed: it may be pasted."
    elif reading.unexplained or not reading.right:
        reason = "A figure matches neither the right curve nor a known mistake. It is in the --html report."
    else:
        first, where = reading.right[0], _where(reading.panels[0])
        if "lambdas" not in first.arguments:
            notes = [f"Read from the figures for {'; '.join(map(_setting, reading.right))}."]
            return Verdict("passed", _PLOTTED, "", where, notes, figures=shown)
        own = next((each for each in reading.right if allowed.scaled_by in (None, each.features.scaled_by)), first)
        notes = ["Read from a figure.", convention_note(own.features, **own.arguments)]
        passed = Verdict("passed", _PLOTTED, "", where, notes, figures=shown)
        return against_the_rubric(own.features, allowed, where, notes) or passed
    return Verdict("review", _PLOTTED, reason, _where((reading.unexplained or reading.panels)[0]), figures=shown)


def convention_note(features: Features | None, lambdas: Sequence[float], penalized: bool) -> str:
    measure = "the regularised cost" if penalized else "the error, with no penalty"
    if features is None:
        return f"The curve shows {measure}. The code does not show how it scales the data, so no best lambda follows."
    validation = oracle.lambda_curve_errors(*features.splits(), lambdas, penalized)[1]
    best = lambdas[int(np.argmin(validation))]
    setting = f"at degree {features.degree}, with {_SCALINGS[features.scaled_by]}"
    return f"The curve shows {measure}, {setting}. That makes the best lambda {best:g}."


def against_the_rubric(
    features: Features | None, allowed: Conventions, where: str, notes: Sequence[str]
) -> Verdict | None:
    if allowed.scaled_by is None or (features and features.scaled_by == allowed.scaled_by):
        return None
    title = f"The lambda curve has {_SCALINGS[allowed.scaled_by]}, as this course asks."
    if features is None:
        return Verdict("review", title, "The code does not show how it scales the validation set.", where, notes)
    return Verdict(
        "failed", title, f"Yours has {_SCALINGS[features.scaled_by]}.", where, notes, share=SHARE_FOR_ONE_MISTAKE
    )


def implied(evidence: str) -> Verdict:
    return Verdict("passed", "The work is right in the program's own run.", notes=[f"It is shown by {evidence}."])


def not_found(question: str, program: Program, parts: Sequence[Part]) -> Verdict:
    """`missing` here is not final: `attempts` then looks for anything that may have been overlooked."""
    for statement in program.unparsed:
        if statement.broken_function and question_named(statement.broken_function) == question:
            return Verdict("failed", _FOUND, statement.complaint)
    empty = (part.function for part in parts if part.function.is_stub)
    where = next((each.where for each in empty if question_named(each.name) == question), "")
    sought = "It was looked for in every function and method, and in what the program stores, prints and draws."
    sought += " If it is there, tell whoever marks this: a mapping file or an override can settle it."
    return Verdict("missing", location=where, notes=[] if where else [sought])


def _setting(explanation: Explanation) -> str:
    lam = f" at lambda {explanation.arguments['lam']:g}" if "lam" in explanation.arguments else ""
    return f"degree {explanation.features.degree}{lam}"


def _where(panel: Panel) -> str:
    return place(panel.origin, panel.line) if panel.origin else ""


def _figure(panel: Panel, explanation: Explanation | None = None) -> Figure:
    drawn = [line for line in panel.lines if np.isfinite(line.x).all()]
    lines = [
        series(f"line {at}" if line.label.startswith("_") else line.label, line.x, line.y)
        for at, line in enumerate(drawn, 1)
    ]
    if explanation:
        is_learning = "lam" in explanation.arguments
        right = oracle.learning_curve_errors if is_learning else oracle.lambda_curve_errors
        x = range(1, 13) if is_learning else explanation.arguments["lambdas"]
        curves = zip(["training", "validation"], right(*explanation.features.splits(), **explanation.arguments))
        lines = [series(label, x, curve, "expected") for label, curve in curves] + lines
    return Figure(panel.title or f"Drawn at {_where(panel)}", panel.x_label, panel.y_label, lines)
