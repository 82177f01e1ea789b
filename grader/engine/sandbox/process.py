"""One worker process, and the watchdog that holds it to its limits on every platform."""

import contextlib
import shutil
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from grader.engine.sandbox import launch
from grader.engine.sandbox.limits import Limits
from grader.engine.sandbox.worker import wire

MAX_PROCESSES = 16
WALL_CLOCK_FACTOR = 20
_START_SECONDS = 180
_TICK = 0.05
_WAITING = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)


class Stopped(Exception):
    """The worker is gone, through the doing of the code that it ran."""


class Exhausted(Stopped):
    """It ran out of time or of memory."""


class Undecided(Exception):
    """The worker is gone, for a reason that says nothing about the code that it was running."""


@dataclass
class Budget:
    """Seconds used by all the workers of one submission."""

    spent: float = 0.0


@dataclass
class _Request:
    allowed: float
    spent: float = 0.0
    ticks: int = 0


class WorkerProcess:
    def __init__(self, python: str, files: dict[str, bytes], limits: Limits, budget: Budget) -> None:
        self._limits, self._budget = limits, budget
        self._pending: _Request | None = None
        self._verdict: Exception | None = None
        self._memory_at_start: int | None = None
        self._exit_status: int | None = None
        self._ending = threading.Lock()
        self._ended = threading.Event()
        self._scratch = Path(tempfile.mkdtemp(prefix="grader-")).resolve()
        try:
            write_files(self._scratch, files)
            self._process = launch.start(python, self._scratch)
            self._root = psutil.Process(self._process.pid)
        except (OSError, ValueError, psutil.Error) as error:
            shutil.rmtree(self._scratch, ignore_errors=True)
            raise Undecided(f"the grader could not start a worker with {python}: {error}") from error
        threading.Thread(target=self._watch, daemon=True).start()

    def set_up(self, preload: list[str], hidden: list[Path]) -> list[str]:
        """Returns the protections in force. No student code has run yet, so the answer can be trusted."""
        sizes = {"memory_mb": self._limits.memory_mb, "file_mb": self._limits.file_mb}
        setup = {"preload": preload, "scratch": str(self._scratch), "hidden": [str(path) for path in hidden], **sizes}
        try:
            protections = self.request(setup, _START_SECONDS)["protections"]
        except Stopped as stopped:
            raise Undecided(f"the grader's worker could not start: it {stopped}") from None
        self._memory_at_start = _measure([self._root, *self._root.children(recursive=True)])[1]
        return protections

    def request(self, message: dict[str, Any], seconds: float) -> dict[str, Any]:
        self._pending = _Request(seconds)
        try:
            wire.send(self._process.requests, message)
            return self._without_scratch(wire.receive(self._process.replies))
        except (EOFError, OSError, ValueError, RecursionError):
            self.close()
            raise self._verdict or Stopped(f"ended the Python process (exit status {self._exit_status})") from None
        finally:
            self._pending = None

    def _without_scratch(self, reply: dict[str, Any]) -> dict[str, Any]:
        """The folder's name is random, and one submission must always give one result."""
        for holder, key in ((reply, "printed"), (reply.get("error"), "message")):
            if isinstance(holder, dict) and isinstance(holder.get(key), str):
                holder[key] = holder[key].replace(str(self._scratch), ".")
        return reply

    def close(self) -> None:
        self._end()
        for stream in (self._process.requests, self._process.replies):
            with contextlib.suppress(OSError):
                stream.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    def _end(self) -> None:
        with self._ending:
            if not self._ended.is_set():
                self._ended.set()
                try:
                    self._exit_status = self._process.end()
                except (OSError, ValueError):
                    self._verdict = Undecided("the grader's fork server ended")

    def _watch(self) -> None:
        family, seen, ticks = [self._root], 0.0, 0
        while not self._ended.wait(_TICK):
            ticks += 1
            request = self._pending
            # Finding children means reading every process of the machine, so short requests are spared it.
            if ticks % 20 == 0 or (request and request.ticks >= 3 and request.ticks % 2):
                with contextlib.suppress(psutil.Error):
                    family = [self._root, *self._root.children(recursive=True)]
            cpu, memory, waiting = _measure(family)
            used, seen = max(cpu - seen, 0.0), cpu
            if request:
                # Sleeping counts as working. Waiting for a busy machine's processor does not.
                used = max(used, _TICK) if waiting and request.ticks else used
                request.spent += used
                request.ticks += 1
            if self._memory_at_start is not None:
                self._budget.spent += used
            self._verdict = self._verdict or self._breach(request, memory, len(family))
            if self._verdict:
                self._end()

    def _breach(self, request: _Request | None, memory: int, processes: int) -> Exception | None:
        limits = self._limits
        if processes > MAX_PROCESSES:
            return Stopped(f"started more than {MAX_PROCESSES} processes")
        if self._memory_at_start is not None and memory - self._memory_at_start > limits.memory_mb * 2**20:
            return Exhausted(f"ran out of memory (MemoryError): the limit is {limits.memory_mb:g} MB")
        if request and request.spent > request.allowed:
            return Exhausted(f"timed out: the time limit is {request.allowed:g} s. Is there an endless loop?")
        if request and request.ticks * _TICK > WALL_CLOCK_FACTOR * request.allowed:
            return Undecided("the code waited too long, or the machine was too busy to run it")
        if self._budget.spent > limits.submission_seconds:
            return Undecided(f"the submission used up its time limit of {limits.submission_seconds:g} s")
        return None


def write_files(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _measure(family: list[psutil.Process]) -> tuple[float, int, bool]:
    """CPU seconds, resident bytes, and whether every process is waiting of its own accord."""
    cpu, memory, waiting = 0.0, 0, True
    for process in family:
        with contextlib.suppress(psutil.Error), process.oneshot():
            cpu += sum(process.cpu_times()[:4])
            resident = process.memory_info().rss
            # A forked child shares most of its pages with the worker.
            memory += resident if process is family[0] else process.memory_full_info().uss
            waiting = waiting and process.status() in _WAITING
    return cpu, memory, waiting
