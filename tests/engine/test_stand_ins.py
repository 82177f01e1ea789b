"""One mistake costs once."""

import pytest

from grader.report import text
from tests.scratch import COST, COST_WITHOUT_HALF, IMPORT, SOLUTION, cost_that, statuses

ONLY = "cost,holdout_error"
TRAIN = """
def train(X, y, lam):
    penalty = lam * np.diag(np.arange(X.shape[1]) > 0)
    return np.linalg.lstsq(X.T @ X + penalty, X.T @ y, rcond=None)[0]
"""
HOLDOUT = """
def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    return cost(train(X, y, lam), X_test, y_test, lam if penalized else 0)
"""
REST = IMPORT + TRAIN + HOLDOUT
BROKEN_COSTS = {
    "wrong": (COST_WITHOUT_HALF, "partial"),
    "stub": (cost_that("raise NotImplementedError"), "failed"),
    "absent": ("", "missing"),
    "raising": (cost_that("1 / 0"), "failed"),
    "endless": (cost_that("while True: pass"), "failed"),
    "unparsable": (cost_that("return (]"), "failed"),
    "lacking a package": (cost_that("import absent_package"), "review"),
    "changing its argument": (
        COST + "right = cost\n" + cost_that("j = right(theta, X, y, lam); y += 1; return j"),
        "partial",
    ),
}


@pytest.mark.parametrize("name", BROKEN_COSTS)
def test_a_broken_cost_costs_once(scratch, name):
    cost, status = BROKEN_COSTS[name]
    result = scratch.grade(REST + cost, ONLY, limits={"call_seconds": 0.5})
    assert statuses(result) == {"cost": status, "holdout_error": "passed"}
    assert [question.stand_ins for question in result.questions] == [[], ["cost"]]


def test_it_reaches_through_a_solver_and_the_report_says_so(scratch):
    result = scratch.grade(SOLUTION + COST_WITHOUT_HALF, "cost,gradient,train,best_lambda")
    assert statuses(result) == {"cost": "partial", "gradient": "passed", "train": "passed", "best_lambda": "passed"}
    assert "judged with a correct cost in place of yours" in text.feedback(result.questions[2])
    assert result.questions[1].stand_ins == []


def test_it_reaches_into_another_module(scratch):
    scratch.write("work/basics.py", IMPORT + COST_WITHOUT_HALF)
    result = scratch.grade("from basics import cost\n" + REST, ONLY)
    assert statuses(result) == {"cost": "partial", "holdout_error": "passed"}


def test_the_better_run_counts(scratch):
    makes_up_for_it = REST.replace("return cost(", "return 0.5 * cost(")
    holdout = scratch.grade(makes_up_for_it + COST_WITHOUT_HALF, ONLY).questions[1]
    assert (holdout.status, holdout.stand_ins) == ("passed", [])


def test_a_second_mistake_is_still_charged(scratch):
    always_penalised = REST.replace("lam if penalized else 0", "lam")
    beside_right, beside_wrong = (scratch.grade(always_penalised + cost, ONLY) for cost in (COST, COST_WITHOUT_HALF))
    assert beside_wrong.questions[1].score == beside_right.questions[1].score < 4
    assert beside_wrong.questions[1].mistakes == beside_right.questions[1].mistakes


def test_a_stand_in_never_earns_its_own_question(scratch):
    """`holdout_error` leaves the `cost` that it was given where the student's own could find it."""
    hoarder = HOLDOUT.replace("    return", "    import builtins; builtins.kept = cost\n    return")
    script = IMPORT + TRAIN + hoarder + cost_that("return kept(theta, X, y, lam)")
    result = scratch.grade(script, ONLY)
    assert statuses(result) == {"cost": "failed", "holdout_error": "passed"}


def test_functions_that_only_call_each_other_do_not_both_pass(scratch):
    curve = """
def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    return tuple([holdout_error(X, y, *split, lam, penalized) for lam in lambdas] for split in [(X, y), (X_val, y_val)])
def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    return lambda_curve_errors(X, y, X_test, y_test, [lam], penalized)[1][0]
"""
    assert sorted(statuses(scratch.grade(curve, "lambda_curve_errors,holdout_error")).values()) == ["failed", "passed"]


def test_the_rubric_can_turn_it_off(scratch):
    holdout = scratch.grade(REST + COST_WITHOUT_HALF, ONLY, "stand_ins = false").questions[1]
    assert holdout.score < 4
    assert holdout.stand_ins == []
