"""Run as a script: loads this folder as a package of its own, leaving `grader` unimported."""

import importlib
import os
import sys
import types

if __name__ == "__main__":
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(folder)]
    package = sys.modules["_worker"] = types.ModuleType("_worker")
    package.__path__ = [folder]
    importlib.import_module(f"_worker.{sys.argv[1]}").main()
