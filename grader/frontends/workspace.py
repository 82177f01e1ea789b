"""A student's folder: what `grader init` puts there, and how pytest knows one."""

from grader.exercise.bundle import bundled

MARKER = "biasvar-grader.toml"
_MARKER_TEXT = b"""\
# This file makes `pytest` check the exercise in this folder. It is also the rubric for those runs,
# which are practice: your instructor grades with a rubric of their own.
"""
_PYTEST_INI = b"""\
[pytest]
addopts = -p no:cacheprovider
"""


def starter_files(notebook: bool) -> dict[str, bytes]:
    template = "exercise.ipynb" if notebook else "exercise.py"
    return {template: bundled(f"student_template/{template}"), MARKER: _MARKER_TEXT, "pytest.ini": _PYTEST_INI}
