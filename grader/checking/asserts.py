"""What checks demand of any function: the right answer, untouched arguments, float results."""

import pickle
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from grader.checking.compare import difference, is_close
from grader.checking.describe import shown
from grader.checking.failure import Call, Failure
from grader.checking.role import Role
from grader.checking.student import StudentFunction


def assert_right(function: StudentFunction, *args: Any, **kwargs: Any) -> None:
    """The function gives one of its role's right answers."""
    call, role = function.call(function.named(*args, **kwargs)), function.role
    if not is_right(role, call):
        found = difference(call.value, role.answers[0](**call.arguments), role.tolerance)
        assert found is not None
        raise Failure(*found, call, whole=True)


def require(condition: Any, otherwise: str) -> None:
    """A fact about the last call's result, which the report shows before `otherwise`."""
    if not condition:
        raise AssertionError(otherwise)


def is_right(role: Role, call: Call) -> bool:
    return any(
        is_close(call.value, _expected(answer, pickle.dumps(call.arguments)), role.tolerance) for answer in role.answers
    )


def assert_copy_safe(function: StudentFunction, *args: Any, **kwargs: Any) -> None:
    """No call so far has changed or aliased an argument, and this one gives the same answer twice."""
    arguments = function.named(*args, **kwargs)
    for call in [function.call(arguments), *(call for call, _ in function.calls.values())]:
        for key, after in call.reply.changed.items():
            raise Failure("changed", f"changed its argument {_label(call, key)} to {shown(after)}", call)
        # Only the template's contract forbids a view.
        for key in () if "contract" in function.binding.lacks else call.reply.aliased:
            raise Failure(
                "aliased", f"returned a result that shares memory with its argument {_label(call, key)}", call
            )
    assert_steady(function, *args, **kwargs)


def assert_steady(function: StudentFunction, *args: Any, **kwargs: Any) -> None:
    first, second = (function.call(function.named(*args, **kwargs), run) for run in (0, 1))
    if not _same(first.value, second.value, function.role):
        text = f"returned {shown(first.value)},\nand {shown(second.value)} when it was called again"
        raise Failure("unsteady", text, second)


def assert_integers_give_floats(function: StudentFunction, *args: Any, **kwargs: Any) -> None:
    """The arguments hold whole numbers. As integers, they give what they give as floats."""
    arguments = function.named(*args, **kwargs)
    if not is_right(function.role, function.call(arguments)):
        return  # other checks report that, and mending it may mend this
    from_floats = function.call(arguments).value
    try:
        call = function.call({name: _as_integers(value) for name, value in arguments.items()})
    except Failure as failure:
        raise Failure("integer", failure.text, failure.call) from None
    if not _same(call.value, from_floats, function.role):
        if not _same(function.call(arguments, run=1).value, from_floats, function.role):
            return  # it differs from call to call, which is another check's finding
        text = f"returned {shown(call.value)},\nbut {shown(from_floats)} for the same numbers as floats"
        raise Failure("integer", text, call)
    parts = call.value if isinstance(call.value, tuple) else [call.value]
    if any(isinstance(part, np.ndarray) and part.dtype.kind != "f" for part in parts):
        raise Failure("integer", f"returned the integers {shown(call.value)}, expected floats", call)


@lru_cache(maxsize=2000)
def _expected(answer: Callable[..., Any], arguments: bytes) -> Any:
    """A whole class is asked the same questions. The arguments are our own, pickled to serve as a key."""
    return answer(**pickle.loads(arguments))


def _same(one: Any, other: Any, role: Role) -> bool:
    return is_close(one, other, role.tolerance) or repr(one) == repr(other)


def _as_integers(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_as_integers, value))
    if isinstance(value, np.ndarray | float) and np.all(value == np.round(value)):
        return value.astype(np.int64) if isinstance(value, np.ndarray) else int(value)
    return value


def _label(call: Call, key: str) -> str:
    return call.labels.get(key, f"number {int(key) + 1}" if key.isdigit() else key)
