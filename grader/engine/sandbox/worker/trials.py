"""Edited copies of a function, each run for a counted number of steps, so that a busy machine changes nothing."""

from __future__ import annotations

import ast
import builtins
import contextlib
import itertools
import json
import sys
import types
from collections.abc import Callable
from typing import Any

import numpy as np

from . import wire
from .standins import assigned

_ORIGIN = "<edited>"
STEPS_FOR_ONE = 200_000
_STEPS_FOR_A_LINE, _STEPS_TO_COMPILE, _MOST_NOTED = 2, 300, 60
_LINES_FOR_ONE = 5000
_DATA = (np.ndarray, np.generic, int, float, str, list, tuple, set, range)


class _OutOfSteps(BaseException):
    """No `Exception`, which the code might catch."""


def try_each(
    sources: list[str], prepare: Callable[[str], str | ast.Module], call: Callable[[types.CodeType], Any], steps: int
) -> dict[str, Any]:
    """The value has None for each that gave nothing. It ends early if the steps run out.

    With 0 steps none are counted, which is much faster, for code that has been seen to finish.
    """
    left, floor, lines, before = steps, 0, 0, sys.gettrace()

    def count(frame: types.FrameType, event: str, argument: Any) -> Any:
        """Any call is a step. The edited code's lines have a limit of their own, so an endless loop soon ends."""
        nonlocal left, lines
        is_edited = frame.f_code.co_filename == _ORIGIN
        left -= _STEPS_FOR_A_LINE if is_edited else 1
        lines += is_edited
        if left < floor or lines > _LINES_FOR_ONE:
            raise _OutOfSteps
        return count if is_edited else None

    values: list[Any] = []
    with assigned(vars(builtins), {"__notes__": _Notes, "__in_turn__": _in_turn, "__harmless__": _harmless}):
        for source in sources:
            left -= _STEPS_TO_COMPILE
            value, floor, lines = None, left - STEPS_FOR_ONE, 0
            # Given an infinity, LAPACK may never return, and takes no step that could be counted.
            with contextlib.suppress(Exception, SystemExit, _OutOfSteps), np.errstate(divide="raise", over="raise"):
                code = compile(prepare(source), _ORIGIN, "exec", dont_inherit=True)
                sys.settrace(count if steps else before)
                try:
                    value = wire.encode(call(code))
                finally:
                    sys.settrace(before)
            values.append(value)
            if left <= 0:
                break
    return {"value": values, "steps": steps - left}


class _Notes:
    """What each numbered expression gives, each time that it is worked out."""

    def __init__(self) -> None:
        self._seen: dict[int, list[Any]] = {}

    def begin(self, number: int) -> Callable[[Any], Any]:
        values = self._seen.setdefault(number, [])

        def note(value: Any) -> Any:
            if len(values) < _MOST_NOTED:
                # It is copied, since it may be changed later. An iterator would be used up.
                values.append(wire.decode(wire.encode(value)) if isinstance(value, _DATA) else None)
            return value

        return note

    def of(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The function, returning these notes in place of its result."""

        def noted(*args: Any, **kwargs: Any) -> Any:
            with contextlib.suppress(Exception):
                function(*args, **kwargs)
            return self._seen

        return noted


def _in_turn(encoded: str) -> Callable[[], Any]:
    values = itertools.cycle(json.loads(encoded))

    def following() -> Any:
        value = wire.decode(next(values))
        return np.float64(value) if type(value) is float else value

    return following


def _harmless(function: Callable[..., Any]) -> Callable[..., Any]:
    """The function, giving nothing if it changes an argument or returns a view of one."""

    def guarded(*args: Any, **kwargs: Any) -> Any:
        given = [*args, *kwargs.values()]
        before = json.dumps(wire.encode(given))
        result = function(*args, **kwargs)
        parts = result if isinstance(result, tuple) else [result]
        pairs = itertools.product(*([each for each in side if isinstance(each, np.ndarray)] for side in (parts, given)))
        is_harmful = json.dumps(wire.encode(given)) != before or any(np.shares_memory(a, b) for a, b in pairs)
        return None if is_harmful else result

    return guarded
