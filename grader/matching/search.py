"""The evidence about one submission: each role's best function, and what its figures show. All is gathered lazily."""

import ast
from collections.abc import Callable
from functools import cache, cached_property

from grader.engine.checking.cast import placed
from grader.engine.checking.failure import Review
from grader.engine.sandbox.replies import Panel
from grader.engine.sandbox.sandbox import Sandbox, Setting
from grader.exercise import data
from grader.matching import plotted
from grader.matching.choosing import Matcher
from grader.matching.conventions import Conventions
from grader.matching.mapping import MappedFunction
from grader.matching.probing import Agreement, Match, Prober
from grader.matching.vocabulary import CURVES

_BUILT_ON = {
    "train": ("cost", "gradient"),
    **dict.fromkeys(CURVES, ("cost", "gradient", "train", "poly_features", "normalize")),
}


class Search:
    def __init__(
        self, setting: Setting, allowed: Conventions, mapping: dict[str, MappedFunction], use_stand_ins: bool
    ) -> None:
        self.own = Sandbox(setting)
        self.program, self.allowed, self.mapping = setting.program, allowed, mapping
        self.match: Callable[[str], Match | None] = cache(self._search)
        self.reading: Callable[[str], plotted.Reading] = cache(self._read)
        self._use_stand_ins = use_stand_ins
        self._mended: Sandbox | None = None

    def close(self) -> None:
        if self._mended:
            self._mended.close()

    def replaced_for(self, role: str) -> list[Match]:
        """Wrong functions are stood in for while those built on them are sought, or one mistake would hide the rest."""
        wrong = (
            match
            for match in self._faulty_beneath(role)
            if match.agreement >= Agreement.FORM and not match.adapter.doubt
        )
        return [match for match in wrong if match.adapter.stand_ins()]

    def sweep_of(self, match: Match) -> tuple[plotted.Features | None, list[float]]:
        """The features and lambdas that the author's own code gives to its lambda curve."""
        adapter = match.adapter
        names = {passing.slot: passing.name for passing in adapter.passings}
        for form in self._sandbox_for(adapter.role.name).observed().usage.get(adapter.address, []):
            X, X_val, given = (form.get(names.get(slot, "")) for slot in ("X", "X_val", "lambdas"))
            if X and X_val and X.centred:
                lambdas = adapter.fixed.get("lambdas") or (given and given.values) or data.LAMBDAS
                return plotted.Features(X.shape[1] - X.ones, "itself" if X_val.centred else "training"), lambdas
        return None, []

    def _beneath(self, role: str) -> list[Match]:
        return [match for name in _BUILT_ON.get(role, ()) if (match := self.match(name))]

    def _faulty_beneath(self, role: str) -> list[Match]:
        return [match for match in self._beneath(role) if match.agreement < Agreement.RIGHT and self._use_stand_ins]

    def _search(self, role: str) -> Match | None:
        known = {match.adapter.role.name: match.adapter.address for match in self._beneath(role)}
        sandbox = self._sandbox_for(role)
        usage = sandbox.observed().usage | {name: forms for name, forms in self.own.observed().usage.items() if forms}
        matcher = Matcher(role, sandbox, usage, known, self.allowed)
        if role in self.mapping:
            return self._as_mapped(matcher, self.mapping[role])
        if (match := matcher.find()) and not match.adapter.doubt:
            reached = self.program.calls.reach(match.adapter.name, *match.adapter.passes)
            for faulty in self._faulty_beneath(role):
                if faulty.adapter.names & reached:
                    match.adapter.doubt = f"the fault may lie in {faulty.adapter.name}, which it is built on"
        return match

    def _as_mapped(self, matcher: Matcher, entry: MappedFunction) -> Match | None:
        if not entry.function:
            return None
        for function in self.program.functions:
            if entry.function in (function.name, function.address):
                candidate = matcher.candidate(function)
                conventions = entry.conventions(candidate, matcher.usage.get(function.address, []))
                found = Prober(candidate, matcher.sandbox, self.allowed).among(conventions)
                if stated := [match for match in found if str(entry.returns) in ("None", str(match.adapter.pick))]:
                    return max(stated, key=lambda match: match.agreement)
        raise Review(f"the mapping file names {entry.function}, but no such function could be called as it says")

    def _sandbox_for(self, role: str) -> Sandbox:
        adapters = [match.adapter for match in self.replaced_for(role)]
        stand_ins = [each for adapter in adapters for each in placed(adapter.stand_ins(), adapter, self.program)]
        if not stand_ins:
            return self.own
        if self._mended is None or self._mended.stand_ins != stand_ins:
            self.close()
            self._mended = Sandbox(self.own.setting, stand_ins)
        return self._mended

    def _read(self, curve: str) -> plotted.Reading:
        nodes = (child for module in self.program.modules for node in module.nodes for child in ast.walk(node))
        constants = (node.value for node in nodes if isinstance(node, ast.Constant))
        numbers = {value for value in constants if isinstance(value, int | float)}
        drawn = self._sandbox_for(curve).observed().drawn
        return plotted.read(curve, drawn, lambda: self._drawn_on_altered_data, self.allowed, numbers)

    @cached_property
    def _drawn_on_altered_data(self) -> list[Panel]:
        supplied = data.files_for(self.program.text, plotted.reservoirs(altered=True))
        sandbox = Sandbox(self.own.setting, self._sandbox_for(CURVES[0]).stand_ins, supplied)
        try:
            return sandbox.observed().drawn
        finally:
            sandbox.close()
