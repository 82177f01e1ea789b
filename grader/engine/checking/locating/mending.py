"""The search for the edit with which a function passes its checks."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice
from typing import Any, NamedTuple

from grader.engine.checking.failure import Failure
from grader.engine.checking.locating.edits import Edit, edits_of, plain_text
from grader.engine.checking.locating.kinds import RANKS, Kind
from grader.engine.checking.locating.reading import Reading
from grader.engine.checking.locating.trial import Trial

_MOST_CHECKED, _MOST_CHECKED_BLIND, _MOST_PAIRED = 12, 80, 30
_Candidate = tuple[Reading, Edit]


class Mending(NamedTuple):
    reading: Reading
    """The function that the edit is made in."""
    edit: Edit
    mended: set[str]
    """The checks that it mends."""


def mendings(readings: list[Reading], trial: Trial, failure: Failure) -> list[Mending]:
    """The likeliest, and then any that makes the same kind of change on another line.

    A step that is done twice can be undone in either place, and passing the checks does not tell which.
    """
    candidates = sorted(_candidates(readings, trial, failure), key=lambda found: RANKS[found[1].kind])
    most = _MOST_CHECKED if trial.has_wrong_call else _MOST_CHECKED_BLIND

    def search(among: list[_Candidate], must_be_harmless: bool = False) -> list[Mending]:
        guard = trial.guarded if must_be_harmless else str
        for found in islice(trial.sift(among, lambda *given: guard(_source(*given))), most):
            if mended := trial.mended_by(partial(_source, found), must_be_harmless):
                return [Mending(*found, mended)]
        return []

    # One slip may both spoil the result and change an argument.
    both = search(candidates, must_be_harmless=True) if trial.is_harmful and trial.has_wrong_call else []
    found = both or search(candidates) or search(list(_pairs(candidates, trial)))
    if found and trial.has_wrong_call and found[0].edit.kind.value.has_rivals:
        found += search([each for each in candidates if _is_rival(each, found[0])], bool(both))
    return found


def _is_rival(candidate: _Candidate, first: Mending) -> bool:
    reading, edit = candidate
    if reading is not first.reading or edit.kind != first.edit.kind or len(edit.nodes) > len(first.edit.nodes):
        return False
    return set(map(reading.statement_of, edit.nodes)).isdisjoint(map(reading.statement_of, first.edit.nodes))


def _candidates(readings: list[Reading], trial: Trial, failure: Failure) -> Iterator[_Candidate]:
    question, error = trial.question, trial.failed.reply.error
    expected = question(**trial.failed.arguments) if question.returns in ("text", "set") else ()
    texts = [expected] if isinstance(expected, str) else sorted(expected, key=str)
    symptom = str(error) if error and failure.kind == "raised" else failure.kind
    symptom = "integer" if trial.mistake_behind(failure) == "integer-truncation" else symptom
    ruled_out = [kind for kind in Kind if not re.match(kind.value.only_for, symptom)]
    functions = [*question.uses, *trial.imported]
    for reading in readings:
        for earlier in reading.replaced:
            yield reading, Edit(Kind.SHADOWED, [reading.function], plain_text(earlier.function), earlier.where)
        for edit in edits_of(reading.function, texts, functions, ruled_out):
            # Doing without a step that the question asks for may pass too, but is not what the student should learn.
            if edit.kind != Kind.NEEDLESS or edit.detail not in question.builds_on or f"{edit.detail}(" in edit.source:
                yield reading, edit


def _pairs(candidates: list[_Candidate], trial: Trial) -> Iterator[_Candidate]:
    """One slip, spelt differently in two parts of the result. Each edit mends its own part."""
    single = [(reading, edit) for reading, edit in candidates if len(edit.nodes) == 1]
    halves = islice(trial.parts_mended(single, _source), _MOST_PAIRED)
    for ((reading, one), parts), ((other_reading, other), other_parts) in combinations(halves, 2):
        versions = [text.split("\n") for text in (plain_text(reading.function), one.source, other.source)]
        if reading is other_reading and one.kind == other.kind and parts.isdisjoint(other_parts):
            source = "\n".join(second if first == old else first for old, first, second in zip(*versions))
            yield reading, one._replace(nodes=[*one.nodes, *other.nodes], source=source)


def _source(candidate: _Candidate, arguments: dict[str, Any]) -> str:
    reading, edit = candidate
    return reading.callers + edit.source
