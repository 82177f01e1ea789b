"""Which of an author's functions answers a question."""

import ast
import re
from dataclasses import dataclass

from grader.engine.checking.failure import Missing
from grader.engine.checking.question import Question
from grader.engine.sandbox.sandbox import Sandbox
from grader.engine.submission.outline import Function, used_names
from grader.engine.submission.program import Program
from grader.matching.calling import Candidate, ObservedCall
from grader.matching.conventions import Conventions
from grader.matching.probing import Agreement, Match, Prober
from grader.matching.vocabulary import CURVES, question_named, says_training, slots_named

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

    @property
    def question(self) -> str:
        return self.asked.name

    @property
    def program(self) -> Program:
        return self.sandbox.setting.program

    def candidate(self, function: Function) -> Candidate:
        module = next(module for module in self.program.modules if module.path == function.module)
        definition = _definition(self.program, function)
        reads = (used_names(definition) & module.names) - set(module.functions) if definition else set()
        return Candidate(function, self.asked, sorted(reads - set(function.parameters)), self.known)

    def find(self) -> Match | None:
        matches = []
        for function in filter(self._may_answer, self.program.functions):
            try:
                prober = Prober(self.candidate(function), self.sandbox, self.allowed)
                matches.append(prober.best(self.usage.get(function.address, [])))
            except Missing:
                continue
        return self._choose([match for match in matches if match and self._counts(match)])

    def _may_answer(self, function: Function) -> bool:
        named = question_named(function.name)
        definition = _definition(self.program, function)
        returns = definition is None or any(
            isinstance(node, ast.Return) and node.value for node in ast.walk(definition)
        )
        optimises = any(re.match("minimize|fmin", name) for name in self.program.calls.reach(function.name))
        fits_name = named in (None, self.question, _SHARES_NAMES.get(self.question))
        if self.question in _ARITHMETIC:
            fits_name = not optimises and (fits_name or named in ("train", "normalize", "poly_features"))
        return (returns or self.question in CURVES) and fits_name and not function.is_stub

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
        return question_named(match.adapter.name) is None and match.agreement >= Agreement.FORM

    def _choose(self, matches: list[Match]) -> Match | None:
        plain = [match for match in matches if self._is_unregularised(match)]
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
        reached = self.program.calls.reach(match.adapter.name) & {function.name for function in self.program.functions}
        return "lam" in match.adapter.lacks, not self._is_used(match), len(reached)

    def _is_used(self, match: Match) -> bool:
        return bool(self.usage.get(match.adapter.address))

    def _settle(self, right: list[Match], wrong: list[Match]) -> Match:
        """Between a right function and a wrong one, the one that the code uses is meant."""
        good, bad = min(right, key=self._depth), min(wrong, key=self._depth)
        if self._is_used(good) != self._is_used(bad):
            return good if self._is_used(good) else bad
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
            is_own_fault = "timed out" in match.error or (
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
        if does_more or adapter.fixed.keys() - {"penalized"} or adapter.takes("constant") or adapter.takes("step"):
            return "it does more than this question, or has settings of its own"
        return ""

    @property
    def _function_names(self) -> set[str]:
        return {function.name for function in self.program.functions}


def _goes_against_its_names(match: Match) -> bool:
    slotted = (each for each in match.adapter.passings if each.slot != "constant")
    return any(each.slot not in (slots_named(each.name) or [each.slot]) for each in slotted)


def _definition(program: Program, function: Function) -> ast.FunctionDef | None:
    module = next(module for module in program.modules if module.path == function.module)
    definitions = (node for node in reversed(module.nodes) if isinstance(node, ast.FunctionDef))
    return next((node for node in definitions if node.name == function.name), None)
