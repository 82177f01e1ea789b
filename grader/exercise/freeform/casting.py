"""Who plays each role in free-form work: a function, else a figure, else a person decides."""

import ast
from collections.abc import Callable
from dataclasses import replace
from functools import cache, cached_property

from grader.checking.cast import Cast, placed
from grader.checking.failure import Review
from grader.checking.role import Binding, Role, Ruling
from grader.exercise import data
from grader.exercise.conventions import Conventions
from grader.exercise.freeform import plots, rulings
from grader.exercise.freeform.mapping import Entry, read_mapping
from grader.exercise.freeform.matching import Matcher
from grader.exercise.freeform.probing import Fit, Match, Prober
from grader.exercise.freeform.vocabulary import CURVES, SOUGHT
from grader.exercise.roles import ROLES
from grader.sandbox.process import Undecided
from grader.sandbox.replies import Panel
from grader.sandbox.sandbox import Sandbox, Setting

_BUILT_ON = {
    "train": ("cost", "gradient"),
    **dict.fromkeys(CURVES, ("cost", "gradient", "train", "poly_features", "normalize")),
}
_PYTHON_2 = "This is Python 2 code, which can't be run faithfully here: print, and the division of integers, differ."


def free_form_cast(setting: Setting, allowed: Conventions, mapping: str, use_stand_ins: bool) -> Cast:
    program = setting.program.with_only(setting.program.modules)
    if program.is_python_2:
        setting = replace(setting, program=replace(program, modules=[], notes=[*program.notes, _PYTHON_2]))
        return Cast("free-form", Sandbox(setting), lambda question: Ruling("review", "The code can be run.", _PYTHON_2))
    supplied = data.files_for(program.text, plots.reservoirs(altered=False))
    finder = _Finder(
        replace(
            setting,
            program=program,
            as_script=True,
            supplied=supplied,
            graded=[each.name for each in program.functions],
        ),
        allowed,
        read_mapping(mapping),
        use_stand_ins,
    )
    return Cast("free-form", finder.own, cache(finder.find), finder.close)


class _Finder:
    def __init__(self, setting: Setting, allowed: Conventions, mapping: dict[str, Entry], use_stand_ins: bool) -> None:
        self.own = Sandbox(setting)
        self._setting, self._program = setting, setting.program
        self._allowed, self._mapping, self._use_stand_ins = allowed, mapping, use_stand_ins
        self._mended: Sandbox | None = None
        self._match: Callable[[str], Match | None] = cache(self._search)
        self._reading: Callable[[str], plots.Reading] = cache(self._read)

    def find(self, question: str) -> Binding | Ruling:
        try:
            if question in SOUGHT and SOUGHT[question].needs:
                return self._find_classic(question)
        except (Review, Undecided) as reason:
            return rulings.in_doubt(f"{str(reason)[0].upper()}{str(reason)[1:].rstrip('.')}.")
        role = ROLES.get(question) or Role(question)
        for function in (function for function in self._program.functions if function.name == question):
            if not role.parameters or function.required <= len(role.parameters) <= len(function.parameters):
                return Binding(role, function.address, function, doubt="it may not be meant to have our signature")
        return rulings.not_found(question, self._program)

    def close(self) -> None:
        if self._mended:
            self._mended.close()

    def _find_classic(self, question: str) -> Binding | Ruling:
        match = self._match(question)
        is_mapped = question in self._mapping
        if is_mapped and not match:
            return Ruling("missing", notes=["The mapping file says that nothing plays this role."])
        if question in CURVES and not is_mapped and (plotted := self._from_plots(question, match)):
            return plotted
        if (not match or (match.adapter.doubt and match.fit < Fit.MISTAKE)) and (
            evidence := self._shown_elsewhere(question)
        ):
            return rulings.implied(evidence)
        if not match:
            return rulings.not_found(question, self._program)
        adapter = match.adapter
        assert adapter.function is not None
        adapter.notes = [adapter.description()]
        if match.conflict:
            return rulings.in_doubt(f"{adapter.name} {match.conflict}.", adapter.function.where, adapter.notes)
        if question == "lambda_curve_errors" and match.fit == Fit.RIGHT:
            features, lambdas = self._sweep_of(match)
            adapter.notes.append(rulings.convention_note(features, lambdas, adapter.fixed["penalized"]))
            return rulings.against_the_rubric(features, self._allowed, adapter.function.where, adapter.notes) or adapter
        return adapter

    def _from_plots(self, question: str, match: Match | None) -> Ruling | None:
        """The figures decide, unless a function gives better evidence."""
        is_clear = match is not None and match.fit >= Fit.MISTAKE
        if match and is_clear and not match.adapter.draws and (question == CURVES[1] or match.adapter.takes("lam")):
            return None
        plotted = rulings.from_plots(self._reading(question), self._allowed)
        if plotted is None or (match and match.fit == Fit.MISTAKE and plotted.status != "failed"):
            return None
        if match and not match.adapter.draws and plotted.status != "failed":
            if is_clear or not match.adapter.doubt or plotted.status == "review":
                return None
        elif is_clear and plotted.status == "review":
            return None
        self._sandbox_for(question)
        return replace(plotted, stand_ins=self._replaced)

    def _search(self, role: str) -> Match | None:
        earlier = {name: match for name in _BUILT_ON.get(role, ()) if (match := self._match(name))}
        sandbox = self._sandbox_for(role)
        usage = sandbox.observed().usage | {name: forms for name, forms in self.own.observed().usage.items() if forms}
        known = {name: match.adapter.address for name, match in earlier.items()}
        matcher = Matcher(role, sandbox, usage, known, self._allowed)
        if role in self._mapping:
            return self._as_mapped(matcher, self._mapping[role])
        match = matcher.find()
        for name in (name for name, other in earlier.items() if other.fit < Fit.RIGHT and self._use_stand_ins):
            if match and earlier[name].adapter.names & self._program.calls.reach(
                match.adapter.name, *match.adapter.passes
            ):
                match.adapter.doubt = match.adapter.doubt or f"the fault may lie in the {name} that it is built on"
        return match

    def _as_mapped(self, matcher: Matcher, entry: Entry) -> Match | None:
        if not entry.function:
            return None
        for function in (each for each in self._program.functions if entry.function in (each.name, each.address)):
            candidate = matcher.candidate(function)
            found = Prober(candidate, matcher.sandbox, self._allowed).among(
                entry.conventions(candidate, matcher.usage.get(function.address, []))
            )
            if stated := [match for match in found if entry.returns in (None, match.adapter.pick)]:
                return max(stated, key=lambda match: match.fit)
        raise Review(f"The mapping file names {entry.function}, but no such function could be called as it says")

    def _sandbox_for(self, role: str) -> Sandbox:
        """Wrong functions are stood in for while those built on them are sought, or one mistake would hide the rest."""
        matches = [self._match(name) for name in _BUILT_ON.get(role, ())] if self._use_stand_ins else []
        wrong = [match for match in matches if match and Fit.FORM <= match.fit < Fit.RIGHT and not match.adapter.doubt]
        self._replaced = [match.adapter.role.name for match in wrong if match.adapter.stand_ins()]
        stand_ins = [
            each for match in wrong for each in placed(match.adapter.stand_ins(), match.adapter, self._program)
        ]
        if stand_ins and (self._mended is None or self._mended.stand_ins != stand_ins):
            self.close()
            self._mended = Sandbox(self._setting, stand_ins)
        return self._mended if stand_ins and self._mended else self.own

    def _read(self, question: str) -> plots.Reading:
        nodes = (child for module in self._program.modules for node in module.nodes for child in ast.walk(node))
        numbers = {node.value for node in nodes if isinstance(node, ast.Constant) and type(node.value) in (int, float)}
        drawn = self._sandbox_for(question).observed().drawn
        return plots.read(question, drawn, lambda: self._drawn_on_altered_data, self._allowed, numbers)  # type: ignore[arg-type]

    @cached_property
    def _drawn_on_altered_data(self) -> list[Panel]:
        supplied = data.files_for(self._program.text, plots.reservoirs(altered=True))
        sandbox = Sandbox(self._setting, self._sandbox_for(CURVES[0]).stand_ins, supplied)
        try:
            return sandbox.observed().drawn
        finally:
            sandbox.close()

    def _shown_elsewhere(self, question: str) -> str | None:
        """Work done inline is right if something that depends on it is."""
        if question in (*CURVES, "cost", "gradient"):
            return None
        scaler = self._match("normalize") if question == "poly_features" else None
        if scaler and scaler.fit == Fit.RIGHT and scaler.adapter.takes("degree"):
            return f"{scaler.adapter.name}, which expands the powers too"
        for curve in CURVES:
            match = self._match(curve)
            if (
                question == "train"
                and match
                and match.fit == Fit.RIGHT
                and (curve == CURVES[1] or match.adapter.takes("lam"))
            ):
                return f"{match.adapter.name}, which trains its models rightly"
            reading = self._reading(curve)
            for each in [*reading.right, *(explanation for explanation, _ in reading.wrong)]:
                is_regularised = each.arguments.get("lam", 1) >= 0.1 and each.features.scaled_by
                if is_regularised and (question == "train" or each.features.degree > 1):
                    return f"a figure at degree {each.features.degree}, on the course's data and on altered data"
        return None

    def _sweep_of(self, match: Match) -> tuple[plots.Features | None, list[float]]:
        """The features and lambdas that the author's own code gives to its lambda curve."""
        adapter = match.adapter
        names = {passing.slot: passing.name for passing in adapter.passings}
        for form in self._sandbox_for(CURVES[1]).observed().usage.get(adapter.address, []):
            X_val, given = form.get(names["X_val"]), form.get(names.get("lambdas", ""))
            lambdas = adapter.fixed.get("lambdas") or (given and given.values) or data.LAMBDAS
            if X_val and len(X_val.shape) == 2 and form[names["X"]].centred:
                return plots.Features(X_val.shape[1] - X_val.ones, "itself" if X_val.centred else "training"), lambdas
        return None, []
