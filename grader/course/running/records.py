"""What a run keeps for resuming and for appeals. These files hold the seed, so they are the instructor's alone."""

from pathlib import Path

from msgspec.structs import replace

from grader.course.marks import stored
from grader.course.marks.folder import OutFolder
from grader.course.marks.stored import FORMAT, Stored
from grader.course.running.task import GradedWork, Task, Work
from grader.engine.job import Job
from grader.engine.plumbing.errors import UsageError
from grader.engine.rubric import Rubric


class _Attached(Stored, frozen=True):
    exercise: dict[str, bytes]
    data: dict[str, bytes]


class Record(Stored, frozen=True):
    """One student's result before overrides, with all that is needed to get it again."""

    basis: dict[str, str]
    rubric: Rubric
    only: tuple[str, ...]
    python: str
    hidden: list[str]
    mapping: str
    require_confinement: bool
    outcome: GradedWork
    work: Work
    attached: str = ""
    """The name of the file that holds the rubric's exercise and data, which a whole class shares."""

    @staticmethod
    def save(folder: OutFolder, task: Task, outcome: GradedWork) -> None:
        job, basis = task.job, task.basis()
        attached = basis["rubric"] if job.rubric.exercise_files or job.rubric.data_files else ""
        if attached and not folder.attached(attached).exists():
            stored.save(folder.attached(attached), _Attached(FORMAT, job.rubric.exercise_files, job.rubric.data_files))
        rubric = replace(job.rubric, exercise_files={}, data_files={})
        settings = (rubric, job.only, job.python, list(map(str, job.hidden)), job.mapping, job.require_confinement)
        stored.save(folder.record(task.work.student), Record(FORMAT, basis, *settings, outcome, task.work, attached))

    def task(self, folder: OutFolder) -> Task:
        rubric = self.rubric
        if self.attached:
            if not (files := stored.load(folder.attached(self.attached), _Attached)):
                raise UsageError(f"{folder.attached(self.attached)} is gone, and with it the exercise that was set.")
            rubric = replace(rubric, exercise_files=files.exercise, data_files=files.data)
        hidden = tuple(map(Path, self.hidden))
        job = Job(rubric, self.only, self.python, hidden, self.mapping, True, self.require_confinement)
        return Task(self.work, job)

    def changes(self, task: Task) -> list[str]:
        """What is no longer as it was when this was graded."""
        changed = [name for name, value in task.basis().items() if self.basis.get(name) != value]
        return changed + ["confinement"] * (task.job.require_confinement and not self.require_confinement)
