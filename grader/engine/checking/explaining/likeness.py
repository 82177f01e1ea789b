"""What is right about a wrong result, and how the rest differs. These are facts, and name no cause."""

import copy
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from grader.engine.checking.compare import ARITHMETIC, Between, Tolerance, is_close
from grader.engine.checking.describe import literal
from grader.engine.checking.failure import Call
from grader.engine.checking.forms import numbers_in
from grader.engine.checking.mistake import Evidence
from grader.engine.plumbing.language import tr
from grader.engine.sandbox.replies import Variable

_ENOUGH = 3
"""Numbers or calls, for a pattern to be no accident."""


class _Part(NamedTuple):
    got: np.ndarray
    right: np.ndarray


def likenesses(call: Call, evidence: Evidence, variables: Mapping[str, Variable]) -> Iterator[str]:
    """`call` has a right answer, and returned something else of the same form. `variables` are its last."""
    tolerance, parts = evidence.function.question.tolerance, _parts(call, evidence)
    others = [_parts(each, evidence) for each in evidence.calls if not evidence.is_right(each)]
    wrong = [name for name, part in parts.items() if not is_close(*part, tolerance)]
    if wrong and (right := [name for name in parts if name not in wrong]):
        yield tr("Right in this call: {right}. Wrong: {wrong}.", right=", ".join(right), wrong=", ".join(wrong))
    for name in wrong[:1]:
        everywhere = [each[name] for each in others if name in each]
        found = [*_throughout(everywhere, tolerance), *_entries(parts[name], tolerance)]
        yield from (f"{name}: {each}" if name else each for each in found[:1])
    # One number, or zeros, may be right by chance.
    if "" in wrong and parts[""].right.size > 1 and parts[""].right.any():
        for name, each in variables.items():
            if each.numbers and is_close(np.array(each.numbers), parts[""].right):
                yield tr("`{name}` held the right result for this call. What is returned in its place?", name=name)
                break
    yield from list(_when_right(evidence))[:1]


def _parts(call: Call, evidence: Evidence) -> dict[str, _Part]:
    """Beside those of the right answer that it comes nearest to."""
    question, names = evidence.function.question, getattr(call.value, "_fields", None)
    options = []
    for answer in question.answers:
        expected = answer(**copy.deepcopy(call.arguments))
        triples = zip(names, call.value, expected) if names else [("", call.value, expected)]
        arrays = ((name, numbers_in(got), _nearest(got, right)) for name, got, right in triples)
        options.append(
            {
                name: _Part(got, right)
                for name, got, right in arrays
                if got is not None and right is not None and got.shape == right.shape
            }
        )
    return max(options, key=lambda parts: sum(np.isclose(got, right, 1e-3).sum() for got, right in parts.values()))


def _nearest(got: Any, right: Any) -> np.ndarray | None:
    """Where a right answer is known only within bounds, the one that is nearest to what was returned."""
    if not isinstance(right, Between):
        return numbers_in(right)
    return np.fmin(np.fmax(got, right.low), right.high) if np.shape(got) == right.low.shape else None


def _throughout(parts: list[_Part], tolerance: Tolerance) -> Iterator[str]:
    if len(parts) < 2:
        return
    got, right = (np.concatenate([each.ravel() for each in side]).astype(float) for side in zip(*parts))
    if not np.isfinite([got, right]).all() or len(set(right.round(6))) < _ENOUGH:
        return
    at = np.abs(right).argmax()
    factor, offset = got[at] / right[at], got[at] - right[at]
    if np.abs(got).max() < 1e-12 * np.abs(right).max():
        yield tr("Every number is 0, in each call that goes wrong.")
    elif is_close(got, factor * right, tolerance) and all(is_close(one, factor * other) for one, other in parts):
        yield tr("Every number is {factor:.4g} times what it should be, in each call that goes wrong.", factor=factor)
    elif is_close(got - offset, right):
        yield tr("Every number is off by {offset:+.4g}, in each call that goes wrong.", offset=offset)
    elif all(np.ptp(one) == 0 for one, _ in parts if one.size) and any(np.ptp(each.right) > 1e-6 for each in parts):
        yield tr("All the entries are one and the same number, in each call that goes wrong. Each should have its own.")


def is_reversed(got: Any, right: Any, tolerance: Tolerance = ARITHMETIC) -> bool:
    return isinstance(got, np.ndarray) and got.ndim > 0 and is_close(got[..., ::-1], right, tolerance)


def _entries(part: _Part, tolerance: Tolerance) -> Iterator[str]:
    got, right = part
    if got.ndim not in (1, 2) or got.size < 2:
        return
    if is_reversed(got, right, tolerance):
        yield tr("The numbers are right, but in reverse order.")
    is_wrong = [not is_close(got[..., at], right[..., at], tolerance) for at in range(got.shape[-1])]
    wrong = np.flatnonzero(is_wrong).tolist()
    if got.ndim == 2:
        if 0 < len(wrong) < len(is_wrong):
            columns = ", ".join(map(str, wrong[:10]))
            yield tr("Only these columns are wrong, counting from 0: {columns}.", columns=columns)
    elif len(is_wrong) < _ENOUGH:
        return
    elif wrong == [0]:
        yield tr("Only the first entry is wrong.")
    elif wrong and wrong == list(range(1, len(is_wrong))):
        yield tr("Only the first entry is right. What is different from the second on?")
    elif wrong == [len(is_wrong) - 1]:
        yield tr("Only the last entry is wrong.")


def _when_right(evidence: Evidence) -> Iterator[str]:
    """A flag or a zero with which every call is right."""
    question = evidence.function.question
    defaults = {name: each.default for name, each in question.signature.parameters.items()}
    calls = [(defaults | call.arguments, evidence.is_right(call)) for call in evidence.made]
    for name in defaults:
        for special in (True, False, None, 0):
            with_it = [is_right for given, is_right in calls if _is(given[name], special)]
            without = [is_right for given, is_right in calls if not _is(given[name], special)]
            if len(with_it) >= _ENOUGH and all(with_it) and 2 * sum(without) < len(without):
                yield tr(
                    "Every call with {name}={value} gave the right result, so look at what changes otherwise.",
                    name=name,
                    value=literal(special),
                )


def _is(value: Any, special: Any) -> bool:
    return value is special or (type(special) is int and isinstance(value, float) and value == special)
