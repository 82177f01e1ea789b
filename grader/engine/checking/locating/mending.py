"""The search for the edit with which a function passes its checks."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import combinations, islice
from typing import Any

from grader.engine.checking.failure import Failure
from grader.engine.checking.locating.edits import Edit, edits_of, plain_text
from grader.engine.checking.locating.kinds import RANKS, Kind
from grader.engine.checking.locating.reading import Reading
from grader.engine.checking.locating.trial import Trial

_MOST_CHECKED, _MOST_CHECKED_BLIND, _MOST_PAIRED = 12, 80, 30
_Candidate = tuple[Reading, Edit]


def mending_edit(readings: list[Reading], trial: Trial, failure: Failure) -> tuple[Reading, Edit | None, set[str]]:
    """With the function that it is made in, and the checks that it mends."""
    candidates = sorted(_candidates(readings, trial, failure), key=lambda found: RANKS[found[1].kind])
    most = _MOST_CHECKED if trial.has_wrong_call else _MOST_CHECKED_BLIND

    def search(among: list[_Candidate], must_be_harmless: bool = False) -> tuple[Reading, Edit, set[str]] | None:
        guard = trial.guarded if must_be_harmless else str
        for found in islice(trial.sift(among, lambda *given: guard(_source(*given))), most):
            if mended := trial.mended_by(partial(_source, found), must_be_harmless):
                return *found, mended
        return None

    # One slip may both spoil the result and change an argument.
    both = search(candidates, must_be_harmless=True) if trial.is_harmful and trial.has_wrong_call else None
    return both or search(candidates) or search(list(_pairs(candidates, trial))) or (readings[0], None, set())


def _candidates(readings: list[Reading], trial: Trial, failure: Failure) -> Iterator[_Candidate]:
    question, error = trial.question, trial.failed.reply.error
    expected = question(**trial.failed.arguments) if question.returns in ("text", "set") else ()
    texts = [expected] if isinstance(expected, str) else sorted(expected, key=str)
    symptom = str(error) if error and failure.kind == "raised" else failure.kind
    symptom = "integer" if trial.mistake_behind(failure) == "integer-truncation" else symptom
    ruled_out = [kind for kind in Kind if not re.match(kind.value.only_for, symptom)]
    functions = [*question.uses, *trial.imported]
    for reading in readings:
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
