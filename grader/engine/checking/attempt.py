"""One run of a question's checks, and the score that follows from it."""

from dataclasses import dataclass

from grader.engine.checking.answers import Binding
from grader.engine.checking.describe import describe
from grader.engine.checking.failure import Failure, Kind
from grader.engine.checking.mistake import Evidence, Mistake, recognise
from grader.engine.checking.student import Student
from grader.engine.checking.suite import Check, CheckOutcome, Suite
from grader.engine.result import UNEARNED, CheckResult, QuestionResult, status_of


@dataclass
class Attempt:
    student: Student
    stand_ins: list[str]
    outcomes: list[tuple[Check, CheckOutcome]]
    mistakes: dict[Kind, Mistake]
    notes: list[str]

    @classmethod
    def make(cls, suite: Suite, binding: Binding, student: Student, stand_ins: list[str]) -> "Attempt":
        outcomes: list[tuple[Check, CheckOutcome]] = []
        final, notes = None, []
        for check in suite.checks(binding.question.name):
            if not check.marks.needs & binding.lacks:
                # Only the first failure is shown in full, so only that is worth shrinking.
                outcome = final or suite.run(check, student, shrink=not any(each.failure for _, each in outcomes))
                hit_limit = outcome.failure is not None and outcome.failure.kind == "limit"
                if outcome.failure and outcome.failure.is_exhaustion and check.marks.demanding and not final:
                    notes.append(f"Left out, since the function ran out of time or memory there: {check.title}")
                    continue
                if hit_limit or outcome.status == "review" or (outcome.status == "missing" and not outcomes):
                    final = outcome
                if outcome.status != "skipped":
                    outcomes.append((check, outcome))
        failures = [outcome.failure for _, outcome in outcomes if outcome.failure]
        passed = [check.marks for check, outcome in outcomes if outcome.status == "passed"]
        published = any(marks.published for marks in passed) and all(marks.supporting for marks in passed)
        evidence = Evidence(getattr(student, binding.question.name), failures, published)
        return cls(student, stand_ins, outcomes, recognise(evidence), notes)

    def has(self, status: str) -> bool:
        return any(outcome.status == status for _, outcome in self.outcomes)

    @property
    def hit_limit(self) -> bool:
        return "limit" in self.kinds

    @property
    def kinds(self) -> set[Kind]:
        return {outcome.failure.kind for _, outcome in self.outcomes if outcome.failure}

    @property
    def needs_review(self) -> bool:
        return self.has("review") or not self.outcomes

    @property
    def shows_work(self) -> bool:
        """Whether there is evidence that a constant or an echo could not give."""
        proofs = [outcome.status == "passed" for check, outcome in self.outcomes if not check.marks.supporting]
        return any(proofs) or not proofs or any(mistake.earns for mistake in self.mistakes.values())

    @property
    def share(self) -> float:
        if self.needs_review or not self.shows_work:
            return 0.0
        earned = sum(check.marks.weight for check, outcome in self.outcomes if outcome.status == "passed")
        return earned / sum(check.marks.weight for check, _ in self.outcomes)

    def result(self, question: str, points: float) -> QuestionResult:
        total = sum(check.marks.weight for check, _ in self.outcomes)
        checks = [self._check(check, outcome, points * check.marks.weight / total) for check, outcome in self.outcomes]
        hints = {mistake.id: mistake.hint for mistake in self.mistakes.values()}
        result = QuestionResult(question, "review", None, points, list(hints), list(hints.values()), checks)
        if not self.needs_review:
            result.score = points if self.share == 1 else round(points * self.share, 2)
            is_missing = self.outcomes[0][1].status == "missing"
            result.status = "missing" if is_missing else status_of(self.share, 1)
            result.stand_ins = [] if is_missing else self.stand_ins
        return result

    def _check(self, check: Check, outcome: CheckOutcome, worth: float) -> CheckResult:
        worth = round(worth, 4)
        if outcome.status == "review":
            return CheckResult(check.id, check.title, "review", None, worth, outcome.reason, "review")
        if outcome.status == "missing":
            return CheckResult(check.id, check.title, "missing", 0, worth, "Not written yet.")
        if failure := outcome.failure:
            return CheckResult(check.id, check.title, "failed", 0, worth, describe(failure), self._cause(failure))
        if not self.shows_work and not self.needs_review:
            message = "This holds, and will count once the function gives right answers."
            return CheckResult(check.id, check.title, "failed", 0, worth, message, UNEARNED)
        return CheckResult(check.id, check.title, "passed", worth, worth)

    def _cause(self, failure: Failure) -> str:
        if failure.kind in self.mistakes:
            return self.mistakes[failure.kind].id
        error = failure.call and failure.call.reply.error
        return f"raised {error.kind}" if error else failure.kind
