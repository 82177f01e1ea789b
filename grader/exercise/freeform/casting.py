"""Who plays each role in free-form work: a function, else a figure, else a person decides."""

from dataclasses import replace
from functools import cache, partial

from grader.checking.cast import Cast
from grader.checking.failure import Review
from grader.checking.role import Binding, Role, Ruling
from grader.exercise import data
from grader.exercise.conventions import Conventions
from grader.exercise.freeform import plots, rulings
from grader.exercise.freeform.mapping import read_mapping
from grader.exercise.freeform.probing import Fit, Match
from grader.exercise.freeform.survey import Survey
from grader.exercise.freeform.vocabulary import CURVES, SOUGHT
from grader.exercise.roles import ROLES
from grader.sandbox.process import Undecided
from grader.sandbox.sandbox import Sandbox, Setting

_PYTHON_2 = "This is Python 2 code, which can't be run faithfully here: print, and the division of integers, differ."


def free_form_cast(setting: Setting, allowed: Conventions, mapping: str, use_stand_ins: bool) -> Cast:
    program = setting.program.with_only(setting.program.modules)
    if program.is_python_2:
        setting = replace(setting, program=replace(program, modules=[], notes=[*program.notes, _PYTHON_2]))
        return Cast("free-form", Sandbox(setting), lambda question: Ruling("review", "The code can be run.", _PYTHON_2))
    supplied = data.files_for(program.text, plots.reservoirs(altered=False))
    functions = [function.name for function in program.functions]
    setting = replace(setting, program=program, as_script=True, supplied=supplied, graded=functions)
    survey = Survey(setting, allowed, read_mapping(mapping), use_stand_ins)
    return Cast("free-form", survey.own, cache(partial(_find, survey)), survey.close)


def _find(survey: Survey, question: str) -> Binding | Ruling:
    if question not in SOUGHT or not SOUGHT[question].needs:
        return _by_our_name(survey, question) or rulings.not_found(question, survey.program)
    try:
        return _by_behaviour(survey, question)
    except (Review, Undecided) as reason:
        return rulings.in_doubt(f"There is no verdict, since {reason}.")


def _by_our_name(survey: Survey, question: str) -> Binding | None:
    role = ROLES.get(question) or Role(question)
    for function in survey.program.functions:
        if function.name == question and (not role.parameters or role.suits(function)):
            is_ours = not role.parameters or list(function.parameters) == role.parameters
            return Binding(role, function.address, function, doubt="" if is_ours else "its parameters are not ours")
    return None


def _by_behaviour(survey: Survey, question: str) -> Binding | Ruling:
    match = survey.match(question)
    if question in survey.mapping:
        nothing = Ruling("missing", notes=["The mapping file says that nothing plays this role."])
        return _bound(survey, match) if match else nothing
    if question in CURVES and (plotted := _from_plots(survey, question, match)):
        return replace(plotted, stand_ins=[each.adapter.role.name for each in survey.replaced_for(question)])
    is_unsure = match is None or (match.adapter.doubt and match.fit < Fit.MISTAKE)
    if is_unsure and (evidence := _shown_elsewhere(survey, question)):
        return rulings.implied(evidence)
    return _bound(survey, match) if match else rulings.not_found(question, survey.program)


def _bound(survey: Survey, match: Match) -> Binding | Ruling:
    adapter = match.adapter
    where = adapter.function.where if adapter.function else ""
    adapter.notes = [adapter.description()]
    if match.conflict:
        return rulings.in_doubt(f"{adapter.name} {match.conflict}.", where, adapter.notes)
    if adapter.role.name != "lambda_curve_errors" or match.fit != Fit.RIGHT:
        return adapter
    features, lambdas = survey.sweep_of(match)
    adapter.notes.append(rulings.convention_note(features, lambdas, adapter.fixed["penalized"]))
    return rulings.against_the_rubric(features, survey.allowed, where, adapter.notes) or adapter


def _from_plots(survey: Survey, curve: str, match: Match | None) -> Ruling | None:
    """The figures' verdict, unless a function gives better evidence."""
    if match is None:
        return rulings.from_plots(survey.reading(curve), survey.allowed)
    adapter, is_clear = match.adapter, match.fit >= Fit.MISTAKE
    # A learning curve that takes no lambda serves the line alone; the polynomial's may be inline.
    if is_clear and not adapter.draws and (curve == "lambda_curve_errors" or adapter.takes("lam")):
        return None
    plotted = rulings.from_plots(survey.reading(curve), survey.allowed)
    prevails = {
        "failed": True,
        "passed": match.fit != Fit.MISTAKE and (adapter.draws or (not is_clear and bool(adapter.doubt))),
        "review": adapter.draws and not is_clear,
    }
    return plotted if plotted and prevails[plotted.status] else None


def _shown_elsewhere(survey: Survey, question: str) -> str | None:
    """Work done inline is right if something that depends on it is."""
    if question not in ("train", "poly_features", "normalize"):
        return None
    scaler = survey.match("normalize") if question == "poly_features" else None
    if scaler and scaler.fit == Fit.RIGHT and scaler.adapter.takes("degree"):
        return f"{scaler.adapter.name}, which expands the powers too"
    for curve in CURVES:
        match = survey.match(curve) if question == "train" else None
        if match and match.fit == Fit.RIGHT and (curve == "lambda_curve_errors" or match.adapter.takes("lam")):
            return f"{match.adapter.name}, which trains its models rightly"
        reading = survey.reading(curve)
        for each in [*reading.right, *(explanation for explanation, _ in reading.wrong)]:
            is_regularised = each.arguments.get("lam", 1) >= 0.1 and each.features.scaled_by
            if is_regularised and (question == "train" or each.features.degree > 1):
                return f"a figure at degree {each.features.degree}, on the course's data and on altered data"
    return None
