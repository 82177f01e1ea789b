"""What is kept in memory of each student's result, and grades.csv."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.entry import Entry
from grader.course.tables import as_text, format_number, to_csv
from grader.files import write_atomically
from grader.report.wording import findings
from grader.result import QuestionResult, Result, Status

_DOUBT_CHARACTERS = 300


@dataclass(frozen=True)
class Grade:
    entry: Entry
    score: float | None
    """None while any question is in review."""
    max_score: float
    questions: Mapping[str, tuple[Status, float | None]]
    mistakes: Mapping[str, tuple[str, ...]]
    """Only for the questions that have any."""
    overridden: bool = False
    feedback: str = ""
    problem: str = ""
    doubts: Mapping[str, str] = field(default_factory=dict)
    """Why each question in review is there."""
    code_digest: str = ""

    @staticmethod
    def of(entry: Entry, result: Result, overridden: bool = False, code_digest: str = "") -> "Grade":
        return Grade(
            entry,
            None if result.provisional else result.score,
            result.max_score,
            {question.id: (question.status, question.score) for question in result.questions},
            {question.id: tuple(question.mistakes) for question in result.questions if question.mistakes},
            overridden,
            _feedback(result, overridden),
            result.problem or entry.problem,
            {question.id: _doubt(question, result) for question in result.questions if question.status == "review"},
            code_digest,
        )

    @property
    def status(self) -> str:
        if self.score is None:
            return "review"
        if self.overridden:
            return "graded"
        if not self.entry.handed_in:
            return "not submitted"
        return "not gradable" if self.problem else "graded"


def _doubt(question: QuestionResult, result: Result) -> str:
    messages = [finding.message for finding in findings(question) if finding.status == "review"]
    reason = result.problem or next(filter(None, messages), " ".join(question.notes))
    return reason if len(reason) <= _DOUBT_CHARACTERS else reason[:_DOUBT_CHARACTERS] + "…"


def _feedback(result: Result, overridden: bool) -> str:
    if result.provisional:
        return "Awaiting review."
    total = f"Score: {format_number(result.score)} of {format_number(result.max_score)}."
    if result.problem and not overridden:
        return f"{total} {result.problem}"
    short = ", ".join(
        f"{question.id} {format_number(question.score)} of {format_number(question.max_score)}"
        for question in result.questions
        if question.status != "passed"
    )
    return f"{total} Short of full marks: {short}." if short else total


def write_grades(grades: Iterable[Grade], path: Path) -> None:
    ordered = sorted(grades, key=lambda grade: grade.entry.student)
    questions = list(dict.fromkeys(question for grade in ordered for question in grade.questions))
    header = ["student", "name", "id", "score", "max_score", "status", "late", *questions, "mistakes", "note"]
    rows = [header, *(_row(grade, questions) for grade in ordered)]
    write_atomically(path, to_csv([as_text(cell) for cell in row] for row in rows))


def _row(grade: Grade, questions: list[str]) -> list[str]:
    entry = grade.entry
    notes = [grade.problem, *entry.notes, "Overridden by the instructor." if grade.overridden else ""]
    return [
        entry.student,
        entry.name,
        entry.lms_id,
        format_number(grade.score),
        format_number(grade.max_score),
        grade.status,
        "yes" if entry.late else "no",
        *(format_number(grade.questions[each][1]) if each in grade.questions else "" for each in questions),
        " ".join(dict.fromkeys(mistake for mistakes in grade.mistakes.values() for mistake in mistakes)),
        " ".join(filter(None, notes)),
    ]
