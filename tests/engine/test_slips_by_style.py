"""Slips that come with a way of writing: counters and `while`, pandas, or scikit-learn's loops."""

from textwrap import indent

import pytest

from grader.report import text
from tests.scratch import IMPORT, QUESTIONS, SOLUTION

COUNTERS = """slopes = []
j = 0
while j < len(theta):
    total = 0
    i = 0
    while i < len(y):
        total += (X[i] @ theta - y[i]) * X[i][j]
        i += 1
    if j == 0:
        slopes.append(total / len(y))
    else:
        slopes.append((total + lam * theta[j]) / len(y))
    j += 1
return np.array(slopes)"""
SKIPPING = """slopes = X.T @ (X @ theta - y) / len(y)
for j in range(len(theta)):
    if j == 0:
        continue
    slopes[j] += lam * theta[j] / len(y)
return slopes"""
RECORD = """highest = 0
for setting, mean in zip(settings, val_scores.mean(axis=1)):
    if mean > highest + 1e-9:
        highest, best = mean, setting
return best"""
FIRST_TIE = """means = val_scores.mean(axis=1)
for setting, mean in zip(settings, means):
    if mean >= means.max() - 1e-9:
        best = setting
        break
return best"""
CURVES = "own, held_out = unused(X, y, X_val, y_val, lam)\na = own\nb = held_out\nreturn a, b"
IN_A_COPY = """like = X if like is None else like
scaled, means, spreads = X.astype(float), like.mean(axis=0), like.std(axis=0, ddof=1)
for j in range(1, X.shape[1]):
    scaled[:, j] = (X[:, j] - means[j]) / spreads[j]
return scaled"""
VERDICTS = """if max(train_error, val_error) <= acceptable:
    return "good fit"
if val_error > 2 * train_error:
    return "high variance"
return "high bias\""""
SHEET = """import pandas as pd
sheet = pd.DataFrame({"actual": y, "forecast": X @ theta})
sheet["squared"] = (sheet["forecast"] - sheet["actual"]) ** 2
return (sheet["squared"].sum() + lam * np.sum(theta[1:] ** 2)) / (2 * len(y))"""
COLUMNS = """columns = {}
for power in range(degree + 1):
    columns[f"x{power}"] = x.astype(float) ** power
return np.column_stack(list(columns.values()))"""
REPORT = """import pandas as pd
costs = lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)[1]
return pd.DataFrame({"lam": lambdas, "cost": costs}).sort_values("cost")["lam"].iloc[0]"""
FOLDS = """from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
own, held = np.zeros((len(Cs), cv)), np.zeros((len(Cs), cv))
for i in range(len(Cs)):
    model = make_pipeline(StandardScaler(), LogisticRegression(C=Cs[i]))
    scores = cross_validate(model, X, y, cv=cv, return_train_score=True)
    for fold in range(cv):
        own[i, fold] = scores["train_score"][fold]
        held[i, fold] = scores["test_score"][fold]
return own, held"""
SOLVER = 'return minimize(cost, np.zeros(X.shape[1]), (X, y, lam), jac=gradient, options={"gtol": 1e-9}).x'
SPREAD = """bias2, variance = [], []
for degree in degrees:
    rows = []
    for x, y in training_sets:
        raw = poly_features(x, degree)
        rows.append(normalize(poly_features(x_test, degree), raw) @ train(normalize(raw), y, 0))
    bias2.append(np.mean((np.mean(rows, axis=0) - y_true) ** 2))
    variance.append(np.var(rows, axis=0).mean())
return np.array(bias2), np.array(variance)"""


@pytest.mark.parametrize(
    "question, body, right, wrong, words",
    [
        ("gradient", COUNTERS, "i += 1", "j += 1", "stores into `j`, which is the wrong variable"),
        ("gradient", COUNTERS, "    else:\n    ", "", "runs whether or not `if j == 0`"),
        ("gradient", COUNTERS, "    else:\n    ", "        continue\n", "This `continue` skips line"),
        ("gradient", COUNTERS, "\n    j += 1", "\n        j += 1", "`j` moves on only inside the block"),
        ("gradient", COUNTERS, " * X[i][j]", "", "times that row's value of this feature"),
        ("gradient", COUNTERS, "while i < len(y)", "while i < length(y)", "Python has no `length`"),
        ("best_setting", RECORD, "highest, best = mean,", "best =", "`highest` keeps the value"),
        (
            "gradient",
            SKIPPING,
            "continue\n    slopes[j] +=",
            "continue\nelse:\n    slopes[j] +=",
            "belongs to the loop",
        ),
        ("gradient", COUNTERS, "slopes.append(total / len(y))", "slopes.append = total", "cannot be given a value"),
        ("best_setting", FIRST_TIE, "\n        break", "", "end a loop at the first match"),
        (
            "learning_curve_errors",
            CURVES,
            "own\nb = held_out",
            "own / len(y)\nb = held_out / len(y_val)",
            "The same slip is in `held_out / len(y_val)`",
        ),
        ("train", SOLVER, "(X, y, lam)", "(X. y, lam)", "has a dot between"),
        ("train", SOLVER, 'options={"gtol": 1e-9}', "gtol=1e-9", "passed as `options`"),
        ("train", SOLVER, "minimize", "np.minimum", "How does it differ from `minimize`"),
        ("train", SOLVER, "minimize", "train", "calls itself on this line"),
        (
            "best_lambda",
            REPORT,
            "lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized)",
            "learning_curve_errors(X, y, X_val, y_val, lambdas)",
            "and never `lambda_curve_errors`",
        ),
        ("normalize", IN_A_COPY, "scaled[:, j] =", "X[:, j] =", "Compare `X` with `scaled`"),
        (
            "bias_variance_by_degree",
            SPREAD,
            "rows.append(normalize(poly_features(x_test, degree), raw) @",
            "new = poly_features(x_test, degree)\n        scaled = normalize(new, raw)\n        rows.append(new @",
            "while `scaled` is worked out and never used",
        ),
        ("train", SOLVER, "(X, y, lam)", "args=X, y, lam", "as in `args=(a, b)`"),
        ("normalize", IN_A_COPY, "(X[:, j]", "(X[:, :j]", "picks several items"),
        ("normalize", IN_A_COPY, "(X[:, j]", "(X[:, [j]]", "put `j` inside a list"),
        ("poly_features", COLUMNS, "range(degree + 1)", "[0, degree]", "holds just those two values"),
        ("gradient", COUNTERS, "X[i][j]", "X[j][i]", "the two indices in `X[j][i]`"),
        ("gradient", SKIPPING, "lam * ", "", "where does the formula have `lam`?"),
        ("normalize", IN_A_COPY, "like is None", 'like == "None"', "written with no quotation marks"),
        ("validation_curve_scores", FOLDS, "X, y, cv", "y, X, cv", "`y, X` is in the wrong order"),
        ("best_setting", FIRST_TIE, "mean(axis=1)", "mean(0)", "names the wrong axis"),
        ("diagnose", VERDICTS, 'variance"\nreturn "high bias', 'bias"\nreturn "high variance', "have changed places"),
        ("gradient", SKIPPING, "continue", "break", "`break` is the wrong word"),
        ("cost", SHEET, 'sheet["actual"]', 'sheet["Actual"]', "Compare it with `'actual'`"),
        ("cost", SHEET, 'sheet["squared"] =', "sheet.squared =", "Storing with a dot"),
        ("cost", SHEET, 'sheet["squared"].sum()', "sheet.sum().sum()", "`sheet` is used whole"),
        ("cost", SHEET, "lam *", "if(lam, lam, 0) *", "`if` is not a function"),
        ("poly_features", COLUMNS, 'f"x', '"x', "never filled in"),
        ("best_lambda", REPORT, ".iloc[0]", "[0]", "goes by pandas' labels"),
        ("validation_curve_scores", FOLDS, '"test_score"][fold]', '"test_score"][i]', "Compare `i` with `fold`"),
        ("validation_curve_scores", FOLDS, '"test_score"', '"val_score"', "scores has the keys 'fit_time'"),
        ("validation_curve_scores", FOLDS, "(C=Cs[i]))", "())\n    model.C = Cs[i]", "does not reach its steps"),
        ("train", SOLVER, "jac=gradient", "gradient", "`gradient` is given by position"),
        ("train", SOLVER, "1e-9", "...", "is a blank"),
        ("bias_variance_by_degree", SPREAD, "2), np", "2)\nreturn np", "This line never runs"),
        (
            "bias_variance_by_degree",
            SPREAD,
            "normalize(poly_features(x_test, degree), raw)",
            "poly_features(x_test, degree)",
            "which are then standardised",
        ),
    ],
)
def test_the_feedback_names_the_slip(scratch, question, body, right, wrong, words):
    assert body.count(right) == 1
    others = SOLUTION.replace(f"def {question}(", "def unused(")
    source = f"{IMPORT}{QUESTIONS[question].def_line}\n{indent(body.replace(right, wrong), '    ')}\n{others}"
    assert words in text.feedback(scratch.grade(source, question).questions[0])
