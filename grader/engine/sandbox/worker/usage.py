"""How an author's own code calls their functions: the best evidence of what those functions expect."""

from __future__ import annotations

import contextlib
import functools
import inspect
import numbers
import types
from collections.abc import Callable
from typing import Any

import numpy as np

_CALLS_EXAMINED, _FORMS_KEPT, _VALUES_KEPT = 300, 12, 100
_DATA = (np.ndarray, numbers.Real)


class Usage:
    def __init__(self) -> None:
        self._forms: dict[str, dict[str, dict[str, Any]]] = {}
        self._open = True

    def watch(self, module: str, namespace: dict[str, Any]) -> None:
        for name, value in list(namespace.items()):
            if isinstance(value, types.FunctionType) and value.__globals__ is namespace:
                namespace[name] = self._watched(f"{module}:{name}", value)

    def finish(self) -> dict[str, list[dict[str, Any]]]:
        self._open = False
        return {address: list(forms.values()) for address, forms in self._forms.items()}

    def _watched(self, address: str, function: types.FunctionType) -> Callable[..., Any]:
        forms = self._forms[address] = {}
        signature = inspect.signature(function)
        examined = iter(range(_CALLS_EXAMINED))

        @functools.wraps(function)
        def watched(*args: Any, **kwargs: Any) -> Any:
            if not self._open or len(forms) >= _FORMS_KEPT or next(examined, None) is None:
                return function(*args, **kwargs)
            form = {}
            with contextlib.suppress(Exception):
                outer = {name: function.__globals__.get(name) for name in function.__code__.co_names}
                data = {name: value for name, value in outer.items() if isinstance(value, _DATA)}
                given = {**data, **signature.bind(*args, **kwargs).arguments}
                form = {name: _summary(value) for name, value in given.items()}
            result = function(*args, **kwargs)
            # Only calls that returned count, and one of each pattern of kinds is enough.
            pattern = [(name, value["kind"], _layout(value)) for name, value in form.items()]
            key = repr(pattern)
            if form and (key not in forms or _size(form) > _size(forms[key])):
                forms[key] = form
            return result

        vars(watched)["address"] = address
        return watched


def _layout(value: dict[str, Any]) -> tuple[Any, ...]:
    flag = value.get("value") if isinstance(value.get("value"), str) or value.get("value") in (0, 1) else None
    return len(value["shape"]), value["ones"], flag


def _size(form: dict[str, Any]) -> int:
    """A larger example tells rows from columns; one row of data does not."""
    return sum(sum(value["shape"]) for value in form.values())


def _summary(value: Any) -> dict[str, Any]:
    summary: dict[str, Any] = {"kind": "other", "shape": [], "ones": False}
    if callable(value):
        return {**summary, "kind": "function", "address": getattr(value, "address", "")}
    if isinstance(value, (numbers.Real, str)):
        return {**summary, "kind": "scalar", "value": value.item() if isinstance(value, np.generic) else value}
    if isinstance(value, (list, tuple, range)) or hasattr(value, "__array__"):
        array = np.asarray(value, float)
        kind = {"matrix": "matrix", "DataFrame": "table"}.get(type(value).__name__, "array")
        ones = array.ndim == 2 and array.size > 0 and bool(np.all(array[:, 0] == 1))
        centred = array.ndim == 2 and array.size > 0 and bool(abs(array[:, -1].mean()) < 1e-9)
        values = array.tolist() if array.ndim == 1 and len(array) <= _VALUES_KEPT else []
        return {"kind": kind, "shape": list(array.shape), "ones": ones, "centred": centred, "values": values}
    return summary
