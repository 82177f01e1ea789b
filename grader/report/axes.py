"""Choosing a chart's axes, so that neither an outlier nor a geometric sweep flattens the rest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

_MOST_TICKS = 6
_MARGIN = 0.05


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    """The ends. On a logarithmic axis they are exponents."""
    ticks: list[float]
    logarithmic: bool = False
    zero: float = -math.inf
    """The exponent at which a logarithmic axis draws 0."""

    def fraction(self, value: float) -> float:
        """How far along the axis this is: from 0 to 1 if it is in view."""
        if self.logarithmic:
            value = math.log10(value) if value > 0 else self.zero if value == 0 else -math.inf
        return (value - self.low) / (self.high - self.low)


def horizontal(values: Sequence[float]) -> Axis:
    distinct = sorted(set(values))
    positive = [value for value in distinct if value > 0]
    is_sweep = len(positive) >= 3 and positive[-1] >= 8 * positive[(len(positive) - 1) // 2]
    if is_sweep and distinct[0] >= 0:
        return _logarithmic(positive[0], positive[-1], with_zero=distinct[0] == 0)
    return _linear(distinct[0], distinct[-1], whole=all(value == round(value) for value in distinct))


def vertical(trusted: Sequence[float], others: Sequence[float]) -> Axis:
    """The view is set by `trusted`, and widens for those of `others` that are near."""
    ordered = sorted(trusted)
    lower, upper = ordered[len(ordered) // 4], ordered[3 * (len(ordered) - 1) // 4]
    if ordered[0] >= 0 and ordered[-1] > 50 * upper > 0:
        # An exact fit's error of 1e-25 is not worth twenty more decades.
        near = [value for value in (*ordered, *others) if upper / 1000 < value <= ordered[-1] * 100]
        return _logarithmic(min(near), max(near), with_zero=ordered[0] == 0)
    if upper > lower:
        fence = 30 * (upper - lower)
        ordered = [value for value in ordered if lower - fence <= value <= upper + fence]
    reach = 1.5 * (ordered[-1] - ordered[0] or abs(ordered[0]) or 1)
    near = [value for value in (*ordered, *others) if ordered[0] - reach <= value <= ordered[-1] + reach]
    return _linear(min(near), max(near))


def _linear(low: float, high: float, whole: bool = False) -> Axis:
    size = max(abs(low), abs(high))
    if high - low < max(size / 1000, 1e-12):
        half = size / 10 if size > 1e-12 else 1
        low, high = low - half, high + half
    least = max((high - low) / _MOST_TICKS, 1 if whole else 0)
    unit = 10.0 ** math.floor(math.log10(least))
    step = next(unit * multiple for multiple in (1, 2, 5, 10, 20) if unit * multiple >= least)
    low, high = _padded(low, high)
    return Axis(low, high, [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)])


def _logarithmic(smallest: float, largest: float, with_zero: bool) -> Axis:
    first, last = math.floor(math.log10(smallest)), math.log10(largest)
    last = max(last, first + 1)
    step = math.ceil((last - first + with_zero) / _MOST_TICKS)
    ticks = [10.0**exponent for exponent in range(first, math.floor(last) + 1, step)]
    if with_zero:
        return Axis(*_padded(first - step, last), [0, *ticks], logarithmic=True, zero=first - step)
    return Axis(*_padded(first, last), ticks, logarithmic=True)


def _padded(low: float, high: float) -> tuple[float, float]:
    return low - _MARGIN * (high - low), high + _MARGIN * (high - low)
