"""Blackboard's Grade Center, which knows a student by user name and a column by the number that ends its heading."""

import re

from grader.course.gradebooks.gradebook import Gradebook, choose_column
from grader.course.intake.classlist import BLACKBOARD_COLUMN, id_columns, name_columns
from grader.course.intake.csvfile import CsvFile, parse_number

_UNMARKED = r"(needs (grading|marking)|in progress)\b.*"


def read(table: CsvFile, assignment: str | None) -> Gradebook:
    ids = id_columns(table)
    if "login" not in ids.values():
        raise table.error(table.header, "there is no Username column, and Blackboard needs it. Download it again.")
    headings = {at: found for at, title in enumerate(table.titles) if (found := BLACKBOARD_COLUMN.fullmatch(title))}
    # A calculated column is out of "up to" so many points.
    names = {at: (found[1], found[3]) for at, found in headings.items() if "up to" not in found[2].lower()}
    column = choose_column(table, names, assignment)
    scale = headings[column][2]
    if shown := re.search("percentage|letter|text|complete", scale, re.IGNORECASE):
        cause = f"{names[column][0]} is shown as {shown[0]}. Set its primary display to Score, and download it again."
        raise table.error(table.header, cause)
    maximum = parse_number(re.findall(r"\d(?:[\d.,]*\d)?", scale)[0])
    uploaded = [*sorted({*name_columns(table), *ids}), column]
    return Gradebook("Blackboard", table, column, maximum, uploaded, unmarked=_UNMARKED)
