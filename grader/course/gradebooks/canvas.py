"""Canvas's gradebook. Every cell in an upload replaces what is there, and a blank one erases it."""

from grader.course.gradebooks.gradebook import Gradebook, choose_column
from grader.course.intake.classlist import CANVAS_COLUMN, points_row
from grader.course.intake.csvfile import CsvFile, parse_number

# Canvas refuses a file that does not begin with those of these that it exported.
_STUDENT_COLUMNS = (
    *("student", "last name", "first name", "id", "sis user id", "sis login id"),
    *("integration id", "root account", "section"),
)


def read(table: CsvFile, assignment: str | None) -> Gradebook:
    points = points_row(table)
    names = {}
    for at, title in enumerate(table.titles):
        found, possible = CANVAS_COLUMN.fullmatch(title), points.text(at) if points else ""
        # A column that the instructor added has no id yet; Canvas makes an assignment of it.
        if parse_number(possible) is not None or (found and not possible.startswith("(")):
            names[at] = found.groups() if found else ()
    column = choose_column(table, names, assignment)
    maximum = table.number(points, column) if points and points.text(column) else None
    identity = [at for at in map(table.column, _STUDENT_COLUMNS) if at is not None]
    return Gradebook("Canvas", table, column, maximum, [*identity, column], [points] if points else [])
