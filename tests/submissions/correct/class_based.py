"""The work is done by classes; the exercise's names are thin wrappers, static methods and a bound method."""

import random
from dataclasses import dataclass
from enum import Enum

import numpy as np
from scipy.optimize import least_squares
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler


@dataclass(frozen=True)
class Dataset:
    X: np.ndarray
    y: np.ndarray

    def __len__(self):
        return len(self.y)

    def __getitem__(self, rows):
        return Dataset(self.X[rows], self.y[rows])

    def bootstrap(self, size, rng):
        return self[rng.choices(range(len(self)), k=size)]


class RidgeModel:
    def __init__(self, lam, theta=None):
        self.lam = lam
        self.theta = theta

    def cost(self, data, penalized=True):
        total = np.sum((data.X @ self.theta - data.y) ** 2)
        if penalized:
            total = total + self.lam * np.sum(self.theta[1:] ** 2)
        return total / (2 * len(data))

    def gradient(self, data):
        shrunk = np.concatenate(([0.0], self.theta[1:]))
        return (data.X.T @ (data.X @ self.theta - data.y) + self.lam * shrunk) / len(data)

    def fit(self, data):
        n = data.X.shape[1]
        A = np.vstack([data.X, np.sqrt(self.lam) * np.eye(n)[1:]])
        b = np.append(data.y, np.zeros(n - 1))
        stop = {"ftol": 1e-12, "xtol": 1e-12, "gtol": 1e-12}
        self.theta = least_squares(lambda t: A @ t - b, np.ones(n), lambda t: A, method="dogbox", **stop).x
        return self


class Experiment:
    def __init__(self):
        self.log = []

    def run(self, training, held_out, lam, penalized=False):
        model = RidgeModel(lam).fit(training)
        self.log.append((model.cost(training, penalized), model.cost(held_out, penalized)))

    @property
    def curves(self):
        return tuple(np.array(column) for column in zip(*self.log))


class Features:
    @staticmethod
    def powers(x, degree):
        return np.array([np.asarray(x, dtype=float) ** p for p in range(degree + 1)]).T

    @staticmethod
    def standardise(X, like=None):
        reference = X if like is None else like
        out = X * 1.0
        for column, source in zip(out.T[1:], reference.T[1:]):
            column[:] = (column - source.mean()) / source.std()
        return out

    @classmethod
    def pair(cls, x, other, degree):
        raw = cls.powers(x, degree)
        return cls.standardise(raw), cls.standardise(cls.powers(other, degree), raw)


class Diagnosis(Enum):
    GOOD = "good fit"
    BIAS = "high bias"
    VARIANCE = "high variance"


class Advisor:
    table = {
        Diagnosis.GOOD: (),
        Diagnosis.BIAS: ("more features", "smaller lambda"),
        Diagnosis.VARIANCE: ("more examples", "fewer features", "larger lambda"),
    }

    def advise(self, diagnosis):
        return set(self.table[Diagnosis(diagnosis)])


class CrossValidator:
    def __init__(self, X, y, cv):
        data = Dataset(X, y)
        self.folds = [(data[a], data[b]) for a, b in StratifiedKFold(n_splits=cv).split(X, y)]

    def scores(self, C=1.0, size=None):
        for training, held_out in self.folds:
            used = training[:size]
            scaler = StandardScaler()
            model = LogisticRegression(C=C, max_iter=500).fit(scaler.fit_transform(used.X), used.y)
            yield [model.score(scaler.transform(part.X), part.y) for part in (used, held_out)]


poly_features = Features.powers
normalize = Features.standardise
remedies = Advisor().advise


def cost(theta, X, y, lam):
    return RidgeModel(lam, theta).cost(Dataset(X, y))


def gradient(theta, X, y, lam):
    return RidgeModel(lam, theta).gradient(Dataset(X, y))


def train(X, y, lam):
    return RidgeModel(lam).fit(Dataset(X, y)).theta


def learning_curve_errors(X, y, X_val, y_val, lam):
    experiment = Experiment()
    for i in range(len(y)):
        experiment.run(Dataset(X, y)[: i + 1], Dataset(X_val, y_val), lam)
    return experiment.curves


def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    rng = random.Random(seed if seed is None else int(seed))
    experiment = Experiment()
    for size in range(1, len(y) + 1):
        for _ in range(repeats):
            experiment.run(Dataset(X, y).bootstrap(size, rng), Dataset(X_val, y_val).bootstrap(size, rng), lam)
    return tuple(curve.reshape(len(y), repeats).mean(axis=1) for curve in experiment.curves)


def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    experiment = Experiment()
    for lam in lambdas:
        experiment.run(Dataset(X, y), Dataset(X_val, y_val), lam, penalized)
    return experiment.curves


def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    models = [RidgeModel(float(lam)).fit(Dataset(X, y)) for lam in lambdas]
    return sorted(models, key=lambda model: model.cost(Dataset(X_val, y_val), penalized))[0].lam


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    return RidgeModel(lam).fit(Dataset(X, y)).cost(Dataset(X_test, y_test), penalized)


def diagnose(train_error, val_error, acceptable):
    if max(train_error, val_error) <= acceptable:
        return Diagnosis.GOOD.value
    return (Diagnosis.VARIANCE if val_error > 2 * train_error else Diagnosis.BIAS).value


def decompose(predictions, y_true, y_observed):
    error = np.square(y_observed - predictions).mean(axis=0)
    bias2 = np.square((predictions - y_true).mean(axis=0))
    noise = np.square(y_observed - y_true).mean(axis=0)
    return tuple(term.mean().item() for term in (error, bias2, predictions.var(axis=0), noise))


def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    predictions = np.zeros((len(degrees), len(training_sets), len(x_test)))
    for k, (x, y) in enumerate(training_sets):
        for i, degree in enumerate(degrees):
            X, X_test = Features.pair(x, x_test, degree)
            predictions[i, k] = X_test @ RidgeModel(0).fit(Dataset(X, y)).theta
    _, bias2, variance, _ = np.transpose([decompose(p, y_true, p) for p in predictions])
    return bias2, variance


def degree_curve_errors(x, y, x_val, y_val, degrees):
    experiment = Experiment()
    for degree in degrees:
        X, X_val = Features.pair(x, x_val, degree)
        experiment.run(Dataset(X, y), Dataset(X_val, y_val), 0)
    return experiment.curves


def learning_curve_scores(X, y, train_sizes, cv=10):
    validator = CrossValidator(X, y, cv)
    sizes = [int(len(validator.folds[0][0]) * fraction) for fraction in train_sizes]
    scores = np.array([list(validator.scores(size=size)) for size in sizes])
    return np.array(sizes), scores[..., 0], scores[..., 1]


def validation_curve_scores(X, y, Cs, cv=10):
    validator = CrossValidator(X, y, cv)
    scores = np.array([list(validator.scores(C=C)) for C in Cs])
    return scores[..., 0], scores[..., 1]


def best_setting(settings, val_scores):
    means = np.mean(val_scores, axis=-1)
    return float(settings[np.argwhere(abs(means - means.max()) <= 1e-9).min()])
