"""Slips that no rule foresees. The feedback names the place and the kind of slip, and writes no corrected line."""

import ast
from textwrap import indent

import pytest

from grader.engine.checking.explaining.surprises import surprises_in
from grader.engine.checking.judge import Judge
from grader.engine.checking.locating.edits import can_be_edited, edits_of
from grader.report import text
from grader.report.wording import findings
from tests.scratch import COST, DIAGNOSE, IMPORT, QUESTIONS, SOLUTION, diagnose_that, statuses


def slipped(*changes):
    source = SOLUTION
    for right, wrong in changes:
        assert right in source
        source = source.replace(right, wrong, 1)
    return source


def line_of(code, source):
    return source[: source.index(code)].count("\n") + 1


def test_the_place_is_named_and_the_change_is_not(scratch):
    source = slipped(
        ("    residuals = X @ theta - y", "    residuals = X @ (theta - y[0])  # é"),
        ("theta = train(X, y, lam)\n        measured", "theta = train(X_val, y_val, lam)\n        measured"),
        ("(y_observed - y_true) ** 2", "(y_observed - y_true**2)"),
    )
    rewritten, curve, parts = scratch.grade(source, "cost,lambda_curve_errors,decompose").questions
    assert "the code needs the miss of each row" in text.feedback(rewritten)
    (finding,) = findings(curve)
    assert (
        finding.title == f"Line {line_of('train(X_val', source)}: `train(X_val, y_val, lam)` is given the wrong data."
    )
    assert "train(X, y" not in text.feedback(curve)
    assert "`y_observed - y_true**2` is worked out in the wrong order" in findings(parts)[0].title


def graded(scratch, question, body, rubric=""):
    """This body, among right answers. It begins on line 3."""
    others = SOLUTION.replace(f"def {question}(", "def unused(")
    source = f"{IMPORT}{QUESTIONS[question].def_line}\n{indent(body, '    ')}\n{others}"
    return scratch.grade(source, question, rubric).questions[0]


def told(scratch, *answer):
    (finding,) = findings(graded(scratch, *answer))
    return finding


SIGMOID = (
    "h = 1 / (1 + np.exp(-X @ theta))\nreturn (np.sum((h - y) ** 2) + lam * np.sum(theta[1:] ** 2)) / (2 * len(y))"
)


def test_with_no_small_edit_the_first_wrong_value_is_named_and_nothing_competes_with_it(scratch):
    finding = told(scratch, "cost", SIGMOID)
    assert (finding.title, finding.quote.line) == ("Line 3 is where the values first go wrong.", 3)
    assert "needs the prediction for each row" in finding.hint and "gives [0.9933071], where [5] is" in finding.hint
    assert "When it returned" not in finding.message and "by hand" not in finding.hint
    assert "每个样本的预测值" in told(scratch, "cost", SIGMOID, 'language = "zh"').hint


def test_a_value_that_is_some_other_quantity_is_called_by_its_name(scratch):
    body = "error = X @ theta\ng = X.T @ error / len(y)\ng[1:] += lam * theta[1:] / len(y)\nreturn g"
    hint = told(scratch, "gradient", body).hint
    assert "needs the miss of each row" in hint and "What it has there now is the prediction" in hint


def test_a_quantity_is_followed_round_a_loop(scratch):
    body = """a, b = [], []
for i in range(1, len(y) + 1):
    theta = train(X[:i], y[:i], lam)
    a.append(cost(theta, X[:i], y[:i], 0))
    b.append(cost(train(X_val, y_val, lam), X_val, y_val, 0))
return a, b"""
    finding = told(scratch, "learning_curve_errors", body)
    assert finding.quote.line == 7 and "the loop needs, round by round, the theta" in finding.hint


def test_a_line_is_not_blamed_alone_for_values_that_could_not_be_confirmed(scratch):
    body = """gaps = np.sin(y_observed) - y_true
g = predictions.mean(axis=0)
total = np.mean((y_observed - predictions) ** 2)
noise = np.mean(np.square(np.tanh(gaps)))
return total, np.mean((g - y_true) ** 2), predictions.var(axis=0).mean(), noise"""
    finding = told(scratch, "decompose", body)
    assert finding.title == "The values have gone wrong by line 6."
    assert "line 3: gaps =" in finding.hint and "line 4" not in finding.hint


def test_an_error_is_traced_to_its_cause_and_its_other_symptoms_are_not_told_apart(scratch):
    body = """m, n = X.shape
g = np.zeros(m)
for j in range(n):
    g[j] = (X @ theta - y) @ X[:, j] + lam * theta[j] * (j > 0)
return g / m"""
    finding = told(scratch, "gradient", body)
    assert finding.quote.line == 4 and "is raised at\n  line 6" in finding.message
    assert "counts from 0" not in finding.hint


def test_an_error_that_nothing_mends_says_where_its_values_were_made(scratch):
    assert "line 3: rows = X[:0]" in told(scratch, "cost", "rows = X[:0]\nfirst = rows[0]\nfirst[9] = 1\nreturn a").hint


def test_an_edit_that_fails_some_other_check_is_not_offered(scratch):
    source = (
        SOLUTION
        + """
def degree_curve_errors(x, y, x_val, y_val, degrees):
    errors = []
    for degree in degrees:
        P = poly_features(x, degree)
        V = normalize(poly_features(x_val, degree), P)
        A = P
        theta = train(A, y, 0)
        errors.append([cost(theta, A, y, 0), cost(theta, V, y_val, 0)])
    return tuple(np.array(errors).T)
"""
    )
    (finding,) = findings(scratch.grade(source, "degree_curve_errors").questions[0])
    assert finding.quote.text.strip() == "A = P" and "standardised" in finding.hint


def test_a_generator_with_no_seed_is_not_called_needless(scratch):
    source = slipped(("np.random.default_rng(seed)", "np.random.seed(seed) or np.random.default_rng()"))
    assert "is not given `seed`" in text.render(scratch.grade(source, "random_learning_curve_errors"))


def test_a_slip_that_only_a_check_can_see_is_found(scratch):
    source = slipped(("default_rng(seed)", "default_rng(42)"))
    told = text.render(scratch.grade(source, "random_learning_curve_errors"))
    assert "Look at `42` in `np.random.default_rng(42)` on line" in " ".join(told.split())


@pytest.mark.parametrize(
    "body, words",
    [
        ("if !lam:\n    return 0", "the word `not`"),
        ("return X %*% theta", "no `%*%`"),
        ("return y.**2", "no `.**`"),
        ("int m = len(y);", "does not declare"),
        ("return lam > 0 ? 1 : 0", "`a if condition else b`"),
        ("for (i = 0; i < 3; i++):\n    pass", "`for i in range(first, stop):`"),
        ("return theta(2:end)", "only between square brackets"),
        ("if lam ~= 0:\n    return 0", "no `~=`"),
        ("return null", "`None`"),
        ("a = []\na = a.append(1)\nreturn a[0]", "`.append` gives back None"),
    ],
)
def test_another_language_s_habit_is_named(scratch, body, words):
    finding = told(scratch, "cost", body)
    assert words in f"{finding.title} {finding.hint}"


def test_an_import_from_the_wrong_module_is_given_the_right_one(scratch):
    source = slipped(("from sklearn.pipeline import", "from sklearn.preprocessing import"))
    assert "`from sklearn.pipeline import make_pipeline`?" in text.render(
        scratch.grade(source, "learning_curve_scores")
    )


def test_a_misplaced_line_and_a_copied_slip_are_found(scratch):
    source = slipped(
        ("        val_errors.append(cost(theta, X_val", "    val_errors.append(cost(theta, X_val"),
        ("train_errors[size - 1]", "train_errors[size]"),
        ("val_errors[size - 1]", "val_errors[size]"),
    )
    plain, drawn = scratch.grade(source, "learning_curve_errors,random_learning_curve_errors").questions
    assert (
        f"Line {line_of('val_errors.append', source)} belongs inside `for size in range(1, len(y) + 1)` (line"
        in text.feedback(plain)
    )
    assert f"Line {line_of('train_errors[size]', source)}: `size` is off by one" in text.feedback(drawn)
    assert f"The same slip is in `size` on line {line_of('val_errors[size]', source)}" in text.feedback(drawn)


@pytest.mark.parametrize(
    "question, right, wrong, words",
    [
        ("learning_curve_errors", "train(X[:size], y[:size]", "train(X[1:size], y[1:size]", "counts from 0"),
        ("learning_curve_errors", "train(X[:size], y[:size]", "train(X[size - 1], y[size - 1]", "picks a single row"),
        ("random_learning_curve_errors", "for _ in range(repeats)", "for size in range(repeats)", "the loop around it"),
        ("random_learning_curve_errors", "= rng.choice(", "= np.random.default_rng(seed).choice(", "seeded afresh"),
        ("random_learning_curve_errors", "rng.choice(", "np.random.choice(", "nothing here has seeded"),
        ("random_learning_curve_errors", "choice(len(y_val)", "choice(y_val", "where a count of them is needed"),
        ("gradient", "X.T @ (X @ theta - y)", "np.sum(X * (X @ theta - y).T, axis=0)", "where a column is needed"),
        ("learning_curve_scores", "sklearn.pipeline import", "sklearn.pipelines import", "mean `sklearn.pipeline`?"),
        ("best_setting", "means >= means.max() - 1e-9", "np.isclose(means, means.max())", "allows a relative gap"),
        ("holdout_error", "lam), X_test, y_test", "lam), X_val, y_val", "Compare it with `X_test`"),
        ("cost", "X @ theta - y", "X @ theta - y,", "makes its value a tuple"),
        ("cost", "X @ theta - y", "X @ theta - y  // misses", "A comment begins with `#`"),
        ("cost", "np.sum(theta[1:] ** 2)", "np.sum(theta[:, 1:] ** 2)", "one index too many"),
        ("holdout_error", "lam if penalized else 0)\n\n", "0 if ~penalized else lam)\n\n", "`~` is not `not`"),
        ("normalize", "[:, 1:]", "[1:]", "mixes up rows and columns"),
        ("learning_curve_scores", "_classifier(), X", "LogisticRegression(solver=3), X", "is given 3 as its `solver`"),
        ("best_lambda", "_, val_costs = ", "val_costs = ", "`val_costs` holds them all together"),
        ("cost", "np.sum(residuals**2)", "np.linalg.norm(residuals)", "needs the sum of the squared misses"),
        (
            "gradient",
            "return (X.T",
            "g = (X.T @ (X @ theta - y) + shrinkage) / len(y)\n    return 1 - (X.T",
            "needs the whole gradient",
        ),
        (
            "learning_curve_scores",
            "_classifier(), X",
            "make_pipeline(_classifier(), StandardScaler()), X",
            "comes last",
        ),
        ("gradient", "X.T @ (X @ theta - y)", "np.sum(X.T * (X @ theta - y))", "with no `axis`"),
        ("gradient", "X.T @ (X @ theta - y)", "np.sum(X.T @ (X @ theta - y))", "the `sum` in"),
        ("learning_curve_scores", "_classifier(), X", "make_pipeline(StandardScaler, _classifier()), X", "is a class"),
        ("validation_curve_scores", "__{name}", "__c", "LogisticRegression has no parameter `c`"),
    ],
)
def test_the_cause_is_named_where_the_kind_of_slip_tells_it(scratch, question, right, wrong, words):
    imports = "from sklearn.pipeline import make_pipeline\nfrom sklearn.preprocessing import StandardScaler\n"
    imports += "from sklearn.linear_model import LogisticRegression\n"
    told = text.render(scratch.grade(imports + slipped((right, wrong)), question))
    assert words in told and "Traceback" not in told


POWERS = "P = np.zeros((len(x), degree + 1))\nfor p in range(degree + 1):\n    P[p] = (1.0 * x) ** p\nreturn P"
SWEEP = """a, b = np.zeros_like(lambdas), np.zeros_like(lambdas)
for i, lam in enumerate(lambdas):
    theta = train(X, y, lam)
    a[i], b[i] = cost(theta, X, y, lam * penalized), cost(theta, X_val, y_val, lam * penalized)
return a, b"""
RESHAPED = "return np.array([x**p for p in range(degree + 1)]).reshape(len(x), degree + 1)"
JOINED = "return (X.T @ (X @ theta - y) + lam * np.concatenate([0], theta[1:])) / len(y)"
MERGED = "return np.mean(X.T @ (X @ theta - y)) + lam * np.append(0, theta[1:]) / len(y)"
TOO_MANY = "from scipy.optimize import minimize\nt = 0 * X[0]\nreturn minimize(cost, t, args=(t, X, y, lam)).x"
LOOSE = TOO_MANY.replace("(t, X, y, lam)", '(X, y, lam), jac=gradient, options={"gtol": 1e8}')
CUT_TO_INTEGERS = """means = np.zeros(len(settings), dtype=int)
means[:] = np.mean(val_scores, axis=1)
return settings[np.argmax(means >= means.max() - 1e-9)]"""
ZEROED = "theta[0] = 0\nreturn (np.sum((X @ theta - y) ** 2) + lam * np.sum(theta**2)) / (2 * len(y))"
COUNTED = "m = len(theta)\nreturn (np.sum((X @ theta - y) ** 2) + lam * np.sum(theta[1:] ** 2)) / (2 * m)"


@pytest.mark.parametrize(
    "question, body, true, false",
    [
        ("poly_features", POWERS, "mixes up rows and columns", "returns its rows"),
        ("lambda_curve_errors", SWEEP, "holds integers", "lacks a factor"),
        ("cost", COUNTED, "Line 3: `len(theta)` is not the size", "Line 4"),
        ("cost", ZEROED, "line 3: theta[0] = 0", "first go wrong"),
        ("gradient", "return (X.T @ (X @ theta - y) + lam * theta[1:]) / len(y)", "0 in the intercept", "needs the we"),
        ("poly_features", "return np.vander(1.0 * x, degree + 1)", "in reverse order", "columns as rows"),
        ("gradient", JOINED, "gives `concatenate` several arguments", "first go wrong"),
        ("gradient", MERGED, "merges values that should stay apart", "first go wrong"),
        ("train", LOOSE, "is at fault", "letter by letter"),
        ("train", LOOSE.replace('"gtol":', '"gtol", lam,'), "A set is used", "A library function"),
        ("train", "i = 0\nwhile i < 3:\n    ++i\n    return y", "`++` and `--` change nothing", "never ends"),
        ("best_setting", CUT_TO_INTEGERS, "`int` makes whole numbers", "lacks a factor"),
        ("train", TOO_MANY, "too many arguments", "not given the rest"),
        ("train", TOO_MANY.replace("(t, X, y, lam)", "(X, y, lam), jac=slopes"), "`gradient`", "quotation marks"),
        ("poly_features", RESHAPED, "`reshape` does not turn rows", "first go wrong"),
        ("best_setting", "return max(settings)", "needs the first setting", "rounds so far"),
        ("train", "return 1.5", "just one number, 1.5, expected shape", "an array of shape (1,)"),
    ],
)
def test_what_is_said_is_true_of_the_slip(scratch, question, body, true, false):
    said = text.feedback(graded(scratch, question, body))
    assert true in said and false not in said


def test_a_namesake_of_a_parameter_is_not_an_argument_out_of_order(scratch):
    source = f"""{SOLUTION}
def degree_curve_errors(x, y, x_val, y_val, degrees):
    errors = []
    for degree in degrees:
        X, X_val = poly_features(x, degree), poly_features(x_val, degree)
        X = normalize(X)
        X_val = normalize(X_val, X)
        theta = train(X, y, 0)
        errors.append([cost(theta, X, y, 0), cost(theta, X_val, y_val, 0)])
    return tuple(np.array(errors).T)
"""
    told = text.render(scratch.grade(source, "degree_curve_errors"))
    assert "`X` has already been through normalize" in told and "wrong order" not in told


def test_an_edit_that_fits_by_accident_is_not_trusted(scratch):
    source = """def diagnose(train_error, val_error, acceptable):
    if val_error > 2 * train_error:
        return "high variance"
    elif max(train_error, val_error) <= acceptable:
        return "good fit"
    return "high bias"
"""
    (finding,) = findings(scratch.grade(source, "diagnose").questions[0])
    assert finding.title == "The conditions from line 2 on are tested in the wrong order."


@pytest.mark.parametrize(
    "question, body, words",
    [
        ("poly_features", "for p in range(degree):\n    x = x[:p]\nreturn np.ones((1, 1))", "replaced inside the loop"),
        (
            "gradient",
            "i, g = 0, 0\nk = 0\nfor t in theta:\n    g = g + X[k] * t\nreturn g + i",
            "`k` keeps the value",
        ),
        ("learning_curve_errors", "for i in (1, 2):\n    X, y = X[:i], y[:i]\nreturn y, y", "replaced inside the loop"),
        ("learning_curve_errors", "return list(y) and list(y_val)", "put commas between"),
        ("learning_curve_errors", "y = np.random.permutation(y)\nreturn y, y", "asks for nothing random"),
        ("lambda_curve_errors", "return lambdas * penalized, lambdas", "`*` repeats a list"),
        ("train", "from scipy.optimize import minimize\nr = minimize(np.square, 1)\nreturn r.X", "has no field `X`"),
        ("train", "w = np.polyfit(X[:, 0], y, 1)\nw[9] = 0", "`np.polyfit` puts the highest power first"),
        ("poly_features", "return np.append(x, x**degree)", "makes one flat array"),
        ("normalize", "Z = 1.0 * X\nfor c in Z.T:\n    c = c / 2\nreturn Z", "the next round drops"),
        ("gradient", "h = X @ theta\nreturn theta + 1", "`h` (line 3) is worked out, and then never used"),
        ("train", "t = np.ones(X.shape[1])\nfor _ in range(30):\n    t = 2 * t\nreturn t", "grown far too large"),
    ],
)
def test_a_slip_that_no_edit_mends_is_read_in_the_text(scratch, question, body, words):
    source = f"{IMPORT}{QUESTIONS[question].def_line}\n{indent(body, '    ')}\n"
    assert words in text.render(scratch.grade(source, question))


def test_an_edit_that_hands_lapack_an_infinity_does_not_end_the_search(scratch):
    body = "L = np.eye(X.shape[1])\nL[0, 0] = 0\nreturn np.linalg.pinv(X.T @ X + lam * L) * (X.T @ y)"
    source = f"{IMPORT}{QUESTIONS['train'].def_line}\n{indent(body, '    ')}\n"
    assert "`*` is the wrong product" in text.render(scratch.grade(source, "train"))


def test_a_stand_in_is_not_blamed_for_what_it_is_given(scratch):
    source = slipped(("train(X[:size]", "train(X[:, :size]"), ("= train(X, y, lam)", "= train(X, y, lambdas)"))
    for question in scratch.grade(source, "learning_curve_errors,lambda_curve_errors").questions:
        assert "stopped, since train cannot work with what it was given" in findings(question)[0].message
        assert "LinAlgError" not in text.feedback(question)


def test_edits_that_loop_or_kill_the_worker_change_no_mark(scratch, monkeypatch):
    looping = diagnose_that("n = 0", "while n < 2:", "    n += 1").replace("> 2", ">= 2")
    deadly = COST.replace("    return", "    if lam is Ellipsis:\n        die(1)\n    return").replace("2 *", "3 *")
    source = f"from os import _exit as die\n{IMPORT}{deadly}{looping}"
    first, again = (scratch.grade(source, "cost,diagnose") for _ in range(2))
    assert first == again and "`val_error >= 2 * train_error`" in text.render(first)
    monkeypatch.setattr(Judge, "look_closer", lambda *args: None)
    plain = scratch.grade(source, "cost,diagnose")
    assert (first.score, statuses(first), first.notes) == (plain.score, statuses(plain), plain.notes)


def test_a_right_answer_is_not_looked_into(scratch, monkeypatch):
    monkeypatch.setattr("grader.engine.checking.judge.look_closer", lambda *args: pytest.fail("looked into"))
    assert scratch.grade(DIAGNOSE, "diagnose").score == 3


def test_a_near_tie_is_not_shown_as_a_tie(scratch):
    source = slipped(("means.max() - 1e-9", "means.max()"))
    message = findings(scratch.grade(source, "best_setting").questions[0])[0].message
    scores = ast.literal_eval(message[message.index("[[") : message.index("]]") + 2])
    assert len({sum(row) for row in scores}) > 1


def test_a_part_is_named_with_enough_around_it_to_be_found(scratch):
    body = "g = X.T @ (X @ theta - y)\ng[1:] = g[1:] + lam * g[1:]\nreturn g / len(y)"
    assert "`g` in `lam * g[1:]`" in told(scratch, "gradient", body).title


SORTED = (
    "means = np.mean(val_scores, axis=1)\nmeans.sort()\ntop = means[-1]\n"
    "for i in range(len(settings)):\n    if means[i] >= top - 1e-9:\n        return settings[i]"
)
ONLY_OTHERWISE = (
    "a, b = [], []\nfor lam in lambdas:\n    theta = train(X, y, lam)\n    if penalized:\n        k = lam\n"
    "    else:\n        k = 0\n        b.append(cost(theta, X_val, y_val, k))\n"
    "    a.append(cost(theta, X, y, k))\nreturn np.array(a), np.array(b)"
)
ONE_DRAWN = "at = np.random.default_rng(seed).choice(len(y))\nreturn train(X[at], y[at], lam)"


@pytest.mark.parametrize(
    "question, body, words",
    [
        ("best_setting", SORTED, ["line 4: means.sort()", "reorders in place"]),
        ("lambda_curve_errors", ONLY_OTHERWISE, ["Line 10 is inside the `else` of `if penalized`"]),
        ("random_learning_curve_errors", ONE_DRAWN, [":3   at = ", "`choice` draws just one"]),
    ],
)
def test_a_slip_is_found_above_the_line_where_it_shows(scratch, question, body, words):
    said = text.feedback(graded(scratch, question, body))
    assert all(each in said for each in words), said


BOUNDED = """from scipy.optimize import minimize
start = np.zeros(X.shape[1])
fine = {"ftol": 1e-14, "gtol": 1e-10}
return minimize(cost, start, (X, y, lam), "L-BFGS-B", gradient, bounds=[(0, None)] * len(start), options=fine).x"""
LYING_DOWN = """table = np.zeros((degree + 1, len(x)))
for power in range(degree + 1):
    table[:, power] = x.astype(float) ** power
return table"""
UPRIGHT = LYING_DOWN.replace("degree + 1, len(x)", "len(x), degree + 1")
STACKED = """n = X.shape[1]
A = np.vstack([X, lam * np.eye(n)[1:]])
return np.linalg.lstsq(A, np.append(y, np.zeros(n - 1)))[0]"""
NEAR_TIE = "means = val_scores.mean(axis=1)\nreturn settings[np.argmax(means.max() - means <= 10e-9)]"
ONE_DIVIDED = """rng = np.random.default_rng(seed)
a, b = np.zeros(len(y)), np.zeros(len(y))
for size in range(1, len(y) + 1):
    for _ in range(repeats):
        rows, held = rng.choice(len(y), size), rng.choice(len(y_val), size)
        theta = train(X[rows], y[rows], lam)
        a[size - 1] += cost(theta, X[rows], y[rows], 0)
        b[size - 1] += cost(theta, X_val[held], y_val[held], 0)
return a, b / repeats"""
TRAINED_LAST = """a, b, theta = [], [], np.zeros(X.shape[1])
for lam in lambdas:
    a.append(cost(theta, X, y, lam * penalized))
    b.append(cost(theta, X_val, y_val, lam * penalized))
    theta = train(X, y, lam)
return np.array(a), np.array(b)"""
RIGHT_DRAWS = ONE_DIVIDED.replace("a, b / ", "a / repeats, b / ")
ON_HELD_OUT_ROWS = RIGHT_DRAWS.replace("train(X[rows], y[rows]", "train(X_val[held], y_val[held]")


@pytest.mark.parametrize(
    "question, body, words",
    [
        ("train", BOUNDED, ["Line 6: `bounds=[(0, None)] * len(start)` spoils the result."]),
        ("poly_features", LYING_DOWN, ["Line 3: the parts of `(degree + 1, len(x))` are in the wrong order."]),
        ("random_learning_curve_errors", ONE_DIVIDED, ["lacks a factor", "in `train_errors`"]),
        (
            "random_learning_curve_errors",
            ON_HELD_OUT_ROWS,
            ["`train(X_val[held], y_val[held], lam)` is given the wrong"],
        ),
        ("random_learning_curve_errors", RIGHT_DRAWS.replace("(seed)", "(seed or None)"), ["treats `seed=0` as if"]),
        ("cost", "return np.sum((X @ theta - y) ** 2, lam * theta[1:] @ theta[1:]) / 2 / len(y)", ["use `+`"]),
        ("poly_features", "return np.array([1] + [1.0 * x**p for p in range(1, degree + 1)]).T", ["a whole column"]),
        ("poly_features", LYING_DOWN.replace("zeros((degree + 1, len(x)))", "full((len(x), degree + 1), 1)"), [":3 "]),
        ("lambda_curve_errors", TRAINED_LAST, ["Line 7 comes too late"]),
        ("poly_features", UPRIGHT.replace("[:, ", "[:"), ["lacks the comma"]),
        ("train", STACKED, ["Line 4: `lam` ends up with too high a power."]),
        ("best_setting", NEAR_TIE, ["`10e-9` is 1e-08"]),
        ("cost", "return [unused(theta, X, y, lam) * len(y)] / len(y)", ["make a list"]),
        ("train", "return minimize(cost, X[0], args=(X, y, lam), jacobian=gradient).x", ["Did you mean `jac`?"]),
        ("learning_curve_errors", "return list(zip(*unused(X, y, X_val, y_val, lam)))", ["a row for each point"]),
    ],
)
def test_the_piece_at_fault_is_singled_out(scratch, question, body, words):
    said = text.feedback(graded(scratch, question, body))
    assert all(each in said for each in words), said


def test_an_outer_constant_that_stands_for_an_argument_is_found(scratch):
    source = slipped(("for lam in lambdas", "for lam in GRID")) + "\nGRID = [0, 1, 3]\n"
    (curve,) = scratch.grade(source, "lambda_curve_errors").questions
    assert "`GRID` comes from outside the function" in text.feedback(curve)


def test_a_loops_whole_outcome_is_not_asked_of_one_round(scratch):
    body = (
        "errors = np.array([])\nfor degree in degrees:\n"
        "    training, validation = unused(x, y, x_val, y_val, [degree])\n"
        "    errors = np.append(validation, errors)\n"
        "return unused(x, y, x_val, y_val, degrees)[0], errors"
    )
    feedback = text.feedback(graded(scratch, "degree_curve_errors", body))
    assert "in the wrong order" in feedback and "In one round" not in feedback


@pytest.mark.parametrize(
    "steps, words",
    [
        ("PolynomialFeatures(1), StandardScaler()", "turns a column of ones into zeros"),
        ("StandardScaler(), PolynomialFeatures()", "has degree 2"),
    ],
)
def test_a_pipelines_steps_are_explained(scratch, steps, words):
    body = (
        "from sklearn.linear_model import LogisticRegression\n"
        "from sklearn.model_selection import learning_curve\n"
        "from sklearn.pipeline import make_pipeline\n"
        "from sklearn.preprocessing import PolynomialFeatures, StandardScaler\n"
        f"model = make_pipeline({steps}, LogisticRegression(fit_intercept=False))\n"
        "return learning_curve(model, X, y, train_sizes=train_sizes, cv=cv)"
    )
    assert words in text.feedback(graded(scratch, "learning_curve_scores", body))


def test_code_that_touches_files_is_not_edited():
    (function,) = ast.parse("def f(path, is_old):\n    if is_old:\n        os.remove(path)").body
    assert not can_be_edited(function)


def test_no_edit_puts_a_list_inside_itself():
    (function,) = ast.parse("def f(row):\n    rows = []\n    rows.append(row)\n    return np.array(rows)").body
    sources = [edit.source for edit in edits_of(function)]
    assert any("rows.append(0)" in each for each in sources)
    assert not any("rows.append(rows)" in each for each in sources)


def test_a_fact_about_a_call_is_not_told_of_the_call_around_it():
    (fact,) = surprises_in([ast.parse("np.square(np.linalg.norm(theta))")])
    assert fact.startswith("Line 1: `np.linalg.norm` gives")
