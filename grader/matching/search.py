"""The evidence about one submission, gathered lazily: each question's best function, and what its figures show."""

import ast
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import cache, cached_property

from grader.engine.checking.failure import Review
from grader.engine.checking.question import Question
from grader.engine.sandbox.replies import Panel
from grader.engine.sandbox.sandbox import Sandbox
from grader.engine.sandbox.workers import Workers
from grader.exercise import data
from grader.matching import plotted
from grader.matching.choosing import Chooser
from grader.matching.conventions import Conventions
from grader.matching.course_files import files_for
from grader.matching.mapping import MappedFunction
from grader.matching.probing import Agreement, Match, Prober
from grader.matching.vocabulary import CURVES, SOUGHT


class Search:
    def __init__(
        self,
        workers: Workers,
        questions: Mapping[str, Question],
        allowed: Conventions,
        mapping: dict[str, MappedFunction],
        use_stand_ins: bool,
    ) -> None:
        self.own, self.program = workers.own, workers.program
        self.questions, self.allowed, self.mapping = questions, allowed, mapping
        self.match: Callable[[str], Match | None] = cache(self._search)
        self.reading: Callable[[str], plotted.Reading] = cache(self._read)
        self._workers, self._use_stand_ins = workers, use_stand_ins

    def replaced_for(self, question: str) -> list[Match]:
        """Wrong functions are stood in for while those built on them are sought, or one mistake would hide the rest."""
        wrong = (
            match
            for match in self._faulty_beneath(question)
            if match.agreement >= Agreement.FORM and not match.adapter.doubt
        )
        return [match for match in wrong if match.adapter.stand_ins()]

    def sweep_of(self, match: Match) -> tuple[plotted.Features | None, list[float]]:
        """The features and lambdas that the author's own code gives to its lambda curve."""
        adapter = match.adapter
        names = {passing.slot: passing.name for passing in adapter.passings}
        for form in self._sandbox_for(adapter.question.name).observed().usage.get(adapter.address, []):
            X, X_val, given = (form.get(names.get(slot, "")) for slot in ("X", "X_val", "lambdas"))
            if X and X_val and X.centred:
                lambdas = adapter.fixed.get("lambdas") or (given and given.values) or data.LAMBDAS
                return plotted.Features(X.shape[1] - X.ones, "itself" if X_val.centred else "training"), lambdas
        return None, []

    def _beneath(self, question: str) -> list[Match]:
        """One function often gives the cost and the gradient, so neither is sought with a stand-in for the other."""
        uses = self.questions[question].uses if self.questions[question].builds_on else ()
        return [match for name in self.questions if name in uses and SOUGHT[name].needs and (match := self.match(name))]

    def _faulty_beneath(self, question: str) -> list[Match]:
        return [match for match in self._beneath(question) if match.agreement < Agreement.RIGHT and self._use_stand_ins]

    def _search(self, question: str) -> Match | None:
        known = {match.adapter.question.name: match.adapter.address for match in self._beneath(question)}
        sandbox = self._sandbox_for(question)
        usage = sandbox.observed().usage | {name: forms for name, forms in self.own.observed().usage.items() if forms}
        chooser = Chooser(self.questions[question], sandbox, usage, known, self.allowed)
        if question in self.mapping:
            return self._as_mapped(chooser, self.mapping[question])
        if (match := chooser.find()) and not match.adapter.doubt:
            reached = self.program.calls.reach(match.adapter.name, *match.adapter.passes)
            for faulty in self._faulty_beneath(question):
                if faulty.adapter.names & reached:
                    match.adapter.doubt = f"the fault may lie in {faulty.adapter.name}, which it is built on"
        return match

    def _as_mapped(self, chooser: Chooser, entry: MappedFunction) -> Match | None:
        if not entry.function:
            return None
        for function in self.program.functions:
            if entry.function in (function.name, function.address):
                candidate = chooser.candidate(function)
                conventions = entry.conventions(candidate, chooser.usage.get(function.address, []))
                found = Prober(candidate, chooser.sandbox, self.allowed).among(conventions)
                if stated := [match for match in found if str(entry.returns) in ("None", str(match.adapter.pick))]:
                    return max(stated, key=lambda match: match.agreement)
        raise Review(f"the mapping file names {entry.function}, but no such function could be called as it says")

    def _sandbox_for(self, question: str) -> Sandbox:
        adapters = [match.adapter for match in self.replaced_for(question)]
        return self._workers.with_stand_ins([each for adapter in adapters for each in adapter.placed_in(self.program)])

    def _read(self, curve: str) -> plotted.Reading:
        nodes = (child for module in self.program.modules for node in module.nodes for child in ast.walk(node))
        constants = (node.value for node in nodes if isinstance(node, ast.Constant))
        numbers = {value for value in constants if isinstance(value, int | float)}
        drawn = self._sandbox_for(curve).observed().drawn
        return plotted.read(self.questions[curve], drawn, lambda: self._drawn_on_altered_data, self.allowed, numbers)

    @cached_property
    def _drawn_on_altered_data(self) -> list[Panel]:
        supplied = self.own.setting.supplied | files_for(self.program.text, plotted.reservoirs(altered=True))
        with closing(Sandbox(self.own.setting, self._sandbox_for(CURVES[0]).stand_ins, supplied)) as sandbox:
            return sandbox.observed().drawn
