"""`grader class` and `grader replay`: a whole class, and one student's appeal."""

import os
import signal
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from grader.engine.job import job_from
from grader.engine.plumbing.errors import UsageError
from grader.engine.plumbing.writing import write_output
from grader.frontends.commands.options import (
    ConfinementOption,
    JobsOption,
    OnlyOption,
    PythonOption,
    RubricOption,
    SeedOption,
)
from grader.report import text

DIFFERS, INTERRUPTED = 1, 130


def grade_class(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="SOURCE", help="A folder, or a download from Canvas, Moodle, Blackboard, Brightspace or Gradescope."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the results go. Give the same one to resume.")],
    jobs: JobsOption = None,
    only: OnlyOption = "",
    rubric: RubricOption = None,
    seed: SeedOption = None,
    python: PythonOption = "",
    require_confinement: ConfinementOption = False,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A CSV of the class, so that everyone gets a row.")
    ] = None,
    gradebook: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The gradebook or grading worksheet, as exported, to fill in.")
    ] = None,
    assignment: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The title or id of the gradebook's column to fill in.")
    ] = None,
    subfolder: Annotated[
        str | None, typer.Option(metavar="NAME", help="Which of nbgrader's assignments. By default, --assignment.")
    ] = None,
    overrides: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A CSV of student, question, score and reason. It is remembered."),
    ] = None,
    mappings: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Holds a <student>.toml mapping for free-form work in doubt.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
) -> None:
    """Grade a whole class, and write grades.csv, index.html and each student's report."""
    if gradebook and only:
        raise UsageError("--only with --gradebook would upload part of a score. Choose the questions in the rubric.")
    if jobs and scheduler:
        raise UsageError("--jobs is for this machine. With --scheduler, the cluster's workers set the pace.")
    job = job_from(rubric, seed, only, python, require_confinement)

    from grader.course import pipeline
    from grader.course.running import cluster, pool, progress, summaries

    display = progress.Display()
    if scheduler:
        cluster.check(scheduler)
        executor = partial(cluster.run, address=scheduler, say=display.say)
    else:
        executor = partial(pool.run, jobs=jobs or pool.usable_cores())
    inputs = pipeline.Inputs(source, roster, gradebook, assignment, overrides, mappings, subfolder)
    # A cancelled CI job ends as tidily as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        overview = pipeline.grade_class(inputs, out, job, executor, display)
    except KeyboardInterrupt:
        display.say("Stopped. The finished results are kept: run the same command to resume.")
        raise typer.Exit(INTERRUPTED) from None
    typer.echo(summaries.as_text(overview))
    if job_summary := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with open(job_summary, "a", encoding="utf-8") as file:
                file.write(summaries.as_markdown(overview))
        except OSError as error:
            display.say(f"Warning: The job summary could not be written: {error.strerror}.")


def replay(
    out: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that `grader class` wrote.")],
    student: Annotated[str, typer.Argument(metavar="STUDENT", help="As in the student column of grades.csv.")],
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the feedback as one web page.")] = None,
    python: PythonOption = "",
) -> None:
    """Grade a student's stored work again as the class run did, and compare. The official result is not changed."""
    from grader.course.running.replay import replay
    from grader.report import page

    replayed = replay(out, student, job_from(None, None, python=python).python)
    typer.echo(text.render(replayed.result))
    if html:
        write_output(html, page.render(replayed.result).encode())
    if replayed.changes:
        typer.echo(f"Changed since the official run: {', '.join(replayed.changes)}.")
    if replayed.differences:
        typer.echo(text.inert("\n  ".join(["The replay differs from the official result:", *replayed.differences])))
        raise typer.Exit(DIFFERS)
    typer.echo("The replay agrees with the official result.")
