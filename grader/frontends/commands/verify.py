"""`grader verify`: for an exercise's author."""

from pathlib import Path
from typing import Annotated

import typer

from grader.engine.job import PACKAGE, job_from
from grader.engine.loading.folder import MODEL_ANSWER
from grader.engine.plumbing import tomlfile
from grader.engine.plumbing.errors import UsageError
from grader.engine.rubric import locate
from grader.frontends.commands.options import JobsOption, OnlyOption, SeedOption
from grader.report import text, wording

NOT_GRADABLE = 1


def verify(
    rubric: Annotated[
        Path, typer.Argument(metavar="RUBRIC", help="A TOML rubric, or a ready one: default, part1, classic.")
    ],
    solution: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="The model answer. By default, solution.py beside the rubric or in the exercise's folder.",
        ),
    ] = None,
    only: OnlyOption = "",
    seed: SeedOption = None,
    jobs: JobsOption = None,
    mutants: Annotated[bool, typer.Option(help="Try small changes to the model answer too.")] = True,
) -> None:
    """Check that the model answer gets full marks and the blank handout none, and list wrong answers that pass."""
    from grader.course.running.pool import usable_cores
    from grader.frontends.verify.verifier import Verifier

    job = job_from(rubric, seed, only)
    solution = solution or _model_answer(locate(rubric).parent, job.rubric.exercise)
    verifier = Verifier(job, tomlfile.read_text(solution), jobs or usable_cores())
    model, *blanks = verifier.grade_model_and_blanks()
    wrongs = [model] * (model.score < model.max_score) + [
        blank
        for blank in blanks
        if any(question.status != "missing" for question in blank.questions) or blank.problem or blank.notes
    ]
    for label, result in zip(
        [f"The model answer, {solution}", "The blank script", "The blank notebook"], [model, *blanks]
    ):
        typer.echo(text.inert(f"{label}: {wording.points(result.score, result.max_score)}"))
    faults = [text.render(result) for result in wrongs] or [
        *verifier.faults_in_questions(model),
        *verifier.faults_in_stand_ins(),
        *verifier.run_lesson(),
    ]
    if faults:
        typer.echo("\n".join(["", *faults, "The exercise is not ready."]))
        raise typer.Exit(NOT_GRADABLE)
    typer.echo("The mistakes, figures, stand-ins and demonstrations work with the model answer.")
    if mutants:
        every = verifier.mutants()
        survivors = verifier.survivors(every)
        for survivor in survivors:
            undecided = verifier.undecided.get(survivor)
            fate = "goes to review" if undecided else "keeps full marks"
            typer.echo(text.inert(f"\nThis change to {survivor.function} {fate}:\n{survivor.diff}"))
            for question in undecided.questions if undecided else ():
                typer.echo(text.feedback(question))
        caught = len(every) - len(survivors)
        typer.echo(f"\nMutants: {caught} of {len(every)} lose points, and {len(survivors)} do not.")
        if survivors:
            typer.echo("Each of those is either still right, or needs a check that catches it.")
        if verifier.undecided:
            typer.echo("Some wrong answers could not be marked. The exercise is not ready.")
            raise typer.Exit(NOT_GRADABLE)


def _model_answer(folder: Path, exercise: str) -> Path:
    own = folder / exercise if exercise else PACKAGE.parent / "reference"
    for path in (folder / MODEL_ANSWER, own / MODEL_ANSWER):
        if path.is_file():
            return path
    raise UsageError(f"There is no model answer. Put {MODEL_ANSWER} beside the rubric, or name one with --solution.")
