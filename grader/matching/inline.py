"""Work that has no function of its own, judged by the values that the author's own run makes."""

import re

from grader.engine.checking.answers import Verdict
from grader.engine.sandbox.replies import Value
from grader.engine.sandbox.worker.values import RESULT
from grader.engine.submission.statements import place
from grader.exercise.recognising.sightings import Powers, fits_in, powers_in
from grader.exercise.recognising.vocabulary import OPTIMISERS
from grader.matching import verdicts
from grader.matching.probing import Match
from grader.matching.search import Search
from grader.matching.watching import array_of, named

_SCALED_ALIKE = "The data that the models are given is standardised."


def shown(search: Search, question: str, match: Match | None) -> str | None:
    """A value that shows the work to be right. Where a function was matched, the value must be its own result."""
    # Beside a trainer that can't be called, a library's fit of the same data is no proof.
    is_anywhere = match is None or (match.is_unsure and question != "train")
    source = "" if is_anywhere or not match else RESULT + match.adapter.name
    values = [value for value in search.run(question).made if source in ("", value.name)]
    if question == "train":
        # An optimiser that is handed the author's cost has no penalty of its own to get wrong.
        return _fit(search, values, is_any_enough=is_anywhere and bool(re.search(OPTIMISERS, search.program.text)))
    for value, powers in _powers(values):
        if question == "poly_features" and powers.degree >= 3:
            return f"{named(value)}, which holds the powers of x up to {powers.degree}"
        if question == "normalize" and (powers.split, powers.scaling) == ("train", "standard"):
            return f"{named(value)}, which holds the training set's standardised powers"
    return None


def _fit(search: Search, values: list[Value], is_any_enough: bool) -> str | None:
    for value in values:
        for fit in fits_in(array_of(value), search.watcher.numbers):
            if is_any_enough or fit.shows_the_penalty:
                again = [array_of(each) for each in search.run("train", altered=True).made]
                if fit.is_among(again, altered=True):
                    setting = f"degree {fit.features.degree} and lambda {fit.lam:g}"
                    return f"{named(value)}, the best fit at {setting}, on the course's data and on altered data"
    return None


def misscaled(search: Search) -> Verdict | None:
    """A right scaler proves nothing if a split that the program goes on to use was never rightly scaled."""
    found = _powers(search.own.observed().made)
    right = {powers.split for _, powers in found if powers.scaling == "standard"}
    for value, powers in found:
        if value.passed and powers.scaling == "other" and powers.split not in {*right, "test"}:
            where = place(value.origin, value.line)
            message = f"What is passed as {value.name} holds the {powers.split} set's powers, scaled in another way"
            if not right:
                return Verdict("review", _SCALED_ALIKE, f"{message} than by mean and standard deviation.", where)
            message += ": neither by its own means and standard deviations, nor by the training set's."
            return Verdict("failed", _SCALED_ALIKE, message, where, share=verdicts.SHARE_FOR_ONE_MISTAKE)
    return None


def _powers(values: list[Value]) -> list[tuple[Value, Powers]]:
    return [(value, powers) for value in values if (powers := powers_in(array_of(value)))]
