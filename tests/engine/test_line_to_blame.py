"""Where a change to a right line would make up for the slip, the feedback still leads to the line that has it."""

from textwrap import indent

import pytest

from grader.report.wording import findings
from tests.scratch import IMPORT, QUESTIONS, SOLUTION

COST = """weights = theta[1:]
misses = X @ theta - y
squares = misses**2
total = sum([float(each) for each in squares])
return (total + lam * np.sum(weights**2)) / (2 * len(y))"""
RIDGE = """from sklearn.linear_model import Lasso, LinearRegression, Ridge
if lam == 0:
    model = LinearRegression()
else:
    model = Ridge(alpha=lam, solver="svd")
model.fit(X[:, 1:], y)
return np.append(model.intercept_, model.coef_)"""
POWERS = """from sklearn.preprocessing import PolynomialFeatures
column = np.reshape(x, (-1, 1)).astype(float)
return PolynomialFeatures(degree).fit_transform(column)"""
SCALING = """source = X if like is None else like
scaled = [(X[:, j] - source[:, j].mean()) / source[:, j].std() for j in range(1, X.shape[1])]
return np.column_stack([X[:, 0]] + scaled)"""
WRITTEN_BACK = """Z, source = X.astype(float), X if like is None else like
columns = Z[:, 1:]
Z[:, 1:] = (columns - source[:, 1:].mean(axis=0)) / source[:, 1:].std(axis=0)
return Z"""
DRAWS = """rng, curves = np.random.default_rng(seed), []
for size in range(1, len(y) + 1):
    pairs = []
    for _ in range(repeats):
        rows, held = rng.choice(len(y), size), rng.choice(len(y_val), size)
        theta = train(X[rows], y[rows], lam)
        own = cost(theta, X[rows], y[rows], 0)
        pairs.append([own, cost(theta, X_val[held], y_val[held], 0)])
    curves.append([np.mean([each[0] for each in pairs]), np.mean([each[1] for each in pairs])])
return np.array(curves).T"""
TIES = """means = val_scores.mean(axis=1)
tied = [setting for setting, mean in zip(settings, means) if abs(mean - means.max()) <= 1e-9]
return tied[0]"""
TABLE = """if all([error <= acceptable for error in (train_error, val_error)]):
    return "good fit"
return "high variance" if val_error > 2 * train_error else "high bias\""""
STACKED = """rows = np.vstack([X, np.sqrt(lam) * np.eye(X.shape[1])[1:]])
targets = np.concatenate([y, np.zeros(X.shape[1] - 1)])
return np.linalg.lstsq(rows, targets, rcond=None)[0]"""
SEARCH = """means = np.zeros(len(settings))
for i in range(len(settings)):
    means[i] = np.mean(val_scores[i])
for i in range(len(settings)):
    if means[i] >= means.max() - 1e-9:
        return settings[i]"""
SOLVER = """start = np.zeros(X.shape[1])
return minimize(cost, start, args=(X, y, lam), jac=gradient, method="L-BFGS-B", options={"ftol": 1e-12}).x"""
SLOPES = """slopes = X.T @ (X @ theta - y)
for j, weight in enumerate(theta[1:], 1):
    slopes[j] += lam * weight
return slopes / len(y)"""
RISING = """powers = np.ones((len(x), degree + 1))
for p in range(1, degree + 1):
    powers[:, p] = powers[:, p - 1] * x
return powers"""
LOWEST = """costs = lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)[1]
best = 0
for i in range(1, len(lambdas)):
    if costs[i] < costs[best]:
        best = i
return lambdas[best]"""
SHRUNK = """slopes = X.T @ (X @ theta - y) / len(y)
slopes[1:] = slopes[1:] + lam * theta[1:] / len(y)
return slopes"""
SUMMED = """misses = X @ theta - y
return (np.sum(misses**2) + lam * np.sum(theta[1:] ** 2)) / (2 * len(y))"""
RESET = """for i in range(len(y)):
    misses = np.zeros(len(y))
    misses[i] = X[i] @ theta - y[i]
return (misses @ misses + lam * theta[1:] @ theta[1:]) / (2 * len(y))"""
GUARDED = """slopes = X.T @ (X @ theta - y)
for j in range(len(theta)):
    if j >= 1:
        slopes[j] += lam * theta[j]
return slopes / len(y)"""
CURVE = """own = np.zeros(len(y))
held = np.zeros(len(y))
for i in range(len(y)):
    size = i + 1
    theta = train(X[:size], y[:size], lam)
    own[i] = cost(theta, X[:size], y[:size], 0)
    held[i] = cost(theta, X_val, y_val, 0)
return own, held"""
STORES = """own, held = np.zeros(len(y)), np.zeros(len(y))
for i in range(1, len(y) + 1):
    theta = train(X[:i], y[:i], lam)
    error = cost(theta, X[:i], y[:i], 0)
    own[i - 1] = error
    held[i - 1] = cost(theta, X_val, y_val, 0)
return own, held"""
CURES = """if diagnosis == "high variance":
    return {"more examples", "fewer features", "larger lambda"}
return {"more features", "smaller lambda"} if diagnosis == "high bias" else set()"""


def told(scratch, question, body, helpers=""):
    others = SOLUTION.replace(f"def {question}(", "def unused(")
    source = f"{IMPORT}{QUESTIONS[question].def_line}\n{indent(body, '    ')}\n{helpers}\n{others}"
    return findings(scratch.grade(source, question).questions[0])[0]


@pytest.mark.parametrize(
    ("question", "body", "right", "wrong", "words"),
    [
        ("cost", COST, "weights**2", "weights[1:]**2", "leaves out the first entry"),
        ("cost", COST, "in squares]", "in squares**2]", "has no place in this step"),
        ("cost", COST, "[float(each) for each in squares]", "{float(each) for each in squares}", "make a set"),
        ("train", RIDGE, "alpha=lam, solver", "solver", "is not given `lam`"),
        ("train", RIDGE, 'Ridge(alpha=lam, solver="svd")', "Lasso(alpha=lam, tol=1e-9)", "`Lasso`"),
        ("poly_features", POWERS, "(float)", "(int)", "drops every fraction"),
        ("poly_features", POWERS, "fit_transform", "fit", "is the wrong function"),
        ("normalize", SCALING, "[X[:, 0]] +", "X[:, 0] +", "joins nothing"),
        ("random_learning_curve_errors", DRAWS, "y_val[held]", "y[rows]", "taken from the wrong data"),
        ("random_learning_curve_errors", DRAWS, "[each[1] for each in pairs]", "pairs[1]", "one whole item"),
        ("train", SOLVER, "(cost,", '("cost",', "because of its quotation marks"),
        ("train", SOLVER, "1e-12", '"1e-12"', "because of its quotation marks"),
        ("train", SOLVER, "(X, y, lam)", "([X, y], lam)", "this line passes 2"),
        ("gradient", SLOPES, "slopes[j] +=", "weight +=", "only gives the loop's variable"),
        (
            "holdout_error",
            "theta = train(X, y, lam)\nreturn cost(theta, X_test, y_test, lam * penalized)",
            "train(X, y, lam)",
            "train",
            "does not call it",
        ),
        ("best_setting", SEARCH, "mean(val_scores[i])", "mean(val_scores)", "is used whole"),
        ("learning_curve_errors", CURVE, "held = np.zeros(len(y))", "held = own[:]", "shares its numbers with `own`"),
        ("learning_curve_errors", CURVE, "held = np.zeros", "own = np.zeros", "which is the wrong variable"),
        ("learning_curve_errors", CURVE, "i + 1", "len(y) - i", "the sizes 1 to m"),
        (
            "learning_curve_errors",
            CURVE,
            ", lam)",
            ", lam if len(y) > 99 else 5)",
            "should not depend on that condition",
        ),
        ("train", RIDGE, "X[:, 1:]", "X[:, 1]", "picks one item"),
        ("diagnose", TABLE, "val_error > 2 * train_error", "train_error > 2 * val_error", "changed places"),
        ("learning_curve_errors", CURVE, "i + 1", "i + 2", "`i + 2` is off by one"),
        ("learning_curve_errors", CURVE, "y_val, 0)", "y_val, 0) * len(y_val) / size", "does too much"),
        ("train", SOLVER, "options=", "tol=", "the name before the `=`"),
        ("cost", COST, "X @ theta", "np.sum(X * theta)", "with no `axis`"),
        ("learning_curve_errors", CURVE, "held = np.zeros(len(y))", "held = np.full(len(y), 0)", "is an integer"),
        ("cost", COST, "X @ theta", "X[0] @ theta", "is only a part"),
        ("train", STACKED, "np.concatenate([y, np.zeros(X.shape[1] - 1)])", "np.r_(y, 0)", "takes square brackets"),
        ("train", STACKED, "lstsq(rows, targets, rcond=None)[0]", "solve(rows, targets)", "needs a square matrix"),
        ("learning_curve_errors", STORES, "own[i - 1] = error", "error = own[i - 1]", "the wrong way round"),
        ("learning_curve_errors", STORES, "own[i - 1]", "own[i - i]", "is the wrong value"),
        ("remedies", CURES, '"high variance"', '"high varience"', "spell it exactly"),
        ("cost", COST, "np.sum(weights", "np.max(weights", "is the wrong function"),
        ("normalize", SCALING, "j] - source", "j] * source", "wrong sign or operator"),
        ("gradient", SLOPES, "+=", "-=", "lam * weight` has the wrong sign"),
        ("normalize", WRITTEN_BACK, "Z[:, 1:] = (", "columns = (", "which is the wrong variable"),
        ("poly_features", RISING, "p - 1", "p - i", "the digit that looks like it"),
        ("best_lambda", LOWEST, "best = i", "best = 1", "not the right number"),
        ("gradient", SHRUNK, "slopes[1:] =", "slopes =", "changes the whole of `slopes`"),
        ("cost", SUMMED, "np.sum(misses**2)", "np.sum(misses)", "lacks a power"),
        ("train", SOLVER, "1e-12", "1-12", "'ftol': 1 - 12"),
        ("cost", SUMMED, "theta[1:]", "theta[:2]", "takes the wrong part"),
        ("gradient", GUARDED, "if j >", "if theta[j] >", "the position itself is needed"),
        ("learning_curve_errors", STORES, "train(X[:i], y[:i]", "train(X[i - 1:], y[i - 1:]", "the wrong part"),
        ("best_setting", TIES, "1e-9", "np.exp(-9)", "a power of e"),
        ("best_setting", TIES, ") <= 1e-9", " <= 1e-9)", "wrong side of a function's brackets"),
        (
            "diagnose",
            TABLE,
            " <= acceptable for error in (train_error, val_error)",
            " for error in (train_error, val_error) if error <= acceptable",
            "leaves items out",
        ),
    ],
    ids=lambda value: value[:20],
)
def test_the_line_with_the_slip_is_quoted(scratch, question, body, right, wrong, words):
    assert body.count(right) == 1
    finding = told(scratch, question, body.replace(right, wrong))
    assert wrong in finding.quote.text and words in finding.title + finding.hint


def test_a_colon_left_out_twice_is_found_in_both_places(scratch):
    body = CURVE.replace(
        "theta = train(X[:size], y[:size]", "rows, targets = X[size], y[size]\n    theta = train(rows, targets"
    )
    finding = told(scratch, "learning_curve_errors", body)
    assert "`size` in `X[size]` picks one item" in finding.title and "`y[size]`" in finding.hint


def test_two_lines_that_disagree_are_both_shown(scratch):
    finding = told(scratch, "train", STACKED.replace("[y, np.zeros(X.shape[1] - 1)]", "[np.zeros(X.shape[1] - 1), y]"))
    assert "rows =" in finding.quote.text and "line 4: targets =" in finding.hint


def test_a_branch_that_only_wrong_calls_take_is_quoted(scratch):
    finding = told(scratch, "train", RIDGE.replace("alpha=lam", "alpha=np.e"))
    assert finding.title == "Line 7 ran in the calls that went wrong, and not in those that went right."


WITH_A_HELPER = "return (np.sum((X @ theta - y) ** 2) + shrinkage(theta, lam)) / (2 * len(y))"
HELPER = "def shrinkage(theta, lam):\n    return lam * theta[1:] @ theta[1:]\n"
NAMESAKE = "def shrinkage(theta, lam):\n    return lam * theta\n"


def test_a_helper_that_another_of_its_name_replaces_is_not_to_be_rewritten(scratch):
    finding = told(scratch, "cost", WITH_A_HELPER, HELPER + 2 * NAMESAKE)
    assert finding.title.startswith("`shrinkage` is defined more than once")
    assert "the one at exercise.py:4," in finding.hint and "Rewrite" not in finding.hint


def test_a_replaced_helper_that_could_touch_a_file_is_not_run(scratch):
    logging = "def log(value):\n    return open('log.txt', 'w') and value\n" + HELPER.replace("lam *", "log(lam) *")
    assert "more than once" not in told(scratch, "cost", WITH_A_HELPER, logging + NAMESAKE).title


def test_a_helper_that_is_not_called_is_not_taken_for_a_variable(scratch):
    finding = told(scratch, "cost", WITH_A_HELPER.replace("shrinkage(theta, lam)", "shrinkage"), HELPER)
    assert finding.title == "Line 3 names your function `shrinkage`, and does not call it."


def test_a_helper_is_not_asked_for_what_it_is_never_given(scratch):
    helper = "def error(theta, X, y):\n    return cost(theta, X, y, 0)\n"
    finding = told(scratch, "holdout_error", "return error(train(X, y, lam), X_test, y_test)", helper)
    assert finding.quote.line == 3 and "`penalized`" in finding.hint


def test_no_edit_is_credited_with_bringing_back_a_helper_that_a_variable_replaced(scratch):
    body = WITH_A_HELPER.replace("np.sum((X @ theta - y) ** 2)", "squares(X @ theta - y)")
    helpers = HELPER + "def squares(misses):\n    return np.dot(misses, misses)\nshrinkage = 2.5\n"
    finding = told(scratch, "cost", body, helpers)
    assert finding.title.startswith("`shrinkage` is no longer a function") and ".py:8: give" in finding.hint


def test_the_steps_to_a_wrong_value_are_shown(scratch):
    hint = told(scratch, "best_setting", SEARCH.replace("- 1e-9", "* 1e-9 * 0.5 ** 3")).hint
    assert "`means.max()` gives 0.8, which is the highest" in hint and "`means.max() * 1e-9` gives 8e-10" in hint


def test_a_misreading_in_both_curves_is_located_in_both(scratch):
    body = CURVE.replace("cost(theta, X[:size], y[:size], 0)", "np.mean(y[:size] - X[:size] @ theta)")
    body = body.replace("cost(theta, X_val, y_val, 0)", "np.mean(y_val - X_val @ theta)")
    finding = told(scratch, "learning_curve_errors", body)
    assert finding.quote.line == 8 and "what `cost` gives" in finding.hint
    assert "Line 9 gives a wrong value too. In the place of `np.mean(y_val - X_val @ theta)`" in finding.hint


TWO_LOOPS = """total = 0
for j in range(len(y)):
    total += (X[j] @ theta - y[j]) ** 2
    j += 1
for j in range(1, len(theta)):
    total += lam * theta[j] ** 2
return total / (2 * len(y))"""


def test_a_needless_step_of_a_counter_is_not_blamed(scratch):
    assert "2 + len(y)" in told(scratch, "cost", TWO_LOOPS.replace("2 * len", "2 + len")).quote.text


def test_a_counter_that_two_loops_share_is_not_called_stale_inside_either(scratch):
    finding = told(scratch, "cost", TWO_LOOPS.replace("lam * theta", "j * theta"))
    assert finding.quote.line == 8 and "after the loop has ended" not in finding.title


def test_a_weak_method_is_not_taken_for_a_misnamed_argument(scratch):
    body = "return minimize(cost, np.zeros(X.shape[1]), args=(X, y, lam), method='Nelder-Mead').x"
    finding = told(scratch, "train", body)
    assert "the name before the `=`" not in finding.title + finding.hint


@pytest.mark.parametrize(
    ("question", "body", "words"),
    [
        (
            "learning_curve_errors",
            STORES.replace("    held[i - 1]", "for i in range(1, len(y) + 1):\n    held[i - 1]"),
            "Do both jobs in one loop",
        ),
        ("best_setting", SEARCH.replace("\nfor i in range(len(settings)):\n    if", "\n    if"), "in a second loop"),
        (
            "poly_features",
            "x, rows = x * 1.0, []\nfor p in range(degree + 1):\n    rows.append(x)\nreturn np.array(rows).T",
            "How should `p` come in",
        ),
    ],
)
def test_a_slip_in_how_the_loops_are_laid_out_is_named(scratch, question, body, words):
    assert words in told(scratch, question, body).hint


def test_a_store_that_slipped_out_of_its_loop_is_not_put_down_to_the_total(scratch):
    body = """slopes = np.zeros(len(theta))
for j in range(len(theta)):
    total = 0.0
    for i in range(len(y)):
        total += (X[i] @ theta - y[i]) * X[i, j]
slopes[j] = (total + lam * theta[j] * (j > 0)) / len(y)
return slopes"""
    finding = told(scratch, "gradient", body)
    assert "Line 8 belongs inside" in finding.title + finding.hint and "afresh" not in finding.title + finding.hint


FOLDS = """from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
own, held = np.zeros((len(Cs), cv)), np.zeros((len(Cs), cv))
for i, C in enumerate(Cs):
    for k, (rows, others) in enumerate(StratifiedKFold(n_splits=cv).split(X, y)):
        classifier = LogisticRegression(C=C)
        model = make_pipeline(StandardScaler(), classifier)
        model.fit(X[rows], y[rows])
        own[i, k] = classifier.score(model[0].transform(X[rows]), y[rows])
        held[i, k] = model.score(X[others], y[others])
return own, held"""


def test_a_slip_is_found_among_many_fits(scratch):
    finding = told(scratch, "validation_curve_scores", FOLDS.replace("fit(X[rows], y[rows])", "fit(X, y)"))
    assert "model.fit(X, y)" in finding.quote.text and "is used whole" in finding.title


OWN_SCALER = """class Scaler:
    def fit(self, X, y):
        self.mean_, self.sd_ = X.mean(axis=0), X.std(axis=0)
        return self
    def transform(self, X):
        return (X - self.mean_) * self.sd_
"""


def test_edits_of_a_class_are_not_taken_for_one_another(scratch):
    folds = FOLDS.replace("from sklearn.preprocessing import StandardScaler\n", "").replace("Standard", "")
    assert "* self.sd_" in told(scratch, "validation_curve_scores", OWN_SCALER + folds).quote.text


def test_scores_of_nan_are_not_called_right(scratch):
    body = FOLDS.replace("return own, held", "return 1 - own, np.full((len(Cs), cv), np.nan)")
    assert "Right in this call" not in told(scratch, "validation_curve_scores", body).hint


def test_an_elif_is_called_an_elif(scratch):
    body = """cures = set()
if diagnosis == "high variance":
    cures = {"more examples", "fewer features", "larger lambda"}
elif(diagnosis=="high bias"):
    cures = {"more features", "smaller lambda"}
    return cures"""
    assert "is inside `elif diagnosis ==" in told(scratch, "remedies", body).title


def test_the_right_curve_of_a_classifier_is_told_from_the_wrong_one(scratch):
    finding = told(scratch, "validation_curve_scores", FOLDS.replace("y[others])", "np.ones(len(others)))"))
    assert "Right in this call: train_scores. Wrong: val_scores." in finding.hint


def test_a_solver_with_no_gradient_is_told_so(scratch):
    body = 'return minimize(cost, np.zeros(X.shape[1]), args=(X, y, lam), method="TNC").x'
    assert "With no `jac`" in told(scratch, "train", body).hint


def test_a_search_that_stops_short_is_not_told_to_try_only_the_winner(scratch):
    body = """means = val_scores.mean(axis=1)
for i in range(val_scores.shape[1]):
    if means.max() - means[i] <= 1e-9:
        return settings[i]"""
    finding = told(scratch, "best_setting", body)
    assert "is not the size that this step needs" in finding.title and "tie" not in finding.hint


def test_an_array_that_is_made_afresh_in_each_round_needs_no_second_loop(scratch):
    finding = told(scratch, "cost", RESET)
    assert "above" in finding.hint and "second loop" not in finding.hint


def test_a_stray_comma_is_shown_as_one(scratch):
    finding = told(scratch, "diagnose", TABLE.replace('"good fit"', '"good fit",'))
    assert "the comma in" in finding.hint and "('good fit',)" in finding.hint


def test_a_remedy_for_another_diagnosis_is_not_called_misspelt(scratch):
    body = 'return {"more examples", "fewer features", "larger lambda", "more features", "smaller lambda"}'
    finding = told(scratch, "remedies", body)
    assert "Under which `if`" in finding.message and "spelt" not in finding.message


@pytest.mark.parametrize("wrong", ["theta", "theta[:2]"])
def test_the_wrong_part_of_theta_is_not_to_be_replaced_by_one_as_long(scratch, wrong):
    hint = told(scratch, "cost", SUMMED.replace("theta[1:]", wrong)).hint
    assert "every entry of theta but the intercept" in hint and "as long as theta" not in hint
