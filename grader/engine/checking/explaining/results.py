"""Results that are absent, or of the wrong sort."""

import ast
import difflib
import re
from collections.abc import Callable
from itertools import permutations
from typing import Any

import numpy as np

from grader.engine.checking.compare import is_close
from grader.engine.checking.explaining.rules import WRONG, Clues, Facts, Rule
from grader.engine.checking.failure import Kind
from grader.engine.checking.forms import bare_words, numbers_in, shape_of
from grader.engine.plumbing.language import translatable
from grader.engine.submission.quoting import tree_of

_JOINERS = ("", " ", ",", ", ", "，", "， ", "、", "; ", "；", " and ")
BY_KIND: dict[Kind, str] = {
    "value": translatable(
        "{function} returns a wrong result. Read its description one sentence at a time, and find the line that "
        "carries out each: does it use the data and the values that the sentence names?"
    ),
    "shape": translatable(
        "{function} returns a result of the wrong type or shape. Its description says what it should return. "
        "Print the shape of each step, and find the first that is not what you meant."
    ),
    "raised": translatable("{function} could not be run. Put right what the message names, and check again."),
    "changed": translatable("{function} changes one of its arguments. Make a copy first, and change that."),
    "aliased": translatable(
        "{function} returns its own argument, or a view of it. Return a new array: a slice is not one, but "
        "`.copy()` is."
    ),
    "unsteady": translatable(
        "{function} gives different results for the same call. Does it draw random numbers with no seed, or "
        "keep something from one call to the next, such as a list made outside it?"
    ),
    "integer": translatable(
        "{function} goes wrong when its input is integers. Turn the input into floats first, with `.astype(float)`."
    ),
    "limit": translatable(
        "{function} does not finish within the limits. Check that every `while` loop comes to an end, and that "
        "no loop adds to the list that it runs over. If it is only slow, use fewer rounds, or whole arrays in "
        "place of loops."
    ),
}


def _returned(test: Callable[[Any], object]) -> Callable[[Clues, Facts], bool]:
    return lambda clues, facts: bool(clues.call and test(clues.call.returned))


def _wanted(form: str, test: Callable[[Any], object]) -> Callable[[Clues, Facts], bool]:
    return lambda clues, facts: (
        bool(clues.binding and clues.binding.question.returns == form) and _returned(test)(clues, facts)
    )


def _gave_nothing(find: Callable[[Clues], Facts | bool | None]) -> Callable[[Clues, Facts], Facts | bool | None]:
    return lambda clues, facts: bool(clues.call and clues.function and clues.call.reply.value is None) and find(clues)


def _returns(clues: Clues) -> list[ast.Return]:
    return [node for node in clues.nodes if isinstance(node, ast.Return)]


def _unindented_return(clues: Clues) -> Facts | None:
    statements = clues.program.statements
    for each in statements[statements.index(clues.statement) + 1 :] if clues.statement in statements else ():
        if any(isinstance(node, ast.FunctionDef | ast.ClassDef) for node in each.nodes):
            break
        if any(isinstance(node, ast.Return) for node in ast.walk(tree_of(each))):
            return {"line": each.line}
    return None


def _defined_again(clues: Clues) -> Facts | None:
    inner = (node for node in clues.nodes if isinstance(node, ast.FunctionDef))
    return next(({"at": node} for node in inner if clues.function and node.name == clues.function.name), None)


def _prints(clues: Clues) -> Facts | None:
    """As the last thing that it does, and not on the way."""
    returned = [node.value for node in _returns(clues) if node.value]
    last = [node.value for node in clues.nodes if isinstance(node, ast.Expr | ast.Assign | ast.AugAssign)][-1:]
    calls = (node for node in returned or last if isinstance(node, ast.Call))
    return next(({"at": node} for node in calls if ast.unparse(node.func) == "print"), None)


def _empty_return(clues: Clues) -> Facts | None:
    return next(({"at": node} for node in _returns(clues) if node.value is None), None)


def _branches(clues: Clues) -> bool:
    return bool(clues.function and not isinstance(clues.function.body[-1], ast.Return))


def _solver_result(clues: Clues, facts: Facts) -> Facts | None:
    is_report = clues.call and isinstance(clues.call.returned, dict) and {"x", "fun"} <= set(clues.call.returned)
    return {"at": next(reversed(_returns(clues)), None)} if is_report else None


def _lowest_value(clues: Clues, facts: Facts) -> Facts | None:
    wants_array = clues.binding and clues.binding.question.returns == "vector"
    return next(({"at": node} for node in _returns(clues) if wants_array and ast.unparse(node).endswith(".fun")), None)


def _flat_after(pattern: str) -> Callable[[Clues, Facts], Facts | None]:
    """A table is wanted, a flat array is given, and there is such a call."""

    def shown_by(clues: Clues, facts: Facts) -> Facts | None:
        assert clues.binding and clues.call
        forms, value = clues.binding.question.returns, clues.call.returned
        parts = [(forms, value)] if isinstance(forms, str) else zip(forms.values(), value)
        is_flat = any(form == "matrix" and len(shape_of(part)) == 1 for form, part in parts)
        calls = (node for node in clues.nodes if isinstance(node, ast.Call) and is_flat)
        return next(({"at": node} for node in calls if re.fullmatch(pattern, ast.unparse(node))), None)

    return shown_by


def _parts(value: Any) -> list[np.ndarray]:
    return [part for part in map(numbers_in, value if isinstance(value, tuple) else [value]) if part is not None]


def _too_few_parts(clues: Clues, facts: Facts) -> Facts | None:
    form = clues.binding.question.returns if clues.binding else ""
    last = next(reversed(_returns(clues)), None)
    if isinstance(form, str) or last is None or clues.call is None:
        return None
    value = clues.call.returned
    # One curve of two points would pass for two curves of one.
    is_one_curve = not isinstance(value, tuple) and len(shape_of(value)) == 1
    has_all = isinstance(value, tuple | list) and len(value) == len(form) and not is_one_curve
    return (
        None
        if has_all or (clues.call.value is not None and not is_one_curve)
        else {"at": last, "names": ", ".join(form)}
    )


def _against_expected(test: Callable[[Any, Any], object]) -> Callable[[Clues, Facts], bool]:
    def shown_by(clues: Clues, facts: Facts) -> bool:
        if not (clues.binding and clues.call):
            return False
        try:
            expected = clues.binding.question(**clues.call.arguments)
        except Exception:  # a check may ask what has no right answer
            return False
        return bool(test(clues.call.returned, expected))

    return shown_by


def _is_transposed(value: Any, expected: Any) -> bool:
    array = numbers_in(value)
    # A column and a row can't show it: joining along the wrong axis gives that too.
    if array is None or array.ndim != 2 or min(array.shape) < 2:
        return False
    return is_close(array.T, expected) and not is_close(array, expected)


def _returns_pairs(clues: Clues, facts: Facts) -> Facts | None:
    assert clues.binding
    question = clues.binding.question

    def is_paired(value: Any, expected: Any) -> bool:
        is_table = isinstance(expected, tuple) and len(shape_of(value)) == 2
        return is_table and is_close(tuple(np.transpose(value)), expected, question.tolerance)

    found = not isinstance(_returns(clues)[-1].value, ast.Tuple) and _against_expected(is_paired)(clues, facts)
    return {"at": _returns(clues)[-1], "names": ", ".join(question.returns)} if found else None


def _is_misspelt(value: Any, expected: Any) -> bool:
    both_text = isinstance(value, str) and isinstance(expected, str)
    return both_text and 0.85 <= difflib.SequenceMatcher(None, bare_words(value), bare_words(expected)).ratio() < 1


def _are_joined(value: Any, expected: Any) -> bool:
    items = [each for each in expected if isinstance(each, str)] if isinstance(expected, set) else []
    pairs = {bare_words(one + comma + other) for one, other in permutations(items[:20], 2) for comma in _JOINERS}
    return isinstance(value, set | list) and any(str(bare_words(item)).startswith(tuple(pairs)) for item in value)


def _has_blown_up(value: Any, expected: Any) -> bool:
    got, right = (max(np.abs(part).max() for part in _parts(each)) for each in (value, expected))
    return not got < 1000 * max(right, 1)  # nan is what is left after inf


def _loops_and_blows_up(clues: Clues, facts: Facts) -> bool:
    is_solver = bool(clues.binding and clues.binding.question.approximate)
    loops = any(isinstance(node, ast.For | ast.While) for node in clues.nodes)
    return is_solver and loops and _against_expected(_has_blown_up)(clues, facts)


RULES = [
    Rule(
        WRONG,
        translatable(
            "{function} ends before its `return`, which is not indented (line {line}). Indent every line of the "
            "function by four spaces, beneath its `def`."
        ),
        shown_by=_gave_nothing(_unindented_return),
    ),
    Rule(
        WRONG,
        translatable(
            "{function} holds a second `def {function}`, which is never called. Delete this line, and move its body "
            "four spaces to the left."
        ),
        shown_by=_gave_nothing(_defined_again),
    ),
    Rule(
        WRONG,
        translatable(
            "{function} prints its result, and returns nothing. `print` only shows a value; `return` gives it back "
            "to whoever called."
        ),
        shown_by=_gave_nothing(_prints),
    ),
    Rule(
        WRONG,
        translatable("This `return` has no value after it. Put your result on the same line."),
        shown_by=_gave_nothing(_empty_return),
    ),
    Rule(
        WRONG,
        translatable("{function} has no `return`, so it gives back None. End it with `return` and your result."),
        shown_by=_gave_nothing(lambda clues: not _returns(clues)),
    ),
    Rule(
        WRONG,
        translatable(
            "{function} gives back None for this call. Follow it through your `if` and loop lines: every path must "
            "reach a `return` with a value."
        ),
        shown_by=_gave_nothing(_branches),
        is_symptom=True,
    ),
    Rule(
        WRONG,
        translatable(
            "{function} gives back None. What it returns has no value: does it come from `.append`, `.add` or "
            "`.sort`, or from a function with no `return`?"
        ),
        shown_by=_gave_nothing(lambda clues: True),
        is_symptom=True,
    ),
    Rule(
        "^shape$",
        translatable(
            "{function} returns the optimiser's whole report, not the solution. Print it: which of its fields holds "
            "the values that were found?"
        ),
        shown_by=_solver_result,
    ),
    Rule(
        "^shape$",
        translatable("{function} returns a tuple of one item. Is there a stray comma at the end of a line?"),
        shown_by=_returned(lambda value: isinstance(value, tuple) and len(value) == 1),
    ),
    Rule(
        "^shape$",
        translatable(
            "{function} returns a function, not a value. Is a name misspelt, or are the round brackets of a call "
            "missing, as in `a.sum()`?"
        ),
        shown_by=_returned(lambda value: repr(value).endswith(("function", "method"))),
    ),
    Rule(
        "^shape$",
        translatable(
            "{function} returns a dictionary, not a set. Braces with nothing between them make a dictionary: an "
            "empty set is `set()`."
        ),
        shown_by=_wanted("set", lambda value: isinstance(value, dict) and not value),
    ),
    Rule(
        "^shape$",
        translatable(
            "{function} returns one string, not a set of them. Put each item in its own quotation marks, and all of "
            "them between braces; an empty set is `set()`."
        ),
        shown_by=_wanted("set", lambda value: isinstance(value, str)),
    ),
    Rule(
        "^value$",
        translatable(
            "Two items of the result have run together into one string. Put each item in its own quotation marks, "
            "with a comma between one and the next."
        ),
        shown_by=_against_expected(_are_joined),
    ),
    Rule(
        "^value$",
        translatable(
            "{function} returns a misspelt answer. Compare it letter by letter with what is expected; case and "
            "spacing do not matter."
        ),
        shown_by=_against_expected(_is_misspelt),
    ),
    Rule(
        WRONG,
        translatable(
            "{function} returns its rows as columns, and its columns as rows. What should one row of the result "
            "stand for?"
        ),
        shown_by=_against_expected(_is_transposed),
    ),
    Rule(
        WRONG,
        translatable(
            "{function} returns a row for each point, where a whole array for each of {names} is wanted. The numbers "
            "are right: collect each kind by itself, and return those, with commas between."
        ),
        shown_by=_returns_pairs,
    ),
    Rule(
        WRONG,
        translatable(
            "{function} returns the lowest value that the optimiser reached, not where it reached it. Print the "
            "optimiser's whole report: which field holds the solution?"
        ),
        shown_by=_lowest_value,
    ),
    Rule(
        "^value$",
        translatable(
            "{function} returns single letters. `set` takes one string apart: put whole strings between braces instead."
        ),
        shown_by=_wanted(
            "set",
            lambda value: isinstance(value, set) and len(value) > 3 and all(len(str(item)) == 1 for item in value),
        ),
    ),
]

VAGUER = [
    Rule(
        "^shape$",
        translatable(
            "`np.append` with no `axis` makes one flat array of everything. To build a table, collect the columns in "
            "a list, and put them side by side at the end, with `np.column_stack`."
        ),
        shown_by=_flat_after(r"np\.append\((?!.*axis).*"),
    ),
    Rule(
        "^shape$",
        translatable(
            "This mean makes a flat array of what is asked for as a whole table. Return every value, not their means."
        ),
        shown_by=_flat_after(r".*\.mean\((.*, )?(axis=)?1\)"),
        is_symptom=True,
    ),
    Rule(
        "^shape$",
        translatable(
            "{function} does not return the values that are asked for. Return them all in one statement, with "
            "commas between, in this order: {names}."
        ),
        shown_by=_too_few_parts,
        is_symptom=True,
    ),
    Rule(
        "^shape$",
        translatable(
            "{function} returns text, not a number. Return the number itself, and format it only where you print it."
        ),
        shown_by=_wanted("number", lambda value: isinstance(value, str)),
    ),
    Rule(
        "^shape$",
        translatable(
            "{function} returns several numbers where one is wanted. Is a sum missing from one of the terms, or is "
            "something returned that was not asked for?"
        ),
        shown_by=_wanted("number", lambda value: sum(part.size for part in _parts(value)) > 1),
        is_symptom=True,
    ),
    Rule(
        "^shape$",
        translatable(
            "{function} returns one number where an array is wanted. Is there a sum or a mean that adds up what "
            "should stay apart?"
        ),
        shown_by=_wanted("vector", lambda value: isinstance(value, int | float)),
        is_symptom=True,
    ),
    Rule(
        "^value$",
        translatable(
            "{function} returns numbers that have grown far too large. Print the cost in each round of your loop: "
            "it should fall. Does each step go the right way, and is it small enough? No one fixed step suits data "
            "of every scale; a library's optimiser chooses its own."
        ),
        shown_by=_loops_and_blows_up,
    ),
    Rule(
        "^value$",
        translatable(
            "{function} returns nan or inf, which are not ordinary numbers. Such values come from dividing by zero, "
            "from the mean of nothing, or from values that grow without end. Print each step, and find the first that "
            "has one."
        ),
        shown_by=_returned(lambda value: any(not np.isfinite(part).all() for part in _parts(value))),
        is_symptom=True,
    ),
]
"""These say less than a slip that can be read in the text."""
