"""A student's own `pytest` run: its options, and the feedback that ends it."""

import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from grader.engine import grading
from grader.engine.job import job_from
from grader.engine.plumbing.errors import UsageError
from grader.engine.plumbing.writing import write_output
from grader.engine.submission.files import Unreadable, is_code
from grader.engine.submission.program import fingerprint, load
from grader.frontends.workspace import MARKER
from grader.report import text


class Practice:
    def __init__(self, home: Path | None, parser: pytest.Parser, has_html: bool) -> None:
        self._home = home
        group = parser.getgroup("biasvar-grader")
        group.addoption("--rubric", type=Path, metavar="FILE", help="a TOML rubric, or a ready one: part1, classic")
        group.addoption("--mapping", type=Path, metavar="FILE", help="which function answers which question")
        group.addoption("--debugger", action="store_true", help="run your code in this process, for breakpoint()")
        if not has_html:  # pytest-html has the same option, and `pytest_configure` takes its value away
            group.addoption("--html", dest="htmlpath", metavar="FILE", help="write the feedback as one web page")

    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        option = config.option
        self._page, option.htmlpath = option.htmlpath, None
        # The feedback takes the place of tracebacks, and one process judges it all.
        option.tbstyle, option.reportchars, option.no_header, option.dist = "no", "N", True, "no"
        config.getini("usefixtures").clear()
        if option.help or option.markers:
            return
        if getattr(option, "usepdb", False) or getattr(option, "trace", False):
            raise pytest.UsageError("To stop in your function, put breakpoint() there and run pytest with --debugger.")
        named = [name for name in option.file_or_dir if is_code(name)]
        path = Path(option.submission or (named[0] if named else str(self._home)))
        if not path.exists():
            raise pytest.UsageError(f"{path} does not exist.")
        rubric = option.rubric or (self._home and self._home / MARKER)
        try:
            self._job = job_from(rubric, None, mapping=option.mapping, figures=bool(self._page))
            self._program = load(path, self._job.rubric.limits.file_mb)
        except (UsageError, Unreadable) as error:
            raise pytest.UsageError(text.inert(str(error))) from None
        if option.debugger:
            from grader.engine.sandbox.local import DebuggerTransport

            _stop_capturing(config)
            job = self._job.with_rubric(stand_ins=False)
            self._session = grading.start(self._program, job, lambda: DebuggerTransport(self._program.files))
        else:
            self._session = grading.start(self._program, self._job)
        config.pluginmanager.register(self._session)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, Any, None]:
        """After pytest's own last line, so that the run ends with the score."""
        yield
        terminal: Any = session.config.pluginmanager.get_plugin("terminalreporter")
        if not self._session.results:
            return
        fingerprints = (
            {"submission": fingerprint(self._program.files), **self._job.fingerprints()} if self._page else {}
        )
        result = self._session.result(fingerprints)
        lines = ["", text.render(result).rstrip()]
        if self._page:
            from grader.report import page

            try:
                write_output(Path(self._page), page.render(result).encode())
                lines.insert(0, f"Wrote {self._page}")
            except UsageError as error:
                lines.insert(0, str(error))
                session.exitstatus = pytest.ExitCode.USAGE_ERROR
        if terminal:
            # pytest would escape the whole text, line ends and all, for one character that the console lacks.
            encoding = sys.stdout.encoding or "utf-8"
            terminal.write_line("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding))


def _stop_capturing(config: pytest.Config) -> None:
    """As -s does, so that what the code prints on its way to a breakpoint is seen."""
    if capture := config.pluginmanager.get_plugin("capturemanager"):
        capture.stop_global_capturing()
        config.pluginmanager.unregister(capture)
