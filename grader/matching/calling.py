"""The ways in which a function might be meant to be called, from the values that its author gave it, and its names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from grader.engine.checking.question import Question
from grader.engine.sandbox.replies import Argument
from grader.engine.submission.outline import Function
from grader.exercise.recognising.sightings import slot_holding
from grader.exercise.recognising.vocabulary import SOUGHT, SWITCH, question_named, slots_named
from grader.matching.adapter import MATRIX_SLOTS, STATISTICS, VECTOR_SLOTS, Passing
from grader.matching.lifting import Part

Convention = tuple[Passing, ...]
ObservedCall = dict[str, Argument]
"""One call that the author's code made."""

_MAX_ASSIGNMENTS = 120
_MAX_STATES = 8
_COUNTS = {"rows", "columns", "features"}
_SCALAR_SLOTS = {"lam", "degree", "step", "iterations", *_COUNTS}
_GUESSED = ("lam", "lambdas", "start", "function", "predictions")
"""The optional slots that are tried for a parameter whose name tells nothing."""
_ROW_COUNTS = (12, 21)
_SHAPES = {
    "theta": ("flat", "column", "row"),
    "y": ("flat", "column"),
    "X": ("with ones", "without ones"),
    "x": ("flat", "column", "with ones"),
}
_FOLLOWS = {"start": "theta", "predictions": "y", "y_val": "y", "y_test": "y", "X_val": "X", "X_test": "X"}


@dataclass(frozen=True)
class Candidate:
    part: Part
    asked: Question
    known: dict[str, str]
    """The address of the function that answers each question matched so far."""

    @property
    def question(self) -> str:
        return self.asked.name

    @property
    def function(self) -> Function:
        return self.part.function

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
            complete = (each for given in islice(_distinct(options), 5000) for each in self._with_state(given, form))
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
        if held := _slots_held(seen, wanted):
            named = slots = [slot for slot in held if slot in named] or held
        elif trust_names and (named or is_spare or (slots_named(name) and not seen)):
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

    def _with_state(self, given: Convention, form: ObservedCall) -> Iterator[Convention]:
        """What the parameters leave out is sought among the globals, cells and attributes that it reads."""
        sought = SOUGHT[self.question]
        taken = {*(passing.slot for passing in given), *STATISTICS, "function", "predictions", "step", "iterations"}
        unfilled = [slot for slot in (*sought.needs, *sought.may_take) if slot not in taken]
        options = [self._state_for(slot, form) or [None] for slot in unfilled]
        for chosen in islice(product(*options), _MAX_STATES):
            state = {each.name: each for each in reversed(chosen) if each}
            # A count that comes from elsewhere than X does is wrong for other rows, and must be seen to be.
            has_own_X = any(each.slot == "X" for each in state.values()) and self.part.kind != "function"
            whole = (*given, *(each for each in reversed(state.values()) if has_own_X or each.slot not in _COUNTS))
            slots = {passing.slot for passing in whole}
            if self.question == "normalize" and "degree" in slots:
                whole = tuple(_as_unexpanded(passing, form) for passing in whole)
            if slots >= set(sought.needs):
                yield whole

    def _state_for(self, slot: str, form: ObservedCall) -> list[Passing | None]:
        """Those that held the slot's data or have its name. Failing that, any whose name says nothing."""
        sought, reads = SOUGHT[self.question], self.part.reads
        names = [name for name in reads if slot in slots_named(name)]
        held = [name for name in reads if _slots_held(form.get(name), [*sought.needs, *sought.may_take])[:1] == [slot]]
        names = sorted(held, key=lambda name: name not in names)[:1] or names
        options: list[Passing | None] = [
            each for name in names for each in self._fitting(name, slot, form.get(name), is_global=True)
        ]
        if options or slot not in ("lam", "theta") or self.part.kind == "function":
            return options[:2]
        opaque = (name for name in reads if name in form and not slots_named(name) - {"step"})
        return [*(each for name in opaque for each in self._fitting(name, slot, form[name], is_global=True)), None]


def data_in(seen: Argument | None) -> str | None:
    """Which of the course's data an argument held."""
    return slot_holding(np.reshape(seen.values, seen.shape)) if seen and seen.values else None


def _slots_held(seen: Argument | None, wanted: list[str]) -> list[str]:
    """The slots that suit what an argument held. That of its own split comes first."""
    held = data_in(seen)
    family = [slot for slot in wanted if held and slot.partition("_")[0].lower() == held[0].lower()]
    # A line's predictions follow x too.
    family += ["predictions"] if held and held[0] == "X" and "predictions" in wanted else []
    return sorted(family, key=lambda slot: slot != held)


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
