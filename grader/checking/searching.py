"""Hypothesis, made repeatable and brief."""

import contextlib
import functools
from collections.abc import Callable, Iterator
from typing import Any

import hypothesis
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from grader.checking.failure import Failure, Final

MAX_SHRINK_STEPS = 25


@contextlib.contextmanager
def seeded_search(test: Any, seed: int, as_failure: Callable[[AssertionError], Failure]) -> Iterator[None]:
    """While this is open, a failing `test` ends with the smallest case found in a bounded number of steps."""
    if not hypothesis.is_hypothesis_test(test):
        yield
        return
    body = test.hypothesis.inner_test
    smallest: Failure | None = None
    steps = 0

    @functools.wraps(body)
    def bounded(*args: Any, **kwargs: Any) -> None:
        nonlocal smallest, steps
        steps += smallest is not None
        if smallest and steps > MAX_SHRINK_STEPS:
            raise Final(smallest)
        try:
            body(*args, **kwargs)
        except AssertionError as error:
            smallest = as_failure(error)
        else:
            return
        raise smallest

    hypothesis.seed(seed)(test)
    # Hypothesis would mix in constants from whatever source files are loaded, and examples would vary with those.
    local_constants, providers._get_local_constants = providers._get_local_constants, Constants
    test.hypothesis.inner_test = bounded
    try:
        yield
    finally:
        test.hypothesis.inner_test = body
        providers._get_local_constants = local_constants
