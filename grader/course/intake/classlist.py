"""The people in a platform's gradebook or a simple roster."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from grader.course.intake.csvfile import CsvFile, Row, heading, parse_number, plain_id
from grader.course.intake.people import Id, IdKind, Person

Platform = Literal["Canvas", "Moodle", "Blackboard", "Brightspace"]

# The first of these that a list has is the id that grades.csv shows.
_IDS: dict[str, IdKind] = {
    **dict.fromkeys(("id", "student id", "lms id", "user id"), "unknown"),
    **dict.fromkeys(("sid", "id number", "student number", "sis user id", "org defined id"), "student number"),
    "canvas user id": "Canvas",
    **dict.fromkeys(("login", "login id", "username", "sis login id"), "login"),
}
_ALIASES = ("github", "github username")
_NAME = ("name", "full name", "student name", "student")
_FIRST_NAME = ("first name", "given name", "forename")
_LAST_NAME = ("last name", "surname", "family name")
_EMAIL = ("email", "email address", "mail", "student email")
GROUP = ("group", "group name", "team", "team name")
_PERSONAL = {heading(title) for title in (*_IDS, *_ALIASES, *_NAME, *_FIRST_NAME, *_LAST_NAME, *_EMAIL)}
CANVAS_COLUMN = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)
# "Ex 5 [Total Pts: 10 Score] |77", in any language.
BLACKBOARD_COLUMN = re.compile(r"(.*?)\s*\[([^\[\]]*[:：][^\[\]]*\d[^\[\]]*)\]\s*(?:\|(\d+))?", re.DOTALL)
# "Participant 12" in any language.
_PARTICIPANT = re.compile(r"(\D+)(\d+)(\D*)")


@dataclass
class Listed:
    row: Row
    person: Person


def header_likeness(cells: set[str]) -> int:
    translated = _could_head_worksheet(cells) or any(map(_is_blackboards, cells))
    return len({heading(cell) for cell in cells} & _PERSONAL) + translated


def _could_head_worksheet(cells: set[str]) -> bool:
    return len(cells) >= 3 and any(map(is_qualified, cells))


def is_qualified(title: str) -> bool:
    """Like "Last modified (grade)", whose brackets survive translation."""
    return bool(re.search(r"[(（]\D+[)）]$", title))


def _is_blackboards(title: str) -> bool:
    found = BLACKBOARD_COLUMN.fullmatch(title)
    return bool(found and (found[3] or heading(found[2]).startswith("totalpts")))


def platform_of(table: CsvFile) -> Platform | None:
    if any(map(_is_blackboards, table.titles)):
        return "Blackboard"
    if table.column("end-of-line indicator", "org defined id") is not None:
        return "Brightspace"
    if _is_moodle(table):
        return "Moodle"
    if table.column("id") is None or table.column("student", "last name") is None:
        return None
    has_assignment = points_row(table) or any(map(CANVAS_COLUMN.fullmatch, table.titles))
    return "Canvas" if has_assignment or table.column("sis user id", "sis login id") is not None else None


def _is_moodle(table: CsvFile) -> bool:
    if table.column("identifier") is not None:
        return table.column("grade") is not None
    found = [_PARTICIPANT.fullmatch(row.text(0)) for row in table.rows]
    one_word = all(found) and len({(each[1], each[3]) for each in found if each}) == 1
    return one_word and _could_head_worksheet(set(table.titles))


def name_columns(table: CsvFile) -> list[int]:
    parts = [at for at in (table.column(*_FIRST_NAME), table.column(*_LAST_NAME)) if at is not None]
    whole = table.column(*_NAME)
    if whole is not None and len(parts) < 2:
        return [*parts, whole] if parts and whole == table.column("name") else [whole]
    if not parts and _is_translated_blackboard(table):
        return [1, 0]
    # In a worksheet the name is second, unless marking is anonymous: then the status is, which many rows share.
    may_be_second = not parts and _is_moodle(table) and table.column("status") != 1
    return [1] if may_be_second and 2 * len({row.text(1) for row in table.rows}) > len(table.rows) else parts


def id_columns(table: CsvFile) -> dict[int, IdKind]:
    """The one that the platform goes by is first."""
    known = {at: kind for title, kind in _IDS.items() if (at := table.column(title)) is not None}
    own: dict[int | None, IdKind] = {}
    match platform_of(table):
        case "Canvas":
            own = {table.column("id"): "Canvas"}
        case "Moodle":
            own = {table.column("identifier") or 0: "Moodle"}
        case "Blackboard" if _is_translated_blackboard(table):
            own = {2: "login"}
        case "Blackboard":
            own = {table.column("username"): "login", table.column("student id"): "student number"}
    first = {at: kind for at, kind in own.items() if at is not None}
    return first | known | first


def _is_translated_blackboard(table: CsvFile) -> bool:
    """Then only their order tells the columns: last name, first name, user name."""
    graded = [at for at, title in enumerate(table.titles) if _is_blackboards(title)]
    return bool(graded) and graded[0] > 2 and table.column("username", "last name") is None


def points_row(table: CsvFile) -> Row | None:
    """Canvas's "Points Possible". Its label may be translated, but no student has points and no id."""
    assignments = [at for at, title in enumerate(table.titles) if CANVAS_COLUMN.fullmatch(title)]
    id_column = table.column("id")
    for row in table.rows[:2]:
        has_points = any(parse_number(row.text(at)) is not None for at in assignments)
        has_label = "pointspossible" in map(heading, row.cells)
        if has_label or (has_points and id_column is not None and not row.text(id_column)):
            return row
    return None


def people_in(table: CsvFile) -> list[Listed]:
    names, points, kinds = name_columns(table), points_row(table), id_columns(table)
    email_column = table.column(*_EMAIL)
    if email_column is None and "Moodle" in kinds.values():
        columns = range(len(table.titles))
        email_column = next((at for at in columns if any(_is_email(row.text(at)) for row in table.rows)), None)
    alias_columns = [table.column(title) for title in _ALIASES]
    # Beside an id and with no other name, as in Canvas, `student` is only a name.
    if set(kinds.values()) <= {"login"} or table.column("student") not in names:
        alias_columns.append(table.column("student"))
    listed = []
    for row in table.rows:
        ids = tuple(_ids(table, row, kinds))
        name = " ".join(" ".join(map(row.text, names)).split())
        aliases = tuple(sorted({plain_id(row.text(at)) for at in alias_columns} - {""}))
        person = Person(name, ids, row.text(email_column), aliases)
        if person != Person() and (ids or not points or row.line > points.line):
            listed.append(Listed(row, person))
    return listed


def _ids(table: CsvFile, row: Row, kinds: dict[int, IdKind]) -> Iterator[Id]:
    for order, (at, kind) in enumerate(kinds.items()):
        # Only the id that a list goes by is worth stopping for, if a spreadsheet has rounded it.
        value = plain_id(row.text(at)) if order else table.identifier(row, at)
        if kind == "Moodle":
            if not (found := _PARTICIPANT.fullmatch(value)):
                raise table.error(row, f'the identifier should be like "Participant 12", but is {value!r}.')
            value = found[2]
        if value := value.removeprefix("#"):  # Brightspace's guard against spreadsheets
            yield Id(kind, value)


def _is_email(cell: str) -> bool:
    return bool(re.fullmatch(r"[^@\s]+@[^@\s]+", cell))
