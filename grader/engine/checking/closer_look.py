"""More to say of a failure, from calling the function again. Every mark is settled by then, so none can change."""

import contextlib
from collections.abc import Collection
from difflib import get_close_matches
from typing import NamedTuple

from grader.engine.checking.attempt import Attempt, Explain
from grader.engine.checking.describe import calls_made, describe, held
from grader.engine.checking.explaining.likeness import likenesses
from grader.engine.checking.explaining.rules import Explanation, names_read
from grader.engine.checking.explaining.surprises import surprises_in
from grader.engine.checking.failure import Call, Failure, Halt
from grader.engine.checking.locating.diagnosis import diagnose
from grader.engine.checking.locating.edits import can_be_edited, plain_text, reaches_out
from grader.engine.checking.locating.reading import Reading, head_of, readings_of
from grader.engine.checking.locating.telling import Diagnosis, listed, suspects
from grader.engine.checking.locating.trial import Trial
from grader.engine.checking.question import Question
from grader.engine.checking.suite import Suite
from grader.engine.plumbing.language import joined, tr, translatable
from grader.engine.result import CheckResult, QuestionResult

_MOST_SOURCES = 4


class _Case(NamedTuple):
    check: CheckResult
    failure: Failure
    call: Call
    explanation: Explanation


def look_closer(
    result: QuestionResult, attempt: Attempt, explain: Explain, questions: Collection[str], suite: Suite | None
) -> None:
    """With no `suite`, no changed copy of the function is run."""
    failures = {check.id: outcome.failure for check, outcome in attempt.outcomes}
    cases = [
        _Case(check, failure, failure.call, explain(failure))
        for check in result.checks
        if (failure := failures.get(check.id)) and failure.call
        if failure.call.name == attempt.function.binding.name and not failure.call.reply.undefined
    ]
    function, program = attempt.function.binding.function, attempt.function.sandbox.setting.program
    readings: list[Reading] = []
    strange: list[str] = []
    # Code that is too odd or too slow to be looked into keeps the feedback that it has.
    with contextlib.suppress(Exception, Halt):
        readings = readings_of(function, program, questions) if function else []
        strange = _strange_calls(readings[0], attempt.function.question, questions) if readings else []
        if suite and readings and cases and (found := _diagnosis(cases[0], readings, attempt, suite)):
            found.advice[:0] = [] if found.is_firm else strange
            _tell_once(found, [case for case in cases if case.check.id in found.mended], attempt)
            cases = [case for case in cases if case.check.id not in found.mended]
    # Reports show the first failure of each cause.
    for check, failure, call, explanation in {case.check.cause: case for case in reversed(cases)}.values():
        if failure.kind == "raised" or (failure.kind in ("shape", "value") and not check.quote):
            with contextlib.suppress(Exception, Halt):
                _look_inside(check, failure, call, attempt, questions)
        if readings and not explanation.names_cause:
            check.advice = "\n".join([*strange, check.advice])
            with contextlib.suppress(Exception):
                _add_leads(check, failure, explanation, readings)


def _add_leads(check: CheckResult, failure: Failure, explanation: Explanation, readings: list[Reading]) -> None:
    """Where else to look, since the cause is not known."""
    error = failure.call and failure.call.reply.error
    if error and error.kind != "NameError" and check.quote:
        found = [(reading, each) for reading in readings for each in reading.sources_at(check.quote, explanation.code)]
        sources = found[-_MOST_SOURCES:]
        leads = [tr("If that line is as you meant it, look at where its values come from:")] * bool(sources)
        leads += [listed(reading.quote(each)) for reading, each in sources]
        check.advice = "\n".join([check.advice, *leads, *surprises_in([head_of(each) for _, each in sources])])
    elif failure.kind in ("value", "shape", "unsteady"):
        facts = surprises_in([reading.function for reading in readings])
        check.advice = "\n".join([*facts, check.advice, *suspects(readings[1:])])


def _strange_calls(reading: Reading, question: Question, questions: Collection[str]) -> list[str]:
    """Of an answer that the question has no use for, where one that it builds on is never called."""
    read = names_read(reading.function)
    strange = sorted(read.intersection(questions).difference(question.uses, [question.name]))
    lacking = [name for name in question.builds_on if name not in read]
    text = translatable("Your function calls `{called}`, and never `{meant}`. Which does this question build on?")
    return [
        tr(text, called=one, meant=meant) for one in strange[:1] for meant in get_close_matches(one, lacking, 1, 0.4)
    ]


def _diagnosis(case: _Case, readings: list[Reading], attempt: Attempt, suite: Suite) -> Diagnosis | None:
    if not can_be_edited(readings[0].function) or any(reaches_out(each.function) for each in readings):
        return None
    editable = [each for each in readings if can_be_edited(each.function)]
    trial = Trial(attempt, suite, "\n".join(plain_text(each.function) for each in editable), case.call)
    return diagnose(editable, trial, case.failure)


def _tell_once(found: Diagnosis, cases: list[_Case], attempt: Attempt) -> None:
    """One slip makes one finding, and what was only a guess at it is dropped."""
    # The first call is the one shown, so what is said must be true of it: if it raised, it returned nothing.
    alike = [case for case in cases if bool(case.call.reply.error) == bool(cases[0].call.reply.error)]
    named = next((case for case in alike if case.explanation.names_cause), None)
    known = next((case for case in cases if case.failure.kind in attempt.mistakes), None)
    lead, meaning = (known or named or cases[0]).check, cases[0].explanation
    heading, quote, advice = found.heading, found.quote, found.advice
    is_elsewhere = bool(named and found.is_firm and named.check.quote and named.check.quote.line != found.line)
    if named and is_elsewhere and _quotes_error(named):
        # A change elsewhere that gives an unknown name its value leaves nothing to guess at.
        is_settled = getattr(named.call.reply.error, "kind", "") in ("NameError", "UnboundLocalError")
        advice = advice if is_settled else [*advice, joined(named.explanation.heading, named.explanation.advice)]
    elif named:
        heading, quote, advice = lead.heading, named.check.quote or quote, [lead.advice]
        if is_elsewhere or not named.check.quote:
            line = listed(found.quote, quote) if found.quote and found.quote != quote else ""
            advice += [found.heading, line, *found.advice]
    else:
        if known:
            heading, advice = lead.heading, [found.heading, *advice]
        if cases[0].call.reply.error and meaning.is_specific and meaning.quote == quote:
            advice = [meaning.heading, *advice]
        if not found.is_firm:
            advice = [*advice, *meaning.asides]
    cause = lead.cause
    for check, failure, _, explanation in cases:
        raised_at = explanation.quote if failure.kind == "raised" else None
        if raised_at and raised_at.line != (quote.line if quote else found.line):
            check.message = "\n".join([describe(failure), tr("The error is raised at"), listed(raised_at, quote)])
        check.heading, check.quote, check.advice = heading, quote, "\n".join(filter(None, advice))
        if failure.kind not in attempt.mistakes:
            check.cause = cause


def _quotes_error(case: _Case) -> bool:
    """Whether its explanation is of the line that raised, and not of a cause that was read elsewhere."""
    error, quote = case.call.reply.error, case.explanation.quote
    return bool(error and quote and any(line == quote.line for _, line, _ in error.frames))


def _look_inside(
    check: CheckResult, failure: Failure, call: Call, attempt: Attempt, questions: Collection[str]
) -> None:
    is_puzzle = failure.kind != "raised" and failure.kind not in attempt.mistakes
    inside = attempt.function.look_inside(call, [name for name in questions if name != call.name])
    variables = {name: each for name, each in inside.variables.items() if name not in call.labels.values()}
    values = held(variables, with_numbers=failure.kind == "value") if is_puzzle else ""
    passed = [each for each in inside.calls if failure.kind != "raised" or not each.returned]
    told = [check.message, values and tr("When it returned: {values}", values=values), calls_made(passed)]
    check.message = "\n".join(filter(None, told))
    question = attempt.function.question
    has_one_answer = failure.whole or not (question.approximate or question.could_be_right)
    if is_puzzle and failure.kind == "value" and has_one_answer and not attempt.evidence.is_right(call):
        check.advice = "\n".join([*likenesses(call, attempt.evidence, variables), check.advice])
