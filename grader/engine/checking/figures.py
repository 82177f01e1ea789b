"""A student's curves, to be drawn over the expected ones in the HTML report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from grader.engine.result import Figure, Series


@dataclass(frozen=True)
class figures:
    """Marks a function that takes `student` and returns a chart, or a list of them."""

    draw: Callable[..., Figure | list[Figure]]

    def __call__(self, student: Any) -> list[Figure]:
        try:
            drawn = self.draw(student)
        except Exception:  # a wrong answer may well not fit the chart, and that must not change its mark
            return []
        return [drawn] if isinstance(drawn, Figure) else drawn


def chart(
    title: str,
    x_label: str,
    y_label: str,
    x: Any,
    *,
    own: Mapping[str, Any],
    expected: Mapping[str, Any],
    data: tuple[Any, Any] | None = None,
) -> Figure:
    """`own` and `expected` hold each curve's values at `x`, by its label. `data` is the x and y of loose points."""
    lines = [series("data", *data, "data")] if data else []
    lines += [series(label, x, curve, "expected") for label, curve in expected.items()]
    return Figure(title, x_label, y_label, lines + [series(label, x, curve) for label, curve in own.items()])


def series(label: str, x: Any, y: Any, kind: Literal["student", "expected", "data"] = "student") -> Series:
    pairs = list(zip(np.ravel(x).tolist(), np.ravel(y).tolist()))
    return Series(
        label, [_short(at) for at, _ in pairs], [_short(y) if np.isfinite(y) else None for _, y in pairs], kind
    )


def _short(value: float) -> float:
    return float(f"{value:.5g}")
