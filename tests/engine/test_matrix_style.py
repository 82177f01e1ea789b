"""Slips in the style of older write-ups: columns, np.matrix, and one-element arrays used as numbers."""

import pytest

from tests.engine.test_line_to_blame import told

COST = """X, theta = np.matrix(X), np.matrix(theta).T
y = np.matrix(y).T
misses = X * theta - y
squares = misses.T * misses
return float((squares + lam * theta[1:].T * theta[1:]) / (2 * len(X)))"""
TNC = """from scipy.optimize import fmin_tnc
return fmin_tnc(cost, np.zeros(X.shape[1]), fprime=gradient, args=(X, y, lam), disp=0)[0]"""
FILLED = """X, theta, y = np.matrix(X), np.matrix(theta).T, np.matrix(y).T
slopes = np.zeros(len(theta))
slopes[:] = (X.T * (X * theta - y)).A1
slopes[1:] += lam * theta[1:].A1
return slopes / len(X)"""
JOINED = """x, powers = x.reshape(-1, 1), np.ones((len(x), 1))
for p in range(1, degree + 1):
    powers = np.hstack((powers, x ** float(p)))
return powers"""
PARTS = """models, truth = np.matrix(predictions), np.matrix(y_true)
mean = np.mean(models, axis=0)
bias2 = float((mean - truth) * (mean - truth).T) / len(y_true)
noise = np.mean((y_observed - y_true) ** 2)
return np.mean((y_observed - predictions) ** 2), bias2, np.mean(np.var(predictions, axis=0)), noise"""


@pytest.mark.parametrize(
    ("question", "body", "right", "wrong", "words"),
    [
        ("cost", COST, "np.matrix(y).T", "np.matrix(y)", "where a column is needed"),
        ("cost", COST, "misses.T * misses", "np.sum(misses**2)", "multiplies the matrix by itself"),
        ("train", TNC, "fprime=gradient, args", "args", "is given no gradient"),
        ("gradient", FILLED, "y)).A1", "y))", "is stored in a flat place"),
        ("poly_features", JOINED, "np.hstack", "np.concatenate", "is the wrong function"),
        ("decompose", PARTS, "models, axis=0", "models, axis=1", "names the wrong axis"),
    ],
    ids=lambda value: value[:20],
)
def test_the_slip_heads_the_feedback(scratch, question, body, right, wrong, words):
    assert body.count(right) == 1
    finding = told(scratch, question, body.replace(right, wrong))
    assert wrong in finding.quote.text and words in finding.title


def test_an_old_spelling_that_only_an_edit_uses_is_not_noted(scratch):
    body = COST.replace("np.matrix(y).T", "np.matrix(y).T + z").replace("\n", "\n    ")
    result = scratch.grade(f"import numpy as np\ndef cost(theta, X, y, lam):\n    {body}\n", "cost")
    assert "`+ z`" in result.questions[0].checks[0].heading + result.questions[0].checks[0].advice
    assert not any("one-element" in note for note in [*result.notes, *result.questions[0].notes])
