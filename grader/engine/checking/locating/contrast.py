"""What an expression gives, set beside what it should."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.engine.checking.describe import shown
from grader.engine.checking.explaining.likeness import is_reversed
from grader.engine.checking.forms import numbers_in
from grader.engine.checking.locating.departure import Departure
from grader.engine.checking.locating.reading import Reading
from grader.engine.plumbing.language import tr
from grader.engine.sandbox.worker.wire import Opaque

_MOST_NUMBERS_SHOWN, _MOST_PARTS = 9, 6


def should_be(departure: Departure, reading: Reading) -> Iterator[str]:
    fields = {"part": reading.named(departure.node), "meaning": departure.quantity.meaning}
    if departure.quantity.is_in_turn:
        yield tr("In the place of {part}, the loop needs, round by round, {meaning}.", **fields)
    else:
        yield tr("In the place of {part}, the code needs {meaning}.", **fields)
    if departure.mistaken_for:
        yield tr("What it has there now is {meaning}.", meaning=departure.mistaken_for)
    if departure.example and (contrast := _contrast(*departure.example)):
        if reading.is_in_loop(departure.node):
            yield tr("In one round it gives {got}, where {right} is needed.", **contrast)
        else:
            yield tr("In this call it gives {got}, where {right} is needed.", **contrast)
    if departure.example and is_reversed(*departure.example):
        yield tr("The numbers are right, but in reverse order.")


def steps_to(departure: Departure, reading: Reading) -> list[str]:
    """So that the student can see at which step it stops being what they meant."""
    rows: dict[str, str] = {}
    for node, value, meaning in departure.parts:
        code, array = reading.spelling(node), numbers_in(value)
        if array is not None and not (isinstance(node, ast.Name) and isinstance(value, int)):
            told = {"code": code, "value": _form(array) if array.size > _MOST_NUMBERS_SHOWN else _tidily(value)}
            row = tr("`{code}` gives {value}", **told)
            rows[code] = tr("{row}, which is {meaning}", row=row, meaning=meaning) if meaning else row
    return [tr("Step by step:"), *(f"  {row}" for row in [*rows.values()][-_MOST_PARTS:])] if len(rows) > 1 else []


def _contrast(got: Any, right: Any) -> dict[str, str] | None:
    """Shapes where those differ, and otherwise values, if they are few."""
    arrays = [array for array in map(numbers_in, (got, right)) if array is not None]
    are_positions = isinstance(right, np.ndarray) and right.dtype.kind == "i"
    if len(arrays) == 2 and arrays[0].shape != arrays[1].shape and not are_positions:
        return {"got": _form(arrays[0]), "right": _form(arrays[1])}
    is_long = (
        isinstance(right, tuple | set)
        or isinstance(got, Opaque | None)
        or any(each.size > _MOST_NUMBERS_SHOWN for each in arrays)
    )
    return None if is_long else {"got": _tidily(got), "right": _tidily(right)}


def _form(array: np.ndarray) -> str:
    return tr("an array of shape {shape}", shape=array.shape) if array.ndim else tr("one number")


def _tidily(value: Any) -> str:
    """Rounding error is shown as the 0 that it stands for."""
    return shown(
        np.round(value, 12) if isinstance(value, float | np.ndarray) and np.asarray(value).dtype.kind == "f" else value
    )
