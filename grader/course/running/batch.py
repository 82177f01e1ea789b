"""Bringing every student's result up to date, with one result in memory at a time."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from grader.course.intake.member import ClassMember
from grader.course.marks import overrides, stored
from grader.course.marks.folder import OutFolder
from grader.course.marks.grades import Grade
from grader.course.marks.remembered import Assigned
from grader.course.running.progress import Display
from grader.course.running.records import Record
from grader.course.running.task import GradedWork, Task, Work
from grader.engine.job import Job

Executor = Callable[[Iterator[Task]], Generator[tuple[Task, GradedWork], None, None]]


@dataclass
class Batch:
    job: Job
    folder: OutFolder
    mappings: Mapping[str, str]
    overrides: Assigned
    display: Display
    grades: list[Grade] = field(default_factory=list)
    reused: int = 0
    hints: dict[tuple[str, str], str] = field(default_factory=dict)
    """By question and mistake."""
    protections: set[tuple[str, ...]] = field(default_factory=set)
    _announced: set[str] = field(default_factory=set)

    def run(self, members: Sequence[ClassMember], executor: Executor) -> None:
        by_student = {member.student: member for member in members}
        self.folder.clear_leftovers(by_student)
        with self.display.counting(len(members)), closing(executor(self._due(members))) as finished:
            for task, outcome in finished:
                self.folder.withdraw_summaries()
                Record.save(self.folder, task, outcome)
                self._publish(by_student[task.work.student], outcome)
        self.grades.sort(key=lambda grade: grade.member.student)

    def _due(self, members: Sequence[ClassMember]) -> Iterator[Task]:
        for member in members:
            job = replace(self.job, mapping=self.mappings.get(member.student, ""))
            task = Task(Work.of(member, job.rubric.limits.file_mb), job)
            if outcome := self._still_good(task):
                self.reused += 1
                self._publish(member, outcome)
            else:
                yield task

    def _still_good(self, task: Task) -> GradedWork | None:
        try:
            record = stored.load(self.folder.record(task.work.student), Record)
        except stored.Damaged:
            return None
        if record is None:
            return None
        changes = record.changes(task)
        # Said at once, since a forgotten --seed or --rubric is about to replace the official results.
        if news := [change for change in changes if change != "submission" and change not in self._announced]:
            self._announced.update(news)
            self.display.say(f"Changed since the last run: {', '.join(news)}. The work affected is graded again.")
        # A review may come from a missing package or a passing fault, so it is tried again until someone settles it.
        settled = {override.question for override in self.overrides.get(task.work.student, [])}
        waiting = {question.id for question in record.outcome.result.questions if question.status == "review"}
        return None if changes or waiting - settled else record.outcome

    def _publish(self, member: ClassMember, outcome: GradedWork) -> None:
        own = [override for override in self.overrides.get(member.student, []) if override.question in self.job.points]
        result = overrides.apply(replace(outcome.result, notes=[*member.notes, *outcome.result.notes]), own)
        self.folder.publish(member.student, result)
        self.grades.append(Grade.of(member, result, bool(own), outcome.code_digest))
        for question in result.questions:
            for mistake, hint in zip(question.mistakes, question.hints):
                self.hints[question.id, mistake] = min(hint, self.hints.get((question.id, mistake), hint))
        if not result.problem:
            self.protections.add(tuple(result.protections))
        self.display.advance()
