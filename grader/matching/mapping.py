"""A mapping file, in which a person says which function answers which question."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from grader.engine.plumbing import tomlfile
from grader.engine.plumbing.errors import UsageError
from grader.exercise.recognising.vocabulary import SOUGHT
from grader.matching.adapter import MATRIX_SLOTS, Passing
from grader.matching.calling import Candidate, Convention, ObservedCall

Shape = Literal["flat", "column", "row"]


class MappedFunction(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    function: str
    """A name, Class.method or outer.inner, perhaps after "file:". Empty says that nothing answers the question."""
    arguments: list[str] | None = None
    theta: Shape | None = None
    y: Shape | None = None
    ones: bool | None = None
    returns: int | str | None = None

    def conventions(self, candidate: Candidate, forms: list[ObservedCall]) -> Iterator[Convention]:
        """What is left unsaid is taken from the author's own calls, or else searched for."""
        if self.arguments is None:
            found = candidate.observed(forms) or list(candidate.conceivable([]))
        else:
            given = zip(candidate.function.parameters, self.arguments)
            stated = tuple(Passing(name, slot, constant=candidate.known.get("cost")) for name, slot in given)
            found = list(candidate.in_every_shape([stated]))
        return (tuple(map(self._as_stated, convention)) for convention in found)

    def _as_stated(self, passing: Passing) -> Passing:
        if passing.slot in MATRIX_SLOTS and self.ones is not None:
            return passing._replace(shape="with ones" if self.ones else "without ones")
        shape = {"theta": self.theta, "start": self.theta, "y": self.y, "y_val": self.y}.get(passing.slot)
        return passing._replace(shape=shape) if shape else passing


def read_mapping(text: str, name: object = "the mapping file") -> dict[str, MappedFunction]:
    given = tomlfile.parse(text, dict[str, str | MappedFunction], name, MappedFunction.__struct_fields__)
    mappable = [question for question, sought in SOUGHT.items() if sought.needs]
    entries = {
        question: MappedFunction(entry) if isinstance(entry, str) else entry for question, entry in given.items()
    }
    for question, entry in entries.items():
        if question not in mappable:
            advice = f"{tomlfile.suggestion(question, mappable)} Use: {', '.join(mappable)}."
            raise UsageError(f"{name}: `{question}` can't be mapped.{advice}")
        needs, slots = SOUGHT[question].needs, (*SOUGHT[question].needs, *SOUGHT[question].may_take)
        if entry.arguments is not None and not set(needs) <= set(entry.arguments) <= set(slots):
            raise UsageError(
                f"{name}: the arguments of {question} must include {', '.join(needs)}, and be among {', '.join(slots)}."
            )
    return entries
