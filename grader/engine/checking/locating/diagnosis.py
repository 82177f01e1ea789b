"""Where a slip is and what kind it is, told only if changing that one place passes the checks."""

import ast
from collections.abc import Iterator
from textwrap import dedent
from typing import Any, NamedTuple

import numpy as np

from grader.engine.checking.describe import shown
from grader.engine.checking.explaining.likeness import is_reversed
from grader.engine.checking.explaining.rules import first_sentence, names_read
from grader.engine.checking.explaining.surprises import surprises_in
from grader.engine.checking.failure import Failure
from grader.engine.checking.forms import numbers_in
from grader.engine.checking.locating.departure import Departure, Departures
from grader.engine.checking.locating.edits import Edit
from grader.engine.checking.locating.kinds import Kind
from grader.engine.checking.locating.mending import mending_edit
from grader.engine.checking.locating.reading import Reading, head_of
from grader.engine.checking.locating.scope import Scope
from grader.engine.checking.locating.trial import Trial
from grader.engine.plumbing.language import tr
from grader.engine.result import Code
from grader.engine.sandbox.worker.wire import Opaque
from grader.engine.submission.statements import place

_MOST_NUMBERS_SHOWN, _MOST_DOUBTED = 9, 5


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
    reading, edit, mended = mending_edit(readings, trial, failure)
    if edit and trial.question.steps is None:
        return _within(reading, _of_edit(edit, reading, mended))
    departures = Departures(reading, trial)
    if edit is None or edit.kind.value.may_compensate:
        first = departures.first()
        if first and _tells_more(first, edit, reading):
            return _deepest(first, reading, readings, trial)
    if edit is None:
        return None
    found, around = _of_edit(edit, reading, mended), departures.around(edit.nodes[0])
    if around and _adds_to(edit, around):
        # Told what belongs there, a student has no need of the other variable's name.
        if around.node is edit.nodes[0] and edit.kind in (Kind.VARIABLE, Kind.NUMBER):
            del found.advice[0]
        found.advice.extend(_should_be(around, reading))
    return _within(reading, found)


def _within(reading: Reading, found: Diagnosis) -> Diagnosis:
    if not reading.is_helper:
        return found
    aside = tr("That line is in your helper `{name}` ({where}).", name=reading.function.name, where=reading.where)
    return found._replace(advice=[aside, *found.advice], quote=found.quote or reading.whole)


def _deepest(departure: Departure, reading: Reading, helpers: list[Reading], trial: Trial) -> Diagnosis:
    """A call that gives a wrong value may be right in itself, and the slip in the helper that it calls."""
    names = {name for each in [departure.node, *map(head_of, departure.doubted)] for name in names_read(each)}
    called = [each for each in helpers if each.is_helper and each is not reading and each.function.name in names]
    for helper in called:
        if (inner := Departures(helper, trial).first()) and inner.quantity.is_named:
            return _deepest(inner, helper, [each for each in helpers if each is not reading], trial)
    return _within(reading, _of_departure(departure, reading, called))


def suspects(helpers: list[Reading]) -> list[str]:
    """With any argument that one of them ignores, which is the likeliest lead."""
    told = [
        tr(
            "Your helper `{name}` ({where}) never uses `{unused}`.",
            name=each.function.name,
            where=each.where,
            unused=name,
        )
        for each in helpers
        for name in Scope.of(each.function, (), ()).unused[:1]
    ]
    names = ", ".join(f"`{each.function.name}`" for each in helpers[:_MOST_DOUBTED])
    return told or [tr("The slip may also be inside a helper of yours: {names}.", names=names)] * bool(helpers)


def _tells_more(departure: Departure, edit: Edit | None, reading: Reading) -> bool:
    if edit:
        return not departure.doubted and departure.node.lineno < reading.quote(edit.nodes[0]).line
    # That what is returned is wrong, for any of several reasons, is known already.
    is_bare = not departure.quantity.is_named or isinstance(departure.node, ast.Name)
    return not (departure.quantity.is_final and is_bare and len(departure.doubted) > 1)


def _adds_to(edit: Edit, around: Departure) -> bool:
    """That something far larger should be the result goes without saying."""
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
            advice.append(tr("The same goes for the other `{piece}` there.", piece=reading.spelling(other)))
        elif isinstance(other, ast.stmt):
            advice.append(tr("The same goes for line {line}.", line=line))
        else:
            advice.append(tr("The same goes for {part} on line {line}.", part=reading.named(other), line=line))
    shown_alone = None if edit.kind.value.is_of_place else quote
    return Diagnosis(
        heading.format(**fields), advice, quote.line, shown_alone, mended, not edit.kind.value.may_compensate
    )


def _of_departure(departure: Departure, reading: Reading, helpers: list[Reading]) -> Diagnosis:
    quote, advice = reading.quote(departure.node), list(_should_be(departure, reading))
    name = reading.spelling(departure.node)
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
    advice += surprises_in([departure.node, *map(head_of, departure.doubted)])
    if not departure.doubted:
        heading = tr("Line {line} is where the values first go wrong.", line=quote.line)
        rewrite = tr("Rewrite just that part: with the right value there, the rest of your function works.")
        advice += suspects(helpers) or [rewrite]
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


def _should_be(departure: Departure, reading: Reading) -> Iterator[str]:
    fields = {"part": reading.named(departure.node), "meaning": departure.quantity.meaning}
    if departure.quantity.is_split:
        yield tr("As the loop goes round, {part} should give, one entry at a time, {meaning}.", **fields)
    elif departure.quantity.is_in_turn:
        yield tr("As the loop goes round, {part} should give {meaning}.", **fields)
    else:
        yield tr("In the place of {part}, the code needs {meaning}.", **fields)
    if departure.mistaken_for:
        yield tr("What it has there now is {meaning}.", meaning=departure.mistaken_for)
    if departure.example and (contrast := _contrast(*departure.example)):
        if reading.is_in_loop(departure.node):
            yield tr("In one round it gives {got}, where {right} is needed.", **contrast)
        else:
            yield tr("In this call it gives {got}, where {right} is needed.", **contrast)
    if departure.example and is_reversed(*departure.example):
        yield tr("The numbers are right, but in reverse order.")


def _contrast(got: Any, right: Any) -> dict[str, str] | None:
    """Shapes where those differ, and otherwise values, if they are few."""
    arrays = [array for array in map(numbers_in, (got, right)) if array is not None]
    are_positions = isinstance(right, np.ndarray) and right.dtype.kind == "i"
    if len(arrays) == 2 and arrays[0].shape != arrays[1].shape and not are_positions:
        return {"got": _form(arrays[0]), "right": _form(arrays[1])}
    is_long = (
        isinstance(right, tuple | set)
        or isinstance(got, Opaque | None)
        or any(each.size > _MOST_NUMBERS_SHOWN for each in arrays)
    )
    return None if is_long else {"got": _tidily(got), "right": _tidily(right)}


def _form(array: np.ndarray) -> str:
    return tr("an array of shape {shape}", shape=array.shape) if array.ndim else tr("one number")


def _tidily(value: Any) -> str:
    """Rounding error is shown as the 0 that it stands for."""
    return shown(
        np.round(value, 12) if isinstance(value, float | np.ndarray) and np.asarray(value).dtype.kind == "f" else value
    )
