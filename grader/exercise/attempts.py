"""Whether a submission may hold an answer that was not judged. If so, a zero has no evidence, and a person decides."""

import ast
import difflib
import re
from collections.abc import Iterator
from functools import cache

from grader.engine.submission.outline import Function, bound_names
from grader.engine.submission.program import Program
from grader.engine.submission.unread import Unread
from grader.exercise.bundle import bundled
from grader.exercise.roles import ROLES
from grader.matching.vocabulary import SOUGHT, plain, role_named

_MISSPELT = 0.85


def unjudged_attempts(question: str, program: Program, unread: list[Unread], is_template: bool) -> Iterator[str]:
    """For a question with no answer to judge: each reason to think that it may have been attempted."""
    written = [each for module in program.modules for each in module.definitions if not each.is_stub]
    has_stub = any(each.is_stub and _is_meant_for(question, each.name, is_template) for each in program.functions)
    # Beside other answers, an empty function shows that the question was seen, and left.
    is_left_blank = has_stub and any(not is_template or each.name in ROLES for each in written)
    for function in written:
        if function.name == question or (_is_own(function, is_template) and _resembles(question, function.name)):
            yield _why_unjudged(function, question)
    for each in unread:
        if each.code is None:
            if each.kind != "document" or not is_left_blank:
                yield each.reason
        elif any(_resembles(question, name) for name in each.names) or (not has_stub and _trace(question, each.code)):
            yield each.reason
    if not has_stub or (is_template and not is_left_blank):
        nodes = (node for module in program.modules for node in module.nodes)
        code = "\n".join(_bare(node, is_template) for node in nodes if not is_template or _is_added(node))
        if line := _trace(question, code):
            yield f"No function could be matched to this, but the code may do it: `{line}`."


def rival_answers(judged: Function, program: Program) -> Iterator[str]:
    """For an answer that lost points: each reason to think that another was meant in its place."""
    yield from (each.reason for each in program.unread if each.kind == "damaged file" or judged.name in each.names)
    imported = {each.path for module in program.modules for each in program.imported_by(module)}
    for rival in program.functions:
        is_apart = rival.module != judged.module and rival.module not in imported
        if is_apart and rival.name == judged.name and not rival.is_stub and _code_of(rival) != _code_of(judged):
            yield f"{rival.where} has another {rival.name}, which was not graded."


def _code_of(function: Function) -> list[str]:
    return [ast.dump(node) for node in function.statement.nodes]


def _why_unjudged(function: Function, question: str) -> str:
    if function.owner:
        return f"This may be done in {function.owner}.{function.name}. Methods and inner functions are not called."
    if function.name == question:
        return (
            f"{question} is written at {function.where}, but that definition was not run, or a later one replaced it."
        )
    return f"{function.name}, at {function.where}, may be meant for this, but could not be matched to it."


def _is_meant_for(question: str, name: str, is_template: bool) -> bool:
    roles = (question, "cost") if question == "gradient" else (question,)
    return name == question or (not is_template and role_named(name) in roles)


def _resembles(question: str, name: str) -> bool:
    if name in ROLES:
        return name == question
    likeness = difflib.SequenceMatcher(None, plain(name), plain(question)).ratio()
    return likeness >= _MISSPELT or role_named(name) == question


def _is_own(function: Function, is_template: bool) -> bool:
    """Neither provided with the template, nor a test, nor a helper of another answer."""
    top = function.owner or function.name
    is_helper = top in ROLES or (is_template and top.startswith("_"))
    return not is_helper and top not in _provided() and not (is_template and top.lower().startswith("test"))


def _is_added(node: ast.stmt) -> bool:
    """Whether a statement of template work is something else than the template's own."""
    names = set(bound_names(node))
    is_known = names and all(name in _provided() or name.startswith("_") for name in names)
    return not is_known and not isinstance(node, ast.Import | ast.ImportFrom)


@cache
def _provided() -> set[str]:
    return set(bound_names(ast.parse(bundled("student_template/exercise.py"))))


def _bare(node: ast.AST, is_template: bool) -> str:
    """Docstrings and labels tell what was asked for, not what was done. So does a call of a template's function."""
    copy = ast.parse(ast.unparse(node))
    for child in ast.walk(copy):
        if isinstance(child, ast.Constant) and isinstance(child.value, str):
            child.value = ""
        elif is_template and isinstance(child, ast.Call) and getattr(child.func, "id", "") in _provided():
            child.func = ast.Name("_")
    return ast.unparse(copy)


def _trace(question: str, code: str) -> str | None:
    """The first line that looks like work on the question."""
    found = re.search(SOUGHT[question].trace, code) if question in SOUGHT else None
    return found and code[code.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0].strip()[:80]
