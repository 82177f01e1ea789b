"""A result as plain text, for a terminal, a notebook or a platform's output box."""

import textwrap
import unicodedata

from grader.engine.result import QuestionResult, Result
from grader.report.wording import STATUS_WORDS, findings, points, stand_in_note, total

_NOTES_SHOWN = 12
_DIRECTION_CONTROLS = {*range(0x202A, 0x202F), *range(0x2066, 0x206A)}


def render(result: Result) -> str:
    heading = f"Graded {result.submission}" + (f" as {result.mode} work" if result.mode else "")
    notes = [f"note: {note}" for note in result.notes[:_NOTES_SHOWN] if note != result.problem]
    if len(result.notes) > _NOTES_SHOWN:
        notes.append(f"{len(result.notes) - _NOTES_SHOWN} more notes are in the --html report.")
    opening = "\n".join(filter(None, [heading, result.problem, *notes]))
    told = [] if result.problem else [question for question in result.questions if _has_news(question)]
    # Feedback of one line, such as a note of a stand-in, needs no space around it.
    blocks = [f"\n{block}\n" if "\n" in block else block for block in map(feedback, told)]
    body = "\n".join(blocks).replace("\n\n\n", "\n\n").strip("\n")
    return inert("\n\n".join(filter(None, [opening, body, table(result)]))) + "\n"


def feedback(question: QuestionResult) -> str:
    score = "to do" if question.status == "missing" else points(question.score, question.max_score)
    lines = ["  ".join(filter(None, [question.id, score, question.location, stand_in_note(question)]))]
    lines += [f"  {note}" for note in question.notes]
    for finding in findings(question):
        lines.append(f"  {'?' if finding.status == 'review' else '✗'} {finding.title}")
        lines += [textwrap.indent(part, " " * 6) for part in (finding.message, finding.hint) if part]
        if finding.also:
            count = len(finding.also)
            lines.append(f"      The same goes for {count} more check{'s' * (count > 1)}.")
    return inert("\n".join(lines))


def table(result: Result) -> str:
    width = max((len(question.id) for question in result.questions), default=0)
    rows = [
        f"{question.id:<{width}}  {points(question.score, question.max_score):>8}  {STATUS_WORDS[question.status]:<7}"
        f"  {', '.join(question.mistakes)}".rstrip()
        for question in result.questions
    ]
    return "\n".join([*rows, total(result)])


def inert(text: str) -> str:
    """Students' text can't move the cursor, reorder a line or give a CI runner a command."""
    shown = "".join(ascii(character)[1:-1] if _is_control(character) else character for character in text)
    lines = (line.replace("::", ": :", 1) if line.lstrip().startswith("::") else line for line in shown.split("\n"))
    return "\n".join(lines).replace("##[", "## [")


def _is_control(character: str) -> bool:
    is_unprintable = unicodedata.category(character) in ("Cc", "Cs") and character not in "\n\t"
    return is_unprintable or ord(character) in _DIRECTION_CONTROLS


def _has_news(question: QuestionResult) -> bool:
    return bool(findings(question) or question.notes or question.stand_ins)
