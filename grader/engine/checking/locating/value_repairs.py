"""What might have been meant in the place of a value: another one, another form of it, or one more step."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from grader.engine.checking.explaining.rules import names_read
from grader.engine.checking.explaining.slips import COUNT
from grader.engine.checking.locating.kinds import Kind, Repair
from grader.engine.checking.locating.scope import Scope

_NUMPY = "__import__('numpy')"


class _Value(NamedTuple):
    node: ast.expr
    parent: ast.AST
    code: str
    """In brackets, where it would need them beside an operator."""
    is_variable: bool
    is_number: bool
    is_argument: bool
    is_outermost: bool
    """Whether it is stored, returned or appended as it is."""


def of_values(node: ast.expr, parent: ast.AST, scope: Scope) -> Iterator[Repair]:
    if isinstance(node, ast.Slice | ast.Tuple | ast.Starred) or isinstance(parent, ast.Expr):
        return
    code = ast.unparse(node) if isinstance(node, ast.Name | ast.Call | ast.Subscript) else f"({ast.unparse(node)})"
    is_number = isinstance(node, ast.Constant) and isinstance(node.value, int | float)
    is_argument = isinstance(parent, ast.keyword | ast.Call)
    is_outermost = isinstance(parent, ast.stmt | ast.Tuple) or (is_argument and "append" in ast.unparse(parent))
    value = _Value(node, parent, code, code in scope.first_set, is_number, is_argument, is_outermost)
    yield from _other_values(value, scope)
    yield from _other_names(value, scope)
    if not (isinstance(parent, ast.Subscript) and parent.value is node):
        yield from _other_forms(value, scope)
        yield from _further_steps(value, scope)


def _name_of(node: ast.AST) -> str:
    """Of a variable, or of the function that a call calls."""
    return getattr(getattr(node, "func", node), "id", "")


def _other_values(value: _Value, scope: Scope) -> Iterator[Repair]:
    node, parent, code, is_variable, is_number, is_argument, is_outermost = value
    if is_variable or is_number or is_argument or is_outermost:
        yield from ((Kind.UNUSED, name, name) for name in scope.unused)
    if is_variable or isinstance(node, ast.Call | ast.Subscript):
        yield from ((Kind.UNUSED_FACTOR, f"({name} * {code})", name) for name in scope.unused)
    if is_variable or is_number:
        is_stale = scope.is_stale(code, node.lineno)
        kind = Kind.STALE if is_stale else Kind.VARIABLE if is_variable else Kind.NUMBER
        alike = (name for name in scope.variables_at(node) if (name in scope.lambdas) == (code in scope.lambdas))
        # A loop's counter is often 0 too, and would be a poor thing to suggest in its place.
        numbers = ["0", "1"][: 1 + (code in scope.counters)] if is_variable and code not in scope.lambdas else []
        for name in [*numbers, *alike]:
            yield Kind.FORGOTTEN if name in scope.forgotten and not is_stale else kind, name, name
    if is_argument and isinstance(node, ast.BinOp):
        yield from ((Kind.VARIABLE, name, name) for name in scope.variables_at(node))
    if is_outermost or is_argument:
        named = (*scope.first_set, *scope.functions)
        parts = (each for each in ast.walk(node) if isinstance(each, ast.BinOp) or _name_of(each) in named)
        for part in (each for each in parts if each is not node):
            piece = rf"(?<![\w.]){re.escape(ast.unparse(part))}(?!\w)"
            yield Kind.INNER, part, re.sub(piece, "___", ast.unparse(node), count=1)
    if is_number or code in scope.counts or COUNT.fullmatch(ast.unparse(node)):
        counts = (f"{name}.shape[{axis}]" for name in scope.parameters[:4] for axis in (0, 1))
        yield from ((Kind.NUMBER if is_number else Kind.COUNT, count) for count in counts)
    if is_number and isinstance(parent, ast.Assign):
        yield from ((Kind.NUMBER, f"{name}[0]") for name in scope.variables_at(node))
    if isinstance(node, ast.Subscript) and (array := ast.unparse(node.value)) in scope.parameters:
        alike = (name for name in scope.parameters if name != array and name[0] == array[0])
        yield from ((Kind.SPLIT, name + index) for name in alike for index in scope.indices)


def _other_names(value: _Value, scope: Scope) -> Iterator[Repair]:
    if isinstance(value.node, ast.Name) and not value.is_variable and not isinstance(value.parent, ast.Attribute):
        yield from ((Kind.UNKNOWN, name, name) for name in [*scope.functions, *scope.variables_at(value.node)])
        yield Kind.UNQUOTED, repr(value.code)
        if value.code in scope.unset:
            yield from ((Kind.OUTSIDE, name) for name in scope.parameters)
        if value.code == "i":  # unlike `l` or `O`, it is as often a loop's variable, so only an edit can tell
            yield Kind.LETTER, "1"
        if value.code == "int":
            yield Kind.INTEGERS, "float"


def _other_forms(value: _Value, scope: Scope) -> Iterator[Repair]:
    """A part of it, or the same numbers in another shape, order or type."""
    node, parent, code, is_variable, is_number, is_argument, is_outermost = value
    if is_variable:
        yield Kind.TRANSPOSED, f"{code}.T"
        yield Kind.BACKWARDS, f"{code}[::-1]"
        indices = [*scope.indices, "[1:]", "[:, 1:]", "[0]", *(f"[{each}]" for each in [*scope.unused, *scope.keys])]
        yield from ((Kind.WHOLE, code + index) for index in indices)
    if is_number and isinstance(parent, ast.List | ast.Tuple):
        yield from ((Kind.SCALAR, f"{_NUMPY}.full(len({name}), {code})") for name in scope.parameters[:1])
    if is_variable and isinstance(parent, ast.Call | ast.BinOp):
        yield Kind.ARRAY, f"{_NUMPY}.array({code})"
    if isinstance(parent, ast.BinOp | ast.List | ast.Tuple | ast.Call) and not is_number and names_read(node):
        yield Kind.UPRIGHT, f"{code}[:, None]"
    if isinstance(getattr(parent, "op", None), ast.Add) and isinstance(node, ast.Name | ast.Subscript | ast.Call):
        yield Kind.UNLISTED, f"[{code}]"
    if isinstance(node, ast.Subscript | ast.Call) and (is_outermost or isinstance(parent, ast.Subscript)):
        yield Kind.FIRST, f"{code}[0]"
    if is_variable or is_outermost:
        yield Kind.FLAT, f"{code}.ravel()"
    if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Subscript):
        yield Kind.STORED_COLUMN, f"{_NUMPY}.ravel({code})"
    if is_outermost or code in scope.parameters:
        yield Kind.FLOATS, f"(1.0 * {code})"
    if is_number and is_argument:
        yield Kind.INTEGER_FILL, f"float({code})"
    if is_outermost or isinstance(node, ast.BinOp):
        yield Kind.FRACTIONAL, f"{_NUMPY}.int_({code})"


def _further_steps(value: _Value, scope: Scope) -> Iterator[Repair]:
    node, parent, code, is_variable, _, is_argument, is_outermost = value
    if is_variable and (is_argument or is_outermost):
        yield from ((Kind.HELPER, f"{helper}({code})", helper) for helper in scope.helpers)
    if is_variable and is_argument:
        yield Kind.LENGTH, f"len({code})"
    if is_variable or is_outermost or isinstance(node, ast.BinOp | ast.Subscript):
        yield Kind.SQUARE, f"({code} ** 2)"
    if is_variable and is_outermost:
        yield from ((Kind.POWER, f"({code} ** {name})", name) for name in scope.counters)
    if is_variable and isinstance(parent, ast.BinOp | ast.Call):
        yield Kind.ROOT, f"({code} ** 0.5)"
    if is_outermost or (is_variable and is_argument):
        yield from ((Kind.UNREDUCED, f"{code}.{way}") for way in ("mean()", "sum()", "mean(axis=0)", "mean(axis=1)"))
    if is_variable or is_outermost:
        yield Kind.FACTOR, f"(2 * {code})"
    if is_outermost:
        yield from ((Kind.FACTOR, f"({code} / {divisor})") for divisor in [2, *scope.variables_at(node)])
