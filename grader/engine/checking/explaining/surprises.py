"""What library calls do that beginners do not expect. Each is a fact, told where no cause is known."""

import ast
import re
from collections.abc import Sequence

from grader.engine.plumbing.language import tr, translatable

_MOST_TOLD = 2
_SURPRISES = {
    r"np\.poly(fit|val)\(|np\.poly1d\(|np\.vander\((?!.*True)": translatable("`{call}` puts the highest power first."),
    r"(np|math)\.(is|all)close\((?!.*(rtol|rel_tol))": translatable(
        "`{call}` also allows a relative gap, on top of any absolute one, unless you set that to 0."
    ),
    r"(\w+\.)?(Lasso|ElasticNet)\w*\(": translatable(
        "`{call}` penalises the absolute values of the weights. Which model penalises their squares?"
    ),
    r"(\w+\.)?(\w+Classifier|\w*SVC|\w+NB)\(": translatable(
        "`{call}` is one kind of classifier among many. Is it the one that the handout names for this question?"
    ),
    r"[^(]*(r2_score|\.score)\(": translatable(
        "For a regression, `{call}` gives R², which is no squared miss and no cost. For a classifier it gives the "
        "accuracy."
    ),
    r"[\w.]*minimize\((?!.*(jac=|grad))": translatable(
        "With no `jac`, `minimize` is not told the slopes, and some of its methods then stop short of the minimum."
    ),
    r"[^(]*\.(drop_duplicates|unique)\(": translatable(
        "`{call}` keeps equal values only once, however often they came."
    ),
    r"(\w+\.)?Series\((?!.*index=).*:.*\]": translatable(
        "`{call}` labels its entries from 0, wherever they came from, and pandas adds entries that have the same label."
    ),
    r"[^_]\w*\.fit_transform\(": translatable(
        "`fit_transform` learns afresh from the data that it is given. `transform` uses what was learnt before."
    ),
    r"(\w+\.)?cross_validate\((?!.*return_train_score=True)|(\w+\.)?cross_val_score\(": translatable(
        "This call of `{call}` gives no training scores. `cross_validate` does, with `return_train_score=True`."
    ),
    r"(\w+\.)?(KFold|ShuffleSplit|train_test_split)\(": translatable(
        "`{call}` does not split the rows as a plain number for `cv` does."
    ),
    r"(\w+\.)?(Ridge|LinearRegression)\((?!.*fit_intercept=False)": translatable(
        "`{call}` adds an intercept of its own, and keeps it in `intercept_`, apart from `coef_`."
    ),
    r"(\w+\.)?Ridge\(.*fit_intercept=False": translatable(
        "With `fit_intercept=False`, `Ridge` penalises every column, the column of ones too."
    ),
    r"(\w+\.)?(Normalizer|(MinMax|MaxAbs|Robust)Scaler)\(": translatable(
        "`{call}` does not give each feature a mean of 0 and a standard deviation of 1. Which scaler does the handout "
        "name?"
    ),
    r"(\w+\.)?mean_squared_error\(": translatable("`{call}` is the mean of the squared misses, and is not halved."),
    r"(\w+\.)?PolynomialFeatures\((?!\d|\w+[,)]|.*degree)": translatable(
        "`{call}` has degree 2 unless it is given another, so it adds squares and products."
    ),
    r"(\w+\.)?(make_pipeline|Pipeline)\(.*PolynomialFeatures.*Scaler": translatable(
        "A pipeline's steps run in order, and a scaler turns a column of ones into zeros."
    ),
    r"(\w+\.)?PolynomialFeatures\(": translatable(
        "`{call}` takes a 2-D array, and gives the column of ones too unless `include_bias=False`."
    ),
    r"[^(]*linalg\.lstsq\(.*\)$": translatable("`{call}` returns four things, of which the solution is the first."),
    r"[^(]*linalg\.norm\(": translatable("`{call}` gives the square root of the sum of the squares."),
    r"np\.empty(_like)?\(": translatable("`{call}` leaves whatever was in memory in each entry that is not set."),
    r"np\.(where|nonzero)\([^,]*\)$": translatable("`{call}` gives a tuple, with an array of positions for each axis."),
    r"(np\.unique|np\.sort|sorted|set)\(\w": translatable("`{call}` does not keep the order of what it is given."),
    r"(?!np\.sort)[^(]*\.(sort|reverse|shuffle)\(": translatable(
        "`{call}` reorders in place, so the positions no longer match those of your other arrays."
    ),
    r"[^(]*\.argsort\(": translatable("`argsort` gives positions, not values, with that of the lowest value first."),
    r"[^(]*\.arg(min|max)\((?!.*axis)": translatable(
        "`{call}` gives a position, not a value, and counts through a 2-D array as if it were flat."
    ),
    r"[^(]*\.repeat\(": translatable("`repeat` repeats each entry in turn. `np.tile` repeats the whole array."),
    r"np\.(insert|delete|append)\((?!.*axis)": translatable("`{call}` flattens a 2-D array unless it is given `axis`."),
    r"np\.(matrix|asmatrix|mat)\(": translatable(
        "`{call}` makes a matrix, which is always 2-D, and for which `*` and `**` are matrix products."
    ),
    r"np\.outer\(": translatable("`{call}` multiplies each entry of one array by each entry of the other."),
    r"np\.linspace\(": translatable("The third argument of `{call}` is how many values, and the last is the end."),
    r"np\.diag\(": translatable("`{call}` makes a matrix from a flat array, and takes the diagonal of a 2-D one."),
    r"(np\.)?(round|int)\(": translatable("`{call}` drops digits."),
    r"[^(]*\.(integers|randint)\(": translatable("NumPy never draws the upper end of a range of whole numbers."),
    r"[^(]*\.permutation\(": translatable(
        "`permutation(n)` gives all the numbers from 0 to n - 1 in a random order, and never a larger one. It "
        "takes no size: a slice of its result picks just a few."
    ),
    r"(min|max|sorted)\((?!.*key=)((list\()?zip\(|\w+\.items\(|[(\[]\([^()]*, .* for )": translatable(
        "With no `key`, `{call}` compares pairs by their first items, and in a tie by their second."
    ),
    r"dict\(zip\(": translatable("`min`, `max` and a loop see only a dictionary's keys, and not its values."),
}


def surprises_in(code: Sequence[ast.AST]) -> list[str]:
    """For the calls in these pieces of code, each with the first line that makes such a call."""
    calls = [node for piece in code for node in ast.walk(piece) if isinstance(node, ast.Call)]
    calls.sort(key=lambda call: call.lineno)
    indexed = [node.value for piece in code for node in ast.walk(piece) if isinstance(node, ast.Subscript)]
    lines: dict[str, int] = {}
    for pattern, text in _SURPRISES.items():
        for call in (each for each in calls if re.match(pattern, _text(each) + "[]" * (each in indexed))):
            lines.setdefault(tr(text, call=_named(call.func).removeprefix("_")), call.lineno)
    return [tr("Line {line}: {fact}", line=line, fact=fact) for fact, line in lines.items()][:_MOST_TOLD]


def _text(call: ast.Call) -> str:
    return _named(call.func) + ast.unparse(call).removeprefix(ast.unparse(call.func))


def _named(function: ast.expr) -> str:
    """With no call inside it, which a pattern might take for its own."""
    return re.sub(r".*[)\]]", "_", ast.unparse(function))
