"""Wrong answers, each with exactly one mistake.

A fault's `source` redefines the function named by `question`. Append it to a correct solution that has
`import numpy as np` and the other functions under their contract names. `mistake` is the id that the grader should
name, or None where no id fits. Most sources are a right answer from `RIGHT` with one edit.
"""

from collections import namedtuple

Fault = namedtuple("Fault", "name mistake question source")

_CLASSIFIER = """
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, learning_curve, validation_curve
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
"""

RIGHT = {
    "cost": """
def cost(theta, X, y, lam):
    m = len(y)
    residuals = X @ theta - y
    penalty = lam * np.sum(theta[1:] ** 2)
    return (np.sum(residuals ** 2) + penalty) / (2 * m)
""",
    "gradient": """
def gradient(theta, X, y, lam):
    m = len(y)
    residuals = X @ theta - y
    grad = X.T @ residuals / m
    grad[1:] += lam / m * theta[1:]
    return grad
""",
    "train": """
def train(X, y, lam):
    L = np.eye(X.shape[1])
    L[0, 0] = 0
    return np.linalg.lstsq(X.T @ X + lam * L, X.T @ y, rcond=None)[0]
""",
    "learning_curve_errors": """
def learning_curve_errors(X, y, X_val, y_val, lam):
    m = len(y)
    train_errors, val_errors = [], []
    for i in range(1, m + 1):
        theta = train(X[:i], y[:i], lam)
        train_errors.append(cost(theta, X[:i], y[:i], 0))
        val_errors.append(cost(theta, X_val, y_val, 0))
    return np.array(train_errors), np.array(val_errors)
""",
    "random_learning_curve_errors": """
def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    rng = np.random.default_rng(seed)
    m = len(y)
    train_errors, val_errors = [], []
    for i in range(1, m + 1):
        train_sum = val_sum = 0
        for _ in range(repeats):
            rows = rng.integers(0, m, i)
            val_rows = rng.integers(0, len(y_val), i)
            X_i, y_i = X[rows], y[rows]
            theta = train(X_i, y_i, lam)
            train_sum += cost(theta, X_i, y_i, 0)
            val_sum += cost(theta, X_val[val_rows], y_val[val_rows], 0)
        train_errors.append(train_sum / repeats)
        val_errors.append(val_sum / repeats)
    return np.array(train_errors), np.array(val_errors)
""",
    "poly_features": """
def poly_features(x, degree):
    x = np.asarray(x, dtype=float)
    return np.column_stack([x ** p for p in range(degree + 1)])
""",
    "normalize": """
def normalize(X, like=None):
    if like is None:
        like = X
    mu = like[:, 1:].mean(axis=0)
    sigma = like[:, 1:].std(axis=0, ddof=1)
    out = X.astype(float)
    out[:, 1:] = (X[:, 1:] - mu) / sigma
    return out
""",
    "lambda_curve_errors": """
def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    train_errors, val_errors = np.zeros(len(lambdas)), np.zeros(len(lambdas))
    for i, lam in enumerate(lambdas):
        theta = train(X, y, lam)
        shown = lam if penalized else 0
        train_errors[i] = cost(theta, X, y, shown)
        val_errors[i] = cost(theta, X_val, y_val, shown)
    return train_errors, val_errors
""",
    "best_lambda": """
def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    train_errors, val_errors = lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)
    return float(lambdas[np.argmin(val_errors)])
""",
    "holdout_error": """
def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    theta = train(X, y, lam)
    return cost(theta, X_test, y_test, lam if penalized else 0)
""",
    "diagnose": """
def diagnose(train_error, val_error, acceptable):
    if train_error <= acceptable and val_error <= acceptable:
        return "good fit"
    if val_error > 2 * train_error:
        return "high variance"
    return "high bias"
""",
    "remedies": """
def remedies(diagnosis):
    if diagnosis == "high variance":
        return {"more examples", "fewer features", "larger lambda"}
    if diagnosis == "high bias":
        return {"more features", "smaller lambda"}
    return set()
""",
    "decompose": """
def decompose(predictions, y_true, y_observed):
    error = np.mean((y_observed - predictions) ** 2)
    bias2 = np.mean((predictions.mean(axis=0) - y_true) ** 2)
    variance = np.mean(predictions.var(axis=0))
    noise = np.mean((y_observed - y_true) ** 2)
    return error, bias2, variance, noise
""",
    "bias_variance_by_degree": """
def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    bias2, variance = np.zeros(len(degrees)), np.zeros(len(degrees))
    for i, degree in enumerate(degrees):
        predictions = np.array([np.polyval(np.polyfit(x, y, degree), x_test) for x, y in training_sets])
        bias2[i] = np.mean((predictions.mean(axis=0) - y_true) ** 2)
        variance[i] = np.mean(predictions.var(axis=0))
    return bias2, variance
""",
    "degree_curve_errors": """
def degree_curve_errors(x, y, x_val, y_val, degrees):
    train_errors, val_errors = np.zeros(len(degrees)), np.zeros(len(degrees))
    for i, degree in enumerate(degrees):
        raw, raw_val = poly_features(x, degree), poly_features(x_val, degree)
        X, X_val = normalize(raw), normalize(raw_val, like=raw)
        theta = train(X, y, 0)
        train_errors[i] = cost(theta, X, y, 0)
        val_errors[i] = cost(theta, X_val, y_val, 0)
    return train_errors, val_errors
""",
    "learning_curve_scores": _CLASSIFIER
    + """
def learning_curve_scores(X, y, train_sizes, cv=10):
    model = Pipeline([("scale", StandardScaler()), ("clf", LogisticRegression(solver="liblinear"))])
    sizes, train_scores, val_scores = learning_curve(model, X, y, train_sizes=train_sizes, cv=cv)
    return sizes, train_scores, val_scores
""",
    "validation_curve_scores": _CLASSIFIER
    + """
def validation_curve_scores(X, y, Cs, cv=10):
    model = Pipeline([("scale", StandardScaler()), ("clf", LogisticRegression(solver="liblinear"))])
    train_scores, val_scores = validation_curve(model, X, y, param_name="clf__C", param_range=Cs, cv=cv)
    return train_scores, val_scores
""",
    "best_setting": """
def best_setting(settings, val_scores):
    means = np.mean(val_scores, axis=1)
    return float(settings[np.flatnonzero(means >= means.max() - 1e-9)[0]])
""",
}

FAULTS: list[Fault] = []


def _faults_of(question):
    """Return a function that adds a fault, made by replacing old text with new, pair by pair, in the right answer."""

    def add(slug, mistake, *edits):
        source = RIGHT[question]
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            if old not in source:
                raise ValueError(f"{question} has no {old!r} to replace")
            source = source.replace(old, new)
        FAULTS.append(Fault(f"{question.replace('_', '-')}-{slug}", mistake, question, source))

    return add


def _body(question, *lines):
    """An edit that replaces everything below the function's signature."""
    return RIGHT[question].split("):\n", 1)[1], "".join(f"    {line}\n" for line in lines)


def _before(text, *lines):
    """An edit that puts lines above the statement that starts with `text`, one level deep."""
    return f"\n    {text}", "".join(f"\n    {line}" for line in (*lines, text))


_PENALTY = "np.sum(theta[1:] ** 2)"
_SWAP_LISTS = "np.array(train_errors), np.array(val_errors)", "np.array(val_errors), np.array(train_errors)"
_SWAP_ERRORS = "return train_errors, val_errors", "return val_errors, train_errors"
_NO_SCALER = '("scale", StandardScaler()), ', ""
_SCALE_ALL = _before("model =", "X = StandardScaler().fit_transform(X)")
_BIAS = "(predictions.mean(axis=0) - y_true) ** 2"

add = _faults_of("cost")
add("whole-theta", "intercept-penalized", "theta[1:]", "theta")
add("no-penalty", "penalty-missing", " + penalty", "")
add("slope-only", "penalty-partial", _PENALTY, "theta[1] ** 2")
add("slice-to-m", "penalty-partial", "theta[1:]", "theta[1:m]")
add("penalty-not-halved", "penalty-scale", " + penalty) / (2 * m)", ") / (2 * m) + penalty / m")
add("penalty-not-averaged", "penalty-scale", " + penalty) / (2 * m)", ") / (2 * m) + penalty / 2")
add("penalty-in-each-row", "penalty-scale", "np.sum(residuals ** 2) + penalty", "np.sum(residuals ** 2 + penalty)")
add("weights-summed", "penalty-not-squared", _PENALTY, "np.sum(theta[1:])")
add("sum-then-square", "penalty-not-squared", _PENALTY, "np.sum(theta[1:]) ** 2")
add("over-m", "missing-half", "(2 * m)", "m")
add("over-two", "missing-mean", "(2 * m)", "2")
add("m-plus-one", "wrong-count", "len(y)", "len(y) + 1")
add("m-minus-one", "wrong-count", "len(y)", "len(y) - 1")
add("column-count", "wrong-count", "len(y)", "X.shape[1]")
add("column-theta", "broadcast", "X @ theta", "X @ theta.reshape(-1, 1)")
add("zeroes-alias", "mutates-input", *_before("penalty =", "t = theta", "t[0] = 0"), "theta[1:] ** 2", "t ** 2")
add(
    "published-figures",
    "hard-coded",
    *_body("cost", "if lam == 0:", "    return 303.951526", "return 303.993192"),
)
add("lambda-squared", None, "lam * np.sum(theta[1:] ** 2)", "np.sum((lam * theta[1:]) ** 2)")

_SHRINK = "grad[1:] += lam / m * theta[1:]"
add = _faults_of("gradient")
add("whole-theta", "intercept-penalized", _SHRINK, "grad += lam / m * theta")
add("result-dropped", "penalty-missing", "grad[1:] +=", "grad[1:] +")
add("slope-only", "penalty-partial", "[1:]", "[1]")
add("slice-to-m", "penalty-partial", "[1:]", "[1:m]")
add("penalty-halved", "penalty-scale", "lam / m", "lam / (2 * m)")
add("penalty-not-averaged", "penalty-scale", "lam / m", "lam")
add("halved", "extra-half", "return grad", "return grad / 2")
add("not-averaged", "missing-mean", " / m", "")
add("column-count", "wrong-count", "len(y)", "len(theta)")
add("downhill", "sign-flipped", "return grad", "return -grad")
add("first-entry-zeroed", "intercept-dropped", "return grad", "grad[0] = 0\n    return grad")
add("y-minus-prediction", "sign-flipped", "X @ theta - y", "y - X @ theta")
add("column-y", "broadcast", "- y", "- y.reshape(-1, 1)", "X.T @ residuals", "np.sum(residuals @ X, axis=0)")
add("zeroes-theta", "mutates-input", _SHRINK, "theta[0] = 0\n    grad += lam / m * theta")
add("zeroes-matrix", "mutates-input", _SHRINK, "t = np.asmatrix(theta)\n    t[0, 0] = 0\n    grad += lam / m * t.A1")
add("zeroes-slice", "mutates-input", _SHRINK, "t = theta[:]\n    t[0] = 0\n    grad += lam / m * t")
add(
    "zeros-like-theta",
    "integer-truncation",
    *_before("return", "out = np.zeros_like(theta)", "out[:] = grad"),
    *("return grad", "return out"),
)
add(
    "published-figures",
    "hard-coded",
    *_body("gradient", "return np.array([-15.303016, 598.250744 if lam else 598.167411])"),
)

_SOLVE = "np.linalg.lstsq(X.T @ X + lam * L, X.T @ y, rcond=None)[0]"
add = _faults_of("train")
add("full-identity", "intercept-penalized", "    L[0, 0] = 0\n", "")
add("plain-least-squares", "penalty-missing", *_body("train", "return np.linalg.lstsq(X, y, rcond=None)[0]"))
add("lambda-over-m", "penalty-scale", "lam * L", "lam / len(y) * L")
add(
    "short-descent",
    "not-converged",
    *_body(
        "train",
        "theta = np.zeros(X.shape[1])",
        "for _ in range(100):",
        "    theta = theta - 0.001 * np.ravel(gradient(theta, X, y, lam))",
        "return theta",
    ),
)
add(
    "one-iteration",
    "not-converged",
    *_body(
        "train",
        "from scipy.optimize import minimize",
        'return minimize(cost, np.zeros(X.shape[1]), (X, y, lam), method="CG", options={"maxiter": 1}).x',
    ),
)
add("floor-on-lambda", None, "lam * L", "max(lam, 0.01) * L")
add("solve", "singular-system", _SOLVE, "np.linalg.solve(X.T @ X + lam * L, X.T @ y)")
add("inverse", "singular-system", _SOLVE, "np.linalg.inv(X.T @ X + lam * L) @ X.T @ y")
add("published-figures", "hard-coded", *_body("train", "return np.array([13.0879, 0.36778])"))

add = _faults_of("learning_curve_errors")
add("trains-at-zero", "lambda-ignored", "y[:i], lam)", "y[:i], 0)")
add("trains-at-one", "lambda-ignored", "y[:i], lam)", "y[:i], 1)")
add("both-penalized", "penalty-in-error", ", 0))", ", lam))")
add("training-penalized", "penalty-in-error", "y[:i], 0))", "y[:i], lam))")
add("all-rows", "train-error-on-all-rows", "cost(theta, X[:i], y[:i]", "cost(theta, X, y")
add("first-validation-rows", "validation-subset", "theta, X_val, y_val", "theta, X_val[:i], y_val[:i]")
add(
    "from-zero",
    "sizes-shifted",
    *("range(1, m + 1):", "range(m):"),
    *("theta = train(X[:i], y[:i], lam)", "theta = train(X[:i], y[:i], lam) if i else np.zeros(X.shape[1])"),
    *("cost(theta, X[:i], y[:i], 0)", "cost(theta, X[:i], y[:i], 0) if i else 0.0"),
)
add("from-two", "sizes-shifted", "range(1, m + 1)", "range(2, m + 1)")
add("sliced-one-further", "sizes-shifted", "[:i]", "[:i + 1]")
add("stops-early", "sizes-shifted", "range(1, m + 1)", "range(1, m)")
add("swapped", "curves-swapped", *_SWAP_LISTS)
add("integer-array", "integer-truncation", "_errors)", "_errors, dtype=y.dtype)")
add("as-many-as-validation", None, "m = len(y)", "m = min(len(y), len(y_val))")
add("last-rows", None, "[:i]", "[-i:]")

add = _faults_of("random_learning_curve_errors")
add("trains-at-zero", "lambda-ignored", "y_i, lam)", "y_i, 0)")
add("penalized", "penalty-in-error", ", 0)\n", ", lam)\n")
add("all-rows", "train-error-on-all-rows", "cost(theta, X_i, y_i", "cost(theta, X, y")
add("stops-early", "sizes-shifted", "range(1, m + 1)", "range(1, m)")
add("swapped", "curves-swapped", *_SWAP_LISTS)
add("last-training-row", "row-never-drawn", "integers(0, m, i)", "integers(0, m - 1, i)")
add("last-validation-row", "row-never-drawn", "len(y_val), i)", "len(y_val) - 1, i)")
add("training-range", "row-never-drawn", "len(y_val), i)", "m, i)")
add("training-drawn-twice", "rows-unpaired", "y[rows]", "y[rng.integers(0, m, i)]")
add("validation-drawn-twice", "rows-unpaired", "y_val[val_rows]", "y_val[rng.integers(0, len(y_val), i)]")
add("summed", "not-averaged", " / repeats", "")
add("last-repeat", "not-averaged", " / repeats", "", "+=", "=")
add("seed-ignored", None, "default_rng(seed)", "default_rng()")
add("training-rows-unseeded", None, "rng.integers(0, m, i)", "np.random.randint(0, m, i)")
add("seed-zero-is-no-seed", None, "default_rng(seed)", "default_rng(seed) if seed else np.random.default_rng()")

add = _faults_of("poly_features")
add("one-short", "powers-shifted", "range(degree + 1)", "range(degree)")
add("from-one", "powers-shifted", "x ** p", "x ** (p + 1)")
add("stays-integer", "integer-truncation", ", dtype=float", "")
add("decreasing", None, *_body("poly_features", "return np.vander(np.asarray(x, dtype=float), degree + 1)"))

add = _faults_of("normalize")
add("every-column", "bias-column-scaled", "[:, 1:]", "[:, :]")
add("ones-centred", "bias-column-scaled", "[:, 1:]", "[:, :]", *_before("out =", "sigma[sigma == 0] = 1"))
add("whole-matrix", "wrong-axis", "mean(axis=0)", "mean()", "axis=0, ", "")
add("by-row", "wrong-axis", "axis=0", "axis=1, keepdims=True")
add("variance", "divides-by-variance", ".std(", ".var(")
add("own-statistics", "like-ignored", "like[:, 1:]", "X[:, 1:]")
add("in-place", "mutates-input", "X.astype(float)", "np.asarray(X, dtype=float)")
add("integer-copy", "integer-truncation", "X.astype(float)", "X.copy()")
add("by-range", None, "like[:, 1:].std(axis=0, ddof=1)", "np.ptp(like[:, 1:], axis=0)")

add = _faults_of("lambda_curve_errors")
add("trains-at-zero", "lambda-ignored", "train(X, y, lam)", "train(X, y, 0)")
add("always-penalized", "penalty-in-error", "lam if penalized else 0", "lam")
add("swapped", "curves-swapped", *_SWAP_ERRORS)
add("zeros-like-lambdas", "integer-truncation", "np.zeros(len(lambdas))", "np.zeros_like(lambdas)")
add("sorted", None, "enumerate(lambdas)", "enumerate(sorted(lambdas))")

add = _faults_of("best_lambda")
add("lowest-training", "selected-on-training", "argmin(val_errors)", "argmin(train_errors)")
add("flag-not-passed", "penalty-in-error", "lambdas, penalized)", "lambdas)")
add("published-figures", "hard-coded", *_body("best_lambda", "return 0.3"))
add("index", "index-returned", "lambdas[np.argmin(val_errors)]", "np.argmin(val_errors)")
add("sentinel", None, "np.argmin(val_errors)", "np.argmin(np.minimum(val_errors, 100))")
add("last-tie", None, "np.argmin(val_errors)", "-1 - np.argmin(np.ravel(val_errors)[::-1])")

add = _faults_of("holdout_error")
add("refitted", "fitted-on-test", "train(X, y, lam)", "train(X_test, y_test, lam)")
add("trains-at-zero", "lambda-ignored", "train(X, y, lam)", "train(X, y, 0)")
add("always-penalized", "penalty-in-error", "lam if penalized else 0", "lam")
add("published-figures", "hard-coded", *_body("holdout_error", "return 8.5822 if penalized else 3.8599"))

add = _faults_of("diagnose")
add("strictly-below", None, "<=", "<")
add("twice-is-variance", None, "val_error > 2", "val_error >= 2")
add("validation-only", None, "train_error <= acceptable and ", "")

add = _faults_of("remedies")
add("examples-for-bias", None, '{"more features",', '{"more examples", "more features",')

add = _faults_of("decompose")
add("signed-bias", "bias-not-squared", _BIAS, "predictions.mean(axis=0) - y_true")
add("absolute-bias", "bias-not-squared", _BIAS, "np.abs(predictions.mean(axis=0) - y_true)")
add("against-observed", "bias-against-observed", "axis=0) - y_true", "axis=0) - y_observed")
add("against-mean-observed", "bias-against-observed", "axis=0) - y_true", "axis=0) - y_observed.mean(axis=0)")
add("ddof-one", "sample-variance", "var(axis=0)", "var(axis=0, ddof=1)")
add("across-points", "wrong-axis", "var(axis=0)", "var(axis=1)")
add("error-is-the-sum", None, "return error,", "return bias2 + variance + noise,")

add = _faults_of("bias_variance_by_degree")
add("absolute-bias", "bias-not-squared", _BIAS, "np.abs(predictions.mean(axis=0) - y_true)")
add("ddof-one", "sample-variance", "var(axis=0)", "var(axis=0, ddof=1)")
add("one-too-high", "powers-shifted", "y, degree)", "y, degree + 1)")

add = _faults_of("degree_curve_errors")
add("one-too-high", "powers-shifted", ", degree)", ", degree + 1)")
add("scaled-by-itself", "like-ignored", ", like=raw", "")
add("swapped", "curves-swapped", *_SWAP_ERRORS)
add("zeros-like-degrees", "integer-truncation", "np.zeros(len(degrees))", "np.zeros_like(degrees)")

add = _faults_of("learning_curve_scores")
add("scaled-first", "scaler-leak", *_NO_SCALER, *_SCALE_ALL)
add("raw-features", "not-scaled", *_NO_SCALER)
add("scaled-to-a-range", "not-scaled", "StandardScaler()", "MinMaxScaler()")
add("regression", "not-accuracy", 'LogisticRegression(solver="liblinear")', "LinearRegression()")
add("swapped", "curves-swapped", "return sizes, train_scores, val_scores", "return sizes, val_scores, train_scores")

add = _faults_of("validation_curve_scores")
add("scaled-first", "scaler-leak", *_NO_SCALER, *_SCALE_ALL)
add("raw-features", "not-scaled", *_NO_SCALER)
add("scaled-to-a-range", "not-scaled", "StandardScaler()", "MinMaxScaler()")
add("swapped", "curves-swapped", "return train_scores, val_scores", "return val_scores, train_scores")
add("lambdas", "c-inverted", "param_range=Cs", "param_range=1 / np.array(Cs)")
add("log-loss", "not-accuracy", "cv=cv", 'cv=cv, scoring="neg_log_loss"')
add("not-stratified", None, "cv=cv", "cv=KFold(cv)")

add = _faults_of("best_setting")
add("published-figures", "hard-coded", *_body("best_setting", "return 327 if len(settings) == 10 else 0.1"))
add(
    "smallest-tie",
    None,
    "settings[np.flatnonzero(means >= means.max() - 1e-9)[0]]",
    "min(np.array(settings)[means >= means.max() - 1e-9])",
)
add("index", "index-returned", "float(settings[", "int(", "[0]])", "[0])")
add("no-tolerance", None, " - 1e-9", "")
