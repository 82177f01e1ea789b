"""What might have been meant in the place of a call: another function, or other arguments."""

import ast
import difflib
from collections.abc import Iterator
from typing import Any

from grader.engine.checking.locating.changes import but_with
from grader.engine.checking.locating.kinds import Kind, Repair
from grader.engine.checking.locating.scope import Scope

_MEANT = {
    "empty": ["ones", "zeros"], "zeros": ["ones"], "ones": ["zeros", "eye"], "zeros_like": ["ones_like"],
    "mean": ["sum"], "sum": ["mean"], "var": ["mean"], "median": ["mean"], "abs": ["square"], "sqrt": ["square"],
    "argmin": ["min"], "min": ["argmin", "mean", "sum"], "max": ["mean", "sum", "argmax"],
    "extend": ["append"], "append": ["extend"],
    "hstack": ["vstack", "column_stack"], "vstack": ["hstack", "column_stack"], "concatenate": ["column_stack"],
    "add": ["update"], "update": ["add"], "inv": ["pinv"], "multiply": ["dot", "power"], "outer": ["dot"],
    "tril": ["triu"], "triu": ["tril"], "floor": ["ceil"], "ceil": ["floor"], "cumsum": ["cumprod", "sum"],
    "cumprod": ["cumsum"], "repeat": ["tile"], "tile": ["repeat"], "maximum": ["minimum"], "minimum": ["maximum"],
    "sort": ["argsort"], "fit_transform": ["transform"], "transform": ["fit_transform"], "asarray": ["array"],
    "array": ["zeros"], "arange": ["zeros"], "any": ["all"], "all": ["any"], "std": ["mean"],
    "argmax": ["max"], "fit": ["fit_transform"],
}  # fmt: skip
ALONG_AN_AXIS = ("sum", "mean", "std", "var", "min", "max", "argmin", "argmax")
_OFTEN_BY_NAME = ("jac", "args", "axis", "ddof", "size", "replace", "C")


def of_items(node: ast.AST, scope: Scope) -> Iterator[Repair]:
    """Arguments or items: one left out or moved, or a pair, such as inputs and targets, taken from elsewhere."""
    field = "args" if isinstance(node, ast.Call) else "elts"
    items = getattr(node, field, []) if isinstance(node, ast.Call | ast.Tuple | ast.List | ast.Set) else []
    is_index = any(isinstance(item, ast.Slice) for item in items)

    def holding(new: list[Any]) -> str:
        changed = but_with(node, **{field: new})
        # The items of an index, with a slice among them, can take no brackets.
        return ast.unparse(ast.Subscript(ast.Name(""), changed))[1:-1] if is_index else ast.unparse(changed)

    for at, item in enumerate(items[:6]):
        rest = items[:at] + items[at + 1 :]
        yield from ((Kind.SWAPPED, holding([*rest[:to], item, *rest[to:]])) for to in sorted({0, at + 1, len(rest)}))
        if not is_index:
            is_unpacked = len(rest) == 1 and isinstance(getattr(node, "ctx", None), ast.Store)
            yield Kind.ITEM, ast.unparse(rest[0]) if is_unpacked else holding(rest), ast.unparse(item)
        given = tuple(map(ast.unparse, items[at : at + 2]))
        if len(items) > 2 and len(given) == 2 and not is_index:
            yield Kind.NEIGHBOURS, holding([*items[:at], items[at + 1], item, *items[at + 2 :]]), ", ".join(given)
        if given in scope.pairs or len({*given}.intersection(scope.parameters)) == 2:
            arrays = {each.partition("[")[0] for each in given}
            others = (pair for pair in scope.pairs if arrays.isdisjoint(each.partition("[")[0] for each in pair))
            pairs = (map(ast.Name, pair) for pair in others)
            yield from ((Kind.PAIR, holding([*items[:at], *pair, *items[at + 2 :]])) for pair in pairs)


def of_calls(node: ast.AST, scope: Scope) -> Iterator[Repair]:
    if isinstance(node, ast.Name | ast.Attribute) and not scope.holds_data(node):
        alike = difflib.get_close_matches(ast.unparse(node).rpartition(".")[2], scope.functions, cutoff=0.6)
        yield from ((Kind.FUNCTION, other, other) for other in alike)
    match node:
        case ast.Attribute(_, name):
            yield from (
                (Kind.FUNCTION, ast.unparse(but_with(node, attr=other)), other) for other in _MEANT.get(name, [])
            )
        case ast.Name("any" | "all" as name):
            yield from ((Kind.FUNCTION, other, other) for other in _MEANT[name])
        case ast.Dict(keys, values) if None not in keys:
            for at in (at for at, value in enumerate(values) if not scope.holds_data(value)):
                rest = ast.Dict(keys[:at] + keys[at + 1 :], values[:at] + values[at + 1 :])
                yield Kind.SETTING, rest, ast.unparse(ast.Dict(keys[at : at + 1], values[at : at + 1]))[1:-1]
        case ast.Call():
            yield from _other_steps(node, scope)
            yield from _other_arguments(node, scope)
            yield from _other_ranges(node)


def _other_steps(node: ast.Call, scope: Scope) -> Iterator[Repair]:
    """No call at all, or something else in its place."""
    function, args, called = node.func, node.args, _called(node)
    owners = [function.value] if isinstance(function, ast.Attribute) else []
    operands = [*args[:1], *owners]
    yield from ((Kind.NEEDLESS, each, called) for each in operands if scope.holds_data(each))
    if owners and called in ("max", "min") and len(args) == 2:
        yield Kind.FUNCTION, but_with(node, func=ast.Name(called)), called
    if owners and called == "reshape":
        yield Kind.RESHAPED, ast.Attribute(owners[0], "T")
    if len(args) == 2 and called == "sum":
        yield Kind.SUMMED, ast.BinOp(but_with(node, args=args[:1]), ast.Add(), args[1]), ast.unparse(args[1])
    if operands and called == "mean":
        counts = [*scope.counts, *(f"len({name})" for name in scope.parameters[:3])]
        yield from ((Kind.MERGED, f"(({ast.unparse(operands[0])}) / {count})") for count in counts)
    if args and called == "exp":
        yield Kind.EXPONENT, ast.BinOp(ast.Constant(10.0), ast.Pow(), args[0])


def _other_arguments(node: ast.Call, scope: Scope) -> Iterator[Repair]:
    args, keywords, called = node.args, node.keywords, _called(node)

    def given(name: str, value: ast.expr) -> ast.Call:
        return but_with(node, keywords=[*keywords, ast.keyword(name, value)])

    if isinstance(node.func, ast.Attribute) and called in ALONG_AN_AXIS:
        yield from ((Kind.AXIS, given("axis", ast.Constant(axis))) for axis in (0, 1))
    if len(args) > 1:
        yield Kind.TOGETHER, but_with(node, args=[ast.Tuple(args)]), called
    if not args:
        yield from ((Kind.EMPTY, but_with(node, args=[ast.Name(name)]), name) for name in scope.parameters)
    for one in keywords:
        without = but_with(node, keywords=[each for each in keywords if each is not one])
        yield Kind.OPTION if scope.holds_data(one) or one.arg == "axis" else Kind.SETTING, without, ast.unparse(one)
        for name in dict.fromkeys([getattr(one.value, "id", "args"), "args", "options", "size"]):
            yield (
                Kind.KEYWORD,
                but_with(without, keywords=[*without.keywords, ast.keyword(name, one.value)]),
                ast.unparse(one),
            )
    if len(args) > 1 or (args and called[:1].isupper()):
        for name in dict.fromkeys([*_OFTEN_BY_NAME, getattr(args[-1], "id", "C")]):
            yield Kind.BY_NAME, but_with(given(name, args[-1]), args=args[:-1]), ast.unparse(args[-1])
    for name in scope.unused:
        yield Kind.UNUSED, given(name, ast.Name(name)), name
        yield Kind.UNUSED, but_with(node, args=[*args, ast.Name(name)]), name
    if isinstance(node.func, ast.Name) and called in scope.helpers:
        yield from ((Kind.DEFAULT, given(name, ast.Name(name)), name) for name in scope.parameters)


def _other_ranges(node: ast.Call) -> Iterator[Repair]:
    match node:
        case ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [items])]):
            yield Kind.POSITIONS, items
        case ast.Call(ast.Name("range"), [ast.Constant(1), stop]):
            yield Kind.BOUND, but_with(node, args=[ast.BinOp(stop, ast.Sub(), ast.Constant(1))])
        case ast.Call(ast.Name("range"), [stop]):
            yield Kind.BOUND, but_with(node, args=[ast.Constant(1), ast.BinOp(stop, ast.Add(), ast.Constant(1))])
            yield Kind.BOUND, but_with(node, args=[ast.Constant(1), stop])


def _called(node: ast.Call) -> str:
    return ast.unparse(node.func).rpartition(".")[2]
