"""A progress bar on a terminal, and a line for each tenth in a log."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

from grader.report.text import inert


class Display:
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)
        columns = ("Grading", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TimeRemainingColumn())
        disable = not self._console.is_interactive
        self._bar = Progress(*columns, console=self._console, transient=True, refresh_per_second=2, disable=disable)
        self._task = self._bar.add_task("")
        self._done = self._total = 0

    def say(self, line: str) -> None:
        self._console.print(inert(line))

    @contextmanager
    def counting(self, total: int) -> Iterator[None]:
        self._total = total
        self._bar.reset(self._task, total=total)
        with self._bar:
            yield

    def advance(self) -> None:
        self._done += 1
        self._bar.advance(self._task)
        if self._bar.disable and 10 * self._done // self._total > 10 * (self._done - 1) // self._total:
            self.say(f"{self._done}/{self._total} done")
