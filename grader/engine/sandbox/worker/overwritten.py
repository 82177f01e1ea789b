"""A graded function outlives a later `cost = cost(...)`, or an import of a library's function of the same name."""

from __future__ import annotations

import sys
from typing import Any


class Keeper:
    def __init__(self, names: list[str], namespaces: dict[str, dict[str, Any]]) -> None:
        self._names, self._namespaces = names, namespaces
        self._functions: dict[tuple[str, str], Any] = {}
        self._imported: dict[tuple[str, str], Any] = {}

    def remember(self, module: str, after_import: bool) -> None:
        for name in self._names:
            key, value = (module, name), self._namespaces[module].get(name)
            if not callable(value) or value is self._functions.get(key) or value is self._imported.get(key):
                continue
            from_library = after_import and self._belongs_to_library(value)
            (self._imported if from_library else self._functions)[key] = value

    def forget(self, module: str, name: str) -> None:
        self._functions.pop((module, name), None)

    def restore(self) -> list[str]:
        """Returns the names that had been taken."""
        taken = []
        for (module, name), function in self._functions.items():
            if self._namespaces[module].get(name) is not function:
                self._namespaces[module][name] = function
                taken.append(name)
        return taken

    def _belongs_to_library(self, value: Any) -> bool:
        """A student's function that a library has wrapped does not."""
        home = getattr(sys.modules.get(getattr(value, "__module__", "")), "__dict__", {})
        is_own_file = any(home is namespace for namespace in self._namespaces.values())
        return not is_own_file and home.get(getattr(value, "__name__", "")) is value
