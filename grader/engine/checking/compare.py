"""Whether a result is the expected one, and if not, how it differs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from grader.engine.checking.describe import shown
from grader.engine.checking.failure import Failure, Kind
from grader.engine.checking.forms import numbers_in
from grader.engine.plumbing.language import tr


class Tolerance(NamedTuple):
    relative: float
    absolute: float
    """As a share of the largest expected value, or of 1 if that is more."""


ARITHMETIC = Tolerance(1e-5, 1e-6)
"""Room for float32 and for any order of summing."""


@dataclass(frozen=True)
class Between:
    """An expected array that is known only within bounds."""

    low: np.ndarray
    high: np.ndarray


def assert_close(
    actual: Any, expected: Any, tolerance: Tolerance = ARITHMETIC, part: str = "", basis: str = ""
) -> None:
    """`part` says which part of the result `actual` is, and `basis` where `expected` comes from.

    A NaN in `expected` accepts anything.
    """
    if found := difference(actual, expected, tolerance, part):
        raise Failure(found[0], found[1] + (f" ({basis})" if basis else ""))


def is_close(actual: Any, expected: Any, tolerance: Tolerance = ARITHMETIC) -> bool:
    if isinstance(expected, tuple):
        same_length = isinstance(actual, tuple) and len(actual) == len(expected)
        return same_length and all(is_close(one, other, tolerance) for one, other in zip(actual, expected))
    if not _is_numeric(expected):
        return _is_alike(actual, expected, tolerance)
    array, (low, high) = numbers_in(actual), _bounds(expected, tolerance)
    return array is not None and array.shape == low.shape and not _outside(array, low, high).any()


def _is_numeric(expected: Any) -> bool:
    return isinstance(expected, Between) or (not isinstance(expected, tuple) and numbers_in(expected) is not None)


def _is_alike(actual: Any, expected: Any, tolerance: Tolerance) -> bool:
    """Text, sets, and lists or dictionaries of anything. A key is text once it has crossed from the worker."""
    actual, expected = (each.tolist() if isinstance(each, np.ndarray) else each for each in (actual, expected))
    if isinstance(expected, Mapping):
        same_keys = isinstance(actual, dict) and set(actual) == set(map(str, expected))
        return same_keys and all(is_close(actual[str(key)], item, tolerance) for key, item in expected.items())
    if isinstance(expected, list):
        return isinstance(actual, list | tuple) and is_close(tuple(actual), tuple(expected), tolerance)
    return bool(actual == expected)


def difference(actual: Any, expected: Any, tolerance: Tolerance, part: str = "") -> tuple[Kind, str] | None:
    if is_close(actual, expected, tolerance):
        return None
    if isinstance(expected, tuple) and isinstance(actual, tuple) and len(actual) == len(expected):
        names = getattr(actual, "_fields", [tr("item {at}", at=at) for at in range(len(actual))])
        found = [difference(one, other, tolerance, name) for name, one, other in zip(names, actual, expected)]
        return min(filter(None, found), key=lambda fault: fault[0] != "shape")
    label = f"{part} = " if part else ""
    array = numbers_in(actual)
    if array is None or not _is_numeric(expected):
        return "value", _unequal(label + shown(actual), shown(expected))
    low, high = _bounds(expected, tolerance)
    if array.shape != low.shape:
        shapes = {"part": part or tr("an array"), "got": array.shape, "right": low.shape}
        if array.size == 1 and low.size > 1:
            return "shape", tr(
                "returned just one number, {value}, expected shape {right}", value=label + shown(array.item()), **shapes
            )
        return "shape", tr("returned {part} of shape {got}, expected shape {right}", **shapes)
    first = tuple(np.argwhere(_outside(array, low, high))[0].tolist())
    lines = [tr("returned {value}", value=label + shown(array))]
    if isinstance(expected, Between):
        least, most = shown(expected.low[first]), shown(expected.high[first])
        right = least if least == most else tr("{least} to {most}", least=least, most=most)
    elif array.ndim == 0:
        return "value", _unequal(label + shown(array), shown(np.asarray(expected, float)))
    else:
        expected = np.asarray(expected, float)
        right = shown(expected[first])
        lines.append(tr("expected {value}", value=label + shown(expected).replace("nan", tr("any"))))
    if array.size > 1 or isinstance(expected, Between):
        lines.append(
            tr(
                "first difference at {at}: {got}, expected {right}",
                at=list(first),
                got=shown(array[first]),
                right=right,
            )
        )
    return "value", "\n".join(lines)


def _unequal(got: str, right: str) -> str:
    return tr("returned {got}, expected {right}", got=got, right=right)


def _bounds(expected: Any, tolerance: Tolerance) -> tuple[np.ndarray, np.ndarray]:
    if isinstance(expected, Between):
        return expected.low - tolerance.absolute, expected.high + tolerance.absolute
    values = np.asarray(expected, float)
    values = np.where(np.isfinite(values), values, np.nan)
    sizes = np.abs(values)
    room = tolerance.relative * sizes + tolerance.absolute * sizes.max(initial=1, where=np.isfinite(sizes))
    return np.asarray(values - room), np.asarray(values + room)


def _outside(array: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    return ~((array >= low) & (array <= high) | np.isnan(low))
