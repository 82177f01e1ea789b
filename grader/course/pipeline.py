"""A class run from end to end: read the inputs, grade what is due, write the outputs."""

from dataclasses import dataclass, replace
from pathlib import Path

from grader.course.gradebooks.upload import read_gradebook, write_upload
from grader.course.intake.roster import read_roster, with_roster
from grader.course.intake.sources import read_source
from grader.course.intake.teams import with_teams
from grader.course.marks import remembered
from grader.course.marks.folder import OutFolder
from grader.course.marks.grades import write_grades
from grader.course.marks.overrides import read_overrides
from grader.course.running import summaries
from grader.course.running.batch import Batch, Executor
from grader.course.running.mappings import read_mappings
from grader.course.running.overview import Overview
from grader.course.running.progress import Display
from grader.engine.job import Job
from grader.engine.plumbing.errors import UsageError
from grader.engine.plumbing.writing import write_output

SAFE_SEED_DIGITS = 15


@dataclass(frozen=True)
class Inputs:
    source: Path
    roster: Path | None = None
    gradebook: Path | None = None
    assignment: str | None = None
    overrides: Path | None = None
    mappings: Path | None = None
    subfolder: str | None = None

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
    gradebook = read_gradebook(inputs.gradebook, inputs.assignment) if inputs.gradebook else None
    roster = read_roster(inputs.roster) if inputs.roster else None
    given = read_overrides(inputs.overrides, job.rubric.points) if inputs.overrides else None
    with folder.held():
        intake = read_source(inputs.source, folder.staging, job.hidden, inputs.subfolder or inputs.assignment)
        if inputs.subfolder and inputs.subfolder.casefold() != intake.subfolder.casefold():
            raise UsageError(f"--subfolder chooses among nbgrader's folders, but the source is {intake.layout}.")
        if inputs.assignment and not gradebook and inputs.assignment.casefold() != intake.subfolder.casefold():
            raise UsageError(f"--assignment needs --gradebook, as the source is {intake.layout}.")
        display.say(intake.headline)
        members = intake.members
        for class_list in filter(None, [gradebook.table if gradebook else None, roster]):
            members = with_teams(members, class_list)
        members = with_roster(members, roster) if roster else members
        mappings, faults = read_mappings(inputs.mappings, members, job.rubric) if inputs.mappings else ({}, {})
        members = [replace(member, doubt=faults.get(member.student, member.doubt)) for member in members]
        if given is not None:
            overrides, warnings = remembered.replace_all(folder.overrides, given, members)
        else:
            overrides, warnings = remembered.still_valid(folder.overrides, members, job.rubric.points)
            if overrides:
                display.say(f"Overrides kept from an earlier run: {sum(map(len, overrides.values()))}.")
        if weakness := _seed_warning(job.rubric.seed):
            display.say(f"Warning: {weakness}")
        batch = Batch(job, folder, mappings, overrides, display)
        batch.run(members, executor)
        folder.withdraw_summaries()
        write_grades(batch.grades, folder.grades, folder.grades_for_excel)
        upload = write_upload(gradebook, batch.grades, folder.gradebook, folder.filled) if gradebook else None
        overview = Overview(batch, intake.headline, [*intake.warnings, *faults.values(), *warnings], upload)
        write_output(folder.index, summaries.as_html(overview).encode())
    return overview


def _seed_warning(seed: int) -> str:
    if len(str(seed)) >= SAFE_SEED_DIGITS:
        return ""
    risk = "small enough to guess" if seed else "the default, which students practise with"
    return f"The seed is {risk}. Give --seed, or the rubric, a secret one of {SAFE_SEED_DIGITS} to 18 random digits."
