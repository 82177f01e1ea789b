"""Who answers each question in free-form work: a function, else a figure, else a person decides."""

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
from grader.matching import plotted, verdicts
from grader.matching.conventions import Conventions
from grader.matching.course_files import files_for
from grader.matching.mapping import read_mapping
from grader.matching.probing import Agreement, Match
from grader.matching.search import Search
from grader.matching.vocabulary import CURVES, SOUGHT

_PYTHON_2 = "This is Python 2 code, which can't be run faithfully here: print, and the division of integers, differ."


def find_answers(
    setting: Setting, questions: Mapping[str, Question], conventions: dict[str, Any], mapping: str, use_stand_ins: bool
) -> Answers:
    program = setting.program.with_only(setting.program.modules)
    if program.is_python_2:
        setting = replace(setting, program=replace(program, modules=[], notes=[*program.notes, _PYTHON_2]))
        return Answers(
            "free-form", Workers(setting), lambda question: Verdict("review", "The code can be run.", _PYTHON_2)
        )
    supplied = files_for(program.text, plotted.reservoirs(altered=False)) | setting.supplied
    functions = [function.name for function in program.functions]
    workers = Workers(replace(setting, program=program, as_script=True, supplied=supplied, graded=functions))
    search = Search(workers, questions, Conventions(**conventions), read_mapping(mapping), use_stand_ins)
    return Answers("free-form", workers, cache(partial(_find, search)))


def _find(search: Search, question: str) -> Binding | Verdict:
    if question not in SOUGHT or not SOUGHT[question].needs:
        return _by_our_name(search, question) or verdicts.not_found(question, search.program)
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
    if question in CURVES and (drawn := _from_plots(search, question, match)):
        return replace(drawn, stand_ins=[each.adapter.question.name for each in search.replaced_for(question)])
    is_unsure = match is None or (match.adapter.doubt and match.agreement < Agreement.MISTAKE)
    if is_unsure and (evidence := _shown_elsewhere(search, question)):
        return verdicts.implied(evidence)
    return _bound(search, match) if match else verdicts.not_found(question, search.program)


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


def _shown_elsewhere(search: Search, question: str) -> str | None:
    """Work done inline is right if something that depends on it is."""
    if question not in ("train", "poly_features", "normalize"):
        return None
    scaler = search.match("normalize") if question == "poly_features" else None
    if scaler and scaler.agreement == Agreement.RIGHT and scaler.adapter.takes("degree"):
        return f"{scaler.adapter.name}, which expands the powers too"
    for curve in CURVES:
        match = search.match(curve) if question == "train" else None
        if (
            match
            and match.agreement == Agreement.RIGHT
            and (curve == "lambda_curve_errors" or match.adapter.takes("lam"))
        ):
            return f"{match.adapter.name}, which trains its models rightly"
        reading = search.reading(curve)
        for each in [*reading.right, *(explanation for explanation, _ in reading.wrong)]:
            is_regularised = each.arguments.get("lam", 1) >= 0.1 and each.features.scaled_by
            if is_regularised and (question == "train" or each.features.degree > 1):
                return f"a figure at degree {each.features.degree}, on the course's data and on altered data"
    return None
