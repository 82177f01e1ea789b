"""Calls that a function makes, read from its text: of the student's other answers, or of an optimiser."""

import ast
from collections.abc import Callable, Iterator

from grader.engine.checking.explaining.rules import Clues, Facts, Rule, is_shuffled
from grader.engine.plumbing.language import translatable
from grader.engine.submission.outline import Function

_WRONG_OR_MISUSED = "^(value$|shape$|(Type|Value|Index|Attribute)Error)"


def _calls_of_sound(clues: Clues) -> Iterator[tuple[Facts, Function, list[str], int]]:
    """Each with its arguments by position, and their whole number. An optimiser supplies the first by itself."""
    sound = {each.name: each for each in clues.program.functions if each.name in clues.sound}
    for node in clues.nodes:
        match node:
            case ast.Call(ast.Name(name), given, named) if name in sound and all(each.arg for each in named):
                first, more = [], len(named)
            case ast.Call(_, [ast.Name(name), _], named) if name in sound and _is_optimiser(node):
                passed = next((each.value for each in named if each.arg in ("args", None)), ast.Tuple([]))
                if not isinstance(passed, ast.Tuple):
                    continue
                first, given, more = [*sound[name].parameters[:1]], passed.elts, 0
            case _:
                continue
        if not any(isinstance(each, ast.Starred) for each in given):
            facts = {
                "at": node,
                "name": name,
                "parameters": ", ".join(sound[name].parameters),
                "passed_on": bool(first),
                "count": len(given),
            }
            yield facts, sound[name], [*first, *map(ast.unparse, given)], len(first) + len(given) + more


def _is_optimiser(node: ast.Call) -> bool:
    return ast.unparse(node.func).rpartition(".")[2].startswith(("minimize", "fmin"))


def _shuffled_call(clues: Clues, facts: Facts) -> Facts | None:
    calls = _calls_of_sound(clues)
    return next((found for found, function, given, _ in calls if is_shuffled(given, function.parameters)), None)


def _miscounted_call(passed_on: bool) -> Callable[[Clues, Facts], Facts | None]:
    return lambda clues, facts: next(
        (
            found
            for found, function, _, count in _calls_of_sound(clues)
            if found["passed_on"] == passed_on and function.parameters
            if not function.required <= count <= len(function.parameters)
        ),
        None,
    )


def _loose_arguments(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.Call(_, [ast.Name(name), _, ast.Name(), ast.Name(fourth), *_]) if fourth in clues.parameters:
                if ast.unparse(node.func).endswith("minimize"):
                    return {"at": node, "name": name}
    return None


def _listed_arguments(clues: Clues, facts: Facts) -> Facts | None:
    calls = (node for node in clues.nodes if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("minimize"))
    listed = (each for node in calls for each in node.keywords if each.arg == "args")
    return next(({"at": each} for each in listed if isinstance(each.value, ast.List)), None)


def _whole_shape(clues: Clues, facts: Facts) -> Facts | None:
    operands = [each for node in clues.nodes if isinstance(node, ast.BinOp) for each in (node.left, node.right)]
    for node in clues.nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Attribute(_, "shape")) if name in map(ast.unparse, operands):
                return {"at": node, "name": name}
    return None


def _result_for_function(clues: Clues, facts: Facts) -> Facts | None:
    asked = clues.binding.question.uses if clues.binding else ()
    for node in clues.nodes:
        if isinstance(node, ast.Call) and _is_optimiser(node):
            for each in [
                *node.args[:1],
                *(each.value for each in node.keywords if each.arg in ("fun", "jac", "fprime")),
            ]:
                if isinstance(each, ast.Call) and isinstance(each.func, ast.Name) and each.func.id in asked:
                    return {"at": node, "name": each.func.id}
    return None


def _dot_for_comma(clues: Clues, facts: Facts) -> Facts | None:
    called = [node.func for node in clues.nodes if isinstance(node, ast.Call)]
    dotted = (node for node in clues.nodes if getattr(node, "attr", "") == facts["name"] and node not in called)
    has_value = facts["name"] in clues.scene.variables
    return next(({"at": node, "piece": ast.unparse(node)} for node in dotted if has_value), None)


def _calls_itself(clues: Clues, facts: Facts) -> Facts | None:
    calls = (node for node in clues.nodes if isinstance(node, ast.Call))
    own = (node for node in calls if ast.unparse(node.func) == facts["function"])
    was_refused = clues.symptom.startswith(("RecursionError", f"TypeError: {facts['function']}() "))
    return next(({"at": node} for node in own if was_refused), None)


RULES = [
    Rule(
        "^(Type|Recursion)Error",
        translatable(
            "{function} calls itself on this line. Did you mean another function, perhaps with a name like it? In "
            "Python one name stands for just one function."
        ),
        shown_by=_calls_itself,
    ),
    Rule(
        r"^AttributeError: '(numpy.ndarray|float|int)' object has no attribute '(?P<name>\w+)'",
        translatable("`{piece}` has a dot between two of your variables. Did you mean a comma, or an operator?"),
        shown_by=_dot_for_comma,
    ),
    Rule(
        r"^TypeError: minimize\(\) got an unexpected keyword argument '(?P<name>[fgx]a?tol|max\w+|disp)'",
        translatable(
            "`minimize` does not take `{name}` by itself. The method's settings go together in one dictionary, which "
            "is passed as `options`."
        ),
    ),
    Rule(
        r"^TypeError: \S+\(\) missing",
        translatable(
            "`args` is a list here, which the optimiser passes on as one single argument. It takes only a tuple "
            "apart, so use round brackets in place of the square ones."
        ),
        shown_by=_listed_arguments,
    ),
    Rule(
        "^(Type|Value|Name|UnboundLocal)Error",
        translatable(
            "The optimiser is given the result of one call of {name}, not the function itself. It must call {name} "
            "many times, so pass the name with no brackets, and the other arguments with `args=(...)`."
        ),
        shown_by=_result_for_function,
    ),
    Rule(
        _WRONG_OR_MISUSED,
        translatable("The arguments for {name} are in the wrong order. It takes ({parameters})."),
        shown_by=_shuffled_call,
    ),
    Rule(
        _WRONG_OR_MISUSED,
        translatable(
            "The optimiser reads these arguments as settings of its own. Those that are meant for {name} go "
            "together in one tuple, as `args=(...)`."
        ),
        shown_by=_loose_arguments,
    ),
    Rule(
        r"^TypeError: \S+\(\) takes .* were given",
        translatable(
            "`args` holds too many arguments for {name}. Of ({parameters}) the optimiser supplies the first by "
            "itself, beginning with your starting point, so `args` should hold only the others."
        ),
        shown_by=_miscounted_call(passed_on=True),
    ),
    Rule(
        _WRONG_OR_MISUSED,
        translatable(
            "The optimiser is not given the rest of the arguments for {name}. Of ({parameters}) the optimiser supplies "
            "only the first. Each of the others must be an item of its own in `args=(...)`, in order, and this line "
            "passes {count}."
        ),
        shown_by=_miscounted_call(passed_on=True),
    ),
    Rule(
        _WRONG_OR_MISUSED,
        translatable(
            "This line gives {name} the wrong number of arguments. It takes ({parameters}). Those are its own names "
            "for them: which value does the handout want for each, in this step?"
        ),
        shown_by=_miscounted_call(passed_on=False),
    ),
    Rule(
        _WRONG_OR_MISUSED,
        translatable(
            "`{name}` is a whole shape, not one number. `.shape` gives every dimension; `.shape[0]` is the number "
            "of rows, and `.shape[1]` that of columns."
        ),
        shown_by=_whole_shape,
    ),
]
