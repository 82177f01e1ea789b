"""What a run keeps for resuming and for appeals. These files hold the seed, so they are the instructor's alone."""

from pathlib import Path

from grader.course.marks.stored import FORMAT, Stored
from grader.course.running.task import GradedWork, Task, Work
from grader.engine.job import Job
from grader.engine.rubric import Rubric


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

    @staticmethod
    def of(task: Task, outcome: GradedWork) -> "Record":
        job = task.job
        settings = (job.rubric, job.only, job.python, list(map(str, job.hidden)), job.mapping, job.require_confinement)
        return Record(FORMAT, task.basis(), *settings, outcome, task.work)

    def task(self) -> Task:
        hidden = tuple(map(Path, self.hidden))
        job = Job(self.rubric, self.only, self.python, hidden, self.mapping, True, self.require_confinement)
        return Task(self.work, job)

    def changes(self, task: Task) -> list[str]:
        """What is no longer as it was when this was graded."""
        changed = [name for name, value in task.basis().items() if self.basis.get(name) != value]
        return changed + ["confinement"] * (task.job.require_confinement and not self.require_confinement)
