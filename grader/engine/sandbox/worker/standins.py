"""A correct function in the place of a student's wrong one, called and answering in the student's own way."""

from __future__ import annotations

import contextlib
import copy
import functools
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass
class StandIn:
    module: str
    name: str
    source: str
    """Code that defines `stand_in(arguments)`, given the student function's arguments by position and by name."""
    parameters: list[str]
    """The signature to assume where the student wrote no function."""
    pick: Any = None
    """Which item of the student's result is replaced: an index, a key, or None for the whole."""
    imitate: bool = True
    """Whether the student's function is safe to call, to learn the form of its result."""
    only_for: dict[str, list[Any]] | None = None
    """The type, dimensions and largest value of the arrays that it may serve. The student's function keeps the rest."""

    def install(self, namespace: dict[str, Any]) -> None:
        current = namespace.get(self.name)
        # Two stand-ins may share a function, such as one that returns a value and its derivative.
        if not any(self is other for other in getattr(current, "stand_ins", [])):
            namespace[self.name] = self.around(current, namespace)

    def around(self, original: Any, namespace: dict[str, Any]) -> Callable[..., Any]:
        scope: dict[str, Any] = {"np": np}
        exec(self.source, scope)
        names, defaults = self._signature(original)
        forms: dict[Any, Any] = {}

        def replacement(*args: Any, **kwargs: Any) -> Any:
            given = {**defaults, **dict(zip(names, args)), **kwargs}
            arguments = _Arguments(given, namespace)
            arguments.update((position, given[name]) for position, name in enumerate(names) if name in given)
            if self._is_untested(arguments, len(args) + len(kwargs)):
                return original(*args, **kwargs)
            right = scope["stand_in"](arguments)
            shapes = (getattr(right, "shape", None), *(getattr(value, "ndim", None) for value in given.values()))
            if shapes not in forms or self.pick is not None:
                forms[shapes] = self._their_result(original, args, kwargs)
            return self._in_their_form(forms[shapes], right)

        if callable(original):
            functools.update_wrapper(replacement, original)
        vars(replacement)["stand_ins"] = [*getattr(original, "stand_ins", []), self]
        return replacement

    def _is_untested(self, arguments: dict[Any, Any], count: int) -> bool:
        if self.only_for is None:
            return False
        arrays: Any = ((arguments.get(int(key) if key.isdigit() else key), kind) for key, kind in self.only_for.items())
        return count > len(self.parameters) or any(
            type(array).__name__ != name or array.ndim != ndim or np.abs(np.asarray(array)).max(initial=0) > largest
            for array, (name, ndim, largest) in arrays
        )

    def _signature(self, original: Any) -> tuple[list[str], dict[str, Any]]:
        with contextlib.suppress(TypeError, ValueError):
            own = inspect.signature(original).parameters.values()
            if not any(parameter.kind == parameter.VAR_POSITIONAL for parameter in own):
                defaults = {one.name: one.default for one in own if one.default is not one.empty}
                return [one.name for one in own] + self.parameters[len(own) :], defaults
        return self.parameters, {}

    def _their_result(self, original: Any, args: Any, kwargs: Any) -> Any:
        if self.imitate:
            with contextlib.suppress(Exception):
                return original(*copy.deepcopy(args), **copy.deepcopy(kwargs))
        return None

    def _in_their_form(self, theirs: Any, right: Any) -> Any:
        if self.pick is None or theirs is None:
            return _shaped_like(theirs, right)
        items = list(theirs) if isinstance(theirs, tuple) else theirs
        items[self.pick] = _shaped_like(items[self.pick], right)
        return tuple(items) if isinstance(theirs, tuple) else items


class Shortcuts:
    """Stand-ins that are in place for one call at a time."""

    def __init__(self) -> None:
        self._made: dict[Any, Callable[..., Any]] = {}

    @contextlib.contextmanager
    def taken(self, descriptions: list[dict[str, Any]], namespaces: dict[str, dict[str, Any]]) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for stand_in in (StandIn(**description) for description in descriptions):
                home = namespaces[stand_in.module]
                original = home.get(stand_in.name)
                if callable(original) and not hasattr(original, "stand_ins"):
                    if original not in self._made:
                        self._made[original] = stand_in.around(original, home)
                    for namespace in namespaces.values():
                        if namespace.get(stand_in.name) is original:
                            stack.enter_context(assigned(namespace, {stand_in.name: self._made[original]}))
            yield


@contextlib.contextmanager
def assigned(namespace: dict[str, Any], values: dict[str, Any]) -> Iterator[None]:
    previous = {name: namespace[name] for name in values if name in namespace}
    namespace.update(values)
    try:
        yield
    finally:
        for name in values:
            namespace.pop(name, None)
        namespace.update(previous)


class _Arguments(dict):
    """Falls back on globals, for functions that read their inputs there."""

    def __init__(self, given: dict[Any, Any], namespace: dict[str, Any]) -> None:
        super().__init__(given)
        self._namespace = namespace

    def __missing__(self, key: str) -> Any:
        return self._namespace[key]


def _shaped_like(theirs: Any, right: Any) -> Any:
    if type(theirs) is np.ndarray is type(right) and theirs.shape == right.shape:
        return right
    if isinstance(right, tuple):
        same_length = isinstance(theirs, (tuple, list)) and len(theirs) == len(right)
        return tuple(map(_shaped_like, theirs, right)) if same_length else right
    if isinstance(theirs, list):
        return np.asarray(right).tolist()
    if type(theirs).__name__ in ("DataFrame", "Series") and theirs.ndim == np.ndim(right):
        return type(theirs)(right)
    if not isinstance(theirs, np.ndarray):
        return right
    if np.ndim(right) < 2 and theirs.size == np.size(right):
        right = np.reshape(right, theirs.shape)
    return np.asmatrix(right) if isinstance(theirs, np.matrix) else right
