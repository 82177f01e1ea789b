"""Slips in work that is made of small helpers and comprehensions."""

import pytest

from grader.report import text
from grader.report.wording import findings
from tests.scratch import SOLUTION

WORK = """
def predict(row, theta):
    return sum([value * weight for value, weight in zip(row, theta)])

def misses(theta, X, y):
    return [predict(row, theta) - actual for row, actual in zip(X, y)]

def squares(values):
    return sum([value**2 for value in values])

def cost(theta, X, y, lam):
    return (squares(misses(theta, X, y)) + lam * squares(theta[1:])) / (2 * len(y))

def powers(value, degree):
    return [float(value) ** power for power in range(degree + 1)]

def poly_features(x, degree):
    return np.array([powers(value, degree) for value in x])

def learning_curve_errors(X, y, X_val, y_val, lam):
    sizes = range(1, len(y) + 1)
    thetas = [train(X[:size], y[:size], lam) for size in sizes]
    own = [cost(theta, X[:size], y[:size], 0) for size, theta in zip(sizes, thetas)]
    return np.array(own), np.array([cost(theta, X_val, y_val, 0) for theta in thetas])

def measure(theta, X, y, lam, penalized=True):
    return cost(theta, X, y, lam if penalized else 0)

def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    own = [measure(train(X, y, lam), X, y, lam, penalized) for lam in lambdas]
    return np.array(own), np.array([measure(train(X, y, lam), X_val, y_val, lam, penalized) for lam in lambdas])
"""


def graded(scratch, question, right, wrong):
    assert WORK.count(right) == 1
    others = SOLUTION.replace(f"def {question}(", "def unused(")
    return scratch.grade(others + WORK.replace(right, wrong), question).questions[0]


def test_the_work_is_right_as_it_stands(scratch):
    result = scratch.grade(SOLUTION + WORK, "cost,poly_features,learning_curve_errors,lambda_curve_errors")
    assert result.score == result.max_score


@pytest.mark.parametrize(
    "question, right, wrong, helper, words",
    [
        ("cost", "return sum([value * weight", "sum([value * weight", "predict", "does not give it back"),
        ("cost", "value, weight in zip(row, theta)", "value in row for weight in theta", "predict", "every other"),
        ("cost", "return sum([value * weight", "total = sum([value * weight", "predict", "with no `return`"),
        ("cost", "actual in zip(X, y)", "actual in (X, y)", "misses", "`zip` pairs up"),
        ("cost", "value**2", "value * 2", "squares", "wrong sign or operator"),
        ("cost", "sum([value * weight for", "1 + 0.5 * sum([value * weight for", "predict", "the prediction"),
        (
            "poly_features",
            "[float(value) ** power for power in range(degree + 1)]",
            "(float(value) ** power for power in range(degree + 1))",
            "powers",
            "is not a list",
        ),
    ],
)
def test_a_slip_in_a_helper_is_shown_there(scratch, question, right, wrong, helper, words):
    (finding,) = findings(graded(scratch, question, right, wrong))
    assert wrong in finding.quote.text
    assert f"in your helper `{helper}`" in finding.hint and words in finding.title + finding.hint


@pytest.mark.parametrize(
    "question, right, wrong, words",
    [
        ("lambda_curve_errors", "y_val, lam, penalized)", "y_val, lam)", "is not given `penalized`"),
        ("learning_curve_errors", "range(1, len(y) + 1)", "np.linspace(1, len(y), len(y))", "gives floats"),
        (
            "learning_curve_errors",
            "[train(X[:size], y[:size], lam) for size in sizes]",
            "map(lambda size: train(X[:size], y[:size], lam), sizes)",
            "only once",
        ),
        (
            "poly_features",
            "powers(value, degree) for value in x",
            "each for value in x for each in powers(value, degree)",
            "one flat list",
        ),
        ("poly_features", "for value in x]", "for value in x if value else 0]", "takes no `else`"),
    ],
)
def test_a_right_helper_is_not_blamed(scratch, question, right, wrong, words):
    said = text.feedback(graded(scratch, question, right, wrong))
    assert words in said and "helper" not in said


def test_a_generator_that_numpy_wrapped_whole_earns_nothing(scratch):
    listed = "[cost(theta, X_val, y_val, 0) for theta in thetas]"
    curve = graded(scratch, "learning_curve_errors", listed, listed[1:-1])
    assert curve.score == 0 and "`np.array` needs a list" in text.feedback(curve)


def test_a_helper_that_python_cannot_write_back_costs_no_mark(scratch):
    printing = "    print(f\"{'\u3000'.join(map(str, values))}\")\n    return sum([value * 2 for"
    assert graded(scratch, "cost", "    return sum([value**2 for", printing).status == "failed"


@pytest.mark.parametrize(
    "harmless",
    [
        "verbose = 0\n    for value in values:\n        if verbose:\n            print(value)\n    return {}",
        "return {}\n    pass",
        "total = ...\n    total = {}\n    return total",
    ],
)
def test_a_harmless_oddity_does_not_take_the_place_of_the_slip(scratch, harmless):
    total = "sum([value**2 for value in values])"
    source = WORK.replace(f"return {total}", harmless.format(total)).replace("+ lam", "- lam")
    (finding,) = findings(scratch.grade(SOLUTION + source, "cost").questions[0])
    assert "- lam" in finding.quote.text


def test_no_edit_is_tried_where_a_helper_touches_files(scratch):
    deleting = "def squares(values):\n    if len(values) < 0:\n        remove('notes.txt')\n"
    source = WORK.replace("def squares(values):\n", deleting).replace("+ lam", "- lam")
    (finding,) = findings(scratch.grade(f"{SOLUTION}\nfrom os import remove\n{source}", "cost").questions[0])
    assert finding.quote is None
