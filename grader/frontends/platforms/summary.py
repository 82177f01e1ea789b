"""A result as Markdown, for a GitHub job's summary."""

import re

from grader.engine.result import Result
from grader.report import text
from grader.report.wording import STATUS_WORDS, points, total

# GitHub drops a summary of over 1 MiB, and a character takes up to 4 bytes.
_MAX_CHARACTERS = 80_000


def render(result: Result) -> str:
    rows = [
        f"| `{question.id}` | {points(question.score, question.max_score)} | {STATUS_WORDS[question.status]} "
        f"| {', '.join(f'`{mistake}`' for mistake in question.mistakes)} |"
        for question in result.questions
    ]
    table = ["| Question | Score | Status | Mistakes |", "|---|--:|---|---|", *rows]
    feedback = text.render(result).removesuffix(text.table(result) + "\n").rstrip()
    if len(feedback) > _MAX_CHARACTERS:
        feedback = f"{feedback[:_MAX_CHARACTERS]}\nThe rest is in the job's log."
    return "\n".join([f"## {total(result)}", "", *table, "", _fenced(feedback), ""])


def _fenced(words: str) -> str:
    """All of a student's text goes here, in a fence longer than any that it holds."""
    fence = "`" * (max(map(len, re.findall("``+", words)), default=2) + 1)
    return f"{fence}text\n{words}\n{fence}"
