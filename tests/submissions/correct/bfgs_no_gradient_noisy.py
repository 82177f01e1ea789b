"""BFGS with finite differences from a random start. The debugging prints and warnings were left in."""

import sys
import warnings

import numpy as np
from scipy import optimize
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_validate, learning_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

warnings.simplefilter("always", UserWarning)
np.set_printoptions(precision=3, suppress=True)
print("ex5 loaded ✓")


def cost(theta, X, y, lam):
    return (((X @ theta - y) ** 2).sum() + lam * (theta[1:] ** 2).sum()) / 2 / len(X)


def gradient(theta, X, y, lam):
    err = X @ theta - y
    print("shapes:", theta.shape, X.shape, err.shape)
    g = [np.mean(err * X[:, j]) + (lam / len(X) * theta[j] if j > 0 else 0) for j in range(len(theta))]
    return np.array(g)


def train(X, y, lam):
    if len(X) < X.shape[1]:
        warnings.warn("fewer examples than parameters!", stacklevel=2)
    start = np.random.RandomState(42).randn(X.shape[1]) * 0.1
    result = optimize.minimize(cost, start, args=(X, y, lam), method="BFGS")
    if not result.success:
        print("minimize says:", result.message, file=sys.stderr)
    return result["x"]


def learning_curve_errors(X, y, X_val, y_val, lam):
    tr, cv = np.array([]), np.array([])
    print("# Training Examples\tTrain Error\tCross Validation Error")
    n = 1
    while n <= len(X):
        t = train(X[:n], y[:n], lam)
        tr = np.append(tr, cost(t, X[:n], y[:n], 0))
        cv = np.append(cv, cost(t, X_val, y_val, 0))
        print(f"\t{n}\t\t{tr[-1]:f}\t{cv[-1]:f}")
        n += 1
    return tr, cv


def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    rng = np.random.default_rng(seed)
    mean = np.zeros((2, len(X)))
    for k in range(1, repeats + 1):
        print(f"\rrepeat {k}/{repeats}", end="", flush=True)
        for n in range(1, len(X) + 1):
            a, b = rng.integers(len(X), size=n), rng.integers(len(X_val), size=n)
            t = train(X[a], y[a], lam)
            new = np.array([cost(t, X[a], y[a], 0), cost(t, X_val[b], y_val[b], 0)])
            mean[:, n - 1] += (new - mean[:, n - 1]) / k  # running mean
    return mean[0], mean[1]


def poly_features(x, degree):
    return np.float_power(np.reshape(x, (-1, 1)), np.arange(degree + 1))


def normalize(X, like=None):
    like = like if like is not None else X
    mu, sd = like.mean(axis=0), like.std(axis=0)
    mu[0], sd[0] = 0, 1
    print("μ =", mu, "σ =", sd)
    return (X - mu) / sd


def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    tr, cv = [], []
    for l in lambdas:
        t = train(X, y, l)
        shown = l if penalized else 0
        tr += [cost(t, X, y, shown)]
        cv += [cost(t, X_val, y_val, shown)]
        print("λ =", l, tr[-1], cv[-1])
    return np.array(tr), np.array(cv)


def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    best, lowest = None, np.inf
    for l, e in zip(lambdas, lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)[1]):
        if e < lowest:
            best, lowest = l, e
    print("best lambda is", best)
    return best * 1.0


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    if penalized:
        warnings.warn("the test figure includes the penalty", RuntimeWarning, stacklevel=2)
    return lambda_curve_errors(X, y, X_test, y_test, [lam], penalized)[1][0]


def diagnose(train_error, val_error, acceptable):
    answer = "high bias"
    if val_error > 2 * train_error:
        answer = "high variance"
    if max(train_error, val_error) <= acceptable:
        answer = "good fit"
    print(answer.upper())
    return answer


def remedies(diagnosis):
    advice = {
        "more examples": "high variance",
        "fewer features": "high variance",
        "more features": "high bias",
        "smaller lambda": "high bias",
        "larger lambda": "high variance",
    }
    return {k for k in advice if advice[k] == diagnosis}


def decompose(predictions, y_true, y_observed):
    per_point = []
    for j in range(len(y_true)):
        p, o, f = predictions[:, j], y_observed[:, j], y_true[j]
        per_point.append([np.mean((o - p) ** 2), (p.mean() - f) ** 2, p.std() ** 2, np.mean((o - f) ** 2)])
    e, b, v, n = np.mean(per_point, axis=0)
    print(f"{e:.4f} (error) = {b:.4f} (bias²) + {v:.4f} (var) + {n:.4f} (noise)")
    return e, b, v, n


def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    poly = np.polynomial.polynomial
    out = []
    for d in degrees:
        p = np.array([poly.polyval(x_test, poly.polyfit(s[0], s[1], d)) for s in training_sets])
        out.append(decompose(p, y_true, np.tile(y_true, (len(p), 1))))
    return np.array(out)[:, 1], np.array(out)[:, 2]


def degree_curve_errors(x, y, x_val, y_val, degrees):
    P = poly_features(x, max(degrees))
    A, B = normalize(P), normalize(poly_features(x_val, max(degrees)), P)
    both = np.hstack([lambda_curve_errors(A[:, : d + 1], y, B[:, : d + 1], y_val, [0]) for d in degrees])
    return both[0], both[1]


def learning_curve_scores(X, y, train_sizes, cv=10):
    model = make_pipeline(StandardScaler(), LogisticRegression())
    return learning_curve(model, X, y, train_sizes=np.array(train_sizes) * 1.0, cv=StratifiedKFold(cv), verbose=1)


def validation_curve_scores(X, y, Cs, cv=10):
    tr, va = [], []
    for C in Cs:
        model = make_pipeline(StandardScaler(), LogisticRegression(C=C))
        r = cross_validate(model, X, y, cv=cv, scoring="accuracy", return_train_score=True)
        print("C =", C, r["test_score"].mean())
        tr.append(r["train_score"])
        va.append(r["test_score"])
    return np.vstack(tr), np.vstack(va)


def best_setting(settings, val_scores):
    means = np.array([np.mean(row) for row in val_scores])
    tied = np.array(settings, dtype=float)[np.isclose(means, means.max(), rtol=0, atol=1e-9)]
    if len(tied) > 1:
        warnings.warn(f"tie between {tied}", stacklevel=2)
    return tied[0]
