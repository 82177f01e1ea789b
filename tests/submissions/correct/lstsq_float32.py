"""Terse and vectorised. Works in double precision with lstsq, and hands back float32."""

import numpy as np
from numpy import float32 as f32
from numpy.linalg import lstsq


def _j(t, X, y, l=0):
    return 0.5 * (np.linalg.norm(X @ t - y) ** 2 + l * np.linalg.norm(t[1:]) ** 2) / y.size


def _fit(X, y, l=0):
    rows = np.sqrt(l) * np.eye(X.shape[1])[1:]  # ridge is least squares with extra rows
    return lstsq(np.vstack([X, rows]), np.pad(y, (0, len(rows))), rcond=None)[0]


def _both(X, y, V, w, l=0, shown=0):
    t = _fit(X, y, l)
    return _j(t, X, y, shown), _j(t, V, w, shown)


def _pow(x, d):
    return np.power.outer(np.asarray(x, float), np.arange(d + 1))


def _z(X, R):
    return np.column_stack([X[:, 0], (X - R.mean(0))[:, 1:] / R[:, 1:].std(0)])


def _unzip(rows):
    return tuple(np.moveaxis(np.array(rows, f32), -1, 0))


def cost(theta, X, y, lam):
    return f32(_j(theta, X, y, lam))


def gradient(theta, X, y, lam):
    return f32((np.einsum("ij,i->j", X, X @ theta - y) + lam * theta * (np.arange(theta.size) > 0)) / y.size)


def train(X, y, lam):
    return f32(_fit(X, y, lam))


def learning_curve_errors(X, y, X_val, y_val, lam):
    return _unzip([_both(X[:i], y[:i], X_val, y_val, lam) for i in np.arange(y.size) + 1])


def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    pick = np.random.RandomState(seed).choice
    draws = (zip(pick(y.size, (repeats, i + 1)), pick(y_val.size, (repeats, i + 1))) for i in range(y.size))
    return _unzip([np.mean([_both(X[a], y[a], X_val[b], y_val[b], lam) for a, b in d], 0) for d in draws])


def poly_features(x, degree):
    return f32(_pow(x, degree))


def normalize(X, like=None):
    return f32(_z(np.asarray(X, float), np.asarray(X if like is None else like, float)))


def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    return _unzip([_both(X, y, X_val, y_val, l, l if penalized else 0) for l in lambdas])


def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    return f32(min(lambdas, key=lambda l: _both(X, y, X_val, y_val, l, l if penalized else 0)[1]))


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    return f32(_j(_fit(X, y, lam), X_test, y_test, lam if penalized else 0))


def diagnose(train_error, val_error, acceptable):
    rules = [max(train_error, val_error) <= acceptable, val_error > 2 * train_error, True]
    return np.array(["good fit", "high variance", "high bias"])[np.argmax(rules)]


def remedies(diagnosis):
    text = {"high variance": "more examples,fewer features,larger lambda", "high bias": "more features,smaller lambda"}
    return set(text[diagnosis].split(",")) if diagnosis in text else set()


def decompose(predictions, y_true, y_observed):
    p, f, o = predictions, y_true, y_observed
    return tuple(f32(np.mean(d * d)) for d in (o - p, p.mean(0) - f, p - p.mean(0), o - f))


def _design(x, other, d):
    return _z(_pow(x, d), _pow(x, d)), _z(_pow(other, d), _pow(x, d))


def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    def guess(x, y, d):
        A, B = _design(x, x_test, d)
        return B @ _fit(A, y)

    P = np.array([[guess(x, y, d) for x, y in training_sets] for d in degrees])
    return f32(((P.mean(1) - y_true) ** 2).mean(1)), f32(P.var(1).mean(1))


def degree_curve_errors(x, y, x_val, y_val, degrees):
    return _unzip([_both(A, y, B, y_val) for A, B in (_design(x, x_val, d) for d in degrees)])


def _folds(y, k):
    from sklearn.model_selection import StratifiedKFold

    return list(StratifiedKFold(k).split(y, y))


def _acc(X, y, a, b, C=1):
    from sklearn.linear_model import LogisticRegression

    Z = (X - X[a].mean(0)) / X[a].std(0)
    hit = LogisticRegression(C=C, max_iter=1000).fit(Z[a], y[a]).predict(Z) == y
    return hit[a].mean(), hit[b].mean()


def learning_curve_scores(X, y, train_sizes, cv=10):
    folds = _folds(y, cv)
    ns = np.floor(np.multiply(train_sizes, folds[0][0].size)).astype(np.int32)
    return ns, *_unzip([[_acc(X, y, a[:n], b) for a, b in folds] for n in ns])


def validation_curve_scores(X, y, Cs, cv=10):
    return _unzip([[_acc(X, y, a, b, C) for a, b in _folds(y, cv)] for C in Cs])


def best_setting(settings, val_scores):
    mu = np.mean(val_scores, 1, dtype=float)
    return f32(settings[(mu >= mu.max() - 1e-9).argmax()])
