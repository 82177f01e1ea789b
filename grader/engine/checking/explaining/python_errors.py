"""Python's own exceptions."""

import ast
import builtins
import re

import numpy as np

from grader.engine.checking.explaining.rules import Clues, Facts, Rule
from grader.engine.plumbing.language import translatable
from grader.engine.submission.outline import bound_names

_UNDEFINED = r"^NameError: name '(?P<name>\w+)'"
_UNSET = r"^(UnboundLocal|Name)Error: .*variable '(?P<name>\w+)'"
_NUMBER = r"'(numpy\.)?(int|float)\d*'"
_IMPORTS = {"np": "import numpy as np", "pd": "import pandas as pd", "plt": "import matplotlib.pyplot as plt"}
_IMPORTS |= {name: f"import {name}" for name in ("numpy", "math", "random", "scipy", "sklearn", "itertools", "copy")}
_IMPORTS |= {"opt": "import scipy.optimize as opt", "optimize": "from scipy import optimize"}
OTHER_IMPORT = translatable("The library has no such name there. Did you mean `{similar}`?")


def _usual_import(clues: Clues, facts: Facts) -> Facts | None:
    return {"statement": _IMPORTS[facts["name"]]} if facts["name"] in _IMPORTS else None


def _in_numpy(clues: Clues, facts: Facts) -> bool:
    return facts["name"] in np.__all__ and f"{facts['name']}(" in clues.line


def _similar(clues: Clues, facts: Facts) -> Facts | None:
    return {"similar": clues.similar} if clues.similar else None


def _is_function(clues: Clues, facts: Facts) -> bool:
    return hasattr(builtins, facts["name"]) or any(each.name == facts["name"] for each in clues.program.functions)


def _hidden_function(clues: Clues, facts: Facts) -> Facts | None:
    kind = re.findall(r"(\w+)' object", clues.symptom)
    called = [name for name in re.findall(r"(?<![\w.])(\w+)\(", clues.code) if name in clues.scene.variables]
    hidden = ({"name": name} for name in called if clues.scene.variables[name].kind in kind)
    return next((each for each in hidden if _is_function(clues, each)), None)


def _hidden_outside(clues: Clues, facts: Facts) -> Facts | None:
    name = (_hidden_function(clues, facts) or {}).get("name")
    setters = clues.program.statements_binding(name) if name and name not in clues.stored else []
    return {"name": name, "where": setters[-1].where} if setters else None


def _is_function_called(clues: Clues, facts: Facts) -> bool:
    return _is_function(clues, facts) and f"{facts['name']}(" in clues.line


def _local_elsewhere(clues: Clues, facts: Facts) -> Facts | None:
    """Of the graded functions, since the handout's own use every common name."""
    asked = clues.binding.question.uses if clues.binding else ()
    for node in (node for statement in clues.program.statements for node in statement.nodes):
        is_other = isinstance(node, ast.FunctionDef) and node.name in asked
        if is_other and any(facts["name"] in bound_names(each) for each in vars(node)["body"]):
            return {"other": vars(node)["name"]}
    return None


def _left_out(clues: Clues, facts: Facts) -> Facts | None:
    held = clues.scene.variables
    names = (name for name in re.findall(r"\w+", clues.code) if name in clues.parameters and name not in clues.stored)
    empty = (name for name in names if name in held and held[name].kind == "NoneType")
    tests = [ast.unparse(node) for node in clues.nodes if isinstance(node, ast.Compare)]
    return next(({"name": name} for name in empty if f"{name} is None" not in tests), None)


def _given_nothing(clues: Clues, facts: Facts) -> Facts | None:
    empty = {name for name, each in clues.scene.variables.items() if each.kind == "NoneType"}
    for node in clues.nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(called)) if name in empty and clues.stored.count(name) == 1:
                return {"at": node, "name": name, "called": ast.unparse(called)}
    return None


def _signature(clues: Clues, facts: Facts) -> Facts | None:
    found = [each for each in clues.program.functions if each.name == facts["name"]]
    return {"signature": f"{facts['name']}({', '.join(found[-1].parameters)})"} if found else None


_ARGUMENTS = r"^TypeError: (\S*\.)?(?P<name>\w+)\(\) (missing|takes|got an unexpected|got multiple)"

RULES = [
    Rule(
        "^NotImplementedError",
        translatable(
            "`raise NotImplementedError` is still in {function}. It stands for work that is not done: delete it, "
            "and end the function with `return` and your result."
        ),
        shown_by=lambda clues, facts: bool(clues.binding and facts["function"] == clues.binding.name),
    ),
    Rule(
        "^NotImplementedError",
        translatable(
            "This needs {function}, which still has its `raise NotImplementedError`. Finish {function} first."
        ),
    ),
    Rule(
        r"^TypeError: .*unexpected keyword argument '(?P<name>\w+)'",
        translatable("The function on this line has no argument called `{name}`. Did you mean `{similar}`?"),
        shown_by=_similar,
    ),
    Rule(
        _ARGUMENTS,
        translatable(
            "{name} is called with the wrong arguments. It takes them as `{signature}`. Where a library calls it "
            "for you, the rest must be passed on, as with `args=(...)`."
        ),
        shown_by=lambda clues, facts: f"{facts['name']}(" not in clues.line and _signature(clues, facts),
        is_symptom=True,
    ),
    Rule(
        _ARGUMENTS,
        translatable("{name} is called with the wrong arguments. Compare this call with `{signature}`."),
        shown_by=_signature,
    ),
    Rule(
        _ARGUMENTS,
        translatable(
            "{name} is called with the wrong arguments. The message names what is lacking or extra, and `help` on "
            "the function lists what it takes."
        ),
        is_symptom=True,
    ),
    Rule(
        r"^TypeError: got an unexpected keyword argument '(?P<name>\w+)'",
        translatable(
            "The function on this line has no argument called `{name}`. Check the spelling: `help` on the function "
            "lists the names."
        ),
    ),
    Rule(
        r"^TypeError: missing a required (keyword-only )?argument: '(?P<name>\w+)'",
        translatable(
            "The function on this line needs an argument called `{name}`, and is not given it. Is it left out, or "
            "given under another name?"
        ),
    ),
    Rule(
        "^TypeError: too many positional arguments",
        translatable(
            "A function on this line takes some of these arguments only by name. Write those as `name=value`; `help` "
            "on the function lists the names."
        ),
    ),
    Rule(
        r"^NameError: name '(?P<name>\w+)'",
        translatable("`//` divides in Python. A comment begins with `#`."),
        shown_by=lambda clues, facts: bool(re.search(rf"// ?{facts['name']}$", clues.line)),
    ),
    Rule("^(Import|ModuleNotFound)Error", OTHER_IMPORT, shown_by=_similar),
    Rule(
        "^(Type|Attribute)Error: .*'set' object (has no attribute '(get|items|keys)|is not subs)|mapping, not set",
        translatable(
            "A set is used where a dictionary or a list is needed. Braces make a set unless they hold pairs, with a "
            "colon between each key and its value."
        ),
    ),
    # The rules below would blame the student's line for what a library did.
    Rule(
        "^(?!RecursionError|FileNotFound|SystemExit|OSError)",
        translatable(
            "A library function cannot work with what this line gives it. Print each argument, and compare their "
            "order, names and shapes with its documentation, which `help` shows."
        ),
        shown_by=lambda clues, facts: bool(clues.scene.below),
        is_symptom=True,
    ),
    Rule(
        "exceptions must derive from BaseException",
        translatable("This line has `raise`, which reports an error. To give back a result, the word is `return`."),
    ),
    Rule(
        "^SyntaxError: 'return' outside function",
        translatable(
            "This `return` is outside any function. Indent it, and the lines that lead to it, beneath their `def`."
        ),
    ),
    Rule(
        "^NameError: name 'end'",
        translatable("Python has no `end` for an index. Leave that side of the colon empty, as in `a[2:]`."),
        line=r": ?end\b",
    ),
    Rule(
        r"^NameError: name '(?P<name>null|NULL|nil|none)'",
        translatable("Python has no `{name}`. Its word for no value is `None`, with a capital."),
    ),
    Rule(
        "^NameError: name '(?P<name>length|numel|nrow|ncol|rows|columns)'",
        translatable("Python has no `{name}` function. `len(a)` counts the rows, and `a.shape` gives every dimension."),
        shown_by=lambda clues, facts: f"{facts['name']}(" in clues.line,
    ),
    Rule(
        "^NameError: name '(?P<name>[lIoO])'",
        translatable(
            "`{name}` is a letter, so Python reads it as a variable, and there is none of that name. Did you mean the "
            "digit that looks like it? If not, give `{name}` a value above this line."
        ),
    ),
    Rule(
        "^NameError: name '(?P<name>end|endif|endfor)'",
        translatable("Python needs no `{name}` to close a block. The indent does that, so delete this line."),
        line=r"^end\w*;?$",
    ),
    Rule(
        _UNDEFINED,
        translatable("`{name}` is used, but was never imported. Add `{statement}` above your function."),
        shown_by=_usual_import,
    ),
    Rule(
        _UNDEFINED,
        translatable(
            "Python does not know the name `{name}`. NumPy has a function of that name: did you mean `np.{name}`?"
        ),
        shown_by=_in_numpy,
    ),
    Rule(
        _UNDEFINED,
        translatable(
            "Python does not know the name `{name}`. Did you mean `{similar}`? Spelling and capitals must match "
            "exactly."
        ),
        shown_by=_similar,
    ),
    Rule(
        _UNDEFINED,
        translatable(
            "`{name}` has no value here. The `{name}` in {other} exists only inside that function, so work it out "
            "again in {function}."
        ),
        shown_by=_local_elsewhere,
    ),
    Rule(
        _UNDEFINED,
        translatable(
            "Python does not know the name `{name}`. Check its spelling. If it comes from a library, import it; if "
            "it is your own, define it in this file."
        ),
        shown_by=lambda clues, facts: f"{facts['name']}(" in clues.line,
    ),
    Rule(
        _UNDEFINED,
        translatable(
            "`{name}` is used, but was never given a value. {function} is given only ({parameters}): use one of "
            "those, or work `{name}` out from them above this line. If it is meant as text, put it in quotation "
            "marks."
        ),
        shown_by=lambda clues, facts: {"parameters": ", ".join(clues.parameters)} if clues.parameters else None,
        is_symptom=True,
    ),
    Rule(
        _UNDEFINED,
        translatable("`{name}` is used, but was never given a value. Check its spelling, or set it above this line."),
        is_symptom=True,
    ),
    Rule(
        _UNSET,
        translatable(
            "`{name}` is both a function and a variable in {function}. The variable hides the function, so give it "
            "another name."
        ),
        shown_by=_is_function_called,
    ),
    Rule(
        _UNSET,
        translatable(
            "`{name}` is used before it has a value. Set it above this line: before the loop, if it is a running "
            "total, and in every branch of an `if`."
        ),
    ),
    Rule(
        "^TypeError: .* is not callable",
        translatable(
            "`{name}` is no longer a function here, since a variable has taken its name. That happens outside the "
            "function, at {where}: give that variable another name."
        ),
        shown_by=_hidden_outside,
    ),
    Rule(
        "^TypeError: .* is not callable",
        translatable(
            "`{name}` is no longer a function here, since a variable has taken its name. Find the `{name} = ...` "
            "above, and give that variable another name."
        ),
        shown_by=_hidden_function,
    ),
    Rule(
        "^TypeError: '(RClass|CClass|_i?LocIndexer)' object is not callable",
        translatable("`{name}` is not a function. It takes square brackets, and not round ones."),
        line=r"(?P<name>np\.[rc]_|\.i?loc)\(",
    ),
    Rule(
        "^TypeError: 'tuple' object is not callable",
        translatable("`.shape` is not a function. Use square brackets, as in `.shape[0]`, or none."),
        line=r"\.shape\(",
    ),
    Rule(
        "^TypeError: .* is not callable",
        translatable("`.{name}` is not a function. Leave out the round brackets after it."),
        code=r"\.(?P<name>T|size|ndim|x|values|columns|[a-z]+_)\(\)$",
    ),
    Rule(
        r"^TypeError: '(numpy.ndarray|list|tuple|dict)' object is not callable",
        translatable(
            "Round brackets follow an array, a list or a dictionary, as if it were a function. To pick an entry use "
            "square ones, as in `a[i]`; to multiply, write the `*` or `@`."
        ),
    ),
    Rule(
        rf"^TypeError: {_NUMBER} object is not callable",
        translatable(
            "Round brackets follow a number, as if it were a function. Python needs a `*` for every multiplication, "
            "as in `2 * (a + b)`."
        ),
    ),
    Rule(
        "^TypeError: '.*(function|method|Dispatcher)' object is not subscriptable",
        translatable(
            "Square brackets follow a function. Call it with round ones, as in `len(a)` or `np.array([1, 2])`."
        ),
    ),
    Rule(
        "^(Type|Attribute)Error: .*'([\\w.]*function_or_method|method|function|[\\w.]*Dispatcher)'",
        translatable(
            "A function is used as if it were its result. Call it, with round brackets and its arguments, as in "
            "`a.sum()`."
        ),
        is_symptom=True,
    ),
    Rule(
        "^(Type|Attribute)Error: .*'?NoneType",
        translatable(
            "`{name}` is None here, since this call leaves that argument out. What does the description say to use "
            "then? Deal with that case above this line, with `if {name} is None:`."
        ),
        shown_by=_left_out,
    ),
    Rule(
        "^(Type|Attribute)Error: .*'?NoneType",
        translatable(
            "`{called}` gives back nothing, so `{name}` is None when it is used. If that function is your own, it "
            "needs a `return`. If not, it works by changing something: store the result of one that makes what you "
            "need, as the handout shows."
        ),
        shown_by=_given_nothing,
    ),
    Rule(
        "^(Type|Attribute)Error: .*'?NoneType",
        translatable(
            "A value on this line is None. That comes from a function with no `return`, from storing the result of "
            "`.append` or `.sort`, or from an optional argument that was left out."
        ),
        is_symptom=True,
    ),
    Rule(
        "^TypeError: cannot unpack",
        translatable("`{name}` gives only the value, not its position as well. `np.arg{name}` gives the position."),
        line=r"= *(\w+\.)?(?P<name>min|max)\([^()]*\)$",
    ),
    Rule(
        "^ValueError: (too many|not enough) values to unpack|^TypeError: cannot unpack",
        translatable(
            "The number of names on the left is not the number of values on the right. Print the right side by "
            "itself: how many values does it give?"
        ),
        is_symptom=True,
    ),
    Rule(
        "^IndexError: tuple index out of range",
        translatable("This asks for a dimension that the array does not have. A flat array has only `.shape[0]`."),
        line=r"\.shape\[",
        is_symptom=True,
    ),
    Rule(
        "^IndexError: list assignment index",
        translatable("This sets an entry that the list does not have yet. A list grows only with `.append(value)`."),
    ),
    Rule(
        "^IndexError: (list|tuple|string) index out of range",
        translatable("An index is past the end. Python counts from 0, so the last of n items is at n - 1."),
        is_symptom=True,
    ),
    Rule(
        "^TypeError: list indices must be integers or slices, not tuple",
        translatable("A list is indexed as if it were a 2-D array. Turn it into one first, with `np.array(...)`."),
    ),
    Rule(
        "^TypeError: (list|tuple) indices must be integers",
        translatable(
            "An index is not a whole number. It must be a position, such as 0 or 1, and not one of the values."
        ),
        is_symptom=True,
    ),
    Rule(
        "^TypeError: slice indices must be integers|object cannot be interpreted as an integer",
        translatable(
            "A whole number is needed here, and something else is given. `len(a)` counts the items of a list; `/` "
            "always gives a float, where `//` does not."
        ),
        is_symptom=True,
    ),
    Rule(
        rf"^TypeError: {_NUMBER} object is not iterable",
        translatable(
            "One number is used where several values are needed. To loop n times, use `range(n)`; a single number "
            "needs no `sum`, `min` or `max`."
        ),
        is_symptom=True,
    ),
    Rule(
        rf"^TypeError: ({_NUMBER} object (is not subscriptable|does not support item)|"
        rf"object of type {_NUMBER} has no len)|^IndexError: invalid index to scalar",
        translatable("One number is used as if it were an array. Look above for where it became a single number."),
        is_symptom=True,
    ),
    Rule(
        "^TypeError: 'tuple' object does not support item assignment",
        translatable("A tuple cannot be changed. Use a list, with square brackets, or an array."),
    ),
    Rule(
        "^TypeError: unhashable type: '(list|set)'",
        translatable(
            "A list or a set is put inside a set. Put the items themselves between the braces, or use `set(items)`."
        ),
    ),
    Rule(
        "^TypeError: set expected at most 1",
        translatable(
            "`set` takes one list, not the items one by one. Put them in square brackets, or between braces with no "
            "`set`."
        ),
    ),
    Rule(
        r"can only concatenate str|for \+: .*'str'|ufunc 'add' did not contain a loop.*<U",
        translatable(
            "Text and a number are joined with `+`. To print both, put a comma between them, as in `print('total', "
            "total)`."
        ),
    ),
    Rule(
        "^TypeError: (unsupported operand.*|can't multiply sequence.*)",
        translatable(
            "Arithmetic is done on a tuple. Look for `.shape` with no `[0]`, a stray comma, or a function that "
            "returns several values."
        ),
        shown_by=lambda clues, facts: "'tuple'" in clues.symptom,
        is_symptom=True,
    ),
    Rule(
        "^TypeError: (unsupported operand.*'list'|can't multiply sequence|"
        "can only concatenate list|'.+' not supported between.*'list')",
        translatable(
            "Arithmetic is done on a list, or on another sequence that is not an array. Turn it into one first, "
            "with `np.array(...)`, or work on one item at a time."
        ),
        is_symptom=True,
    ),
    Rule(
        r"^AttributeError: 'list' object has no attribute '(?P<name>\w+)'",
        translatable("A list has no `.{name}`, though an array has. Turn it into one first, with `np.array(...)`."),
        shown_by=lambda clues, facts: hasattr(np.ndarray, facts["name"]),
    ),
    Rule(
        "^AttributeError: 'dict' object has no attribute '(add|union)'",
        translatable("Empty braces make a dictionary, not a set. An empty set is `set()`."),
    ),
    Rule(
        r"^AttributeError: .* attribute '(?P<name>\w+)' is read-only",
        translatable("`.{name}` is a method, and cannot be given a value with `=`. Call it, as in `a.{name}(value)`."),
    ),
    Rule(
        "^AttributeError: 'set' object has no attribute 'append'",
        translatable("A set has no `.append`. It grows with `.add`."),
    ),
    Rule(
        "^AttributeError: 'str' object has no attribute '(?P<name>equals\\w*)'",
        translatable("Python's strings have no `.{name}`. Compare them with `==`."),
    ),
    Rule(
        r"^AttributeError: .*has no attribute '(?P<name>\w+)'",
        translatable("There is no `.{name}` here. Did you mean `.{similar}`?"),
        shown_by=_similar,
    ),
    Rule(
        r"^AttributeError: .*has no attribute '(?P<name>\w+)'",
        translatable(
            "There is no `.{name}` here. Check its spelling, and print the `type` of what stands before the dot: is "
            "it what you meant?"
        ),
        is_symptom=True,
    ),
    Rule(
        "^KeyError: (?P<key>.{1,60})$",
        translatable(
            "There is no entry for {key}. Check that your keys are spelt exactly so, and that every case has one."
        ),
        is_symptom=True,
    ),
    Rule(
        "^ZeroDivisionError",
        translatable(
            "This line divides by zero. Which value is 0 for this call, and should it be in the divisor at all?"
        ),
    ),
    Rule(
        "^RecursionError",
        translatable("{function} calls itself without end. Did you mean to call another function here?"),
    ),
    Rule(
        "^(FileNotFoundError|OSError: .* not found)",
        translatable(
            "The code opens a file that is not there. The checks bring their own data, so work from the arguments."
        ),
    ),
    Rule("^SystemExit", translatable("The code ends the whole program. Use `return` to leave a function.")),
]
