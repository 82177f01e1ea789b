"""Code that does not do what it seems to. The harm may show as a wrong result, or as an error on another line."""

import ast
import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from grader.engine.checking.explaining.rules import Clues, Facts, Rule, names_read, values_given
from grader.engine.plumbing.language import translatable
from grader.engine.submission.quoting import definition_of

_WRONG_OR_ITS_RESULT = "^(value$|shape$|integer$|(Type|Value|Index|Attribute|UnboundLocal|InvalidParameter)Error)"
_TAKES_A_LIST = re.compile(r"np\.(a\w*rray|\w*stack|concatenate|mean|std|var|(arg)?(min|max))")
_GIVES_NO_LIST = re.compile(r"(map|zip|filter|reversed)\(.*\)|\w+\.(values|keys)\(\)")


def _bears_on_failure(node: ast.AST, clues: Clues) -> bool:
    """An error has a line, which must use one of the same names."""
    return not clues.line or bool((names_read(node) - {"np"}).intersection(re.findall(r"\w+", clues.line)))


def _dropped_comparison(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.Expr(ast.Compare(left, [ast.Eq()])) if _bears_on_failure(left, clues):
                return {"at": node}
    return None


def _cut_off(clues: Clues, facts: Facts) -> Facts | None:
    lines = clues.statement.source.split("\n") if clues.statement else []
    statements = (node for node in clues.nodes if isinstance(node, ast.Expr))
    return next(({"at": node} for node in statements if lines[node.lineno - 1].lstrip()[:1] in "+-"), None)


def _stray_comma(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.Assign([ast.Name()], ast.Tuple([item]) as value) | ast.Return(ast.Tuple([item]) as value):
                if item.col_offset == value.col_offset:
                    return {"at": node}
    return None


def _flipped_bits(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.If(ast.UnaryOp(ast.Invert(), ast.Name())) | ast.IfExp(ast.UnaryOp(ast.Invert(), ast.Name())):
                return {"at": node.test}
    return None


def _is_dropped_value(node: ast.AST, clues: Clues) -> bool:
    match node:
        case ast.Expr(ast.BinOp() | ast.Compare()):
            return True
        case ast.Expr(ast.Call(ast.Name(name))):
            return name in (*clues.sound, "minimize")
        case ast.Expr(ast.Call(ast.Attribute(owner, name))):
            is_numpys = ast.unparse(owner) == "np" and name in ("append", "insert", "delete", "array", "hstack")
            return is_numpys or name in ("reshape", "astype", "flatten", "ravel", "minimize")
    return False


def _dropped_value(clues: Clues, facts: Facts) -> Facts | None:
    earlier = (node for node in clues.nodes if _is_dropped_value(node, clues) and ast.unparse(node) != clues.code)
    is_unset = clues.symptom.startswith("NameError") and not clues.similar
    return next(({"at": node} for node in earlier if is_unset or _bears_on_failure(node, clues)), None)


def _uncalled_method(clues: Clues, facts: Facts) -> Facts | None:
    called = [node.func for node in clues.nodes if isinstance(node, ast.Call)]
    for node in clues.nodes:
        if isinstance(node, ast.Attribute) and node not in called and callable(vars(np.ndarray).get(node.attr)):
            # `np.sum` may well be passed on, and a library's object may have a field of such a name.
            is_arrays = not isinstance(node.value, ast.Name) or node.value.id in (*clues.parameters, *clues.stored)
            if is_arrays and not ast.unparse(node).startswith(("np.random.", "numpy.random.")):
                return {"at": node, "name": node.attr}
    return None


def _array_of_no_list(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.Call(called, [given, *_]) if _TAKES_A_LIST.fullmatch(ast.unparse(called)):
                if isinstance(given, ast.GeneratorExp) or _GIVES_NO_LIST.fullmatch(ast.unparse(given)):
                    return {"at": node, "name": ast.unparse(called)}
    return None


def _joined_by_a_word(clues: Clues, facts: Facts) -> Facts | None:
    wants_several = clues.is_answer and clues.binding and not isinstance(clues.binding.question.returns, str)
    returns = (node for node in clues.nodes if isinstance(node, ast.Return) and wants_several)
    return next(({"at": node} for node in returns if isinstance(node.value, ast.BoolOp)), None)


def _result_of_nothing(clues: Clues, facts: Facts) -> Facts | None:
    statements = [node.value for node in clues.nodes if isinstance(node, ast.Expr)]
    calls = (node for node in clues.nodes if isinstance(node, ast.Call) and node not in statements)
    return next(({"at": node} for node in calls if getattr(node.func, "attr", "") == "shuffle"), None)


def _result_of_a_change(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.Assign(_, ast.Call(ast.Attribute(owner, "append" | "extend" | "sort" | "add" | "fill" as name))):
                # pandas has an `add` that does give a result.
                is_arithmetic = name == "add" and clues.binding and clues.binding.question.returns != "set"
                if ast.unparse(owner) in (*clues.stored, *clues.parameters) and not is_arithmetic:
                    return {"at": node, "name": name}
    return None


def _row_for_rows(clues: Clues, facts: Facts) -> Facts | None:
    variables = clues.scene.variables
    for called, array, index in re.findall(r"(\w+)\((?:\w+, )?(\w+)\[(\w+)(?: [+-] 1)?\]", clues.code):
        is_number = index.isdigit() or (index in variables and variables[index].number is not None)
        if called in clues.sound and is_number and array in variables and len(variables[array].shape or ()) == 2:
            return {"array": array, "index": index}
    return None


def _one_row_drawn(clues: Clues, facts: Facts) -> Facts | None:
    index = (_row_for_rows(clues, facts) or {}).get("index")
    for node in clues.nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Attribute(_, "choice" | "integers" | "randint" as draw))):
                if name == index:
                    return {"at": node, "name": name, "draw": draw}
    return None


def _never_unpacked(clues: Clues, facts: Facts) -> Facts | None:
    several = {
        each.name
        for each in clues.program.functions
        if each.name in clues.sound and (definition := definition_of(each))
        if isinstance(getattr(definition.body[-1], "value", None), ast.Tuple)
    }
    for node in clues.nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(called))) if called in several:
                taken_apart = rf"\b{name}\[-?\d|, \w+\)? = {name}$|\*{name}\b|return {name}$"
                if not re.search(taken_apart, ast.unparse(clues.function or node), re.MULTILINE):
                    return {"at": node, "name": name, "called": called}
    return None


def _row_for_column(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.Subscript(ast.Subscript(array, ast.Slice(None, None, None)), index):
                if _bears_on_failure(array, clues):
                    return {"at": node, "array": ast.unparse(array), "index": ast.unparse(index)}
    return None


def _replaced_before_use(clues: Clues, facts: Facts) -> Facts | None:
    """As in `a = scale(a)` and then `scale(b, a)`, where the second call needs the first `a`."""
    replaced: dict[tuple[str, str], int] = {}
    for node in clues.nodes:
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(ast.Name(called), [ast.Name(first), *_])) if first == name:
                replaced.setdefault((called, name), node.lineno)
            case ast.Call(ast.Name(called), [_, *others], named) if called in clues.sound:
                for name in map(ast.unparse, [*others, *(each.value for each in named)]):
                    if replaced.get((called, name), node.lineno) < node.lineno:
                        return {"at": node, "name": name, "called": called, "line": replaced[called, name]}
    return None


def _class_as_step(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        if isinstance(node, ast.Call) and ast.unparse(node.func).lower().endswith("pipeline"):
            pairs = [each for each in ast.walk(node) if isinstance(each, ast.Tuple) and len(each.elts) == 2]
            for step in map(ast.unparse, [*node.args, *(pair.elts[1] for pair in pairs)]):
                if re.fullmatch(r"(\w+\.)*([A-Z][a-z]+){2,}", step):
                    return {"at": node, "name": step}
    return None


def _steps_in_the_other_form(maker: str) -> Callable[[Clues, Facts], Facts | None]:
    def shown_by(clues: Clues, facts: Facts) -> Facts | None:
        for node in clues.nodes:
            match node:
                case ast.Call(called, [first, *_]) if ast.unparse(called).rpartition(".")[2] == maker:
                    items = first.elts if isinstance(first, ast.List) else [first]
                    is_for_pipeline = isinstance(first, ast.List | ast.Tuple)
                    is_unnamed = any(isinstance(item, ast.Call) for item in items)
                    if is_unnamed if maker == "Pipeline" else is_for_pipeline:
                        return {"at": node}
        return None

    return shown_by


def _setting_on_a_pipeline(clues: Clues, facts: Facts) -> Facts | None:
    made = (pair for node in clues.nodes for pair in values_given(node))
    pipelines = {name for name, value in made if re.match(r"[\w.]*[pP]ipeline\(", ast.unparse(value))}
    for node in clues.nodes:
        match node:
            case ast.Attribute(ast.Name(owner), name, ast.Store()) if owner in pipelines:
                return {"at": node, "name": name}
    return None


def _blank(clues: Clues, facts: Facts) -> Facts | None:
    indices = [each for node in clues.nodes if isinstance(node, ast.Subscript) for each in ast.walk(node.slice)]
    alone = [node.value for node in clues.nodes if isinstance(node, ast.Expr)]
    alone += [value for node in clues.nodes for name, value in values_given(node) if clues.stored.count(name) > 1]
    dots = (node for node in clues.nodes if isinstance(node, ast.Constant) and node.value is ...)
    return next(({"at": node} for node in dots if node not in [*indices, *alone]), None)


def _column_by_a_dot(clues: Clues, facts: Facts) -> Facts | None:
    stored = (node for node in clues.nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
    return next(({"at": node} for node in stored if node.attr == facts["name"]), None)


def _flag_against_text(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.Compare(ast.Name(name), _, [ast.Constant(str(text))]) if name in clues.parameters:
                if text.lower() in ("true", "false", "none") and clues.is_answer:
                    is_text = clues.call and isinstance(clues.call.arguments.get(name), str)
                    return None if is_text else {"at": node, "name": name, "text": repr(text)}
    return None


def _after_return(clues: Clues, facts: Facts) -> Facts | None:
    blocks = (getattr(node, "body", []) for node in [clues.function, *clues.nodes] if isinstance(node, ast.stmt))
    for one, other in (pair for block in blocks for pair in pairwise(block)):
        if isinstance(one, ast.Return) and isinstance(other, ast.Return | ast.Assign | ast.AugAssign | ast.For):
            return {"at": other, "line": one.lineno}
    return None


def _intercept_left_behind(clues: Clues, facts: Facts) -> Facts | None:
    words = {getattr(node, "attr", None) or getattr(node, "arg", None): node for node in clues.nodes}
    return {"at": words["coef_"]} if "coef_" in words and not {"intercept_", "fit_intercept"} & set(words) else None


RULES = [
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable(
            "`{name}` is compared with the text {text}, which it never equals. True, False and None are not text, "
            "and are written with no quotation marks."
        ),
        shown_by=_flag_against_text,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable("The `...` on this line is a blank, and is still to be filled in. Put a value of your own there."),
        shown_by=_blank,
    ),
    Rule(
        r"^KeyError: '(?P<name>\w+)'",
        translatable(
            "Storing with a dot makes no column or key called `{name}`. Use square brackets, with the name in "
            "quotation marks."
        ),
        shown_by=_column_by_a_dot,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable(
            "`{name}` needs a list, and takes what it is given here as one single object. Put square brackets around "
            "`... for ... in ...`, and `list(...)` around anything else."
        ),
        shown_by=_array_of_no_list,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable("The comma at the end of this line makes its value a tuple of one item. Take the comma out."),
        shown_by=_stray_comma,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable(
            "`~` is not `not`. It makes -2 of True and -1 of False, and both count as true, so this condition always "
            "holds."
        ),
        shown_by=_flipped_bits,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable("`and` and `or` give only one of their two sides. To return several values, put commas between."),
        shown_by=_joined_by_a_word,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable(
            "This line is not joined to the one above it, so it counts for nothing. To carry a calculation on to "
            "another line, put round brackets around the whole of it."
        ),
        shown_by=_cut_off,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable(
            "This line compares two values, and stores nothing. `==` asks whether they are equal; `=` stores."
        ),
        shown_by=_dropped_comparison,
    ),
    Rule(
        f"{_WRONG_OR_ITS_RESULT}|^NameError",
        translatable(
            "This line works out a value, and then drops it. To keep it, store it with a single `=`, or `return` it."
        ),
        shown_by=_dropped_value,
    ),
    Rule(
        "^(shape$|(Type|Value|Attribute)Error)",
        translatable("`.{name}` is a method, and is never called here. Put round brackets after it: `.{name}()`."),
        shown_by=_uncalled_method,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable(
            "`shuffle` gives back None. It mixes up the array that it is given; `permutation` returns a mixed-up copy."
        ),
        shown_by=_result_of_nothing,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable(
            "`.{name}` gives back None, and this line stores that. It changes the thing itself, so call it on a line "
            "of its own, with no `=`."
        ),
        shown_by=_result_of_a_change,
    ),
    Rule(
        "Error",
        translatable(
            "`{name}` is one number, where several rows are needed. `{draw}` draws just one unless it is told how "
            "many, with `size`."
        ),
        shown_by=_one_row_drawn,
    ),
    Rule(
        "Error",
        translatable(
            "One number in the brackets after `{array}` picks a single row, as a flat array. For several rows use a "
            "slice: `a[:3]` is the first three."
        ),
        shown_by=_row_for_rows,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable(
            "{called} returns several arrays, and `{name}` holds them all together. Give each a name of its own, as "
            "in `a, b = ...`."
        ),
        shown_by=_never_unpacked,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable(
            "`{array}[:][{index}]` picks by row, not by column. `[:]` is the whole array, so it means no more than "
            "`{array}[{index}]`. A column takes one pair of brackets and a comma, as in `a[:, 0]`."
        ),
        shown_by=_row_for_column,
    ),
    Rule(
        "^value$",
        translatable(
            "`{name}` has already been through {called} here, since line {line} replaced it. This call needs it as "
            "it was before: give that line's result a name of its own."
        ),
        shown_by=_replaced_before_use,
    ),
    Rule(
        _WRONG_OR_ITS_RESULT,
        translatable("`{name}` is a class, and a pipeline needs an object of it. Put round brackets after its name."),
        shown_by=_class_as_step,
    ),
    Rule(
        "^(value|shape)$",
        translatable(
            "`.coef_` does not hold the intercept. scikit-learn fits one of its own, with no column of ones, and "
            "keeps it in `.intercept_`."
        ),
        shown_by=_intercept_left_behind,
    ),
    Rule(
        "^value$",
        translatable(
            "Setting `.{name}` on a pipeline does not reach its steps. Make the model afresh with that value, or use "
            "the pipeline's `.set_params`."
        ),
        shown_by=_setting_on_a_pipeline,
    ),
    Rule(
        "^(value|shape)$",
        translatable(
            "This line never runs, since the `return` on line {line} ends the function. Do all the work first, and "
            "then return everything in one statement."
        ),
        shown_by=_after_return,
    ),
    Rule(
        "Error",
        translatable(
            "`Pipeline` takes one list of pairs, each a name and a step. Write each as `('name', step)`, or use "
            "`make_pipeline`, which names them for you."
        ),
        shown_by=_steps_in_the_other_form("Pipeline"),
    ),
    Rule(
        "Error",
        translatable("`make_pipeline` takes the steps themselves, one by one. Leave out the list, and any names."),
        shown_by=_steps_in_the_other_form("make_pipeline"),
    ),
]
