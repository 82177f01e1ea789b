"""How large and how small the arguments of a function get, as in a lesson's demonstrations."""

import contextlib
import functools
import inspect
import io
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np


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
        if isinstance(value, list | tuple) and value and isinstance(value[0], tuple):
            array = np.array(value[0], float)[None].swapaxes(1, 2)  # pairs of arrays: the first stands for them all
            shape = len(value), array.shape[1]
        elif isinstance(value, bool | str | None):
            return
        else:
            array = np.asarray(value)
            shape = array.shape
        self.shape = tuple(map(max, zip(shape, self.shape or shape)))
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


def watch_lesson(script: str, names: Collection[str], see: Callable[[str, dict[str, Any], bool], None]) -> None:
    """Runs a solved handout. `see` gets each call's function, its arguments, and whether a demonstration made it."""
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    lesson: dict[str, Any] = {"__name__": "lesson"}
    exec(compile(script, "<solved lesson>", "exec"), lesson)
    depth = 0

    def watched(name: str, signature: inspect.Signature, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        nonlocal depth
        bound = signature.bind(*args, **kwargs)
        bound.apply_defaults()
        see(name, bound.arguments, depth == 0)
        depth += 1
        try:
            return function(*args, **kwargs)
        finally:
            depth -= 1

    for name in names:
        lesson[name] = functools.partial(watched, name, inspect.signature(lesson[name]), lesson[name])
    with contextlib.redirect_stdout(io.StringIO()):
        for name in [name for name in lesson if name.startswith("show_")]:
            lesson[name]()
            plt.close("all")
