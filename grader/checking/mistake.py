"""A known mistake is recognised by how the function behaves."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from grader.checking.asserts import is_right
from grader.checking.compare import is_close
from grader.checking.failure import Call, Failure, Halt, Kind
from grader.checking.student import StudentFunction


@dataclass
class Evidence:
    function: StudentFunction
    failures: list[Failure]
    matches_published: bool

    def ask(self, arguments: Mapping[str, Any]) -> Call:
        """A call that raised or returned the wrong form has None for its value."""
        try:
            return self.function.call(dict(arguments))
        except Failure as failure:
            assert failure.call is not None
            return failure.call

    @cached_property
    def probes(self) -> list[Call]:
        lacks = self.function.binding.lacks
        return [self.ask(arguments) for arguments in self.function.role.probes() if not lacks & set(arguments)]

    @cached_property
    def calls(self) -> list[Call]:
        """A mistake must account for every one of these."""
        return self.probes + [failure.call for failure in self.failures if failure.whole and failure.call]

    @cached_property
    def is_wrong(self) -> bool:
        return not all(is_right(self.function.role, call) for call in self.calls)


Sign = Callable[[Evidence], bool]


@dataclass(frozen=True)
class Like:
    """The sign of a function that gives the same results as one of these wrong ones."""

    models: Sequence[Callable[..., Any]]

    def __call__(self, evidence: Evidence) -> bool:
        return evidence.is_wrong and any(self._fits(model, evidence) for model in self.models)

    @staticmethod
    def _fits(model: Callable[..., Any], evidence: Evidence) -> bool:
        tolerance = evidence.function.role.tolerance
        with np.errstate(all="ignore"), contextlib.suppress(ValueError, IndexError, ZeroDivisionError):
            return all(is_close(call.value, model(**call.arguments), tolerance) for call in evidence.calls)
        return False


def like(*models: Callable[..., Any]) -> Like:
    return Like(models)


class Mistake:
    def __init__(
        self, id: str, hint: str, explains: tuple[Kind, ...] = ("value", "shape"), earns: bool = True, **signs: Sign
    ) -> None:
        """`signs` are by question, or `anywhere`. If it `earns`, the mistake shows a real attempt at the question."""
        self.id, self.hint, self.explains, self.earns, self.signs = id, hint, explains, earns, signs

    def shows_in(self, evidence: Evidence) -> bool:
        sign = self.signs.get(evidence.function.role.name) or self.signs.get("anywhere")
        return sign is not None and sign(evidence)


def recognise(known: Sequence[Mistake], evidence: Evidence) -> dict[Kind, Mistake]:
    """The first mistake that explains each kind of failure seen."""
    kinds = {failure.kind for failure in evidence.failures}
    found: dict[Kind, Mistake] = {}
    # A function that hit a limit is not called again.
    with contextlib.suppress(Halt):
        for mistake in known if "limit" not in kinds else ():
            unexplained = [kind for kind in mistake.explains if kind in kinds and kind not in found]
            if unexplained and mistake.shows_in(evidence):
                found |= dict.fromkeys(unexplained, mistake)
    return found
