"""What was found in one submission for each question: a function to call, or a verdict that needs none."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from grader.engine.checking.failure import Call
from grader.engine.checking.forms import numbers_in
from grader.engine.checking.question import Question
from grader.engine.result import CheckStatus, Figure
from grader.engine.sandbox.worker.standins import Source, StandIn
from grader.engine.sandbox.workers import Workers
from grader.engine.submission.outline import Function
from grader.engine.submission.program import Program

_BY_DIMENSIONS = {0: "number", 1: "flat", 2: "grid"}


@dataclass
class Binding:
    """Calls a function by the question's signature. Free-form work overrides `prepare`, `extract` and `stand_ins`."""

    question: Question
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
    is_blank: bool = False
    """Whether it is an untouched skeleton. That is no attempt, but is stood in for as a wrong answer is."""
    is_general: bool = True
    """Whether the function was asked to take any input. If not, and it fails only by raising, that needs a review."""

    @property
    def name(self) -> str:
        return self.address.rpartition(":")[2]

    @property
    def names(self) -> set[str]:
        """The functions through which other code may use this answer."""
        return {self.name}

    def prepare(self, arguments: dict[str, Any]) -> Call:
        own = self.function.parameters if self.function else ()
        positions = {name: at for at, name in enumerate(self.question.parameters or own)}
        sent, labels = {}, {}
        for name, value in arguments.items():
            at = int(name) if name.isdigit() else positions.get(name, len(own))
            by_position = name.isdigit() or name in self.question.parameters[: self.question.required]
            # An optional argument goes by keyword, under the author's name if they have changed it.
            key = str(at) if by_position else own[at] if name not in own and at < len(own) else name
            sent[key] = value
            if at < len(own) or not by_position:
                labels[key] = own[at] if by_position else key
        return Call(arguments, self.name, sent, labels)

    def extract(self, result: Any, call: Call) -> Any:
        return result

    def stand_ins(self) -> list[StandIn]:
        question = self.question
        if not question.answers:
            return []
        arguments = [
            Source(at, steps_to(question, name), None if each.default is each.empty else each.default)
            for at, (name, each) in enumerate(question.signature.parameters.items())
        ]
        return [StandIn(self.name, *question.excerpt, arguments, question.parameters)]

    def placed_in(self, program: Program, **manner: Any) -> list[StandIn]:
        """Each stand-in goes into the binding's module, and into every other that defines its name."""
        home = self.address.rpartition(":")[0]
        return [
            replace(stand_in, module=module.path, **manner)
            for stand_in in self.stand_ins()
            for module in program.modules
            if stand_in.name in module.functions or (module.path == home and stand_in.name in self.names)
        ]


def steps_to(question: Question, parameter: str) -> list[str]:
    """What gives a student's argument, such as a column or a DataFrame, the form that it has in every probe."""
    seen = [numbers_in(probe[parameter]) for probe in question.probes if parameter in probe]
    arrays = [array for array in seen if array is not None]
    if not arrays or len(arrays) < len(seen):
        return ["array"]
    steps = ["floats"] if any(array.ndim and array.dtype.kind == "f" for array in arrays) else []
    dimensions = {array.ndim for array in arrays}
    return [*steps, _BY_DIMENSIONS.get(dimensions.pop(), "array") if len(dimensions) == 1 else "array"]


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


@dataclass(frozen=True)
class Answers:
    mode: str
    workers: Workers
    find: Callable[[str], Binding | Verdict]
