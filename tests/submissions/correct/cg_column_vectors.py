"""Every vector is a column, as in the lectures. Conjugate gradients from ones; the folds are looped over by hand."""

import numpy as np
from scipy.optimize import fmin_cg
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold


def col(v):
    return np.array(v, dtype=float).reshape(-1, 1)


def cost(theta, X, y, lam):
    theta = col(theta)
    diff = np.dot(X, theta) - col(y)
    J = (np.dot(diff.T, diff) + lam * np.dot(theta[1:].T, theta[1:])) / (2 * X.shape[0])
    return J[0, 0]


def gradient(theta, X, y, lam):
    temp = col(theta)  # col makes a copy
    diff = np.dot(X, temp) - col(y)
    temp[0] = 0
    return (np.dot(X.T, diff) + lam * temp) / X.shape[0]


def train(X, y, lam):
    def f(t):
        return cost(t, X, y, lam)

    def df(t):
        return gradient(t, X, y, lam).flatten()

    theta = np.ones(X.shape[1])
    for _ in range(3):  # it sometimes gives up with "precision loss", so start it again
        theta = fmin_cg(f, theta, fprime=df, gtol=1e-6, maxiter=1000, disp=False)
    return col(theta)


def learning_curve_errors(X, y, X_val, y_val, lam):
    Jtrain, Jcv = [], []
    for i in range(X.shape[0]):
        Xi, yi = X[0 : i + 1, :], y[0 : i + 1]
        theta = train(Xi, yi, lam)
        Jtrain.append(cost(theta, Xi, yi, 0))
        Jcv.append(cost(theta, X_val, y_val, 0))
    return col(Jtrain), col(Jcv)


def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    rs = np.random.RandomState(seed)
    m = X.shape[0]
    data, data_val = np.hstack([X, col(y)]), np.hstack([X_val, col(y_val)])
    Jtrain, Jcv = np.empty((m, repeats)), np.empty((m, repeats))
    for r in range(repeats):
        for i in range(m):
            a, b = rs.permutation(data)[: i + 1], rs.permutation(data_val)[: i + 1]
            theta = train(a[:, :-1], a[:, -1], lam)
            Jtrain[i, r] = cost(theta, a[:, :-1], a[:, -1], 0)
            Jcv[i, r] = cost(theta, b[:, :-1], b[:, -1], 0)
    return Jtrain.mean(axis=1, keepdims=True), Jcv.mean(axis=1, keepdims=True)


def poly_features(x, degree):
    return np.hstack([col(x) ** p for p in range(degree + 1)])


def normalize(X, like=None):
    ref = X if like is None else like
    columns = [col(X[:, 0])]
    for j in range(1, X.shape[1]):
        columns.append((col(X[:, j]) - ref[:, j].mean()) / ref[:, j].std(ddof=1))
    return np.hstack(columns)


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    theta = train(X, y, lam)
    if not penalized:
        lam = 0
    return cost(theta, X_test, y_test, lam)


def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    Jtrain = [holdout_error(X, y, X, y, l, penalized) for l in lambdas]
    Jcv = [holdout_error(X, y, X_val, y_val, l, penalized) for l in lambdas]
    return col(Jtrain), col(Jcv)


def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    return float(min(lambdas, key=lambda l: holdout_error(X, y, X_val, y_val, l, penalized)))


def diagnose(train_error, val_error, acceptable):
    if train_error > acceptable or val_error > acceptable:
        if val_error > train_error * 2:
            return "high variance"
        return "high bias"
    return "good fit"


def remedies(diagnosis):
    todo = set()
    if "variance" in diagnosis:
        todo.update(["more examples", "fewer features", "larger lambda"])
    if "bias" in diagnosis:
        todo.update(["more features", "smaller lambda"])
    return todo


def decompose(predictions, y_true, y_observed):
    H, Y, f = predictions.T, y_observed.T, col(y_true)  # a column for each training set
    h_bar = H.mean(axis=1, keepdims=True)
    return ((Y - H) ** 2).mean(), ((h_bar - f) ** 2).mean(), ((H - h_bar) ** 2).mean(), ((Y - f) ** 2).mean()


def exact_predictions(x, y, x_new, d):
    P = poly_features(x, d)
    theta = np.dot(np.linalg.pinv(normalize(P)), col(y))
    return np.dot(normalize(poly_features(x_new, d), P), theta)


def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    bias2, variance = [], []
    for d in degrees:
        H = np.hstack([exact_predictions(x, y, x_test, d) for x, y in training_sets])
        bias2.append(((H.mean(axis=1) - y_true) ** 2).mean())
        variance.append(H.var(axis=1).mean())
    return col(bias2), col(variance)


def degree_curve_errors(x, y, x_val, y_val, degrees):
    Jtrain = [((exact_predictions(x, y, x, d) - col(y)) ** 2).mean() / 2 for d in degrees]
    Jcv = [((exact_predictions(x, y, x_val, d) - col(y_val)) ** 2).mean() / 2 for d in degrees]
    return col(Jtrain), col(Jcv)


def one_fold(X, y, tr, va, C):
    Z = (X - X[tr].mean(axis=0)) / X[tr].std(axis=0)
    clf = LogisticRegression(C=C, solver="liblinear").fit(Z[tr], y[tr])
    return clf.score(Z[tr], y[tr]), clf.score(Z[va], y[va])


def learning_curve_scores(X, y, train_sizes, cv=10):
    folds = list(StratifiedKFold(n_splits=cv).split(X, y))
    sizes = np.array([int(f * len(folds[0][0])) for f in train_sizes])
    S = np.array([[one_fold(X, y, tr[:n], va, 1.0) for tr, va in folds] for n in sizes])
    return sizes.reshape(-1, 1), S[:, :, 0], S[:, :, 1]


def validation_curve_scores(X, y, Cs, cv=10):
    S = np.array([[one_fold(X, y, tr, va, C) for tr, va in StratifiedKFold(n_splits=cv).split(X, y)] for C in Cs])
    return S[:, :, 0], S[:, :, 1]


def best_setting(settings, val_scores):
    means = np.mean(val_scores, axis=1)
    return col(settings)[np.argmax(np.max(means) - means <= 1e-9), 0]
