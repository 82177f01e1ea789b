"""Calls and values as a student would type them."""

from typing import Any

import numpy as np

from grader.engine.checking.failure import Call, Failure
from grader.engine.sandbox.worker.wire import Reference, Table
from grader.engine.submission.statements import place

_MOST_NUMBERS_SHOWN = 80
_LONGEST_LINE = 110
_LONGEST_VALUE = 400


def describe(failure: Failure) -> str:
    call = failure.call
    if call is None:
        return failure.text
    subject = call_text(call)
    fits = len(subject) + len(failure.text.partition("\n")[0]) < _LONGEST_LINE
    lines = [f"{subject}{' ' if fits else chr(10)}{failure.text}"]
    if error := call.reply.error:
        lines += [f"  at {place(origin, line)}, in {name}" for origin, line, name in error.frames]
    if printed := call.reply.printed.strip():
        lines += ["It printed:", *(f"  | {line}" for line in printed.splitlines()[-12:])]
    return "\n".join(lines)


def call_text(call: Call) -> str:
    parts = [
        (f"{call.labels[key]}=" if key in call.labels else "") + literal(value) for key, value in call.sent.items()
    ]
    setup = "".join(f"{name} = {literal(value)}\n" for name, value in call.outer.items())
    if sum(map(len, parts)) > _LONGEST_LINE:
        return f"{setup}{call.name}(\n" + "".join(f"    {part},\n" for part in parts) + ")"
    return f"{setup}{call.name}({', '.join(parts)})"


def literal(value: Any) -> str:
    """Code that gives the value, unless it is too large to read."""
    if isinstance(value, Table):
        return f"pd.DataFrame({literal(value.values)})"
    if isinstance(value, Reference):
        return value.address.rpartition(":")[2]
    if isinstance(value, np.ndarray):
        if value.size > _MOST_NUMBERS_SHOWN:
            return f"<array of shape {value.shape}>"
        return f"np.{'asmatrix' if isinstance(value, np.matrix) else 'array'}({value.tolist()})"
    if isinstance(value, list | tuple):
        items = ", ".join(map(literal, value))
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    return repr(value.item() if isinstance(value, np.generic) else value)


def shown(value: Any) -> str:
    """A result, to seven digits."""
    text = _shown(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]} ... (print the call to see the rest)"


def _shown(value: Any) -> str:
    if isinstance(value, Table):
        value = value.values
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, float):
        return repr(float(f"{value:.7g}") + 0.0)
    if isinstance(value, list | tuple):
        items = ", ".join(map(_shown, value[:_MOST_NUMBERS_SHOWN]))
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(repr, value))) + "}"
    return repr(value)
