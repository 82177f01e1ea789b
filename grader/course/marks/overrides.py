"""Scores that the instructor sets by hand, each with its reason."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.intake.csvfile import format_number, heading, plain_id, read_csv
from grader.course.intake.member import ClassMember, by_key
from grader.course.intake.people import Directory, Person
from grader.engine.plumbing.errors import UsageError
from grader.engine.result import QuestionResult, Result, status_of

_COLUMNS = ("student", "question", "score", "reason")


@dataclass(frozen=True)
class Override:
    student: str
    question: str
    score: float
    reason: str
    where: str = ""
    """The file and line, for messages."""


def read_overrides(path: Path, points: Mapping[str, float]) -> list[Override]:
    """`points` holds the most that each of the rubric's questions can score."""
    expected = "the columns student, question, score and reason"
    table = read_csv(path, lambda cells: len(set(map(heading, cells)).intersection(_COLUMNS)), expected)
    columns = {title: at for title in _COLUMNS if (at := table.column(title)) is not None}
    if missing := [title for title in _COLUMNS if title not in columns]:
        raise table.error(table.header, f"there is no column {missing[0]!r}. The file needs {expected}.")
    known = {heading(question): question for question in points}
    overrides = []
    for row in table.rows:
        cells = {title: " ".join(row.text(at).split()) for title, at in columns.items()}
        if empty := [title for title in _COLUMNS if not cells[title]]:
            raise table.error(row, f"the {empty[0]} is empty. Every override needs one.")
        question = cells["question"] if cells["question"] in points else known.get(heading(cells["question"]))
        if question is None:
            raise table.error(row, f"there is no question {cells['question']!r}. Use one of: {', '.join(points)}.")
        score = table.number(row, columns["score"])
        if not 0 <= score <= points[question]:
            raise table.error(row, f"the score for {question} is {score:g}, outside 0 to {points[question]:g}.")
        student = row.text(columns["student"])
        overrides.append(Override(student, question, abs(score), cells["reason"], f"{path}, line {row.line}"))
    _refuse_repeats((override.student, override) for override in overrides)
    return overrides


def assign(overrides: Sequence[Override], members: Sequence[ClassMember]) -> dict[str, list[Override]]:
    keys, directory = by_key(members), Directory([member.person for member in members])
    assigned: dict[str, list[Override]] = {}
    for override in overrides:
        for student in keys.get(override.student) or [_identified(override, directory, members)]:
            assigned.setdefault(student, []).append(override)
    _refuse_repeats((student, override) for student, own in assigned.items() for override in own)
    return assigned


def _identified(override: Override, directory: Directory, members: Sequence[ClassMember]) -> str:
    given = override.student
    _, found = directory.find(Person(given, (), given if "@" in given else "", (given, plain_id(given))))
    fitting = sorted(members[at].student for at in found)
    if len(fitting) != 1:
        cause = f"could be {' or '.join(fitting)}" if fitting else "is nobody in this class"
        raise UsageError(f"{override.where}: {given!r} {cause}. Use the student column of grades.csv.")
    return fitting[0]


def _refuse_repeats(overrides: Iterable[tuple[str, Override]]) -> None:
    seen: dict[tuple[str, str], Override] = {}
    for student, override in overrides:
        if (first := seen.setdefault((student, override.question), override)) is not override:
            cause = f"{override.question} is already overridden for {student} ({first.where}). Keep one."
            raise UsageError(f"{override.where}: {cause}")


def apply(result: Result, overrides: Iterable[Override]) -> Result:
    by_question = {override.question: override for override in overrides}
    questions = [_changed(each, by_question[each.id]) if each.id in by_question else each for each in result.questions]
    return replace(result, questions=questions)


def _changed(question: QuestionResult, override: Override) -> QuestionResult:
    before = "a review" if question.score is None else format_number(question.score)
    note = f"The instructor set this score to {format_number(override.score)}, in place of {before}: {override.reason}"
    status = status_of(override.score, question.max_score)
    return replace(question, score=override.score, status=status, notes=[*question.notes, note])
