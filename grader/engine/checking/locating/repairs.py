"""What might have been meant in the place of one piece of code, and what kind of slip it would then be."""

import ast
import copy
import re
from collections.abc import Iterator
from typing import Any

from grader.engine.checking.explaining.slips import VIEW
from grader.engine.checking.locating.call_repairs import ALONG_AN_AXIS, of_calls, of_items
from grader.engine.checking.locating.changes import but_with, changes
from grader.engine.checking.locating.kinds import Kind, Repair
from grader.engine.checking.locating.scope import Scope
from grader.engine.checking.locating.value_repairs import of_values

_LAZY = ("zip", "map", "filter", "enumerate")
_ARITHMETIC = (ast.Add, ast.Sub, ast.Mult, ast.Div)
_OTHER_BOUNDARY = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


def repairs_of(node: Any, parent: Any, scope: Scope) -> Iterator[tuple[Kind, str, str]]:
    repairs = [*of_items(node, scope), *_of_indexing(node, parent, scope), *_of_storing(node, scope)]
    is_called = node is getattr(parent, "func", None)
    if not isinstance(getattr(node, "ctx", None), ast.Store):
        repairs += [*_of_operators(node, parent), *of_calls(node, scope), *_of_constants(node, parent, scope)]
        repairs += _of_loops(node, parent)
        repairs += [(_kind_of_change(node, parent), code, code) for code in changes(node) if code != "pass"]
        repairs += of_values(node, parent, scope) if isinstance(node, ast.expr) and not is_called else []
    for kind, code, *detail in repairs:
        yield kind, code if isinstance(code, str) else f"({ast.unparse(code)})", "".join(detail)


def _kind_of_change(node: ast.AST, parent: ast.AST) -> Kind:
    called = getattr(getattr(parent, "func", None), "attr", "") if ast.unparse(node).lstrip("-").isdigit() else ""
    match node:
        case ast.Constant() | ast.UnaryOp() if getattr(parent, "arg", "") == "axis" or called in ALONG_AN_AXIS:
            return Kind.OTHER_AXIS
        case ast.Constant(bool()):
            return Kind.FLAG
        case ast.Constant() if getattr(getattr(parent, "value", None), "attr", "") == "shape":
            return Kind.COUNT
        case ast.Constant():
            return Kind.ENTRY if _is_index(node, parent) else Kind.NUMBER
        case ast.Attribute() | ast.Name():
            return Kind.FUNCTION
        case ast.Compare():
            return Kind.COMPARISON
        case ast.IfExp():
            return Kind.UNCONDITIONAL
        case ast.UnaryOp(ast.Not()):
            return Kind.CONDITION
        case ast.BoolOp():
            return Kind.LOGIC
    return Kind.OPERATOR


def _is_index(node: ast.AST, parent: ast.AST) -> bool:
    """Alone in square brackets, or beside a slice."""
    beside = getattr(parent, "elts", [])
    return node is getattr(parent, "slice", None) or any(isinstance(each, ast.Slice) for each in beside)


def _of_indexing(node: Any, parent: Any, scope: Scope) -> Iterator[Repair]:
    match node:
        case ast.Subscript(_, ast.Constant(str()) | ast.JoinedStr()):
            return
        case ast.Subscript(value, index):
            array, inner = ast.unparse(value), ast.unparse(but_with(node, value=ast.Name("")))[1:-1]
            yield Kind.BY_LABEL, f"{array.removesuffix('.loc')}.iloc[{inner}]"
            yield Kind.PART, array
            if inner in scope.counters and isinstance(node.ctx, ast.Load):
                yield Kind.LOOKED_UP, inner
            for name in scope.counters:
                yield from ((Kind.ONE_INDEX, f"{array}[{both}]") for both in (f"{inner}, {name}", f"{name}, {inner}"))
            if isinstance(value, ast.Subscript):
                yield Kind.INDICES, ast.Subscript(ast.Subscript(value.value, index), value.slice)
            yield Kind.COLUMN, f"{array}[:, {inner}]"
            if isinstance(index, ast.Constant) and isinstance(node.ctx, ast.Load):
                yield Kind.EACH, f"[*zip(*{array})][{inner}]", array
            kept = (each for each in getattr(index, "elts", []) if ast.unparse(each) != ":")
            yield from ((Kind.DIMENSION, ast.unparse(ast.Subscript(value, each))) for each in kept)
            yield from ((Kind.INDEX, array + other) for other in [*scope.indices, "[0]", "[-1]"])
        case ast.UnaryOp(ast.USub(), ast.Constant()) if isinstance(parent, ast.Subscript):
            yield Kind.ENTRY, "0"
        case ast.Slice(lower, upper, None):
            if ast.unparse(node).startswith("1:") and not isinstance(parent, ast.Tuple):
                yield Kind.START, ast.unparse(ast.Slice(None, upper))
            if upper and lower and ast.unparse(lower) == "1":
                yield Kind.START, ast.unparse(ast.Slice(None, ast.BinOp(upper, ast.Sub(), ast.Constant(1))))
            if upper and isinstance(parent, ast.Subscript):
                yield Kind.COMMA, f"{ast.unparse(lower) if lower else ':'}, {ast.unparse(upper)}"
            if bool(lower) != bool(upper):
                yield Kind.SEVERAL, ast.unparse(lower or upper or node)
            others = [(upper, lower), (None, upper), (lower, None), (ast.Constant(1), upper), (ast.Constant(1), None)]
            others += [(getattr(upper, "operand", None), getattr(lower, "operand", None))]
            others += [(None, ast.BinOp(lower, ast.Add(), ast.Constant(1)))] if lower and not upper else []
            yield from ((Kind.SLICE, ast.unparse(ast.Slice(*bounds))) for bounds in others)
    if isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store):
        is_read = isinstance(getattr(parent, "ctx", None), ast.Load)
        if isinstance(node, ast.Name | ast.Constant | ast.BinOp) and _is_index(node, parent) and is_read:
            slices = (form.format(ast.unparse(node)) for form in (":{}", "{}:"))
            # From a loop's counter onwards passes only because later rounds store over the rest.
            unlikely = ["0:", *(f"{name}:" for name in scope.counters)]
            yield from ((Kind.SINGLE, code) for code in slices if code not in unlikely)
        is_bound = isinstance(parent, ast.Slice) or getattr(getattr(parent, "func", None), "id", "") == "range"
        if is_bound or (_is_count(node, scope) and not _is_count(parent, scope)):
            yield from ((Kind.BOUND, ast.BinOp(node, sign, ast.Constant(1))) for sign in (ast.Add(), ast.Sub()))


def _is_count(node: ast.AST, scope: Scope) -> bool:
    """A loop's variable, perhaps with a number added or taken away."""
    match node:
        case ast.Name(name) | ast.BinOp(ast.Name(name), ast.Add() | ast.Sub(), ast.Constant()):
            return name in scope.counters
    return False


def _of_storing(node: Any, scope: Scope) -> Iterator[Repair]:
    match node:
        case ast.Assign([target], value) | ast.AugAssign(target, _, value):
            name, code = ast.unparse(target), ast.unparse(value)
            if isinstance(getattr(node, "op", None), ast.BitAnd):
                yield Kind.INTERSECTED, f"{name} |= {code}"
            if scope.first_set.get(name, 0) < node.lineno:
                ways = [
                    f"{name} += {code}" if isinstance(node, ast.Assign) else f"{name} = {code}",
                    f"{name}.append({code})",
                ]
                yield from ((Kind.KEEP, way) for way in ways)
            if isinstance(node, ast.Assign) and isinstance(value, ast.Name | ast.Subscript):
                yield Kind.REVERSED, f"{code} = {name}"
            if isinstance(node, ast.Assign) and (view := VIEW.fullmatch(code)):
                yield Kind.ALIAS, f"{name} = {code}.copy()", view[1] or view[2]
        case ast.Name(name, ast.Store()):
            yield from ((Kind.REPLACED, name + index) for index in [*scope.indices, "[0]", "[1:]"])
            yield from ((Kind.TARGET, other, other) for other in [*scope.first_set, *scope.unset])
            others = (each for each in scope.returned if each != name)
            yield from ((Kind.TARGET, other + index, other) for other in others for index in scope.indices)
        case ast.Break() | ast.Continue() | ast.Pass():
            yield from ((Kind.JUMP, word, ast.unparse(node)) for word in ("continue", "break"))
        case ast.Expr(ast.Call(ast.Name("print"), [value])) | ast.Expr(value):
            yield Kind.RETURNED, f"return {ast.unparse(value)}"


def _of_operators(node: ast.AST, parent: ast.AST) -> Iterator[Repair]:
    match node:
        case ast.BinOp(left, op, right):
            yield Kind.TERM, left, ast.unparse(ast.BinOp(ast.Name(""), op, right)).strip()
            yield Kind.TERM, right, ast.unparse(ast.BinOp(left, op, ast.Name(""))).strip()
            yield Kind.SWAPPED, ast.BinOp(right, op, left)
            if type(op) in _ARITHMETIC:
                yield from ((Kind.OPERATOR, ast.BinOp(left, other(), right)) for other in _ARITHMETIC)
            if isinstance(op, ast.Add):
                yield Kind.JOINED, f"__import__('numpy').add({ast.unparse(left)}, {ast.unparse(right)})"
            if isinstance(op, ast.Mult):
                yield Kind.PRODUCT, ast.BinOp(left, ast.MatMult(), right)
                yield Kind.OPERATOR, ast.BinOp(left, ast.Pow(), right)
            if isinstance(left, ast.BinOp):
                yield Kind.BRACKETS, ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
                yield Kind.BRACKETS, ast.BinOp(ast.BinOp(left.left, op, right), left.op, left.right)
                if isinstance(op, ast.Add):
                    yield Kind.OPERATOR, ast.BinOp(left.left, left.op, ast.BinOp(left.right, ast.Mult(), right))
            if isinstance(right, ast.BinOp):
                yield Kind.BRACKETS, ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
            if isinstance(left, ast.Call) and left.args:
                yield Kind.ENCLOSED, but_with(left, args=[*left.args[:-1], ast.BinOp(left.args[-1], op, right)])
        case ast.Call(_, [*others, ast.BinOp(left, op, right)]):
            yield Kind.ENCLOSED, ast.BinOp(but_with(node, args=[*others, left]), op, right)
        case ast.Call(_, [*others, ast.Compare(left) as whole]):
            yield Kind.ENCLOSED, but_with(whole, left=but_with(node, args=[*others, left]))
        case ast.Tuple([item]):
            yield Kind.STRAY_COMMA, item
        case ast.Compare(left, [comparison, *_]):
            yield Kind.CONDITION, left
            if other := _OTHER_BOUNDARY.get(type(comparison)):
                yield Kind.BOUNDARY, but_with(node, ops=[other(), *node.ops[1:]])
        case ast.List([ast.BinOp() as grouped]):
            yield Kind.LISTED, grouped
        case ast.List([item]) if not isinstance(item, ast.Starred):
            yield Kind.WRAPPED, item, ast.unparse(item)
        case ast.Attribute(value, "T"):
            yield Kind.NEEDLESS, value, ".T"
    if isinstance(node, ast.expr) and node is getattr(parent, "test", None):
        yield Kind.CONDITION, ast.UnaryOp(ast.Not(), node)


def _of_loops(node: Any, parent: Any) -> Iterator[Repair]:
    """What a loop or a comprehension runs over, and in what order."""
    if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
        code = ast.unparse(node)
        if not code.startswith("range("):
            yield Kind.VALUES, f"range(len({code}))"
        match node:
            case ast.List([first, last]) | ast.Tuple([first, last]):
                yield from (
                    (Kind.ENDS, f"range({ast.unparse(first)}, {ast.unparse(last)} + {more})") for more in (0, 1)
                )
        yield Kind.ZIPPED, f"zip(*{code})" if isinstance(node, ast.Tuple) else f"enumerate({code})"
    is_lazy = isinstance(node, ast.GeneratorExp) or getattr(getattr(node, "func", None), "id", "") in _LAZY
    if is_lazy and isinstance(parent, ast.Assign | ast.Return):
        yield Kind.GENERATOR, f"list({ast.unparse(node)})"
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        if len(loops := node.generators) == 2:
            both = ast.Call(ast.Name("zip"), [each.iter for each in loops], [])
            paired = ast.comprehension(ast.Tuple([each.target for each in loops]), both, loops[1].ifs, 0)
            yield Kind.CROSSED, but_with(node, generators=[paired])
            yield Kind.NESTING, but_with(node, generators=loops[::-1])
            yield Kind.FLATTENED, ast.ListComp(ast.ListComp(node.elt, loops[1:]), loops[:1])
        outer = copy.deepcopy(node)
        if inner := next((each for each in ast.walk(outer.elt) if hasattr(each, "generators")), None):
            outer.generators, vars(inner)["generators"] = vars(inner)["generators"], outer.generators
            yield Kind.NESTING, outer
    match node:
        case ast.SetComp(item, loops):
            yield Kind.SET, ast.ListComp(item, loops)
        case ast.Set(items):
            yield Kind.SET, ast.List(items)
        case ast.ListComp(_, [loop]) | ast.GeneratorExp(_, [loop]) if loop.ifs:
            unfiltered = but_with(node, generators=[but_with(loop, ifs=[])])
            yield from ((Kind.FILTERED, but_with(unfiltered, elt=item)) for item in (node.elt, loop.ifs[0]))
        case ast.BinOp(ast.List([item]), ast.Mult(), count):
            yield Kind.REPEATED, f"[{ast.unparse(item)} for _ in range({ast.unparse(count)})]"


def _of_constants(node: ast.AST, parent: Any, scope: Scope) -> Iterator[Repair]:
    match node:
        case ast.Constant(str(text)):
            if text in (*scope.first_set, *scope.functions) or re.fullmatch(r"-?[\d.]+(e-?\d+)?|True|False|None", text):
                yield Kind.QUOTED, text
            if "{" in text:
                yield Kind.UNFORMATTED, f"f{text!r}"
            yield from ((Kind.TEXT, other) for other in scope.answers)
            # Where a key is made and where it is used, either might be changed. The use is likelier to be the slip.
            if node not in getattr(parent, "keys", []) and not isinstance(getattr(parent, "ctx", None), ast.Store):
                yield from ((Kind.KEY, other, other) for other in scope.texts)
        case ast.Constant(int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant()) if node in scope.bests:
            yield from ((Kind.INITIAL, code) for code in ("float('inf')", "float('-inf')"))
        case ast.Constant(float(number)) if 0 < number < 0.01:
            yield from ((Kind.MAGNITUDE, repr(number * 10**power), f"{number:g}") for power in (-1, 1, -3, -6))
