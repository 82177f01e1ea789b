"""A class run from end to end: read the inputs, grade what is due, write the outputs."""

from dataclasses import dataclass, replace
from pathlib import Path

from grader import tomlfile
from grader.course import remembered, summaries
from grader.course.batch import Batch, Executor
from grader.course.entry import Entry
from grader.course.folder import OutFolder
from grader.course.gradebook import Gradebook
from grader.course.grades import write_grades
from grader.course.names import safe_name
from grader.course.overrides import read_overrides
from grader.course.overview import Overview
from grader.course.progress import Display
from grader.course.roster import with_roster
from grader.course.sources import find_entries
from grader.errors import UsageError
from grader.files import write_output
from grader.job import Job

SAFE_SEED_DIGITS = 15


@dataclass(frozen=True)
class Inputs:
    source: Path
    roster: Path | None = None
    gradebook: Path | None = None
    assignment: str | None = None
    overrides: Path | None = None
    mappings: Path | None = None

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.source, self.roster, self.gradebook, self.overrides, self.mappings) if path]


def grade_class(inputs: Inputs, out: Path, job: Job, executor: Executor, display: Display) -> Overview:
    """Every input is checked before any grading starts, and before anything from an earlier run is touched."""
    folder = OutFolder(out)
    folder.refuse_to_overwrite([*inputs.paths, *job.hidden])
    if missing := [path for path in inputs.paths if not path.exists()]:
        raise UsageError(f"{missing[0]} does not exist.")
    job = replace(job, hidden=(*job.hidden, *(path.resolve() for path in (*inputs.paths, out, folder.staging))))
    gradebook = Gradebook.read(inputs.gradebook, inputs.assignment) if inputs.gradebook else None
    given = read_overrides(inputs.overrides, job.rubric.points) if inputs.overrides else None
    with folder.held():
        entries = find_entries(inputs.source, folder.staging, ignore=job.hidden)
        entries = with_roster(entries, inputs.roster) if inputs.roster else entries
        mappings = _read_mappings(inputs.mappings, entries) if inputs.mappings else {}
        if given is not None:
            overrides, warnings = remembered.replace_all(folder.overrides, given, entries)
        else:
            overrides, warnings = remembered.still_valid(folder.overrides, entries, job.rubric.points)
            if overrides:
                display.say(f"Overrides kept from an earlier run: {sum(map(len, overrides.values()))}.")
        if weakness := _seed_warning(job.rubric.seed):
            display.say(f"Warning: {weakness}")
        batch = Batch(job, folder, mappings, overrides, display)
        batch.run(entries, executor)
        folder.withdraw_summaries()
        write_grades(batch.grades, folder.grades)
        overview = Overview(batch, warnings, gradebook.fill(batch.grades, folder.gradebook) if gradebook else None)
        write_output(folder.index, summaries.as_html(overview).encode())
    return overview


def _read_mappings(folder: Path, entries: list[Entry]) -> dict[str, str]:
    if not folder.is_dir():
        raise UsageError(f"--mappings: {folder} is not a folder. It should hold a <student>.toml for each mapping.")
    students = {entry.student for entry in entries}
    mappings = {}
    for path in sorted(path for path in folder.glob("*.toml") if not path.name.startswith(".")):
        if (student := safe_name(path.stem)) not in students:
            advice = tomlfile.suggestion(student, students) or " Use the student column of grades.csv."
            raise UsageError(f"{path}: `{student}` is nobody in this class.{advice}")
        mappings[student] = tomlfile.read_text(path)
    return mappings


def _seed_warning(seed: int) -> str:
    if len(str(seed)) >= SAFE_SEED_DIGITS:
        return ""
    risk = "small enough to guess" if seed else "the default, which students practise with"
    return f"The seed is {risk}. Give --seed, or the rubric, a secret one of {SAFE_SEED_DIGITS} to 18 random digits."
