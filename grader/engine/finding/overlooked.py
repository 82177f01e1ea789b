"""Whether a submission may hold an answer that was not judged. If so, a zero has no evidence, and a person decides."""

import ast
import difflib
from collections.abc import Iterator
from dataclasses import dataclass

from grader.engine.checking.answers import Answers, Binding
from grader.engine.loading.exercise import Exercise
from grader.engine.result import QuestionResult
from grader.engine.submission.outline import Function, bound_names, used_names
from grader.engine.submission.program import Program

_MISSPELT = 0.85


@dataclass(frozen=True)
class Overlooked:
    exercise: Exercise
    program: Program
    """All of it, with the files that were not graded."""
    answers: Answers

    def doubt_about(self, result: QuestionResult) -> str | None:
        """Why the points that a question lost may have been earned by code that was not judged."""
        if result.status == "failed" and self.program.syntax_error_in(result.id):
            return None
        found = self.answers.find(result.id)
        judged = found.function if isinstance(found, Binding) else None
        if result.status == "missing" or (judged and judged.is_stub):
            return next(self._attempts(result.id, "" if self._is_template else result.location), None)
        return next(self._rivals(judged), None) if judged and self._is_template else None

    @property
    def _is_template(self) -> bool:
        return self.answers.mode == "template"

    def _attempts(self, question: str, blank: str) -> Iterator[str]:
        """Each reason to think that it may have been attempted. `blank` is where the matcher found an empty answer."""
        is_template = self._is_template
        program = self.program if is_template else self.answers.workers.program  # the matcher may have read more of it
        defined = (each for module in program.modules for each in module.definitions)
        # Beside a skeleton, an inner function is the course's own wrapper of it.
        written = [each for each in defined if not each.is_stub and not (blank and (each.where == blank or each.owner))]
        has_stub = any(each.is_stub and self._is_meant_for(question, each.name) for each in program.functions)
        has_stub = has_stub or bool(blank)
        # Beside other answers, an empty function shows that the question was seen, and left.
        is_left_blank = has_stub and any(not is_template or each.name in self.exercise.questions for each in written)
        for function in written:
            if function.name == question or (self._is_own(function) and self._resembles(question, function.name)):
                yield _why_unjudged(function, question, is_template)
        for each in self.answers.workers.own.unread:
            if each.code is None:
                if each.kind != "document" or not is_left_blank:
                    yield each.reason
            elif any(self._resembles(question, name) for name in each.names) or (
                not has_stub and self._trace(question, each.code)
            ):
                yield each.reason
        if not has_stub or (is_template and not is_left_blank):
            nodes = [node for module in program.modules for node in module.nodes]
            used = {name for node in nodes for name in used_names(node)}
            code = "\n".join(self._bare(node) for node in nodes if self._is_added(node) and not _is_idle(node, used))
            if line := self._trace(question, code):
                yield f"No function could be matched to this, but the code may do it: `{line}`."

    def _rivals(self, judged: Function) -> Iterator[str]:
        """For an answer that lost points: each reason to think that another was meant in its place."""
        program = self.program
        yield from (each.reason for each in program.unread if each.kind == "damaged file" or judged.name in each.names)
        imported = {each.path for module in program.modules for each in program.imported_by(module)}
        for rival in program.functions:
            is_apart = rival.module != judged.module and rival.module not in imported
            if is_apart and rival.name == judged.name and not rival.is_stub and _code_of(rival) != _code_of(judged):
                yield f"{rival.where} has another {rival.name}, which was not graded."

    def _suggested_by(self, name: str) -> str | None:
        return self.exercise.matcher.question_named(name) if self.exercise.matcher else None

    def _trace(self, question: str, code: str) -> str | None:
        """With no matcher to tell what code is for, any function of the student's own that no answer uses may be it."""
        if self.exercise.matcher:
            return self.exercise.matcher.trace_of(question, code)
        used = self.program.graph.reach(*self.exercise.questions)
        heads = (line.strip() for line in code.splitlines() if line.startswith(("def ", "class ")))
        return next((head for head in heads if head.split()[1].partition("(")[0].rstrip(":") not in used), None)

    def _is_meant_for(self, question: str, name: str) -> bool:
        matcher = None if self._is_template else self.exercise.matcher
        return name == question or bool(matcher and matcher.may_answer(name, question))

    def _resembles(self, question: str, name: str) -> bool:
        if name in self.exercise.questions:
            return name == question
        written, asked = (each.lower().replace("_", "") for each in (name, question))
        likeness = difflib.SequenceMatcher(None, written, asked).ratio()
        return likeness >= _MISSPELT or self._suggested_by(name) == question

    def _is_own(self, function: Function) -> bool:
        """Neither provided with the template, nor a test, nor a helper of another answer."""
        top = function.owner or function.name
        return top not in self.exercise.provided and not (self._is_template and top.lower().startswith(("_", "test")))

    def _is_added(self, node: ast.stmt) -> bool:
        """Whether a statement is something else than an import, or the template's own."""
        names = set(bound_names(node))
        is_known = names and all(name in self.exercise.provided or name.startswith("_") for name in names)
        return not (is_known and self._is_template) and not isinstance(node, ast.Import | ast.ImportFrom)

    def _bare(self, node: ast.AST) -> str:
        """Docstrings and labels tell what was asked for, not what was done. So does a call of a template's function."""
        copy = ast.parse(ast.unparse(node))
        provided = self.exercise.provided if self._is_template else ()
        for child in ast.walk(copy):
            if isinstance(child, ast.Constant) and isinstance(child.value, str):
                child.value = ""
            elif isinstance(child, ast.Call) and getattr(child.func, "id", "") in provided:
                child.func = ast.Name("_")
        return ast.unparse(copy)


def _is_idle(node: ast.stmt, used: set[str]) -> bool:
    """A list of numbers that nothing reads."""
    is_list = isinstance(node, ast.Assign) and isinstance(node.value, ast.List | ast.Tuple) and not used_names(node)
    return is_list and used.isdisjoint(bound_names(node))


def _code_of(function: Function) -> list[str]:
    return [ast.dump(node) for node in function.statement.nodes]


def _why_unjudged(function: Function, question: str, is_template: bool) -> str:
    if function.owner and is_template:
        return f"This may be done in {function.owner}.{function.name}. Methods and inner functions are not called."
    if function.name == question and not function.owner:
        return (
            f"{question} is written at {function.where}, but that definition was not run, or a later one replaced it."
        )
    name = f"{function.owner}.{function.name}".lstrip(".")
    return f"{name}, at {function.where}, may be meant for this, but could not be matched to it."
