"""One way of calling an author's function, which makes it answer to the contract's signature."""

import contextlib
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from grader.engine.checking.answers import Binding, steps_to
from grader.engine.checking.failure import Call
from grader.engine.checking.forms import numbers_in, shape_of
from grader.engine.sandbox.replies import Line
from grader.engine.sandbox.worker.standins import Source, StandIn
from grader.engine.sandbox.worker.wire import Reference, Table
from grader.exercise import oracle
from grader.matching.lifting import Part

MATRIX_SLOTS = ("X", "X_val", "X_test")
VECTOR_SLOTS = ("theta", "start", "y", "y_val", "y_test", "x", "predictions")
STATISTICS = ("mean", "spread")
# Where the caller chooses these, they are chosen so that gradient descent converges on the generated problems.
TUNING = {"step": 0.03, "iterations": 3000}
_SAME_AS = {"X_test": ("X_val", "X"), "X_val": ("X",), "y_test": ("y_val",)}
_SHAPES = {"flat": (-1,), "column": (-1, 1), "row": (1, -1)}

Pick = int | str | tuple[int, int] | None
"""Where in the result the answer is: all of it, an index, a key, or the indices of two curves."""


class Passing(NamedTuple):
    """What one parameter, or one global, is given."""

    name: str
    slot: str
    shape: str = "flat"
    """For a vector: flat, column, row or "with ones". For a matrix: "with ones", "without ones" or transposed."""
    container: str = "array"
    constant: Any = None
    is_global: bool = False
    """Whether it is no parameter, but a global, a cell or an attribute."""


@dataclass
class Adapter(Binding):
    passings: tuple[Passing, ...] = ()
    pick: Pick = None
    helpers: list["Adapter"] = field(default_factory=list)
    """Unregularised functions that this one is built on, and that are stood in for along with it."""
    part: Part | None = None
    gives_ones: bool = False
    extra_powers: bool = False
    """Whether its degree counts the columns that it adds to x."""
    draws: bool = False
    """Whether the curves are read from what the function plots."""
    in_columns: bool = False
    """Whether the curves are the columns of one table."""

    @property
    def names(self) -> set[str]:
        return {self.name, *(helper.name for helper in self.helpers)}

    def takes(self, slot: str) -> bool:
        return any(passing.slot == slot for passing in self.passings)

    def prepare(self, arguments: dict[str, Any]) -> Call:
        if self.question.name == "normalize" and self.takes("degree"):
            # It expands the powers itself, so powers are all that it can be asked to scale.
            arguments = {"X": oracle.poly_features(arguments["X"][:, 1], arguments["X"].shape[1] - 1)}
        values = {passing: self._value(passing, arguments) for passing in self.passings}
        sent = {passing.name: value for passing, value in values.items() if not passing.is_global}
        outer = {passing.name: value for passing, value in values.items() if passing.is_global}
        return Call(arguments, self.name, sent, {name: name for name in sent}, outer)

    def _value(self, passing: Passing, arguments: dict[str, Any]) -> Any:
        slot = passing.slot
        if slot in ("constant", "function"):
            return Reference(passing.constant) if slot == "function" else passing.constant
        known: dict[str, Any] = dict(TUNING)
        if "X" in arguments:
            rows, columns = arguments["X"].shape
            known |= {"rows": rows, "columns": columns, "features": columns - 1, "degree": columns - 1}
            known |= {"start": np.zeros(columns), "x": arguments["X"][:, 1]}
        if slot == "predictions":
            known[slot] = arguments["X"] @ arguments["theta"]
        if slot == "degree" and self.extra_powers:
            return arguments[slot] - 1
        if slot in STATISTICS:
            X = self._value(
                next(each for each in self.passings if each.slot == "X")._replace(container="array"), arguments
            )
            known |= {"mean": X.mean(axis=0), "spread": X.std(axis=0)}
        known |= arguments
        value = next(known[name] for name in (slot, *_SAME_AS.get(slot, ())) if name in known)
        if slot in MATRIX_SLOTS:
            value = value if "with ones" in passing.shape else value[:, 1:]
            value = value.T if "transposed" in passing.shape else value
        elif slot in VECTOR_SLOTS:
            with_ones = passing.shape == "with ones"
            value = oracle.poly_features(value, 1) if with_ones else value.reshape(_SHAPES[passing.shape])
        else:
            return value
        return {"matrix": lambda array: array.view(np.matrix), "table": Table}.get(passing.container, np.asarray)(value)

    def extract(self, result: Any, call: Call) -> Any:
        value = picked([line.y for line in lines_of(call)] if self.draws else result, self.pick, self.in_columns)
        array = numbers_in(value)
        if self.question.returns != "matrix" or array is None or array.ndim != 2:
            return value
        array = array.T if self._has_examples_in_columns else array
        has_ones = starts_with_ones(array) if "x" in call.arguments else array.shape == call.arguments["X"].shape
        return array if has_ones else np.insert(array, 0, 1, axis=1)

    @property
    def _has_examples_in_columns(self) -> bool:
        return any("transposed" in each.shape or (each.slot, each.shape) == ("x", "row") for each in self.passings)

    def description(self) -> str:
        """How the function is called, for the report."""
        assert self.function is not None
        arguments = ", ".join(filter(None, map(_described, self.passings)))
        if self.draws:
            answer = "; the curves are read from what it plots"
        elif isinstance(self.pick, tuple):
            answer = f"; the curves are items {self.pick[0]} and {self.pick[1]} of its result"
        else:
            answer = "" if self.pick is None else f"; the answer is result[{self.pick!r}]"
        if self.part and self.part.kind == "statements":
            return f"Matched the statements that lead to {self.function.where}, run with {arguments}."
        return f"Matched {self.name}({', '.join(self.function.parameters)}), called with {arguments}{answer}."

    def stand_ins(self) -> list[StandIn]:
        assert self.function is not None and self.part is not None
        if self.part.kind in ("closure", "statements") or self.extra_powers:
            return []
        if self.question.returns == "matrix" and self._has_examples_in_columns:
            return []
        slots = {passing.slot: passing for passing in self.passings}
        needed = [name for name in self.question.parameters if name != "like"]
        # With a flag among its arguments, one function does several jobs, and a stand-in would take over them all.
        is_switched = any(
            isinstance(passing.constant, bool | str) for passing in self.passings if passing.slot == "constant"
        )
        if (
            is_switched
            and self.question.name != "train"
            or not set(needed) <= {*slots, "lam"}
            or self.question.returns not in _ANSWERS
        ):
            return []
        arguments = [self._argument(slots[name]) if name in slots else Source(None, [], 0) for name in needed]
        if self.part.kind == "method" and isinstance(self.pick, str):
            return []  # it may leave its answer in its object
        own = StandIn(self.name, *self.question.excerpt, arguments, list(self.function.parameters), pick=self.pick)
        own.result_steps = ["ones dropped"] * (self.question.returns == "matrix" and not self.gives_ones)
        return [own, *(stand_in for helper in self.helpers for stand_in in helper.stand_ins())]

    def _argument(self, passing: Passing) -> Source:
        """Turns what the author passes back into what the question takes."""
        if passing.slot in MATRIX_SLOTS:
            steps = ["floats", *["grid", "transposed"] * ("transposed" in passing.shape)]
            return Source(passing.name, [*steps, "grid" if "with ones" in passing.shape else "ones added"])
        unwrapping = ["grid", "ones dropped"] * (passing.shape == "with ones")
        return Source(passing.name, unwrapping + steps_to(self.question, passing.slot))


_ANSWERS = ["number", "vector", "matrix"]


def picked(result: Any, pick: Pick, in_columns: bool = False) -> Any:
    with contextlib.suppress(LookupError, TypeError):
        if isinstance(pick, tuple):
            return tuple(parts_of(result, in_columns)[at] for at in pick)
        return result if pick is None else result[pick]
    return result


def parts_of(result: Any, in_columns: bool) -> list[Any]:
    """The items of a tuple, or the curves of a table."""
    if in_columns:
        table = numbers_in(result)
        return [] if table is None else list(np.atleast_2d(table).T)
    if isinstance(result, dict):
        return list(result.values())
    return list(result) if isinstance(result, tuple | list) or len(shape_of(result)) == 2 else []


def lines_of(call: Call) -> list[Line]:
    return [line for panel in call.reply.drawn for line in panel.lines]


def is_tall_table(result: Any) -> bool:
    table = numbers_in(result)
    return table is not None and table.ndim == 2 and 2 <= table.shape[1] < len(table)


def starts_with_ones(array: np.ndarray) -> bool:
    return array.size > 0 and bool((array[:, 0] == 1).all())


def _described(passing: Passing) -> str:
    what = {"constant": repr(passing.constant), "function": str(passing.constant).rpartition(":")[2]}
    value = str(TUNING.get(passing.slot) or what.get(passing.slot) or passing.slot)
    details = [passing.shape] * (passing.slot in (*MATRIX_SLOTS, *VECTOR_SLOTS))
    details += (
        [{"table": "DataFrame", "matrix": "np.matrix"}[passing.container]] if passing.container != "array" else []
    )
    named = value if value == passing.name else f"{passing.name}={value}"
    return f"{'the outer ' * (passing.is_global and '.' not in passing.name)}{named}" + (
        f" ({', '.join(details)})" if details else ""
    )
