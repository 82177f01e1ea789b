"""A result as Gradescope's results.json."""

import json
from typing import Any

from grader.engine.result import QuestionResult, Result
from grader.report import text
from grader.report.wording import points

_PROVISIONAL = "THIS SCORE IS NOT FINAL. Some questions await review by a person, and their points are not in it yet."


def render(result: Result) -> bytes:
    document = {
        "score": result.score,
        "output": f"{_PROVISIONAL}\n\n" * result.provisional + text.render(result),
        "output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"provisional": result.provisional, "protections": result.protections},
        "tests": [_test(number, question) for number, question in enumerate(result.questions, 1)],
    }
    return json.dumps(document, indent=1).encode() + b"\n"


def _test(number: int, question: QuestionResult) -> dict[str, Any]:
    test = {"number": str(number), "name": question.id, "output": text.feedback(question), "output_format": "text"}
    if question.status == "review":
        # With no score and no status, it can't be shown as a failure or as 0 points.
        return {
            **test,
            "name": f"{question.id}: awaits review ({points(None, question.max_score)})",
            "tags": ["review"],
        }
    status = "passed" if question.status == "passed" else "failed"
    return {**test, "score": question.score, "max_score": question.max_score, "status": status}
