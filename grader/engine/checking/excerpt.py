"""The part of an exercise's source that one right answer needs, so that a worker is told no other."""

import ast
import copy
import importlib.util
import inspect
import re
import sys
import types
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from typing import Any

from grader.engine.submission.outline import bound_names, used_names


@cache
def excerpt_of(function: Callable[..., Any]) -> tuple[str, dict[str, str]]:
    """The function's address, and each module's share of the source, after those that it imports."""
    if function.__qualname__ != function.__name__ or not function.__name__.isidentifier():
        raise ValueError(f"{function.__qualname__} must be defined with `def`, at the top of its file")
    wanted: dict[str, set[str]] = defaultdict(set)
    order: dict[str, None] = {}

    def visit(module: str, names: set[str]) -> None:
        if names <= wanted[module]:
            return
        wanted[module] |= names
        while more := {name for node in _kept(module, wanted[module]) for name in _needs(node)} - wanted[module]:
            wanted[module] |= more
        for node in _kept(module, wanted[module]):
            if isinstance(node, ast.ImportFrom) and node.level:
                source = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), sys.modules[module].__package__
                )
                for alias in node.names:
                    imported = getattr(sys.modules[source], alias.name)
                    if isinstance(imported, types.ModuleType):
                        visit(imported.__name__, wanted[module])
                    else:
                        visit(source, {alias.name})
            elif (
                isinstance(node, ast.Import | ast.ImportFrom) and ast.unparse(node).split()[1].split(".")[0] == "grader"
            ):
                raise ValueError(f"{function.__name__} uses `{ast.unparse(node)}`, which a worker does not have")
        order[module] = None

    visit(function.__module__, {function.__name__})
    if any("__file__" in names for names in wanted.values()):
        raise ValueError(f"{function.__name__} uses __file__, but a worker has none of the exercise's files")
    sources = {module: "\n".join(map(ast.unparse, _kept(module, wanted[module]))) for module in order}
    return f"{function.__module__}:{function.__name__}", sources


def _kept(module: str, names: set[str]) -> list[ast.stmt]:
    kept = [copy.copy(node) for node in _statements(module) if names & _changes(node)]
    for node in kept:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [alias for alias in node.names if names & set(bound_names(alias))]
    return kept


def _needs(node: ast.stmt) -> set[str]:
    return set() if isinstance(node, ast.Import | ast.ImportFrom) else used_names(node)


def _changes(node: ast.stmt) -> set[str]:
    """The names that a statement binds, or whose values it fills in, as `table[key] = 1` and `table.update()` do."""
    names = set(bound_names(node))
    for child in ast.walk(node) if not isinstance(node, ast.FunctionDef | ast.ClassDef) else ():
        is_stored = isinstance(getattr(child, "ctx", None), ast.Store)
        if is_stored or (isinstance(child, ast.Expr) and isinstance(child.value, ast.Call)):
            names.update(re.findall(r"^(\w+)[.\[]", ast.unparse(child)))
    return names


@cache
def _statements(module: str) -> list[ast.stmt]:
    """Without annotations and `@question`, which lead to the grader."""
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
            calls = {each: ast.unparse(getattr(each, "func", each)) for each in node.decorator_list}
            node.decorator_list = [each for each, name in calls.items() if name.rpartition(".")[2] != "question"]
    return tree.body
