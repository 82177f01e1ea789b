"""A student's folder: what `grader init` puts there, and how pytest knows one."""

from typing import TYPE_CHECKING

from grader.engine.plumbing.errors import UsageError

if TYPE_CHECKING:
    from grader.engine.rubric import Rubric

MARKER = "biasvar-grader.toml"
HANDOUTS = {False: "exercise.py", True: "exercise.ipynb"}
"""By whether it is the notebook."""
_MARKER_TEXT = b"""\
# This file makes `pytest` check the exercise in this folder. It is also the rubric for those runs,
# which are practice: your instructor grades with a rubric of their own.
"""
_PYTEST_INI = b"""\
[pytest]
addopts = -p no:cacheprovider
"""


def starter_files(rubric: "Rubric", notebook: bool) -> dict[str, bytes]:
    """The handout comes first."""
    # Not at the top, since every pytest run on this machine imports this module.
    from grader.frontends.handout.compose import handout
    from grader.frontends.rubric_files import HIDDEN_FOLDER, practice_points, practice_rubric

    if not practice_points(rubric):
        raise UsageError("Students would have nothing to run. List a file under `practice_checks`, not `checks`.")
    text, named = practice_rubric(rubric)
    files = {HANDOUTS[notebook]: handout(rubric, notebook).encode()}
    if practice_points(rubric) != rubric.points:
        # The student's rubric lacks some questions, so the handout's other form could not be made from it later.
        named[f"{HIDDEN_FOLDER}/{HANDOUTS[not notebook]}"] = handout(rubric, not notebook).encode()
    files |= {MARKER: _MARKER_TEXT + b"\n" + text, "pytest.ini": _PYTEST_INI}
    if taken := files.keys() & named:
        raise UsageError(f"A data file can't be called {min(taken)}.")
    return files | named
