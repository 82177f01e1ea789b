"""One student in a class, and what they handed in."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Entry:
    student: str
    """Unique in the class, the same on every run, and safe as a file name on every platform."""
    name: str
    lms_id: str = ""
    email: str = ""
    late: bool = False
    path: Path | None = None
    """A folder with this student's files and nobody else's."""
    problem: str = ""
    """Why there is nothing to grade, where `path` is None."""
    handed_in: bool = True
    notes: tuple[str, ...] = ()
    group: str = ""
    """Shared by those who handed in one submission together."""
