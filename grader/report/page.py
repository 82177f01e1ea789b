"""A result as one web page that needs no other file and no script."""

from grader.engine.result import QuestionResult, Result
from grader.report import chart, markup, wording


def render(result: Result) -> str:
    told = [question for question in result.questions if _has_section(question, result)]
    return markup.fill("result.html", result=result, told=told, wording=wording, lay_out=chart.lay_out)


def _has_section(question: QuestionResult, result: Result) -> bool:
    """The table says all there is to say of a question that was never tried."""
    was_tried = question.status != "missing" and not result.problem
    return was_tried or bool(question.figures or question.notes)
