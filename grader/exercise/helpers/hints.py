"""The mistakes that several questions share. A hint says what is wrong, then leads to the fix."""

from grader.authoring import mistake

INTERCEPT_PENALIZED = mistake(
    "intercept-penalized",
    "The intercept is penalised, and should not be. Which parameters should lambda shrink?",
)
PENALTY_MISSING = mistake(
    "penalty-missing",
    "The penalty is missing: every lam gives the result for lam=0. Is the penalty worked out, and does it reach the"
    " result?",
)
PENALTY_PARTIAL = mistake(
    "penalty-partial",
    "Only some of the weights are penalised. Where does your index or slice of theta start and end, and is that "
    "right for any number of parameters and rows?",
)
PENALTY_SCALE = mistake(
    "penalty-scale",
    "The penalty is too large or too small, by a factor such as 2 or m. Check what the penalty is multiplied and "
    "divided by, and that it is added only once.",
)
MISSING_HALF = mistake(
    "missing-half",
    "The misses count for twice as much as they should. What does the formula divide their sum by, and what do you "
    "divide it by?",
)
MISSING_MEAN = mistake(
    "missing-mean",
    "The sum over the rows is not divided by m. Do your brackets put all of it above the line, and m below? In "
    "Python, `a + b / m` divides only b, and `1 / 2 * m` multiplies by m.",
)
WRONG_COUNT = mistake(
    "wrong-count",
    "You divide by a count that is not the number of rows. What is your m? Print it beside X.shape.",
)
BROADCAST = mistake(
    "broadcast",
    "Every prediction is compared with every y, not just with its own. What shape has your prediction minus y? A "
    "column minus a flat array is silently an m by m matrix, and one prediction minus all of y is m numbers.",
)
CURVES_SWAPPED = mistake(
    "curves-swapped",
    "The two curves have changed places. Which should come first, and does each of your names hold the curve that it "
    "says?",
)
PENALTY_IN_ERROR = mistake(
    "penalty-in-error",
    "The penalty is counted where only the error should be measured. Training needs lambda, but measuring is another"
    " step: which lambda should `cost` be given here, and which does it get?",
)
NEVER_PENALIZED = mistake(
    "penalty-missing",
    "The penalty is left out even when `penalized` is True. Which lambda should `cost` be given in that case?",
)
LAMBDA_IGNORED = mistake(
    "lambda-ignored",
    "Training always uses the same lambda, whichever one is asked for. What do you pass to `train`?",
)
TRAIN_ERROR_ON_ALL_ROWS = mistake(
    "train-error-on-all-rows",
    "The training error is measured on rows that the model was not trained on. Which rows did it see at that size?",
)
VALIDATION_SUBSET = mistake(
    "validation-subset",
    "The validation error is measured on the wrong rows. Which validation rows does this curve ask for at each size?",
)
SIZES_SHIFTED = mistake(
    "sizes-shifted",
    "The curve does not have just one entry for each size from 1 to m. What are your first and last sizes, and how "
    "many entries do you return? A range and a slice both stop before their end.",
)
POWERS_SHIFTED = mistake(
    "powers-shifted",
    "The powers of x do not run from 0 to the degree. Which is your lowest and which your highest, and how many "
    "columns does that make?",
)
ACROSS_TEST_POINTS = mistake(
    "wrong-axis",
    "A mean or variance mixes different test points too early. Which axis runs over the training sets?",
)
LIKE_IGNORED = mistake(
    "like-ignored",
    "New data is scaled by its own mean or standard deviation. Whose should it be scaled by, and what is `like` for?",
)
FITTED_ON_TEST = mistake(
    "fitted-on-test",
    "The model is trained on rows that are meant only for measuring it. Which split should train it?",
)
INDEX_RETURNED = mistake(
    "index-returned",
    "The position of the best choice is returned, not the choice itself. What stands at that position in the list?",
    earns=False,
)
BIAS_NOT_SQUARED = mistake(
    "bias-not-squared",
    "The bias is not squared at each test point before the mean is taken, or its square is undone. In which order "
    "do you square and average?",
)
SAMPLE_VARIANCE = mistake(
    "sample-variance",
    "The variance is divided by one less than the number of training sets. What is your `ddof`? pandas and NumPy "
    "have different defaults.",
)
SCALER_LEAK = mistake(
    "scaler-leak",
    "The scaler is fitted to all the rows, the held-out ones included. When should it be fitted: once, or inside "
    "each fold?",
)
NOT_SCALED = mistake(
    "not-scaled",
    "The features are not standardised before the model is fitted. Is it the whole pipeline that you pass on, and "
    "which step comes first? That must give each feature a mean of 0 and a standard deviation of 1, and not every "
    "scaler does.",
)
NOT_ACCURACY = mistake(
    "not-accuracy",
    "These scores are not accuracies, which are shares of a fold's rows. Is your model a classifier, and have you "
    "asked for another kind of score? A regression model is scored by R squared.",
    explains=("value",),
    earns=False,
)
