"""The evidence about one submission, gathered lazily: each question's best function, and what its figures show."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial

from grader.engine.checking.failure import Review
from grader.engine.checking.question import Question
from grader.engine.sandbox.replies import Reply
from grader.engine.sandbox.sandbox import Sandbox
from grader.engine.sandbox.workers import Workers
from grader.exercise import data
from grader.exercise.recognising.features import Features
from grader.exercise.recognising.sightings import slot_holding
from grader.exercise.recognising.vocabulary import SOUGHT, slots_named
from grader.matching import curves
from grader.matching.choosing import Chooser
from grader.matching.conventions import Conventions
from grader.matching.lifting import Part, constants_in, parts_in, slices_in, with_value
from grader.matching.mapping import MappedFunction
from grader.matching.probing import Agreement, Match, Prober
from grader.matching.watching import Watcher, array_of

_TELLING_LAMBDA = 100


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
        self.reading: Callable[[str], curves.Reading] = cache(self._read)
        self.parts, self.watcher = parts_in(self.program), Watcher(self.own.setting)
        self._sliced = cache(self._slices)
        self._workers, self._use_stand_ins = workers, use_stand_ins

    def replaced_for(self, question: str) -> list[Match]:
        """Wrong functions are stood in for while those built on them are sought, or one mistake would hide the rest."""
        wrong = (
            match
            for match in self._faulty_beneath(question)
            if match.agreement >= Agreement.FORM and not match.adapter.doubt
        )
        return [match for match in wrong if match.adapter.stand_ins()]

    def sweep_of(self, match: Match) -> tuple[Features | None, list[float]]:
        """The features and lambdas that the author's own code gives to its lambda curve."""
        adapter = match.adapter
        names = {passing.slot: passing.name for passing in adapter.passings}
        for form in self._sandbox_for(adapter.question.name).observed().usage.get(adapter.address, []):
            X, X_val, given = (form.get(names.get(slot, "")) for slot in ("X", "X_val", "lambdas"))
            if X and X_val and X.centred:
                lambdas = adapter.fixed.get("lambdas") or (given and given.values) or data.LAMBDAS
                return Features(X.shape[1] - X.ones, "itself" if X_val.centred else "training"), lambdas
        return None, []

    def _beneath(self, question: str) -> list[Match]:
        """One function often gives the cost and the gradient, so neither is sought with a stand-in for the other."""
        uses = self.questions[question].uses if self.questions[question].builds_on else ()
        return [match for name in self.questions if name in uses and SOUGHT[name].needs and (match := self.match(name))]

    def _faulty_beneath(self, question: str) -> list[Match]:
        beneath = self._beneath(question)
        spoilers = [match for match in beneath if match.mutates and "theta" in match.adapter.question.parameters]
        return [
            each for each in beneath if self._use_stand_ins and (each.agreement < Agreement.RIGHT or each in spoilers)
        ]

    def _search(self, question: str) -> Match | None:
        known = {match.adapter.question.name: match.adapter.address for match in self._beneath(question)}
        sandbox = self._sandbox_for(question)
        usage = sandbox.observed().usage | self.own.observed().usage
        chooser = Chooser(self.questions[question], sandbox, usage, known, self.allowed, self.parts, self._sliced)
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
        for part in self.parts:
            if entry.function in ((function := part.function).name, function.address):
                candidate = chooser.candidate(part)
                conventions = entry.conventions(candidate, chooser.usage.get(function.address, []))
                found = Prober(candidate, chooser.sandbox, self.allowed).among(conventions)
                if stated := [match for match in found if str(entry.returns) in ("None", str(match.adapter.pick))]:
                    return max(stated, key=lambda match: match.agreement)
        raise Review(f"the mapping file names {entry.function}, but no such function could be called as it says")

    def _sandbox_for(self, question: str) -> Sandbox:
        adapters = [match.adapter for match in self.replaced_for(question)]
        return self._workers.with_stand_ins([each for adapter in adapters for each in adapter.placed_in(self.program)])

    def _slices(self) -> list[Part]:
        data = {value.name for value in self.own.observed().made if slot_holding(array_of(value))}
        parts = slices_in(self.program, lambda name: name in data or bool(slots_named(name) & {"theta", "lam", "y"}))
        self.own.setting.added += [(part.function.module, part.function.statement) for part in parts]
        return parts

    def run(self, question: str, altered: bool = False) -> Reply:
        """The author's own run, with stand-ins for the wrong functions that the question builds on."""
        sandbox = self._sandbox_for(question)
        return self.watcher.run(sandbox.stand_ins, altered) if altered else sandbox.observed()

    def _read(self, curve: str) -> curves.Reading:
        question, numbers = self.questions[curve], self.watcher.numbers
        reading = curves.read(question, self.run(curve), partial(self.run, curve, True), self.allowed, numbers)
        if reading.wrong or not reading.right or any(each.arguments.get("lam", 1) for each in reading.right):
            return reading
        # Lambda 0 hides a penalty, so the program is run once more with another.
        for name in self._lambdas_at_zero()[:2]:
            changed = self.watcher.of(with_value(self.program, name, 0, _TELLING_LAMBDA))
            run = partial(changed.run, self._sandbox_for(curve).stand_ins)
            again = curves.read(question, run(False), partial(run, True), self.allowed, numbers)
            if any(each.mistake == "penalty-in-error" for each, _ in again.wrong):
                return replace(again, changed=f"{name} = {_TELLING_LAMBDA}")
        return reading

    def _lambdas_at_zero(self) -> list[str]:
        constants = (each for module in self.program.modules for node in module.nodes for each in constants_in(node))
        return sorted({name for name, given in constants if given.value == 0 and "lam" in slots_named(name)})
