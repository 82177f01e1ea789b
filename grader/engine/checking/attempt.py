"""One run of a question's checks, and the score that follows from it."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from grader.engine.checking.answers import Binding
from grader.engine.checking.describe import describe
from grader.engine.checking.explaining.rules import Explanation, first_sentence
from grader.engine.checking.failure import Failure, Kind
from grader.engine.checking.forms import needless_nesting
from grader.engine.checking.mistake import Evidence, Mistake, recognise
from grader.engine.checking.student import Student, StudentFunction
from grader.engine.checking.suite import Check, CheckOutcome, Suite
from grader.engine.plumbing.language import joined, tr, translatable
from grader.engine.result import UNEARNED, CheckResult, QuestionResult, status_of

Explain = Callable[[Failure], Explanation]


@dataclass
class Attempt:
    student: Student
    evidence: Evidence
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
                    note = translatable(
                        "You lose nothing, and need do nothing: {check}, which uses very large input, ran out of time "
                        "or memory and is left out."
                    )
                    notes.append(tr(note, check=check.id))
                    continue
                if hit_limit or outcome.status == "review" or (outcome.status == "missing" and not outcomes):
                    final = outcome
                if outcome.status != "skipped":
                    outcomes.append((check, outcome))
        failures = [outcome.failure for _, outcome in outcomes if outcome.failure]
        passed = [check.marks for check, outcome in outcomes if outcome.status == "passed"]
        published = any(marks.published for marks in passed) and all(marks.supporting for marks in passed)
        evidence = Evidence(getattr(student, binding.question.name), failures, published)
        return cls(student, evidence, stand_ins, outcomes, recognise(evidence), notes)

    @property
    def function(self) -> StudentFunction:
        return self.evidence.function

    @property
    def forgiven_forms(self) -> list[str]:
        """The checks put right what the student's other functions will be given as it is."""
        note = translatable(
            "You lose nothing for it, but {function} returns {got}, and not a flat array. Your functions that call it, "
            "and the demonstrations, may go wrong on that. Look for a stray comma, extra brackets, a column, or an "
            "`np.matrix`, which is never flat."
        )
        forms = (needless_nesting(call.returned, self.function.question.returns) for call in self.evidence.made)
        return [tr(note, function=self.function.binding.name, got=got) for got in filter(None, forms)][:1]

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

    def result(self, question: str, points: float, explain: Explain) -> QuestionResult:
        total = sum(check.marks.weight for check, _ in self.outcomes)
        checks = [
            self._check(check, outcome, points * check.marks.weight / total, explain)
            for check, outcome in self.outcomes
        ]
        hints = {mistake.id: tr(mistake.hint) for mistake in self.mistakes.values()}
        # One slip may give a wrong value for one input, and an exception for another.
        causes: dict[str, str] = {}
        for each in checks:
            if each.status == "failed" and each.cause not in hints:
                each.cause = causes.setdefault(f"{each.heading} {each.quote}", each.cause)
        result = QuestionResult(question, "review", None, points, list(hints), list(hints.values()), checks)
        if not self.needs_review:
            result.score = points if self.share == 1 else round(points * self.share, 2)
            is_missing = self.outcomes[0][1].status == "missing"
            result.status = "missing" if is_missing else status_of(self.share, 1)
            result.stand_ins = [] if is_missing else self.stand_ins
        return result

    def _check(self, check: Check, outcome: CheckOutcome, worth: float, explain: Explain) -> CheckResult:
        worth = round(worth, 4)
        lost = CheckResult(check.id, tr(check.title), "failed", 0, worth)
        if outcome.status == "review":
            heading = tr("The grader could not judge this, so a person will look at it.")
            return replace(lost, status="review", score=None, message=outcome.reason, cause="review", heading=heading)
        if outcome.status == "missing":
            return replace(lost, status="missing", message=tr("Not written yet."))
        if outcome.failure:
            return self._failed(lost, outcome.failure, explain(outcome.failure))
        if not self.shows_work and not self.needs_review:
            message = tr("This holds, and will count once the function gives right answers.")
            return replace(lost, message=message, cause=UNEARNED, heading=tr("This does not count yet."))
        return replace(lost, status="passed", score=worth)

    def _failed(self, lost: CheckResult, failure: Failure, explanation: Explanation) -> CheckResult:
        heading, advice, message = explanation.heading, explanation.advice, describe(failure)
        if failure.kind in self.mistakes:
            # The hint says what to do, unless the code shows more than the results do.
            advice = joined(heading, advice) if explanation.is_specific and explanation.quote else ""
            heading = first_sentence(tr(self.mistakes[failure.kind].hint)) or heading
        elif failure.kind == "value" and not explanation.is_specific and not lost.id.endswith(lost.title):
            advice = tr("The check that fails: {title}", title=lost.title) + f"\n{advice}"
        message = "\n".join(filter(None, [message, explanation.values]))
        advice = "\n".join(filter(None, [*explanation.asides, advice]))
        cause = self._cause(failure)
        return replace(lost, message=message, cause=cause, heading=heading, quote=explanation.quote, advice=advice)

    def _cause(self, failure: Failure) -> str:
        if failure.kind in self.mistakes:
            return self.mistakes[failure.kind].id
        error = failure.call and failure.call.reply.error
        return f"raised {error.kind}" if error else failure.kind
