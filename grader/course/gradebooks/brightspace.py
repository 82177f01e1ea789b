"""Brightspace's grade export. An import takes only the key columns, the marks and the end-of-line indicator."""

import re

from grader.course.gradebooks.gradebook import Gradebook, choose_column
from grader.course.intake.csvfile import CsvFile, parse_number

_ITEM = re.compile(r"(.*?)\s*Points Grade\s*(?:<.*?MaxPoints:\s*([\d.,]+).*>|<.*>)?", re.IGNORECASE | re.DOTALL)


def read(table: CsvFile, assignment: str | None) -> Gradebook:
    keys = [at for at in map(table.column, ("org defined id", "username")) if at is not None]
    end = table.column("end-of-line indicator")
    if not keys or end is None:
        cause = "Brightspace needs OrgDefinedId or Username, and End-of-Line Indicator. Export the grades again."
        raise table.error(table.header, cause)
    items = {at: found for at, title in enumerate(table.titles) if (found := _ITEM.fullmatch(title))}
    column = choose_column(table, {at: [found[1]] for at, found in items.items()}, assignment)
    return Gradebook("Brightspace", table, column, parse_number(items[column][2] or ""), [*keys, column, end])
