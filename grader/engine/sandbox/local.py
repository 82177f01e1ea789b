"""Transports that run student code in this process, with no limits. They serve a student's own unofficial runs."""

import bdb
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest

from grader.engine.sandbox.process import write_files
from grader.engine.sandbox.worker.runtime import Runtime

_INTERRUPTIONS = (KeyboardInterrupt, bdb.BdbQuit, pytest.exit.Exception)


def _handle(runtime: Runtime, message: dict[str, Any]) -> dict[str, Any]:
    try:
        return runtime.handle(message)
    except (bdb.BdbQuit, pytest.exit.Exception):
        # Hypothesis would take any ordinary exception for a failing case, and call the function again.
        raise KeyboardInterrupt("You left the debugger.") from None


def _open_figures() -> set[int]:
    return set(sys.modules["matplotlib.pyplot"].get_fignums()) if "matplotlib.pyplot" in sys.modules else set()


class DebuggerTransport:
    """Loads the submission here, so that `breakpoint()` reaches the terminal."""

    def __init__(self, files: dict[str, bytes]) -> None:
        self._runtime = Runtime(_INTERRUPTIONS)
        self._runtime.printed = None
        self._scratch = Path(tempfile.mkdtemp(prefix="grader-"))
        write_files(self._scratch, files)

    def set_up(self, preload: list[str], hidden: list[Path]) -> list[str]:
        os.environ.update(BIASVAR_GRADING="1", MPLBACKEND="Agg")
        return []

    def request(self, message: dict[str, Any], seconds: float) -> dict[str, Any]:
        folder, main = Path.cwd(), sys.modules["__main__"]
        os.chdir(self._scratch)
        try:
            return _handle(self._runtime, message)
        finally:
            os.chdir(folder)
            sys.modules["__main__"] = main

    def close(self) -> None:
        shutil.rmtree(self._scratch, ignore_errors=True)


class KernelTransport:
    """Calls the functions in a live namespace, and leaves it as it was."""

    def __init__(self, module: str, namespace: dict[str, Any], name_of: Callable[[str], str]) -> None:
        self._runtime = Runtime(_INTERRUPTIONS)
        self._runtime.namespaces[module] = namespace
        self._name_of = name_of
        self._stand_ins: list[dict[str, Any]] = []

    def set_up(self, preload: list[str], hidden: list[Path]) -> list[str]:
        return []

    def request(self, message: dict[str, Any], seconds: float) -> dict[str, Any]:
        if message["op"] == "load":
            self._stand_ins = message["stand_ins"]
        if message["op"] != "call":
            return {}
        message["stand_ins"] = self._stand_ins + message["stand_ins"]
        python_state, numpy_state = random.getstate(), np.random.get_state()
        figures = _open_figures()
        try:
            reply = _handle(self._runtime, message)
        finally:
            random.setstate(python_state)
            np.random.set_state(numpy_state)
            for number in _open_figures() - figures:  # the notebook would show one for each call
                sys.modules["matplotlib.pyplot"].close(number)
        for frame in reply.get("error", {}).get("frames", []):
            frame[0] = self._name_of(frame[0])
        return reply

    def close(self) -> None:
        self._stand_ins = []
