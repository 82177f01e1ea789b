"""A function's text: how its author spelt each piece, and which statements a value comes from."""

import ast
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any

from grader.engine.checking.explaining.rules import lines_of, names_read
from grader.engine.checking.locating.edits import can_be_edited, plain_text, reaches_out
from grader.engine.plumbing.language import tr, translatable
from grader.engine.result import Code
from grader.engine.submission.outline import Function, bound_names
from grader.engine.submission.program import Program
from grader.engine.submission.quoting import definition_of, quote
from grader.engine.submission.statements import Statement

_WHICH = [
    translatable("the first `{piece}` in `{code}`"),
    translatable("the second `{piece}` in `{code}`"),
    translatable("the third `{piece}` in `{code}`"),
]


def head_of(statement: Any) -> ast.AST:
    """Without the block beneath it."""
    return getattr(statement, "test", None) or getattr(statement, "iter", statement)


def readings_of(answer: Function, program: Program, questions: Collection[str]) -> list["Reading"]:
    """The answer's own, and then its helpers'. There are none if it is no plain function."""
    if answer.owner or not definition_of(answer):
        return []
    functions = [answer, *program.helpers_of(answer, questions)]
    found = {each: node for each in functions if (node := definition_of(each))}
    texts = {each: f"{plain_text(node)}\n" * can_be_edited(node) for each, node in found.items()}
    readings = [Reading(found.pop(answer), answer.statement)]
    for helper, node in found.items():
        callers = "".join(text for each, text in texts.items() if each is not helper)
        readings.append(Reading(node, helper.statement, callers, list(_replaced_by(helper, program))))
    return readings


def _replaced_by(helper: Function, program: Program) -> Iterator["Reading"]:
    """Its program never runs these, so none is given that could touch a file, by itself or through another."""
    for earlier in program.replaced_by(helper):
        node, *called = map(definition_of, [earlier, *program.helpers_of(earlier, ())])
        if node and can_be_edited(node) and all(each and not reaches_out(each) for each in called):
            yield Reading(node, earlier.statement)


class Reading:
    def __init__(
        self, function: ast.FunctionDef, statement: Statement, callers: str = "", replaced: Sequence["Reading"] = ()
    ) -> None:
        self.function, self._statement = function, statement
        self.parameters = [each.arg for each in function.args.args]
        self.replaced = replaced
        """Earlier functions of the same name."""
        self.callers = callers
        """For a helper, the definitions that must be made again for a changed copy of it to be called."""
        self._parents = {node: parent for parent in ast.walk(function) for node in ast.iter_child_nodes(parent)}

    @property
    def is_helper(self) -> bool:
        return bool(self.callers)

    @property
    def where(self) -> str:
        return self._statement.where

    @property
    def whole(self) -> Code:
        return quote(self._statement, self.function.lineno, self.function.end_lineno)

    @property
    def lines(self) -> list[Code]:
        statements = [node for node in self._parents if isinstance(node, ast.stmt)][
            bool(ast.get_docstring(self.function)) :
        ]
        return [self.quote(each) for each in sorted(statements, key=lambda each: each.lineno)]

    @property
    def unused(self) -> list[str]:
        """The parameters that it never reads."""
        return [name for name in self.parameters if name not in names_read(self.function)]

    def statement_of(self, node: Any) -> ast.stmt:
        return node if isinstance(node, ast.stmt) else self.statement_of(self._parents[node])

    def quote(self, node: ast.AST) -> Code:
        return lines_of(self.statement_of(node), self._statement)

    def spelling(self, node: ast.AST) -> str:
        return " ".join((ast.get_source_segment(self._statement.source, node) or ast.unparse(node)).split())

    def named(self, node: ast.AST) -> str:
        """In backticks, with enough around it to be found on its line."""
        around = node
        while not self._is_unmistakable(around) and isinstance(self._parents[around], ast.expr | ast.keyword):
            around = self._parents[around]
        if around is node:
            return f"`{self.spelling(node)}`"
        alike = [each for each in ast.walk(around) if hasattr(each, "lineno") and ast.dump(each) == ast.dump(node)]
        at = sorted(alike, key=lambda each: (vars(each)["lineno"], vars(each)["col_offset"])).index(node)
        text = _WHICH[at] if at < len(_WHICH) and len(alike) > 1 else translatable("`{piece}` in `{code}`")
        return tr(text, piece=self.spelling(node), code=self.spelling(around))

    def call_taking(self, node: ast.AST) -> Any:
        """The call of which it is an argument or the owner, or the comprehension that goes through it."""
        parent = self._parents[node]
        parent = self._parents[parent] if isinstance(parent, ast.Attribute | ast.comprehension) else parent
        return parent if isinstance(parent, ast.Call | ast.ListComp) else None

    def is_condition(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Compare | ast.BoolOp) or node is getattr(self._parents[node], "test", None)

    def is_index(self, node: ast.AST) -> bool:
        return node is getattr(self._parents[node], "slice", None)

    def is_searched(self, node: ast.AST) -> bool:
        """A loop goes through it and tests each item, so that the winner alone would do in its place."""
        loop = self._parents[node]
        return node is getattr(loop, "iter", None) and any(isinstance(each, ast.If) for each in ast.walk(loop))

    def is_guarded(self, node: ast.AST) -> bool:
        """It is beneath an `if` that is in a loop."""
        blocks = self._blocks_around(self.statement_of(node))
        return any(
            isinstance(each, ast.If) and self.is_in_loop(each) and node not in ast.walk(each.test) for each in blocks
        )

    def is_unset(self, node: ast.AST) -> bool:
        """It is a name that the function gives no value to."""
        return isinstance(node, ast.Name) and not self._bindings_of(node.id)

    def is_never_renewed(self, node: ast.AST) -> bool:
        """It is a variable that is set nowhere, or that is read in a loop and set only outside."""
        if not isinstance(node, ast.Name):
            return False
        bindings = self._bindings_of(node.id)
        is_renewed = any(isinstance(each, ast.arg) or self.is_in_loop(each) for each in bindings)
        return not bindings or (self.is_in_loop(node) and not is_renewed)

    def only_holds_values(self, node: ast.AST) -> bool:
        """It is indexed, measured, filled in later or only where a loop starts from, so that many values would do."""
        parent = self._parents[node]
        if isinstance(parent, ast.Assign) and isinstance(parent.targets[0], ast.Name):
            setters = self.setters_of(parent.targets[0].id, self.function.end_lineno or 0)
            fills = [each for each in setters if each.lineno > parent.lineno and self.is_in_loop(each)]
            return any(isinstance(node, ast.Constant) or re.match(r"\w+[.[]", ast.unparse(each)) for each in fills)
        is_indexed = isinstance(parent, ast.Subscript) and parent.value is node and isinstance(node, ast.Name)
        return is_indexed or bool(re.fullmatch(r"len\([\w\[\]]+\)|[\w\[\]]+\.(shape|size)", ast.unparse(parent)))

    def is_in_loop(self, node: ast.AST) -> bool:
        parent = self._parents.get(node)
        loops = ast.For | ast.While | ast.ListComp | ast.GeneratorExp | ast.Lambda
        is_repeated = isinstance(parent, loops) and node is not getattr(parent, "iter", None)
        return parent is not None and (is_repeated or self.is_in_loop(parent))

    def gives_result(self, node: ast.AST) -> bool:
        """It is returned, or is worked out only to be returned, whichever way the function goes."""
        statement = self.statement_of(node)
        is_nested = any(isinstance(each, ast.FunctionDef) for each in self._blocks_around(statement))
        others = (each for each in self.function.body if each is not statement and not isinstance(each, ast.Return))
        is_only_returned = not any(names_read(each).intersection(bound_names(statement)) for each in others)
        is_whole = node is getattr(statement, "value", None) and statement in self.function.body
        is_plain = is_whole and is_only_returned and bool(names_read(statement) - {"np"})
        return not is_nested and (isinstance(statement, ast.Return) or is_plain)

    def sources_of(self, node: Any, is_known: Callable[[ast.expr], bool], follows_branches: bool) -> list[ast.stmt]:
        """The statements that it takes values from, however indirectly, short of what is known to be right."""
        found, waiting = [self.statement_of(node)], [node]
        while waiting:
            part = waiting.pop()
            names = (each for each in ast.walk(part) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load))
            setters = ((name, each) for name in names for each in self.setters_of(name.id, name.lineno))
            sources = [each for name, each in setters if not is_known(name) or self._spoils_argument(each)]
            blocks = self._blocks_around(self.statement_of(part)) if follows_branches else []
            sources += [each for each in blocks if isinstance(each, ast.If) and not self._is_sure(each.test, is_known)]
            new = [each for each in dict.fromkeys(sources) if each not in found]
            found, waiting = found + new, waiting + list(map(head_of, new))
        return sorted(found[1:], key=lambda each: each.lineno)

    def sources_at(self, code: Code, failing: str) -> list[ast.stmt]:
        """Those that the failing part of a quoted line takes its values from directly."""
        names = [node for node in self._parents if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
        read = {node.id for node in names if self.quote(node) == code}.intersection(re.findall(r"\w+", failing))
        loops = (node for node in self._parents if isinstance(node, ast.comprehension) and self.quote(node) == code)
        read |= {
            name
            for loop in loops
            if read & set(re.findall(r"\w+", ast.unparse(loop.target)))
            for name in names_read(loop.iter)
        }
        found = {setter for name in read for setter in self.setters_of(name, code.line)[-1:]}
        return sorted(found, key=lambda each: each.lineno)

    def setters_of(self, name: str, line: int) -> list[ast.stmt]:
        """The statements above the line that give the variable a value, or change what it holds."""
        found = []
        for node in ast.walk(self.function):
            match node:
                case ast.Assign(targets):
                    pass
                case (
                    ast.AugAssign(target)
                    | ast.For(target)
                    | ast.Expr(ast.Call(ast.Attribute(_, "shuffle"), [target]))
                    | ast.Expr(ast.Call(ast.Attribute(target)))
                ):
                    targets = [target]
                case _:
                    continue
            items = (item for target in targets for item in getattr(target, "elts", [target]))
            if node.lineno < line and any(ast.unparse(item).partition("[")[0] == name for item in items):
                found.append(node)
        return sorted(found, key=lambda each: each.lineno)

    def _spoils_argument(self, setter: ast.stmt) -> bool:
        """What is left may be some quantity, but is no longer what its name says."""
        name, bracket, _ = ast.unparse(setter).partition("[")
        return bool(bracket) and name in self.parameters

    def _bindings_of(self, name: str) -> list[ast.AST]:
        stored = (node for node in self._parents if isinstance(getattr(node, "ctx", None), ast.Store))
        parameters = (node for node in self._parents if isinstance(node, ast.arg))
        return [node for node in [*stored, *parameters] if name in (getattr(node, "id", ""), getattr(node, "arg", ""))]

    def _blocks_around(self, node: ast.AST) -> list[Any]:
        parent = self._parents[node]
        return [] if parent is self.function else [parent, *self._blocks_around(parent)]

    def _is_sure(self, condition: ast.expr, is_known: Callable[[ast.expr], bool]) -> bool:
        return is_known(condition) or isinstance(condition, ast.Name)

    def _is_unmistakable(self, node: ast.AST) -> bool:
        parent = self._parents[node]
        is_index = isinstance(node, ast.Tuple) and isinstance(parent, ast.Subscript)
        if is_index or (isinstance(node, ast.Constant) and (type(node.value) is int or type(parent) is ast.keyword)):
            return False
        found = re.findall(rf"(?<!\w){re.escape(self.spelling(node))}(?!\w)", self.quote(node).text)
        return len(found) <= 1 and not isinstance(node, ast.Slice)
