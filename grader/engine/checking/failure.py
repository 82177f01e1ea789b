"""The ways in which a check ends without passing. They carry facts, and `describe` words them."""

from dataclasses import dataclass, field
from typing import Any, Literal

from grader.engine.sandbox.replies import Reply

Kind = Literal["shape", "value", "raised", "changed", "aliased", "unsteady", "integer", "limit"]


@dataclass
class Call:
    """One call of a student's function."""

    arguments: dict[str, Any]
    """By the contract's names."""
    name: str
    sent: dict[str, Any]
    """What the function itself was given, by position or keyword."""
    labels: dict[str, str]
    """The author's name for each of `sent`, where it is known."""
    outer: dict[str, Any] = field(default_factory=dict)
    reply: Reply = field(default_factory=Reply)
    returned: Any = None
    """The result in whatever form it has."""
    value: Any = None
    """The result in the question's form. None if there was none, or if it has another form."""


class Failure(AssertionError):
    """The student's function is wrong. `text` continues the sentence that begins with the call."""

    is_exhaustion = False
    """Whether the limit that it hit was that of time or of memory."""

    def __init__(self, kind: Kind, text: str, call: Call | None = None, whole: bool = False) -> None:
        super().__init__(text)
        self.kind, self.text, self.call = kind, text, call
        self.whole = whole
        """Whether the call has a right answer, and all of its result was compared with that."""


class Halt(BaseException):
    """Ends a check at once. It is no `Exception`, so that Hypothesis does not search for a smaller case."""


class Missing(Halt):
    """The function has not been written."""


class Review(Halt):
    """The grader can't tell. The message says why."""


class Final(Halt):
    """A failure that is not to be shrunk any further."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure
