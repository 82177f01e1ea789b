"""Runs of the program as its author ran it, on the course's data and on altered data."""

import ast
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from grader.engine.sandbox.replies import Reply, Value
from grader.engine.sandbox.sandbox import Sandbox, Setting
from grader.engine.sandbox.worker.standins import StandIn
from grader.engine.submission.program import Program
from grader.engine.submission.statements import place
from grader.exercise.recognising.course_files import files_for


@dataclass
class Watcher:
    setting: Setting
    _runs: dict[str, Reply] = field(default_factory=dict)

    def run(self, stand_ins: Sequence[StandIn], altered: bool) -> Reply:
        key = repr((stand_ins, altered))
        if key not in self._runs:
            supplied = self.setting.supplied | (files_for(self.setting.program.text, altered) if altered else {})
            with closing(Sandbox(self.setting, stand_ins, supplied)) as sandbox:
                self._runs[key] = sandbox.observed()
        return self._runs[key]

    def of(self, program: Program) -> "Watcher":
        return Watcher(replace(self.setting, program=program))

    @cached_property
    def numbers(self) -> frozenset[float]:
        """Those that appear in the code."""
        nodes = (child for module in self.setting.program.modules for node in module.nodes for child in ast.walk(node))
        constants = (node.value for node in nodes if isinstance(node, ast.Constant))
        return frozenset(value for value in constants if isinstance(value, int | float))


def array_of(value: Value) -> np.ndarray:
    return np.reshape(value.numbers, value.shape)


def named(value: Value) -> str:
    return f"{value.name}, at {place(value.origin, value.line)}"
