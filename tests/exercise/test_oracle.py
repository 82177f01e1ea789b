import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, train_test_split, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from grader.engine.checking.compare import is_close
from grader.exercise import data, oracle
from grader.exercise.helpers import problems
from grader.exercise.helpers.classifier import Classifier
from grader.exercise.questions.best_lambda import best_lambda


@pytest.mark.parametrize(
    ("penalized", "scaled_by", "best", "validation", "test"),
    [
        (True, None, 0.3, 6.6423, 8.5822),
        (True, "train", 0.3, 5.8825, 6.2707),
        (False, None, 1, 4.6967, 7.4663),
        (False, "train", 3, 3.8229, 3.8599),
    ],
)
def test_the_four_conventions_give_the_published_figures(penalized, scaled_by, best, validation, test):
    training, *held_out = (data.degree8(split, scaled_by) for split in ("train", "validation", "test"))
    assert best_lambda(*training, *held_out[0], data.LAMBDAS, penalized) == best
    figures = [oracle.holdout_error(*training, *split, best, penalized) for split in held_out]
    assert figures == pytest.approx([validation, test], abs=1e-4)


def test_the_tumours_are_scikit_learns_training_rows():
    X, benign = load_breast_cancer(return_X_y=True)
    X, _, y, _ = train_test_split(X, 1 - benign, test_size=0.2, random_state=0)
    assert np.array_equal(data.tumours()[0], X) and np.array_equal(data.tumours()[1], y)


@pytest.mark.parametrize("cv", [3, 4, 10])
def test_the_folds_are_scikit_learns(cv):
    X, y = data.tumours()
    for labels in (y, 1 - y):
        theirs = [held_out.tolist() for _, held_out in StratifiedKFold(cv).split(X, labels)]
        assert [held_out.tolist() for _, held_out in Classifier(True).folds(labels, cv)] == theirs


@pytest.mark.parametrize("penalises_intercept", [True, False])
@pytest.mark.parametrize("solver", ["lbfgs", "newton-cg"])
def test_each_solver_lies_within_the_expected_bounds(solver, penalises_intercept):
    ones = [PolynomialFeatures(1)] * penalises_intercept
    model = make_pipeline(StandardScaler(), *ones, LogisticRegression(solver=solver, fit_intercept=not ones))
    for seed in range(4):
        X, y, Cs, cv = problems.strength_problem(np.random.default_rng(seed), 3)
        scores = validation_curve(model, X, y, param_name="logisticregression__C", param_range=Cs, cv=cv)
        assert is_close(scores, Classifier(penalises_intercept).validation_curve_scores(X, y, Cs, cv))
