"""The quantities on the way to each right answer, so that the feedback can say where a student's values depart.

Each is what it means, and then the forms in which it may be held. A list holds those that a loop gives in turn.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from grader.authoring import translatable

from .. import oracle

Array = np.ndarray
Steps = Iterator[tuple[Any, ...]]

_ROWS = translatable("the number of rows of X, m")
_MEASURED_AT = translatable("the lambda at which the cost is measured: the model's own if `penalized` is True, else 0")
_POWERS = translatable("the polynomial features of the training inputs, not yet scaled")
_SCALED = translatable("the training inputs' polynomial features, standardised")
_SCALED_NEW = translatable(
    "the powers of the held-out inputs, which are then standardised with the means and standard deviations of the "
    "training inputs' unscaled powers"
)
_MEAN_PREDICTION = translatable("the mean prediction at each test point, taken over the training sets")
_BIAS = translatable("bias²: the squared gap between the mean prediction and y_true, averaged over the test points")
_VARIANCE = translatable(
    "the variance: that of the training sets' predictions at each test point, averaged over the test points"
)


def _of_misses(theta: Array, X: Array, y: Array) -> Steps:
    yield _ROWS, len(y)
    yield translatable("the number of parameters, one for each column of X"), len(theta)
    yield translatable("the prediction for each row: all its features times theta, added up, and no more"), X.dot(theta)
    yield translatable("the miss of each row: its prediction minus its own y"), X.dot(theta) - y
    yield translatable("the weights that are penalised: every entry of theta but the intercept"), theta[1:]
    yield (
        translatable("an array as long as theta, with the weights, and 0 in the intercept's place"),
        np.append(0, theta[1:]),
    )


def of_cost(theta: Array, X: Array, y: Array, lam: float) -> Steps:
    yield from _of_misses(theta, X, y)
    rows, error, weights = len(y), oracle.error(theta, X, y), np.square(theta[1:])
    yield translatable("the square of each row's miss, with the subtraction done first"), np.square(y - X.dot(theta))
    yield translatable("the sum of the squared misses"), 2 * rows * error
    yield translatable("the mean of the squared misses"), 2 * error
    yield translatable("the error: the sum of the squared misses, divided by 2m"), error
    yield translatable("the square of each weight but the intercept"), weights
    yield translatable("the sum of the squared weights, without the intercept"), weights.sum()
    yield translatable("lam times the sum of the squared weights, without the intercept"), lam * weights.sum()
    penalty = translatable("the penalty: lam times the sum of the squared weights but the intercept, divided by 2m")
    yield penalty, oracle.cost(theta, X, y, lam) - error
    yield translatable("the cost: the error plus the penalty, each divided by 2m"), oracle.cost(theta, X, y, lam)


def of_gradient(theta: Array, X: Array, y: Array, lam: float) -> Steps:
    yield from _of_misses(theta, X, y)
    rows, plain, whole = len(y), oracle.gradient(theta, X, y, 0), oracle.gradient(theta, X, y, lam)
    pull = lam * np.append(0, theta[1:])
    yield translatable("a new array of zeros, one for each parameter"), np.zeros(len(theta))
    terms = X * (X.dot(theta) - y)[:, None]
    yield translatable("each row's miss, times that row's value of this feature"), list(terms.T.flat), list(terms.flat)
    yield translatable("a sum for each parameter: over the rows, of the miss times that feature"), plain * rows
    yield translatable("the error's slope for each parameter: the mean of the misses, each times that feature"), plain
    yield translatable("lam times each weight, with 0 in the intercept's place"), pull
    yield translatable("lam times each weight, with no entry for the intercept"), pull[1:]
    yield translatable("the penalty's slope: lam / m times each weight, with 0 in the intercept's place"), pull / rows
    yield (
        translatable("the penalty's slope: lam / m times each weight, with no entry for the intercept"),
        pull[1:] / rows,
    )
    yield translatable("the whole gradient, with one entry for each parameter, the intercept's included"), whole
    yield translatable("the gradient's entries for the weights: the error's slope plus the penalty's"), whole[1:]


def of_train(X: Array, y: Array, lam: float) -> Steps:
    columns = X.shape[1]
    diagonal, products = np.diag(np.minimum(np.arange(columns), 1.0)), np.einsum("ij,ik", X, X)
    yield _ROWS, len(y)
    yield translatable("the number of parameters, one for each column of X"), columns
    yield translatable("a flat starting point with one entry for each column of X"), np.zeros(columns)
    yield translatable("a matrix with ones on the diagonal, apart from the intercept's, and zeros elsewhere"), diagonal
    yield (
        translatable("a matrix with lam on the diagonal, apart from the intercept's, and zeros elsewhere"),
        lam * diagonal,
    )
    yield translatable("the matrix product of each column of X with each column, shape (n, n)"), products
    yield translatable("the product of each column of X with y, shape (n,)"), y.dot(X)
    system = products + lam * diagonal
    yield translatable("the matrix of the normal equations, with the penalty on its diagonal"), system
    inverse = translatable("the whole matrix's inverse from `np.linalg`, or its pseudo-inverse where it has none")
    yield inverse, np.linalg.pinv(system)
    yield translatable("the theta with the lowest cost, as the optimiser or solver finds it"), oracle.train(X, y, lam)


def of_learning_curve(X: Array, y: Array, X_val: Array, y_val: Array, lam: float) -> Steps:
    sizes = range(1, len(y) + 1)
    training, validation = oracle.learning_curve_errors(X, y, X_val, y_val, lam)
    yield _ROWS, len(y)
    yield translatable("the sizes 1 to m, which are the numbers of rows to train on"), np.array(sizes)
    yield translatable("the first i rows of X, at size i"), [X[:size] for size in sizes]
    yield translatable("the first i entries of y, at size i"), [y[:size] for size in sizes]
    models = [oracle.train(X[:size], y[:size], lam) for size in sizes]
    yield translatable("the theta that is trained with lam on just the first i training rows, at size i"), models
    yield translatable("the training error at each size: what `cost` gives, at lam=0, on the rows trained on"), training
    yield (
        translatable("the validation error at each size: what `cost` gives, at lam=0, on the whole validation set"),
        validation,
    )


def of_poly_features(x: Array, degree: int) -> Steps:
    powers = oracle.poly_features(x, degree)
    yield translatable("the number of rows, one for each x"), len(x)
    yield translatable("the number of columns, one for each power from 0 to degree"), degree + 1
    yield translatable("the x that was given, raised to this column's power"), list(powers.T), list(powers.T[1:])
    yield translatable("a table with a row for each x, and a column for each power from 0 to degree"), powers


def of_normalize(X: Array, like: Array | None) -> Steps:
    source = np.asarray(X if like is None else like, float)
    means, spreads = source.mean(axis=0), [source.std(axis=0, ddof=ddof) for ddof in (1, 0)]
    scaled = [oracle.standardised(X, like, ddof) for ddof in (1, 0)]
    yield translatable("the data that sets the scale: `like` if it is given, and otherwise X"), source
    yield translatable("every column but the first of `like` if it is given, and otherwise of X"), source[:, 1:]
    yield translatable("the numbers in X, as floats"), np.asarray(X, float)
    yield translatable("every column of X but the first"), np.asarray(X, float)[:, 1:]
    yield translatable("the mean of each column but the first, taken from `like` if it is given"), means[1:]
    yield translatable("the mean of every column, taken from `like` if it is given"), means
    spread = translatable("the standard deviation of each column but the first, taken from `like` if it is given")
    yield spread, *(each[1:] for each in spreads)
    yield translatable("the standard deviation of every column, taken from `like` if it is given"), *spreads
    columns = translatable("each column of X but the first, minus its mean, and then divided by its standard deviation")
    yield columns, *(each[:, 1:] for each in scaled), *(list(each.T[1:]) for each in scaled)
    yield translatable("all of X, with the first column as it was and the others standardised"), *scaled


def of_lambda_curve(X: Array, y: Array, X_val: Array, y_val: Array, lambdas: Sequence[float], penalized: bool) -> Steps:
    training, validation = oracle.lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)
    yield translatable("each of `lambdas`, in the order given"), list(lambdas)
    model = translatable("the theta that `train` finds for the training set, with the lambda that is being tried")
    yield model, [oracle.train(X, y, lam) for lam in lambdas]
    yield _MEASURED_AT, [lam * bool(penalized) for lam in lambdas]
    yield translatable("each model's cost on the training set, as `cost` measures it"), training
    yield translatable("each model's cost on the validation set, as `cost` measures it"), validation


def of_best_lambda(X: Array, y: Array, X_val: Array, y_val: Array, lambdas: Sequence[float], penalized: bool) -> Steps:
    yield from of_lambda_curve(X, y, X_val, y_val, lambdas, penalized)
    costs = oracle.lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)[1]
    yield translatable("the lowest validation cost"), costs.min()
    so_far = np.minimum.accumulate([np.inf, *costs[:-1]])
    yield translatable("the lowest validation cost of the rounds so far"), so_far, so_far[1:]
    yield translatable("the position of the lowest validation cost"), int(costs.argmin())
    yield translatable("the one lambda whose validation cost is lowest, even in a tie"), lambdas[int(costs.argmin())]


def of_holdout_error(X: Array, y: Array, X_test: Array, y_test: Array, lam: float, penalized: bool) -> Steps:
    yield translatable("the theta that `train` finds for the training set, with `lam`"), oracle.train(X, y, lam)
    yield _MEASURED_AT, lam * bool(penalized)
    error = translatable("the trained model's cost on the test set, as `cost` measures it")
    yield error, oracle.holdout_error(X, y, X_test, y_test, lam, penalized)


def of_diagnose(train_error: float, val_error: float, acceptable: float) -> Steps:
    is_good, has_gap = not (train_error > acceptable or val_error > acceptable), val_error / 2 > train_error
    yield (
        translatable("the larger of the two errors, since neither may be above `acceptable`"),
        max(train_error, val_error),
    )
    yield translatable("the test in the table's first row: that neither error is above `acceptable`"), is_good
    gap = translatable("the test in the table's second row: that the validation error is over twice the training error")
    yield gap, has_gap, has_gap and not is_good
    yield translatable("the test for the table's last row: that neither row above it applies"), not (is_good or has_gap)


def of_decompose(predictions: Array, y_true: Array, y_observed: Array) -> Steps:
    total, bias2, variance, noise = oracle.decompose(predictions, y_true, y_observed)
    yield translatable("the number of training sets"), len(predictions)
    yield translatable("the number of test points"), len(y_true)
    yield _MEAN_PREDICTION, np.mean(predictions, axis=0)
    for meaning, gaps in [
        (translatable("the squared gap between each prediction and its own observation"), predictions - y_observed),
        (
            translatable("the squared gap between each prediction and the mean prediction at its test point"),
            predictions - np.mean(predictions, axis=0),
        ),
        (translatable("the squared gap between each observation and y_true"), y_observed - y_true),
    ]:
        yield meaning, gaps**2, list(gaps.ravel() ** 2), list(gaps.T.ravel() ** 2)
    yield (
        translatable("the squared gap between the mean prediction and y_true, at each test point"),
        np.square(np.mean(predictions, axis=0) - y_true),
    )
    yield (
        translatable("the variance of the training sets' predictions, at each test point"),
        np.var(predictions, axis=0),
    )
    yield translatable("the total: the mean squared gap between each prediction and its own observation"), total
    yield _BIAS, bias2
    yield _VARIANCE, variance
    yield translatable("the noise: the mean squared gap between each observation and y_true"), noise


def _of_fits(fits: list[tuple[Array, Array, int]], x_new: Array) -> Steps:
    """Each fit is of inputs, targets and a degree."""
    powers = [oracle.poly_features(x, degree) for x, _, degree in fits]
    new = [oracle.poly_features(x_new, degree) for _, _, degree in fits]
    scaled = [[oracle.standardised(each, None, ddof) for each in powers] for ddof in (1, 0)]
    yield _POWERS, powers
    yield translatable("the polynomial features of the held-out inputs, not yet scaled"), new
    yield _SCALED, *scaled
    yield _SCALED_NEW, *([oracle.standardised(*pair, ddof) for pair in zip(new, powers)] for ddof in (1, 0))
    models = ([oracle.train(X, y, 0) for X, (_, y, _) in zip(each, fits)] for each in scaled)
    yield translatable("the theta that is trained with lambda 0 on the standardised training features"), *models
    predictions = [oracle.polynomial_predictions(x, y, x_new, degree) for x, y, degree in fits]
    yield translatable("this model's predictions at the held-out inputs"), predictions


def of_bias_variance(
    training_sets: Sequence[tuple[Array, Array]], x_test: Array, y_true: Array, degrees: Sequence[int]
) -> Steps:
    fits = [(x, y, degree) for degree in degrees for x, y in training_sets]
    yield from _of_fits(fits, x_test)
    tables = [np.array([oracle.polynomial_predictions(*pair, x_test, d) for pair in training_sets]) for d in degrees]
    parts = np.array([oracle.decompose(table, y_true, table) for table in tables])
    yield translatable("the predictions of this degree alone, with a row for each training set"), tables
    yield _MEAN_PREDICTION, [table.mean(axis=0) for table in tables]
    yield _BIAS, parts[:, 1]
    yield _VARIANCE, parts[:, 2]


def of_degree_curve(x: Array, y: Array, x_val: Array, y_val: Array, degrees: Sequence[int]) -> Steps:
    yield from _of_fits([(x, y, degree) for degree in degrees], x_val)
    for meaning, inputs, targets in [
        (translatable("each degree's training error: half the mean squared miss, as `cost` gives it at lam=0"), x, y),
        (
            translatable("each degree's validation error: half the mean squared miss on the validation set"),
            x_val,
            y_val,
        ),
    ]:
        misses = [oracle.polynomial_predictions(x, y, inputs, degree) - targets for degree in degrees]
        yield meaning, np.square(misses).mean(axis=1) / 2


def of_best_setting(settings: Sequence[float], val_scores: Array) -> Steps:
    means = np.array([sum(folds) / len(folds) for folds in val_scores])
    is_tied = means.max() - means <= 1e-9
    yield translatable("each setting's mean score over all its folds"), means
    yield translatable("the highest of the settings' mean scores"), means.max()
    so_far = np.maximum.accumulate([-np.inf, *means[:-1]])
    yield translatable("the highest mean score of the rounds so far"), so_far, so_far[1:]
    yield translatable("the test of whether a setting's mean is within 1e-9 of the highest"), is_tied
    yield translatable("a flat array of the positions of the means that tie with the highest"), np.flatnonzero(is_tied)
    yield translatable("the position of the first mean that is within 1e-9 of the highest"), int(is_tied.argmax())
    yield translatable("the first setting whose mean is within 1e-9 of the highest"), settings[int(is_tied.argmax())]
