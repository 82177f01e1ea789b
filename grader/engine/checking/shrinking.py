"""Hypothesis, made repeatable and brief."""

import contextlib
import copy
import functools
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import hypothesis
from hypothesis import strategies as st
from hypothesis.errors import HypothesisException, HypothesisWarning
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

from grader.engine.checking.failure import Failure, Final

MAX_SHRINK_STEPS = 12


@functools.lru_cache(maxsize=500)
def examples_of(test: Any, seed: int, fixtures: tuple[str, ...]) -> list[dict[str, Any]]:
    """What Hypothesis tries while `test` keeps passing. That is the same for a whole class, so it is drawn once."""
    examples: list[dict[str, Any]] = []

    def record(**arguments: Any) -> None:
        examples.append({name: value for name, value in arguments.items() if name not in fixtures})

    with _running(test, seed, record):
        test(**dict.fromkeys(fixtures))
    return examples


def passes_again(test: Any, seed: int, fixtures: dict[str, Any]) -> bool:
    """Runs `test` on its examples. False if it can't run outside Hypothesis, as with `assume` or `st.data()`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", HypothesisWarning)
            for example in examples_of(test, seed, tuple(fixtures)):
                if any(isinstance(value, st.DataObject) for value in example.values()):
                    return False
                test.hypothesis.inner_test(**fixtures, **copy.deepcopy(example))
    except HypothesisException:
        return False
    return True


def search(test: Any, seed: int, fixtures: dict[str, Any], as_failure: Callable[[AssertionError], Failure]) -> None:
    """Run `test`. If it fails, raise the smallest failure found in a bounded number of steps."""
    body = test.hypothesis.inner_test
    smallest: Failure | None = None
    steps = 0

    def bounded(**arguments: Any) -> None:
        nonlocal smallest, steps
        steps += smallest is not None
        if smallest and steps > MAX_SHRINK_STEPS:
            raise Final(smallest)
        try:
            body(**arguments)
        except AssertionError as error:
            smallest = as_failure(error)
        else:
            return
        raise smallest

    with _running(test, seed, bounded):
        test(**fixtures)


@contextlib.contextmanager
def _running(test: Any, seed: int, in_place_of_body: Callable[..., None]) -> Iterator[None]:
    body = test.hypothesis.inner_test
    hypothesis.seed(seed)(test)
    # Hypothesis would mix in constants from whatever source files are loaded, and examples would vary with those.
    local_constants, providers._get_local_constants = providers._get_local_constants, Constants
    test.hypothesis.inner_test = functools.wraps(body)(in_place_of_body)
    try:
        yield
    finally:
        test.hypothesis.inner_test = body
        providers._get_local_constants = local_constants
