"""Settles each question, so that one mistake costs once."""

from dataclasses import replace
from typing import Any

from grader.engine.checking.attempt import Attempt
from grader.engine.checking.cast import Cast, Exercise, placed
from grader.engine.checking.failure import Failure, Halt
from grader.engine.checking.role import Binding, Verdict
from grader.engine.checking.student import Student, calls_of
from grader.engine.checking.suite import Suite
from grader.engine.result import CheckResult, Figure, QuestionResult, status_of
from grader.engine.sandbox.sandbox import Sandbox

_HEADROOM = 10
"""Numbers this many times larger than a solver was tested on may defeat it, and that must not be hidden."""


class Judge:
    def __init__(self, exercise: Exercise, cast: Cast, suite: Suite, use_stand_ins: bool) -> None:
        self._exercise, self._cast, self._suite, self._use_stand_ins = exercise, cast, suite, use_stand_ins
        self._attempts: dict[str, Attempt] = {}
        self._under_way: set[str] = set()
        self._spares: list[Sandbox] = []

    def question(self, question: str, points: float, figures: bool) -> QuestionResult:
        binding = self._cast.find(question)
        if isinstance(binding, Verdict):
            return self._decided(question, points, binding)
        attempt = self._best_attempt(binding)
        result = attempt.result(question, points)
        result.location = binding.function.where if binding.function else ""
        result.notes = list(binding.notes)
        doubt = binding.doubt
        if not binding.is_general and attempt.kinds == {"raised"}:
            doubt = doubt or "it raises only on inputs that it may not be meant for"
        if doubt and result.status in ("partial", "failed") and not result.mistakes:
            result.status, result.score = "review", None
            result.notes.append(f"{binding.name} fails checks, but the match is in doubt: {doubt}.")
        if figures and result.status in ("passed", "partial", "failed") and not attempt.hit_limit:
            result.figures = self._figures(question, attempt)
        return result

    def is_written(self, question: str) -> bool:
        functions = self._cast.sandbox.setting.program.functions
        return any(function.name == question and not function.is_stub for function in functions)

    def close(self) -> None:
        for sandbox in (self._cast.sandbox, *self._spares):
            sandbox.close()
        self._cast.close()

    def _best_attempt(self, binding: Binding) -> Attempt:
        question = binding.role.name
        if question not in self._attempts:
            self._under_way.add(question)
            self._attempts[question] = self._try_in_turn(binding, self._upstream(binding))
            self._under_way.remove(question)
        return self._attempts[question]

    def _try_in_turn(self, binding: Binding, upstream: list[Binding]) -> Attempt:
        broken = [other for other in upstream if self._best_attempt(other).share < 1]
        # A solver that has passed is swapped for an exact one, so that its roughness and slowness cost nothing here.
        solvers = [other for other in upstream if other.role.approximate and other not in broken]
        shortcuts = [each for solver in solvers for each in self._shortcuts_for(solver)]
        names = [other.role.name for other in broken]
        student = Student(self._cast.find, self._sandbox_with(broken), shortcuts)
        best = Attempt.make(self._suite, binding, student, names, self._exercise.mistakes)
        faults = [self._attempts[name] for name in names]
        if not (broken or solvers) or any(each.hit_limit or each.has("missing") for each in [best, *faults]):
            return best
        # A caller may make up for its own helper's fault, so the code as it stands gets a try too.
        student = Student(self._cast.find, self._cast.sandbox)
        failed = [check for check, outcome in best.outcomes if outcome.status != "passed"]
        for check in failed:
            outcome = self._suite.run(check, student, shrink=False)
            if outcome.status == "passed":
                own = Attempt.make(self._suite, binding, student, [], self._exercise.mistakes)
                return own if own.share == 1 or (own.share > best.share and not best.needs_review) else best
            if not broken or outcome.failure is None or outcome.failure.kind == "limit":
                break
        return best

    def _shortcuts_for(self, solver: Binding) -> list[dict[str, Any]]:
        tested = [call.sent for call in calls_of(self._attempts[solver.role.name].student)]
        arrays = {
            key: [type(value).__name__, value.ndim, _HEADROOM * max(float(abs(sent[key]).max()) for sent in tested)]
            for key, value in tested[0].items()
            if hasattr(value, "ndim")
        }
        stand_ins = placed(self._exercise.stand_ins(solver), solver, self._cast.sandbox.setting.program)
        return [each | {"only_for": arrays} for each in stand_ins]

    def _upstream(self, binding: Binding) -> list[Binding]:
        if not self._use_stand_ins or (binding.function and binding.function.is_stub):
            return []
        graph = self._cast.sandbox.setting.program.graph
        reached = graph.reach(binding.name, *binding.passes)
        found = (self._cast.find(role) for role in binding.role.uses if role not in self._under_way)
        return [
            other
            for other in found
            if isinstance(other, Binding)
            and other.names & {*reached, *binding.passes}
            and other.name != binding.name
            and self._exercise.stand_ins(other)
        ]

    def _sandbox_with(self, replaced: list[Binding]) -> Sandbox:
        own = self._cast.sandbox
        stand_ins = []
        for binding in replaced:
            attempt = self._attempts[binding.role.name]
            manner = {"imitate": not attempt.hit_limit}
            stand_ins += [
                each | manner for each in placed(self._exercise.stand_ins(binding), binding, own.setting.program)
            ]
        if not stand_ins:
            return own
        wanted = next((spare for spare in self._spares if spare.stand_ins == stand_ins), None)
        if wanted is None:
            self._spares.append(wanted := Sandbox(own.setting, stand_ins))
        # One runs at a time, to save memory. A closed one starts again when it is called.
        for spare in self._spares:
            if spare is not wanted:
                spare.close()
        return wanted

    def _figures(self, question: str, attempt: Attempt) -> list[Figure]:
        draw = self._exercise.figures.get(question)
        try:
            return draw(attempt.student) if draw else []
        except (Failure, Halt):
            return []

    def _decided(self, question: str, points: float, verdict: Verdict) -> QuestionResult:
        score = {"passed": points, "review": None}.get(verdict.status, round(points * verdict.share, 2))
        check = CheckResult(f"{question}::verdict", verdict.title, verdict.status, score, points, verdict.message)
        result = QuestionResult(
            question, verdict.status, score, points, location=verdict.location, notes=[*verdict.notes]
        )
        if verdict.status == "failed":
            result.status = status_of(verdict.share, 1)
        if verdict.mistake:
            known = (each for each in self._exercise.mistakes if each.id == verdict.mistake and question in each.signs)
            result.mistakes, result.hints = [verdict.mistake], [next(known).hint]
        result.checks = [replace(check, cause=verdict.mistake)] if verdict.title else []
        result.figures, result.stand_ins = list(verdict.figures), list(verdict.stand_ins)
        return result
