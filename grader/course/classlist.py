"""The people in a Canvas gradebook, a Moodle worksheet or a simple roster."""

import re
from dataclasses import dataclass

from grader.course.people import Person
from grader.course.tables import Row, Table, heading, parse_number, plain_id

_ID = ("id", "student id", "lms id", "user id", "sid", "id number", "student number", "sis user id")
_NAME = ("name", "full name", "student name", "student")
_FIRST_NAME = ("first name", "given name", "forename")
_LAST_NAME = ("last name", "surname", "family name")
_EMAIL = ("email", "email address", "mail", "student email")
_LOGIN = ("login", "login id", "username", "sis login id", "github", "github username")
_PERSONAL = {heading(title) for title in _ID + _NAME + _FIRST_NAME + _LAST_NAME + _EMAIL + _LOGIN}
ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)
# "Participant 12" in any language.
_PARTICIPANT = re.compile(r"(\D+)(\d+)(\D*)")


@dataclass
class Listed:
    row: Row
    person: Person


def header_likeness(cells: set[str]) -> int:
    return len({heading(cell) for cell in cells} & _PERSONAL) + _could_head_worksheet(cells)


def _could_head_worksheet(cells: set[str]) -> bool:
    return len(cells) >= 3 and any(map(is_qualified, cells))


def is_qualified(title: str) -> bool:
    """Like "Last modified (grade)", whose brackets survive translation."""
    return bool(re.search(r"[(（]\D+[)）]$", title))


def is_moodle(table: Table) -> bool:
    if table.column("identifier") is not None:
        return table.column("grade") is not None
    found = [_PARTICIPANT.fullmatch(row.text(0)) for row in table.rows]
    one_word = all(found) and len({(each[1], each[3]) for each in found if each}) == 1
    return one_word and _could_head_worksheet({cell.strip() for cell in table.header.cells})


def name_columns(table: Table) -> list[int]:
    parts = [at for at in (table.column(*_FIRST_NAME), table.column(*_LAST_NAME)) if at is not None]
    whole = table.column(*_NAME)
    if whole is not None and len(parts) < 2:
        return [*parts, whole] if parts and whole == table.column("name") else [whole]
    # In a worksheet the name is second, unless marking is anonymous: then the status is, which many rows share.
    if not parts and is_moodle(table) and 2 * len({row.text(1) for row in table.rows}) > len(table.rows):
        return [1]
    return parts


def points_row(table: Table) -> Row | None:
    """Canvas's "Points Possible". Its label may be translated, but no student has points and no id."""
    assignments = [at for at in range(len(table.header.cells)) if ASSIGNMENT.fullmatch(table.header.text(at))]
    id_column = table.column("id")
    for row in table.rows[:2]:
        has_points = any(parse_number(row.text(at)) is not None for at in assignments)
        has_label = "pointspossible" in map(heading, row.cells)
        if has_label or (has_points and id_column is not None and not row.text(id_column)):
            return row
    return None


def people_in(table: Table) -> list[Listed]:
    moodle, names, points = is_moodle(table), name_columns(table), points_row(table)
    id_column = table.column("identifier") or 0 if moodle else table.column(*_ID)
    email_column = table.column(*_EMAIL)
    if email_column is None and moodle:
        columns = range(len(table.header.cells))
        email_column = next((at for at in columns if any(_is_email(row.text(at)) for row in table.rows)), None)
    alias_columns = {table.column(title) for title in _ID + _LOGIN} - {None, id_column}
    # Beside an id and with no other name, as in Canvas, `student` is only a name.
    if id_column is None or table.column("student") not in names:
        alias_columns.add(table.column("student"))
    listed = []
    for row in table.rows:
        lms_id = table.identifier(row, id_column)
        if moodle:
            if not (found := _PARTICIPANT.fullmatch(lms_id)):
                raise table.error(row, f'the identifier should be like "Participant 12", but is {lms_id!r}.')
            lms_id = found[2]
        name = " ".join(" ".join(map(row.text, names)).split())
        aliases = tuple(sorted({plain_id(row.text(at)) for at in alias_columns} - {""}))
        person = Person(name, lms_id, row.text(email_column), aliases)
        if person != Person() and (lms_id or not points or row.line > points.line):
            listed.append(Listed(row, person))
    return listed


def _is_email(cell: str) -> bool:
    return bool(re.fullmatch(r"[^@\s]+@[^@\s]+", cell))
