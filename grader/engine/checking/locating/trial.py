"""Changed copies of a student's function are run: on a few small calls first, and then against the checks."""

import ast
import copy
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, TypeVar

from grader.engine.checking.attempt import Attempt
from grader.engine.checking.compare import is_close
from grader.engine.checking.failure import Call, Failure
from grader.engine.checking.forms import conform, respelt
from grader.engine.checking.student import Rewrite, with_rewrite
from grader.engine.checking.suite import Suite

_MOST_STEPS, _STEPS_AT_ONCE, _MOST_AT_ONCE = 5_000_000, 300_000, 120
_FEWEST_CALLS, _MOST_CALLS, _MOST_NUMBERS = 2, 24, 300
_SIDE_ISSUES = ("integer", "changed", "aliased", "unsteady")
_CALCULATES = re.compile(r"(numpy\.linalg|scipy\.(optimize|linalg|stats)|sklearn\.(?!datasets))")
Candidate = TypeVar("Candidate")
Source = Callable[[Candidate, dict[str, Any]], str]
"""The function as a candidate would have it, for a call with these arguments."""


class Trial:
    def __init__(self, attempt: Attempt, suite: Suite, unedited: str, failed: Call) -> None:
        """`failed` is the call that the feedback shows."""
        self._attempt, self._evidence, self._suite = attempt, attempt.evidence, suite
        self._unedited, self.failed = unedited, failed
        self.question = attempt.function.question
        self.calls = self._calls_to_try()
        """The wrong ones come first, the smallest foremost, since it is put to every candidate."""
        self.has_wrong_call = bool(self.calls) and not self.is_right(self.calls[0])
        """If not, only a check can tell what is wrong, as with a mean of random draws."""
        self.is_harmful = "changed" in attempt.kinds
        self._steps = 0
        self._before: dict[int, Call] = {}

    @property
    def imported(self) -> list[str]:
        """The names that the work takes from libraries that only calculate, at its top level or in the answer."""
        modules = self._attempt.function.sandbox.setting.program.modules
        nodes = [*ast.walk(ast.parse(self._unedited)), *(node for module in modules for node in module.nodes)]
        imports = (node for node in nodes if isinstance(node, ast.ImportFrom) and _CALCULATES.match(node.module or ""))
        return [each.asname or each.name for node in imports for each in node.names]

    def mistake_behind(self, failure: Failure) -> str | None:
        return getattr(self._attempt.mistakes.get(failure.kind), "id", None)

    def guarded(self, source: str) -> str:
        """It then gives nothing if it changes an argument."""
        return f"{source}\n{self.failed.name} = __harmless__({self.failed.name})"

    def value_of(self, source: str, call: Call) -> Any:
        return self._attempt.function.try_edits(call, [source], _STEPS_AT_ONCE).value[0]

    def sift(self, candidates: Sequence[Candidate], source: Source[Candidate]) -> Iterator[Candidate]:
        """Those with which every call is right, in order, for as long as the steps last."""
        calls = self.calls if self.has_wrong_call else [self.failed, *self.calls[:_FEWEST_CALLS]]
        last_step = self._steps + _MOST_STEPS
        while candidates and self._steps < last_step and (self.has_wrong_call or self.calls):
            verdicts = self._verdicts(calls[0], candidates[:_MOST_AT_ONCE], source)
            if not verdicts:
                return
            for candidate in compress(candidates, verdicts):
                if all(self._verdicts(call, [candidate], source) == [True] for call in calls[1:]):
                    yield candidate
            candidates = candidates[len(verdicts) :]

    def parts_mended(
        self, candidates: Sequence[Candidate], source: Source[Candidate]
    ) -> Iterator[tuple[Candidate, set[int]]]:
        """Where a call has several wrong parts, those that put some of them right and spoil none."""
        if isinstance(self.question.returns, str) or self.question.could_be_right:
            return
        for call in (each for each in self.calls if each.value):
            expected = self.question(**copy.deepcopy(call.arguments))
            if len(wrong := self._wrong_parts(call, expected)) > 1:
                break
        else:
            return
        last_step = self._steps + _MOST_STEPS // 4
        while candidates and self._steps < last_step:
            results = self._results(call, candidates[:_MOST_AT_ONCE], source)
            for candidate, result in zip(candidates, results):
                if result.value is not None and (left := self._wrong_parts(result, expected)) < wrong:
                    yield candidate, wrong - left
            candidates = candidates[len(results) :]

    def mended_by(self, rewrite: Rewrite, must_be_harmless: bool = False) -> set[str]:
        """The failed checks that it passes. There are none unless it passes all, apart from a side issue."""
        is_guarded = must_be_harmless or (self.question.copy_safety and not self.is_harmful)
        guard = self.guarded if is_guarded else str
        student = with_rewrite(self._attempt.student, self.question.name, lambda given: guard(rewrite(given)))
        # Demanding checks are slow, so they are run only where no other shows the slip.
        is_plain = any(outcome.failure for check, outcome in self._attempt.outcomes if not check.marks.demanding)
        mended = set()
        for check, outcome in sorted(self._attempt.outcomes, key=lambda pair: not pair[1].failure):
            kind = outcome.failure and outcome.failure.kind
            if is_plain and check.marks.demanding:
                mended |= {check.id} if kind and kind not in _SIDE_ISSUES else set()
                continue
            after = outcome if kind == "changed" and not is_guarded else self._suite.run(check, student, shrink=False)
            if after.status == "passed":
                mended |= {check.id} if kind and kind != "changed" else set()
            # Trouble with integers is looked for only in a right function, so mending the slip may bring it out.
            elif kind not in _SIDE_ISSUES and not (after.failure and after.failure.kind == "integer"):
                return set()
        return mended

    def _verdicts(self, call: Call, candidates: Sequence[Candidate], source: Source[Candidate]) -> list[bool]:
        """For as many of the first as one request has steps for."""
        if id(call) not in self._before:
            self._before[id(call)] = self._returning(self.value_of(self._unedited, call), call)
        before = self._before[id(call)]
        is_blind = call is self.failed and not self.has_wrong_call
        # A function that mends by itself depends on more than its lines.
        if not is_blind and self.is_right(before) != self.is_right(call):
            return []
        calls = self._results(call, candidates, source)
        if is_blind:
            return [each.value is not None and repr(each.value) != repr(before.value) for each in calls]
        return list(map(self.is_right, calls))

    def _results(self, call: Call, candidates: Sequence[Candidate], source: Source[Candidate]) -> list[Call]:
        sources = [source(each, call.arguments) for each in candidates]
        reply = self._attempt.function.try_edits(call, sources, _STEPS_AT_ONCE)
        self._steps += reply.steps
        return [self._returning(value, call) for value in reply.value]

    def _wrong_parts(self, call: Call, expected: Any) -> set[int]:
        pairs = enumerate(zip(call.value, expected))
        return {at for at, pair in pairs if not is_close(*pair, self.question.tolerance)}

    def _calls_to_try(self) -> list[Call]:
        evidence = self._evidence
        calls = evidence.probes
        if not self.question.could_be_right:
            # Other failures may be of calls that have several right answers, so they serve only for want of better.
            failed = [each.call for each in evidence.failures if not evidence.is_wrong]
            own = [call for call in failed if call and call.name == self.failed.name]
            calls = [*evidence.calls, *own, *filter(evidence.is_right, evidence.made)]
        small = {id(call): call for call in calls if is_small(call)}.values()
        return sorted(small, key=lambda call: (self.is_right(call), _size(call.arguments)))[:_MOST_CALLS]

    def _returning(self, value: Any, call: Call) -> Call:
        try:
            value = None if value is None else conform(value, self.question.returns)
        except Failure:
            value = None
        if isinstance(value, str | set):
            value = respelt(value, self.question(**call.arguments), self.question.returns)
        return replace(call, value=value)

    def is_right(self, call: Call) -> bool:
        return call.value is not None and (self.question.could_be_right or self._evidence.is_right)(call)


def is_small(call: Call) -> bool:
    return _size(call.arguments) <= _MOST_NUMBERS


def _size(value: Any) -> int:
    if isinstance(value, dict | list | tuple):
        return sum(map(_size, value.values() if isinstance(value, dict) else value))
    return getattr(value, "size", 1)
