"""Where the student's code was when it raised or returned, and what the names there held."""

from __future__ import annotations

import contextlib
import difflib
import functools
import inspect
import os
import re
import sys
import traceback
import types
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from .standins import assigned, stood_in_for

_OUTERMOST, _INNERMOST, _MOST_NAMES, _MOST_NUMBERS = 2, 4, 100, 6
_LONG_MODEL = re.compile(r"(?<=estimator )([A-Z]\w+)\(\w+=.*(?:\n {8,}.*)+\)")
"""scikit-learn lists every setting of a model, over many lines."""


def facts_of(error: BaseException, is_student: Callable[[types.FrameType], bool]) -> dict[str, Any]:
    steps = list(_steps(error.__traceback__))
    own = [at for at, step in enumerate(steps) if is_student(step.tb_frame)]
    del own[_OUTERMOST:-_INNERMOST]
    codes = [step.tb_frame.f_code for step in steps]
    frames = [[codes[at].co_filename, steps[at].tb_lineno or 0, codes[at].co_name] for at in own]
    called = [stood_in_for(step.tb_frame) or _name_called(code) for step, code in zip(steps, codes)]
    scenes = [_scene(steps[at], list(filter(None, called[at + 1 : at + 30]))) for at in own]
    if isinstance(error, ImportError) and isinstance(error.__context__, ModuleNotFoundError):
        error = error.__context__  # a library's own words for an optional package that it lacks
    message = similar = ""
    with contextlib.suppress(Exception):  # these run the student's code
        message = _without_traceback(str(error.msg if isinstance(error, SyntaxError) else error))[:1000]
        similar = _similar(error, message, steps[-1].tb_frame) or _keyword_meant(message, steps[own[-1]].tb_frame)
    stand_in = next(filter(None, (stood_in_for(step.tb_frame) for step in steps[own[-1] :])), "") if own else ""
    kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
    return {
        "kind": kind,
        "message": message,
        "frames": frames,
        "scenes": scenes,
        "similar": similar,
        "stand_in": stand_in,
    }


def _without_traceback(message: str) -> str:
    """scikit-learn puts the whole traceback of a failed fit into its own error. Only its end tells the cause."""
    message = _LONG_MODEL.sub(r"\1(...)", message)
    opening, found, rest = message.partition("Traceback (most recent call last):")
    cause = re.split(r"\n +.*", rest)[-1].strip()
    return f"{opening.strip().splitlines()[0]} {cause}" if found and opening.strip() else message


@contextlib.contextmanager
def calls_noted(namespace: dict[str, Any], names: list[str], calls: dict[Any, dict[str, Any]]) -> Iterator[None]:
    """Notes the latest call that each line makes of these functions, but not those that they make."""
    is_inside = False

    def noting(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        parameters = list(inspect.signature(function).parameters)

        @functools.wraps(function)
        def noted(*args: Any, **kwargs: Any) -> Any:
            nonlocal is_inside
            if is_inside:
                return function(*args, **kwargs)
            stack = traceback.walk_stack(sys._getframe())
            line = next((line for frame, line in stack if frame.f_globals is namespace), 0)
            arguments = _variables({**dict(zip(parameters, args)), **kwargs})
            call = {"line": line, "name": name, "arguments": arguments, "returned": False}
            calls[line, name] = call
            is_inside = True
            try:
                result = function(*args, **kwargs)
            finally:
                is_inside = False
            call["returned"] = True
            return result

        return noted

    functions = {name: namespace[name] for name in names if inspect.isfunction(namespace.get(name))}
    with assigned(namespace, {name: noting(name, function) for name, function in functions.items()}):
        yield


@contextlib.contextmanager
def last_variables(function: str) -> Iterator[dict[str, Any]]:
    """Filled in with those that the first call of the function, within the block, ends with."""
    frames, before = [], sys.getprofile()
    variables: dict[str, Any] = {}

    def catch(frame: types.FrameType, event: str, argument: Any) -> None:
        if event == "call" and frame.f_code.co_name == function:
            frames.append(frame)
            sys.setprofile(before)

    sys.setprofile(catch)
    try:
        yield variables
    finally:
        sys.setprofile(before)
    for frame in frames:
        variables.update(_variables(frame.f_locals))


def _steps(step: types.TracebackType | None) -> Iterator[types.TracebackType]:
    while step:
        yield step
        step = step.tb_next


def _name_called(code: types.CodeType) -> str:
    """Empty for the worker's own helpers and a module's look-up, which come unasked."""
    is_unasked = code.co_name == "__getattr__" or os.path.dirname(code.co_filename) == os.path.dirname(__file__)
    return "" if is_unasked else code.co_name


def _scene(step: types.TracebackType, below: list[str]) -> dict[str, Any]:
    frame, code = step.tb_frame, step.tb_frame.f_code
    outer = {name: frame.f_globals[name] for name in code.co_names if name in frame.f_globals}
    named = outer if frame.f_locals is frame.f_globals else {**outer, **frame.f_locals}
    positions = code.co_positions() if hasattr(code, "co_positions") else iter(())  # from Python 3.11 on
    span = next(islice(positions, max(step.tb_lasti, 0) // 2, None), [None])
    return {"variables": _variables(named), "span": None if None in span else span, "below": below}


def _variables(named: dict[str, Any]) -> dict[str, Any]:
    return {str(name): _variable(value) for name, value in islice(named.items(), _MOST_NAMES)}


def _variable(value: Any) -> dict[str, Any]:
    kind = type(value)
    facts: dict[str, Any] = {"kind": kind.__name__}
    if issubclass(kind, np.ndarray):
        facts["shape"] = value.shape
        if value.ndim == 1 and value.size <= _MOST_NUMBERS and value.dtype.kind in "fi":
            facts["numbers"] = np.asarray(value, float).tolist()
    elif kind in (list, tuple, set):
        facts["length"] = len(value)
        if kind is not set and len(value) <= _MOST_NUMBERS and all(map(_is_number, value)):
            facts["numbers"] = list(map(float, value))
    elif kind is dict and len(value) <= _MOST_NUMBERS and all(type(key) is str for key in value):
        facts["keys"] = [key[:40] for key in value]
    elif _is_number(value) or kind is bool:
        facts["number"] = float(value)
    return facts


def _is_number(value: Any) -> bool:
    return type(value) in (float, np.int64, np.float64) or (type(value) is int and abs(value) < 1e300)


def _import_of(name: str, package: str) -> str:
    """The import or module that has this name, or one like it. The modules are read, since loading is slow."""
    folder, homes = Path(sys.modules[package].__path__[0]), {}
    for path in sorted([*folder.glob("[a-z]*.py"), *folder.glob("[a-z]*/__init__.py")], reverse=True):
        for listed in re.findall(r"(?ms)^__all__ = \[(.*?)\]", path.read_text(encoding="utf-8")):
            homes.update(dict.fromkeys(re.findall(r"\w+", listed), Path(path.relative_to(folder).parts[0]).stem))
    statements = {name: f"from {package}.{home} import {name}" for name, home in homes.items()}
    statements.update({home: f"{package}.{home}" for home in homes.values()})
    close = difflib.get_close_matches(name, statements, 1, 0.8)
    return statements[close[0]] if close else ""


def _similar(error: BaseException, message: str, frame: types.FrameType) -> str:
    """The name that exists, and that a name which does not is likeliest to be a misspelling of."""
    quoted = re.findall(r"'(\w+)'", message)
    if isinstance(error, ImportError) and (found := re.match(r"cannot import name '(\w+)' from '(\w+)", message)):
        return _import_of(*found.groups())
    if isinstance(error, ImportError) and (found := re.fullmatch(r"No module named '(\w+)\.(?:\w+\.)*(\w+)'", message)):
        return _import_of(found[2], found[1])
    if type(error) is NameError and quoted:
        pools = [list(frame.f_locals), list(frame.f_globals), list(frame.f_builtins)]
    elif isinstance(error, AttributeError) and quoted and getattr(error, "obj", None) is not None:
        pools = [dir(error.obj)]
    else:
        return ""
    for cutoff in (1, 0.72):
        for pool in pools:
            alike = (name for name in sorted(pool) if name[0] != "_" and abs(len(name) - len(quoted[-1])) <= 3)
            names = {name.lower(): name for name in alike if name != quoted[-1]}
            for close in difflib.get_close_matches(quoted[-1].lower(), names, 1, cutoff):
                return names[close]
    return ""


def _keyword_meant(message: str, frame: types.FrameType) -> str:
    """Among the parameters of the functions that the frame's code names."""
    found = re.search(r"(?:(\w+)\(\) )?got an unexpected keyword argument '(\w+)'", message)
    if not found:
        return ""
    names = frame.f_code.co_names
    values: list[Any] = [*frame.f_locals.values(), *map(frame.f_globals.get, names)]
    unbound = [name for name in names if name not in frame.f_globals]
    values += [vars(each).get(name) for each in values if inspect.ismodule(each) for name in unbound]
    called, given = found.groups()
    known: set[str] = set()
    for function in values:
        if called in (None, getattr(function, "__name__", "")) or (called == "__init__" and inspect.isclass(function)):
            with contextlib.suppress(TypeError, ValueError):
                known.update(inspect.signature(function).parameters)
    others = sorted(known - {given})
    shortened = (name for name in others if len(name) > 2 and given.startswith(name))
    return next(iter([*difflib.get_close_matches(given, others, 1, 0.72), *shortened]), "")
