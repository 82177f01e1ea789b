"""All that a worker says to a student. It can't read the catalogue, so its set-up brings the translations."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum

Note = Callable[[str], None]
translations: dict[str, str] = {}


def translatable(message: str) -> str:
    """The catalogue's extractor knows a message by this name."""
    return message


class Phrase(Enum):
    EMPTY_INPUT = translatable("input() has no keyboard during grading, and was given an empty answer.")
    NO_KEYBOARD = translatable("there is no keyboard during grading")
    NO_NETWORK = translatable("there is no network during grading")
    BREAKPOINT = translatable("breakpoint() was passed over. To stop there, run pytest with --debugger.")
    OUTPUT_CUT = translatable("[earlier output cut]")

    REMOVED = translatable("{old} has been removed from {library}. Today's spelling is {new}.")
    RESPELT = translatable("{owner} no longer takes {old}. Today's spelling is {new}.")
    NEEDLESS = translatable("{owner} no longer takes {old}. Leave it out.")
    PENALTY = translatable(
        "LogisticRegression no longer takes penalty. L2 is the default, and l1_ratio chooses another."
    )
    UNKNOWN_PENALTY = translatable("{penalty!r} is not a penalty of LogisticRegression.")
    LIBLINEAR = translatable("The solver liblinear has been removed from scikit-learn. The default solver was used.")
    START_2D = translatable(
        "minimize no longer takes a 2-D x0, so this line fails if you run it with a recent SciPy. Today's spelling is "
        "np.ravel(x0)."
    )
    ONE_ELEMENT = translatable(
        "A one-element array no longer counts as a number, so this line fails if you run it with a recent NumPy. "
        "Today's spelling is array.item()."
    )

    OBJECT = translatable("an object of type {kind}")
    WRAPPED = translatable("a `{kind}` wrapped in an array")
    HUGE_INTEGER = translatable("a huge integer")
    HUGE_COLLECTION = translatable("a {kind} of more than {count} items")
    HUGE_ARRAY = translatable("an array of shape {shape}")

    def say(self, **values: object) -> str:
        return translations.get(self.value, self.value).format(**values)
