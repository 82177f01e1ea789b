"""What checks demand of any function: the right answer, untouched arguments, float results."""

import pickle
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from grader.engine.checking.compare import Tolerance, difference, is_close
from grader.engine.checking.describe import shown
from grader.engine.checking.failure import Call, Failure
from grader.engine.checking.forms import numbers_in
from grader.engine.checking.role import Role
from grader.engine.checking.student import StudentFunction


def assert_right(function: StudentFunction, *args: Any, **kwargs: Any) -> None:
    """The function gives one of its role's right answers."""
    call, role = function.call(function.named(*args, **kwargs)), function.role
    if not is_right(role, call):
        found = difference(call.value, role.answers[0](**call.arguments), role.tolerance)
        assert found is not None
        raise Failure(*found, call, whole=True)


def assert_right_at_any_scale(
    function: StudentFunction, cases: Mapping[str, tuple[Any, ...]], tolerance: Tolerance | None = None, **kwargs: Any
) -> None:
    """Each case is named by what sets it apart. Small results get no more room than large ones, and none is rounded."""
    relative, absolute = tolerance or function.role.tolerance
    for name, args in cases.items():
        call = function.call(function.named(*args, **kwargs))
        answers = [_expected(answer, pickle.dumps(call.arguments)) for answer in function.role.answers]
        largest = max((np.nanmax(np.abs(part)) for part in _numbers(answers[0])), default=1)
        found = [difference(call.value, answer, Tolerance(relative, absolute * min(largest, 1))) for answer in answers]
        if found[0] and all(found):
            raise Failure(found[0][0], f"{found[0][1]}\nThis case has {name}.", call)
        if any(map(_is_rounded, _numbers(call.value), _numbers(answers[0]))):
            raise Failure("value", f"returned {shown(call.value)}, which is rounded. Round only what you print.", call)


def assert_reads_every_digit(function: StudentFunction, *args: Any, **kwargs: Any) -> None:
    """A nudge to any array changes the result. That shows rounded input, which a solver's tolerance would hide."""
    arguments, rng = function.named(*args, **kwargs), np.random.default_rng(0)

    def nudged(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return type(value)(map(nudged, value))
        if not isinstance(value, np.ndarray):
            return value
        nudge = rng.uniform(-4e-5, 4e-5, value.shape)
        return value + nudge * ((value != 1).any(axis=0) if value.ndim == 2 else 1)

    for name, value in arguments.items():
        if pickle.dumps(nudged(value)) != pickle.dumps(value):
            # Several tries, since single precision may swallow one.
            changed = any(differs(function, arguments, **{name: nudged(value)}) for _ in range(3))
            require(changed, f"That is also its result with {name} rounded to four decimals. Use every digit.")


def differs(function: StudentFunction, arguments: dict[str, Any], /, **changes: Any) -> bool:
    """Whether these changes show in any digit of the result."""
    before, after = (pickle.dumps(_numbers(function.call(each).value)) for each in (arguments, arguments | changes))
    return before != after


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


def _numbers(value: Any) -> list[np.ndarray]:
    parts = map(numbers_in, value if isinstance(value, tuple) else [value])
    return [part for part in parts if part is not None]


def _is_rounded(actual: np.ndarray, expected: np.ndarray) -> bool:
    """To six decimals or six digits at most. A solver's roughness can hide the difference, but never ends so neatly."""

    def is_short(number: float, room: float) -> bool:
        return min(abs(number - round(number, 6)), abs(number - float(f"{number:.6g}"))) <= room * abs(number)

    pairs = zip(actual.ravel()[-20:].tolist(), expected.ravel()[-20:].tolist())
    telling = [got for got, right in pairs if abs(right) > 1e-9 and not is_short(right, 1e-11)]
    return bool(telling) and all(is_short(got, 0) for got in telling)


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
