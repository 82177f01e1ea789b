"""Loops and lists, with least squares by Gram-Schmidt. Only the classifier comes from a library."""

import math
import random
import statistics

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold


def dot(a, b):
    total = 0.0
    for p, q in zip(a, b):
        total += float(p) * float(q)
    return total


def average(values):
    return statistics.fmean(float(v) for v in values)


def cost(theta, X, y, lam):
    total = 0.0
    for i in range(len(X)):
        total += (dot(theta, X[i]) - y[i]) ** 2
    for j in range(1, len(theta)):
        total += lam * theta[j] ** 2
    return float(total / (2 * len(X)))


def gradient(theta, X, y, lam):
    grad = [0.0] * len(theta)
    for j in range(len(theta)):
        for i in range(len(X)):
            grad[j] += (dot(theta, X[i]) - y[i]) * X[i][j]
        if j != 0:
            grad[j] += lam * theta[j]
    return [float(g / len(X)) for g in grad]


def train(X, y, lam):
    n = len(X[0])
    # The penalty is the same as one more row for each weight, with a target of zero.
    columns = [[row[j] for row in X] + [math.sqrt(lam) * (j == k) for k in range(1, n)] for j in range(n)]
    columns.append(list(y) + [0.0] * (n - 1))
    lengths = [math.sqrt(dot(c, c)) for c in columns]
    R = [[0.0] * (n + 1) for _ in range(n)]
    for j in range(n):
        length = math.sqrt(dot(columns[j], columns[j]))
        if length <= 1e-10 * lengths[j]:
            continue  # nothing new in this column, so its weight stays zero
        unit = [float(v) / length for v in columns[j]]
        for k in range(j, n + 1):
            R[j][k] = dot(unit, columns[k])
            columns[k] = [float(v) - R[j][k] * u for v, u in zip(columns[k], unit)]
    theta = [0.0] * n
    for j in reversed(range(n)):
        if R[j][j] != 0:
            theta[j] = (R[j][n] - dot(R[j], theta)) / R[j][j]
    return theta


def learning_curve_errors(X, y, X_val, y_val, lam):
    train_errors, val_errors, rows, targets = [], [], [], []
    for row, target in zip(X, y):
        rows.append(row)
        targets.append(target)
        theta = train(rows, targets, lam)
        train_errors.append(cost(theta, rows, targets, 0))
        val_errors.append(cost(theta, X_val, y_val, 0))
    return train_errors, val_errors


def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    rng = random.Random(None if seed is None else int(seed))
    examples, val_examples = list(zip(X, y)), list(zip(X_val, y_val))
    train_errors, val_errors = [], []
    for size in range(1, len(examples) + 1):
        train_sum = val_sum = 0
        for _ in range(repeats):
            rows, targets = zip(*rng.sample(examples, size))
            val_rows, val_targets = zip(*rng.sample(val_examples, size))
            theta = train(rows, targets, lam)
            train_sum += cost(theta, rows, targets, 0)
            val_sum += cost(theta, val_rows, val_targets, 0)
        train_errors.append(train_sum / repeats)
        val_errors.append(val_sum / repeats)
    return train_errors, val_errors


def poly_features(x, degree):
    return [[float(value) ** p for p in range(degree + 1)] for value in x]


def normalize(X, like=None):
    if like is None:
        like = X
    result = [[float(v) for v in row] for row in X]
    for j in range(1, len(result[0])):
        column = [float(row[j]) for row in like]
        mean, std = average(column), statistics.stdev(column)
        for row in result:
            row[j] = (row[j] - mean) / std
    return result


def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    train_errors, val_errors = [], []
    for lam in lambdas:
        train_errors.append(holdout_error(X, y, X, y, lam, penalized))
        val_errors.append(holdout_error(X, y, X_val, y_val, lam, penalized))
    return train_errors, val_errors


def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    val_errors = lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)[1]
    return float(lambdas[val_errors.index(min(val_errors))])


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    theta = train(X, y, lam)
    if penalized:
        return cost(theta, X_test, y_test, lam)
    else:
        return cost(theta, X_test, y_test, 0)


def diagnose(train_error, val_error, acceptable):
    if train_error <= acceptable >= val_error:
        return "good fit"
    if val_error > train_error + train_error:
        return "high variance"
    return "high bias"


def remedies(diagnosis):
    result = set()
    if diagnosis == "high variance":
        result.add("more examples")
        result.add("fewer features")
        result.add("larger lambda")
    elif diagnosis == "high bias":
        result.add("more features")
        result.add("smaller lambda")
    return result


def decompose(predictions, y_true, y_observed):
    error, bias2, variance, noise = [], [], [], []
    for j in range(len(y_true)):
        mean = average(row[j] for row in predictions)
        bias2.append((mean - y_true[j]) ** 2)
        for d in range(len(predictions)):
            error.append((y_observed[d][j] - predictions[d][j]) ** 2)
            variance.append((predictions[d][j] - mean) ** 2)
            noise.append((y_observed[d][j] - y_true[j]) ** 2)
    return average(error), average(bias2), average(variance), average(noise)


def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    biases, variances = [], []
    for degree in degrees:
        predictions = []
        for x, y in training_sets:
            theta = train(poly_features(x, degree), y, 0)
            predictions.append([dot(theta, row) for row in poly_features(x_test, degree)])
        parts = decompose(predictions, y_true, predictions)
        biases.append(parts[1])
        variances.append(parts[2])
    return biases, variances


def degree_curve_errors(x, y, x_val, y_val, degrees):
    train_errors, val_errors = [], []
    for degree in degrees:
        raw = poly_features(x, degree)
        a, b = lambda_curve_errors(normalize(raw), y, normalize(poly_features(x_val, degree), raw), y_val, [0])
        train_errors.extend(a)
        val_errors.extend(b)
    return train_errors, val_errors


def fold_scores(X, y, cv, C, size=None):
    train_row, val_row = [], []
    for rows, held_out in StratifiedKFold(cv).split(X, y):
        rows = rows[:size]
        Z = (X - np.mean(X[rows], axis=0)) / np.std(X[rows], axis=0)
        guesses = LogisticRegression(C=C, solver="liblinear").fit(Z[rows], y[rows]).predict(Z)
        train_row.append(average(guesses[i] == y[i] for i in rows))
        val_row.append(average(guesses[i] == y[i] for i in held_out))
    return train_row, val_row


def learning_curve_scores(X, y, train_sizes, cv=10):
    rows_in_fold = len(y) - math.ceil(len(y) / cv)
    sizes = [math.floor(fraction * rows_in_fold) for fraction in train_sizes]
    results = [fold_scores(X, y, cv, 1, size) for size in sizes]
    return sizes, [r[0] for r in results], [r[1] for r in results]


def validation_curve_scores(X, y, Cs, cv=10):
    results = [fold_scores(X, y, cv, C) for C in Cs]
    return [r[0] for r in results], [r[1] for r in results]


def best_setting(settings, val_scores):
    means = [average(row) for row in val_scores]
    return [float(settings[i]) for i in range(len(means)) if max(means) - means[i] <= 1e-9][0]
