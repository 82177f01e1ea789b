"""The grading of one submission, as a pytest plugin, and the result that comes of it."""

import sys
from collections.abc import Callable
from dataclasses import replace

from grader.engine.checking.cast import Cast
from grader.engine.checking.judge import Judge
from grader.engine.checking.role import Binding
from grader.engine.checking.session import GradingSession
from grader.engine.checking.suite import Suite
from grader.engine.job import PACKAGE, Job
from grader.engine.plumbing.errors import UsageError
from grader.engine.result import QuestionResult, Result
from grader.engine.sandbox import preload
from grader.engine.sandbox.process import Undecided
from grader.engine.sandbox.sandbox import Sandbox, Setting, Transport
from grader.engine.submission.program import Program
from grader.exercise import attempts, casting

EVERY_PROTECTION = ["environment", "reads", "writes", "signals", "network", "processes"]


class Run(GradingSession):
    def __init__(self, program: Program, job: Job, connect: Callable[[], Transport] | None = None) -> None:
        """`connect` runs the code in this process, for a student's own use, in place of a worker."""
        super().__init__(casting.EXERCISE, job.rubric.check_sources, job.rubric.seed, job.points, job.figures)
        self._program, self._job, self._connect = program, job, connect
        self._cast: Cast | None = None

    def judge(self, suite: Suite, questions: list[str]) -> Judge:
        job, rubric = self._job, self._job.rubric
        hidden = [PACKAGE, PACKAGE.parent / "reference", *job.hidden]
        libraries = preload.needed_by(self._program, questions)
        setting = Setting(self._program, rubric.limits, job.python or sys.executable, hidden, rubric.legacy)
        setting = replace(setting, preload=libraries, connect=self._connect)
        if job.require_confinement:
            _refuse_unless_confined(setting)
        is_template = not job.mapping and casting.is_template_work(self._program, rubric.points)
        if rubric.mode == "template" or (rubric.mode == "auto" and is_template):
            self._cast = casting.template_cast(setting, rubric.points)
        else:
            from grader.matching.deciding import free_form_cast

            self._cast = free_form_cast(setting, rubric.conventions, job.mapping, rubric.stand_ins)
        return Judge(casting.EXERCISE, self._cast, suite, rubric.stand_ins)

    def doubt_about(self, result: QuestionResult) -> str | None:
        assert self._cast is not None
        question, is_template = result.id, self._cast.mode == "template"
        if self._is_mapped(question) or (result.status == "failed" and self._program.syntax_error_in(question)):
            return None
        found = self._cast.find(question)
        judged = found.function if isinstance(found, Binding) else None
        if result.status == "missing" or (judged and judged.is_stub):
            unread = self._cast.sandbox.unread
            return next(attempts.unjudged_attempts(question, self._program, unread, is_template), None)
        return next(attempts.rival_answers(judged, self._program), None) if judged and is_template else None

    def _is_mapped(self, question: str) -> bool:
        if not self._job.mapping:
            return False
        from grader.matching.mapping import read_mapping

        return question in read_mapping(self._job.mapping)

    def result(self, fingerprints: dict[str, str]) -> Result:
        if self._cast is None:
            return Result(submission=self._program.name)
        sandbox = self._cast.sandbox
        return Result(
            submission=sandbox.setting.program.name,
            mode=self._cast.mode,
            notes=[*sandbox.setting.program.notes, *sandbox.notes],
            questions=self.results,
            protections=sandbox.setting.protections,
            fingerprints=fingerprints,
        )


def _refuse_unless_confined(setting: Setting) -> None:
    empty = Sandbox(replace(setting, program=Program("", [])))
    try:
        empty.load()
    except Undecided as undecided:
        raise UsageError(f"--require-confinement: {undecided}.") from None
    finally:
        empty.close()
    if lacking := [name for name in EVERY_PROTECTION if name not in empty.setting.protections]:
        raise UsageError(f"--require-confinement: this machine can't confine {', '.join(lacking)}. Nothing was run.")
