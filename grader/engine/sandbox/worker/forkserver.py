"""Linux only: a process that imports the libraries once and forks a confined worker on request."""

from __future__ import annotations

import contextlib
import gc
import json
import os
import shutil
import signal
import socket
import sys
from typing import Any

from .confine import confine
from .serve import preload, serve


def main() -> None:
    control = socket.socket(fileno=int(sys.argv[2]))
    scratch_of: dict[int, str] = {}
    try:
        while True:
            data, pipes, _, _ = socket.recv_fds(control, 65536, 2)
            if not data:
                break
            request = json.loads(data)
            if "preload" in request:
                gc.disable()
                had_pyplot = "matplotlib.pyplot" in sys.modules
                preload(request["preload"])
                if not had_pyplot and "matplotlib.pyplot" in sys.modules:
                    _draw_once(sys.modules["matplotlib.pyplot"])
                # Frozen objects are never scanned, so their pages stay shared with the workers.
                gc.freeze()
                gc.enable()
            elif "end" in request:
                del scratch_of[request["end"]]
                control.send(b"%d" % _end(request["end"]))
            else:
                pid = _fork(control, pipes)
                scratch_of[pid] = request["scratch"]
                control.send(b"%d" % pid)
    finally:
        # The judge has gone, perhaps by a kill, so its workers are ours to clear away.
        for pid, scratch in scratch_of.items():
            _end(pid)
            shutil.rmtree(scratch, ignore_errors=True)
        os._exit(0)


def _draw_once(pyplot: Any) -> None:
    """A first figure loads the backend and fills caches, which each worker would otherwise do for itself."""
    with contextlib.suppress(Exception):
        pyplot.plot([0, 1])
        pyplot.close("all")


def _fork(control: socket.socket, pipes: list[int]) -> int:
    pid = os.fork()
    if pid == 0:
        control.close()
        os.setsid()
        for pipe in pipes:
            os.set_inheritable(pipe, False)
        serve(pipes[0], pipes[1], confine)
    for pipe in pipes:
        os.close(pipe)
    return pid


def _end(pid: int) -> int:
    for kill in (os.killpg, os.kill):
        with contextlib.suppress(ProcessLookupError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
