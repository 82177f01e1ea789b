"""What is needed of any platform's gradebook to fill in one assignment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.course.intake.classlist import Platform
from grader.course.intake.csvfile import CsvFile, Row
from grader.engine.plumbing.errors import UsageError


@dataclass(frozen=True)
class Gradebook:
    platform: Platform
    table: CsvFile
    grade_column: int
    maximum: float | None
    uploaded_columns: Sequence[int]
    """The grade's, and those that the platform needs beside it."""
    heading_rows: Sequence[Row] = ()
    """What must follow the header."""
    unmarked: str = ""
    """A pattern for the text that the platform itself puts where there is no mark yet."""
    feedback_column: int | None = None
    modified_column: int | None = None
    locked_lines: frozenset[int] = frozenset()


def choose_column(table: CsvFile, names: Mapping[int, Sequence[str | None]], wanted: str | None) -> int:
    """`names` holds the columns that can take a mark, each with what it may be called beside its whole heading."""
    if not names:
        raise table.error(table.header, "no column is an assignment. Create it, and export the gradebook again.")
    chosen = [
        at
        for at, forms in names.items()
        if wanted is None or _plain(wanted) in map(_plain, filter(None, [table.titles[at], *forms]))
    ]
    if len(chosen) != 1:
        cause = f"{len(chosen) or 'no'} assignments" + ("" if wanted is None else f" called {wanted!r}")
        listing = "".join(f"\n  {table.titles[at]}" for at in names)
        raise UsageError(f"{table.path} has {cause}. Give --assignment the title or id of one of these:{listing}")
    return chosen[0]


def _plain(title: str) -> list[str]:
    return title.casefold().split()
