"""Which of an author's functions answers a question."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from grader.engine.checking.failure import Missing
from grader.engine.checking.question import Question
from grader.engine.sandbox.sandbox import Sandbox
from grader.engine.submission.program import Program
from grader.exercise.recognising.vocabulary import CURVES, OPTIMISERS, question_named, says_training, slots_named
from grader.matching.calling import Candidate, ObservedCall, data_in
from grader.matching.conventions import Conventions
from grader.matching.lifting import Part
from grader.matching.probing import Agreement, Match, Prober

_SETTINGS = ("constant", "step", "iterations")
_ARITHMETIC = ("cost", "gradient")
# One function often does both jobs, under either name.
_SHARES_NAMES = {"cost": "gradient", "gradient": "cost", "normalize": "poly_features", "poly_features": "normalize"}


@dataclass
class Chooser:
    asked: Question
    sandbox: Sandbox
    usage: dict[str, list[ObservedCall]]
    known: dict[str, str]
    allowed: Conventions
    parts: list[Part]
    slices: Callable[[], list[Part]]

    @property
    def question(self) -> str:
        return self.asked.name

    @property
    def program(self) -> Program:
        return self.sandbox.setting.program

    def candidate(self, part: Part) -> Candidate:
        return Candidate(part, self.asked, self.known)

    def find(self) -> Match | None:
        """Names say where to look first. Behaviour that is right, or a known mistake, counts under any name."""
        parts = [part for part in self.parts if self._may_answer(part)]
        likely = [
            part for part in parts if part.kind != "closure" and self._fits_name(part) and not self._may_drive(part)
        ]
        matches = [match for match in self._matches(likely) if self._counts(match)]
        if not any(match.agreement >= Agreement.MISTAKE and not self._is_unregularised(match) for match in matches):
            matches += filter(self._is_telling, self._matches(part for part in parts if part not in likely))
        if not matches and self.question in _ARITHMETIC:
            matches += filter(self._is_telling, self._matches(self.slices()))
        return self._choose(matches)

    def _matches(self, parts: Iterable[Part]) -> Iterator[Match]:
        for part in parts:
            prober = Prober(self.candidate(part), self.sandbox, self.allowed)
            with contextlib.suppress(Missing):
                yield from filter(None, [prober.best(self.usage.get(part.function.address, []))])

    def _may_answer(self, part: Part) -> bool:
        function = part.function
        optimises = any(re.match(OPTIMISERS, name) for name in self.program.calls.reach(function.name))
        if function.is_stub or question_named(function.name) == "none" or (optimises and self.question in _ARITHMETIC):
            return False
        if self._may_drive(part) and question_named(function.name) != self.question:
            return False
        return part.answers or self.question in CURVES

    def _may_drive(self, part: Part) -> bool:
        """A method with no parameters that trains is often a whole step of the program, and slow."""
        return part.kind == "method" and not part.function.parameters and self.question in ("train", *CURVES)

    def _fits_name(self, part: Part) -> bool:
        named = question_named(part.function.name)
        if self.question in _ARITHMETIC and named in ("train", "normalize", "poly_features"):
            return True
        return named in (None, self.question, _SHARES_NAMES.get(self.question))

    def _is_telling(self, match: Match) -> bool:
        """Whether its behaviour alone shows that it is meant for the question."""
        part = match.adapter.part
        assert part is not None
        is_faulty = match.agreement == Agreement.MISTAKE and match.mistake != "broadcast" and part.is_final
        is_sure = match.agreement == Agreement.RIGHT or (
            is_faulty and (self.question in _ARITHMETIC or self._is_named(match))
        )
        return is_sure and not self._is_unregularised(match)

    def _is_named(self, match: Match) -> bool:
        named = question_named(match.adapter.name)
        does_both = self.question in _ARITHMETIC and named in _ARITHMETIC and match.agreement >= Agreement.FORM
        return named == self.question or does_both

    def _counts(self, match: Match) -> bool:
        if match.agreement == Agreement.RAISES and (match.adapter.takes("mean") or match.adapter.takes("spread")):
            return False
        # Almost any function gives some square array when its arguments are mixed up.
        if (match.agreement < Agreement.MISTAKE or match.mistake == "broadcast") and _goes_against_its_names(match):
            return False
        if match.agreement == Agreement.RIGHT or self._is_named(match):
            return True
        # Any function of one matrix has the form of a scaler, so an unknown result counts only if it came of the data.
        forms = self.usage.get(match.adapter.address, [])
        is_telling = match.agreement == Agreement.MISTAKE or any(
            data_in(seen) for form in forms for seen in form.values()
        )
        is_telling = is_telling and not (match.adapter.draws and match.agreement == Agreement.FORM)
        return question_named(match.adapter.name) is None and match.agreement >= Agreement.FORM and is_telling

    def _choose(self, matches: list[Match]) -> Match | None:
        plain = [match for match in matches if self._is_unregularised(match) and not self._spoils(match, matches)]
        real = [match for match in matches if match not in plain]
        right = [match for match in real if match.agreement == Agreement.RIGHT]
        wrong = [match for match in real if self._is_surely_wrong(match) and not self._serves(match, right)]
        chosen = self._settle(right, wrong) if right and wrong else min(right or wrong, key=self._depth, default=None)
        unclear = [match for match in real if self._is_named(match)]
        chosen = chosen or max(
            unclear or plain or real, key=lambda match: (match.adapter.takes("lam"), match.agreement), default=None
        )
        if chosen:
            chosen.adapter.doubt, chosen.adapter.is_general = self._doubt(chosen), chosen.agreement < Agreement.RIGHT
            chosen.adapter.helpers = [
                match.adapter for match in plain if self._is_surely_wrong(match) and self._serves(match, [chosen])
            ]
            names = chosen.adapter.function.returned_names if chosen.adapter.function else ()
            if chosen.mistake == "curves-swapped" and not any(map(says_training, names)):
                chosen.conflict = "gives the validation curve first, and its names do not say whether that is meant"
        return chosen

    def _is_unregularised(self, match: Match) -> bool:
        return self.question in _ARITHMETIC and (not match.adapter.takes("lam") or match.mistake == "penalty-missing")

    def _spoils(self, wrapper: Match, matches: list[Match]) -> bool:
        """Whether the program reaches a right function through this one, which takes lambda too and is wrong."""
        is_wrong = wrapper.agreement == Agreement.MISTAKE and wrapper.mistake != "broadcast"
        right = (each for each in matches if each.agreement == Agreement.RIGHT and self._serves(each, [wrapper]))
        return is_wrong and wrapper.adapter.takes("lam") and self._is_used(wrapper) and any(right)

    def _is_surely_wrong(self, match: Match) -> bool:
        return match.agreement == Agreement.MISTAKE or (
            match.agreement == Agreement.FORM and self.question in _ARITHMETIC and self._is_named(match)
        )

    def _serves(self, match: Match, others: list[Match]) -> bool:
        return any(
            match.adapter.name in self.program.calls.reach(other.adapter.name) for other in others if other is not match
        )

    def _depth(self, match: Match) -> tuple[bool, bool, int]:
        """One that takes lambda, then one that is used, then the innermost, which its wrappers all go through."""
        reached = self.program.calls.reach(match.adapter.name) & self._function_names
        return "lam" in match.adapter.lacks, not self._is_used(match), len(reached)

    def _is_used(self, match: Match) -> bool:
        return bool(self.usage.get(match.adapter.address))

    def _settle(self, right: list[Match], wrong: list[Match]) -> Match:
        """Between a right function and a wrong one, the one that the code uses is meant."""
        good, bad = min(right, key=self._depth), min(wrong, key=self._depth)
        if self._is_used(good) != self._is_used(bad):
            return good if self._is_used(good) else bad
        if self._spoils(bad, right):
            return bad
        if self.question == "learning_curve_errors" and self._is_used(bad):
            return bad  # the line and the polynomial often have a function each, and both curves count
        good.conflict = f"is right, but {bad.adapter.name} seems to answer the same question and is wrong"
        return good

    def _doubt(self, match: Match) -> str:
        """Why a failure might be the fault of the match, and not of the function."""
        adapter = match.adapter
        if adapter.draws:
            return "its curves are read from a figure"
        if match.agreement >= Agreement.MISTAKE:
            return ""
        if match.agreement == Agreement.RAISES:
            is_own_fault = ("timed out" in match.error and not adapter.takes("iterations")) or (
                "NameError" in match.error and not self.sandbox.why_undefined("*")
            )
            is_own_fault = is_own_fault or (not self.sandbox.setting.bridge_legacy and "AttributeError" in match.error)
            return "" if is_own_fault else "no way was found to call it"
        if not self._is_named(match):
            return "its name does not say that it is meant to answer this question"
        if match.is_blank:
            return ""
        reached = {
            question_named(name) for name in self.program.calls.reach(adapter.name) if name in self._function_names
        }
        does_more = self.question not in _ARITHMETIC and reached & ({"poly_features", "normalize"} - {self.question})
        if does_more or adapter.fixed.keys() - {"penalized"} or any(map(adapter.takes, _SETTINGS)):
            return "it does more than this question, or has settings of its own"
        return ""

    @property
    def _function_names(self) -> set[str]:
        return {part.function.name for part in self.parts}


def _goes_against_its_names(match: Match) -> bool:
    slotted = (each for each in match.adapter.passings if each.slot != "constant")
    return any(each.slot not in (slots_named(each.name) or [each.slot]) for each in slotted)
