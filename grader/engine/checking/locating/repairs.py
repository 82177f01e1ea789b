"""What might have been meant in the place of one piece of code, and what kind of slip it would then be."""

import ast
import copy
from collections.abc import Iterator
from typing import Any

from grader.engine.checking.explaining.rules import names_read
from grader.engine.checking.explaining.slips import COUNT
from grader.engine.checking.locating.call_repairs import ALONG_AN_AXIS, of_calls, of_items
from grader.engine.checking.locating.changes import but_with, changes
from grader.engine.checking.locating.kinds import Kind, Repair
from grader.engine.checking.locating.scope import Scope

_LAZY = ("zip", "map", "filter", "enumerate")
_OTHER_BOUNDARY = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


def repairs_of(node: Any, parent: Any, scope: Scope) -> Iterator[tuple[Kind, str, str]]:
    repairs = [*of_items(node, scope), *_of_indexing(node, parent, scope), *_of_storing(node, scope)]
    is_called = node is getattr(parent, "func", None)
    if not isinstance(getattr(node, "ctx", None), ast.Store):
        repairs += [*_of_operators(node, parent), *of_calls(node, scope), *_of_constants(node, parent, scope)]
        repairs += _of_loops(node, parent)
        repairs += [(_kind_of_change(node, parent), code, code) for code in changes(node) if code != "pass"]
        repairs += _of_values(node, parent, scope) if isinstance(node, ast.expr) and not is_called else []
    for kind, code, *detail in repairs:
        yield kind, code if isinstance(code, str) else f"({ast.unparse(code)})", "".join(detail)


def _kind_of_change(node: ast.AST, parent: ast.AST) -> Kind:
    called = getattr(getattr(parent, "func", None), "attr", "") if ast.unparse(node).lstrip("-").isdigit() else ""
    match node:
        case ast.Constant() | ast.UnaryOp() if getattr(parent, "arg", "") == "axis" or called in ALONG_AN_AXIS:
            return Kind.OTHER_AXIS
        case ast.Constant(bool()):
            return Kind.FLAG
        case ast.Constant():
            return Kind.ENTRY if isinstance(parent, ast.Subscript) else Kind.NUMBER
        case ast.Attribute() | ast.Name():
            return Kind.FUNCTION
        case ast.Compare():
            return Kind.COMPARISON
        case ast.IfExp() | ast.UnaryOp(ast.Not()):
            return Kind.CONDITION
        case ast.BoolOp():
            return Kind.LOGIC
    return Kind.OPERATOR


def _of_indexing(node: Any, parent: Any, scope: Scope) -> Iterator[Repair]:
    match node:
        case ast.Subscript(_, ast.Constant(str()) | ast.JoinedStr()):
            return
        case ast.Subscript(value, index):
            array, inner = ast.unparse(value), ast.unparse(but_with(node, value=ast.Name("")))[1:-1]
            yield Kind.BY_LABEL, f"{array.removesuffix('.loc')}.iloc[{inner}]"
            yield Kind.PART, array
            for name in scope.counters:
                yield from ((Kind.ONE_INDEX, f"{array}[{both}]") for both in (f"{inner}, {name}", f"{name}, {inner}"))
            if isinstance(value, ast.Subscript):
                yield Kind.INDICES, ast.Subscript(ast.Subscript(value.value, index), value.slice)
            yield Kind.COLUMN, f"{array}[:, {inner}]"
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
            others = [(upper, lower), (None, upper), (lower, None), (ast.Constant(1), upper)]
            others += [(getattr(upper, "operand", None), getattr(lower, "operand", None))]
            yield from ((Kind.SLICE, ast.unparse(ast.Slice(*bounds))) for bounds in others)
    if isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store):
        is_read = isinstance(parent, ast.Subscript) and isinstance(parent.ctx, ast.Load)
        if isinstance(node, ast.Name | ast.Constant | ast.BinOp) and is_read and node is parent.slice:
            yield from (
                (Kind.SINGLE, code) for code in (f":{ast.unparse(parent.slice)}", f"{ast.unparse(parent.slice)}:")
            )
        is_bound = isinstance(parent, ast.Slice) or getattr(getattr(parent, "func", None), "id", "") == "range"
        if is_bound or getattr(node, "id", "") in scope.counters:
            yield from ((Kind.BOUND, ast.BinOp(node, sign, ast.Constant(1))) for sign in (ast.Add(), ast.Sub()))


def _of_storing(node: Any, scope: Scope) -> Iterator[Repair]:
    match node:
        case ast.Assign([target], value) | ast.AugAssign(target, _, value):
            name, code = ast.unparse(target), ast.unparse(value)
            if isinstance(getattr(node, "op", None), ast.BitAnd):
                yield Kind.INTERSECTED, f"{name} |= {code}"
            if scope.first_set.get(name, 0) < node.lineno:
                ways = (f"{name} += {code}", f"{name} = {code}", f"{name}.append({code})")
                yield from ((Kind.KEEP, way) for way in ways)
            if isinstance(node, ast.Assign) and isinstance(value, ast.Name):
                yield Kind.REVERSED, f"{code} = {name}"
                yield Kind.ALIAS, f"{name} = {code}.copy()", code
        case ast.Name(name, ast.Store()):
            yield from ((Kind.REPLACED, name + index) for index in [*scope.indices, "[0]", "[1:]"])
            yield from ((Kind.TARGET, other, other) for other in scope.first_set)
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
        case ast.BinOp(ast.List([item]), ast.Mult(), count):
            yield Kind.REPEATED, f"[{ast.unparse(item)} for _ in range({ast.unparse(count)})]"


def _of_constants(node: ast.AST, parent: Any, scope: Scope) -> Iterator[Repair]:
    match node:
        case ast.Constant(str(text)):
            if text in scope.first_set:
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


def _name_of(node: ast.AST) -> str:
    """Of a variable, or of the function that a call calls."""
    return getattr(getattr(node, "func", node), "id", "")


def _of_values(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Repair]:
    """Another value, or another form of this one."""
    if isinstance(node, ast.Slice | ast.Tuple | ast.Starred) or isinstance(parent, ast.Expr):
        return
    code = ast.unparse(node) if isinstance(node, ast.Name | ast.Call | ast.Subscript) else f"({ast.unparse(node)})"
    is_variable = code in scope.first_set
    is_number = isinstance(node, ast.Constant) and isinstance(node.value, int | float)
    is_argument = isinstance(parent, ast.keyword | ast.Call)
    is_outermost = isinstance(parent, ast.stmt | ast.Tuple) or (is_argument and "append" in ast.unparse(parent))
    if is_variable or is_number or is_argument or is_outermost:
        yield from ((Kind.UNUSED, name, name) for name in scope.unused)
    if is_variable or isinstance(node, ast.Call | ast.Subscript):
        yield from ((Kind.UNUSED_FACTOR, f"({name} * {code})", name) for name in scope.unused)
    if is_variable or is_number:
        is_stale = scope.counters.get(code, node.lineno) < node.lineno
        kind = Kind.STALE if is_stale else Kind.VARIABLE if is_variable else Kind.NUMBER
        alike = (name for name in scope.variables_at(node) if (name in scope.lambdas) == (code in scope.lambdas))
        # A loop's counter is often 0 too, and would be a poor thing to suggest in its place.
        zero = ["0"] * (is_variable and code not in scope.lambdas)
        yield from (
            (Kind.FORGOTTEN if name in scope.forgotten and not is_stale else kind, name, name)
            for name in [*zero, *alike]
        )
    if is_outermost or is_argument:
        named = (*scope.first_set, *scope.functions)
        parts = (each for each in ast.walk(node) if isinstance(each, ast.BinOp) or _name_of(each) in named)
        yield from ((Kind.INNER, each, ast.unparse(each)) for each in parts if each is not node)
    if is_number or code in scope.counts or COUNT.fullmatch(ast.unparse(node)):
        counts = (f"{name}.shape[{axis}]" for name in scope.parameters[:4] for axis in (0, 1))
        yield from ((Kind.NUMBER if is_number else Kind.COUNT, count) for count in counts)
    if isinstance(parent, ast.Subscript) and parent.value is node:
        return
    if isinstance(node, ast.Name) and not is_variable and not isinstance(parent, ast.Attribute):
        yield from ((Kind.UNKNOWN, name, name) for name in [*scope.functions, *scope.variables_at(node)])
        yield Kind.UNQUOTED, repr(code)
    if is_variable:
        yield Kind.TRANSPOSED, f"{code}.T"
        yield Kind.BACKWARDS, f"{code}[::-1]"
        yield from ((Kind.WHOLE, code + index) for index in [*scope.indices, "[1:]", "[:, 1:]", "[0]"])
        yield from ((Kind.WHOLE, f"{code}[{name}]") for name in scope.unused)
        yield from (
            (Kind.HELPER, f"{helper}({code})", helper) for helper in scope.helpers if is_argument or is_outermost
        )
    if is_number and isinstance(parent, ast.List | ast.Tuple):
        yield from ((Kind.SCALAR, f"__import__('numpy').full(len({name}), {code})") for name in scope.parameters[:1])
    if is_number and isinstance(parent, ast.Assign):
        yield from ((Kind.NUMBER, f"{name}[0]") for name in scope.variables_at(node))
    if is_variable and isinstance(parent, ast.Call | ast.BinOp):
        yield Kind.ARRAY, f"__import__('numpy').array({code})"
    if is_variable and is_argument:
        yield Kind.LENGTH, f"len({code})"
    if isinstance(parent, ast.BinOp | ast.List | ast.Tuple | ast.Call) and not is_number and names_read(node):
        yield Kind.UPRIGHT, f"{code}[:, None]"
    if isinstance(node, ast.Subscript | ast.Call) and (is_outermost or isinstance(parent, ast.Subscript)):
        yield Kind.FIRST, f"{code}[0]"
    if is_variable or is_outermost:
        yield Kind.FLAT, f"{code}.ravel()"
    if is_variable or is_outermost or isinstance(node, ast.BinOp | ast.Subscript):
        yield Kind.SQUARE, f"({code} ** 2)"
    if is_variable and isinstance(parent, ast.BinOp | ast.Call):
        yield Kind.ROOT, f"({code} ** 0.5)"
    if is_variable or is_outermost:
        yield from ((Kind.FACTOR, each) for each in (f"(2 * {code})", f"({code} / 2)")[: 1 + is_outermost])
    if is_outermost or (is_variable and is_argument):
        yield from ((Kind.UNREDUCED, f"{code}.{way}") for way in ("mean()", "sum()", "mean(axis=0)", "mean(axis=1)"))
    if is_outermost:
        yield from ((Kind.FACTOR, f"({code} / {name})") for name in scope.variables_at(node))
    if is_outermost or code in scope.parameters:
        yield Kind.FLOATS, f"(1.0 * {code})"
    if is_outermost or isinstance(node, ast.BinOp):
        yield Kind.FRACTIONAL, f"__import__('numpy').int_({code})"
