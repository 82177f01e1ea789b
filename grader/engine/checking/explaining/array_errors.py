"""The exceptions of NumPy, and of the libraries that are built on it."""

import ast
import re

import numpy as np

from grader.engine.checking.explaining import slips
from grader.engine.checking.explaining.rules import Clues, Facts, Rule
from grader.engine.plumbing.language import translatable

_NO_DATA_TYPE = r"^TypeError: (Cannot (interpret '.*' as a data type|construct a dtype)|Field elements|array\(\) takes)"
_AMBIGUOUS = "^ValueError: The truth value of an array"
_NUMBER_INDEXED = "^(Type|Index)Error: .*(not subscriptable|invalid index to scalar)"
_NOT_SQUARE = "^LinAlgError: Last 2 dimensions of the array must be square"
_BROADCAST = r"^ValueError: operands could not be broadcast together with shapes (?P<left>\(.*?\)) (?P<right>\(.*?\))"


def _solver_result(clues: Clues, facts: Facts) -> Facts | None:
    variables = clues.scene.variables
    bare = re.findall(r"(?<![\w.])(\w+)\b(?!\.x\b|\[.x.\]|\s*=[^=])", clues.line)
    return next(
        ({"name": name} for name in bare if name in variables and variables[name].kind == "OptimizeResult"), None
    )


def _refused_setting(clues: Clues, facts: Facts) -> Facts:
    calls = (node for node in clues.nodes if isinstance(node, ast.Call))
    return {"at": next((node for node in calls if ast.unparse(node.func).endswith(facts["owner"])), None)}


def _sound_callee(clues: Clues, facts: Facts) -> Facts | None:
    called = [each for name in clues.scene.below for each in clues.program.functions if each.name == name]
    sound = [each for each in called if each.name in clues.sound]
    return {"name": sound[0].name, "parameters": ", ".join(sound[0].parameters)} if sound else None


_ITS_OWN_FAULT = r"^(?!NotImplemented|TypeError: \S+\(\) )"

RULES = [
    Rule(
        r"The '(?P<name>\w+)' parameter of (?P<owner>\w+) must be .*? Got (?P<value>.{1,60}?) instead",
        translatable(
            "`{owner}` is given {value} as its `{name}`, which it cannot take. If that value is meant for another "
            "parameter, give it by name, as `name=value`. If not, `help({owner})` says what `{name}` may be."
        ),
        shown_by=_refused_setting,
    ),
    Rule(
        r"^(Attribute|Key)Error: '?(?P<field>\w+)'?$",
        translatable(
            "The optimiser's report has no field `{field}`. Spelling and capitals must match exactly: print `{name}` "
            "to see the names of its fields."
        ),
        shown_by=lambda clues, facts: not hasattr(np.ndarray, facts["field"]) and _solver_result(clues, facts),
    ),
    Rule(
        "^(Type|Value|Key|Attribute)Error",
        translatable(
            "`{name}` is the optimiser's whole report, not the solution. Print it: which of its fields holds the "
            "values that were found?"
        ),
        shown_by=_solver_result,
    ),
    Rule(
        _ITS_OWN_FAULT,
        translatable(
            "{name} cannot work with what the optimiser gives it. It takes ({parameters}), and the first of those "
            "has the shape of your starting point. Compare that shape, and the order of `args`, with its "
            "description."
        ),
        code=r"^[\w.]*(minimize|fmin\w*)\(",
        shown_by=_sound_callee,
        is_symptom=True,
    ),
    Rule(
        _ITS_OWN_FAULT,
        translatable(
            "{name} cannot work with what this line gives it. It takes ({parameters}): print what you pass, and "
            "compare the order and the shapes with its description."
        ),
        shown_by=_sound_callee,
        is_symptom=True,
    ),
    Rule(r"^TypeError: (ufunc 'bitwise_xor'|unsupported operand type\(s\) for \^)", slips.CARET),
    Rule(
        r"^TypeError: (ufunc 'bitwise_(and|or)'|unsupported operand type\(s\) for [&|]:)",
        translatable(
            "`&` and `|` are worked out before a comparison is. To join two conditions, use the words `and` and `or`."
        ),
    ),
    Rule(
        _AMBIGUOUS,
        translatable(
            "`{name} {sign} None` compares every entry of the array with None. To ask whether it was given, use `is "
            "None` or `is not None`."
        ),
        line=r"(?P<name>\w+) ?(?P<sign>[=!]=) ?None",
    ),
    Rule(
        _AMBIGUOUS,
        translatable(
            "The array `{name}` is used as a condition, but it is neither true nor false. To ask whether it was "
            "given, use `is None` or `is not None`."
        ),
        line=r"(?:\bif |= )(?:not )?(?P<name>\w+)(?: ?:| else\b| or\b)",
        shown_by=lambda clues, facts: facts["name"] in clues.parameters,
    ),
    Rule(
        _AMBIGUOUS,
        translatable(
            "A whole array is used where one true-or-false value is needed. Compare one entry at a time, or use "
            "NumPy's own `np.min`, `np.max`, `np.any` or `np.all`."
        ),
        is_symptom=True,
    ),
    Rule(_BROADCAST, slips.STAR, shown_by=slips.matrix_times_vector),
    Rule(
        _BROADCAST,
        translatable(
            "Arrays of shapes {left} and {right} are combined entry by entry, and do not fit. Their last dimensions "
            "must be equal, or 1. Which of the two has an entry too many or too few, or is the wrong array?"
        ),
        is_symptom=True,
    ),
    Rule(
        "^ValueError: non-broadcastable output operand",
        translatable(
            "An update such as `+=` would change the shape of the array on its left. Print the shape of each side: "
            "is one a column and the other flat?"
        ),
        is_symptom=True,
    ),
    Rule(
        r"^ValueError: matmul: .*\(size (?P<rows>\d+) is different from (?P<columns>\d+)\)",
        translatable(
            "The two sides of a matrix product do not fit. The left's last dimension is {columns} and the right's "
            "first is {rows}, and they must be equal. Are the sides in the right order, and does one need `.T`?"
        ),
        is_symptom=True,
    ),
    Rule(
        r"^ValueError: shapes (?P<left>\(.*?\)) and (?P<right>\(.*?\)) not aligned",
        translatable(
            "The two sides of a matrix product do not fit. Their shapes are {left} and {right}, and the left's last "
            "dimension must equal the right's first. Are they in the right order, and does one need `.T`?"
        ),
        is_symptom=True,
    ),
    Rule(
        r"^ValueError: matmul: Input operand \d does not have enough|"
        r"^TypeError: unsupported operand type\(s\) for @: '(numpy.)?(int|float)",
        translatable("One side of `@` is a single number. `@` is for two arrays; to multiply by a number, use `*`."),
        is_symptom=True,
    ),
    Rule(
        r"^IndexError: index (?P<index>-?\d+) is out of bounds for axis (?P<axis>\d+) with size (?P<size>\d+)",
        translatable(
            "The index {index} is past the end of an array, whose size along axis {axis} is {size}. Python "
            "counts from 0, so the last of n entries is at n - 1. Where does your index start and stop, and is it "
            "for rows or for columns?"
        ),
        is_symptom=True,
    ),
    Rule(
        "^IndexError: too many indices",
        translatable(
            "An array is given more indices than it has dimensions. A flat array takes only one, as in `a[i]`."
        ),
        is_symptom=True,
    ),
    Rule(
        "^IndexError: (only integers|arrays used as indices)",
        translatable(
            "An index is not a whole number. It must be a position, such as 0 or 1, and not one of the values: `for "
            "a in values` gives the values, and `enumerate` gives their positions too."
        ),
        is_symptom=True,
    ),
    Rule(
        r"^AxisError: axis (?P<axis>-?\d+) is out of bounds",
        translatable("The array has no axis {axis}. Axes count from 0, and a flat array has only that one."),
        is_symptom=True,
    ),
    Rule(
        r"^ValueError: could not broadcast input array from shape (?P<left>\(.*?\)) into shape (?P<right>\(.*?\))",
        translatable(
            "Values of shape {left} are stored in a place of shape {right}. The two sides of the `=` must cover the "
            "same rows and columns."
        ),
        is_symptom=True,
    ),
    Rule(
        "^ValueError: setting an array element with a sequence.*inhomogeneous",
        translatable(
            "Items of different shapes are put into one array. Print the shape of each item: which is not what you "
            "meant, and where does it come from?"
        ),
        is_symptom=True,
    ),
    Rule(
        "^ValueError: setting an array element with a sequence",
        translatable(
            "Several values are put where one number belongs. Print the shape of each item: is a sum or an index "
            "missing?"
        ),
        is_symptom=True,
    ),
    Rule(
        "^TypeError: only (0-dimensional|length-1|size-1) arrays can be converted",
        translatable(
            "A whole array is given where one number is needed. `float` and the `math` functions take one number: "
            "to work on every entry use NumPy's own function, such as `np.sqrt`, or `**`. For an array of floats, use "
            "`.astype(float)`; for a total, sum first."
        ),
        is_symptom=True,
    ),
    Rule(
        _NO_DATA_TYPE,
        translatable(
            "`np.array` makes one array, and reads its second argument as a data type. To return two results, make "
            "each an array of its own, with a comma between them."
        ),
        line=r"^return np\.array\(\w+, ?\w+\)$",
    ),
    Rule(
        _NO_DATA_TYPE,
        translatable(
            "The second argument here is read as a data type. A shape, or a set of values, goes in as one argument "
            "with brackets of its own, as in `np.zeros((3, 2))`."
        ),
    ),
    Rule(
        "^TypeError",
        translatable(
            "`{name}` takes its arrays as one argument. Put them together in square brackets, as in `np.{name}([a, "
            "b])`."
        ),
        code=r"^\w+\.(?P<name>concatenate|[hv]?stack|column_stack)\((?![\[(])[^,]+, (?!axis)",
    ),
    Rule(
        "^TypeError: only integer scalar arrays",
        translatable(
            "An array is given where one whole number is needed. `range` takes a count, such as `len(a)`, and a "
            "list takes one index at a time."
        ),
        is_symptom=True,
    ),
    Rule(
        "^ValueError: all the input array",
        translatable(
            "Arrays are joined whose shapes do not fit. They need the same number of dimensions, and the same size "
            "along all but one. `a[:, 0]` is flat, where `a[:, :1]` is a column."
        ),
        is_symptom=True,
    ),
    Rule(
        "^ValueError: cannot reshape array",
        translatable(
            "The new shape does not hold the array's number of entries. Take its sizes from the arguments, not from "
            "the lesson's data."
        ),
        is_symptom=True,
    ),
    Rule(
        "Cannot cast",
        translatable(
            "Fractions are stored in an array of integers. Make it an array of floats first, with `.astype(float)`."
        ),
    ),
    Rule(
        "^AttributeError: 'numpy.ndarray' object has no attribute 'append'",
        translatable(
            "An array has no `.append`. Collect the values in a list, and turn that into an array at the end."
        ),
    ),
    Rule(
        "^AttributeError: 'numpy.ndarray' object has no attribute '(?P<name>index|remove|pop|insert|extend)'",
        translatable(
            "An array has no `.{name}`, though a list has. Turn it into a list first, with `list(...)`, or look for "
            "NumPy's own function."
        ),
    ),
    Rule(
        "^AttributeError: 'numpy.ndarray' object has no attribute '(len|length|count)'",
        translatable("An array has no such attribute. `len(a)` counts its rows, and `a.shape` gives every dimension."),
    ),
    Rule(
        "^AttributeError: 'numpy.ndarray' object has no attribute "
        r"'(i?loc|values|columns|head|tail|drop|apply|idxm..|to_\w+|sort_values)'",
        translatable("This is a NumPy array, not a pandas table. Index it directly, as in `a[:, 0]`."),
    ),
    Rule(
        "^LinAlgError: Singular",
        translatable(
            "This matrix has no inverse. That happens when there are fewer rows than columns, or when columns "
            "repeat; a least-squares solver copes with it."
        ),
        is_symptom=True,
    ),
    Rule(
        "^ValueError: Cannot take a larger sample",
        translatable(
            "More items are drawn than there are to draw from. Compare the size that you ask for with the length of "
            "that data."
        ),
        is_symptom=True,
    ),
    Rule(
        _NUMBER_INDEXED,
        translatable(
            "`jac=True` says that the function returns its derivative too, and it does not. Give `jac` a function "
            "of its own, or leave it out."
        ),
        code=r"jac ?= ?True",
    ),
    Rule(
        _NUMBER_INDEXED,
        translatable(
            "`{name}` is given no gradient, and so expects the function to return one beside its value. Give the "
            "gradient's function as `fprime`."
        ),
        code=r"^[\w.]*(?P<name>fmin_(tnc|l_bfgs_b))\((?!.*(fprime|grad))",
        shown_by=lambda clues, facts: bool(clues.scene.below),
    ),
    Rule(
        "^ValueError: The user-provided objective function must return a scalar",
        translatable(
            "The function that is minimised does not return one number. Which function comes first in this call?"
        ),
        is_symptom=True,
    ),
    Rule(
        "^ValueError: Expected 2D array",
        translatable(
            "The library needs a 2-D array with a row for each example, and is given a flat one. Are the features "
            "and the targets in the right order? One feature becomes a column with `.reshape(-1, 1)`."
        ),
        is_symptom=True,
    ),
    Rule(
        _NOT_SQUARE,
        translatable(
            "On an `np.matrix`, `**` multiplies the matrix by itself. To raise each entry to a power, use `np.power`, "
            "or use plain arrays."
        ),
        shown_by=lambda clues, facts: "__pow__" in clues.scene.below,
    ),
    Rule(
        _NOT_SQUARE,
        translatable(
            "This function needs a square matrix, with as many rows as columns. Is a product missing that would make "
            "it square? With more equations than unknowns, it takes least squares: `np.linalg.lstsq`."
        ),
    ),
    Rule(
        "^(LinAlgError: SVD did not converge|ValueError: .*(contains NaN|must not contain infs))",
        translatable(
            "An array on this line holds nan or inf. Print each one, and look at the line that makes it: such values "
            "come from the root or the logarithm of a negative number, or from dividing by zero."
        ),
        is_symptom=True,
    ),
    Rule(
        "^ValueError: Found input variables with inconsistent numbers of samples",
        translatable(
            "Two arrays that go together have different numbers of rows. Are both from the same split, and cut to "
            "the same rows?"
        ),
        is_symptom=True,
    ),
    Rule(
        r"^ValueError: Invalid parameter '?(?P<name>\w+)'? for estimator Pipeline",
        translatable(
            "The pipeline has no step or parameter `{name}`. Check its spelling. Write the step's name, two "
            "underscores and its parameter. `make_pipeline` names each step after its class, in lower case, and not "
            "after your variable; `.get_params()` lists them all."
        ),
    ),
    Rule(
        r"^ValueError: Invalid parameter '?(?P<name>\w+)'? for estimator (?P<model>\w+)",
        translatable(
            "{model} has no parameter `{name}`. Spelling and capitals must match exactly; `.get_params()` lists them."
        ),
        is_symptom=True,
    ),
    Rule(
        "All intermediate steps should be transformers|should have a 'score' method.*Pipeline",
        translatable(
            "The pipeline's steps are not in an order that works. Steps that prepare the data come first, and the "
            "model that predicts comes last."
        ),
    ),
    Rule("^NotFittedError", translatable("The model is used before it has been fitted. Call its `.fit` first.")),
    Rule(
        r"^TypeError: (Cannot clone object.*instance|.*missing \d required positional arguments?: '(self|X|y)')",
        translatable("A class is used where an object of it is needed. Put round brackets after its name."),
        line=r"\b[A-Z][a-z]+[A-Z]?\w*\s*[,.)]",
    ),
]
