"""The inputs that several questions share."""

import numpy as np

from grader.authoring import made_by


def labelled(rng, rows, columns):
    """Each row comes with both labels, so that no line separates the classes and the cost has a minimum."""
    X = np.column_stack([np.ones(rows), rng.normal(size=(rows, columns - 1)).round(2)])
    return np.vstack([X] * 3), np.concatenate([np.zeros(rows), np.ones(rows), X.sum(axis=1) > 0.5]).astype(int)


def point(rng, rows, columns, lam):
    theta = rng.uniform(0.3, 1.5, columns).round(2) * rng.choice([-1, 1], columns)
    X, _ = labelled(rng, rows, columns)
    return theta, X[:rows], rng.integers(0, 2, rows), lam


def points_at(lam):
    return made_by(point, (1, 6), (2, 4), lam)


def telling_points(rng):
    return [point(rng, 5, 3, 2), point(rng, 3, 6, 7)]


def extreme_points(rng):
    theta, X, y, _ = point(rng, 5, 3, 0)
    return {
        "500 rows": point(rng, 500, 3, 40),
        "a large lambda and large features": (theta / 101, X * [1, 101, 101], y, 1e5),
        "a small lambda and small features": (theta * [1, 301, 301], X / [1, 301, 301], y, 1e-5),
    }
