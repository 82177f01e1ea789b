"""A folder with a file or a folder for each student. Anything can be read so, so it says what looks wrong."""

import re
import unicodedata
from collections import defaultdict

from grader.course.intake.layouts.common import Handin, Layout, together
from grader.course.intake.member import ClassMember
from grader.course.intake.names import first_few, split_suffix
from grader.course.intake.tree import ABOUT_THE_FOLDER, Node

# `ada_helpers` is part of Ada's work, but `ada_exercise` is all of it.
_PART_OF_A_PROJECT = re.compile(r"(?i)((.*[\W_])?(helpers?|utils?)|functions|main|exercise|src|lib|tests?|data)(\.py)?")
_MACHINE_MADE = re.compile(r"\d{4}[-_]\d\d[-_]\d\d|\d{3,}[-_ ]+\d{3,}|_\d+_\d+_|^submission_\d+$")


def read(nodes: list[Node]) -> Layout:
    found = handins(nodes)
    return Layout("a plain folder", found, _doubts(found))


def handins(nodes: list[Node]) -> list[Handin]:
    by_name: dict[str, list[Node]] = defaultdict(list)
    for node in nodes:
        # A name with a slash is a zip member that points outside the zip, and so is nobody's.
        if "/" not in node.name and not ABOUT_THE_FOLDER.fullmatch(node.name):
            name = node.name if node.is_folder else split_suffix(node.name)[0]
            by_name[unicodedata.normalize("NFC", name)].append(node)
    return [Handin(ClassMember(name, name), together(name, own)) for name, own in by_name.items()]


def _doubts(found: list[Handin]) -> list[str]:
    names = [handin.member.student for handin in found]
    suspects = {
        "may hold the work of several students or assignments": [
            handin.member.student for handin in found if _holds_several(handin.folder, alone=len(found) == 1)
        ],
        "may be part of someone's work": [name for name in names if _PART_OF_A_PROJECT.fullmatch(name)],
        "may come from a download that is not recognised": [name for name in names if _MACHINE_MADE.search(name)],
    }
    return [
        f"The layout is in doubt. Each of these is graded as one student, but {cause}: {first_few(students)}."
        for cause, students in suspects.items()
        if students
    ]


def _holds_several(folder: Node, alone: bool) -> bool:
    parts = [child for child in folder.contents() if _has_work(child) and not _PART_OF_A_PROJECT.fullmatch(child.name)]
    if len(parts) == 1:
        return _holds_several(parts[0], alone) if parts[0].is_folder else alone and parts[0].is_zip
    machine_made = sum(bool(_MACHINE_MADE.search(part.name)) for part in parts)
    return len(parts) > 1 and (alone or machine_made > 1 or not any(part.is_code for part in parts))


def _has_work(node: Node) -> bool:
    return any(file.is_code or file.is_zip for file in (node.files() if node.is_folder else [node]))
