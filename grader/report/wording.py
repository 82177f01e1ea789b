"""What every report says about a question, whatever it looks like."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from grader.engine.plumbing.language import speaking, tr, translatable
from grader.engine.result import UNEARNED, CheckResult, Code, QuestionResult, Result

STATUS_WORDS = {
    "passed": translatable("passed"),
    "partial": translatable("partial"),
    "failed": translatable("failed"),
    "missing": translatable("to do"),
    "review": translatable("review"),
}
_UNDEFINED = "raised"
"""The cause of every check of a function that could not be defined."""


@dataclass(frozen=True)
class Finding:
    """One cause, said once."""

    status: str
    title: str
    """What is wrong."""
    quote: Code | None
    message: str
    hint: str
    """What to do about it."""
    also: list[str]
    """Titles of the other checks that fail for this cause."""


def findings(question: QuestionResult) -> list[Finding]:
    by_cause: dict[str, list[CheckResult]] = {}
    for check in question.checks:
        if _is_news(check, question):
            by_cause.setdefault(check.cause or check.id, []).append(check)
    hints = dict(zip(question.mistakes, question.hints))
    return [
        Finding(
            first.status,
            first.heading or first.title,
            first.quote,
            first.message,
            "\n".join(filter(None, [hints.get(cause, "").removeprefix(first.heading).strip(), first.advice])),
            [check.title for check in others if cause != _UNDEFINED],
        )
        for cause, (first, *others) in sorted(by_cause.items(), key=lambda group: group[0] != "shape")
    ]


def _is_news(check: CheckResult, question: QuestionResult) -> bool:
    if check.status == "failed":
        return check.cause != UNEARNED
    if question.by_hand or question.written:
        return False
    return check.status == "review" or (check.status == "missing" and bool(check.heading))


def status_word(question: QuestionResult) -> str:
    if question.by_hand or (question.written and question.status == "review"):
        return tr("marked by a person")
    return tr(STATUS_WORDS[question.status])


def points(score: float | None, max_score: float) -> str:
    return f"{'?' if score is None else format(score, 'g')}/{max_score:g}"


def total(result: Result) -> str:
    score = points(result.score, result.max_score)
    waiting = [question for question in result.questions if question.status == "review"]
    worth = f"{sum(question.max_score for question in waiting):g}"
    if not waiting:
        return tr("Score: {score}", score=score)
    if all(question.written for question in waiting):
        return tr("Score: {score} (a person will mark written answers worth {worth})", score=score, worth=worth)
    if result.mode == "template" and all(each.written or any(one.hint for one in findings(each)) for each in waiting):
        return tr(
            "Score: {score} (provisional: questions worth {worth} have no mark yet, and the feedback says what to do)",
            score=score,
            worth=worth,
        )
    return tr("Score: {score} (provisional: questions worth {worth} await review)", score=score, worth=worth)


def stand_in_note(question: QuestionResult) -> str:
    if not question.stand_ins:
        return ""
    *others, last = question.stand_ins
    names = tr("{others} and {last}", others=", ".join(others), last=last) if others else last
    return tr("judged with a correct {names} in place of yours", names=names)


def in_file_order(result: Result) -> list[QuestionResult]:
    """As they stand in the student's copy of the handout. One with no place there stays behind the one before it."""
    questions = result.questions
    # A running notebook numbers its cells in the order in which they were run.
    if result.mode != "template" or not result.submission.endswith((".py", ".ipynb")):
        return questions
    places: dict[str, list[str]] = {}
    place: list[str] = []
    for each in questions:
        if each.location and not each.written:
            place = [part.zfill(9) for part in re.split(r"(\d+)", each.location)]
        places[each.id] = place
    return sorted(questions, key=lambda each: (bool(each.written), places[each.id]))


def next_step(result: Result, unchecked: Sequence[QuestionResult] = ()) -> str:
    """One sentence. `unchecked` are unwritten questions that this run left out."""
    with speaking(result.language):
        if result.problem and any(each.by_hand for each in result.questions):
            return tr("A person has read this work, since the checks could not.")
        if result.problem:
            return tr("Next: put that right, and run the checks again.")
        ordered = [*in_file_order(result), *in_file_order(replace(result, questions=list(unchecked)))]
        unsettled = [each for each in ordered if not each.by_hand]
        to_fix = [each for each in unsettled if _can_be_fixed(each, result.mode)]
        to_write = [each for each in unsettled if each.status == "missing" and not each.written and each not in to_fix]
        to_answer = [each for each in unsettled if each.written and not each.written.answer]
        if to_fix and to_write:
            return tr("Next: fix {wrong}, then write {unwritten}.", wrong=to_fix[0].id, unwritten=_placed(to_write[0]))
        if len(to_fix) > 1:
            return tr("Next: fix {wrong}, then {another}.", wrong=to_fix[0].id, another=_placed(to_fix[1]))
        if to_fix:
            return tr("Next: fix {wrong}.", wrong=_placed(to_fix[0]))
        if to_write:
            return tr("Next: write {unwritten}.", unwritten=_placed(to_write[0]))
        if to_answer:
            return tr("Next: answer the written question {question}.", question=_placed(to_answer[0]))
        if result.mode == "template" and result.notes and unsettled:
            return tr("Next: see to what the notes say. No checked question needs a fix.")
        if any(each.status == "review" for each in unsettled):
            return tr("Nothing is left to fix. A person will mark the rest.")
        return tr("Nothing is left to fix in what was checked.")


def _can_be_fixed(question: QuestionResult, mode: str) -> bool:
    """Work that follows the handout is in doubt mostly through a slip; other work may well be right."""
    is_wrong = question.status in ("failed", "partial") and not question.written
    return is_wrong or any(finding.hint or mode == "template" for finding in findings(question))


def _placed(question: QuestionResult) -> str:
    return f"{question.id} ({question.location})" if question.location else question.id
