"""Calls and values as a student would type them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from grader.engine.checking.failure import Call, Failure
from grader.engine.plumbing.language import tr, translatable
from grader.engine.sandbox.replies import InnerCall, Variable
from grader.engine.sandbox.worker.wire import Reference, Table
from grader.engine.submission.statements import place

_MOST_NUMBERS_GIVEN, _MOST_NUMBERS_SHOWN = 40, 80
_MOST_VARIABLES, _MOST_CALLS = 10, 10
_ROUNDING_NOISE, _RELATIVE_NOISE = 1e-24, 1e-15
_LONGEST_LINE = 110
_LONGEST_VALUE = 400
_COLLECTIONS = {"list": translatable("list"), "tuple": translatable("tuple"), "set": translatable("set")}


def describe(failure: Failure) -> str:
    call = failure.call
    if call is None:
        return failure.text
    subject = call_text(call)
    fits = len(subject) + len(failure.text.partition("\n")[0]) < _LONGEST_LINE
    lines = [f"{subject}{' ' if fits else chr(10)}{failure.text}"]
    frames = call.reply.error.frames if call.reply.error else []
    steps = dict.fromkeys((place(origin, line), name) for origin, line, name in frames if name.isidentifier())
    if len(steps) > 1:
        lines += ["  " + tr("at {where}, in {function}", where=where, function=name) for where, name in steps]
    if printed := call.reply.printed.strip():
        lines += [tr("It printed:"), *(f"  | {line}" for line in printed.splitlines()[-12:])]
    return "\n".join(lines)


def call_text(call: Call) -> str:
    parts = [
        (f"{call.labels[key]}=" if key in call.labels else "") + literal(value) for key, value in call.sent.items()
    ]
    setup = "".join(f"{name} = {literal(value)}\n" for name, value in call.outer.items())
    if sum(map(len, parts)) > _LONGEST_LINE:
        return f"{setup}{call.name}(\n" + "".join(f"    {part},\n" for part in parts) + ")"
    return f"{setup}{call.name}({', '.join(parts)})"


def held(variables: Mapping[str, Variable], with_numbers: bool = False) -> str:
    """What each holds, as far as that is a shape or a few numbers."""

    def one(name: str, variable: Variable) -> str:
        if with_numbers and variable.numbers is not None:
            numbers = tuple(variable.numbers) if variable.kind == "tuple" else variable.numbers
            return f"{name} = {shown(numbers)}"
        if variable.kind == "bool":
            return f"{name} = {bool(variable.number)}"
        if variable.keys:
            return tr("{name} has the keys {keys}", name=name, keys=", ".join(map(repr, variable.keys)))
        if variable.shape is not None:
            return tr("{name} has shape {shape}", name=name, shape=variable.shape)
        if variable.length is not None:
            kind = tr(_COLLECTIONS[variable.kind]) if variable.kind in _COLLECTIONS else variable.kind
            return tr("{name} is a {kind} of length {length}", name=name, kind=kind, length=variable.length)
        if variable.number is None:
            return f"{name} = None" * (variable.kind == "NoneType")
        # A float is no index, and must not look like one.
        is_whole_float = "float" in variable.kind and shown(variable.number).lstrip("-").isdigit()
        return f"{name} = {shown(variable.number)}{'.0' * is_whole_float}"

    return "; ".join([*filter(None, map(one, variables, variables.values()))][:_MOST_VARIABLES])


def calls_made(calls: Sequence[InnerCall]) -> str:
    rows = dict.fromkeys(
        tr("line {line}, to {name}: {values}", line=call.line, name=call.name, values=held(call.arguments))
        for call in sorted(calls, key=lambda call: call.line)
    )
    lead = tr("What it passed, the last time that each line ran:")
    return "\n  ".join([lead, *list(rows)[:_MOST_CALLS]]) if rows else ""


def literal(value: Any) -> str:
    """An argument as it would be typed, with an array as a list, unless it is too large to read."""
    if isinstance(value, Table):
        return f"pd.DataFrame({literal(value.values)})"
    if isinstance(value, Reference):
        return value.address.rpartition(":")[2]
    if isinstance(value, np.ndarray):
        if value.size > _MOST_NUMBERS_GIVEN or not value.size:
            return tr("<array of shape {shape}>", shape=value.shape)
        # Numbers that differ must not look alike, or a near tie would pass for a tie.
        numbers = set(np.ravel(value).tolist())
        text = _shown(value) if len(set(map(_shown, numbers))) == len(numbers) else literal(value.tolist())
        return f"np.asmatrix({text})" if isinstance(value, np.matrix) else text
    if isinstance(value, list | tuple):
        if len(value) > _MOST_NUMBERS_GIVEN:
            return tr("<list of {length} items>", length=len(value))
        return _bracketed(value, ", ".join(map(literal, value)))
    # In full, since one number may lie just past a boundary.
    return repr(value.item() if isinstance(value, np.generic) else value).removesuffix(".0")


def shown(value: Any) -> str:
    """A result, to seven digits."""
    if isinstance(value, np.ndarray) and value.dtype.kind == "f" and np.isfinite(value).all():
        sizes = np.abs(np.asarray(value))
        value = np.where(sizes < _RELATIVE_NOISE * min(sizes.max(initial=0), 10), 0.0, value)
    text = _shown(value)
    return (
        text
        if len(text) <= _LONGEST_VALUE
        else tr("{start} ... (print the call to see the rest)", start=text[:_LONGEST_VALUE])
    )


def _bracketed(value: list[Any] | tuple[Any, ...], items: str) -> str:
    return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"


def _shown(value: Any) -> str:
    if isinstance(value, Table):
        value = value.values
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return repr(float(f"{value:.7g}") * (not abs(value) < _ROUNDING_NOISE) + 0.0).removesuffix(".0")
    if isinstance(value, list | tuple):
        return _bracketed(value, ", ".join(map(_shown, value[:_MOST_NUMBERS_SHOWN])))
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(repr, value))) + "}"
    return repr(value)
