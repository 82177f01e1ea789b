"""Problems far larger and far smaller than the lesson's, each under the words that describe it to a student.

Their features are uncorrelated, so that every right solver settles them at once, and a cap, a floor or a nudge shows.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.random import Generator

from grader.authoring import translatable

from .. import oracle
from .problems import Array, Point, Splits, sample
from .remembering import remembered

Cases = dict[str, tuple[Any, ...]]
FAINT = 0.05
"""Features this small feel a lambda of 0.0001, and are no harder for a solver than the lesson's degree 5."""


@remembered
def points(rng: Generator, small: float, large: float) -> Cases:
    """`small` and `large` are sizes for the targets."""

    def point(rows: int = 5, columns: int = 3, lam: float = 2.5) -> Point:
        X = np.column_stack([np.ones(rows), rng.normal(size=(rows, columns - 1))])
        return Point(rng.uniform(1, 3, columns) * rng.choice([-1, 1], columns), X, rng.normal(0, 3, rows), lam)

    def scaled(x: float = 1, y: float = 1) -> Point:
        units = np.array([1, x, x])
        return Point(plain.theta * y / units, plain.X * units, plain.y * y, plain.lam * x**2)

    plain = point()
    return {
        translatable("2,000 rows"): point(rows=2000, columns=2, lam=1100),
        translatable("120 parameters"): point(columns=120, lam=40),
        translatable("no parameter but the intercept"): point(columns=1),
        translatable("large targets"): scaled(y=large),
        translatable("small targets"): scaled(y=small),
        translatable("large features and a large lambda"): scaled(x=1e6, y=1e4),
        translatable("small features and a small lambda"): scaled(x=3e-4),
        translatable("small features and no penalty"): scaled(x=3e-4)._replace(lam=0),
    }


@remembered
def splits(rng: Generator, rows: int = 6, columns: int = 3) -> Splits:
    """The validation rows have twice the slope, so that their error moves with every weight."""
    X, X_val = (_uncorrelated(rng, count, columns) for count in (rows, rows + rows // 3 + 1))
    weights = rng.uniform(2, 4, columns - 1) * rng.choice([-1, 1], columns - 1)
    y, y_val = (3 + slope * each[:, 1:] @ weights + _noise(rng, each) for slope, each in [(1, X), (2, X_val)])
    return Splits(X, y, X_val, y_val)


def scaled(problem: Splits, x: float = 1, y: float = 1) -> Splits:
    units = np.append(1, [x] * (problem.X.shape[1] - 1))
    return Splits(problem.X * units, problem.y * y, problem.X_val * units, problem.y_val * y)


@remembered
def fits(rng: Generator) -> Cases:
    """Each is a training split, a held-out one and a lambda."""
    return {
        translatable("1,200 rows"): (*splits(rng, 1200, 2), 400.0),
        translatable("far more held-out rows than training rows"): (
            *splits(rng, 3, 2)[:2],
            *splits(rng, 300, 2)[2:],
            2.0,
        ),
        translatable("far fewer held-out rows than training rows"): (
            *splits(rng, 30, 2)[:2],
            *splits(rng, 3, 2)[2:],
            9.0,
        ),
        translatable("30 parameters"): (*splits(rng, 40, 30), 7.0),
        translatable("a large feature"): (*with_an_outlier(rng, 48), 2.0),
        translatable("a large lambda"): (*splits(rng, 150), 1e4),
        **_rescaled(splits(rng, 3, 2)),
    }


def _rescaled(plain: Splits) -> Cases:
    """Each shares its X or its y with another, so that a stale cache shows too."""
    return {
        translatable("large targets"): (*scaled(plain, y=1e4), 2.0),
        translatable("small targets"): (*scaled(plain, y=0.03), 0.0),
        translatable("no penalty"): (*plain, 0.0),
        translatable("small features and no penalty"): (*scaled(plain, x=FAINT), 0.0),
        translatable("small features and a small lambda"): (*scaled(plain, x=FAINT), 3.14e-4),
    }


def with_an_outlier(rng: Generator, rows: int) -> Splits:
    """With many rows, the cost is no steeper than the lesson's line, so a step that suits that suits this."""
    X, y, X_val, y_val = scaled(splits(rng, rows, 2), x=5)
    X[-1, 1], X_val[-1, 1], y[-1] = 170, -170, 80 * np.sign(y @ X[:, 1])
    return Splits(X, y, X_val, y_val)


@remembered
def curves(rng: Generator) -> Cases:
    """The arguments of a learning curve, which fits a model for every row and so is given fewer."""
    wide = splits(rng, rows=31, columns=30)
    return {
        translatable("30 parameters"): (wide.X[:3], wide.y[:3], wide.X_val, wide.y_val, 20.0),
        translatable("a large lambda"): (*scaled(splits(rng, 3, 2), x=10), 2000.0),
        **_rescaled(splits(rng, 3, 2)),
    }


@remembered
def close_contest(rng: Generator, problem: tuple[Any, ...], rivals: int = 2) -> tuple[Any, ...]:
    """A sweep that the problem's own lambda wins by its error, narrowly and from near the end."""
    X, y, X_val, _, lam = problem
    fitted = X_val @ oracle.train(X, y, lam)
    y_val = fitted + _noise(rng, oracle.poly_features(fitted, 1)) * np.std(y)
    step = 0.06 * (lam + X[:, 1] @ X[:, 1])
    higher = (lam + step * np.arange(1, rivals + 1)).tolist()
    return X, y, X_val, y_val, [*higher[1:], *[max(lam - step, 0)] * (lam > 0), lam, higher[0]]


@remembered
def samples(rng: Generator) -> dict[str, tuple[Array, Array, Array, Array]]:
    """Flat x and y for training and for testing, which powers up to the second fit with ease."""

    (inputs, targets), (new_inputs, new_targets) = sample(rng, 7), sample(rng, 5)
    targets, new_inputs = targets + rng.random(7), 0.9 * new_inputs + rng.uniform(0.05, 0.1)

    def both(x: float = 1, y: float = 1) -> tuple[Array, Array, Array, Array]:
        return inputs * x, targets * y, new_inputs * x, new_targets * y

    many, more = rng.uniform(-2, 2, 1200), rng.uniform(-2, 2, 1500)
    return {
        translatable("1,200 rows"): (np.sort(many), np.sort(many) ** 3, np.sort(more), np.exp(np.sort(more))),
        translatable("new inputs far from the old"): (inputs, targets + inputs**2, 8 * new_inputs, new_targets),
        translatable("large inputs"): both(x=150),
        translatable("small inputs"): both(x=0.01),
        translatable("large targets"): both(y=1e4),
        translatable("small targets"): (inputs, 0.1 * targets, new_inputs, 0.03 * new_targets),
    }


@remembered
def spaced(rng: Generator, rows: int, columns: int) -> Array:
    """Ones, then features from about -2 to 2 in which no two rows are alike."""
    steps = [rng.permutation(np.linspace(-2, 2, rows)) + rng.normal(0, 0.1, rows) for _ in range(columns - 1)]
    return np.column_stack([np.ones(rows), *steps])


def _uncorrelated(rng: Generator, rows: int, columns: int) -> Array:
    X = np.linalg.qr(spaced(rng, rows, columns))[0] * np.sqrt(rows)
    X[:, 0] = 1
    return X


def _noise(rng: Generator, X: Array) -> Array:
    """It changes no fit to all the rows, and every fit to some of them."""
    noise = rng.normal(size=len(X))
    noise -= X @ oracle.train(X, noise, 0)
    return 2 * noise / np.std(noise)


@cache
def labelled() -> dict[str, tuple[Array, Array]]:
    """For the classifier. These are fixed, since every solver has been tried on them."""
    rng = np.random.default_rng(0)
    y = np.resize([0, 1, 0, 1, 0], 1400)
    shared = rng.normal(0, 3, (len(y), 1))
    large = shared + rng.normal(size=(len(y), 95)) + y[:, None] * np.linspace(-0.1, 0.6, 95)
    # The classes differ only in the gap between the two columns, which it takes a weak penalty to find.
    twins = shared[:40] + (y[:40, None] - 0.5) * [0.03, -0.03]
    plain = y[:91, None] + rng.normal(0, 0.8, (91, 2))
    return {"large": (large * 1e4, y), "twins": (twins, y[:40]), "small": (plain * 1e-3, y[:91])}
