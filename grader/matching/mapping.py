"""A mapping file, in which a person says which function plays which role."""

from collections.abc import Iterator
from typing import Literal

import msgspec

from grader.engine.plumbing import tomlfile
from grader.engine.plumbing.errors import UsageError
from grader.matching.adapter import MATRIX_SLOTS, Passing
from grader.matching.calling import Candidate, Convention, ObservedCall
from grader.matching.vocabulary import SOUGHT

Shape = Literal["flat", "column", "row"]


class MappedFunction(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    function: str
    """A name, or file:name. Empty says that no function plays the role."""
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
    roles = [role for role, sought in SOUGHT.items() if sought.needs]
    entries = {role: MappedFunction(entry) if isinstance(entry, str) else entry for role, entry in given.items()}
    for role, entry in entries.items():
        if role not in roles:
            raise UsageError(
                f"{name}: `{role}` can't be mapped.{tomlfile.suggestion(role, roles)} Use: {', '.join(roles)}."
            )
        needs, slots = SOUGHT[role].needs, (*SOUGHT[role].needs, *SOUGHT[role].may_take)
        if entry.arguments is not None and not set(needs) <= set(entry.arguments) <= set(slots):
            raise UsageError(
                f"{name}: the arguments of {role} must include {', '.join(needs)}, and be among {', '.join(slots)}."
            )
    return entries
