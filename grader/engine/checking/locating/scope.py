"""What a function has to hand, from which an edit can take its replacement."""

import ast
import builtins
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from grader.engine.checking.explaining.rules import names_read, values_given
from grader.engine.checking.explaining.slips import COUNT
from grader.engine.checking.locating.changes import but_with


class Scope(NamedTuple):
    parameters: list[str]
    unused: list[str]
    """The parameters that it never reads."""
    forgotten: set[str]
    """The variables that it sets, and never reads."""
    returned: list[str]
    """The variables that it returns."""
    unset: list[str]
    """The names that it reads as values, and never sets."""
    first_set: dict[str, int]
    """The line of each variable."""
    counters: dict[str, list[range]]
    """Each loop's variables, with the lines of the loops that have them."""
    indices: list[str]
    pairs: list[tuple[str, str]]
    """Parameters that stand side by side, and arguments that do and are picked with the same index."""
    counts: list[str]
    """The variables that hold a length."""
    lambdas: list[str]
    """The variables that hold a function."""
    bests: list[ast.expr]
    """The values given to variables that it goes on to compare."""
    answers: list[str]
    """Where it should return text, that and its own texts."""
    texts: list[str]
    helpers: list[str]
    """The functions that it calls by a plain name."""
    functions: Sequence[str]
    """The answers to other questions that it may use, and what its file imports."""

    @classmethod
    def of(cls, function: Any, expected_texts: Sequence[str], functions: Sequence[str]) -> "Scope":
        nodes, parameters = list(ast.walk(function)), [each.arg for each in function.args.args]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        stored = [node for node in names if isinstance(node.ctx, ast.Store)]
        read = {node.id for node in names if node not in stored}
        lines = {node.id: node.lineno for node in sorted(stored, key=lambda node: -node.lineno)}
        loops: list[Any] = [node for node in nodes if isinstance(node, ast.For | ast.comprehension)]
        counters: dict[str, list[range]] = {}
        for loop in loops:
            block = loop if isinstance(loop, ast.For) else function
            for each in getattr(loop.target, "elts", [loop.target]):
                counters.setdefault(ast.unparse(each), []).append(range(block.lineno, (block.end_lineno or 0) + 1))
        indices = [ast.unparse(but_with(node, value=ast.Name(""))) for node in nodes if isinstance(node, ast.Subscript)]
        called = {node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)}
        assignments = [node for node in nodes if isinstance(node, ast.Assign)]
        constants = [node.value for node in nodes if isinstance(node, ast.Constant)]
        compared = {name for node in nodes if _is_comparison(node) for name in names_read(node)}
        return cls(
            parameters,
            [name for name in parameters if name not in read],
            set(lines) - read - set(counters),
            sorted({name for node in nodes if isinstance(node, ast.Return) for name in names_read(node)} & set(lines)),
            sorted(read.difference(lines, parameters, called, functions, ["np"], dir(builtins))),
            lines | {node.arg: node.lineno for node in nodes if isinstance(node, ast.arg)},
            counters,
            [*dict.fromkeys([*indices, *(f"[{name}]" for name in [*counters, *sorted(set(lines) - read)])])],
            [*dict.fromkeys([*pairwise(parameters), *_picked_alike(nodes)])],
            [ast.unparse(node.targets[0]) for node in assignments if COUNT.fullmatch(ast.unparse(node.value))],
            [ast.unparse(node.targets[0]) for node in assignments if isinstance(node.value, ast.Lambda)],
            [value for node in assignments for name, value in values_given(node) if name in compared],
            [repr(text) for text in [*expected_texts, *(constants if expected_texts else [])] if isinstance(text, str)],
            [repr(text) for text in constants if isinstance(text, str)],
            sorted(called - set(dir(builtins))),
            functions,
        )

    @property
    def keys(self) -> list[str]:
        """The texts that could name a column."""
        return [text for text in self.texts if text[1:-1].isidentifier()]

    def is_stale(self, name: str, line: int) -> bool:
        """It is a loop's variable, and the line is past that loop, and in no other that has it."""
        loops = self.counters.get(name, [])
        return any(lines.stop <= line for lines in loops) and not any(line in lines for lines in loops)

    def holds_data(self, node: ast.AST) -> bool:
        """It is worked out from a variable, unlike a module or a fixed setting."""
        return not names_read(node).isdisjoint(self.first_set)

    def variables_at(self, node: Any) -> list[str]:
        return [name for name, line in self.first_set.items() if line <= node.lineno]


def _picked_alike(nodes: list[ast.AST]) -> Iterator[tuple[str, str]]:
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        for one, other in pairwise(map(ast.unparse, call.args)):
            if one.partition("[")[2] == other.partition("[")[2] != "":
                yield one, other


def _is_comparison(node: ast.AST) -> bool:
    return isinstance(node, ast.Compare) or (isinstance(node, ast.Call) and ast.unparse(node.func) in ("min", "max"))
