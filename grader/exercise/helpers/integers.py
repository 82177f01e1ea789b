"""Integer input, by itself and beside fractions."""

from typing import Any

import numpy as np

from grader.authoring import StudentFunction, assert_integers_give_floats

from .problems import Splits

_FRACTION = 0.37
_LAMBDA = 0.97
"""Nearly all fraction, so that its loss shows even within a solver's tolerance."""
SLOPED = Splits(
    np.array([[1.0, 2], [1, -1], [1, 1]]),
    np.array([9.0, -2, 4]),
    np.array([[1.0, -2], [1, 1], [1, 3], [1, 2]]),
    np.array([-4.0, 6, 11, 7]),
)
"""Whole numbers on which lambda matters, as it does not where the targets happen to be level."""


def assert_integers_mix(function: StudentFunction, *arguments: Any) -> None:
    """The arguments hold whole numbers. Each in turn is given a fraction, which an array like another would drop."""
    assert_integers_give_floats(function, *arguments)
    for at, argument in enumerate(arguments):
        if (changed := _with_fraction(argument)) is not None:
            assert_integers_give_floats(function, *arguments[:at], changed, *arguments[at + 1 :])


def _with_fraction(argument: Any) -> Any:
    """A column of ones stays as it is. None for what must be whole, such as degrees."""
    if isinstance(argument, np.ndarray) and argument.ndim == 2:
        return argument + _FRACTION * (argument != 1).any(axis=0)
    if isinstance(argument, np.ndarray):
        return argument + _FRACTION
    if isinstance(argument, list):
        return [_LAMBDA, *argument] if isinstance(argument[0], float) else None
    return _LAMBDA
