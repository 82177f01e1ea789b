"""The mistakes that can be made in any question. They are looked for before a question's own."""

import numpy as np

from grader.engine.checking.failure import Call
from grader.engine.checking.mistake import Evidence, mistake
from grader.engine.plumbing.language import translatable


def _stored_as_integers(evidence: Evidence) -> bool:
    errors = [failure.call.reply.error for failure in evidence.failures if failure.kind == "integer" and failure.call]
    return all(error is None or "Cannot cast" in error.message for error in errors)


def _cut_to_integers(evidence: Evidence) -> bool:
    """Right apart from the fractions, on calls that were given floats."""

    def is_cut(call: Call) -> bool:
        parts = (evidence.function.question(**call.arguments), call.value)
        return all(
            isinstance(got, np.ndarray) and got.dtype.kind == "i" and got.shape == np.shape(right)
            and np.asarray(right).dtype.kind == "f" and np.any(np.asarray(right) % 1)
            and bool(np.all((np.abs(got - right) < 1.01) & (np.abs(got) <= np.abs(right) * 1.01 + 0.01)))
            for right, got in (zip(*parts) if isinstance(call.value, tuple) else [parts])
        )  # fmt: skip

    return bool(evidence.calls) and all(map(is_cut, evidence.calls))


def _constant_elsewhere(evidence: Evidence) -> bool:
    # A flag that is turned off may well have a published figure of its own.
    alike = [call for call in evidence.probes if not any(value is False for value in call.arguments.values())]
    is_constant = len(alike) > 1 and len({repr(call.value) for call in alike}) == 1 and alike[0].value is not None
    return evidence.only_matches_published and evidence.is_wrong and is_constant and "nan" not in repr(alike[0].value)


GENERAL_MISTAKES = (
    mistake(
        "mutates-input",
        translatable(
            "Your function writes to an array that belongs to its caller. `b = a`, a slice, np.asarray and np.asmatrix "
            "all give another name for the same memory, not a copy. Which line assigns into one of those?"
        ),
        explains=("changed",),
        earns=False,
    ).when(lambda evidence: True),
    mistake(
        "integer-truncation",
        translatable(
            "Your work passes through an integer array, which drops fractions and can overflow. np.zeros_like, .copy() "
            "and powers keep the type of what they are given. Where does integer input first become floats?"
        ),
        explains=("integer",),
        earns=False,
    ).when(_stored_as_integers),
    mistake(
        "integer-truncation",
        translatable(
            "Your results are right apart from their fractions, so they pass through an integer array. np.zeros_like "
            "keeps the type of what it is given. What type is yours?"
        ),
    ).when(_cut_to_integers),
    mistake(
        "hard-coded",
        translatable(
            "Your function gives the lesson's number, and the same answer whatever the data. Work it out from the "
            "arguments."
        ),
        earns=False,
    ).when(_constant_elsewhere),
)
