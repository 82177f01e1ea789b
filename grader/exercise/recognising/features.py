"""The data that a script is run on, and the features that its author may have made of it."""

from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from .. import data, oracle

Array = np.ndarray
Splits = dict[str, tuple[Array, Array]]
_LAMBDAS = [*data.LAMBDAS, 100]


@cache
def reservoirs(altered: bool) -> Splits:
    """The altered data has the same sizes and the same character, and none of the same figures."""
    rng = np.random.default_rng(5)
    splits = {split: data.reservoir(split) for split in ("train", "validation", "test")}
    if not altered:
        return splits
    return {
        name: (x + rng.normal(0, 1.5, len(x)), 1.3 * y + rng.normal(0, 1.2, len(y))) for name, (x, y) in splits.items()
    }


class Features(NamedTuple):
    degree: int
    scaled_by: str
    """"itself", "training", or "" for raw powers."""
    ddof: int = 1

    def splits(self, altered: bool = False) -> tuple[Array, Array, Array, Array]:
        return _splits(self, altered)

    def is_stable(self, lam: Any) -> Any:
        """Whether all solvers agree."""
        return np.greater_equal(lam, 0.1) | (self.degree <= 3)


@cache
def _splits(features: Features, altered: bool) -> tuple[Array, Array, Array, Array]:
    (x, y), (x_val, y_val) = (reservoirs(altered)[split] for split in ("train", "validation"))
    X, X_val = (oracle.poly_features(inputs, features.degree) for inputs in (x, x_val))
    if features.scaled_by:
        like = X if features.scaled_by == "training" else None
        X, X_val = oracle.standardised(X, None, features.ddof), oracle.standardised(X_val, like, features.ddof)
    return X, y, X_val, y_val


# Under a heavy penalty, neighbouring degrees draw alike, so the customary ones come first.
_DEGREES = [8, 6, 5, 4, 3, 2, 1, 7, 9, 10, 11, 12]
FEATURES = [Features(1, ""), *map(Features._make, product(_DEGREES, ("training", "itself"), (1, 0)))]


def lambdas_among(numbers: frozenset[float]) -> list[float]:
    """The customary lambdas, then those of the code's numbers that may be one."""
    return [*_LAMBDAS, *sorted(number for number in numbers - set(_LAMBDAS) if 0 < number <= 1000)[:30]]
