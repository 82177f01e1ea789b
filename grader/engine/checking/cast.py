"""What an exercise tells the judge: its questions, and who plays each in one submission."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from grader.engine.checking.mistake import Mistake
from grader.engine.checking.role import Binding, Verdict
from grader.engine.checking.student import Student
from grader.engine.result import Figure
from grader.engine.sandbox.sandbox import Sandbox
from grader.engine.submission.program import Program


@dataclass(frozen=True)
class Exercise:
    checks: dict[str, str]
    """Each question's module."""
    mistakes: Sequence[Mistake]
    figures: Mapping[str, Callable[[Student], list[Figure]]]
    stand_ins: Callable[[Binding], list[dict[str, Any]]]
    """The fields of each of a worker's `StandIn`s for one role, apart from the module."""


@dataclass(frozen=True)
class Cast:
    mode: str
    sandbox: Sandbox
    """The submission as it is, with no stand-ins."""
    find: Callable[[str], Binding | Verdict]
    close: Callable[[], None] = lambda: None


def placed(stand_ins: list[dict[str, Any]], binding: Binding, program: Program) -> list[dict[str, Any]]:
    """Each stand-in goes into the binding's module, and into every other that defines its name."""
    home = binding.address.rpartition(":")[0]
    return [
        {**stand_in, "module": module.path}
        for stand_in in stand_ins
        for module in program.modules
        if stand_in["name"] in module.functions or (module.path == home and stand_in["name"] == binding.name)
    ]
