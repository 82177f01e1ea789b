"""The mistakes that several questions share. A hint points at the cause and never gives the solution."""

from grader.authoring import mistake

INTERCEPT_PENALIZED = mistake(
    "intercept-penalized",
    "Your results match a penalty that includes theta[0]. Which parameters should lambda shrink?",
)
PENALTY_MISSING = mistake(
    "penalty-missing",
    "Your results are those for lam=0, whatever lam is. Is the penalty worked out, and does it reach the result?",
)
PENALTY_PARTIAL = mistake(
    "penalty-partial",
    "Only some of the weights are penalised. Where does your index or slice of theta start and end, and is that "
    "right for any number of parameters and rows?",
)
PENALTY_SCALE = mistake(
    "penalty-scale",
    "Without the penalty your results are right; the penalty is off by a factor such as 2 or m. What is it "
    "divided by, do the brackets say so, and is it added once or once for each row?",
)
MISSING_HALF = mistake(
    "missing-half",
    "The residuals count for twice what they should. Compare your divisor with the cost's formula, and mind what "
    "becomes of its 2 in a derivative.",
)
MISSING_MEAN = mistake(
    "missing-mean",
    "Your result grows with the number of rows, so it is not a mean over them. Is it divided by m, and do the "
    "brackets say so? `1 / 2 * m` multiplies.",
)
WRONG_COUNT = mistake(
    "wrong-count",
    "You divide by a count that is not the number of rows being measured. Print your m beside X.shape.",
)
BROADCAST = mistake(
    "broadcast",
    "Your results match every prediction being compared with every y. A column minus a flat array is silently an "
    "m by m matrix: print the shape of your residuals.",
)
CURVES_SWAPPED = mistake(
    "curves-swapped",
    "Both curves are right, but each is in the other's place. Which comes first?",
)
PENALTY_IN_ERROR = mistake(
    "penalty-in-error",
    "Your figures include the penalty where they should be the error alone. Lambda belongs to training: which "
    "lambda should the measuring use here, and does it get there?",
)
NEVER_PENALIZED = mistake(
    "penalty-missing",
    "Your figures are the plain error even when `penalized` is true. Which lambda should the measuring use then?",
)
LAMBDA_IGNORED = mistake(
    "lambda-ignored",
    "Your models are trained with one fixed lambda, whatever is asked for. What do you pass to the training?",
)
TRAIN_ERROR_ON_ALL_ROWS = mistake(
    "train-error-on-all-rows",
    "Your training error is measured on rows that the model has not seen yet. Which rows was it fitted to?",
)
VALIDATION_SUBSET = mistake(
    "validation-subset",
    "Your validation error is measured on the wrong rows. Which validation rows does this curve ask for at each size?",
)
SIZES_SHIFTED = mistake(
    "sizes-shifted",
    "Your training sets are not of 1, 2, ..., m rows. Print the first and last size: a range and a slice both "
    "stop before their end.",
)
POWERS_SHIFTED = mistake(
    "powers-shifted",
    "Your powers are off by one. Which is the lowest and which the highest, and how many columns does that make?",
)
ACROSS_TEST_POINTS = mistake(
    "wrong-axis",
    "A mean or variance is taken across the test points. Which axis runs over the training sets?",
)
LIKE_IGNORED = mistake(
    "like-ignored",
    "Held-out data is scaled by statistics of its own. Whose mean and spread should it be given?",
)
FITTED_ON_TEST = mistake(
    "fitted-on-test",
    "Your model has seen the rows that it is measured on. Which split should train it?",
)
BIAS_NOT_SQUARED = mistake(
    "bias-not-squared",
    "Your second term is the bias, not its square. Is each test point's bias squared before the mean is taken?",
)
SAMPLE_VARIANCE = mistake(
    "sample-variance",
    "Your variance is divided by one less than the number of training sets, and then the terms do not add up. "
    "What is your ddof? pandas and NumPy have different defaults.",
)
SCALER_LEAK = mistake(
    "scaler-leak",
    "Your scores match a scaler that has seen the held-out fold. When is it fitted: once, or inside each fold?",
)
NOT_SCALED = mistake(
    "not-scaled",
    "Your scores match a model fitted to the raw features. What should happen to them first?",
)
