"""A result in whatever container the student chose becomes the plain form that checks compare."""

import re
from collections import namedtuple
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np

from grader.engine.checking.describe import shown
from grader.engine.checking.failure import Failure
from grader.engine.plumbing.language import tr, translatable
from grader.engine.sandbox.worker.wire import Table

Form = str | Mapping[str, str]
"""One of the keys of `_WANTED`, "any", or the name and form of each item of a tuple."""

_WANTED = {
    "number": translatable("one number"),
    "vector": translatable("a flat array"),
    "matrix": translatable("a 2-D array"),
    "text": translatable("a string"),
    "set": translatable("a set"),
}
_BETWEEN_LETTERS = re.compile(r"(?<=[^\W\d_])[\s_-]+(?=[^\W\d_])")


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
        wanted = tr("a tuple of {length}: ({names})", length=len(form), names=", ".join(form))
        raise Failure("shape", tr("returned {got}, expected {right}", got=_outline(value), right=wanted))
    return _tuple_type(*form)(*(_single(item, form[name], name) for name, item in zip(form, items)))


def bare_words(value: Any) -> Any:
    """Text without its case and spacing: "Good fit" and "good_fit" are alike."""
    return _BETWEEN_LETTERS.sub("", " ".join(value.casefold().split())) if isinstance(value, str) else value


def has_text(form: Form) -> bool:
    return not {"text", "set"}.isdisjoint([form] if isinstance(form, str) else form.values())


def respelt(value: Any, model: Any, form: Form) -> Any:
    """With the model's case and spacing wherever it has the same words, so that a check's own `==` forgives them."""
    if not isinstance(form, str) and value is not None and has_text(form):
        return _tuple_type(*form)(*map(respelt, value, model, form.values()))
    if form == "set" and value is not None:
        spellings = {bare_words(item): item for item in model}
        return {item if item in model else spellings.get(bare_words(item), item) for item in value}
    return model if form == "text" and bare_words(value) == bare_words(model) else value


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


def needless_nesting(value: Any, form: Form) -> str:
    """What a flat array was given as, if that has a further dimension."""
    return _outline(value) if form == "vector" and len(shape_of(value)) > 1 else ""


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
    got = tr("{value} as {part}", value=_outline(value), part=part) if part else _outline(value)
    raise Failure("shape", tr("returned {got}, expected {right}", got=got, right=tr(_WANTED[form])))


def _outline(value: Any) -> str:
    if isinstance(value, tuple):
        return tr("a tuple of {length}", length=len(value))
    if isinstance(value, dict) and len(value) > 3:
        return tr("an object with the fields {names}", names=", ".join(list(value)[:12]))
    array = numbers_in(value)
    return tr("an array of shape {shape}", shape=array.shape) if array is not None and array.ndim else shown(value)


@cache
def _tuple_type(*names: str) -> Any:
    return namedtuple("Parts", names)
