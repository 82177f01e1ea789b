"""A known mistake is recognised by how the function behaves."""

import contextlib
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from grader.engine.checking.asserts import is_right
from grader.engine.checking.compare import Tolerance, is_close
from grader.engine.checking.failure import Call, Failure, Halt, Kind
from grader.engine.checking.student import StudentFunction


@dataclass
class Evidence:
    function: StudentFunction
    failures: list[Failure]
    only_matches_published: bool
    """It passes a check on published figures, and none on generated inputs."""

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
        failing = [failure.call for failure in self.failures if failure.whole and failure.call]
        # An empty result has no shape to speak of, and so tells nothing.
        return self.probes + [call for call in failing if getattr(call.value, "size", 1)]

    @cached_property
    def is_wrong(self) -> bool:
        return not all(is_right(self.function.role, call) for call in self.calls)


Sign = Callable[[Evidence], bool]


@dataclass(frozen=True)
class Like:
    """The sign of a function that gives the same results as one of these wrong ones."""

    models: Sequence[Callable[..., Any]]

    def __call__(self, evidence: Evidence) -> bool:
        if not evidence.is_wrong or all(call.value is None for call in evidence.calls):
            return False
        tolerance = evidence.function.role.tolerance
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return any(all(_agrees(model, call, tolerance) for call in evidence.calls) for model in self.models)


def _agrees(model: Callable[..., Any], call: Call, tolerance: Tolerance) -> bool:
    try:
        return is_close(call.value, model(**call.arguments), tolerance)
    except (ValueError, IndexError, ZeroDivisionError) as error:
        return call.reply.error is not None and call.reply.error.kind == type(error).__name__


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
