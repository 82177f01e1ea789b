"""Slips that can be read in a function's text. They are looked for only once it has failed."""

import ast
import re
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

import numpy as np

from grader.engine.checking.explaining.loops import always_returns
from grader.engine.checking.explaining.rules import WRONG, Clues, Facts, Rule
from grader.engine.checking.forms import bare_words
from grader.engine.plumbing.language import translatable
from grader.engine.submission.outline import bound_names

CARET = translatable("`^` is not a power in Python. Use `**`, as in `a ** 2`.")
STAR = translatable(
    "`{product}` multiplies entry by entry, and so gives a 2-D array. For a matrix times a vector, the operator is `@`."
)
VIEW = re.compile(r"(\w+)(?:\[[^]]*:[^]]*\]|\.T|\.reshape\(.*\))?|np\.as\w+\((\w+).*\)")
_GLOBAL_DRAW = re.compile(r"(np\.)?random\.(choice|permutation|shuffle|randint|sample)")
COUNT = re.compile(r"len\(\w+\)|\w+\.(shape\[\d\]|size)")
_GOES_BY_ROW = re.compile(r"axis|matrix|\bmat\(|(sum|mean)\((.*, )?-?[01]\)|sum\(\w+(\.T \*| \* \w+\))|\bfor\b")


def _write_to_argument(clues: Clues, facts: Facts) -> Facts | None:
    changed = [clues.call.labels.get(key, "") for key in clues.call.reply.changed] if clues.call else []
    owners = {name: name for name in changed}
    for node in clues.nodes:
        match node:
            case ast.Assign([ast.Name(name)], value):
                view = VIEW.fullmatch(ast.unparse(value))
                owners[name] = owners.get(view[1] or view[2], "") if view else ""
            case ast.Assign([ast.Subscript(ast.Name(name))]) | ast.AugAssign(
                ast.Subscript(ast.Name(name)) | ast.Name(name)
            ):
                if owners.get(name):
                    return {"at": node, "name": owners[name]}
    return None


def _respelt_argument(clues: Clues, facts: Facts) -> Facts | None:
    texts = [node for node in clues.nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    for given in clues.call.arguments.values() if clues.call else ():
        alike = [node for node in texts if isinstance(given, str) and _is_spelt_like(node.value, given)]
        if alike and all(node.value != given for node in alike):
            return {"at": alike[0], "written": repr(alike[0].value), "given": repr(given)}
    return None


def _is_spelt_like(written: Any, given: str) -> bool:
    return SequenceMatcher(None, bare_words(written), bare_words(given)).ratio() > 0.85


def _caret(clues: Clues, facts: Facts) -> Facts | None:
    return next(({"at": node} for node in clues.nodes if isinstance(getattr(node, "op", None), ast.BitXor)), None)


def _always_true(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.BoolOp(ast.Or(), [ast.Compare(), *_, ast.Constant(value)]) if value:
                return {"at": node, "value": repr(value)}
    return None


def _bare_operand(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.BoolOp(
                _, [ast.Name(name), ast.Compare(ast.Name(), [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE()])]
            ):
                if clues.call and isinstance(clues.call.arguments.get(name), float):
                    return {"at": node, "name": name}
    return None


def _identity_of_text(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.Compare(_, [ast.Is() | ast.IsNot()], [ast.Constant(str())]):
                return {"at": node}
    return None


def _one_under_two_names(clues: Clues, facts: Facts) -> Facts | None:
    """Both names are then filled in, and neither is given anything else."""
    filled = set()
    for node in clues.nodes:
        match node:
            case ast.Subscript(ast.Name(name), _, ast.Store()) | ast.Attribute(ast.Name(name), "append"):
                filled |= {name} if clues.stored.count(name) == 1 else set()
    for node in clues.nodes:
        match node:
            case ast.Assign([ast.Name(one), ast.Name(other), *_]) | ast.Assign([ast.Name(one)], ast.Name(other)):
                if {one, other} <= filled:
                    return {"at": node, "one": one, "other": other}
    return None


def _sign_after_equals(clues: Clues, facts: Facts) -> Facts | None:
    lines = clues.statement.source.split("\n") if clues.statement else []
    for node in clues.nodes:
        if isinstance(node, ast.Assign) and (found := re.match(r"[^=#]* =([+-]) ", lines[node.lineno - 1])):
            return {"at": node, "sign": found[1]}
    return None


def _asked_twice(clues: Clues, facts: Facts) -> Facts | None:
    """By an `elif`, or by an `if` straight after one that returns."""
    following = {
        one: other
        for block in [clues.function, *clues.nodes]
        if isinstance(block, ast.stmt)
        for one, other in pairwise(getattr(block, "body", []))
    }
    for node in (each for each in clues.nodes if isinstance(each, ast.If)):
        later = node.orelse[0] if node.orelse else always_returns(node.body) and following.get(node)
        if isinstance(later, ast.If) and ast.dump(later.test) == ast.dump(node.test):
            return {"at": later, "line": node.lineno}
    return None


def _unseeded_draw(clues: Clues, facts: Facts) -> Facts | None:
    calls = {ast.unparse(node.func): node for node in clues.nodes if isinstance(node, ast.Call)}
    draws = [name for name in calls if _GLOBAL_DRAW.fullmatch(name) and f"{name.rpartition('.')[0]}.seed" not in calls]
    return {"at": calls[draws[0]], "draw": draws[0]} if draws else None


def _zero_taken_for_none(clues: Clues, facts: Facts) -> Facts | None:
    assert clues.binding and clues.call
    optional = {name for name, each in clues.binding.question.signature.parameters.items() if each.default is None}
    for node in clues.nodes:
        match node:
            case ast.If(test) | ast.IfExp(test) | ast.BoolOp(ast.Or(), [test, *_]):
                name = ast.unparse(test).removeprefix("not ")
                if name in optional and str(clues.call.arguments.get(name)) == "0":
                    return {"at": test, "name": name}
    return None


def _needless_draw(clues: Clues, facts: Facts) -> Facts | None:
    draws = (node for node in clues.nodes if getattr(node, "attr", "") in ("choice", "permutation", "shuffle"))
    has_one_answer = clues.binding and not clues.binding.question.could_be_right
    return next(({"at": node} for node in draws if has_one_answer), None)


def _repeated_list(clues: Clues, facts: Facts) -> Facts | None:
    given = clues.call.arguments if clues.call and clues.is_answer else {}
    lists = {name for name, value in given.items() if isinstance(value, list | tuple) and name not in clues.stored}
    for node in clues.nodes:
        match node:
            case ast.BinOp(ast.Name(name), ast.Mult()) | ast.BinOp(_, ast.Mult(), ast.Name(name)) if name in lists:
                return {"at": node, "name": name}
    return None


def _never_used(clues: Clues, facts: Facts) -> Facts | None:
    """Adding to a list is no use of it."""
    nodes = list(ast.walk(clues.function)) if clues.function else []
    filled = [node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr == "append"]
    read = {
        node.id
        for node in nodes
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node not in filled
    }
    for node in clues.nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) if name not in read and not COUNT.fullmatch(ast.unparse(value)):
                return {"name": name, "line": node.lineno}
            case ast.For(ast.Name(name), ast.Name()) if name not in {*read, "_"}:
                return {"name": name, "line": node.lineno}
    return None


def _floor_division(clues: Clues, facts: Facts) -> Facts | None:
    found = (node for node in clues.nodes if isinstance(getattr(node, "op", None), ast.FloorDiv))
    return next(({"division": ast.unparse(node)} for node in found), None)


def matrix_times_vector(clues: Clues, facts: Facts) -> Facts | None:
    """Unless the function goes on to sum along an axis, or loops, which may make that sensible."""
    if not (clues.call and clues.function and clues.binding and clues.is_answer):
        return None
    text = ast.unparse(ast.Module([node for node in clues.function.body if not isinstance(node, ast.Expr)], []))
    if clues.binding.question.returns not in ("number", "vector") or _GOES_BY_ROW.search(text):
        return None
    known = {clues.call.labels.get(key): each.ndim for key, each in clues.call.sent.items() if type(each) is np.ndarray}

    def dimensions(node: ast.AST) -> int | None:
        match node:
            case ast.Name(name):
                return known.get(name)
            case ast.Attribute(inner, "T"):
                return dimensions(inner)
            case ast.BinOp(left, operator, right) if (one := dimensions(left)) and (other := dimensions(right)):
                return one + other - 2 if isinstance(operator, ast.MatMult) else max(one, other)
        return None

    for node in clues.nodes:
        if isinstance(node, ast.Assign):
            found = dimensions(node.value)
            known = {name: each for name, each in known.items() if name not in set(bound_names(node))}
            known |= {node.targets[0].id: found} if found and isinstance(node.targets[0], ast.Name) else {}
        is_product = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
        if is_product and {dimensions(vars(node)["left"]), dimensions(vars(node)["right"])} == {1, 2}:
            return {"at": node, "product": ast.unparse(node)}
    return None


RULES = [
    Rule(
        "^(value|unsteady)$",
        translatable(
            "This condition treats `{name}=0` as if no `{name}` were given, since 0 counts as false. To ask whether it "
            "was given, use `is None` or `is not None`."
        ),
        shown_by=_zero_taken_for_none,
    ),
    Rule(
        "^changed$",
        translatable(
            "This line writes into the argument `{name}`. Make a copy above it, with `.copy()`, and change that."
        ),
        shown_by=_write_to_argument,
    ),
    Rule(
        "^(value$|shape$|KeyError)",
        translatable(
            "The code has {written}, but is given {given}. Python tells those apart, so spell it exactly as it is "
            "given."
        ),
        shown_by=_respelt_argument,
    ),
    Rule("^(value|shape|integer)$", CARET, shown_by=_caret),
    Rule(WRONG, STAR, shown_by=matrix_times_vector),
    Rule(
        WRONG,
        translatable(
            "This condition is always true, since `or {value}` compares nothing. Write the whole comparison on each "
            "side of the `or`."
        ),
        shown_by=_always_true,
    ),
    Rule(
        WRONG,
        translatable(
            "`{name}` is not compared with anything in this condition. Write the whole comparison on each side of "
            "the `and` or `or`."
        ),
        shown_by=_bare_operand,
    ),
    Rule(
        WRONG,
        translatable(
            "`is` asks whether two things are one object, and equal strings need not be. Compare text with `==`."
        ),
        shown_by=_identity_of_text,
    ),
    Rule(
        WRONG,
        translatable(
            "`{one}` and `{other}` are two names for one and the same list or array, so what goes into one is in "
            "both. Make each on a line of its own."
        ),
        shown_by=_one_under_two_names,
    ),
    Rule(
        WRONG,
        translatable(
            "`={sign}` replaces the old value, since Python reads it as `=` and then a sign. To build on the old "
            "value, the operator is `{sign}=`."
        ),
        shown_by=_sign_after_equals,
    ),
    Rule(
        WRONG,
        translatable(
            "This condition is the same as that on line {line}, so the lines beneath it never run. Which case did "
            "you mean to test here?"
        ),
        shown_by=_asked_twice,
    ),
    Rule(
        "^(value|unsteady)$",
        translatable(
            "This line picks or shuffles at random, and the question asks for nothing random. Use the data in the "
            "order in which it is given."
        ),
        shown_by=_needless_draw,
    ),
    Rule(
        WRONG,
        translatable(
            "`{name}` is a list here, and `*` repeats a list: it does not multiply its items. Make it an array first, "
            "with `np.array`."
        ),
        shown_by=_repeated_list,
    ),
    Rule(
        "^unsteady$",
        translatable(
            "`{draw}` draws from a generator that nothing here has seeded. Make one of your own from the seed, with "
            "`np.random.default_rng`, and make every draw with that one's methods."
        ),
        shown_by=_unseeded_draw,
    ),
    Rule(
        WRONG,
        translatable("`{name}` (line {line}) is worked out, and then never used. Where did you mean to use it?"),
        shown_by=_never_used,
        is_cause=False,
    ),
    Rule(
        "^value$",
        translatable("`{division}` drops the fraction. Did you mean `/`?"),
        shown_by=_floor_division,
        is_cause=False,
    ),
]
