"""One question as the handout shows it: heading, text, the function to fill in, and demonstrations."""

import ast
import inspect
import textwrap
from collections.abc import Collection, Mapping

from grader.engine.checking.question import Question

ANSWER_HERE = "<!-- answer -->"
UNWRITTEN = "    raise NotImplementedError"
_WIDTH = 116


def entry(question: Question, points: float, remarks: list[str], code: str, has_check_cell: bool) -> str:
    before, _, after = inspect.cleandoc(question.lesson).partition(ANSWER_HERE)
    heading = f"### `{question.name}` ({points:g} point{'s' * (points != 1)})"
    cells = [code, *[f'grader.check("{question.name}")'] * has_check_cell]
    return "\n\n".join([heading, before, *remarks, *(f"```python\n{cell}\n```" for cell in cells), after])


def stub(question: Question) -> str:
    if not question.answers:
        heading = f"def {question.name}({_parameters_in_checks(question)}):"
        return f'{heading}\n    """Your instructor says what this one must do."""\n{UNWRITTEN}'
    bare = [each.replace(annotation=each.empty) for each in question.signature.parameters.values()]
    text = (inspect.getdoc(question.answers[0]) or "").replace("\\", "\\\\").replace('"""', "'''")
    ending = "\n" if "\n" in text else " " * text.endswith('"')
    docstring = textwrap.indent(f'"""{text}{ending}"""\n', "    ") if text else ""
    return f"def {question.name}{inspect.Signature(bare)}:\n{docstring}{UNWRITTEN}"


def left_out_beneath(question: Question, questions: Mapping[str, Question], known: Collection[str]) -> list[str]:
    """The paragraphs that tell of the questions that this one builds on, and that the reader has not met."""
    dropped = [questions[name] for name in question.builds_on if name not in known]
    items = [f"- `{each.name}({', '.join(each.parameters)})`: {_recap(each)}." for each in dropped]
    opening = "This builds on functions that are not in this assignment. Write any that you need, as unmarked helpers:"
    wrapped = (textwrap.fill(item, _WIDTH, subsequent_indent="  ") for item in items)
    return [textwrap.fill(opening, _WIDTH), "\n".join(wrapped)] if dropped else []


def _recap(question: Question) -> str:
    docstring = (inspect.getdoc(question.answers[0]) or "") if question.answers else ""
    return (question.recap or docstring.partition("\n")[0] or "see your course's notes").rstrip(".")


def _parameters_in_checks(question: Question) -> str:
    """A question with no `@question` has no signature, but a check that calls it with plain names suggests one."""
    for file in question.files:
        for call in ast.walk(ast.parse(inspect.getsource(file.module))):
            if isinstance(call, ast.Call) and ast.unparse(call.func) == f"student.{question.name}":
                names = [each.id for each in call.args if isinstance(each, ast.Name)]
                if len(set(names)) == len(call.args) and not call.keywords:
                    return ", ".join(names)
    return "*arguments"
