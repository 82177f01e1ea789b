"""No SciPy optimiser: gradient descent with momentum, run until the gradient vanishes."""

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

MAX_ITERS = 50_000
TOLERANCE = 1e-10


def hypothesis(theta, X):
    return np.matmul(X, theta)


def mean_squared_error(a, b):
    return np.average(np.subtract(a, b) ** 2)


def cost(theta, X, y, lam):
    return mean_squared_error(hypothesis(theta, X), y) / 2 + lam / (2 * len(y)) * sum(theta[1:] ** 2)


def gradient(theta, X, y, lam):
    grad = np.mean((hypothesis(theta, X) - y)[:, None] * X, axis=0)
    grad[1:] += lam / len(y) * theta[1:]
    return grad


def train(X, y, lam):
    n = X.shape[1]
    # The gradient is A @ theta - b, so A and b are worked out once, outside the loop.
    A = X.T @ X + np.diag([0.0] + [lam] * (n - 1))
    b = X.T @ y
    # Rescaling the parameters lets one learning rate suit them all.
    scale = np.sqrt(np.where(np.diag(A) > 0, np.diag(A), 1))
    A, b = A / np.outer(scale, scale), b / scale
    alpha = 1 / np.linalg.norm(A, 2)
    A, b = alpha * A, alpha * b
    small = TOLERANCE**2 * b.dot(b)
    theta, velocity, run = np.zeros(n), np.zeros(n), 0
    for _ in range(MAX_ITERS):
        push = run / (run + 3) * velocity
        step = A.dot(theta + push) - b
        velocity = push - step
        theta += velocity
        if step.dot(step) <= small:
            break
        run = 0 if step.dot(velocity) > 0 else run + 1  # drop the momentum when going uphill
    return theta / scale


def evaluate(X, y, X_other, y_other, lam, with_penalty=False):
    theta = train(X, y, lam)
    return [cost(theta, A, b, lam if with_penalty else 0) for A, b in [(X, y), (X_other, y_other)]]


def learning_curve_errors(X, y, X_val, y_val, lam):
    history = np.full((len(y), 2), np.nan)
    for size in range(len(y), 0, -1):
        history[size - 1] = evaluate(X[:size], y[:size], X_val, y_val, lam)
    return history[:, 0], history[:, 1]


def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    rng = np.random.default_rng(seed)
    history = np.zeros((repeats, len(y), 2))
    for r in range(repeats):
        # One shuffle for each repeat: its first i rows are a random draw of i rows.
        order, val_order = rng.permutation(len(y)), rng.permutation(len(y_val))
        for i in range(len(y)):
            rows, val_rows = order[: i + 1], val_order[: i + 1]
            history[r, i] = evaluate(X[rows], y[rows], X_val[val_rows], y_val[val_rows], lam)
    return history[..., 0].mean(axis=0), history[..., 1].mean(axis=0)


def poly_features(x, degree):
    return np.cumprod(np.column_stack([np.ones(len(x))] + [x] * degree), axis=1)


def normalize(X, like=None):
    if like is None:
        return normalize(X, like=X)
    result = np.array(X, dtype=np.float64)
    result[:, 1:] -= like[:, 1:].mean(axis=0)
    result[:, 1:] /= np.sqrt(like[:, 1:].var(axis=0, ddof=1))
    return result


def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    history = np.array([evaluate(X, y, X_val, y_val, lam, penalized) for lam in lambdas])
    return history[:, 0], history[:, 1]


def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    figures = lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=penalized)[1]
    return np.float64(lambdas[np.argsort(figures, kind="stable")[0]])


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    return evaluate(X, y, X_test, y_test, lam, penalized)[1]


def diagnose(train_error, val_error, acceptable):
    if all(error <= acceptable for error in (train_error, val_error)):
        return "good fit"
    return "high " + ("bias" if val_error <= 2 * train_error else "variance")


def remedies(diagnosis):
    if diagnosis == "good fit":
        return set()
    if diagnosis == "high bias":
        return {"smaller lambda", "more features"}
    return {"larger lambda", "fewer features", "more examples"}


def decompose(predictions, y_true, y_observed):
    average = predictions.sum(axis=0) / len(predictions)
    return (
        mean_squared_error(y_observed, predictions),
        mean_squared_error(average, y_true),
        mean_squared_error(predictions, average),
        mean_squared_error(y_observed, y_true),
    )


def fit_polynomial(x, y, degree):
    # Descent is too slow on high powers without a penalty.
    mu, sigma = np.mean(x), np.std(x)
    p = np.poly1d(np.polyfit((x - mu) / sigma, y, degree))
    return lambda new: p((new - mu) / sigma)


def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    history = np.zeros((len(degrees), 4))
    for i, degree in enumerate(degrees):
        predictions = np.array([fit_polynomial(x, y, degree)(x_test) for x, y in training_sets])
        history[i] = decompose(predictions, y_true, np.zeros_like(predictions))
    return history[:, 1], history[:, 2]


def degree_curve_errors(x, y, x_val, y_val, degrees):
    models = [fit_polynomial(x, y, degree) for degree in degrees]
    return tuple(np.array([mean_squared_error(f(a), b) / 2 for f in models]) for a, b in [(x, y), (x_val, y_val)])


def run_folds(X, y, cv, settings):
    base = make_pipeline(StandardScaler(), LogisticRegression(solver="liblinear", tol=1e-6))
    scores = np.zeros((2, len(settings), cv))
    for k, (rows, held_out) in enumerate(StratifiedKFold(cv, shuffle=False).split(X, y)):
        for i, (size, C) in enumerate(settings):
            used = rows[:size]
            model = clone(base).set_params(logisticregression__C=C).fit(X[used], y[used])
            scores[:, i, k] = model.score(X[used], y[used]), model.score(X[held_out], y[held_out])
    return scores[0], scores[1]


def learning_curve_scores(X, y, train_sizes, cv=10):
    available = min(len(rows) for rows, _ in StratifiedKFold(cv).split(X, y))
    sizes = (np.asarray(train_sizes) * available).astype(int)
    return (sizes,) + run_folds(X, y, cv, [(size, 1.0) for size in sizes])


def validation_curve_scores(X, y, Cs, cv=10):
    return run_folds(X, y, cv, [(None, C) for C in Cs])


def best_setting(settings, val_scores):
    means = np.average(val_scores, axis=1)
    i = 0
    while means[i] < max(means) - 1e-9:
        i += 1
    return np.float64(settings[i])
