"""Who answers each question in free-form work: a function, else a figure, else a person decides."""

import ast
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from grader.engine.checking.answers import Answers, Binding, Verdict
from grader.engine.checking.failure import Review
from grader.engine.checking.question import Question
from grader.engine.sandbox.process import Undecided
from grader.engine.sandbox.sandbox import Setting
from grader.engine.sandbox.workers import Workers
from grader.engine.submission.outline import Function
from grader.engine.submission.program import Program
from grader.exercise.recognising.course_files import files_for
from grader.exercise.recognising.vocabulary import CURVES, SOUGHT
from grader.matching import inline, verdicts
from grader.matching.conventions import Conventions
from grader.matching.mapping import read_mapping
from grader.matching.normalising import normalised
from grader.matching.probing import Agreement, Match
from grader.matching.search import Search

_INLINE = ("train", "poly_features", "normalize")


def is_script(program: Program) -> bool:
    imports = (name for module in program.modules for name in module.imports)
    return "ex5data1" in program.text or any("matplotlib" in name for name in imports)


def find_answers(
    setting: Setting, questions: Mapping[str, Question], conventions: dict[str, Any], mapping: str, use_stand_ins: bool
) -> Answers:
    program = normalised(setting.program)
    program = program.with_only(program.modules)
    supplied = files_for(program.text) | setting.supplied
    functions = [function.name for function in program.functions]
    workers = Workers(replace(setting, program=program, as_script=True, supplied=supplied, graded=functions))
    search = Search(workers, questions, Conventions(**conventions), read_mapping(mapping), use_stand_ins)
    return Answers("free-form", workers, cache(partial(_find, search)))


def _find(search: Search, question: str) -> Binding | Verdict:
    if question not in SOUGHT or not SOUGHT[question].needs:
        return _by_our_name(search, question) or verdicts.not_found(question, search.program, search.parts)
    try:
        return _by_behaviour(search, question)
    except (Review, Undecided) as reason:
        return verdicts.in_doubt(f"There is no verdict, since {reason}.")


def _by_our_name(search: Search, name: str) -> Binding | None:
    question = search.questions.get(name) or Question(name)
    for function in search.program.functions:
        if function.name == name and question.suits(function):
            is_ours = not question.parameters or list(function.parameters) == question.parameters
            return Binding(question, function.address, function, doubt="" if is_ours else "its parameters are not ours")
    return None


def _by_behaviour(search: Search, question: str) -> Binding | Verdict:
    match = search.match(question)
    if question in search.mapping:
        nothing = Verdict("missing", notes=["The mapping file says that nothing answers this question."])
        return _bound(search, match) if match else nothing
    if match and match.is_blank and match.adapter.function and _computes_nothing(match.adapter.function):
        return replace(match.adapter, is_blank=True)
    if question in CURVES and (drawn := _from_plots(search, question, match)):
        return replace(drawn, stand_ins=[each.adapter.question.name for each in search.replaced_for(question)])
    is_wrong = match is not None and match.agreement == Agreement.MISTAKE and match.mistake != "not-converged"
    is_faultless = match is None or match.is_unsure or match.agreement == Agreement.RIGHT
    if question == "normalize" and is_faultless and (misscaled := inline.misscaled(search)):
        return misscaled
    # A descent is held only to the problems that its author chose its step for.
    is_descent = match is not None and question == "train" and "unscaled" in match.adapter.lacks
    is_open = match is None or (not is_wrong and (match.agreement < Agreement.RIGHT or is_descent))
    if is_open and question in _INLINE and (evidence := _shown_elsewhere(search, question, match)):
        return verdicts.implied(evidence)
    return _bound(search, match) if match else verdicts.not_found(question, search.program, search.parts)


def _computes_nothing(function: Function) -> bool:
    """As the course's own skeletons, which only make zeros and return them."""
    nodes = (each for node in function.statement.nodes for each in ast.walk(node))
    return not any(isinstance(each, ast.BinOp | ast.AugAssign | ast.For | ast.While) for each in nodes)


def _bound(search: Search, match: Match) -> Binding | Verdict:
    adapter = match.adapter
    where = adapter.function.where if adapter.function else ""
    adapter.notes = [adapter.description()]
    if match.conflict:
        return verdicts.in_doubt(f"{adapter.name} {match.conflict}.", where, adapter.notes)
    if adapter.question.name != "lambda_curve_errors" or match.agreement != Agreement.RIGHT:
        return adapter
    features, lambdas = search.sweep_of(match)
    adapter.notes.append(verdicts.convention_note(features, lambdas, adapter.fixed["penalized"]))
    return verdicts.against_the_rubric(features, search.allowed, where, adapter.notes) or adapter


def _from_plots(search: Search, curve: str, match: Match | None) -> Verdict | None:
    """The figures' verdict, unless a function gives better evidence."""
    if match is None:
        return verdicts.from_plots(search.reading(curve), search.allowed)
    adapter, is_clear = match.adapter, match.agreement >= Agreement.MISTAKE
    # A learning curve that takes no lambda serves the line alone; the polynomial's may be inline.
    if is_clear and not adapter.draws and (curve == "lambda_curve_errors" or adapter.takes("lam")):
        return None
    drawn = verdicts.from_plots(search.reading(curve), search.allowed)
    prevails = {
        "failed": True,
        "passed": match.agreement != Agreement.MISTAKE and (adapter.draws or (not is_clear and bool(adapter.doubt))),
        "review": adapter.draws and not is_clear,
    }
    return drawn if drawn and prevails[drawn.status] else None


def _shown_elsewhere(search: Search, question: str, match: Match | None) -> str | None:
    """Work that can't be called is right if the values that it makes are, or something that depends on it is."""
    is_unsure = match is None or match.is_unsure
    if (evidence := inline.shown(search, question, match)) or not is_unsure:
        return evidence
    scaler = search.match("normalize") if question == "poly_features" else None
    if scaler and scaler.agreement == Agreement.RIGHT and scaler.adapter.takes("degree"):
        return f"{scaler.adapter.name}, which expands the powers too"
    for curve in CURVES if question == "train" else ():
        user = search.match(curve)
        is_explained = user and user.agreement >= Agreement.MISTAKE and user.mistake != "lambda-ignored"
        if user and is_explained and (curve == CURVES[1] or user.adapter.takes("lam")):
            return f"{user.adapter.name}, which trains its models rightly"
        reading = search.reading(curve)
        for each in [*reading.right, *(explanation for explanation, _ in reading.wrong)]:
            if each.arguments.get("lam", 1) >= 0.1 and each.features.scaled_by:
                return f"a curve at degree {each.features.degree}, on the course's data and on altered data"
    return None
