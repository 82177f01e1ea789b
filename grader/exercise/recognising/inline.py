"""The gradient, training, powers and scaling that no function settles, judged by what the author's own run makes."""

import re
from typing import Any

import numpy as np

from grader.authoring import tr

from .. import oracle
from .sightings import Features, Run, features_in, fits_in, passes_too_few_rows
from .vocabulary import is_optimiser, is_solver, roles_named

Search = Any
Match = Any
Finding = dict[str, Any] | None
"""These three are the matcher's own."""
_COURSE_S_DEGREE = 8


def gradient(search: Search, match: Match) -> Finding:
    """A descent that works out its steps in place reaches the penalised minimum only by the right gradient."""
    if match:
        return None
    trainer = search.match("train")
    if trainer and trainer.is_right and trainer.adapter.variant.is_slow:
        message = tr("{name}, at {where}, steps down the right gradient.", name=trainer.name, where=trainer.where)
        return _passed(message, trainer.where)
    is_by_hand = not any(map(is_solver, re.findall(r"\w+", search.code))) and "sklearn" not in search.code
    return _best_fit(search, trainer) if is_by_hand else None


def training(search: Search, match: Match) -> Finding:
    if match and match.is_clear and match.mistake != "not-converged":
        meets_singular = passes_too_few_rows(search.own_run) or search.own_run.has_raised("LinAlgError")
        return None if meets_singular or match.adapter.variant.is_slow else {"problem": _with_one_answer}
    if fit := _best_fit(search, match):
        return fit
    for question in ("learning_curve_errors", "lambda_curve_errors") if _is_open(match) else ():
        user = search.match(question)
        if user and user.is_clear and user.mistake != "lambda-ignored" and "lam" not in user.fixed:
            return _passed(
                tr("{name}, at {where}, trains its models rightly.", name=user.name, where=user.where), user.where
            )
    return None


def _best_fit(search: Search, match: Match) -> Finding:
    # Beside a trainer that can't be called, a library's fit of the same data is no proof.
    run, words = search.run("train"), set(re.findall(r"\w+", search.code))
    made = _results(run, match) if match and (not _is_open(match) or "sklearn" in words) else run.made
    # A library that is handed the author's cost, or its own, has no penalty to get wrong.
    is_any_enough = not match and (any(map(is_optimiser, words)) or {"sklearn", "Ridge"} <= words)
    fits = [each for each in fits_in(run, [each.array for each in made]) if is_any_enough or each[1].shows_the_penalty]
    again = {fit.degree for _, fit in fits_in(run.altered, [each.array for each in run.altered.made])} if fits else ()
    for at, fit in sorted(fits, key=lambda each: not each[1].shows_the_penalty):
        if fit.degree in again:
            message = tr(
                "{name}, at {where}, holds the best fit at degree {degree}, on the course's data and on altered data.",
                name=made[at].name,
                where=made[at].where,
                degree=fit.degree,
            )
            return _passed(message, made[at].where)
    return None


def rough_optimiser() -> dict[str, Any]:
    return {"doubt": tr("it is right on small problems, and its optimiser may only fall short on harder ones")}


def _with_one_answer(given: dict[str, Any]) -> dict[str, Any]:
    """Rows are added that single out one of the best thetas, and leave it a best one without them."""
    X = given["X"]
    if given["lam"] or np.linalg.matrix_rank(X) == X.shape[1]:
        return given
    rows = X[0] + np.eye(X.shape[1])[1:]
    return given | {"X": np.vstack([X, rows]), "y": np.append(given["y"], rows @ oracle.train(**given))}


def powers(search: Search, match: Match) -> Finding:
    if match and match.is_right and match.adapter.gives_ones and (spoilt := _with_ones_twice(search.own_run)):
        message = tr(
            "{name} gives a column of ones, but the program scales every column and then adds its own. "
            "That leaves a column of NaN at {where}.",
            name=match.name,
            where=spoilt.where,
        )
        return {"status": "failed", "title": _powers_title(), "message": message, "location": match.where}
    is_shifted = match and match.mistake == "powers-shifted"
    if match and match.is_clear and not is_shifted:
        return None
    for made, features in _features(search.own_run, match):
        # An author who gets the course's degree from such a function counts something else, and knows it.
        if (features.degree == _COURSE_S_DEGREE if is_shifted else features.degree >= 3) and features.scaling:
            message = tr(
                "{name}, at {where}, holds the powers of x up to {degree}.",
                name=made.name,
                where=made.where,
                degree=features.degree,
            )
            return _passed(message, made.where)
    if is_shifted:
        return _may_count_columns(match)
    if not _is_open(match) and any(each.degree >= 3 and each.scaling for _, each in _features(search.own_run, None)):
        message = tr("{name} is wrong by itself, but the program goes on to make the right powers.", name=match.name)
        return {"status": "review", "title": _powers_title(), "message": message, "location": match.where}
    scaler = search.match("normalize") if _is_open(match) else None
    if scaler and scaler.is_right and scaler.takes("x"):
        return _passed(
            tr("{name}, at {where}, expands the powers too.", name=scaler.name, where=scaler.where), scaler.where
        )
    return None


def _may_count_columns(match: Match) -> Finding:
    count = next((each.name for each in match.adapter.calling if each.role == "degree"), "")
    if "columns" not in roles_named(count) or not match.adapter.gives_ones:
        return None
    message = tr("{name} is right only if {count} counts columns, and not powers.", name=match.name, count=count)
    return {"status": "review", "title": _powers_title(), "message": message, "location": match.where}


def scaling(search: Search, match: Match) -> Finding:
    if match and match.mistake == "bias-column-scaled" and match.is_right_in_another_layout:
        return _after_losing_the_ones(search, match)
    if (_is_open(match) or match.is_right) and (misscaled := _misscaled(search.own_run)):
        return misscaled
    for made, features in [] if match and match.is_clear else _features(search.own_run, match):
        if features.split == "train" and features.scaling == "standard":
            message = tr(
                "{name}, at {where}, holds the training set's standardised powers.", name=made.name, where=made.where
            )
            return _passed(message, made.where)
    return None


def _after_losing_the_ones(search: Search, match: Match) -> Finding:
    """For a scaler that is right for features alone. What the program does next shows who is at fault."""
    for made, features in _features(search.own_run, None):
        if made.is_passed and features.scaling == "standard" and (made.array[:, 0] == 1).all():
            message = tr("{name} is right, and the column of ones is put back after it.", name=match.name)
            return _misscaled(search.own_run) or _passed(message, match.where)
    maker = search.match("poly_features")
    if maker and maker.is_clear and maker.adapter.gives_ones and (maker.mistake or _with_ones_twice(search.own_run)):
        message = tr(
            "{name} is right. The column of ones that it is handed is counted against the powers.", name=match.name
        )
        return _passed(message, match.where)
    message = tr(
        "{name} is right for features alone, but is handed the column of ones too. The fault may be its caller's.",
        name=match.name,
    )
    return {"status": "review", "title": _title(), "message": message, "location": match.where}


def _with_ones_twice(run: Run) -> Any:
    """Features that are passed on with a column of ones, and beside it one that scaling has wiped out."""
    tables = (each for each in run.made if each.is_passed and each.array.ndim == 2 and each.array.shape[1] > 3)
    spoilt = (each for each in tables if (each.array[:, 0] == 1).all() and np.isnan(each.array[:, 1]).all())
    return next((each for each in spoilt if features_in(each.array[:, 2:])), None)


def _misscaled(run: Run) -> Finding:
    """A right scaler proves nothing if a split that the program goes on to use was never rightly scaled."""
    found = _features(run, None)
    right = {features.split for _, features in found if features.scaling == "standard"}
    for made, features in found:
        if made.is_passed and features.split not in {*right, "test"} and features.scaling == "other":
            finding = {"title": _title(), "location": made.where}
            if right:
                message = tr(
                    "What is passed as {name} holds the powers of one split, scaled neither by its own means and "
                    "standard deviations, nor by the training set's.",
                    name=made.name,
                )
                return finding | {"status": "failed", "message": message}
            message = tr(
                "What is passed as {name} holds the powers of x, scaled in another way than by mean and standard "
                "deviation.",
                name=made.name,
            )
            return finding | {"status": "review", "message": message}
    return None


def _title() -> str:
    return tr("The data that the models are given is standardised.")


def _powers_title() -> str:
    return tr("The powers suit the code that uses them.")


def _is_open(match: Match) -> bool:
    return match is None or (match.is_doubted and not match.is_clear)


def _results(run: Run, match: Match) -> list[Any]:
    return [each for each in run.made if each.is_result and each.name == match.name]


def _features(run: Run, match: Match) -> list[tuple[Any, Features]]:
    """Where a function is surely meant for the question, only its own results count."""
    found = ((each, features_in(each.array)) for each in (run.made if _is_open(match) else _results(run, match)))
    return [(made, features) for made, features in found if features and features.degree >= 2]


def _passed(note: str, where: str) -> Finding:
    title = tr("The work is right in the program's own run.")
    return {"status": "passed", "title": title, "location": where, "notes": [note]}
