"""A function that the exercise asks for, and the binding that says which of a student's callables plays it."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grader.engine.checking.compare import ARITHMETIC, Tolerance
from grader.engine.checking.failure import Call
from grader.engine.checking.forms import Form
from grader.engine.result import CheckStatus, Figure
from grader.engine.submission.outline import Function


@dataclass(frozen=True)
class Role:
    name: str
    answers: Sequence[Callable[..., Any]] = ()
    """Each gives a right answer. The first one's signature is the contract."""
    form: Form = "any"
    tolerance: Tolerance = ARITHMETIC
    probes: Callable[[], Sequence[Mapping[str, Any]]] = list
    """Arguments on which the known mistakes all give different results."""
    uses: tuple[str, ...] = ()
    """The roles that a solution may build on, which can therefore be stood in for."""
    approximate: bool = False
    """Whether a right solution may still be too rough or too slow for those built on it, as a solver may."""

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.answers[0]).parameters) if self.answers else []

    def suits(self, function: Function) -> bool:
        """Whether it can be called as the contract says. One that lists no parameters may take *args."""
        return not function.parameters or function.required <= len(self.parameters) <= len(function.parameters)

    @cached_property
    def required(self) -> int:
        return len(self.parameters) - len(getattr(self.answers[0], "__defaults__", None) or ()) if self.answers else 0


@dataclass
class Binding:
    """Calls a function by the contract's signature. Free-form work overrides `prepare` and `extract`."""

    role: Role
    address: str
    function: Function | None
    notes: list[str] = field(default_factory=list)
    lacks: frozenset[str] = frozenset()
    """What a check may need that this function can't offer."""
    fixed: dict[str, Any] = field(default_factory=dict)
    """Arguments for which the function has values of its own."""
    passes: tuple[str, ...] = ()
    """The author's other functions that this one is given as arguments."""
    doubt: str = ""
    """Why a failure that matches no known mistake may be the fault of the binding, and so needs a review."""

    is_general: bool = True
    """Whether the function was asked to take any input. If not, and it fails only by raising, that needs a review."""

    @property
    def name(self) -> str:
        return self.address.rpartition(":")[2]

    @property
    def names(self) -> set[str]:
        """The functions through which other code may use this role."""
        return {self.name}

    def prepare(self, arguments: dict[str, Any]) -> Call:
        own = self.function.parameters if self.function else ()
        positions = {name: at for at, name in enumerate(self.role.parameters or own)}
        sent, labels = {}, {}
        for name, value in arguments.items():
            at = int(name) if name.isdigit() else positions.get(name, len(own))
            by_position = name.isdigit() or name in self.role.parameters[: self.role.required]
            # An optional argument goes by keyword, under the author's name if they have changed it.
            key = str(at) if by_position else own[at] if name not in own and at < len(own) else name
            sent[key] = value
            if at < len(own) or not by_position:
                labels[key] = own[at] if by_position else key
        return Call(arguments, self.name, sent, labels)

    def extract(self, result: Any, call: Call) -> Any:
        return result


@dataclass(frozen=True)
class Verdict:
    """A question that is settled without calling a function, in the terms of one check."""

    status: CheckStatus
    title: str = ""
    message: str = ""
    location: str = ""
    notes: Sequence[str] = ()
    mistake: str = ""
    share: float = 0.0
    """Of the points, if it failed."""
    figures: Sequence[Figure] = ()
    stand_ins: Sequence[str] = ()
