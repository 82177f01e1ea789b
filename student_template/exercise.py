# Regularised linear regression, bias and variance
# ======================================================================================================================
#
# A model can be wrong because it is too rigid to follow the data (bias) or because it follows the accidents of one
# sample (variance). The two need opposite cures, so it pays to tell them apart.
# In Part 1 you predict a dam's outflow and diagnose your model. In Part 2 you measure bias and variance directly.
#
# How to work
# ===========
#
# You have 18 functions to write, for 100 points. In each, replace `raise NotImplementedError` with your code,
# and keep the name and the arguments as they are. You may add helpers and imports of your own.
#
# In this file's folder, run:
#
#     pytest                       check everything and show your score
#     pytest -k cost               check one question
#     pytest -x                    stop at the first failure
#     pytest --html report.html    also write the feedback as a web page
#     python exercise.py           run the demonstrations and open their plots
#
# For a debugger, put `breakpoint()` in your function and run `pytest -k cost --debugger`.
#
# Functions marked `@demo` are provided. They try your code on real data, print the figure to expect and draw the
# plots, or say "to do" until the functions they need are written.
#
# To hand in, submit this one file, `exercise.py`.

import os
import traceback


def demo(function):
    """Run a demonstration at once, unless this file is being imported or graded."""
    if __name__ == "__main__" and "BIASVAR_GRADING" not in os.environ:
        try:
            function()
        except NotImplementedError as error:
            unwritten = traceback.extract_tb(error.__traceback__)[-1].name
            print(f"to do: {function.__name__} needs {unwritten}")
    return function


# Rules for every function
# ========================
#
# - `X` is an (m, n) array: m examples, and n columns of which the first is all ones. `x`, `y` and `theta` are flat,
#   with a shape such as (m,), not (m, 1). Beware: an (m, 1) array minus an (m,) array is silently (m, m).
# - m is always the number of rows in the data being measured, so it differs between training and validation.
# - `lam` is lambda, the weight of the penalty. "Error" means the cost at `lam=0`.
# - A curve function returns a tuple of arrays, each with one entry (or row) for each size, lambda, degree or C.
# - When choices tie, the first wins.
# - Integer input gives float results. Take care with `np.zeros_like` and `.copy()`, which keep an integer type.
# - No function changes its arguments, and no result shares memory with one.
# - The checks use many inputs besides the data below, so work from the arguments alone. Any correct method passes.
#   They include sizes and values far above and below the lesson's, so do not cap, cut short or round anything.
#
# Provided code
# =============
#
# There is nothing to change here.

import numpy as np
from scipy.optimize import minimize


def new_plots(titles, xlabel, ylabel):
    """Return a row of axes with a common vertical scale, one for each title."""
    import matplotlib.pyplot as plt

    width = 2 + 4.2 * len(titles)
    _, (row,) = plt.subplots(1, len(titles), figsize=(width, 4.2), sharey=True, squeeze=False, layout="constrained")
    for axes, title in zip(row, titles):
        axes.set(title=title, xlabel=xlabel)
        axes.grid(alpha=0.3)
    row[0].set_ylabel(ylabel)
    return row


def draw_curves(axes, positions, **curves):
    """Draw each curve with its keyword as its label."""
    colours = {"training": "C0", "validation": "C1", "test": "C2"}
    for label, values in curves.items():
        axes.plot(positions, values, "o-", markersize=4, label=label, color=colours.get(label))
    axes.legend()


# Part 1: the reservoir
# ======================================================================================================================
#
# Each measurement pairs the change in a reservoir's water level, x, with the outflow of its dam, y. There are three
# splits: 12 training rows to fit theta, 21 validation rows to choose between models, and 21 test rows to judge the
# final choice. They are the figures of exercise 5 of Andrew Ng's Machine Learning course (Stanford, Coursera).


RESERVOIR = {
    "train": [
        (-15.93675813, 2.13431051),
        (-29.15297922, 1.17325668),
        (36.18954863, 34.35910918),
        (37.49218733, 36.83795516),
        (-48.05882945, 2.80896507),
        (-8.94145794, 2.12107248),
        (15.30779289, 14.71026831),
        (-34.70626581, 2.61418439),
        (1.38915437, 3.74017167),
        (-44.38375985, 3.73169131),
        (7.01350208, 7.62765885),
        (22.76274892, 22.7524283),
    ],
    "validation": [
        (-16.74653578, 4.17020201),
        (-14.57747075, 4.0672628),
        (34.51575866, 31.8730676),
        (-47.01007574, 10.6236562),
        (36.97511905, 31.8360213),
        (-40.68611002, 4.95936972),
        (-4.47201098, 4.4515988),
        (26.53363489, 22.2763185),
        (-42.7976831, -0.0000438738274),
        (25.37409938, 20.5038016),
        (-31.10955398, 3.85834476),
        (27.31176864, 19.3650529),
        (-3.26386201, 4.88376281),
        (-1.81827649, 11.0971588),
        (-40.7196624, 7.46170827),
        (-50.01324365, 1.47693464),
        (-17.41177155, 2.71916388),
        (3.5881937, 10.9269007),
        (7.08548026, 8.34871235),
        (46.28236902, 52.781928),
        (14.61228909, 13.3573396),
    ],
    "test": [
        (-33.31800399, 3.31688953),
        (-37.91216403, 5.39768952),
        (-51.20693795, 0.13042984),
        (-6.13259585, 6.1925982),
        (21.26118327, 17.08848712),
        (-40.31952949, 0.79950805),
        (-14.54153167, 2.82479183),
        (32.55976024, 28.62123334),
        (13.39343255, 17.04639081),
        (44.20988595, 55.38437334),
        (-1.14267768, 4.07936733),
        (-12.76686065, 8.27039793),
        (34.05450539, 31.32355102),
        (39.22350028, 39.15906103),
        (1.97449674, 8.08727989),
        (29.6217551, 24.11134389),
        (-23.66962971, 2.4773548),
        (-9.01180139, 6.56606472),
        (-55.94057091, 6.0380888),
        (-35.70859752, 4.69273956),
        (9.51020533, 10.83004606),
    ],
}


RESERVOIR_LABELS = ("Change in water level", "Outflow")


def reservoir(split):
    """Return the flat x and y of "train", "validation" or "test"."""
    levels, outflows = zip(*RESERVOIR[split])
    return np.array(levels), np.array(outflows)


def line_data(split):
    """Return a split's X and y for a straight line: X is a column of ones beside x."""
    x, y = reservoir(split)
    return np.column_stack([np.ones(len(x)), x]), y


@demo
def show_data():
    (axes,) = new_plots(["The reservoir data"], *RESERVOIR_LABELS)
    for split, marker in zip(RESERVOIR, "o^x"):
        axes.scatter(*reservoir(split), marker=marker, label=split)
    axes.legend()


# Fitting a model
# ===============
#
# cost (12 points)
# ----------------
#
# The prediction for row i is h_i, the dot product of that row of `X` with `theta`. The cost adds up the squared
# misses, plus a penalty on large weights:
#
#     J = [ sum over i of (h_i - y_i)^2  +  lambda * sum over j >= 1 of theta_j^2 ] / 2m
#
# The penalty starts at j = 1. The intercept `theta[0]` only sets the height of the curve, so it is left free.
#
# At theta = (1, 1), expect 303.951526 with lambda 0 and 303.993192 with lambda 1. Matching these proves little, since
# a theta of all ones hides many mistakes; the checks look further.


def cost(theta, X, y, lam):
    """Return the regularised cost of theta, a float.

    theta is (n,), X is (m, n) with a first column of ones, and y is (m,).
    lam is the weight of the penalty, which leaves out the intercept theta[0].
    """
    raise NotImplementedError


@demo
def show_cost():
    for lam, expected in [(0, 303.951526), (1, 303.993192)]:
        print(f"Cost at lambda {lam}: {cost(np.ones(2), *line_data('train'), lam):.6f} (expect {expected})")


# gradient (12 points)
# --------------------
#
# The gradient has one partial derivative for each parameter. The intercept's has no penalty term:
#
#     dJ/dtheta_0 = [ sum over i of (h_i - y_i) * X_i0 ] / m
#     dJ/dtheta_j = [ sum over i of (h_i - y_i) * X_ij  +  lambda * theta_j ] / m      for j >= 1
#
# The aliasing trap: it is tempting to leave out the intercept by setting it to zero in "another" array. But assignment
# does not copy an array, and neither does a slice, `reshape`, `np.asarray` or `np.asmatrix`:
#
#     a = np.array([5.0, 7.0])
#     b = a           # a second name for the same numbers
#     b[0] = 0        # a is now [0, 7] as well
#     c = a[1:]       # a view of the same numbers
#     c *= 2          # a is now [0, 14]
#     d = a.copy()    # numbers of its own; arithmetic such as 2 * a makes new ones too
#
# A function that does this to `theta` may return the right answer once, while it wipes out the intercept of whoever
# called it, the optimiser included. Write only to arrays that you made yourself.
#
# At theta = (1, 1), expect (-15.303016, 598.167411) with lambda 0 and (-15.303016, 598.250744) with lambda 1.


def gradient(theta, X, y, lam):
    """Return the gradient of the cost with respect to theta, shape (n,).

    The arguments are those of cost.
    """
    raise NotImplementedError


@demo
def show_gradient():
    for lam, expected in [(0, "[-15.303016 598.167411]"), (1, "[-15.303016 598.250744]")]:
        slopes = gradient(np.ones(2), *line_data("train"), lam)
        print(f"Gradient at lambda {lam}: {np.round(slopes, 6)} (expect {expected})")


# train (6 points)
# ----------------
#
# Find the theta with the lowest cost. SciPy's `minimize` is already imported. Give it a function and a flat starting
# point; `args` holds the function's other arguments, `jac` is the gradient function, and the answer is the `.x` of
# what it returns. `method="L-BFGS-B"` works well, and smaller `ftol` and `gtol` in `options` make it more exact.
#
# Any other way to the minimum is right too, but it must cope with fewer rows than parameters, because a learning
# curve starts from a single row. At lambda 0, inverting a matrix fails there.
#
# For the straight line at lambda 0, expect theta = (13.0879, 0.3678).


def train(X, y, lam):
    """Return the theta that minimises the cost, shape (n,).

    X may have fewer rows than columns. If many thetas reach the minimum, any of them will do.
    """
    raise NotImplementedError


@demo
def show_line_fit():
    intercept, slope = train(*line_data("train"), 0)
    print(f"Straight line: theta = ({intercept:.4f}, {slope:.4f}) (expect (13.0879, 0.3678))")
    (axes,) = new_plots(["A straight line misses the bend"], *RESERVOIR_LABELS)
    axes.scatter(*reservoir("train"), label="training data")
    axes.axline((0, intercept), slope=slope, color="C3", label="fit")
    axes.legend()


# Learning curves
# ===============
#
# learning_curve_errors (12 points)
# ---------------------------------
#
# A learning curve shows how the errors change as the training set grows. For each size i from 1 to m, train with `lam`
# on the first i rows, then measure:
#
# - the training error, on those i rows only;
# - the validation error, on the whole validation set.
#
# Lambda shapes the training, but a learning curve always reports the error, without the penalty.
#
# For the line, expect the training error to rise from 0 to 22.3739 and the validation error to fall to 29.4338, though
# not at every step. Two curves that meet at a high error mean high bias: more data will not straighten the bend. Your
# first validation error depends on your solver, since many lines pass through one point.


def learning_curve_errors(X, y, X_val, y_val, lam):
    """Return (train_errors, val_errors), each (m,), for training sets of 1, 2, ..., m rows.

    The model of size i is trained with lam on the first i rows. Its training error is measured on those
    i rows and its validation error on the whole validation set. Neither includes the penalty.
    """
    raise NotImplementedError


@demo
def show_line_learning_curve():
    training, validation = learning_curve_errors(*line_data("train"), *line_data("validation"), 0)
    print(f"Line at 12 rows: errors {training[-1]:.4f} and {validation[-1]:.4f} (expect 22.3739 and 29.4338)")
    (axes,) = new_plots(["Learning curve of the line"], "Training rows", "Error")
    draw_curves(axes, range(1, 13), training=training, validation=validation)


# poly_features (4 points)
# ------------------------
#
# To let the model bend, give it powers of x as features. It is still linear in theta, so `cost`, `gradient` and `train`
# work unchanged. Row i of the result is:
#
#     1, x_i, x_i^2, ..., x_i^degree
#
# For x = (2, 3) and degree 3, expect the rows (1, 2, 4, 8) and (1, 3, 9, 27), as floats.


def poly_features(x, degree):
    """Return the powers 0 to degree of x as the columns of a float array, shape (m, degree + 1).

    x is (m,).
    """
    raise NotImplementedError


# normalize (6 points)
# --------------------
#
# A level of 40 to the eighth power is over 6 trillion. Optimisers fail on columns of such different sizes, and the
# penalty would treat them unequally. So standardise each column j but the first, which stays as it is:
#
#     Z_ij = (X_ij - mean_j) / std_j      for j >= 1
#
# The mean and standard deviation are those of column j of `like`, so that new data can be scaled as the training data
# was. The figures below use the sample standard deviation, `ddof=1`. NumPy's default of `ddof=0` is right too, and
# moves them a little. You need not handle other constant columns. Mind the aliasing trap.
#
# For the rows (1, 2), (1, 4), (1, 6), expect (1, -1), (1, 0), (1, 1).


def normalize(X, like=None):
    """Return a new float array: X with every column but the first standardised.

    Each column's mean and standard deviation come from `like`, which has the same columns as X and any
    number of rows. If `like` is None they come from X itself.
    """
    raise NotImplementedError


# Now fit degree 8, which has 9 parameters for 12 rows. For the moment each split is scaled by itself; we shall return
# to that choice. Expect these errors at 12 rows:
#
# | Lambda | Training | Validation | What the plots show                                    |
# |--------|----------|------------|--------------------------------------------------------|
# | 0      | 0.029    | 30.2       | overfit: the curve chases every point, and a gap stays |
# | 1      | 2.076    | 4.697      | good fit: both errors are low                          |
# | 100    | 57.98    | 59.61      | underfit: the penalty flattens the curve               |
#
# At lambda 0 your figures may be quite different and still be right. The cost is so flat near its minimum that
# solvers stop at different thetas, which agree on the training rows and disagree between them.


def degree8_data(split, scaled_by=None):
    """Return a split's X and y at degree 8, scaled by the split named or else by itself."""
    x, y = reservoir(split)
    like = poly_features(reservoir(scaled_by)[0], 8) if scaled_by else None
    return normalize(poly_features(x, 8), like), y


@demo
def show_degree8_fits():
    x, y = reservoir("train")
    levels = np.linspace(-60, 50, 200)
    features = normalize(poly_features(levels, 8), poly_features(x, 8))
    thetas = {lam: train(*degree8_data("train"), lam) for lam in (0, 1, 100)}
    row = new_plots([f"Degree 8, lambda = {lam}" for lam in thetas], *RESERVOIR_LABELS)
    for axes, theta in zip(row, thetas.values()):
        axes.scatter(x, y, label="training data")
        axes.plot(levels, features @ theta, color="C3", label="fit")
        axes.set_ylim(-20, 60)
        axes.legend(loc="upper left")


@demo
def show_degree8_learning_curves():
    expected = {0: "about 0.029 and 30.2", 1: "2.076 and 4.697", 100: "57.98 and 59.61"}
    curves = {lam: learning_curve_errors(*degree8_data("train"), *degree8_data("validation"), lam) for lam in expected}
    row = new_plots([f"Degree 8, lambda = {lam}" for lam in curves], "Training rows", "Error")
    for axes, (lam, (training, validation)) in zip(row, curves.items()):
        print(f"Degree 8, lambda {lam}: errors {training[-1]:.3f} and {validation[-1]:.3f} (expect {expected[lam]})")
        draw_curves(axes, range(1, 13), training=training, validation=validation)


# random_learning_curve_errors (6 points)
# ---------------------------------------
#
# With so few rows, a learning curve is jagged and depends on which happen to come first. Averaging smooths it. For each
# size i from 1 to m, do this `repeats` times and take the mean of each error:
#
# 1. Draw i training rows and i validation rows at random, with or without replacement. Every row of a split must have
#    a chance, and a row of `X` must keep its own `y`.
# 2. Train with `lam` on the training rows that you drew.
# 3. Measure the error on each of the two draws.
#
# One seed must give one result: make one generator with `np.random.default_rng(seed)` and take every draw from it.
#
# At degree 8 and lambda 0.01, expect high variance at 12 rows: typically a training error of 0.1 to 0.2 and a
# validation error of 12 to 36, though your draws may land outside that. The 600 fits can take a minute.


def random_learning_curve_errors(X, y, X_val, y_val, lam, repeats=50, seed=None):
    """Return (train_errors, val_errors), each (m,), averaged over random draws of 1, 2, ..., m rows.

    One draw of size i takes i training rows and i validation rows, trains with lam on the former and
    measures the error on each. Every entry is the mean of `repeats` draws. The validation set has at
    least m rows. The same seed gives the same result.
    """
    raise NotImplementedError


@demo
def show_random_learning_curve():
    splits = *degree8_data("train"), *degree8_data("validation", scaled_by="train")
    training, validation = random_learning_curve_errors(*splits, 0.01, seed=0)
    print(f"Random curve at 12 rows: errors {training[-1]:.2f} and {validation[-1]:.2f} (expect roughly 0.2 and 20)")
    (axes,) = new_plots(["Degree 8, lambda = 0.01: mean of 50 draws"], "Rows drawn", "Error")
    draw_curves(axes, range(1, 13), training=training, validation=validation)


# Choosing lambda
# ===============
#
# lambda_curve_errors (8 points)
# ------------------------------
#
# Train one model for each lambda and measure it on both splits. There are two figures that one might report. With
# `penalized=True` it is the regularised cost, at the lambda that trained the model. With `penalized=False` it is the
# error. Training uses lambda either way.
#
# Expect the training figure to rise with lambda, and the validation figure to make a rough U: variance on the left,
# bias on the right. With `penalized=True` and each split scaled by itself, the bottom of the U is 6.6423.


def lambda_curve_errors(X, y, X_val, y_val, lambdas, penalized=True):
    """Return (train_figures, val_figures), each with one entry for each of lambdas.

    Each model is trained on all of X with its lambda. The figure is the regularised cost at that lambda
    or, if penalized is False, the error.
    """
    raise NotImplementedError


LAMBDA_GRID = (0, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10)
# Two ways to compare lambdas, as (penalized, scaled_by).
TWO_WAYS = {"Cost, each split scaled by itself": (True, None), "Error, scaled by the training set": (False, "train")}


def draw_lambda_sweeps(sweeps):
    """Draw one panel of named curves for each of the two ways."""
    for axes, curves in zip(new_plots(TWO_WAYS, "Lambda", "Cost or error"), sweeps):
        draw_curves(axes, [f"{lam:g}" for lam in LAMBDA_GRID], **curves)


@demo
def show_lambda_sweep():
    sweeps = []
    for (way, (penalized, scaled_by)), expected in zip(TWO_WAYS.items(), [6.6423, 3.8229]):
        splits = *degree8_data("train"), *degree8_data("validation", scaled_by)
        training, validation = lambda_curve_errors(*splits, LAMBDA_GRID, penalized)
        print(f"{way}: lowest validation figure {min(validation):.4f} (expect {expected})")
        sweeps.append({"training": training, "validation": validation})
    draw_lambda_sweeps(sweeps)


# best_lambda (4 points)
# ----------------------
#
# Choose by the validation figure. The training figure is no guide: it always favours the smallest lambda.
#
# At degree 8, on the grid of lambdas from 0 to 10, expect 0.3.


def best_lambda(X, y, X_val, y_val, lambdas, penalized=True):
    """Return the lambda (not its index) with the lowest validation figure. Ties go to the first.

    The arguments are those of lambda_curve_errors.
    """
    raise NotImplementedError


# holdout_error (4 points)
# ------------------------
#
# The winner's validation figure flatters it, since it won by being lowest there. For a fair estimate, train on the
# training set and measure on the test set, which has had no say in any choice.
#
# At lambda 0.3, expect 8.5822.


def holdout_error(X, y, X_test, y_test, lam, penalized=True):
    """Return the test-set figure, a float, of the model trained on X and y with lam.

    The figure is the regularised cost at lam or, if penalized is False, the error.
    """
    raise NotImplementedError


# Why the best lambda is 0.3 one way and 3 the other
# --------------------------------------------------
#
# Two choices lie behind "the best lambda": which figure is compared, and how the held-out splits are scaled. The next
# demonstration has your functions work out all four combinations. With `ddof=1`, expect:
#
# | Figure           | Each split scaled by | Best lambda | Validation | Test   |
# |------------------|----------------------|-------------|------------|--------|
# | regularised cost | itself               | 0.3         | 6.6423     | 8.5822 |
# | regularised cost | the training set     | 0.3         | 5.8825     | 6.2707 |
# | error            | itself               | 1           | 4.6967     | 7.4663 |
# | error            | the training set     | 3           | 3.8229     | 3.8599 |
#
# The first row is this exercise's headline. The last is the textbook method, which is why other courses answer 3, and
# it is the one to use in your own work, for two reasons:
#
# - The penalty is a device for training, and no part of how far a prediction misses. Counting it charges the larger
#   lambdas extra, which pulls the choice down to 0.3.
# - Theta was learnt in the training set's units. A split scaled by itself is in other units, so the same water level
#   gets a different prediction depending on which rows came with it.
#
# The best lambdas are the same with `ddof=0`. The plot sweeps the test set only to show how well validation tracks it.
# Never choose from that curve, or no untouched data is left to judge the choice.


@demo
def show_best_lambdas():
    fitted_on = degree8_data("train")
    table = [(True, None, 0.3), (True, "train", 0.3), (False, None, 1), (False, "train", 3)]
    for penalized, scaled_by, expected in table:
        lam = best_lambda(*fitted_on, *degree8_data("validation", scaled_by), LAMBDA_GRID, penalized)
        figure = holdout_error(*fitted_on, *degree8_data("test", scaled_by), lam, penalized)
        way = f"{'Cost' if penalized else 'Error'}, scaled by {'the training set' if scaled_by else 'itself'}"
        print(f"{way}: best lambda {lam:g} (expect {expected}), test figure {figure:.4f}")


@demo
def show_holdout_sweep():
    sweeps = []
    for penalized, scaled_by in TWO_WAYS.values():
        fitted_on, held_out = degree8_data("train"), degree8_data("test", scaled_by)
        _, validation = lambda_curve_errors(*fitted_on, *degree8_data("validation", scaled_by), LAMBDA_GRID, penalized)
        figures = [holdout_error(*fitted_on, *held_out, lam, penalized) for lam in LAMBDA_GRID]
        sweeps.append({"validation": validation, "test": figures})
    draw_lambda_sweeps(sweeps)


# Diagnosis
# =========
#
# diagnose (3 points)
# -------------------
#
# Put what you read from the curves into a rule. `acceptable` is the largest error that you could live with. Take the
# first row that applies:
#
# | When                                  | Diagnosis       | Remedies                                           |
# |---------------------------------------|-----------------|----------------------------------------------------|
# | neither error is above `acceptable`   | "good fit"      | none                                               |
# | validation error > 2 x training error | "high variance" | "more examples", "fewer features", "larger lambda" |
# | otherwise                             | "high bias"     | "more features", "smaller lambda"                  |
#
# With `acceptable=7`, expect degree 8 to have high variance at lambda 0, a good fit at 1 and high bias at 100.


def diagnose(train_error, val_error, acceptable):
    """Return "good fit", "high variance" or "high bias", by the first row of the table that applies."""
    raise NotImplementedError


# remedies (3 points)
# -------------------
#
# A model with high variance has more freedom than its data can pin down: add data or take freedom away. A model with
# high bias needs more freedom, and more examples will not help it. Return the table's remedies as a set of strings.
# A good fit gets an empty set, which is `set()`, since `{}` is a dictionary.


def remedies(diagnosis):
    """Return the set of remedies for one of the three diagnoses, spelt as in the table."""
    raise NotImplementedError


@demo
def show_diagnoses():
    for lam, expected in [(0, "high variance"), (1, "good fit"), (100, "high bias")]:
        training, validation = learning_curve_errors(*degree8_data("train"), *degree8_data("validation"), lam)
        diagnosis = diagnose(training[-1], validation[-1], 7)
        print(f"Lambda {lam}: {diagnosis} (expect {expected}); remedies: {sorted(remedies(diagnosis))}")


# Part 2: bias and variance, measured
# ======================================================================================================================
#
# The decomposition
# =================
#
# Fix one test point. Its observed value is y = f + e, where f is the truth and e is noise with mean zero. The
# prediction h depends on which training set we happened to get. Write E for the mean over training sets and noise,
# and g = E[h] for the mean prediction. The miss falls into three parts:
#
#     y - h = (f - g) + (g - h) + e
#
# Square it and take the mean. As f - g is a constant, it comes out of the cross terms:
#
#     E[(y - h)^2] = (f - g)^2 + E[(g - h)^2] + E[e^2]
#                    + 2 (f - g) E[g - h]  +  2 (f - g) E[e]  +  2 E[(g - h) e]
#
# All three cross terms vanish: E[g - h] = 0 by the definition of g; E[e] = 0; and the noise at the test point is
# uncorrelated with h, which never saw it. That leaves:
#
#     E[(y - h)^2]  =  (g - f)^2  +  E[(h - g)^2]  +  E[(y - f)^2]
#        error           bias^2        variance          noise
#
# decompose (5 points)
# --------------------
#
# Estimate the four terms from D training sets. Row d of `predictions` is h at the n test points for the model fitted
# to set d, row d of `y_observed` is a noisy y at those points, and `y_true` is f. E becomes the mean over the D rows.
# Work out each term at each test point, then average over the points.
#
# This error has no half in it, unlike Part 1's, and the variance divides by D (`ddof=0`). Compute each term from its
# own formula: in a finite sample the cross terms are seldom exactly zero, so the sum is usually only close.
#
# The example below is built so that they are zero. Expect error 8.5, bias² 5, variance 2.5 and noise 1.


def decompose(predictions, y_true, y_observed):
    """Return (error, bias2, variance, noise), four floats, each a mean over the n test points.

    predictions and y_observed are (D, n), with a row for each of D training sets. y_true is (n,).
    """
    raise NotImplementedError


@demo
def show_four_terms():
    predictions = np.array([[1.0, 4.0], [1.0, 4.0], [3.0, 8.0], [3.0, 8.0]])
    y_observed = np.array([[2.0, 4.0], [0.0, 2.0], [2.0, 4.0], [0.0, 2.0]])
    error, bias2, variance, noise = decompose(predictions, np.array([1.0, 3.0]), y_observed)
    print(f"Decomposition: {error:g} = {bias2:g} + {variance:g} + {noise:g} (expect 8.5 = 5 + 2.5 + 1)")


# bias_variance_by_degree (4 points)
# ----------------------------------
#
# With simulated data we know the truth and can have as many training sets as we like. For each degree, fit a
# polynomial with lambda 0 to every training set, predict at `x_test`, and measure the bias² and variance of those
# predictions as above. Optimisers fail on raw powers, so scale the features, and scale those of `x_test` by the same
# training set.
#
# Expect bias² to fall and variance to rise with the degree, as a trend and not at every step. Their sum is lowest in
# between: that is the trade-off.


def bias_variance_by_degree(training_sets, x_test, y_true, degrees):
    """Return (bias2, variance), each with one entry for each of degrees.

    training_sets is a list of (x, y) pairs of flat arrays. For each degree, an unregularised polynomial
    is fitted to each pair and predicts at x_test, (n,), where the noiseless values are y_true, (n,).
    """
    raise NotImplementedError


@demo
def show_decomposition():
    rng = np.random.default_rng(0)
    x, x_test = np.linspace(-1, 1, 15), np.linspace(-1, 1, 41)
    degrees, noise = range(1, 9), 0.16
    training_sets = [(x, np.sin(3 * x + 1) + rng.normal(0, np.sqrt(noise), len(x))) for _ in range(60)]
    bias2, variance = bias_variance_by_degree(training_sets, x_test, np.sin(3 * x_test + 1), degrees)
    total = np.add(bias2, variance) + noise
    print(f"Simulated sine wave: the sum is lowest at degree {degrees[np.argmin(total)]} (expect 4)")
    (axes,) = new_plots(["Fits to 60 noisy samples of a sine wave"], "Degree", "Mean squared error")
    axes.axhline(noise, color="grey", linestyle="--", label="noise")
    draw_curves(axes, degrees, **{"bias²": bias2, "variance": variance, "bias² + variance + noise": total})


# degree_curve_errors (3 points)
# ------------------------------
#
# On real data the truth is unknown, but the trade-off still shows in the validation error. For each degree, build the
# features of both splits, scale both by the training set, train with lambda 0 and measure Part 1's error on each.
#
# | Degree     | 1      | 2     | 3     | 4     | 5      |
# |------------|--------|-------|-------|-------|--------|
# | Training   | 22.374 | 1.019 | 0.716 | 0.304 | 0.208  |
# | Validation | 29.434 | 6.995 | 5.769 | 9.216 | 15.630 |
#
# Expect those figures. From degree 6 on, they depend on the solver.


def degree_curve_errors(x, y, x_val, y_val, degrees):
    """Return (train_errors, val_errors), each with one entry for each of degrees.

    x and x_val are flat. The fits are unregularised, and both splits are scaled by the training set.
    """
    raise NotImplementedError


@demo
def show_degree_curve():
    degrees = [1, 2, 3, 4, 5]
    training, validation = degree_curve_errors(*reservoir("train"), *reservoir("validation"), degrees)
    print(f"Training error by degree: {np.round(training, 3)} (expect a fall from 22.374 to 0.208)")
    print(f"Validation error by degree: {np.round(validation, 3)} (expect a low of 5.769 at degree 3)")
    (axes,) = new_plots(["Error against degree, lambda = 0"], "Degree", "Error")
    draw_curves(axes, degrees, training=training, validation=validation)
    axes.set_xticks(degrees)


# The same curves for a classifier
# ================================
#
# The Wisconsin diagnostic breast cancer data (Wolberg, Street and Mangasarian; UCI Machine Learning Repository) comes
# with scikit-learn. It has 30 measurements of each tumour. Here malignant is 1, the reverse of scikit-learn's coding.
# We set a fifth aside and draw the curves on the other 455 rows. `X` now has no column of ones.
#
# - The model standardises the features, then fits logistic regression with an L2 penalty, which is the default (leave
#   out the old `penalty` argument). Its `C` works like 1 / lambda: a small C is a strong penalty. From scikit-learn
#   1.10 on, `C` gives a warning, and `alpha=1/C` means the same.
# - The score is accuracy, so higher is better.
# - Validation is by stratified k-fold with `cv` folds and no shuffling: each fold is held out in turn, and each has the
#   same mix of classes. Keep every fold's score, since their spread shows how far to trust the mean.
# - The scaler must be fitted inside each fold, on the rows that train the model. Scaling all of `X` first lets the
#   held-out rows leak into training. A pipeline takes care of this.
#
# You may use scikit-learn: see `make_pipeline`, `StandardScaler`, `LogisticRegression`, and `learning_curve` and
# `validation_curve` in `sklearn.model_selection`. Import them inside your functions, which keeps the other checks
# quick. The intercept may be penalised or not: both are right. By default it is not. The figures below penalise it, as
# the classic solver `"liblinear"` does, which 1.10 deprecates. To match them on any version, put
# `PolynomialFeatures(1)` after the scaler, which adds a column of ones, and pass `fit_intercept=False`.


def cancer_data():
    """Return X and y of the 455 training rows, with malignant as 1."""
    from sklearn.datasets import load_breast_cancer
    from sklearn.model_selection import train_test_split

    X, benign = load_breast_cancer(return_X_y=True)
    X, _, y, _ = train_test_split(X, 1 - benign, test_size=0.2, random_state=0)
    return X, y


def draw_scores(axes, positions, **scores):
    """Draw each mean over the folds, in a band of one standard deviation either side."""
    for colour, (label, folds) in zip(["C0", "C1"], scores.items()):
        middle, spread = np.mean(folds, axis=1), np.std(folds, axis=1)
        axes.plot(positions, middle, "o-", markersize=4, color=colour, label=label)
        axes.fill_between(positions, middle - spread, middle + spread, color=colour, alpha=0.15)
    axes.legend(title="mean ± 1 s.d. over folds", loc="lower right")


# learning_curve_scores (3 points)
# --------------------------------
#
# Score the model with C = 1 as its training set grows. The sizes are scikit-learn's: each fraction is multiplied by the
# number of training rows in a fold (the first fold, where they differ) and rounded down. In every fold the model is
# fitted to that many of the first training rows, and scored on those rows and on the whole held-out fold.
#
# For ten fractions from 0.1 to 1, expect sizes from 40 to 409 and a mean validation accuracy that peaks at 0.9802, at
# 327 rows. With `"lbfgs"` it is level from 286 rows.


def learning_curve_scores(X, y, train_sizes, cv=10):
    """Return (sizes, train_scores, val_scores): the classifier's accuracy at C=1 as its training set grows.

    X has no column of ones and y holds 0s and 1s. train_sizes are fractions of a fold's training rows,
    and sizes holds the row counts that they come to. Both score arrays are (len(sizes), cv).
    """
    raise NotImplementedError


@demo
def show_classifier_learning_curve():
    sizes, training, validation = learning_curve_scores(*cancer_data(), np.linspace(0.1, 1, 10))
    print(f"Validation accuracy by size: {np.mean(validation, axis=1).round(4).tolist()} (expect a peak of 0.9802)")
    (axes,) = new_plots(["Learning curve of the classifier, C = 1"], "Training rows", "Accuracy")
    draw_scores(axes, sizes, training=training, validation=validation)


# validation_curve_scores (3 points)
# ----------------------------------
#
# Score the same model for each C, with all of each fold's training rows. In a pipeline, a parameter is named by its
# step and its own name with two underscores between them; `get_params()` lists the names.
#
# For C from 0.001 to 100, expect underfitting on the left, overfitting on the right and a peak of 0.9781 between.


def validation_curve_scores(X, y, Cs, cv=10):
    """Return (train_scores, val_scores): the classifier's accuracy for each of Cs, each (len(Cs), cv).

    X has no column of ones and y holds 0s and 1s.
    """
    raise NotImplementedError


C_GRID = (0.001, 0.01, 0.1, 1, 10, 100)


@demo
def show_classifier_validation_curve():
    training, validation = validation_curve_scores(*cancer_data(), C_GRID)
    print(f"Validation accuracy by C: {np.mean(validation, axis=1).round(4).tolist()} (expect a peak of 0.9781)")
    (axes,) = new_plots(["Validation curve of the classifier"], "C (larger is less regularised)", "Accuracy")
    draw_scores(axes, C_GRID, training=training, validation=validation)
    axes.set_xscale("log")


# best_setting (2 points)
# -----------------------
#
# Pick the size or C with the highest mean validation score. Accuracies are ratios of small counts, so ties are common,
# and rounding can make one of two equal means look larger in its last digit. Hence the allowance of 1e-9.
#
# With a penalised intercept, expect 327 rows and C = 0.1, which ties with C = 1 and comes first.
# Without one, expect C = 1.


def best_setting(settings, val_scores):
    """Return the setting (not its index) whose mean score over the folds is highest.

    val_scores is (len(settings), folds). Means within 1e-9 of the highest tie with it, and the first wins.
    """
    raise NotImplementedError


@demo
def show_best_settings():
    sizes, _, by_size = learning_curve_scores(*cancer_data(), np.linspace(0.1, 1, 10))
    _, by_c = validation_curve_scores(*cancer_data(), C_GRID)
    print(f"Best size: {best_setting(sizes, by_size):g} (expect 327 with a penalised intercept)")
    print(f"Best C: {best_setting(C_GRID, by_c):g} (expect 0.1 with a penalised intercept, else 1)")


# Before you hand in
# ======================================================================================================================
#
# Run `pytest` once more to see your score, then submit this one file.


@demo
def open_plot_windows():
    import matplotlib.pyplot as plt

    plt.show()
