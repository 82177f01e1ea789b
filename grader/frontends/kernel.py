"""`grader.check` in a notebook: the checks run on the functions as they stand in the kernel."""

import contextlib
import inspect
import linecache
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.engine import grading
from grader.engine.job import job_from
from grader.engine.plumbing.errors import UsageError
from grader.engine.rubric import refuse_unknown
from grader.engine.sandbox.local import KernelTransport
from grader.engine.submission.program import Module, Program
from grader.engine.submission.statements import split
from grader.frontends import workspace
from grader.report import text

_NOTEBOOK = "this notebook"
_LAST_EXCEPTION = ("last_exc", "last_type", "last_value", "last_traceback")


def feedback(asked: Sequence[object], namespace: dict[str, Any]) -> str:
    questions = [str(getattr(each, "__name__", each)) for each in asked]
    marker = Path(workspace.MARKER)
    try:
        job = job_from(marker if marker.is_file() else None, None, figures=False).with_rubric(mode="template")
        refuse_unknown(questions, list(job.points), "grader.check")
    except UsageError as error:
        return str(error)
    if taken := [name for name in questions if name in namespace and not callable(namespace[name])]:
        return f"{taken[0]} is no longer a function. Rename the variable that took its name, and run its cell again."
    sources = _live_sources(namespace)
    statements = [statement for origin, source in sources.items() for statement in split(origin, source)]
    program = Program(_NOTEBOOK, [Module(_NOTEBOOK, sources, statements)])
    session = grading.start(
        program, replace(job, only=tuple(questions)), lambda: KernelTransport(_NOTEBOOK, namespace, _cell_name)
    )
    with _kernel_left_alone():
        grading.run_quietly(session)
    result = session.result({})
    if not questions:
        return text.render(result).rstrip()
    return "\n\n".join(
        text.feedback(each) + "\n  ✓ Every check passes." * (each.status == "passed") for each in result.questions
    )


@contextlib.contextmanager
def _kernel_left_alone() -> Iterator[None]:
    """pytest records each failing check as the last exception, where %debug should find the student's own."""
    last = {name: vars(sys)[name] for name in _LAST_EXCEPTION if name in vars(sys)}
    try:
        yield
    finally:
        for name in _LAST_EXCEPTION:
            vars(sys).pop(name, None)
        vars(sys).update(last)


def _live_sources(namespace: dict[str, Any]) -> dict[str, str]:
    """The text of the functions that are defined now, each at its own line of the cell that defined it."""
    cells: dict[str, dict[int, str]] = {}
    for value in list(namespace.values()):
        function = inspect.unwrap(value) if inspect.isfunction(value) else None
        if inspect.isfunction(function) and function.__globals__ is namespace:
            try:
                lines, first = inspect.getsourcelines(function)
            except (OSError, SyntaxError):
                continue
            cells.setdefault(_cell_name(function.__code__.co_filename), {}).update(enumerate(lines, start=first))
    return {
        name: "".join(lines.get(number, "\n") for number in range(1, max(lines) + 1)) for name, lines in cells.items()
    }


def _cell_name(filename: str) -> str:
    """A kernel names a cell's file after a hash, so the cell is looked up by its text."""
    from IPython import get_ipython

    shell, text = get_ipython(), "".join(linecache.getlines(filename)).strip()
    history = shell.history_manager.input_hist_parsed if shell else []
    counts = [count for count, cell in enumerate(history) if text and cell.strip() == text]
    return f"In [{counts[-1]}]" if counts else Path(filename).name
