"""Which files make up a submission, within the size limits."""

import os
from pathlib import Path

from grader.text import encodable

CODE_SUFFIXES = (".py", ".ipynb")
MAX_FILES = 2000
_NEVER_PART = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "conftest.py", "setup.py"}


class Unreadable(Exception):
    """There is no code to grade. The message names the cause."""

    def __init__(self, cause: str) -> None:
        super().__init__(encodable(cause))


def is_code(name: str) -> bool:
    return name.lower().endswith(CODE_SUFFIXES)


def read_file(path: Path, max_mb: float) -> bytes:
    size = path.stat().st_size / 2**20
    if size > max_mb:
        raise Unreadable(f"{path.name} is {size:.1f} MB, past the size limit of {max_mb:g} MB.")
    return path.read_bytes()


def read_folder(folder: Path, max_mb: float) -> dict[str, bytes]:
    """The code, then as many other files as fit, smallest first. Links are never followed."""
    paths = sorted(_walk(folder), key=lambda path: (not is_code(path.name), path.stat().st_size, path))
    files: dict[str, bytes] = {}
    room = max_mb * 2**20
    for path in paths:
        room -= path.stat().st_size
        if room >= 0:
            files[encodable(path.relative_to(folder).as_posix())] = path.read_bytes()
        elif is_code(path.name):
            raise Unreadable(f"With {path.name}, the code is past the size limit of {max_mb:g} MB.")
    return dict(sorted(files.items()))


def _walk(folder: Path) -> list[Path]:
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if _belongs(name) and not _is_environment(Path(parent, name))]
        paths = (Path(parent, name) for name in names if _belongs(name))
        found += [path for path in paths if path.is_file() and not path.is_symlink()]
        if len(found) > MAX_FILES:
            raise Unreadable(f"The folder holds more than {MAX_FILES} files, which is the limit.")
    return found


def _belongs(name: str) -> bool:
    return not name.startswith(".") and name not in _NEVER_PART


def _is_environment(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()
