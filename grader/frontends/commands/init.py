"""`grader init`: a student's folder."""

from pathlib import Path
from typing import Annotated

import typer

from grader.engine.plumbing.writing import write_output
from grader.engine.rubric import read_rubric
from grader.frontends.commands.options import RubricOption
from grader.frontends.rubric_files import HIDDEN_FOLDER
from grader.frontends.workspace import HANDOUTS, MARKER, starter_files


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to work in. It is made if need be.")],
    notebook: Annotated[bool, typer.Option("--notebook", help="Start from exercise.ipynb, not exercise.py.")] = False,
    rubric: RubricOption = None,
) -> None:
    """Make a student's folder, with the handout. Files that are already there are kept."""
    # In a kit, `grader init . --notebook` must give the course's handout.
    own = folder / MARKER
    files = starter_files(read_rubric(rubric or (own if own.is_file() else None)), notebook)
    if not rubric and (kept := folder / HIDDEN_FOLDER / HANDOUTS[notebook]).is_file():
        files[HANDOUTS[notebook]] = kept.read_bytes()
    for name, data in files.items():
        is_there = (folder / name).exists()
        if not is_there:
            write_output(folder / name, data)
        if is_there and rubric and (folder / name).read_bytes() != data:
            typer.echo(f"Kept {folder / name}, which differs from this rubric's. Move it away to get the new one.")
        elif not name.startswith(HIDDEN_FOLDER):
            typer.echo(f"Kept {folder / name}, which is already there." if is_there else f"Wrote {folder / name}")
    typer.echo(f"Fill in {next(iter(files))}, and run pytest in {folder} to check it.")
