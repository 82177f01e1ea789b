"""Whose files are whose, in a Canvas, Moodle or Gradescope download or a plain folder."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, replace
from statistics import median

import msgspec
import yaml

from grader.course.archives import DAMAGE, MB, Refused
from grader.course.entry import Entry
from grader.course.names import lms_key, split_suffix
from grader.course.tree import Node
from grader.errors import UsageError
from grader.text import decode

MAX_METADATA_MB = 100
_CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([A-Za-z0-9]+)_(?:(\d+)_(.+)|((?:text|link)\.html))")
_CANVAS_WITHOUT_FILE = re.compile(r"(.*?)_(LATE_)?(\d+)_((?:text|link)\.html)")
_CANVAS_FILE = re.compile(r"(?:(.*?)_)??(LATE_)?((?:[1-9]\d*_){2,})(.+)")
_CANVAS_REPEAT = r"-(?:[1-9]\d?|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
_MOODLE = re.compile(r"(.*)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?")
_ABOUT_THE_FOLDER = re.compile(r"(readme|licen[cs]e)(\.(md|txt|rst))?", re.IGNORECASE)


@dataclass
class Handin:
    entry: Entry
    """Its `student` is not yet unique or safe, and it has no path."""
    folder: Node


def from_lms(nodes: list[Node]) -> list[Handin]:
    """Empty unless `nodes` are a download. Code that the instructor added to one is read as in a plain folder."""
    for layout in (_gradescope, _moodle, _canvas):
        handins, strays = layout(nodes)
        if handins:
            return handins + from_plain([node for node in strays if node.is_folder or node.is_code or node.is_zip])
    return []


def from_plain(nodes: list[Node]) -> list[Handin]:
    by_name: dict[str, list[Node]] = defaultdict(list)
    for node in nodes:
        # A name with a slash is a zip member that points outside the zip, and so is nobody's.
        if "/" not in node.name and not _ABOUT_THE_FOLDER.fullmatch(node.name):
            name = node.name if node.is_folder else split_suffix(node.name)[0]
            by_name[unicodedata.normalize("NFC", name)].append(node)
    return [Handin(Entry(name, name), _together(name, own)) for name, own in by_name.items()]


def _together(name: str, nodes: list[Node]) -> Node:
    if len(nodes) == 1 and nodes[0].is_folder:
        return nodes[0]
    return Node(name, children=[child for node in nodes for child in (node.children if node.is_folder else [node])])


def _moodle(nodes: list[Node]) -> tuple[list[Handin], list[Node]]:
    by_student: dict[tuple[str, str], list[Node]] = defaultdict(list)
    strays = []
    for node in nodes:
        if found := _MOODLE.fullmatch(node.name):
            by_student[found[1], found[2]].append(replace(node, name=found[3]) if found[3] else node)
        else:
            strays.append(node)
    return [
        Handin(Entry(lms_key(name, lms_id), name, lms_id), _together(name, own))
        for (name, lms_id), own in by_student.items()
    ], strays


@dataclass
class _Attachment:
    name: str
    late: bool
    user: str
    number: int
    file: Node


def _canvas(nodes: list[Node]) -> tuple[list[Handin], list[Node]]:
    readings = [_canvas_readings(node) for node in nodes]
    strays = [node for node, options in zip(nodes, readings) if not options]
    certain = [len(str(options[0].number)) for options in readings if len(options) == 1 and options[0].number]
    usual_digits = median(certain) if certain else 0

    def oddness(reading: _Attachment) -> tuple[float, int]:
        digits = len(str(reading.number))
        return abs(digits - usual_digits) if certain else 0, -digits - len(reading.user)

    attachments = [min(options, key=oddness) for options in readings if options]
    by_user: dict[str, list[_Attachment]] = defaultdict(list)
    for attachment in sorted(attachments, key=lambda attachment: attachment.number):
        by_user[attachment.user].append(attachment)
    # Plain names can look alike (`ex_5_1_ada.py`, `ada_2024_10_31.py`), but their numbers don't tell people apart.
    shared_ids = 2 * len(by_user) <= len({(each.name, each.user) for each in attachments})
    one_number = len(attachments) > 1 and len({(each.user, each.number) for each in attachments}) == 1
    if shared_ids or one_number or len(attachments) < sum(node.is_code or node.is_folder for node in strays):
        return [], nodes
    return [_canvas_handin(own) for own in by_user.values()], strays


def _canvas_readings(node: Node) -> list[_Attachment]:
    """There are several where the student's name ends in a number, or the file's begins with one."""
    if found := _CANVAS_ANONYMOUS.fullmatch(node.name):
        file = replace(node, name=found[4] or found[5])
        return [_Attachment("anon", bool(found[1]), found[2], int(found[3] or 0), file)]
    if found := _CANVAS_FILE.fullmatch(node.name):
        numbers, late = found[3].split("_")[:-1], bool(found[2])
        return [
            _Attachment(
                "_".join(filter(None, [found[1], *numbers[:at]])),
                late,
                numbers[at],
                int(numbers[at + 1]),
                replace(node, name="_".join([*numbers[at + 2 :], found[4]])),
            )
            for at in range(1 if late else len(numbers) - 1)
        ]
    if found := _CANVAS_WITHOUT_FILE.fullmatch(node.name):
        return [_Attachment(found[1], bool(found[2]), found[3], 0, replace(node, name=found[4]))]
    return []


def _canvas_handin(oldest_first: list[_Attachment]) -> Handin:
    versions: dict[str, list[Node]] = defaultdict(list)
    for attachment in oldest_first:
        stem, suffix = split_suffix(attachment.file.name)
        versions[(re.sub(rf"({_CANVAS_REPEAT}| ?\(\d+\))+$", "", stem) + suffix).casefold()].append(attachment.file)
    files, notes = [], []
    for *earlier, latest in versions.values():
        stem, suffix = split_suffix(latest.name)
        files.append(replace(latest, name=re.sub(rf"(?<=.){_CANVAS_REPEAT}$", "", stem) + suffix))
        if earlier:
            notes.append(f"Resubmitted: {latest.name} replaces {', '.join(file.name for file in earlier)}.")
    last = oldest_first[-1]
    key = "_".join(filter(None, [last.name, last.user]))
    return Handin(Entry(key, last.name, last.user, late=last.late, notes=tuple(notes)), Node(key, children=files))


class _Submitter(msgspec.Struct, rename=lambda name: f":{name}"):
    name: str = ""
    sid: str = ""
    email: str = ""


class _Submission(msgspec.Struct, rename=lambda name: f":{name}"):
    submitters: list[_Submitter] = []
    created_at: str = ""


def _gradescope(nodes: list[Node]) -> tuple[list[Handin], list[Node]]:
    by_name = {node.name: node for node in nodes}
    if "submission_metadata.yml" not in by_name:
        return [], nodes
    submissions = _read_metadata(by_name["submission_metadata.yml"])
    latest: dict[str, Handin] = {}
    for folder in sorted(submissions, key=lambda folder: (submissions[folder].created_at, len(folder), folder)):
        node = by_name.get(folder) or Node(folder, refusal="is missing from the export")
        submitters = submissions[folder].submitters
        for person in submitters:
            identity = person.email.casefold() or person.sid or folder + person.name
            notes = [f"Resubmitted: {folder} is the latest."] if identity in latest else []
            if len(submitters) > 1:
                notes.append(f"Handed in by a group of {len(submitters)}.")
            key = lms_key(person.name, person.sid or person.email.partition("@")[0]) or folder
            entry = Entry(key, person.name, person.sid, person.email, notes=tuple(notes), group=folder)
            latest[identity] = Handin(entry, _together(folder, [node]))
    claimed = {folder for folder, submission in submissions.items() if submission.submitters}
    return list(latest.values()), [node for node in nodes if node.name not in claimed]


def _read_metadata(file: Node) -> dict[str, _Submission]:
    if file.open is None or file.size > MAX_METADATA_MB * MB:
        raise UsageError(f"{file.name} {file.refusal or f'is not a file of at most {MAX_METADATA_MB} MB'}.")
    try:
        with file.open() as stream:
            text = re.sub(r"(?m)^(\.\.\.|---)\s*$", "", decode(stream.read(file.size)))
        # The base loader builds only strings, so an id keeps its zeros and Ruby's tags do no harm.
        document = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return msgspec.convert(document, dict[str, _Submission])
    except (yaml.YAMLError, msgspec.ValidationError, Refused, *DAMAGE) as error:
        raise UsageError(f"{file.name} can't be read, so export the submissions again: {error}") from None
