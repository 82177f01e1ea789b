"""Ported from the Octave course: one function for cost and gradient, TNC from zeros, the global random state."""

import numpy as np
import scipy.optimize as opt
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import learning_curve, validation_curve
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler


def linearRegCostFunction(theta, X, y, lambda_):
    m = y.size
    h = X.dot(theta)
    J = (1 / (2 * m)) * np.sum(np.square(h - y)) + (lambda_ / (2 * m)) * np.sum(np.square(theta[1:]))
    grad = (1 / m) * (h - y).dot(X)
    grad[1:] = grad[1:] + (lambda_ / m) * theta[1:]
    return J, grad


def cost(theta, X, y, lam):
    return linearRegCostFunction(theta, X, y, lam)[0]


def gradient(theta, X, y, lam):
    return linearRegCostFunction(theta, X, y, lam)[1]


def train(X, y, lam):
    initial_theta = np.zeros(X.shape[1])
    res = opt.minimize(linearRegCostFunction, initial_theta, (X, y, lam), "TNC", jac=True, options={"maxfun": 1000})
    return res.x


def learning_curve_errors(X, y, X_val, y_val, lam):
    m = y.size
    error_train = np.zeros(m)
    error_val = np.zeros(m)
    for i in range(1, m + 1):
        theta = train(X[:i], y[:i], lam)
        error_train[i - 1] = cost(theta, X[:i], y[:i], 0)
        error_val[i - 1] = cost(theta, X_val, y_val, 0)
    return error_train, error_val


def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    if seed is not None:
        np.random.seed(seed)
    m = y.size
    error_train = np.zeros(m)
    error_val = np.zeros(m)
    for i in range(m):
        for _ in range(repeats):
            a = np.random.randint(0, m, i + 1)
            b = np.random.randint(0, y_val.size, i + 1)
            theta = train(X[a], y[a], lam)
            error_train[i] += cost(theta, X[a], y[a], 0)
            error_val[i] += cost(theta, X_val[b], y_val[b], 0)
    return error_train / repeats, error_val / repeats


def poly_features(x, degree):
    X_poly = np.ones((len(x), degree + 1))
    for p in range(1, degree + 1):
        X_poly[:, p] = X_poly[:, p - 1] * x
    return X_poly


def normalize(X, like=None):
    if like is None:
        like = X
    mu = np.mean(like[:, 1:], axis=0)
    sigma = np.std(like[:, 1:], axis=0, ddof=1)
    X_norm = X.astype(float)
    X_norm[:, 1:] = (X_norm[:, 1:] - mu) / sigma
    return X_norm


def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    error_train = np.zeros(len(lambdas))
    error_val = np.zeros(len(lambdas))
    for i, l in enumerate(lambdas):
        theta = train(X, y, l)
        error_train[i] = cost(theta, X, y, l if penalized else 0)
        error_val[i] = cost(theta, X_val, y_val, l if penalized else 0)
    return error_train, error_val


def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    _, error_val = lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)
    return float(lambdas[np.argmin(error_val)])


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    return cost(train(X, y, lam), X_test, y_test, lam if penalized else 0)


def diagnose(train_error, val_error, acceptable):
    if train_error <= acceptable and val_error <= acceptable:
        return "good fit"
    elif val_error > 2 * train_error:
        return "high variance"
    else:
        return "high bias"


def remedies(diagnosis):
    if diagnosis == "high variance":
        return {"more examples", "fewer features", "larger lambda"}
    elif diagnosis == "high bias":
        return {"more features", "smaller lambda"}
    else:
        return set()


def decompose(predictions, y_true, y_observed):
    error = np.mean((y_observed - predictions) ** 2)
    bias2 = np.mean((np.mean(predictions, axis=0) - y_true) ** 2)
    variance = np.mean(np.var(predictions, axis=0))
    noise = np.mean((y_observed - y_true) ** 2)
    return error, bias2, variance, noise


def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    bias2 = np.zeros(len(degrees))
    variance = np.zeros(len(degrees))
    for i, d in enumerate(degrees):
        preds = np.array([np.polyval(np.polyfit(x, y, d), x_test) for x, y in training_sets])
        _, bias2[i], variance[i], _ = decompose(preds, y_true, preds)
    return bias2, variance


def degree_curve_errors(x, y, x_val, y_val, degrees):
    error_train = np.zeros(len(degrees))
    error_val = np.zeros(len(degrees))
    for i, d in enumerate(degrees):
        X_poly = poly_features(x, d)
        theta = train(normalize(X_poly), y, 0)
        error_train[i] = cost(theta, normalize(X_poly), y, 0)
        error_val[i] = cost(theta, normalize(poly_features(x_val, d), X_poly), y_val, 0)
    return error_train, error_val


pipe_lr = Pipeline([("scl", StandardScaler()), ("clf", LogisticRegression(solver="liblinear", random_state=0))])


def learning_curve_scores(X, y, train_sizes, cv=10):
    return learning_curve(estimator=pipe_lr, X=X, y=y, train_sizes=np.array(train_sizes, dtype=float), cv=cv)


def validation_curve_scores(X, y, Cs, cv=10):
    return validation_curve(estimator=pipe_lr, X=X, y=y, param_name="clf__C", param_range=Cs, cv=cv)


def best_setting(settings, val_scores):
    means = np.mean(val_scores, axis=1)
    return float(settings[np.where(means >= means.max() - 1e-9)[0][0]])
