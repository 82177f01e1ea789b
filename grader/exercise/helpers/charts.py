"""The usual figure of this exercise: two curves, each over the expected one."""

from collections.abc import Iterable, Sequence
from typing import Any

from grader.authoring import Figure, chart


def two_curves(
    title: str,
    x_label: str,
    y_label: str,
    x: Any,
    own: Iterable[Any],
    expected: Iterable[Any],
    labels: Sequence[str] = ("training", "validation"),
) -> Figure:
    return chart(title, x_label, y_label, x, own=dict(zip(labels, own)), expected=dict(zip(labels, expected)))
