"""The values that a right answer passes through, in the forms that a student's code may hold them in."""

import copy
from collections.abc import Iterator
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np

from grader.engine.checking.compare import Between, Tolerance, is_close
from grader.engine.checking.question import Question
from grader.engine.plumbing.language import tr


class Quantity(NamedTuple):
    meaning: str
    values: list[Any]
    """What an expression that stands for it gives, each time that it is worked out."""
    is_in_turn: bool
    """Whether it takes a loop to give them all."""
    is_named: bool
    """Whether the exercise describes it, where otherwise it is known only as a result."""
    is_final: bool
    """Whether it is the whole result. That mends any function, wherever the slip is."""

    @property
    def is_truth(self) -> bool:
        return isinstance(self.values[0], bool) or str(getattr(self.values[0], "dtype", "")) == "bool"

    def has_shape_of(self, seen: list[Any]) -> bool:
        return any(
            getattr(one, "shape", ()) == getattr(other, "shape", ()) for one, other in zip(seen[:1], self.values)
        )

    def is_given_by(self, seen: list[Any], tolerance: Tolerance) -> bool:
        if self.is_in_turn and len(seen) == 1 and isinstance(seen[0], list):
            seen = seen[0]  # they have been collected
        if self.is_in_turn and len(seen) == 1 < len(self.values):
            return False
        pairs = zip(seen, cycle(self.values))
        return bool(seen and self.values) and all(is_same(got, right, tolerance) for got, right in pairs)


def is_same(got: Any, right: Any, tolerance: Tolerance) -> bool:
    """An expression may give anything at all, and an array can't be asked whether it equals a word."""
    if isinstance(right, set) and isinstance(got, list | tuple):
        return set(map(str, got)) == right
    if isinstance(right, bool | np.bool_ | str | set):
        return isinstance(got, bool | int | str | set) and bool(got == right)
    return is_close(got, right, tolerance)


def quantities_of(question: Question, arguments: dict[str, Any]) -> dict[tuple[Any, ...], Quantity]:
    """A quantity has the same key in every call."""
    with np.errstate(all="ignore"):
        steps = question.steps(**_with_defaults(question, arguments)) if question.steps else ()
        named = [(tr(meaning), *forms) for meaning, *forms in steps]
    found, results = {}, list(_results(question, arguments))
    for at, (meaning, *forms) in enumerate([*named, *results]):
        is_final = any(each is results[-1][1] or is_same(each, results[-1][1], question.tolerance) for each in forms)
        for form, value in enumerate(forms):
            # A list that equals the result may do so by chance, and its key would then be missing in other calls.
            if at >= len(named) or not isinstance(value, list):
                found[at, form, False] = Quantity(meaning, [value], False, at < len(named), is_final)
            if isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim == 1):
                found[at, form, True] = Quantity(meaning, list(value), True, at < len(named), False)
    return found


def _with_defaults(question: Question, arguments: dict[str, Any]) -> dict[str, Any]:
    bound = question.signature.bind(**copy.deepcopy(arguments))
    bound.apply_defaults()
    return dict(bound.arguments)


def _results(question: Question, arguments: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    result = question(**arguments)
    if question.returns in ("text", "set"):
        yield tr("the answer that the handout gives for this case, spelt as it is there"), result
        return
    if isinstance(question.returns, str):
        yield tr("the result that {function} is asked for", function=question.name), _definite(result)
        return
    for name, part in zip(question.returns, result):
        yield tr("the `{name}` that {function} is asked for", name=name, function=question.name), _definite(part)
    names = ", ".join(question.returns)
    yield tr("the right values of {names}, in that order", names=names), tuple(map(_definite, result))


def _definite(value: Any) -> Any:
    """An expected answer may leave some figures open."""
    value = value.low if isinstance(value, Between) else value
    return np.nan_to_num(value) if isinstance(value, np.ndarray) else value
