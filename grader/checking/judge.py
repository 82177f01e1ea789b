"""Settles each question, so that one mistake costs once."""

from dataclasses import replace

from grader.checking.attempt import Attempt
from grader.checking.cast import Cast, Exercise, placed
from grader.checking.failure import Failure, Halt
from grader.checking.role import Binding, Ruling
from grader.checking.student import Student, calls_of
from grader.checking.suite import Suite
from grader.result import CheckResult, Figure, QuestionResult, status_of
from grader.sandbox.sandbox import Sandbox

SLOW_CALL_SECONDS = 0.03
"""A right function that takes longer than this on small problems is stood in for, to keep within the limits."""


class Judge:
    def __init__(self, exercise: Exercise, cast: Cast, suite: Suite, use_stand_ins: bool) -> None:
        self._exercise, self._cast, self._suite, self._use_stand_ins = exercise, cast, suite, use_stand_ins
        self._attempts: dict[str, Attempt] = {}
        self._under_way: set[str] = set()
        self._spares: list[Sandbox] = []

    def question(self, question: str, points: float, figures: bool) -> QuestionResult:
        binding = self._cast.find(question)
        if isinstance(binding, Ruling):
            return self._ruled(question, points, binding)
        attempt = self._best_attempt(binding)
        result = attempt.result(question, points)
        result.location = binding.function.where if binding.function else ""
        result.notes = list(binding.notes)
        if binding.doubt and result.status in ("partial", "failed") and not result.mistakes:
            result.status, result.score = "review", None
            result.notes.append(f"{binding.name} fails checks, but the match is in doubt: {binding.doubt}.")
        if figures and result.status in ("passed", "partial", "failed") and not _hit_limit(attempt):
            result.figures = self._figures(question, attempt)
        return result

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
        rough = [other for other in upstream if other.role.approximate and other not in broken]
        slow = [other for other in rough if _is_slow(self._attempts[other.role.name])]
        best = self._attempt(binding, broken + slow)
        # A caller may make up for its own helper's fault, so the code as it stands gets a try too.
        usable = not any(_hit_limit(attempt) or attempt.has("missing") for attempt in self._attempts_of(broken))
        others: list[list[Binding]] = [[]] if (broken and usable) or (slow and not broken and not best.mistakes) else []
        if rough and not slow and not best.mistakes:
            others.append(broken + rough)
        for replaced in others:
            if best.share == 1 or best.has("missing"):
                break
            other = self._attempt(binding, replaced)
            if other.share == 1 or (other.share > best.share and not best.needs_review):
                best = other
        return best

    def _attempts_of(self, bindings: list[Binding]) -> list[Attempt]:
        return [self._attempts[binding.role.name] for binding in bindings]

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

    def _attempt(self, binding: Binding, replaced: list[Binding]) -> Attempt:
        student = Student(self._cast.find, self._sandbox_with(replaced))
        names = [role for role in binding.role.uses if any(other.role.name == role for other in replaced)]
        return Attempt.make(self._suite, binding, student, names, self._exercise.mistakes)

    def _sandbox_with(self, replaced: list[Binding]) -> Sandbox:
        own = self._cast.sandbox
        stand_ins = []
        for binding in replaced:
            attempt = self._attempts[binding.role.name]
            manner = {"imitate": not _hit_limit(attempt), "overrule": attempt.share < 1}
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

    def _ruled(self, question: str, points: float, ruling: Ruling) -> QuestionResult:
        score = {"passed": points, "review": None}.get(ruling.status, round(points * ruling.share, 2))
        check = CheckResult(f"{question}::ruling", ruling.title, ruling.status, score, points, ruling.message)
        result = QuestionResult(question, ruling.status, score, points, location=ruling.location, notes=[*ruling.notes])
        if ruling.status == "failed":
            result.status = status_of(ruling.share, 1)
        if ruling.mistake:
            known = (each for each in self._exercise.mistakes if each.id == ruling.mistake and question in each.signs)
            result.mistakes, result.hints = [ruling.mistake], [next(known).hint]
        result.checks = [replace(check, cause=ruling.mistake)] if ruling.title else []
        result.figures, result.stand_ins = list(ruling.figures), list(ruling.stand_ins)
        return result


def _hit_limit(attempt: Attempt) -> bool:
    return any(outcome.failure and outcome.failure.kind == "limit" for _, outcome in attempt.outcomes)


def _is_slow(attempt: Attempt) -> bool:
    seconds = sorted(call.reply.seconds for call in calls_of(attempt.student))
    return seconds[len(seconds) // 2] > SLOW_CALL_SECONDS
