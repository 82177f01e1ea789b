"""Settles each question, so that one mistake costs once."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from grader.engine.checking.answers import Answers, Binding, Verdict
from grader.engine.checking.attempt import Attempt, Explain
from grader.engine.checking.closer_look import look_closer
from grader.engine.checking.explaining.explain import explain, explain_breakdown
from grader.engine.checking.explaining.rules import first_sentence
from grader.engine.checking.failure import Halt
from grader.engine.checking.question import Question
from grader.engine.checking.student import Student, calls_of
from grader.engine.checking.suite import Suite
from grader.engine.plumbing.language import tr
from grader.engine.result import CheckResult, Figure, QuestionResult, status_of, verdict_id
from grader.engine.sandbox.sandbox import Sandbox
from grader.engine.sandbox.worker.standins import StandIn

_HEADROOM = 10
"""Numbers this many times larger than a solver was tested on may defeat it, and that must not be hidden."""
_MOST_LOCATED = 3
"""Questions of one submission in which edits are tried, which takes time."""


class Judge:
    def __init__(self, questions: Mapping[str, Question], answers: Answers, suite: Suite, use_stand_ins: bool) -> None:
        self._questions, self._suite, self._use_stand_ins = questions, suite, use_stand_ins
        self._find, self._workers = answers.find, answers.workers
        self._attempts: dict[str, Attempt] = {}
        self._under_way: set[str] = set()

    def question(self, question: str, points: float, figures: bool) -> QuestionResult:
        binding = self._find(question)
        if isinstance(binding, Verdict):
            return self._decided(question, points, binding)
        if binding.is_blank and binding.function:
            return self._decided(question, points, Verdict("missing", location=binding.function.where))
        attempt = self._best_attempt(binding)
        result = attempt.result(question, points, self._explainer(binding, attempt))
        result.location = binding.function.where if binding.function else ""
        result.notes = [*binding.notes, *attempt.notes]
        if result.status == "passed" and "contract" not in binding.lacks:
            result.notes += attempt.forgiven_forms
        doubt = binding.doubt
        if not binding.is_general and attempt.kinds == {"raised"}:
            doubt = doubt or tr("it raises only on inputs that it may not be meant for")
        if doubt and result.status in ("partial", "failed") and not result.mistakes:
            result.status, result.score = "review", None
            result.notes.append(
                tr("{name} fails checks, but the match is in doubt: {doubt}.", name=binding.name, doubt=doubt)
            )
        if figures and result.status in ("passed", "partial", "failed") and not attempt.hit_limit:
            result.figures = self._figures(question, attempt)
        return result

    def look_closer(self, results: Sequence[QuestionResult]) -> None:
        """Adds to the feedback, once nothing is left to judge."""
        notes = dict(self._workers.own.notes)
        # In a notebook's kernel or a debugger, edited code could spoil the student's own variables and files.
        has_worker = self._workers.own.setting.connect is None
        wrong = [each for each in results if each.status in ("partial", "failed") and each.id in self._attempts]
        for count, result in enumerate(each for each in wrong if not self._attempts[each.id].hit_limit):
            attempt = self._attempts[result.id]
            self._workers.with_stand_ins(attempt.function.sandbox.stand_ins)
            locate = has_worker and count < _MOST_LOCATED and "contract" not in attempt.function.binding.lacks
            explainer = self._explainer(attempt.function.binding, attempt)
            look_closer(result, attempt, explainer, self._questions, self._suite if locate else None)
        self._workers.own.notes = notes

    def _explainer(self, binding: Binding, attempt: Attempt) -> Explain:
        passed = [name for name in binding.question.uses if name in self._attempts and self._attempts[name].share == 1]
        return lambda failure: explain(failure, binding, attempt.function.sandbox, {*passed, *attempt.stand_ins})

    def _best_attempt(self, binding: Binding) -> Attempt:
        question = binding.question.name
        if question not in self._attempts:
            self._under_way.add(question)
            try:
                self._attempts[question] = self._try_in_turn(binding, self._upstream(binding))
            finally:
                self._under_way.remove(question)
        return self._attempts[question]

    def _try_in_turn(self, binding: Binding, upstream: list[Binding]) -> Attempt:
        broken = [other for other in upstream if self._best_attempt(other).share < 1]
        # A solver that has passed is swapped for an exact one, so that its roughness and slowness cost nothing here.
        solvers = [other for other in upstream if other.question.approximate and other not in broken]
        exact = [each for solver in solvers for each in self._exact(solver)]
        names = [other.question.name for other in broken]
        student = Student(self._find, self._sandbox_with(broken), exact)
        best = Attempt.make(self._suite, binding, student, names)
        faults = [self._attempts[name] for name in names]
        if not (broken or solvers) or any(each.hit_limit or each.has("missing") for each in [best, *faults]):
            return best
        # A caller may make up for its own helper's fault, so the code as it stands gets a try too.
        student = Student(self._find, self._workers.own)
        failed = [check for check, outcome in best.outcomes if outcome.status != "passed"]
        for check in failed:
            outcome = self._suite.run(check, student, shrink=False)
            if outcome.status == "passed":
                own = Attempt.make(self._suite, binding, student, [])
                return own if own.share == 1 or (own.share > best.share and not best.needs_review) else best
            if not broken or outcome.failure is None or outcome.failure.kind == "limit":
                break
        return best

    def _exact(self, solver: Binding) -> list[StandIn]:
        tested = [call.sent for call in calls_of(self._attempts[solver.question.name].student)]
        arrays = {
            key: [type(value).__name__, value.ndim, _HEADROOM * max(_largest(sent.get(key, 0)) for sent in tested)]
            for key, value in tested[0].items()
            if isinstance(value, np.ndarray)
        }
        return solver.placed_in(self._workers.program, only_for=arrays)

    def _upstream(self, binding: Binding) -> list[Binding]:
        if not self._use_stand_ins or (binding.function and binding.function.is_stub):
            return []
        graph = self._workers.program.graph
        reached = graph.reach(binding.name, *binding.passes)
        found = (self._find(question) for question in binding.question.uses if question not in self._under_way)
        return [
            other
            for other in found
            if isinstance(other, Binding)
            and other.names & {*reached, *binding.passes}
            and other.name != binding.name
            and other.stand_ins()
        ]

    def _sandbox_with(self, replaced: list[Binding]) -> Sandbox:
        stand_ins = []
        for binding in replaced:
            is_safe = not self._attempts[binding.question.name].hit_limit
            stand_ins += binding.placed_in(self._workers.program, imitate=is_safe)
        return self._workers.with_stand_ins(stand_ins)

    def _figures(self, question: str, attempt: Attempt) -> list[Figure]:
        try:
            return [figure for draw in self._questions[question].figures for figure in draw(attempt.student)]
        except (AssertionError, Halt):
            return []

    def _decided(self, question: str, points: float, verdict: Verdict) -> QuestionResult:
        score = {"passed": points, "review": None}.get(verdict.status, round(points * verdict.share, 2))
        check = CheckResult(verdict_id(question), verdict.title, verdict.status, score, points, verdict.message)
        if verdict.status == "review":
            check.heading = tr("The grader could not judge this, so a person will look at it.")
        result = QuestionResult(
            question, verdict.status, score, points, location=verdict.location, notes=[*verdict.notes]
        )
        if verdict.status == "failed":
            result.status = status_of(verdict.share, 1)
            check.heading = tr("This does not yet do what the question asks.")
        if breakdown := self._workers.own.breakdowns.get(verdict.message):
            meaning = explain_breakdown(breakdown, self._workers.program)
            check.heading, check.quote, check.advice = meaning.heading, meaning.quote, meaning.advice
        if verdict.mistake:
            known = (each for each in self._questions[question].mistakes if each.id == verdict.mistake)
            result.mistakes, result.hints = [verdict.mistake], [tr(next(known).hint)]
            check.heading = first_sentence(result.hints[0]) or check.heading
        result.checks = [replace(check, cause=verdict.mistake)] if verdict.title else []
        result.figures, result.stand_ins = list(verdict.figures), list(verdict.stand_ins)
        return result


def _largest(value: Any) -> float:
    return float(np.abs(np.asarray(value)).max(initial=0))
