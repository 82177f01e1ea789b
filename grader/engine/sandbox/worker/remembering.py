"""Most edits of a function leave its fits as they were, and would spend all their steps in repeating those."""

from __future__ import annotations

import contextlib
import functools
import io
import pickle
import sys
from collections.abc import Callable, Iterator
from typing import Any

from .standins import assigned

_FUNCTIONS = ("cross_validate", "cross_val_score", "learning_curve", "validation_curve")
_ESTIMATORS = {
    "sklearn.linear_model": "LogisticRegression",
    "sklearn.preprocessing": "StandardScaler",
    "sklearn.pipeline": "Pipeline",
}
_METHODS = ("fit", "transform", "predict", "score")
_MOST_BYTES = 20_000
"""Edits are sifted on small calls. Large ones are seldom repeated, and would fill the memory."""
_outcomes: dict[bytes, bytes] = {}
_numbers: dict[type, int] = {}
"""A class's `id` would not do: one that an edit defines is soon freed, and the next edit's may take its place."""


@contextlib.contextmanager
def fits_remembered(namespace: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Gives a copy of the namespace, in which what was imported from scikit-learn remembers too."""
    library = vars(sys.modules["sklearn.model_selection"]) if "sklearn.model_selection" in sys.modules else {}
    quick = {name: _remembering(library[name]) for name in _FUNCTIONS if name in library}
    imported = {name: each for name, each in quick.items() if namespace.get(name) is library[name]}
    estimators = [getattr(sys.modules[module], name) for module, name in _ESTIMATORS.items() if module in sys.modules]
    with assigned(library, quick), contextlib.ExitStack() as undoing:
        for estimator in estimators:
            for name in (each for each in _METHODS if hasattr(estimator, each)):
                if own := vars(estimator).get(name):
                    undoing.callback(setattr, estimator, name, own)
                else:
                    undoing.callback(delattr, estimator, name)
                setattr(estimator, name, _remembering(getattr(estimator, name)))
        yield namespace | imported


def _remembering(function: Callable[..., Any]) -> Callable[..., Any]:
    is_fit = function.__name__ == "fit"

    @functools.wraps(function)
    def remembered(*args: Any, **kwargs: Any) -> Any:
        key = _key_of(function.__qualname__, args, kwargs)
        if key is None:
            return function(*args, **kwargs)
        if key not in _outcomes:
            data = _key_of(args[1:], kwargs)
            result = function(*args, **kwargs)
            with contextlib.suppress(Exception):  # a result may hold an estimator that has no pickle
                if data == _key_of(args[1:], kwargs):  # a scaler may work in place
                    _outcomes[key] = pickle.dumps(_states(result) if is_fit else result)
            return result
        outcome = pickle.loads(_outcomes[key])
        if not is_fit:
            return outcome
        for state, fitted in zip(_states(args[0]), outcome):
            state.update(fitted)
        return args[0]

    return remembered


def _states(estimator: Any) -> list[dict[str, Any]]:
    """What a fit changes. A pipeline's steps are fitted in place, and the student may hold them too."""
    if not hasattr(estimator, "steps"):
        return [vars(estimator)]
    return [state for _, step in estimator.steps for state in _states(step)]


def _key_of(*call: Any) -> bytes | None:
    key = io.BytesIO()
    try:
        _Describer(key).dump(call)
    except Exception:  # a scorer of the student's own may have no pickle
        return None
    return key.getvalue() if key.tell() <= _MOST_BYTES else None


class _Describer(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """A class that is made inside a function can't be pickled by its name."""
        if isinstance(value, type) or not hasattr(value, "fit"):
            return NotImplemented
        return tuple, ([_numbers.setdefault(type(value), len(_numbers)), vars(value)],)
