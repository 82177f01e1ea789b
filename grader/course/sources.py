"""A folder or an LMS download becomes one entry for each student."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path

from grader.course import archives
from grader.course.archives import MB, Refused, Unpacker, open_zip
from grader.course.entry import Entry
from grader.course.layouts import Handin, from_lms, from_plain
from grader.course.names import claim, safe_name
from grader.course.tree import Node, scan
from grader.errors import UsageError

_LISTED = 3


def find_entries(source: Path, staging: Path, ignore: Collection[Path] = ()) -> list[Entry]:
    """`staging` is an empty folder that must outlive the entries. `ignore` holds paths that are not submissions."""
    if not source.exists():
        raise UsageError(f"{source} does not exist.")
    with ExitStack() as open_files:
        if source.is_dir():
            ignored = {path.resolve() for path in (*ignore, staging)} - {source.resolve()}
            handins = _in_folder(scan(source.resolve(), ignored) or Node(source.name), open_files)
        else:
            try:
                handins = _in_zip(open_files.enter_context(open_zip(source, str(source), archives.MAX_CLASS_MEMBERS)))
            except (Refused, OSError) as error:
                raise UsageError(f"{error} Give a folder of submissions, or the zip as it was downloaded.") from None
        if not handins:
            raise UsageError(f"{source} holds no submissions.")
        return sorted(_staged(handins, staging), key=lambda entry: entry.student)


def _in_folder(root: Node, open_files: ExitStack) -> list[Handin]:
    """A lone folder or zip is one student's work, unless there is an LMS download inside it."""
    if root.refusal:
        raise UsageError(f"{root.name} {root.refusal}.")
    if len(root.children) == 1 and (only := root.children[0]).is_zip and only.path and not from_lms([only]):
        with suppress(Refused, OSError):
            inside = open_files.enter_context(open_zip(only.path, only.name, archives.MAX_CLASS_MEMBERS))
            if handins := _download_in(inside):
                return handins
    return _download_in(root) or from_plain(root.children)


def _in_zip(root: Node) -> list[Handin]:
    return _download_in(root) or from_plain((_wrapped(root) or root).children)


def _download_in(folder: Node) -> list[Handin]:
    inner = _wrapped(folder)
    # The inside comes first, as a wrapper's own name can look like a Canvas file's.
    return (_download_in(inner) if inner else []) or from_lms(folder.children)


def _wrapped(folder: Node) -> Node | None:
    return folder.children[0] if len(folder.children) == 1 and folder.children[0].is_folder else None


def _staged(handins: list[Handin], staging: Path) -> Iterator[Entry]:
    taken: set[str] = set()
    written = 0
    for handin in sorted(handins, key=lambda handin: (handin.entry.student, handin.entry.email, handin.folder.name)):
        entry = replace(handin.entry, student=claim(safe_name(handin.entry.student), taken))
        files = list(handin.folder.files())
        if handin.folder.path and any(file.is_code for file in files) and not any(file.is_zip for file in files):
            yield replace(entry, path=handin.folder.path)
            continue
        unpacker = Unpacker(staging)
        yield _unpacked(entry, handin.folder, unpacker, staging / entry.student)
        written += unpacker.written
        if written > archives.MAX_CLASS_MB * MB:
            raise UsageError(f"The class unpacks to more than {archives.MAX_CLASS_MB:,} MB. Grade it in parts.")


def _unpacked(entry: Entry, folder: Node, unpacker: Unpacker, target: Path) -> Entry:
    try:
        unpacker.unpack(folder, target)
    except Refused as refusal:
        return replace(entry, problem=str(refusal))
    left_out = _first_few(unpacker.left_out, " ")
    if unpacker.code:
        return replace(entry, path=target, notes=entry.notes + ((f"Left out: {left_out}",) if left_out else ()))
    if unpacker.others and not left_out:
        return replace(entry, problem=f"There is no .py or .ipynb file, only {_first_few(unpacker.others, ', ')}.")
    return replace(entry, problem=left_out or "The submission is empty: it holds no files.")


def _first_few(items: list[str], separator: str) -> str:
    more = f" (and {len(items) - _LISTED} more)" if len(items) > _LISTED else ""
    return separator.join(items[:_LISTED]) + more
