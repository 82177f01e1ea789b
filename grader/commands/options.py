"""Options that several commands share, and the job that they describe."""

import os
import shutil
from pathlib import Path
from typing import Annotated

import typer

from grader import tomlfile
from grader.job import Job, libraries_of
from grader.rubric import locate, read_rubric

RubricOption = Annotated[
    Path | None, typer.Option("--rubric", metavar="FILE", help="A TOML rubric, or a ready one: part1, classic.")
]
SeedOption = Annotated[int | None, typer.Option("--seed", metavar="N", min=0, help="Replaces the rubric's seed.")]
OnlyOption = Annotated[str, typer.Option("--only", metavar="ID,...", help="Grade these questions alone.")]
PythonOption = Annotated[
    str, typer.Option("--python", metavar="PATH", help="Run submissions with this interpreter, which needs only NumPy.")
]
ConfinementOption = Annotated[
    bool, typer.Option("--require-confinement", help="Refuse to run submissions unless every protection is in force.")
]


def job_from(
    rubric: Path | None,
    seed: int | None,
    only: str = "",
    python: str = "",
    require_confinement: bool = False,
    hidden: tuple[Path, ...] = (),
    mapping: Path | None = None,
    figures: bool = True,
) -> Job:
    chosen = read_rubric(rubric, seed)
    if rubric:
        hidden += (locate(rubric), *(locate(rubric).parent / name for name in chosen.checks))
    if python:
        # Not resolved: a virtual environment's interpreter is a link to one that lacks its packages.
        python = os.path.abspath(shutil.which(python) or python)
        libraries_of(python)
    questions = tuple(only.replace(",", " ").split())
    text = tomlfile.read_text(mapping) if mapping else ""
    return Job(chosen, questions, python, tuple(path.resolve() for path in hidden), text, figures, require_confinement)
