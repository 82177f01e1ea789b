"""The ways in which a function might be meant to be called, from its parameters' names and its author's own calls."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

from grader.engine.checking.question import Question
from grader.engine.sandbox.replies import Argument
from grader.engine.submission.outline import Function
from grader.matching.adapter import MATRIX_SLOTS, STATISTICS, VECTOR_SLOTS, Passing
from grader.matching.vocabulary import SOUGHT, SWITCH, question_named, slots_named

Convention = tuple[Passing, ...]
ObservedCall = dict[str, Argument]
"""One call that the author's code made."""

_MAX_ASSIGNMENTS = 120
# A function that relies on a global row count is wrong for other rows, so no count is set for it.
_NEVER_GLOBAL = {"rows", "columns", "features", "step", "iterations"}
_SCALAR_SLOTS = {"lam", "degree", *_NEVER_GLOBAL}
_GUESSED = ("lam", "lambdas", "start", "function")
"""The optional slots that are tried for a parameter whose name tells nothing."""
_ROW_COUNTS = (12, 21)
_SHAPES = {
    "theta": ("flat", "column", "row"),
    "y": ("flat", "column"),
    "X": ("with ones", "without ones"),
    "x": ("flat", "column", "with ones"),
}
_FOLLOWS = {"start": "theta", "y_val": "y", "y_test": "y", "X_val": "X", "X_test": "X"}


@dataclass(frozen=True)
class Candidate:
    function: Function
    asked: Question
    reads: Sequence[str]
    """The data that it takes from globals."""
    known: dict[str, str]
    """The address of the function that answers each question matched so far."""

    @property
    def question(self) -> str:
        return self.asked.name

    def observed(self, forms: list[ObservedCall]) -> list[Convention]:
        return list(dict.fromkeys(convention for form in forms for convention in self._conventions(form)))

    def conceivable(self, forms: list[ObservedCall]) -> Iterator[Convention]:
        """Every assignment of slots that the evidence allows, in every common shape."""
        return self.in_every_shape(self.observed(forms) if forms else self._conventions({}))

    def in_every_shape(self, assignments: list[Convention]) -> Iterator[Convention]:
        for container in ("array", "matrix", "table"):
            for assignment in assignments:
                leaders = sorted({_FOLLOWS.get(passing.slot, passing.slot) for passing in assignment} & set(_SHAPES))
                for choice in product(*(_SHAPES[slot] for slot in leaders)):
                    yield tuple(_laid_out(passing, dict(zip(leaders, choice)), container) for passing in assignment)

    def _conventions(self, form: ObservedCall) -> list[Convention]:
        """Names are believed, unless they leave no way to call the function."""
        for trust_names in (True, False):
            options = [self._options(at, form, trust_names) for at in range(len(self.function.parameters))]
            complete = filter(None, (self._with_globals(given, form) for given in islice(_distinct(options), 5000)))
            if found := list(islice(complete, _MAX_ASSIGNMENTS)):
                return sorted(found, key=lambda convention: all(passing.slot != "lam" for passing in convention))
        return []

    def _options(self, at: int, form: ObservedCall, trust_names: bool) -> list[Passing | None]:
        """What one parameter might be given. None leaves it to its default."""
        name, sought = self.function.parameters[at], SOUGHT[self.question]
        seen, is_optional = form.get(name), at >= self.function.required
        wanted = [*sought.needs, *sought.may_take]
        named = [slot for slot in wanted if slot in slots_named(name)]
        is_spare = is_optional and not seen and at > len(sought.needs)
        if trust_names and (slots_named(name) or is_spare):
            slots = named
        else:
            slots = [slot for slot in wanted if slot in (*sought.needs, *_GUESSED)]
        options: list[Passing | None] = [passing for slot in slots for passing in self._fitting(name, slot, seen)]
        is_settled = bool(options and named and trust_names)
        if is_optional and not (is_settled and {*named} & {"lam", *sought.needs}):
            options.append(None)
        if seen and seen.kind == "scalar" and not is_settled:
            options.append(Passing(name, "constant", constant=seen.value))
        elif not seen and re.search(SWITCH, name):
            options += [Passing(name, "constant", constant=flag) for flag in (True, False)]
        return options

    def _fitting(self, name: str, slot: str, seen: Argument | None, is_global: bool = False) -> list[Passing]:
        if slot == "function":
            own = self.known.get("gradient" if question_named(name) == "gradient" else "cost")
            address = (seen.address if seen.kind == "function" else None) if seen else own
            return [Passing(name, slot, constant=address)] if address else []
        if seen is None:
            shape = _SHAPES.get(_FOLLOWS.get(slot, slot), ("flat",))[0]
            return [Passing(name, slot, shape, is_global=is_global)]
        container = seen.kind if seen.kind in ("matrix", "table") else "array"
        return [Passing(name, slot, shape, container, is_global=is_global) for shape in _shapes_seen(slot, seen)]

    def _with_globals(self, given: Convention, form: ObservedCall) -> Convention | None:
        sought = SOUGHT[self.question]
        unfilled = {*sought.needs, *sought.may_take} - {passing.slot for passing in given}
        unfilled -= {*_NEVER_GLOBAL, *STATISTICS, "function"}
        for slot in filter(unfilled.__contains__, (*sought.needs, *sought.may_take)):
            for name in self.reads:
                if slot in slots_named(name) and all(passing.name != name for passing in given):
                    given += tuple(self._fitting(name, slot, form.get(name), is_global=True)[:1])
        slots = {passing.slot for passing in given}
        if self.question == "normalize" and "degree" in slots:
            given = tuple(_as_unexpanded(passing, form) for passing in given)
        return given if slots >= set(sought.needs) else None


def _as_unexpanded(passing: Passing, form: ObservedCall) -> Passing:
    """A normaliser that takes a degree is given x, not its powers."""
    if passing.slot != "X":
        return passing
    shapes = _shapes_seen("x", form[passing.name]) if passing.name in form else ["flat"]
    return passing._replace(slot="x", shape=shapes[0] if shapes else "column")


def _shapes_seen(slot: str, seen: Argument) -> list[str]:
    if seen.kind == "scalar":
        return ["flat"] if slot in _SCALAR_SLOTS and not isinstance(seen.value, bool | str) else []
    shape = seen.shape
    if slot in _SCALAR_SLOTS or not 1 <= len(shape) <= 2:
        return []
    if slot in MATRIX_SLOTS and len(shape) == 2:
        if shape[1] in _ROW_COUNTS and shape[0] not in _ROW_COUNTS:
            return ["transposed, with ones", "transposed, without ones"]
        return ["with ones" if seen.ones else "without ones"]
    if slot == "x" and len(shape) == 2 and shape[1] == 2 and seen.ones:
        return ["with ones"]
    if slot in (*VECTOR_SLOTS, *STATISTICS, "lambdas") and (len(shape) == 1 or 1 in shape):
        return ["flat" if len(shape) == 1 else "column" if shape[1] == 1 else "row"]
    return []


def _laid_out(passing: Passing, shapes: dict[str, str], container: str) -> Passing:
    shape = shapes.get(_FOLLOWS.get(passing.slot, passing.slot))
    if shape is None:
        return passing
    holds = shape != "flat" and (container == "matrix" or "ones" in shape)
    return passing._replace(shape=shape, container=container if holds else "array")


def _distinct(options: list[list[Passing | None]], chosen: Convention = ()) -> Iterator[Convention]:
    if not options:
        yield chosen
        return
    taken = {passing.slot for passing in chosen} - {"constant", "function"}
    for option in options[0]:
        if option is None or option.slot not in taken:
            yield from _distinct(options[1:], (*chosen, option) if option else chosen)
