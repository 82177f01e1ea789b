"""Hypothesis draws a problem's size and a variation; NumPy fills in the numbers, which is far quicker."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from hypothesis import strategies as st

Made = TypeVar("Made")


def made_by(make: Callable[..., Made], *sizes: Any) -> st.SearchStrategy[Made]:
    """Each of `sizes` is a strategy, a (least, most) pair or a plain value. `make` takes a generator, then those."""

    def drawn(size: Any) -> st.SearchStrategy[Any]:
        if isinstance(size, st.SearchStrategy):
            return size
        return st.integers(*size) if isinstance(size, tuple) else st.just(size)

    together = st.tuples(st.integers(0, 2**24), *map(drawn, sizes))
    return together.map(lambda values: make(np.random.default_rng(values[0]), *values[1:]))
