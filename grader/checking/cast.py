"""What an exercise tells the judge: its questions, and who plays each in one submission."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from grader.checking.mistake import Mistake
from grader.checking.role import Binding, Ruling
from grader.checking.student import Student
from grader.result import Figure
from grader.sandbox.sandbox import Sandbox


@dataclass(frozen=True)
class Exercise:
    checks: dict[str, str]
    """Each question's module."""
    mistakes: Sequence[Mistake]
    figures: Mapping[str, Callable[[Student], list[Figure]]]
    stand_in: Callable[[Binding], dict[str, Any] | None]
    """The fields of a worker's `StandIn`, apart from where it goes."""


@dataclass(frozen=True)
class Cast:
    mode: str
    sandbox: Sandbox
    """The submission as it is, with no stand-ins."""
    find: Callable[[str], Binding | Ruling]
