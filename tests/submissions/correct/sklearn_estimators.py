"""Lets scikit-learn do everything that it can."""

import numpy as np
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import GridSearchCV, learning_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.utils import check_random_state, resample


def cost(theta, X, y, lam):
    return 0.5 * (mean_squared_error(y, X @ theta) + lam * np.inner(theta[1:], theta[1:]) / len(y))


def gradient(theta, X, y, lam):
    return ((X @ theta - y) @ X + lam * np.insert(theta[1:], 0, 0)) / len(y)


def train(X, y, lam):
    if X.shape[1] == 1:
        return np.array([np.mean(y)])
    model = Ridge(alpha=lam, solver="svd") if lam > 0 else LinearRegression()
    model.fit(X[:, 1:].astype(float), y.astype(float))
    return np.concatenate([[model.intercept_], model.coef_])


def learning_curve_errors(X, y, X_val, y_val, lam):
    thetas = {i: train(X[:i], y[:i], lam) for i in range(1, len(y) + 1)}
    return (
        np.array([cost(theta, X[:i], y[:i], 0) for i, theta in thetas.items()]),
        np.array([cost(theta, X_val, y_val, 0) for theta in thetas.values()]),
    )


def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    state = check_random_state(seed)
    errors = np.zeros((2, len(y), repeats))
    for i, r in np.ndindex(len(y), repeats):
        sample = resample(X, y, n_samples=i + 1, replace=False, random_state=state)
        val_sample = resample(X_val, y_val, n_samples=i + 1, replace=False, random_state=state)
        theta = train(*sample, lam)
        errors[:, i, r] = cost(theta, *sample, 0), cost(theta, *val_sample, 0)
    return tuple(errors.mean(axis=-1))


def poly_features(x, degree):
    return PolynomialFeatures(degree).fit_transform(np.reshape(x, (-1, 1)))


def normalize(X, like=None):
    if X.shape[1] == 1:
        return X.astype(float)
    scaler = StandardScaler().fit((X if like is None else like)[:, 1:])
    return np.hstack([X[:, :1], scaler.transform(X[:, 1:])])


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    return cost(train(X, y, lam), X_test, y_test, lam=lam if penalized else 0.0)


def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    splits = (X, y), (X_val, y_val)
    return tuple(np.array([holdout_error(X, y, *split, lam, penalized) for lam in lambdas]) for split in splits)


def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    results = {float(lam): holdout_error(X, y, X_val, y_val, lam, penalized) for lam in lambdas}
    return min(results, key=results.get)


def diagnose(train_error, val_error, acceptable):
    fits = np.less_equal([train_error, val_error], acceptable).all()
    return "good fit" if fits else "high variance" if val_error > 2 * train_error else "high bias"


def remedies(diagnosis):
    options = {
        "high variance": ["more examples", "fewer features", "larger lambda"],
        "high bias": ["more features", "smaller lambda"],
    }
    return set(options.get(diagnosis, []))


def decompose(predictions, y_true, y_observed):
    return (
        mean_squared_error(y_observed, predictions),
        mean_squared_error(y_true, predictions.mean(axis=0)),
        predictions.var(axis=0).mean(),
        mean_squared_error(y_observed, np.broadcast_to(y_true, y_observed.shape)),
    )


def polynomial_model(x, y, degree):
    steps = PolynomialFeatures(degree, include_bias=False), StandardScaler(), LinearRegression()
    model = make_pipeline(StandardScaler(), *steps) if degree else DummyRegressor()
    return model.fit(x[:, np.newaxis], y)


def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    bias2, variance = [], []
    for degree in degrees:
        y_pred = np.array([polynomial_model(x, y, degree).predict(x_test[:, np.newaxis]) for x, y in training_sets])
        bias2.append(mean_squared_error(y_true, y_pred.mean(axis=0)))
        variance.append(y_pred.var(axis=0).mean())
    return np.array(bias2), np.array(variance)


def degree_curve_errors(x, y, x_val, y_val, degrees):
    train_mse, val_mse = [], []
    for degree in degrees:
        model = polynomial_model(x, y, degree)
        train_mse.append(mean_squared_error(y, model.predict(x[:, np.newaxis])))
        val_mse.append(mean_squared_error(y_val, model.predict(x_val[:, np.newaxis])))
    return np.array(train_mse) / 2, np.array(val_mse) / 2


def learning_curve_scores(X, y, train_sizes, cv=10):
    model = make_pipeline(StandardScaler(), LogisticRegression(C=1.0, solver="lbfgs"))
    return learning_curve(model, X, y, train_sizes=list(map(float, train_sizes)), cv=cv, scoring="accuracy")


def validation_curve_scores(X, y, Cs, cv=10):
    model = make_pipeline(StandardScaler(), LogisticRegression(solver="lbfgs"))
    search = GridSearchCV(model, {"logisticregression__C": list(Cs)}, cv=cv, return_train_score=True, refit=False)
    table = search.fit(X, y).cv_results_
    return tuple(np.column_stack([table[f"split{k}_{part}_score"] for k in range(cv)]) for part in ("train", "test"))


def best_setting(settings, val_scores):
    means = np.asarray(val_scores).mean(axis=1)
    return np.asarray(settings, dtype=float)[means >= means.max() - 1e-9][0]
