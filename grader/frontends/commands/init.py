"""`grader init`: a student's folder."""

from pathlib import Path
from typing import Annotated

import typer

from grader.engine.plumbing.writing import write_output
from grader.frontends.workspace import starter_files


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to work in. It is made if need be.")],
    notebook: Annotated[bool, typer.Option("--notebook", help="Start from exercise.ipynb, not exercise.py.")] = False,
) -> None:
    """Make a student's folder, with the template. Files that are already there are kept."""
    for name, data in starter_files(notebook).items():
        if (folder / name).exists():
            typer.echo(f"Kept {folder / name}, which is already there.")
        else:
            write_output(folder / name, data)
            typer.echo(f"Wrote {folder / name}")
    typer.echo(f"Fill in {'exercise.ipynb' if notebook else 'exercise.py'}, and run pytest in {folder} to check it.")
