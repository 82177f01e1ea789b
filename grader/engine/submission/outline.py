"""What a module defines and uses, read from its syntax tree."""

import ast
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from grader.engine.submission.statements import Statement


@dataclass(frozen=True)
class Function:
    name: str
    module: str
    statement: Statement
    """The top-level statement that it is, or is in."""
    parameters: tuple[str, ...]
    required: int
    is_stub: bool
    returned_names: tuple[str, ...]
    """The items of its last `return a, b`, as written."""
    owner: str = ""
    """The outermost class or function that it is in."""

    @property
    def where(self) -> str:
        return self.statement.where

    @property
    def address(self) -> str:
        return f"{self.module}:{self.name}"


def functions_in(module: str, statements: Iterable[Statement]) -> dict[str, Function]:
    """The module's own functions by name, those under `if`, `try` or `with` included. The last definition wins."""
    return {function.name: function for function in definitions_in(module, statements) if not function.owner}


def definitions_in(module: str, statements: Iterable[Statement]) -> list[Function]:
    """Every function, in order: methods, nested functions and those that are defined again too."""
    return [function for each in statements for node in each.nodes for function in _definitions(node, module, each, "")]


def _definitions(node: ast.AST, module: str, statement: Statement, owner: str) -> Iterator[Function]:
    def function(name: str, arguments: ast.arguments, body: list[ast.stmt]) -> Function:
        parameters = tuple(argument.arg for argument in [*arguments.posonlyargs, *arguments.args])
        returns = [each.value for each in body if isinstance(each, ast.Return)]
        items = returns[-1].elts if returns and isinstance(returns[-1], ast.Tuple | ast.List) else []
        required = len(parameters) - len(arguments.defaults)
        is_stub = all(map(_does_nothing, body))
        return Function(name, module, statement, parameters, required, is_stub, tuple(map(ast.unparse, items)), owner)

    if isinstance(node, ast.FunctionDef):
        yield function(node.name, node.args, node.body)
    elif isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda):
        yield from (function(name, node.value.args, [ast.Return(node.value.body)]) for name in bound_names(node))
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            is_scope = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
            yield from _definitions(child, module, statement, owner or (vars(node)["name"] if is_scope else ""))


def _does_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Expr):
        return isinstance(node.value, ast.Constant)
    if isinstance(node, ast.Return | ast.Raise):
        return re.match(r"return( None)?$|raise NotImplemented", ast.unparse(node)) is not None
    return isinstance(node, ast.Pass)


def bound_names(node: ast.AST) -> Iterator[str]:
    """The names that a statement gives a value in its own scope."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.Lambda | ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from bound_names(child)


def imports_in(node: ast.AST) -> set[str]:
    """Dotted names that may be modules: `from a import b` gives a and a.b."""
    return _references(node)[0]


def used_names(node: ast.AST) -> set[str]:
    """The outer names, attributes and modules that code refers to."""
    return _references(node)[1]


def _references(node: ast.AST) -> tuple[set[str], set[str]]:
    """Kept on the node, since walking a notebook's trees again and again takes longer than checking them."""
    if "references" not in vars(node):
        imports: set[str] = set()
        used: set[str] = set()
        local: set[str] = set()
        for child in ast.walk(node):
            if isinstance(child, ast.Name):
                (used if isinstance(child.ctx, ast.Load) else local).add(child.id)
            elif isinstance(child, ast.Attribute):
                used.add(child.attr)
            elif isinstance(child, ast.arg):
                local.add(child.arg)
            elif isinstance(child, ast.Import):
                imports.update(alias.name for alias in child.names)
            elif isinstance(child, ast.ImportFrom):
                imports.update(f"{child.module or ''}.{alias.name}".lstrip(".") for alias in child.names)
                imports.update(filter(None, [child.module]))
                used.update(alias.name for alias in child.names)
        if isinstance(node, ast.FunctionDef):
            used = (used - local).union(*map(used_names, node.args.defaults))
        vars(node)["references"] = imports, used | imports
    return vars(node)["references"]


class NameGraph:
    """Which top-level names, and which methods (as Class.method), lead to which."""

    def __init__(self, nodes: Iterable[ast.stmt]) -> None:
        self._uses: dict[str, set[str]] = {}
        for node in nodes:
            if isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    self._uses.setdefault(alias.asname or alias.name, set()).add(alias.name)
            else:
                used = used_names(node)
                for name in bound_names(node):
                    self._uses.setdefault(name, set()).update(used)
            for method in node.body if isinstance(node, ast.ClassDef) else ():
                if isinstance(method, ast.FunctionDef):
                    name = f"{vars(node)['name']}.{method.name}"
                    self._uses.setdefault(method.name, set()).add(name)
                    self._uses.setdefault(name, set()).update(used_names(method))

    def reach(self, *names: str) -> set[str]:
        reached: set[str] = set()
        pending = list(names)
        while pending:
            new = self._uses.get(pending.pop(), set()) - reached
            reached |= new
            pending += new
        return reached
