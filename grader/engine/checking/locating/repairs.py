"""What might have been meant in the place of one piece of code, and what kind of slip it would then be."""

import ast
import copy
import difflib
from collections.abc import Iterator
from typing import Any, Literal

from grader.engine.checking.explaining.rules import names_read
from grader.engine.checking.explaining.slips import COUNT
from grader.engine.checking.locating.changes import but_with, changes
from grader.engine.checking.locating.scope import Scope

Kind = Literal[
    "unknown", "stale", "unused", "forgotten", "pair", "alias", "returned", "extra", "branch", "otherwise", "jump",
    "sequence", "order", "quoted", "unquoted", "unformatted", "by label", "listed", "wrapped", "brackets", "axis",
    "other axis", "product", "empty", "by name", "setting", "array", "positions", "ends", "values", "zipped", "crossed",
    "flattened", "nesting", "loops", "generator", "joined", "repeated", "default", "needless", "term", "above", "below",
    "inside", "enclosed", "together", "length", "keep", "reversed", "neighbours", "swapped", "indices", "function",
    "boundary", "comparison", "condition", "logic", "operator", "floats", "reshaped", "entry", "column", "start",
    "slice", "several", "dimension", "single", "bound", "item", "unused factor", "count", "text", "key", "variable",
    "target", "index", "stop", "initial", "flag", "magnitude", "number", "inner", "option", "replaced", "merged",
    "fractional", "upright", "flat", "backwards", "first", "part", "whole", "helper", "square", "root", "transposed",
    "unreduced", "factor",
]  # fmt: skip
"""Where several edits mend a function, the first of these is likeliest to undo what the student did."""
_Repair = tuple[Kind, Any] | tuple[Kind, Any, str]
"""With the new code, as text or as a tree, and perhaps a detail: the piece that it takes away or brings in."""

_MEANT = {
    "empty": ["ones", "zeros"], "zeros": ["ones"], "ones": ["zeros", "eye"], "zeros_like": ["ones_like"],
    "mean": ["sum"], "sum": ["mean"], "var": ["mean"], "median": ["mean"], "abs": ["square"], "sqrt": ["square"],
    "argmin": ["min"], "min": ["argmin", "mean"], "max": ["mean", "argmax"], "extend": ["append"], "append": ["extend"],
    "hstack": ["vstack", "column_stack"], "vstack": ["hstack", "column_stack"], "concatenate": ["column_stack"],
    "add": ["update"], "update": ["add"], "inv": ["pinv"], "multiply": ["dot", "power"], "outer": ["dot"],
    "tril": ["triu"], "triu": ["tril"], "floor": ["ceil"], "ceil": ["floor"], "cumsum": ["cumprod", "sum"],
    "cumprod": ["cumsum"], "repeat": ["tile"], "tile": ["repeat"], "maximum": ["minimum"], "minimum": ["maximum"],
    "sort": ["argsort"], "fit_transform": ["transform"], "transform": ["fit_transform"], "asarray": ["array"],
    "array": ["zeros"], "arange": ["zeros"], "any": ["all"], "all": ["any"],
}  # fmt: skip
_ALONG_AN_AXIS = ("sum", "mean", "std", "var", "min", "max", "argmin", "argmax")
_OFTEN_BY_NAME = ("jac", "args", "axis", "ddof", "size", "replace", "C")
_LAZY = ("zip", "map", "filter", "enumerate")
_OTHER_BOUNDARY = {ast.Lt: ast.LtE, ast.LtE: ast.Lt, ast.Gt: ast.GtE, ast.GtE: ast.Gt}


def repairs_of(node: Any, parent: Any, scope: Scope) -> Iterator[tuple[Kind, str, str]]:
    repairs = [*_of_items(node, scope), *_of_indexing(node, parent, scope), *_of_storing(node, scope)]
    is_called = node is getattr(parent, "func", None)
    if not isinstance(getattr(node, "ctx", None), ast.Store):
        repairs += [*_of_operators(node, parent), *_of_calls(node, scope), *_of_constants(node, parent, scope)]
        repairs += _of_loops(node, parent)
        repairs += [(_kind_of_change(node, parent), code, code) for code in changes(node) if code != "pass"]
        repairs += _of_values(node, parent, scope) if isinstance(node, ast.expr) and not is_called else []
    for kind, code, *detail in repairs:
        yield kind, code if isinstance(code, str) else f"({ast.unparse(code)})", "".join(detail)


def _kind_of_change(node: ast.AST, parent: ast.AST) -> Kind:
    called = getattr(getattr(parent, "func", None), "attr", "") if ast.unparse(node).lstrip("-").isdigit() else ""
    match node:
        case ast.Constant() | ast.UnaryOp() if getattr(parent, "arg", "") == "axis" or called in _ALONG_AN_AXIS:
            return "other axis"
        case ast.Constant(bool()):
            return "flag"
        case ast.Constant():
            return "entry" if isinstance(parent, ast.Subscript) else "number"
        case ast.Attribute() | ast.Name():
            return "function"
        case ast.Compare():
            return "comparison"
        case ast.IfExp() | ast.UnaryOp(ast.Not()):
            return "condition"
        case ast.BoolOp():
            return "logic"
    return "operator"


def _of_items(node: ast.AST, scope: Scope) -> Iterator[_Repair]:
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
        yield from (("swapped", holding([*rest[:to], item, *rest[to:]])) for to in sorted({0, at + 1, len(rest)}))
        if not is_index:
            is_unpacked = len(rest) == 1 and isinstance(getattr(node, "ctx", None), ast.Store)
            yield "item", ast.unparse(rest[0]) if is_unpacked else holding(rest), ast.unparse(item)
        given = tuple(map(ast.unparse, items[at : at + 2]))
        if len(items) > 2 and len(given) == 2 and not is_index:
            yield "neighbours", holding([*items[:at], items[at + 1], item, *items[at + 2 :]]), ", ".join(given)
        if given in scope.pairs or len({*given}.intersection(scope.parameters)) == 2:
            arrays = {each.partition("[")[0] for each in given}
            others = (pair for pair in scope.pairs if arrays.isdisjoint(each.partition("[")[0] for each in pair))
            pairs = (map(ast.Name, pair) for pair in others)
            yield from (("pair", holding([*items[:at], *pair, *items[at + 2 :]])) for pair in pairs)


def _of_indexing(node: Any, parent: Any, scope: Scope) -> Iterator[_Repair]:
    match node:
        case ast.Subscript(_, ast.Constant(str()) | ast.JoinedStr()):
            return
        case ast.Subscript(value, index):
            array, inner = ast.unparse(value), ast.unparse(but_with(node, value=ast.Name("")))[1:-1]
            yield "by label", f"{array.removesuffix('.loc')}.iloc[{inner}]"
            yield "part", array
            if isinstance(value, ast.Subscript):
                yield "indices", ast.Subscript(ast.Subscript(value.value, index), value.slice)
            yield "column", f"{array}[:, {inner}]"
            kept = (each for each in getattr(index, "elts", []) if ast.unparse(each) != ":")
            yield from (("dimension", ast.unparse(ast.Subscript(value, each))) for each in kept)
            yield from (("index", array + other) for other in [*scope.indices, "[0]", "[-1]"])
        case ast.UnaryOp(ast.USub(), ast.Constant()) if isinstance(parent, ast.Subscript):
            yield "entry", "0"
        case ast.Slice(lower, upper, None):
            if ast.unparse(node).startswith("1:") and not isinstance(parent, ast.Tuple):
                yield "start", ast.unparse(ast.Slice(None, upper))
            if upper and lower and ast.unparse(lower) == "1":
                yield "start", ast.unparse(ast.Slice(None, ast.BinOp(upper, ast.Sub(), ast.Constant(1))))
            if bool(lower) != bool(upper):
                yield "several", ast.unparse(lower or upper or node)
            others = [(upper, lower), (None, upper), (lower, None), (ast.Constant(1), upper)]
            yield from (("slice", ast.unparse(ast.Slice(*bounds))) for bounds in others)
    if isinstance(node, ast.expr) and not isinstance(getattr(node, "ctx", None), ast.Store):
        is_read = isinstance(parent, ast.Subscript) and isinstance(parent.ctx, ast.Load)
        if isinstance(node, ast.Name | ast.Constant | ast.BinOp) and is_read and node is parent.slice:
            yield from (("single", code) for code in (f":{ast.unparse(parent.slice)}", f"{ast.unparse(parent.slice)}:"))
        is_bound = isinstance(parent, ast.Slice) or getattr(getattr(parent, "func", None), "id", "") == "range"
        if is_bound or getattr(node, "id", "") in scope.counters:
            yield from (("bound", ast.BinOp(node, sign, ast.Constant(1))) for sign in (ast.Add(), ast.Sub()))


def _of_storing(node: Any, scope: Scope) -> Iterator[_Repair]:
    match node:
        case ast.Assign([target], value) | ast.AugAssign(target, _, value):
            name, code = ast.unparse(target), ast.unparse(value)
            if scope.first_set.get(name, 0) < node.lineno:
                ways = (f"{name} += {code}", f"{name} = {code}", f"{name}.append({code})")
                yield from (("keep", way) for way in ways)
            if isinstance(node, ast.Assign) and isinstance(value, ast.Name):
                yield "reversed", f"{code} = {name}"
                yield "alias", f"{name} = {code}.copy()", code
        case ast.Name(name, ast.Store()):
            yield from (("replaced", name + index) for index in [*scope.indices, "[0]", "[1:]"])
            yield from (("target", other, other) for other in scope.first_set)
        case ast.Break() | ast.Continue() | ast.Pass():
            yield from (("jump", word, ast.unparse(node)) for word in ("continue", "break"))
        case ast.Expr(ast.Call(ast.Name("print"), [value])) | ast.Expr(value):
            yield "returned", f"return {ast.unparse(value)}"


def _of_operators(node: ast.AST, parent: ast.AST) -> Iterator[_Repair]:
    match node:
        case ast.BinOp(left, op, right):
            yield "term", left, ast.unparse(ast.BinOp(ast.Name(""), op, right)).strip()
            yield "term", right, ast.unparse(ast.BinOp(left, op, ast.Name(""))).strip()
            yield "swapped", ast.BinOp(right, op, left)
            if isinstance(op, ast.Add):
                yield "joined", f"__import__('numpy').add({ast.unparse(left)}, {ast.unparse(right)})"
            if isinstance(op, ast.Mult):
                yield "product", ast.BinOp(left, ast.MatMult(), right)
                yield "operator", ast.BinOp(left, ast.Pow(), right)
            if isinstance(left, ast.BinOp):
                yield "brackets", ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
                yield "brackets", ast.BinOp(ast.BinOp(left.left, op, right), left.op, left.right)
            if isinstance(right, ast.BinOp):
                yield "brackets", ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
            if isinstance(left, ast.Call) and left.args:
                yield "enclosed", but_with(left, args=[*left.args[:-1], ast.BinOp(left.args[-1], op, right)])
        case ast.Call(_, [*others, ast.BinOp(left, op, right)]):
            yield "enclosed", ast.BinOp(but_with(node, args=[*others, left]), op, right)
        case ast.Compare(left, [comparison, *_]):
            yield "condition", left
            if other := _OTHER_BOUNDARY.get(type(comparison)):
                yield "boundary", but_with(node, ops=[other(), *node.ops[1:]])
        case ast.List([ast.BinOp() as grouped]):
            yield "listed", grouped
        case ast.List([item]) if not isinstance(item, ast.Starred):
            yield "wrapped", item, ast.unparse(item)
        case ast.Attribute(value, "T"):
            yield "needless", value, ".T"
    if isinstance(node, ast.expr) and node is getattr(parent, "test", None):
        yield "condition", ast.UnaryOp(ast.Not(), node)


def _of_calls(node: ast.AST, scope: Scope) -> Iterator[_Repair]:
    if isinstance(node, ast.Name | ast.Attribute) and not scope.holds_data(node):
        alike = difflib.get_close_matches(ast.unparse(node).rpartition(".")[2], scope.functions, cutoff=0.6)
        yield from (("function", other, other) for other in alike)
    match node:
        case ast.Attribute(_, name):
            yield from (("function", ast.unparse(but_with(node, attr=other)), other) for other in _MEANT.get(name, []))
        case ast.Name("any" | "all" as name):
            yield from (("function", other, other) for other in _MEANT[name])
        case ast.Dict(keys, values) if None not in keys:
            for at in (at for at, value in enumerate(values) if isinstance(value, ast.Constant)):
                rest = ast.Dict(keys[:at] + keys[at + 1 :], values[:at] + values[at + 1 :])
                yield "setting", rest, ast.unparse(ast.Dict(keys[at : at + 1], values[at : at + 1]))[1:-1]
        case ast.Call(function, args, keywords):
            if getattr(function, "attr", "") in _ALONG_AN_AXIS:
                axes = (ast.keyword("axis", ast.Constant(axis)) for axis in (0, 1))
                yield from (("axis", but_with(node, keywords=[*keywords, axis])) for axis in axes)
            if isinstance(function, ast.Attribute) and function.attr in ("max", "min") and len(args) == 2:
                yield "function", but_with(node, func=ast.Name(function.attr)), function.attr
            called = ast.unparse(function).rpartition(".")[2]
            if len(args) > 1:
                yield "together", but_with(node, args=[ast.Tuple(args)]), called
            if isinstance(function, ast.Attribute) and called == "reshape":
                yield "reshaped", ast.Attribute(function.value, "T")
            operands = [*args[:1], *([function.value] if isinstance(function, ast.Attribute) else [])]
            yield from (("needless", each, called) for each in operands if scope.holds_data(each))
            if not args and not keywords:
                yield from (("empty", but_with(node, args=[ast.Name(name)]), name) for name in scope.parameters)
            if called == "mean":
                counts = [*scope.counts, *(f"len({name})" for name in scope.parameters[:3])]
                yield from (("merged", f"(({ast.unparse(operands[0])}) / {count})") for count in counts)
            for one in keywords:
                without = but_with(node, keywords=[each for each in keywords if each is not one])
                yield "option" if scope.holds_data(one) or one.arg == "axis" else "setting", without, ast.unparse(one)
            for name in dict.fromkeys([*_OFTEN_BY_NAME, getattr(args[-1], "id", "C")]) if args else ():
                named = but_with(node, args=args[:-1], keywords=[ast.keyword(name, args[-1]), *keywords])
                if len(args) > 1 or called[:1].isupper():
                    yield "by name", named, ast.unparse(args[-1])
            for name in scope.unused:
                yield "unused", but_with(node, keywords=[*keywords, ast.keyword(name, ast.Name(name))]), name
                yield "unused", but_with(node, args=[*args, ast.Name(name)]), name
            for name in scope.parameters if isinstance(function, ast.Name) and called in scope.helpers else ():
                yield "default", but_with(node, keywords=[*keywords, ast.keyword(name, ast.Name(name))]), name
            match node:
                case ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [items])]):
                    yield "positions", items
                case ast.Call(ast.Name("range"), [ast.Constant(1), stop]):
                    yield "bound", but_with(node, args=[ast.BinOp(stop, ast.Sub(), ast.Constant(1))])
                case ast.Call(ast.Name("range"), [stop]):
                    yield "bound", but_with(node, args=[ast.Constant(1), ast.BinOp(stop, ast.Add(), ast.Constant(1))])
                    yield "bound", but_with(node, args=[ast.Constant(1), stop])


def _of_loops(node: Any, parent: Any) -> Iterator[_Repair]:
    """What a loop or a comprehension runs over, and in what order."""
    if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
        code = ast.unparse(node)
        if not code.startswith("range("):
            yield "values", f"range(len({code}))"
        match node:
            case ast.List([first, last]) | ast.Tuple([first, last]):
                yield from (("ends", f"range({ast.unparse(first)}, {ast.unparse(last)} + {more})") for more in (0, 1))
        yield "zipped", f"zip(*{code})" if isinstance(node, ast.Tuple) else f"enumerate({code})"
    is_lazy = isinstance(node, ast.GeneratorExp) or getattr(getattr(node, "func", None), "id", "") in _LAZY
    if is_lazy and isinstance(parent, ast.Assign | ast.Return):
        yield "generator", f"list({ast.unparse(node)})"
    if isinstance(node, ast.ListComp | ast.GeneratorExp):
        if len(loops := node.generators) == 2:
            both = ast.Call(ast.Name("zip"), [each.iter for each in loops], [])
            paired = ast.comprehension(ast.Tuple([each.target for each in loops]), both, loops[1].ifs, 0)
            yield "crossed", but_with(node, generators=[paired])
            yield "nesting", but_with(node, generators=loops[::-1])
            yield "flattened", ast.ListComp(ast.ListComp(node.elt, loops[1:]), loops[:1])
        outer = copy.deepcopy(node)
        if inner := next((each for each in ast.walk(outer.elt) if hasattr(each, "generators")), None):
            outer.generators, vars(inner)["generators"] = vars(inner)["generators"], outer.generators
            yield "nesting", outer
    match node:
        case ast.BinOp(ast.List([item]), ast.Mult(), count):
            yield "repeated", f"[{ast.unparse(item)} for _ in range({ast.unparse(count)})]"


def _of_constants(node: ast.AST, parent: Any, scope: Scope) -> Iterator[_Repair]:
    match node:
        case ast.Constant(str(text)):
            if text in scope.first_set:
                yield "quoted", text
            if "{" in text:
                yield "unformatted", f"f{text!r}"
            yield from (("text", other) for other in scope.answers)
            # Where a key is made and where it is used, either might be changed. The use is likelier to be the slip.
            if node not in getattr(parent, "keys", []) and not isinstance(getattr(parent, "ctx", None), ast.Store):
                yield from (("key", other, other) for other in scope.texts)
        case ast.Constant(int() | float()) | ast.UnaryOp(ast.USub(), ast.Constant()) if node in scope.bests:
            yield from (("initial", code) for code in ("float('inf')", "float('-inf')"))
        case ast.Constant(float(number)) if 0 < number < 0.01:
            yield from (("magnitude", repr(number * 10**power), f"{number:g}") for power in (-1, 1, -3, -6))


def _of_values(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[_Repair]:
    """Another value, or another form of this one."""
    if isinstance(node, ast.Slice | ast.Tuple | ast.Starred) or isinstance(parent, ast.Expr):
        return
    code = ast.unparse(node) if isinstance(node, ast.Name | ast.Call | ast.Subscript) else f"({ast.unparse(node)})"
    is_variable = code in scope.first_set
    is_number = isinstance(node, ast.Constant) and isinstance(node.value, int | float)
    is_argument = isinstance(parent, ast.keyword | ast.Call)
    is_outermost = isinstance(parent, ast.stmt | ast.Tuple) or (is_argument and "append" in ast.unparse(parent))
    if is_variable or is_number or is_argument or is_outermost:
        yield from (("unused", name, name) for name in scope.unused)
    if is_variable or isinstance(node, ast.Call | ast.Subscript):
        yield from (("unused factor", f"({name} * {code})", name) for name in scope.unused)
    if is_variable or is_number:
        is_stale = scope.counters.get(code, node.lineno) < node.lineno
        kind: Kind = "stale" if is_stale else "variable" if is_variable else "number"
        alike = (name for name in scope.variables_at(node) if (name in scope.lambdas) == (code in scope.lambdas))
        # A loop's counter is often 0 too, and would be a poor thing to suggest in its place.
        zero = ["0"] * (is_variable and code not in scope.lambdas)
        yield from (
            ("forgotten" if name in scope.forgotten and not is_stale else kind, name, name) for name in [*zero, *alike]
        )
    if is_outermost or is_argument:
        parts = (each for each in ast.walk(node) if isinstance(each, ast.BinOp) or ast.unparse(each) in scope.first_set)
        yield from (("inner", each, ast.unparse(each)) for each in parts if each is not node)
    if is_number or code in scope.counts or COUNT.fullmatch(ast.unparse(node)):
        counts = (f"{name}.shape[{axis}]" for name in scope.parameters[:4] for axis in (0, 1))
        yield from (("number" if is_number else "count", count) for count in counts)
    if isinstance(parent, ast.Subscript) and parent.value is node:
        return
    if isinstance(node, ast.Name) and not is_variable and not isinstance(parent, ast.Attribute):
        yield from (("unknown", name, name) for name in [*scope.functions, *scope.variables_at(node)])
        yield "unquoted", repr(code)
    if is_variable:
        yield "transposed", f"{code}.T"
        yield "backwards", f"{code}[::-1]"
        yield from (("whole", code + index) for index in [*scope.indices, "[1:]", "[:, 1:]", "[0]"])
        yield from (("whole", f"{code}[{name}]") for name in scope.unused)
        yield from (("helper", f"{helper}({code})", helper) for helper in scope.helpers if is_argument or is_outermost)
    if is_number and isinstance(parent, ast.Assign):
        yield from (("number", f"{name}[0]") for name in scope.variables_at(node))
    if is_variable and isinstance(parent, ast.Call | ast.BinOp):
        yield "array", f"__import__('numpy').array({code})"
    if is_variable and is_argument:
        yield "length", f"len({code})"
    if isinstance(parent, ast.BinOp | ast.List | ast.Tuple | ast.Call) and not is_number and names_read(node):
        yield "upright", f"{code}[:, None]"
    if isinstance(node, ast.Subscript | ast.Call) and (is_outermost or isinstance(parent, ast.Subscript)):
        yield "first", f"{code}[0]"
    if is_variable or is_outermost:
        yield "flat", f"{code}.ravel()"
    if is_variable or is_outermost or isinstance(node, ast.BinOp | ast.Subscript):
        yield "square", f"({code} ** 2)"
    if is_variable and isinstance(parent, ast.BinOp | ast.Call):
        yield "root", f"({code} ** 0.5)"
    if is_variable or is_outermost:
        yield from (("factor", each) for each in (f"(2 * {code})", f"({code} / 2)")[: 1 + is_outermost])
    if is_outermost or (is_variable and is_argument):
        yield from (("unreduced", f"{code}.{way}") for way in ("mean()", "sum()", "mean(axis=0)", "mean(axis=1)"))
    if is_outermost:
        yield from (("factor", f"({code} / {name})") for name in scope.variables_at(node))
    if is_outermost or code in scope.parameters:
        yield "floats", f"(1.0 * {code})"
    if is_outermost or isinstance(node, ast.BinOp):
        yield "fractional", f"__import__('numpy').int_({code})"
