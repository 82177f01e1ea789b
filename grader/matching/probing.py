"""How well one function answers one question, at best."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import combinations, islice
from typing import Any

import numpy as np

from grader.engine.checking.compare import is_close
from grader.engine.checking.failure import Call, Failure, Final, Review
from grader.engine.checking.forms import conform, numbers_in, shape_of
from grader.engine.checking.mistake import Evidence, recognise
from grader.engine.checking.student import StudentFunction
from grader.engine.sandbox.sandbox import Sandbox
from grader.exercise import data
from grader.exercise.questions.learning_curve_errors import wrong_curve
from grader.exercise.recognising.vocabulary import CURVES, SOLVERS, says_validation
from grader.matching.adapter import Adapter, Pick, is_tall_table, lines_of, parts_of, picked, starts_with_ones
from grader.matching.calling import Candidate, Convention, ObservedCall
from grader.matching.conventions import Conventions
from grader.matching.curves import is_axis

_MAX_PROBES = 400
_MAX_DIAGNOSES = 16
_MAX_SLOW_PROBES, _MAX_SLOW_DIAGNOSES = 12, 3
"""For a descent by hand, which takes thousands of steps at each call."""


class Agreement(IntEnum):
    RAISES = 1
    FORM = 2
    """The result has the question's form, and wrong values that match no known mistake."""
    MISTAKE = 3
    RIGHT = 4


@dataclass
class Match:
    adapter: Adapter
    agreement: Agreement
    mistake: str = ""
    error: str = ""
    is_blank: bool = False
    """It returns zeros, as the course's own skeletons do."""
    mutates: bool = False
    """It is right, but changes its arguments, which may spoil the functions that call it."""
    conflict: str = ""
    """Why the evidence points both ways."""

    @property
    def is_unsure(self) -> bool:
        return bool(self.adapter.doubt) and self.agreement < Agreement.MISTAKE


@dataclass
class Prober:
    candidate: Candidate
    sandbox: Sandbox
    allowed: Conventions

    def best(self, forms: list[ObservedCall]) -> Match | None:
        """The author's own calls come first: a call that nobody makes can't excuse what those get wrong."""
        seen = self.among(self.candidate.observed(forms), stop_when_right=False)
        best = max(seen, key=lambda match: match.agreement, default=None)
        if best and best.agreement == Agreement.RIGHT and any(match.mistake == "broadcast" for match in seen):
            best.conflict = "is right for some of the shapes that the code passes to it, and broadcasts for others"
        elif best and best.agreement == Agreement.RIGHT and self.candidate.question in ("cost", "gradient"):
            best = next((match for match in seen if _differs_only_in_shape(match, best, seen)), best)
        if best and best.agreement >= Agreement.MISTAKE:
            return best
        others = self.among(self.candidate.conceivable(forms))
        # Given a shape that it was never meant for, even a sound function broadcasts.
        other = max(
            others,
            key=lambda match: Agreement.FORM - 0.5 if match.mistake == "broadcast" else match.agreement,
            default=None,
        )
        if best and best.agreement == Agreement.FORM:
            if other and other.agreement == Agreement.RIGHT:
                best.conflict = "is wrong as the code calls it, and right with arguments of another shape"
            return best
        return max(filter(None, (best, other)), key=lambda match: match.agreement, default=None)

    def among(self, conventions: Iterable[Convention], stop_when_right: bool = True) -> list[Match]:
        matches: list[Match] = []
        for convention in islice(conventions, _MAX_SLOW_PROBES if self._descends_by_hand else _MAX_PROBES):
            try:
                matches += self._try(convention)
            except Final as final:  # it hung, or ended its process
                return [*matches, Match(self._adapter(convention), Agreement.RAISES, error=final.failure.text)]
            except Review:  # if this is the function, the checks will meet the same obstacle and report it
                return [*matches, Match(self._adapter(convention), Agreement.RAISES)]
            if stop_when_right and any(match.agreement == Agreement.RIGHT for match in matches):
                return matches
        right = {match.adapter.passings for match in matches if match.agreement == Agreement.RIGHT}
        unexplained = (
            match for match in matches if match.agreement == Agreement.FORM and match.adapter.passings not in right
        )
        for match in islice(unexplained, _MAX_SLOW_DIAGNOSES if self._descends_by_hand else _MAX_DIAGNOSES):
            self._diagnose(match)
        return matches

    def _adapter(self, convention: Convention) -> Adapter:
        function, slots = self.candidate.function, {passing.slot for passing in convention}
        lacks = {"contract", "like", "penalized"} | (
            {"lam", "lambdas"} - slots if self.candidate.question in CURVES else set()
        )
        # A step that suits one scale of data fails on another, which is no fault.
        lacks |= {"unscaled"} if slots & {"step", "iterations"} or self._descends_by_hand else set()
        passes = tuple(passing.constant.rpartition(":")[2] for passing in convention if passing.slot == "function")
        question = self.candidate.asked
        adapter = Adapter(question, function.address, function, lacks=frozenset(lacks), passes=passes)
        return replace(adapter, passings=convention, part=self.candidate.part)

    @cached_property
    def _descends_by_hand(self) -> bool:
        """Whether it trains with no library's solver."""
        function = self.candidate.function
        reached = self.sandbox.setting.program.calls.reach(function.name)
        trains = self.candidate.question in ("train", *CURVES)
        return trains and not any(re.match(SOLVERS, name) for name in reached)

    def _try(self, convention: Convention) -> Iterator[Match]:
        adapter = self._adapter(convention)
        # The form is left open, since one result may hold the answer in several places.
        unread = StudentFunction(replace(adapter, question=replace(adapter.question, returns="any")), self.sandbox, [])
        try:
            call = unread.ask(dict(adapter.question.probes[0]))
        except Failure as failure:
            yield Match(adapter, Agreement.RAISES, error=failure.text)
            return
        readings = (
            self._curves(adapter, call) if self.candidate.question in CURVES else _answers(adapter, call.reply.value)
        )
        yield from filter(None, (self._judged(reading, call) for reading in readings))

    def _curves(self, adapter: Adapter, call: Call) -> Iterator[Adapter]:
        """Each pair of curves in the result, or else in the figure, with each setting it may have of its own."""
        in_columns, lines = is_tall_table(call.reply.value), lines_of(call)
        parts, names = parts_of(call.reply.value, in_columns)[:5], self.candidate.function.returned_names
        names = tuple(call.reply.value) if isinstance(call.reply.value, dict) else names
        axes = [np.ravel(part).tolist() for part in parts if is_axis(part)]
        curves = [at for at, part in enumerate(parts) if shape_of(part) and not is_axis(part)]
        if len(curves) >= 2:
            adapter = replace(adapter, in_columns=in_columns)
            pairs = [_in_order(*pair, names if len(names) == len(parts) else []) for pair in combinations(curves, 2)]
        else:
            adapter, axes = (
                replace(adapter, draws=True),
                [line.x for line in lines if line.x[1] - line.x[0] != 1 and min(line.x) >= 0],
            )
            labels = [line.label for line in lines[:5]]
            pairs = [_in_order(*pair, labels) for pair in combinations(range(len(labels)), 2)]
        if self.candidate.question == "learning_curve_errors":
            settings: list[dict[str, Any]] = [{}] if adapter.takes("lam") else [{"lam": 0}, {"lam": 1}]
        else:
            lambdas = {} if adapter.takes("lambdas") else {"lambdas": axes[0] if axes else data.LAMBDAS}
            settings = [{**lambdas, "penalized": flag} for flag in self.allowed.measures]
        return (replace(adapter, pick=pair, fixed=fixed) for pair in pairs for fixed in settings)

    def _judged(self, adapter: Adapter, call: Call) -> Match | None:
        question, arguments = adapter.question, call.arguments | adapter.fixed
        # At lam=0 the first fits are not unique, and this model leaves them open.
        answers = [wrong_curve()] if question.name == "learning_curve_errors" else question.answers
        answer = adapter.extract(call.reply.value, call)
        try:
            value = conform(answer, question.returns)
        except Failure:
            is_square = question.name == "gradient" and sorted(shape_of(answer)) == sorted(arguments["X"].shape)
            return Match(adapter, Agreement.MISTAKE, "broadcast") if is_square else None
        is_right = any(is_close(value, right(**arguments), question.tolerance) for right in answers)
        if adapter.takes("mean") or adapter.takes("spread"):
            # Given our statistics, it can show that it writes to its argument, but not that the author's are right.
            return Match(adapter, Agreement.RIGHT) if is_right and call.reply.changed else None
        if is_right:
            return Match(adapter, Agreement.RIGHT, mutates=bool(call.reply.changed))
        if "degree" in arguments and _keeps_its_input(adapter) and self._adds_to_x(value, arguments):
            return Match(replace(adapter, extra_powers=True), Agreement.RIGHT)
        if question.returns == "vector" and len(value) != arguments["X"].shape[1]:
            return None
        if "lambdas" in arguments and len(value[0]) != len(arguments["lambdas"]):
            return None
        parts = value if question.name in CURVES else [value[:, 1:] if question.returns == "matrix" else value]
        return Match(adapter, Agreement.FORM, is_blank=not any(map(np.any, parts)))

    def _adds_to_x(self, value: Any, arguments: dict[str, Any]) -> bool:
        return is_close(value, self.candidate.asked(**arguments | {"degree": arguments["degree"] + 1}))

    def _diagnose(self, match: Match) -> None:
        evidence = Evidence(StudentFunction(match.adapter, self.sandbox, []), [Failure("value", "")], False)
        if mistake := recognise(evidence).get("value"):
            match.agreement, match.mistake = Agreement.MISTAKE, mistake.id


def _answers(adapter: Adapter, result: Any) -> Iterator[Adapter]:
    picks: list[Pick] = [None, *range(min(len(result), 6))] if isinstance(result, tuple | list) else [None]
    if isinstance(result, dict):
        picks = ["x"] if "x" in result else list(result)[:6]
    for pick in picks:
        array = numbers_in(picked(result, pick))
        yield replace(adapter, pick=pick, gives_ones=array is not None and array.ndim == 2 and starts_with_ones(array))


def _keeps_its_input(adapter: Adapter) -> bool:
    return any(passing.shape == "with ones" for passing in adapter.passings)


def _in_order(first: int, second: int, names: Sequence[str]) -> tuple[int, int]:
    """Only the author's names can put validation first; otherwise the search would excuse swapped curves."""
    return (
        (second, first)
        if names and says_validation(names[first]) and not says_validation(names[second])
        else (first, second)
    )


def _differs_only_in_shape(match: Match, right: Match, seen: list[Match]) -> bool:
    """Whether it is a known mistake, made for other shapes that the author's code passes in the same places."""

    def places(each: Match) -> list[tuple[str, str, Any]]:
        return [(passing.name, passing.slot, passing.constant) for passing in each.adapter.passings]

    alike = (each for each in seen if each.adapter.passings == match.adapter.passings)
    is_wrong = match.agreement == Agreement.MISTAKE and all(each.agreement < Agreement.RIGHT for each in alike)
    return is_wrong and places(match) == places(right) and _layouts(match) == _layouts(right)


def _layouts(match: Match) -> list[str]:
    return [passing.shape for passing in match.adapter.passings if passing.slot == "X"]
