"""Spellings that the libraries have removed still work, each with a note that gives today's."""

from __future__ import annotations

import builtins
import functools
import math
import sys
from typing import Any

import numpy as np

from .imports import after_import
from .legacy_sklearn import restore_estimators
from .phrases import Note, Phrase

# What NumPy has removed since 1.16, as far as it bears on arithmetic, with the code that does the same today.
_NUMPY_ALIASES = {
    **{name: name for name in ("int", "float", "complex", "bool", "object", "str")},
    **dict.fromkeys(("Inf", "Infinity", "infty", "PINF"), "np.inf"),
    **dict.fromkeys(("NaN", "NAN"), "np.nan"),
    "NINF": "-np.inf",
    "alen": "len",
    "alltrue": "np.all",
    "asfarray": "lambda a: np.asarray(a, float)",
    "asscalar": "lambda a: a.item()",
    "complex_": "np.complex128",
    "cumproduct": "np.cumprod",
    "float_": "np.float64",
    "in1d": "np.isin",
    "longfloat": "np.longdouble",
    "mat": "np.asmatrix",
    "math": "math",
    "product": "np.prod",
    "rank": "np.ndim",
    "round_": "np.round",
    "row_stack": "np.vstack",
    "sometrue": "np.any",
    "trapz": "np.trapezoid",
}


def restore_aliases(words: set[str], note: Note) -> None:
    """`words` are those of the student's code; an alias that it never mentions stays removed."""
    removed = {
        name: (eval(code, {"np": np, "math": math}), code.removeprefix("lambda a: "))
        for name, code in _NUMPY_ALIASES.items()
        if name in words and name not in vars(np)
    }
    fallback = vars(np)["__getattr__"]

    def look_up(name: str) -> Any:
        # Libraries probe for old names too, and must find them gone.
        if name not in removed or sys._getframe(1).f_globals.get("__spec__") is not None:
            return fallback(name)
        note(Phrase.REMOVED.say(old=f"np.{name}", library="NumPy", new=removed[name][1]))
        return removed[name][0]

    vars(np)["__getattr__"] = look_up
    # For code that says `from numpy import *`. Adding to np.__all__ would break the libraries that do.
    vars(builtins).update(
        {name: alias[0] for name, alias in removed.items() if "*" in words and name not in vars(builtins)}
    )
    if "as_matrix" in words:
        after_import("pandas", lambda pandas: _restore_as_matrix(pandas, note))
    if {"pandas", "append"} <= words:
        after_import("pandas", lambda pandas: _restore_append(pandas, note))
    if "linspace" in words:
        _accept_a_float_count(note)
    if "sklearn" in words:
        restore_estimators(words, note)
    after_import("scipy.optimize", lambda optimize: _accept_2d_start(optimize, note))


def _restore_as_matrix(pandas: Any, note: Note) -> None:
    def as_matrix(table: Any, columns: Any = None) -> Any:
        note(Phrase.REMOVED.say(old="as_matrix()", library="pandas", new="to_numpy()"))
        return (table if columns is None else table[columns]).to_numpy(copy=True)

    pandas.DataFrame.as_matrix = pandas.Series.as_matrix = as_matrix


def _restore_append(pandas: Any, note: Note) -> None:
    def append(table: Any, other: Any, ignore_index: bool = False, **options: Any) -> Any:
        note(Phrase.REMOVED.say(old=f"{type(table).__name__}.append", library="pandas", new="pd.concat"))
        parts = other if isinstance(other, list) else [other]
        if table.ndim == 2:
            parts = [each if isinstance(each, pandas.DataFrame) else pandas.DataFrame([each]) for each in parts]
        return pandas.concat([table, *parts], ignore_index=ignore_index, **options)

    for owner in (pandas.DataFrame, pandas.Series):
        if not hasattr(owner, "append"):
            owner.append = append


def _accept_2d_start(optimize: Any, note: Note) -> None:
    real = optimize.minimize

    @functools.wraps(real)
    def minimize(fun: Any, x0: Any, *args: Any, **kwargs: Any) -> Any:
        if np.ndim(x0) > 1:
            if np.size(x0) == max(np.shape(x0)):  # flattening a whole table would mend nothing
                note(Phrase.START_2D.say())
            x0 = np.asarray(x0).ravel()
        return real(fun, x0, *args, **kwargs)

    optimize.minimize = minimize


def _accept_a_float_count(note: Note) -> None:
    real = np.linspace

    @functools.wraps(real)
    def linspace(start: Any, stop: Any, num: Any = 50, *args: Any, **kwargs: Any) -> Any:
        if isinstance(num, float):
            note(Phrase.RESPELT.say(owner="np.linspace", old=f"num={num:.1f}", new=f"num={int(num)}"))
            num = int(num)
        return real(start, stop, num, *args, **kwargs)

    vars(np)["linspace"] = linspace
