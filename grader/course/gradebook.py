"""Filling in the instructor's own Canvas gradebook or Moodle worksheet."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from grader.course.classlist import (
    ASSIGNMENT,
    Listed,
    header_likeness,
    is_moodle,
    is_qualified,
    name_columns,
    people_in,
    points_row,
)
from grader.course.grades import Grade
from grader.course.people import Directory, Person
from grader.course.tables import Table, as_text, format_number, parse_number, read_table, to_csv
from grader.errors import UsageError
from grader.files import write_atomically

_EXPECTED = "the columns of a Canvas gradebook (Student, ID) or a Moodle grading worksheet (Identifier, Grade)"


@dataclass(frozen=True)
class Unmatched:
    submissions: tuple[str, ...] = ()
    """The `student` of each submission that has no row."""
    rows: tuple[str, ...] = ()
    """The name and id in each row that has no submission."""


@dataclass(frozen=True)
class Gradebook:
    kind: Literal["Canvas", "Moodle"]
    table: Table
    students: list[Listed]
    grade_column: int
    maximum: float | None
    feedback_column: int | None = None

    @staticmethod
    def read(path: Path, assignment: str | None = None) -> "Gradebook":
        table = read_table(path, header_likeness, _EXPECTED, verbatim=True)
        if is_moodle(table):
            gradebook = _moodle(table)
        elif table.column("id") is not None and table.column("student", "last name") is not None:
            gradebook = _canvas(table, assignment)
        else:
            raise UsageError(f"{path} has no header row with {_EXPECTED}.")
        if not gradebook.students:
            raise UsageError(f"{path} lists no students.")
        lines: dict[str, int] = {}
        for listed in gradebook.students:
            if (lms_id := listed.person.id) and lines.setdefault(lms_id, listed.row.line) != listed.row.line:
                raise table.error(listed.row, f"the id {lms_id} is also on line {lines[lms_id]}. Keep one row.")
        return gradebook

    def fill(self, grades: Iterable[Grade], out: Path) -> Unmatched:
        due = [grade for grade in grades if grade.entry.handed_in or grade.overridden]
        pairs = Directory([listed.person for listed in self.students]).pair([Person.of(grade.entry) for grade in due])
        grade_at = {position: due[at] for at, position in pairs.items()}
        rows = {row.line: list(row.cells) for row in [self.table.header, *self.table.rows]}
        names, mark = name_columns(self.table), self._decimal_mark()
        id_column = self.table.column("id") if self.kind == "Canvas" else None
        for position, listed in enumerate(self.students):
            cells = rows[listed.row.line]
            for column in names:
                cells[column] = as_text(cells[column])
            # Canvas would not know the 1234.0 that a spreadsheet made of an id.
            if id_column is not None:
                cells[id_column] = listed.person.id
            if position in grade_at and listed.row.text(self.grade_column).upper() != "EX":
                cells[self.grade_column] = format_number(self._scaled(grade_at[position])).replace(".", mark)
                if self.feedback_column is not None:
                    cells[self.feedback_column] = _with_feedback(cells[self.feedback_column], grade_at[position])
        write_atomically(out, to_csv(rows.values(), ";" if self.table.delimiter == ";" else ",", self.table.has_bom))
        return Unmatched(
            tuple(grade.entry.student for at, grade in enumerate(due) if at not in pairs),
            tuple(_label(listed.person) for at, listed in enumerate(self.students) if at not in grade_at),
        )

    def _scaled(self, grade: Grade) -> float | None:
        if grade.score is None or not self.maximum or not grade.max_score:
            return grade.score
        return grade.score / grade.max_score * self.maximum

    def _decimal_mark(self) -> str:
        cells = (cell.strip() for row in self.table.rows for cell in row.cells)
        return "," if any(re.fullmatch(r"\d+,\d\d?", cell) for cell in cells) else "."


def _with_feedback(cell: str, grade: Grade) -> str:
    """The instructor's own comment stays, and ours from an earlier run is replaced."""
    own = re.sub(r"(?s)\s*Autograder: .*", "", cell)
    return as_text(f"{own} Autograder: {grade.feedback}".strip() if grade.score is not None else own)


def _label(person: Person) -> str:
    return f"{person.name} ({person.id})" if person.name and person.id else person.name or person.id or person.email


def _canvas(table: Table, assignment: str | None) -> Gradebook:
    points = points_row(table)
    candidates = {}
    for at in range(len(table.header.cells)):
        title, possible = table.header.text(at), points.text(at) if points else ""
        # A column that the instructor added has no id yet; Canvas makes an assignment of it.
        if parse_number(possible) is not None or (ASSIGNMENT.fullmatch(title) and not possible.startswith("(")):
            candidates[at] = title
    if not candidates:
        raise table.error(
            table.header, "no column is an assignment. Create it in Canvas and export the gradebook again."
        )
    chosen = [at for at, title in candidates.items() if assignment is None or _is_called(title, assignment)]
    if len(chosen) != 1:
        cause = f"{len(chosen) or 'no'} assignments" + ("" if assignment is None else f" called {assignment!r}")
        listing = "".join(f"\n  {title}" for title in candidates.values())
        raise UsageError(f"{table.path} has {cause}. Give the title or id of one of these:{listing}")
    maximum = table.number(points, chosen[0]) if points and points.text(chosen[0]) else None
    return Gradebook("Canvas", table, people_in(table), chosen[0], maximum)


def _is_called(title: str, wanted: str) -> bool:
    found = ASSIGNMENT.fullmatch(title)
    forms = (title, *found.groups()) if found else (title,)
    return any(form.casefold().split() == wanted.casefold().split() for form in forms)


def _moodle(table: Table) -> Gradebook:
    """Where the headings are translated, the columns are known by Moodle's fixed order."""
    if table.column("scale") is not None:
        raise table.error(table.header, "the assignment is graded on a scale. Set its grade type to points in Moodle.")
    grade, limit, feedback = table.column("grade"), table.column("maximum grade"), table.column("feedback comments")
    if grade is None:
        columns = [at for at in range(len(table.header.cells)) if table.header.text(at)]
        limit = max((at for at in columns[2:] if _holds_one_number(table, at)), default=None)
        if limit is None:
            raise table.error(table.header, "no column holds the maximum grade. Download the worksheet again.")
        grade = limit - 1
        if is_qualified(table.header.text(columns[-2])) and not is_qualified(table.header.text(columns[-1])):
            feedback = columns[-1]
    maximum = None
    if limit is not None:
        for row in table.rows:
            if maximum not in (None, stated := table.number(row, limit)):
                raise table.error(row, f"the maximum grade is {stated:g} here, but {maximum:g} above.")
            maximum = stated
    return Gradebook("Moodle", table, people_in(table), grade, maximum, feedback)


def _holds_one_number(table: Table, column: int) -> bool:
    values = {parse_number(row.text(column)) for row in table.rows}
    return len(values) == 1 and all(values)
