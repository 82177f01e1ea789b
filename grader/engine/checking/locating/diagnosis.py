"""Where a slip is and what kind it is, told only if changing that one place passes the checks."""

import ast

from grader.engine.checking.failure import Failure
from grader.engine.checking.locating.departure import Departure, Departures
from grader.engine.checking.locating.edits import Edit
from grader.engine.checking.locating.kinds import Kind
from grader.engine.checking.locating.mending import Mending, mendings
from grader.engine.checking.locating.reading import Reading, head_of
from grader.engine.checking.locating.telling import Diagnosis, of_departure, of_edit
from grader.engine.checking.locating.trial import Trial


def diagnose(readings: list[Reading], trial: Trial, failure: Failure) -> Diagnosis | None:
    """The first of `readings` is the answer's, and the others are its helpers'."""
    found = mendings(readings, trial, failure)
    reading, edit = found[0][:2] if found else (readings[0], None)
    if edit and trial.question.steps is None:
        return of_edit(found)
    departures = Departures(reading, trial)
    if edit is None or edit.kind.value.may_compensate:
        first = departures.first()
        if first and _tells_more(first, edit, reading):
            return _deepest(first, departures, readings, trial)
    # A line that gives just what a right answer has there is not the one to change.
    found = [each for each in found if not _is_in_sound_line(each, departures)] or found
    if not found:
        return None
    edit = found[0].edit
    around = departures.around(edit.nodes[0], keeps_shape=edit.kind not in (Kind.WHOLE, Kind.SLICE))
    return of_edit(found, around if around and _adds_to(edit, around, reading) else None)


def _is_in_sound_line(mending: Mending, departures: Departures) -> bool:
    statement = mending.reading.statement_of(mending.edit.nodes[0])
    return isinstance(statement, ast.Assign) and departures.is_known(statement.value)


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
    return of_departure(departure, reading, called, trial.question.uses)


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
