"""The exercise's quantities, known by their values among the arrays that a program makes."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from grader.authoring import Tolerance, is_close

from .. import oracle
from .features import FEATURES, Array, Features, lambdas_among, reservoirs

_EXACT, _FITTED = Tolerance(1e-4, 1e-5), Tolerance(2e-2, 5e-3)
_SUFFIXES = {"train": "", "validation": "_val", "test": "_test"}


def slot_holding(array: Array) -> str | None:
    """X, y_val or the like, if this is the course's data: all of a split or its first rows, scaled or not."""
    for table in _either_way(array):
        for split, (x, y) in reservoirs(altered=False).items():
            if 3 <= len(table) <= len(x):
                if any(_follows(column, x[: len(table)]) for column in table.T[:2]):
                    return f"X{_SUFFIXES[split]}"
                if table.shape[1] == 1 and _follows(table[:, 0], y[: len(table)]):
                    return f"y{_SUFFIXES[split]}"
    return None


class Powers(NamedTuple):
    """A matrix whose columns are the powers 1 to `degree` of one split's x, each shifted and stretched in some way."""

    split: str
    degree: int
    scaling: str
    """"none", "standard", or "other"."""


def powers_in(array: Array) -> Powers | None:
    for table in _either_way(array):
        columns = table[:, 1:] if np.ptp(table[:, 0]) == 0 else table
        degree = columns.shape[1]
        for split, (x, _) in reservoirs(altered=False).items():
            if len(x) != len(table) or not 2 <= degree <= 20 or not _follows(columns[:, 0], x):
                continue
            raw, like = (oracle.poly_features(each, degree) for each in (x, reservoirs(altered=False)["train"][0]))
            standard = [oracle.standardised(raw, by, ddof)[:, 1:] for by in (None, like) for ddof in (0, 1)]
            # Some scale x first, and take the powers of that.
            standard += [oracle.poly_features(each[:, 0], degree)[:, 1:] for each in standard]
            if np.allclose(columns, raw[:, 1:], rtol=_EXACT.relative):
                return Powers(split, degree, "none")
            if any(is_close(columns, each, _EXACT) for each in standard):
                return Powers(split, degree, "standard")
            if all(map(_follows, columns.T, raw.T[1:])):
                return Powers(split, degree, "other")
    return None


class Fit(NamedTuple):
    features: Features
    lam: float

    @property
    def shows_the_penalty(self) -> bool:
        return not is_close(_minimum(self, False), _minimum(self._replace(lam=0), False), Tolerance(0.1, 0.02))

    def is_among(self, arrays: Iterable[Array], altered: bool) -> bool:
        best = _minimum(self, altered)
        return any(is_close(theta, best, _FITTED) for array in arrays for theta in _thetas(array))


def fits_in(array: Array, numbers: frozenset[float]) -> Iterator[Fit]:
    """The models of which this holds the best parameters. `numbers` are those that appear in the code."""
    for theta in _thetas(array):
        fits, minima = _fits_of_degree(len(theta) - 1, numbers)
        near = np.abs(minima - theta).max(axis=1, initial=0) < 0.03 * np.abs(theta).max(initial=0)
        yield from (fit for fit in compress(fits, near) if is_close(theta, _minimum(fit, False), _FITTED))


@lru_cache(50)
def _fits_of_degree(degree: int, numbers: frozenset[float]) -> tuple[list[Fit], Array]:
    pairs = product((each for each in FEATURES if each.degree == degree), lambdas_among(numbers))
    fits = [Fit(features, lam) for features, lam in pairs if features.is_stable(lam)]
    return fits, np.reshape([_minimum(fit, False) for fit in fits], (len(fits), degree + 1))


@lru_cache(5000)
def _minimum(fit: Fit, altered: bool) -> Array:
    return oracle.train(*fit.features.splits(altered)[:2], fit.lam)


def _thetas(array: Array) -> list[Array]:
    """scikit-learn gives a 0 for a column of ones, or for an intercept that it was told not to fit."""
    return [row[np.abs(row) > 1e-10] for row in np.atleast_2d(array)]


def _either_way(array: Array) -> list[Array]:
    if array.ndim not in (1, 2) or not array.size:
        return []
    table = array.reshape(len(array), -1)
    return [table, table.T]


def _follows(column: Array, values: Array) -> bool:
    """Whether it is these values, shifted and stretched."""
    with np.errstate(all="ignore"):
        one, other = column - column.mean(), values - values.mean()
        return bool(one @ other / np.sqrt((one @ one) * (other @ other)) > 1 - 1e-9)
