"""How large and how small the arguments of a function get, as in a lesson's demonstrations."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from grader.engine.checking.forms import numbers_in


@dataclass
class Extent:
    """Of one argument, over many calls."""

    shape: tuple[int, ...] = ()
    """The most along each axis."""
    fewest: float = np.inf
    """The least along the first."""
    largest: float = 0
    smallest: float = np.inf
    """The least above 0: of any item of a list, or of an array's largest value."""
    is_count: bool = True

    def include(self, value: Any) -> None:
        array = numbers_in(value)
        shape = array.shape if array is not None else ()
        if isinstance(value, list | tuple) and value and isinstance(value[0], tuple | np.ndarray):
            # Several arrays, or pairs of them. Only their number can be cut, and the first stands for them all.
            array, shape = numbers_in(value[0]), (len(value),)
        if array is None:
            return
        self.shape = tuple(map(max, zip_longest(shape, self.shape, fillvalue=0)))
        self.fewest = min([self.fewest, *shape[:1]])
        self.is_count &= array.dtype.kind == "i"
        sizes = np.abs(array[:, 1:] if array.ndim == 2 and (array[:, 0] == 1).all() else array).ravel()
        self.largest = max(self.largest, sizes.max(initial=0).item())
        sizes = sizes.max(initial=0, keepdims=True) if isinstance(value, np.ndarray) else sizes
        self.smallest = float(min([self.smallest, *sizes[sizes > 0]]))


class Extents(defaultdict[tuple[str, str], Extent]):
    """By function and parameter."""

    def __init__(self) -> None:
        super().__init__(Extent)

    def include(self, function: str, arguments: Mapping[str, Any]) -> None:
        for name, value in arguments.items():
            self[function, name].include(value)
