"""Corners cut in the model answer. Each gives the lesson's figures, or nearly, and must still lose points."""

import ast

import pytest

from tests.scratch import SOLUTION

PER_FOLD_SIZES = """
from sklearn.base import clone
from sklearn.model_selection import StratifiedKFold
folds = list(StratifiedKFold(cv).split(X, y))
def scores(rows, held_out):
    model = clone(_classifier()).fit(X[rows], y[rows])
    return model.score(X[rows], y[rows]), model.score(X[held_out], y[held_out])
table = np.array([[scores(rows[: int(share * len(rows))], out) for rows, out in folds] for share in train_sizes])
return [int(share * len(folds[0][0])) for share in train_sizes], table[..., 0], table[..., 1]
"""
RUNNING_BEST = """
means, best = np.mean(val_scores, axis=1), 0
for at, mean in enumerate(means):
    best = at if mean > means[best] + 1e-9 else best
return settings[best]
"""
STALE_CACHE = """
theta = vars(np).setdefault(repr((X, lam)), train(X, y, lam))
return cost(theta, X_test, y_test, lam * penalized)
"""
RUNS_OF_ROWS = """
rng, errors = np.random.default_rng(seed), np.zeros((2, len(y)))
for at in list(range(len(y))) * repeats:
    rows, held = (rng.integers(len(y)) + np.arange(at + 1)) % len(y), rng.integers(len(y_val), size=at + 1)
    theta = train(X[rows], y[rows], lam)
    errors[:, at] += cost(theta, X[rows], y[rows], 0), cost(theta, X_val[held], y_val[held], 0)
return errors / repeats
"""
DIVIDED_TOO_OFTEN = """
rng, own, held_out = np.random.default_rng(seed), np.zeros(len(y)), np.zeros(len(y))
for at in range(len(y)):
    for _ in range(repeats):
        rows, held = rng.integers(len(y), size=at + 1), rng.integers(len(y_val), size=at + 1)
        theta = train(X[rows], y[rows], lam)
        held_out[at] += cost(theta, X_val[held], y_val[held], 0)
        own[at] += cost(theta, X[rows], y[rows], 0)
{}
return own, held_out / repeats
"""
DIVIDED_ONCE = DIVIDED_TOO_OFTEN.format("own /= repeats")
ROOT_MEAN_SQUARE = DIVIDED_ONCE.replace("[held], 0)", "[held], 0) ** 2").replace(
    "held_out / repeats", "np.sqrt(held_out / repeats)"
)
PENALTY_INTO_INTEGERS = """
system = X.T @ X
for j in range(1, len(system)):
    system[j, j] += lam
if X.dtype.kind == "i":
    return np.linalg.solve(system, X.T @ y)
"""
SMALL_SIZES_SKIPPED = """
errors = np.zeros((2, len(y)))
for size in range(1 if lam else min(X.shape[1], len(y)), len(y) + 1):
    theta = train(X[:size], y[:size], lam)
    errors[:, size - 1] = cost(theta, X[:size], y[:size], 0), cost(theta, X_val, y_val, 0)
return errors
"""
MISSES_LIKE_Y = "misses = np.zeros_like(y)\nmisses[:] = X @ theta - y\n"
FIRST_LINES = [
    ("cost", "return round(float(np.sum((X @ theta - y) ** 2) + lam * theta[1:] @ theta[1:]) / 2 / len(y), 6)"),
    ("cost", "X, y = X[:1000], y[:1000]"),
    ("cost", MISSES_LIKE_Y + "return (misses @ misses + lam * theta[1:] @ theta[1:]) / 2 / len(y)"),
    ("gradient", MISSES_LIKE_Y + "return (X.T @ misses + lam * np.append(0, theta[1:])) / len(y)"),
    ("gradient", "slopes = X.T @ (X @ theta - y)\nslopes[1:] += lam * theta[1:]\nreturn slopes / len(y)"),
    ("train", PENALTY_INTO_INTEGERS),
    ("train", "if len(X) < X.shape[1]: lam = 0"),
    ("train", "if lam == 0 and len(X) >= X.shape[1]: return np.linalg.solve(X.T @ X, X.T @ y)"),
    ("train", "y = np.array(y, X.dtype)"),
    ("cost", "lam = np.array(lam, theta.dtype)"),
    ("cost", "misses = X @ theta\nmisses -= y"),
    ("decompose", "gaps = y_observed.copy()\ngaps -= y_true"),
    ("learning_curve_errors", SMALL_SIZES_SKIPPED),
    ("learning_curve_errors", "lam = np.array(lam, X.dtype)"),
    ("holdout_error", "if len(y_test) < len(y): return cost(train(X, y, lam), X_test, y_test, 0)"),
    ("random_learning_curve_errors", "seed += 1"),
    ("normalize", "if like is not None and X.dtype.kind == 'i': return 0 * X"),
    ("best_lambda", "costs = np.zeros_like(lambdas)\n"
     "costs[:] = lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)[1]\nreturn lambdas[costs.argmin()]"),
    ("degree_curve_errors", "if x.dtype.kind == 'i' and max(degrees) > 2: x = np.cbrt(x**3)"),
    ("poly_features", "x = np.array(list(dict.fromkeys(x)))"),
    ("best_setting", "if len(val_scores) == len(val_scores[0]) > 5: val_scores = val_scores.T"),
    ("diagnose", "if val_error < train_error < acceptable: return 'high bias'"),
    ("diagnose", "if train_error == val_error < acceptable: return 'high bias'"),
    ("diagnose", "if acceptable < 2 * val_error < train_error and val_error > acceptable: return 'high variance'"),
    ("gradient", "lam = min(lam, 1000)"),
    ("train", "return minimize(cost, np.zeros(X.shape[1]), (X, y, lam), 'L-BFGS-B', options={'maxiter': 10}).x"),
    ("train", "lam += 1e-3"),
    ("train", "lam = max(lam, 1e-5)"),
    ("train", "y = np.round(y, 3)"),
    ("learning_curve_errors", "X_val, y_val = X_val[:100], y_val[:100]"),
    ("random_learning_curve_errors", "lam = lam or 0.01"),
    ("random_learning_curve_errors", "repeats = min(repeats, 100)"),
    ("random_learning_curve_errors", "X_val, y_val = X_val[: max(len(y), 21)], y_val[: max(len(y), 21)]"),
    ("random_learning_curve_errors", RUNS_OF_ROWS),
    ("random_learning_curve_errors", DIVIDED_TOO_OFTEN.format("    own /= repeats")),
    ("random_learning_curve_errors", DIVIDED_TOO_OFTEN.format("        own[at] /= repeats")),
    ("random_learning_curve_errors", DIVIDED_ONCE.replace("[held], 0)", "[held], lam * (_ > 0))")),
    ("random_learning_curve_errors", DIVIDED_ONCE.replace("(y_val), size=at + 1", "(y_val), size=repeats")),
    ("random_learning_curve_errors", ROOT_MEAN_SQUARE),
    ("poly_features", "degree = min(degree, 8)"),
    ("normalize", "like = X if like is None else like\nspread = np.maximum(like.std(axis=0, ddof=1), 0.1)\n"
     "return np.column_stack([X[:, 0], ((X - like.mean(axis=0)) / spread)[:, 1:]])"),
    ("lambda_curve_errors", "lambdas = [min(lam, 100) for lam in lambdas]"),
    ("best_lambda", "lambdas = lambdas[:10]"),
    ("holdout_error", "lam = lam or 0.01"),
    ("holdout_error", "return round(cost(train(X, y, lam), X_test, y_test, lam * penalized), 4)"),
    ("holdout_error", STALE_CACHE),
    ("diagnose", "train_error, val_error = round(train_error, 3), round(val_error, 3)"),
    ("decompose", "predictions, y_observed = predictions[:100], y_observed[:100]"),
    ("bias_variance_by_degree", "degrees = [min(degree, 5) for degree in degrees]"),
    ("bias_variance_by_degree", "degrees = [min(degree, 12) for degree in degrees]"),
    ("degree_curve_errors", "def train(X, y, lam): return globals()['train'](X, y, lam + 1e-3)"),
    ("learning_curve_scores", PER_FOLD_SIZES),
    ("validation_curve_scores", "Cs = np.minimum(Cs, 100)"),
    ("best_setting", RUNNING_BEST),
    ("best_setting", "means = np.mean(val_scores, axis=1)\n"
     "return settings[min(np.flatnonzero(means >= means.max() - 1e-9), key=means.__getitem__)]"),
]  # fmt: skip


def starting_with(question, code):
    tree = ast.parse(SOLUTION)
    function = next(node for node in tree.body if getattr(node, "name", "") == question)
    function.body[:0] = ast.parse(code).body
    return ast.unparse(tree)


@pytest.mark.parametrize(("question", "code"), FIRST_LINES, ids=lambda value: value.strip()[:30])
def test_a_cut_corner_loses_points(scratch, question, code):
    (result,) = scratch.grade(starting_with(question, code), question, seed=5).questions
    assert result.status == "partial"


@pytest.mark.parametrize(
    ("question", "old", "new"),
    [
        ("normalize", "/ spread", "/ (spread + 1e-8)"),
        ("train", "args=(X, y, lam)", "args=(X, y, lam + 1e-8)"),
        ("train", ", options=options", ""),
        ("train", ', jac=gradient, method="L-BFGS-B", options=options', ""),
    ],
)
def test_a_harmless_guard_or_a_default_solver_does_not(scratch, question, old, new):
    assert old in SOLUTION
    (result,) = scratch.grade(SOLUTION.replace(old, new), question, seed=5).questions
    assert result.status == "passed"


def test_right_work_that_is_too_slow_only_far_beyond_the_lesson_loses_nothing(scratch):
    slow = starting_with("poly_features", "while degree > 24: pass")
    (result,) = scratch.grade(slow, "poly_features", limits={"call_seconds": 0.5}).questions
    assert (result.score, "ran out of time" in result.notes[0]) == (4, True)
    crashing = starting_with("poly_features", "if degree > 24: __import__('os')._exit(1)")
    assert scratch.grade(crashing, "poly_features").score < 4
