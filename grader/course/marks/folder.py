"""The folder that a class run writes to."""

import shutil
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from grader.engine.plumbing.errors import UsageError
from grader.engine.plumbing.writing import write_output
from grader.engine.result import Result
from grader.report import page


class OutFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.grades = root / "grades.csv"
        self.grades_for_excel = root / "grades-excel.csv"
        self.index = root / "index.html"
        self.gradebook = root / "gradebook-filled.csv"
        self.students = root / "students"
        self.private = root / "private"
        self.records = self.private / "records"
        self.overrides = self.private / "overrides.json"
        self.filled = self.private / "filled.json"
        self.staging = self.private / "staging"
        self._lock = self.private / "lock"
        self._summaries = (self.grades, self.grades_for_excel, self.index, self.gradebook)

    def record(self, student: str) -> Path:
        return self.records / f"{student}.json"

    def attached(self, name: str) -> Path:
        return self.private / "attached" / f"{name}.json"

    def refuse_to_overwrite(self, inputs: Iterable[Path]) -> None:
        ours = (*self._summaries, self.students, self.private)
        for path in inputs:
            if path.resolve() == self.root.resolve() or any(path.resolve().is_relative_to(o.resolve()) for o in ours):
                raise UsageError(f"{path} is an input, and the run would write over it. Choose another --out.")
        if not self._lock.exists() and not self.records.exists():
            for path in (path for path in ours if path.is_file() or (path.is_dir() and any(path.iterdir()))):
                raise UsageError(f"{path} is already there, and is not from `grader class`. Choose another --out.")

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keeps other runs out, and provides an empty `staging`."""
        try:
            self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.touch()
        except OSError as error:
            raise UsageError(f"{self.root} could not be written: {error.strerror}.") from None
        # SQLite's is the standard library's one portable lock, and it ends with a killed process.
        with closing(sqlite3.connect(self._lock, timeout=0)) as lock:
            try:
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError as error:
                raise UsageError(f"Another run seems to be writing to {self.root} ({error}).") from None
            shutil.rmtree(self.staging, ignore_errors=True)
            self.staging.mkdir()
            try:
                yield
            finally:
                shutil.rmtree(self.staging, ignore_errors=True)

    def clear_leftovers(self, students: Collection[str]) -> None:
        """The reports of those no longer in the class, and half-written files. Records stay, for appeals."""
        pages = (path for suffix in ("json", "html") for path in self.students.glob(f"*.{suffix}"))
        _remove([path for path in pages if path.stem not in students and self.record(path.stem).exists()])
        _remove([path for folder in (self.students, self.records) for path in folder.glob(".*.tmp")])

    def withdraw_summaries(self) -> None:
        """So that an earlier run's are not uploaded once a result has changed."""
        _remove(self._summaries)

    def publish(self, student: str, result: Result) -> None:
        for suffix, data in (("json", result.to_json()), ("html", page.render(result).encode())):
            path = self.students / f"{student}.{suffix}"
            if not path.is_file() or path.read_bytes() != data:
                write_output(path, data)


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise UsageError(f"{path} could not be replaced: {error.strerror}. Is it open?") from None
