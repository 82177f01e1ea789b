"""A result in whatever container the student chose becomes the plain form that checks compare."""

from collections import namedtuple
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from grader.engine.checking.describe import shown
from grader.engine.checking.failure import Failure
from grader.engine.sandbox.worker.wire import Table

Form = str | Mapping[str, str]
"""One of the keys of `_WANTED`, "any", or the name and form of each item of a tuple."""

_WANTED = {
    "number": "one number",
    "vector": "a flat array",
    "matrix": "a 2-D array",
    "text": "a string",
    "set": "a set",
}


def refuse_unknown_form(form: Form) -> None:
    example = {"word": "text", "count": "number"}
    for each in form.values() if isinstance(form, Mapping) else [form]:
        if each not in [*_WANTED, "any"]:
            raise ValueError(f"returns={each!r} is not one of {', '.join(_WANTED)}, any. A tuple is like {example}")


def conform(value: Any, form: Form) -> Any:
    if isinstance(form, str):
        return _single(value, form, "")
    items = _items(value, form)
    if items is None:
        raise Failure("shape", f"returned {_outline(value)}, expected a tuple of {len(form)}: ({', '.join(form)})")
    return _tuple_type(*form)(*(_single(item, form[name], f" as {name}") for name, item in zip(form, items)))


def numbers_in(value: Any) -> np.ndarray | None:
    try:
        array = np.asarray(value.values if isinstance(value, Table) else value)
    except ValueError:
        if not isinstance(value, list | tuple):
            return None
        try:  # a list that mixes numbers with one-element arrays
            array = np.array([np.asarray(item).item() for item in value])
        except ValueError:
            return None
    if array.dtype.kind == "b" and array.ndim:  # labels, as `p >= 0.5` gives them
        return array.astype(int)
    return array if array.dtype.kind in "fiu" else None


def shape_of(value: Any) -> tuple[int, ...]:
    array = numbers_in(value)
    return () if array is None else array.shape


def _items(value: Any, form: Mapping[str, str]) -> Any:
    if isinstance(value, Table):
        value = np.transpose(value.values)
    is_sequence = isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)
    return value if is_sequence and len(value) == len(form) else None


def _single(value: Any, form: str, part: str) -> Any:
    array = numbers_in(value) if form in ("number", "vector", "matrix") else None
    if form == "any" or (form == "text" and isinstance(value, str)):
        return value
    if form == "set" and isinstance(value, set):
        return value
    if form == "set" and isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
        return set(value)
    if array is not None:
        if form == "number" and array.size == 1:
            return array.item()
        if form == "vector" and array.size == max(array.shape, default=1):
            return array.ravel()
        if form == "matrix" and array.ndim == 2:
            return array
    advice = ". Is a `return` missing?" if value is None else ""
    raise Failure("shape", f"returned {_outline(value)}{part}, expected {_WANTED[form]}{advice}")


def _outline(value: Any) -> str:
    if isinstance(value, tuple):
        return f"a tuple of {len(value)}"
    array = numbers_in(value)
    return f"an array of shape {array.shape}" if array is not None and array.ndim else shown(value)


@cache
def _tuple_type(*names: str) -> Any:
    return namedtuple("Parts", names)
