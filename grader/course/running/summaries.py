"""An overview as index.html, as text for the terminal and as Markdown for a GitHub job."""

import re

from grader.course.gradebooks.upload import NO_ROW
from grader.course.intake.csvfile import format_number
from grader.course.running.overview import Overview
from grader.report import markup
from grader.report.text import inert

_NAMES_SHOWN, _MISTAKES_SHOWN = 10, 10


def as_html(overview: Overview) -> str:
    return markup.fill("class.html", overview=overview, batch=overview.batch, number=format_number)


def as_text(overview: Overview) -> str:
    batch, upload = overview.batch, overview.upload
    lines = [
        overview.headcount,
        overview.averages,
        f"Graded now: {len(batch.grades) - batch.reused}. Unchanged since the last run: {batch.reused}.",
        _listed("To review", [grade.member.student for grade, _ in overview.to_review()]),
        _listed("Not gradable", [grade.member.student for grade in overview.with_status("not gradable")]),
        _listed(
            "Identical code", [f"{same[0].member.student} and {len(same) - 1} more" for same in overview.identical()]
        ),
    ]
    written = [batch.folder.grades, batch.folder.grades_for_excel, batch.folder.index]
    warnings = list(overview.warnings)
    if upload:
        lines += [f"Marks to upload to {upload.platform}: {upload.marks}.", upload.advice]
        lines += [_listed(title, names) for title, names in upload.lists.items()]
        warnings += [_listed(title, names) for title, names in upload.warnings.items()]
        written.append(batch.folder.gradebook)
    lines.append(f"Wrote {', '.join(map(str, written))} and each student's report in {batch.folder.students}")
    lines += [f"Warning: {warning}" for warning in warnings]
    return inert("\n".join(filter(None, lines)))


def _listed(title: str, names: list[str]) -> str:
    more = f" (index.html has {len(names) - _NAMES_SHOWN} more)" if len(names) > _NAMES_SHOWN else ""
    return f"{title}: {'; '.join(names[:_NAMES_SHOWN])}{more}" if names else ""


def as_markdown(overview: Overview) -> str:
    """It names nobody, since everyone who can read the repository can read it."""
    facts = [overview.headcount, overview.averages, f"Sets of identical code: {len(overview.identical())}."]
    warnings = len(overview.warnings)
    if upload := overview.upload:
        facts.append(f"{NO_ROW}: {len(upload.lists.get(NO_ROW, []))}.")
        warnings += len(upload.warnings)
    if warnings:
        facts.append(f"**Warnings: {warnings}.** They are in the log and in index.html.")
    lines = ["## Class results", "", *(f"- {fact}" for fact in facts)]
    lines += ["", "| Question | Passed | Mean | Out of |", "|---|--:|--:|--:|"]
    lines += [
        _row(question.id, question.pass_rate, format_number(question.mean), format_number(question.worth))
        for question in overview.questions()
    ]
    if mistakes := overview.mistakes()[:_MISTAKES_SHOWN]:
        lines += ["", "| Mistake | Question | Students |", "|---|---|--:|"]
        lines += [_row(mistake.id, mistake.question, str(len(mistake.made_by))) for mistake in mistakes]
    return "\n".join(lines) + "\n\n"


def _row(*cells: str) -> str:
    return "| " + " | ".join(re.sub(r"[\\`*_\[\]<>|&~]", r"\\\g<0>", cell) for cell in cells) + " |"
