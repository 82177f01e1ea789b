"""Grading one student's stored work again, exactly as the class run did, for an appeal."""

from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.intake.names import safe_name
from grader.course.marks import overrides, remembered, stored
from grader.course.marks.folder import OutFolder
from grader.course.running.records import Record
from grader.course.running.task import perform
from grader.engine.plumbing import tomlfile
from grader.engine.plumbing.errors import UsageError
from grader.engine.result import QuestionResult, Result
from grader.report.wording import points


@dataclass(frozen=True)
class Replay:
    result: Result
    """With the instructor's overrides."""
    differences: list[str]
    """From the official result, before overrides."""
    changes: list[str]
    """Which of the grader and the libraries are not as they were."""


def replay(out: Path, student: str, python: str = "") -> Replay:
    folder = OutFolder(out)
    record = _record_of(student, folder)
    task = record.task(folder)
    job = replace(task.job, python=python or task.job.python, hidden=(*task.job.hidden, out.resolve()))
    now = job.fingerprints()
    official, result = record.outcome.result, perform(replace(task, job=job)).result
    before = {question.id: _verdict(question) for question in official.questions}
    differences = [
        f"{question.id}: officially {before.get(question.id, 'not graded')}, now {_verdict(question)}"
        for question in result.questions
        if before.get(question.id) != _verdict(question)
    ]
    changes = [name for name in ("grader", "libraries") if official.fingerprints.get(name) != now[name]]
    own = remembered.recall(folder.overrides).get(record.work.student, [])
    fitting = [override for override in own if override.score <= job.points.get(override.question, -1)]
    return Replay(overrides.apply(result, fitting), differences, changes)


def _record_of(student: str, folder: OutFolder) -> Record:
    if record := stored.load(folder.record(safe_name(student)), Record):
        return record
    known = sorted(path.stem for path in folder.records.glob("*.json"))
    if not known:
        raise UsageError(f"{folder.root} holds no results. Give the folder that `grader class --out` wrote.")
    alike = [name for name in known if student.casefold() in name.casefold()]
    advice = f" Did you mean `{alike[0]}`?" if len(alike) == 1 else tomlfile.suggestion(student, known)
    raise UsageError(f"There is no result for `{student}`.{advice or ' Use the student column of grades.csv.'}")


def _verdict(question: QuestionResult) -> str:
    return f"{points(question.score, question.max_score)} ({', '.join([question.status, *question.mistakes])})"
