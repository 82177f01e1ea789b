"""A one-element array still counts as a number, where NumPy has stopped taking it for one."""

from __future__ import annotations

import ast
import builtins
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .phrases import Note, Phrase

_TAKING_A_LIST = {"array", "asarray", "mat", "matrix", "max", "amax", "min", "amin", "sum", "mean"}


def restore_scalars(note: Note) -> bool:
    """Where NumPy refuses a one-element array as a number, prepare for `rewrite` and return True."""
    try:
        float(np.ones(1))
        return False
    except TypeError:
        pass

    def scalar(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(scalar, value))
        if not (isinstance(value, np.ndarray) and value.size == 1 and value.ndim > 0):
            return value
        note(Phrase.ONE_ELEMENT.say())
        return value.item()

    def evened(items: Any) -> Any:
        has_number = any(isinstance(each, (int, float)) for each in items)
        return type(items)(map(scalar, items)) if has_number else items

    def retrying(operation: Callable[..., Any], *operands: Any) -> Any:
        try:
            return operation(*operands)
        except (TypeError, ValueError):
            return operation(*operands[:-1], scalar(operands[-1]))

    class Operand:
        """What is stored into, or a format."""

        def __init__(self, value: Any) -> None:
            self._value = value

        def __getitem__(self, key: Any) -> Any:
            return self._value[key]

        def __setitem__(self, key: Any, value: Any) -> None:
            retrying(operator.setitem, self._value, key, value)

        def __mod__(self, values: Any) -> Any:
            return retrying(operator.mod, self._value, values)

    vars(builtins).update(__scalar__=scalar, __operand__=Operand, __evened__=evened)
    return True


def rewrite(tree: ast.Module) -> ast.Module:
    """Route `float(a)`, `np.arange(a, b)`, `np.max([0, a])`, `b[i] = a` and `'%f' % a` through those helpers."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call):
            _route_arguments(node)
        elif isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store):
            node.value = _call("__operand__", node.value)
        elif isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mod) and _is_text(node.left):
            node.left = _call("__operand__", node.left)
    return tree


def _route_arguments(node: ast.Call) -> None:
    converts = isinstance(node.func, ast.Name) and node.func.id in ("float", "int") and len(node.args) == 1
    if converts or getattr(node.func, "attr", getattr(node.func, "id", "")) == "arange":
        node.args = [each if isinstance(each, ast.Starred) else _call("__scalar__", each) for each in node.args]
    elif getattr(node.func, "attr", "") in _TAKING_A_LIST and node.args:
        is_written_out = isinstance(node.args[0], (ast.List, ast.Tuple))
        node.args[0] = _call("__evened__", node.args[0]) if is_written_out else node.args[0]


def _is_text(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _call(helper: str, argument: ast.expr) -> ast.expr:
    name = ast.copy_location(ast.Name(helper, ast.Load()), argument)
    return ast.copy_location(ast.Call(name, [argument], []), argument)
