"""Empty modules for the student's files, so that they import one another without running twice."""

from __future__ import annotations

import linecache
import os
import sys
import types
from typing import Any


class _Shell:
    """Stands for IPython where a cell used a magic or a shell escape: every method does nothing."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


def create(listing: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    """Returns each file's namespace, by path."""
    namespaces = {}
    sys.argv = [entry["path"] for entry in listing[-1:]]
    for entry in listing:
        module = types.ModuleType(entry["name"])
        module.__file__ = os.path.abspath(entry["path"])
        module.__package__ = entry["import_names"][0].rpartition(".")[0] if entry["import_names"] else ""
        if entry["path"].endswith("__init__.py"):
            module.__path__, module.__package__ = [], entry["name"]
        if entry["uses_ipython"]:
            vars(module).update(get_ipython=_Shell, display=print)
        for name in [*entry["import_names"], entry["name"]]:
            register(name, module)
        for origin, text in entry["sources"].items():
            for key in (origin, os.path.abspath(origin)):  # a debugger asks for the second
                linecache.cache[key] = (len(text), None, text.splitlines(keepends=True), key)
        namespaces[entry["path"]] = vars(module)
    return namespaces


def hide_grader() -> None:
    """Student code finds a `grader` with a `check` that does nothing, and no way into the real package."""
    stub = sys.modules["grader"] = types.ModuleType("grader")
    vars(stub)["check"] = lambda *args, **kwargs: None


def register(name: str, module: types.ModuleType) -> None:
    earlier = sys.modules.get(name)
    if hasattr(module, "__path__") and earlier is not None:
        vars(module).update({key: value for key, value in vars(earlier).items() if not key.startswith("__")})
    sys.modules[name] = module
    parent, _, child = name.rpartition(".")
    if parent:
        if parent not in sys.modules:
            package = types.ModuleType(parent)
            package.__path__ = []
            register(parent, package)
        setattr(sys.modules[parent], child, module)
