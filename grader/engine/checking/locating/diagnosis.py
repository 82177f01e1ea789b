"""Where a slip is and what kind it is, told only if changing that one place passes the checks."""

import ast
from collections.abc import Sequence
from textwrap import dedent
from typing import NamedTuple

from grader.engine.checking.explaining.rules import first_sentence
from grader.engine.checking.explaining.surprises import surprises_in
from grader.engine.checking.failure import Failure
from grader.engine.checking.locating.contrast import should_be, steps_to
from grader.engine.checking.locating.departure import Departure, Departures
from grader.engine.checking.locating.edits import Edit
from grader.engine.checking.locating.kinds import Kind
from grader.engine.checking.locating.mending import Mending, mendings
from grader.engine.checking.locating.reading import Reading, head_of
from grader.engine.checking.locating.trial import Trial
from grader.engine.plumbing.language import tr, translatable
from grader.engine.result import Code
from grader.engine.submission.statements import place

_MOST_DOUBTED = 5


class Diagnosis(NamedTuple):
    heading: str
    advice: list[str]
    line: int
    quote: Code | None
    """None where the whole function should be shown, so that a line's place can be seen."""
    mended: set[str]
    """The checks whose failure it accounts for."""
    is_firm: bool
    """Whether it is sure enough of the cause to be told beside another explanation."""


def diagnose(readings: list[Reading], trial: Trial, failure: Failure) -> Diagnosis | None:
    """An edit says what kind of slip it is, and a departure says what the code should have given.

    The first of `readings` is the answer's, and the others are its helpers'.
    """
    found = mendings(readings, trial, failure)
    reading, edit = found[0][:2] if found else (readings[0], None)
    if edit and (trial.question.steps is None or edit.kind == Kind.SHADOWED):
        return _within(reading, _of_mendings(found))
    departures = Departures(reading, trial)
    if edit is None or edit.kind.value.may_compensate:
        first = departures.first()
        if first and _tells_more(first, edit, reading):
            return _deepest(first, departures, readings, trial)
    # A line that gives just what a right answer has there is not the one to change.
    found = [each for each in found if not _is_in_sound_line(each, departures)] or found
    if not found:
        return None
    diagnosis, edit = _of_mendings(found), found[0].edit
    around = departures.around(edit.nodes[0])
    if around and _adds_to(edit, around, reading):
        # Told what belongs there, a student has no need of the other variable's name.
        if around.node is edit.nodes[0] and edit.kind in (Kind.VARIABLE, Kind.NUMBER):
            del diagnosis.advice[0]
        diagnosis.advice.extend(should_be(around, reading))
    return _within(reading, diagnosis)


def _is_in_sound_line(mending: Mending, departures: Departures) -> bool:
    statement = mending.reading.statement_of(mending.edit.nodes[0])
    return isinstance(statement, ast.Assign) and departures.is_known(statement.value)


def _of_mendings(found: list[Mending]) -> Diagnosis:
    (reading, edit, mended), *rivals = found
    diagnosis = _of_edit(edit, reading, mended)
    for rival in rivals:
        text = tr("Or the slip is on this line, where the same kind of change works too. Compare the two:")
        diagnosis.advice.extend([text, listed(reading.quote(rival.edit.nodes[0]))])
    if edit.kind == Kind.SHADOWED:
        places = {"earlier": reading.replaced[-1].where, "later": reading.where}
        diagnosis.advice.insert(0, tr("The earlier one is at {earlier}, and the later one at {later}.", **places))
    return diagnosis


def _within(reading: Reading, found: Diagnosis) -> Diagnosis:
    if not reading.is_helper:
        return found
    aside = tr("That line is in your helper `{name}` ({where}).", name=reading.function.name, where=reading.where)
    return found._replace(advice=[*found.advice, aside], quote=found.quote or reading.whole)


def _deepest(departure: Departure, departures: Departures, helpers: list[Reading], trial: Trial) -> Diagnosis:
    """A call that gives a wrong value may be right in itself, and the slip in the helper that it calls."""
    reading, parts = departures.reading, [departure.node, *map(head_of, departure.doubted)]
    nodes = [node for part in parts for node in ast.walk(part)]
    cleared = [node.func for node in nodes if isinstance(node, ast.Call) and departures.is_known(node)]
    names = {node.id for node in nodes if isinstance(node, ast.Name) and node not in cleared}
    others = [each for each in helpers if each.is_helper and each is not reading]
    called = [each for each in others if each.function.name in names]
    # No helper can make up for an argument that it is never given.
    for helper in called if not reading.unused else ():
        inside = Departures(helper, trial)
        if (inner := inside.first()) and inner.quantity.is_named:
            return _deepest(inner, inside, others, trial)
    return _within(reading, _of_departure(departure, reading, called, trial.question.uses))


def suspects(helpers: list[Reading]) -> list[str]:
    """With any argument that one of them ignores, which is the likeliest lead."""
    ignores = translatable("Your helper `{name}` ({where}) never uses `{unused}`.")
    told = [tr(ignores, name=one.function.name, where=one.where, unused=one.unused[0]) for one in helpers if one.unused]
    if len(helpers) == 1 and not told and len(lines := helpers[0].lines) <= _MOST_DOUBTED:
        lead = tr("The slip may be inside your helper `{name}`:", name=helpers[0].function.name)
        return [lead, *map(listed, lines), *surprises_in([helpers[0].function])]
    names = ", ".join(f"`{each.function.name}`" for each in helpers[:_MOST_DOUBTED])
    return told or [tr("The slip may also be inside a helper of yours: {names}.", names=names)] * bool(helpers)


def _tells_more(departure: Departure, edit: Edit | None, reading: Reading) -> bool:
    if edit:
        is_certain = all(isinstance(each, ast.For) for each in departure.doubted)
        return is_certain and departure.node.lineno < reading.quote(edit.nodes[0]).line
    # That what is returned is wrong, for any of several reasons, is known already.
    is_bare = not departure.quantity.is_named or isinstance(departure.node, ast.Name)
    return not (departure.quantity.is_final and is_bare and len(departure.doubted) > 1)


def _adds_to(edit: Edit, around: Departure, reading: Reading) -> bool:
    """That something far larger should be the result goes without saying, and an argument explains itself."""
    if edit.kind == Kind.VARIABLE and edit.detail in reading.parameters and around.node is edit.nodes[0]:
        return False
    is_close = around.node is edit.nodes[0] or not around.quantity.is_final
    return is_close and edit.kind != Kind.FLOATS and (around.quantity.is_named or isinstance(around.node, ast.Tuple))


def _of_edit(edit: Edit, reading: Reading, mended: set[str]) -> Diagnosis:
    first, *others = edit.nodes
    quote = reading.quote(first)
    part = "" if isinstance(first, ast.stmt) else reading.named(first)
    detail = edit.detail
    if isinstance(detail, ast.stmt):
        detail = tr("`{code}` (line {line})", code=ast.unparse(detail).partition(":\n")[0], line=detail.lineno)
    fields = {"line": first.lineno, "part": part, "detail": detail}
    text = tr(edit.kind.value.text)
    heading = first_sentence(text)
    advice = [text.removeprefix(heading).strip().format(**fields)]
    if edit.kind == Kind.SETTING:  # it may be right in itself, and lack a step that goes with it
        advice += surprises_in([head_of(reading.statement_of(first))])
    for other in others:
        line = reading.quote(other).line
        if (line, part) == (quote.line, not isinstance(other, ast.stmt) and reading.named(other)):
            advice.append(tr("The other `{piece}` there has the same slip.", piece=reading.spelling(other)))
        elif isinstance(other, ast.stmt):
            advice.append(tr("Line {line} has the same slip.", line=line))
        else:
            advice.append(tr("The same slip is in {part} on line {line}.", part=reading.named(other), line=line))
    shown_alone = None if edit.kind.value.is_of_place else quote
    return Diagnosis(
        heading.format(**fields), advice, quote.line, shown_alone, mended, not edit.kind.value.may_compensate
    )


def _of_departure(departure: Departure, reading: Reading, helpers: list[Reading], uses: Sequence[str]) -> Diagnosis:
    quote, advice = reading.quote(departure.node), list(should_be(departure, reading))
    name = reading.spelling(departure.node)
    if reading.is_unset(departure.node) and name in (*uses, *(each.function.name for each in helpers)):
        heading = tr("Line {line} names your function `{name}`, and does not call it.", line=quote.line, name=name)
        advice.append(tr("A function runs only with round brackets after its name, and its arguments inside them."))
        return Diagnosis(heading, advice, quote.line, quote, departure.mended, is_firm=True)
    if reading.is_unset(departure.node):
        heading = tr("Line {line} uses `{name}`, which the function never works out.", line=quote.line, name=name)
        advice.append(tr("Add a line above it that gives `{name}` that value.", name=name))
        return Diagnosis(heading, advice, quote.line, quote, departure.mended, is_firm=True)
    if departure.quantity.is_in_turn and reading.is_never_renewed(departure.node):
        heading = tr("`{name}` is worked out only once, and should differ in each round of the loop.", name=name)
        advice.append(
            tr(
                "Give it its new value inside the loop, so that it is right each time line {line} is reached.",
                line=quote.line,
            )
        )
        return Diagnosis(heading, advice, quote.line, None, departure.mended, is_firm=True)
    if departure.is_picked:
        heading = tr("Line {line} keeps the value of the wrong round of the loop.", line=quote.line)
        advice = [
            tr("The round that is kept should give {meaning}.", meaning=departure.quantity.meaning),
            tr("Look at the condition under which that line runs, and at what the condition compares with."),
        ]
        return Diagnosis(heading, advice, quote.line, None, departure.mended, is_firm=False)
    if len(departure.telltale) == 1:
        quote = reading.quote(departure.telltale[0])
        heading = tr("Line {line} runs in the calls that go wrong, and in none that go right.", line=quote.line)
        advice = [*surprises_in([head_of(departure.telltale[0])]), *advice, *suspects(helpers)]
        return Diagnosis(heading, advice, quote.line, quote, departure.mended, is_firm=False)
    advice += steps_to(departure, reading) + surprises_in([departure.node, *map(head_of, departure.doubted)])
    if twin := departure.twin:
        line = reading.quote(twin).line
        advice.append(tr("The same slip is in {part} on line {line}.", part=reading.named(twin), line=line))
    if not departure.doubted:
        heading = tr("Line {line} is where the values first go wrong.", line=quote.line)
        rewrite = tr("Rewrite just that part: with the right value there, the rest of your function works.")
        advice += suspects(helpers) or [rewrite] * (not twin)
        return Diagnosis(heading, advice, quote.line, quote, departure.mended, is_firm=False)
    advice.append(tr("The rest of your function works, so the slip is there, or where its values come from:"))
    advice += [listed(reading.quote(each)) for each in departure.doubted[-_MOST_DOUBTED:]] + suspects(helpers)
    heading = tr("The values have gone wrong by line {line}.", line=quote.line)
    return Diagnosis(heading, advice, quote.line, quote, departure.mended, is_firm=False)


def listed(code: Code, beside: Code | None = None) -> str:
    """Each cell counts its own lines, so one from another cell than `beside` is given its whole place."""
    text = " ".join(dedent(code.text).split())
    if beside and beside.origin != code.origin:
        return f"  {place(code.origin, code.line)}   {text}"
    return "  " + tr("line {line}: {code}", line=code.line, code=text)
