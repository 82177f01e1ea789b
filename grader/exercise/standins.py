"""The source of a correct function that a worker can put in the place of a student's."""

import ast
import inspect
from functools import cache
from typing import Any

from grader.engine.checking.role import Binding
from grader.engine.submission.outline import NameGraph
from grader.exercise import oracle

_HELPERS = """\
from __future__ import annotations
def flat(value): return np.asarray(value, float).ravel()
def grid(value): return None if value is None else np.atleast_2d(np.asarray(value, float))
def one(value): return np.asarray(value).item()
def ones(value): return np.insert(np.asarray(value, float).reshape(len(value), -1), 0, 1, axis=1)
"""
# How each argument is read, so that a column or a DataFrame does as well as a plain array.
READERS = {
    **dict.fromkeys(["theta", "x", "y", "y_val", "y_test", "y_true", "lambdas"], "flat"),
    **dict.fromkeys(["X", "X_val", "X_test", "like", "predictions", "y_observed"], "grid"),
    **dict.fromkeys(["lam", "degree", "penalized"], "one"),
}


def stand_ins_for(binding: Binding) -> list[dict[str, Any]]:
    if hasattr(binding, "stand_ins"):  # an adapter knows its own calling convention
        return binding.stand_ins()
    parameters = inspect.signature(binding.role.answers[0]).parameters.values()
    arguments = [
        f"{READERS[each.name]}({f'given[{at}]' if each.default is each.empty else f'given.get({at}, {each.default})'})"
        for at, each in enumerate(parameters)
    ]
    return [
        {"name": binding.name, "source": source(binding.role.name, arguments), "parameters": binding.role.parameters}
    ]


def source(role: str, arguments: list[str], result: str = "{}") -> str:
    """`arguments` and `result` are code. The stand-in's arguments are in `given`, by position and by name."""
    call = f"{role}({', '.join(arguments)})"
    return f"{_HELPERS}{_oracle_source(role)}\ndef stand_in(given): return {result.format(call)}\n"


@cache
def _oracle_source(role: str) -> str:
    """Only what this one answer needs, so that a worker is told no other."""
    functions = [node for node in ast.parse(inspect.getsource(oracle)).body if isinstance(node, ast.FunctionDef)]
    needed = {role, *NameGraph(functions).reach(role)}
    return "\n".join(ast.unparse(function) for function in functions if function.name in needed)
