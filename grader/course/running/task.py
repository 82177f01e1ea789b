"""Grading one student's work. A task carries its files, so it can run on any machine."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.course.intake import left_out
from grader.course.intake.member import ClassMember
from grader.course.intake.names import safe_name
from grader.course.intake.tree import NAME_ENCODINGS
from grader.course.marks.identical import code_digest
from grader.engine.job import Job
from grader.engine.plumbing.decoding import decode
from grader.engine.plumbing.errors import UsageError
from grader.engine.result import Result
from grader.engine.submission.files import Unreadable, read_folder
from grader.engine.submission.program import fingerprint


class Work(msgspec.Struct, frozen=True):
    """The files that a student handed in, or why there are none."""

    student: str
    files: dict[str, bytes] = {}
    problem: str = ""
    doubt: str = ""
    unread: tuple[str, ...] = ()

    @staticmethod
    def of(member: ClassMember, max_mb: float) -> "Work":
        if member.path is None:
            return Work(member.student, problem=member.problem)
        try:
            files = read_folder(member.path, max_mb)
        except Unreadable as problem:
            return Work(member.student, problem=str(problem).encode(errors="replace").decode())
        except OSError as error:
            return Work(member.student, problem=f"The submission could not be read: {error.strerror}.")
        files = {decode(os.fsencode(name), NAME_ENCODINGS): data for name, data in files.items()}
        return Work(member.student, files, "", member.doubt, member.unread)

    def fingerprint(self) -> str:
        remarks = filter(None, (self.doubt, *self.unread))
        return self.problem or " ".join([fingerprint(self.files), *remarks])


@dataclass(frozen=True)
class Task:
    work: Work
    job: Job

    def basis(self) -> dict[str, str]:
        """All that the result depends on."""
        return self.job.fingerprints() | {"submission": self.work.fingerprint()}


class GradedWork(msgspec.Struct, frozen=True):
    result: Result
    code_digest: str = ""


def perform(task: Task) -> GradedWork:
    """One at a time in each process."""
    from grader.engine import grading

    if task.work.problem:
        return GradedWork(grading.ungraded(task.work.student, task.work.problem, task.job))
    if task.work.doubt:
        return GradedWork(grading.ungraded(task.work.student, task.work.doubt, task.job, "review"))
    try:
        # Through JSON and back, so that a result which can't be stored costs one review and not the batch.
        return msgspec.json.decode(msgspec.json.encode(_graded(task)), type=GradedWork)
    except UsageError:
        raise
    except Exception as error:
        return failed(task, f"it met an error of its own ({type(error).__name__})")


def failed(task: Task, cause: str) -> GradedWork:
    from grader.engine import grading

    problem = f"The grader could not finish this submission: {cause}. A person will look at it."
    return GradedWork(grading.ungraded(task.work.student, problem, task.job, "review"))


def _graded(task: Task) -> GradedWork:
    from grader.engine import grading

    with tempfile.TemporaryDirectory(prefix="grader-", ignore_cleanup_errors=True) as parent:
        folder = Path(parent, safe_name(task.work.student))
        folder.mkdir()
        for name, data in task.work.files.items():
            path = folder.joinpath(*map(safe_name, name.split("/")))
            while path.exists():  # two names can be made safe to the same one
                path = path.with_name(f"_{path.name}")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
        result = grading.grade(folder, task.job)
        # Untouched templates are all alike, and nobody copied them.
        attempted = any(question.status != "missing" for question in result.questions)
        result = left_out.in_review(result, task.work.unread)
        return GradedWork(result, code_digest(folder, task.job.rubric.limits.file_mb) if attempted else "")
