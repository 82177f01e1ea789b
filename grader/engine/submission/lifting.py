"""Functions that importing a script would not define: under its main guard, or inside a function such as `main`."""

import ast
from collections.abc import Callable, Collection
from dataclasses import replace

from grader.engine.submission.outline import Function, bound_names, functions_in
from grader.engine.submission.program import Module, Program
from grader.engine.submission.statements import ALWAYS, MAIN_GUARD, Statement, inside


def lifted(program: Program, asked: Collection[str], suits: Callable[[Function], bool]) -> Program:
    """A block is run at the top level only if it fills a gap, and replaces nothing that is written there."""
    needed = {*asked, *program.graph.reach(*asked)}
    return replace(program, modules=[_lifted(module, asked, needed, suits) for module in program.modules])


def _lifted(module: Module, asked: Collection[str], needed: set[str], suits: Callable[[Function], bool]) -> Module:
    # A notebook runs as the main module.
    guarded = [] if module.is_notebook else [each for each in module.statements if each.heading == MAIN_GUARD]
    running = [each for each in module.statements if each not in guarded]
    if (_written(guarded) & needed) - _written(running):
        taken = _written(running) & set(asked)
        running = [
            replace(each, heading=ALWAYS) if each in guarded and not _replaces(each, taken) else each
            for each in module.statements
        ]
    else:
        running = list(module.statements)
    for host in {each.statement: None for each in module.definitions if each.owner and each.name in asked}:
        taken = _written([each for each in running if module.is_notebook or each.heading != MAIN_GUARD])
        block = _block_of(host, asked)
        functions = functions_in(module.path, block).values()
        if any(each.name in asked and each.name not in taken and suits(each) for each in functions):
            running += [each for each in block if not _replaces(each, taken)]
    return replace(module, statements=running)


def _block_of(host: Statement, asked: Collection[str]) -> list[Statement]:
    match host.nodes:
        case [ast.FunctionDef(name, body=body)] if name not in asked:
            inner = inside(host, body)
            return [each for each in inner if not isinstance(each.nodes[0], ast.Return | ast.Global)]
    return []


def _written(statements: list[Statement]) -> set[str]:
    stubs = {name for name, function in functions_in("", statements).items() if function.is_stub}
    return {name for statement in statements for node in statement.nodes for name in bound_names(node)} - stubs


def _replaces(statement: Statement, taken: set[str]) -> bool:
    is_import = isinstance(statement.nodes[0], ast.Import | ast.ImportFrom)
    return not is_import and bool(_written([statement]) & taken)
