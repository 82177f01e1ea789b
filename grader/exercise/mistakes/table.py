"""Every mistake that is named: its id, its hint, and how it behaves in each question. The first that fits is given.

A hint points at the cause and never gives the solution.
"""

from typing import Any

import numpy as np

from grader.engine.checking.mistake import Mistake, like
from grader.exercise import oracle
from grader.exercise.mistakes import models as m
from grader.exercise.mistakes import signs

_SOME_WEIGHTS: list[m.Part] = [lambda rows: slice(1, 2), lambda rows: slice(1, rows), lambda rows: slice(2, None)]
_SOME_WEIGHTS += [lambda rows: slice(1, -1)]
_PENALTY_COUNTS: list[m.Count] = [lambda rows, n: rows / 2, lambda rows, n: 2 * rows, lambda rows, n: 1]
_PENALTY_COUNTS += [lambda rows, n: 0.5, lambda rows, n: rows**2, lambda rows, n: 2 * rows**2, lambda rows, n: 1 / rows]
_PENALTY_COUNTS += [lambda rows, n: 1 / rows / 4, lambda rows, n: 2, lambda rows, n: n, lambda rows, n: n - 1]
_WRONG_COUNTS: list[m.Count] = [lambda rows, n: rows + 1, lambda rows, n: rows - 1, lambda rows, n: n]
_WRONG_COUNTS += [lambda rows, n: rows * n, lambda rows, n: 12]  # 12 is a global m, left from the training set
_FIXED_LAMBDAS = [0, 1, 0.01, 0.1, 0.3, 3, 10, 100]
_EITHER_SIDE = [(True, True), (True, False), (False, True)]
_RIGHT, _ALWAYS_PENALISED, _NEVER_PENALISED = m.holdout(), m.holdout(penalised=True), m.holdout(penalised=False)


def _divided_by(make: m.Model, *counts: m.Count) -> list[m.Model]:
    """The wrong divisor, under both terms or under the residuals alone."""
    return [make(count, penalty_count) for count in counts for penalty_count in (None, lambda rows, n: rows)]


def _crossed(fitted: np.ndarray, y: np.ndarray) -> np.ndarray:
    return fitted[:, None] - y


def _in_both(terms: m.Model, *more: m.Model) -> dict[str, Any]:
    return {"decompose": like(terms, *more), "bias_variance_by_degree": like(*map(m.by_degree, (terms, *more)))}


MISTAKES = [
    Mistake(
        "mutates-input",
        "Your function writes to an array that belongs to its caller. `t = theta`, a slice and np.asmatrix all give "
        "another name for the same memory, not a copy. Which line assigns into one of those?",
        explains=("changed",),
        earns=False,
        anywhere=signs.always,
    ),
    Mistake(
        "integer-truncation",
        "Your work passes through an integer array, which drops fractions and can overflow. np.zeros_like, .copy() "
        "and powers keep the type of what they are given. Where does integer input first become floats?",
        explains=("integer",),
        earns=False,
        anywhere=signs.stored_as_integers,
    ),
    Mistake(
        "integer-truncation",
        "Your results are right apart from their fractions, so they pass through an integer array. np.zeros_like "
        "keeps the type of what it is given. What type is yours?",
        anywhere=signs.cut_to_integers,
    ),
    Mistake(
        "hard-coded",
        "Your function gives the published figure, and the same answer whatever the data. Work it out from the "
        "arguments.",
        earns=False,
        anywhere=signs.constant_elsewhere,
    ),
    Mistake(
        "intercept-penalized",
        "Your results match a penalty that includes theta[0]. Which parameters should lambda shrink?",
        cost=like(m.cost(part=lambda rows: slice(None))),
        gradient=like(m.gradient(part=lambda rows: slice(None))),
        train=like(m.train(part=lambda rows: slice(None))),
    ),
    Mistake(
        "penalty-missing",
        "Your results are those for lam=0, whatever lam is. Is the penalty worked out, and does it reach the result?",
        cost=like(m.cost(part=lambda rows: slice(0))),
        gradient=like(m.gradient(part=lambda rows: slice(0))),
        train=like(m.train(part=lambda rows: slice(0))),
    ),
    Mistake(
        "penalty-partial",
        "Only some of the weights are penalised. Where does your index or slice of theta start and end, and is that "
        "right for any number of parameters and rows?",
        cost=like(*(m.cost(part=part) for part in _SOME_WEIGHTS)),
        gradient=like(*(m.gradient(part=part) for part in _SOME_WEIGHTS)),
        train=like(*(m.train(part=part) for part in _SOME_WEIGHTS)),
    ),
    Mistake(
        "penalty-scale",
        "Without the penalty your results are right; the penalty is off by a factor such as 2 or m. What is it divided "
        "by, do the brackets say so, and is it added once or once for each row?",
        cost=like(*(m.cost(penalty_count=count) for count in _PENALTY_COUNTS)),
        gradient=like(*(m.gradient(penalty_count=count) for count in _PENALTY_COUNTS)),
        train=like(*(m.train(penalty_count=count) for count in _PENALTY_COUNTS)),
    ),
    Mistake(
        "penalty-not-squared",
        "Your penalty adds up the weights themselves. When should each be squared: before the sum, or after it?",
        cost=like(m.cost(size=np.sum), m.cost(size=lambda w: w.sum() ** 2), m.cost(size=lambda w: np.abs(w).sum())),
    ),
    Mistake(
        "penalty-not-squared",
        "Your penalty term is the same for every weight. What is the derivative of one weight's square?",
        gradient=like(m.gradient(size=np.sum), m.gradient(size=np.ones_like)),
    ),
    Mistake(
        "missing-half",
        "The residuals count for twice what they should. Compare your divisor with the cost's formula, and mind what "
        "becomes of its 2 in a derivative.",
        cost=like(*_divided_by(m.cost, lambda rows, n: rows / 2)),
        gradient=like(*_divided_by(m.gradient, lambda rows, n: rows / 2)),
    ),
    Mistake(
        "extra-half",
        "The residuals count for half of what they should. What becomes of the cost's 2 when the square is "
        "differentiated?",
        gradient=like(*_divided_by(m.gradient, lambda rows, n: 2 * rows)),
    ),
    Mistake(
        "missing-mean",
        "Your result grows with the number of rows, so it is not a mean over them. Is it divided by m, and do the "
        "brackets say so? `1 / 2 * m` multiplies.",
        cost=like(*_divided_by(m.cost, lambda rows, n: 1, lambda rows, n: 0.5, lambda rows, n: 1 / rows)),
        gradient=like(*_divided_by(m.gradient, lambda rows, n: 1)),
    ),
    Mistake(
        "wrong-count",
        "You divide by a count that is not the number of rows being measured. Print your m beside X.shape.",
        cost=like(*_divided_by(m.cost, *_WRONG_COUNTS)),
        gradient=like(*_divided_by(m.gradient, *_WRONG_COUNTS)),
    ),
    Mistake(
        "sign-flipped",
        "A sign is the wrong way round. The gradient points uphill: which is subtracted from which in your residuals, "
        "and is the penalty added?",
        gradient=like(*_divided_by(m.gradient, lambda rows, n: -rows), m.gradient(penalty_count=lambda rows, n: -rows)),
    ),
    Mistake(
        "broadcast",
        "Your results match every prediction being compared with every y. A column minus a flat array is silently an "
        "m by m matrix: print the shape of your residuals.",
        cost=like(
            m.cost(residuals=_crossed), m.cost(lambda rows, n: rows**2, lambda rows, n: rows, residuals=_crossed)
        ),
        gradient=lambda evidence: (
            signs.square_result(evidence)
            or like(
                m.gradient(residuals=lambda fitted, y: _crossed(fitted, y).sum(axis=1)),
                m.gradient(residuals=lambda fitted, y: _crossed(fitted, y).sum(axis=0)),
            )(evidence)
        ),
    ),
    Mistake(
        "singular-system",
        "With fewer rows than parameters and no penalty, the normal equations have no inverse, though they still have "
        "solutions. Which of NumPy's solvers copes with that?",
        explains=("raised",),
        train=signs.raises_when_singular,
    ),
    Mistake(
        "not-converged",
        "Your training heads for the minimum but stops well short of it, even on an easy problem. Look at the number "
        "of iterations, the step size and the rule for stopping.",
        train=signs.stops_short,
    ),
    Mistake(
        "curves-swapped",
        "Both curves are right, but each is in the other's place. Which comes first?",
        learning_curve_errors=like(m.swapped(m.learning_curve())),
        random_learning_curve_errors=signs.draws_like(change=lambda curves: curves[::-1]),
        lambda_curve_errors=like(m.swapped(oracle.lambda_curve_errors)),
        degree_curve_errors=like(m.swapped(oracle.degree_curve_errors)),
        bias_variance_by_degree=like(m.swapped(oracle.bias_variance_by_degree)),
        learning_curve_scores=like(*map(m.swapped, m.classifier("learning_curve_scores"))),
        validation_curve_scores=like(*map(m.swapped, m.classifier("validation_curve_scores"))),
    ),
    Mistake(
        "penalty-in-error",
        "Your figures include the penalty where they should be the error alone. Lambda belongs to training: which "
        "lambda should the measuring use here, and does it get there?",
        learning_curve_errors=like(*(m.learning_curve(penalised=sides) for sides in _EITHER_SIDE)),
        random_learning_curve_errors=signs.draws_like(*({"penalised": sides} for sides in _EITHER_SIDE)),
        lambda_curve_errors=like(
            m.lambda_curve(_ALWAYS_PENALISED),
            m.lambda_curve(_ALWAYS_PENALISED, _RIGHT),
            m.lambda_curve(_RIGHT, _ALWAYS_PENALISED),
        ),
        best_lambda=like(m.best_lambda(m.lambda_curve(_ALWAYS_PENALISED))),
        holdout_error=like(_ALWAYS_PENALISED),
    ),
    Mistake(
        "penalty-missing",
        "Your figures are the plain error even when `penalized` is true. Which lambda should the measuring use then?",
        lambda_curve_errors=like(
            m.lambda_curve(_NEVER_PENALISED),
            m.lambda_curve(_NEVER_PENALISED, _RIGHT),
            m.lambda_curve(_RIGHT, _NEVER_PENALISED),
        ),
        best_lambda=like(m.best_lambda(m.lambda_curve(_NEVER_PENALISED))),
        holdout_error=like(_NEVER_PENALISED),
    ),
    Mistake(
        "lambda-ignored",
        "Your models are trained with one fixed lambda, whatever is asked for. What do you pass to the training?",
        learning_curve_errors=like(
            *(m.learning_curve(trained_with=lam) for lam in _FIXED_LAMBDAS),
            m.learning_curve(trained_with=0, penalised=(True, True)),
        ),
        random_learning_curve_errors=signs.draws_like(*({"trained_with": lam} for lam in (0, 0.01, 1))),
        lambda_curve_errors=like(*(m.lambda_curve(m.holdout(lam)) for lam in _FIXED_LAMBDAS)),
        holdout_error=like(*map(m.holdout, _FIXED_LAMBDAS)),
    ),
    Mistake(
        "train-error-on-all-rows",
        "Your training error is measured on rows that the model has not seen yet. Which rows was it fitted to?",
        learning_curve_errors=like(m.learning_curve(all_training_rows=True)),
        random_learning_curve_errors=signs.draws_like({"measured_on_all": (True, False)}),
    ),
    Mistake(
        "validation-subset",
        "Your validation error is measured on the wrong rows. Which validation rows does this curve ask for at each "
        "size?",
        learning_curve_errors=like(m.learning_curve(first_validation_rows=True)),
        random_learning_curve_errors=signs.draws_like({"measured_on_all": (False, True)}),
    ),
    Mistake(
        "sizes-shifted",
        "Your training sets are not of 1, 2, ..., m rows. Print the first and last size: a range and a slice both "
        "stop before their end.",
        learning_curve_errors=like(
            *(
                m.learning_curve(lambda rows, first=first, past=past: range(first, rows + past))  # type: ignore[misc]
                for first, past in [(0, 0), (0, 1), (1, 0), (1, 2), (2, 1), (2, 2), (2, 0)]
            ),
            m.learning_curve(lambda rows: [*range(1, rows), 0]),
            m.learning_curve(lambda rows: [0, *range(2, rows + 1)]),
            m.learning_curve(lambda rows: [*range(2, rows + 1), 0]),
        ),
        random_learning_curve_errors=signs.one_size_off,
    ),
    Mistake(
        "rows-unpaired",
        "Your errors match rows of X being put with the y of other rows. Are both picked with the same indices?",
        random_learning_curve_errors=signs.draws_like(
            {"unpaired": (False, True)}, {"unpaired": (True, False)}, {"unpaired": (True, True)}
        ),
    ),
    Mistake(
        "not-averaged",
        "One repeat is right, but several do not give their mean. Are they summed and left so, is only the last one "
        "kept, or does each make the same draw?",
        random_learning_curve_errors=signs.repeats_not_averaged,
    ),
    Mistake(
        "row-never-drawn",
        "Some row can never be drawn. Is the top of your range included, and do the validation rows come from a range "
        "of their own size?",
        random_learning_curve_errors=signs.row_out_of_reach,
    ),
    Mistake(
        "powers-shifted",
        "Your powers are off by one. Which is the lowest and which the highest, and how many columns does that make?",
        poly_features=like(
            *(
                lambda x, degree, first=first, past=past: np.power.outer(x, np.arange(first, degree + past))
                for first, past in [(0, 0), (0, 2), (1, 1), (1, 2), (1, 0)]
            ),
            lambda x, degree: np.power.outer(x, [0, *range(degree)]),
            lambda x, degree: np.power.outer(x, [0, *range(2, degree + 2)]),
        ),
        bias_variance_by_degree=like(*m.degrees_shifted(oracle.bias_variance_by_degree)),
        degree_curve_errors=like(*m.degrees_shifted(oracle.degree_curve_errors)),
    ),
    Mistake(
        "bias-column-scaled",
        "The column of ones was standardised along with the others, which wipes it out. What is its spread?",
        normalize=signs.ones_column_lost,
    ),
    Mistake(
        "wrong-axis",
        "Your statistics are taken along rows, or over the whole array. Each feature needs its own: print the shape "
        "of your mean.",
        normalize=like(
            *m.normalize(lambda X, like, ddof: (like.mean(), like.std(ddof=ddof))),
            *m.normalize(lambda X, like, ddof: (like.mean(axis=0), like.std(ddof=ddof))),
            *m.normalize(lambda X, like, ddof: (like.mean(), like.std(axis=0, ddof=ddof))),
            *m.normalize(lambda X, like, ddof: (like.mean(axis=1)[:, None], like.std(axis=1, ddof=ddof)[:, None])),
        ),
    ),
    Mistake(
        "wrong-axis",
        "A mean or variance is taken across the test points. Which axis runs over the training sets?",
        **_in_both(
            m.decompose(variance=lambda p, true, seen: p.var(axis=1)),
            m.decompose(variance=lambda p, true, seen: p.var()),
            m.decompose(bias2=lambda p, true, seen: (p.mean() - true) ** 2),
        ),
    ),
    Mistake(
        "divides-by-variance",
        "Your columns are centred but divided by the square of their spread. What should their standard deviation be "
        "afterwards?",
        normalize=like(*m.normalize(lambda X, like, ddof: (like.mean(axis=0), like.var(axis=0, ddof=ddof)))),
    ),
    Mistake(
        "like-ignored",
        "Held-out data is scaled by statistics of its own. Whose mean and spread should it be given?",
        normalize=like(
            *m.normalize(lambda X, like, ddof: (X.mean(axis=0), X.std(axis=0, ddof=ddof))),
            *m.normalize(lambda X, like, ddof: (like.mean(axis=0), X.std(axis=0, ddof=ddof))),
            *m.normalize(lambda X, like, ddof: (X.mean(axis=0), like.std(axis=0, ddof=ddof))),
        ),
        degree_curve_errors=like(*map(m.degree_curve_scaled_apart, (0, 1))),
    ),
    Mistake(
        "selected-on-training",
        "Your choice is the lambda with the lowest training figure, which is always the smallest. Which split is "
        "there to choose between models?",
        best_lambda=like(m.best_lambda(side=0)),
    ),
    Mistake(
        "fitted-on-test",
        "Your model has seen the rows that it is measured on. Which split should train it?",
        holdout_error=like(m.holdout(fitted_on="test"), m.holdout(fitted_on="both")),
        lambda_curve_errors=like(m.lambda_curve(m.holdout(fitted_on="test"))),
    ),
    Mistake(
        "bias-not-squared",
        "Your second term is the bias, not its square. Is each test point's bias squared before the mean is taken?",
        **_in_both(
            m.decompose(bias2=lambda p, true, seen: p.mean(axis=0) - true),
            m.decompose(bias2=lambda p, true, seen: true - p.mean(axis=0)),
            m.decompose(bias2=lambda p, true, seen: np.abs(p.mean(axis=0) - true)),
            m.decompose(bias2=lambda p, true, seen: np.mean(p - true) ** 2),
            m.decompose(bias2=lambda p, true, seen: np.sqrt(np.mean((p.mean(axis=0) - true) ** 2))),
        ),
    ),
    Mistake(
        "bias-against-observed",
        "Your bias is measured from the noisy observations, so it takes in the noise. What should the mean prediction "
        "be compared with?",
        decompose=like(
            m.decompose(bias2=lambda p, true, seen: (p.mean(axis=0) - seen) ** 2),
            m.decompose(bias2=lambda p, true, seen: (p.mean(axis=0) - seen.mean(axis=0)) ** 2),
        ),
    ),
    Mistake(
        "sample-variance",
        "Your variance is divided by one less than the number of training sets, and then the terms do not add up. "
        "What is your ddof? pandas and NumPy have different defaults.",
        **_in_both(m.decompose(variance=lambda p, true, seen: p.var(axis=0, ddof=1))),
    ),
    Mistake(
        "scaler-leak",
        "Your scores match a scaler that has seen the held-out fold. When is it fitted: once, or inside each fold?",
        learning_curve_scores=like(*m.classifier("learning_curve_scores", "all rows")),
        validation_curve_scores=like(*m.classifier("validation_curve_scores", "all rows")),
    ),
    Mistake(
        "not-scaled",
        "Your scores match a model fitted to the raw features. What should happen to them first?",
        learning_curve_scores=like(*m.classifier("learning_curve_scores", "nothing")),
        validation_curve_scores=like(*m.classifier("validation_curve_scores", "nothing")),
    ),
]
