"""The checks as pytest items, which can be run against one student after another."""

import hashlib
import importlib
import inspect
import types
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import hypothesis
import pytest
from _pytest.runner import runtestprotocol

from grader.engine.checking.describe import shown
from grader.engine.checking.extras import module_of
from grader.engine.checking.failure import Failure, Final, Missing, Review
from grader.engine.checking.marks import Marks, marks_of
from grader.engine.checking.shrinking import examples_of, search
from grader.engine.checking.student import Student, calls_of
from grader.engine.plumbing.errors import UsageError


@dataclass(frozen=True)
class Check:
    id: str
    question: str
    title: str
    marks: Marks
    item: pytest.Function
    test: Any


@dataclass(frozen=True)
class Outcome:
    status: Literal["passed", "failed", "missing", "review", "skipped"]
    failure: Failure | None = None
    reason: str = ""


class _LoadedModule(pytest.Module):
    """Collected from an imported module, so that no path, conftest or ini file has a say."""

    loaded: types.ModuleType

    def _getobj(self) -> types.ModuleType:
        return self.loaded

    def funcnamefilter(self, name: str) -> bool:
        return name.startswith("test")


class Suite:
    """A pytest plugin. `built_in` names each question's module of checks; `extra` holds the instructor's files."""

    def __init__(self, session: pytest.Session, built_in: dict[str, str], extra: dict[str, str], seed: int) -> None:
        self._session, self._built_in, self._seed = session, built_in, seed
        self._checks: dict[str, list[Check]] = {}
        self._student: Student | None = None
        self._error: BaseException | None = None
        self._check_seed = 0
        session.config.pluginmanager.register(self)
        self._extra: list[Check] = []
        for name, text in extra.items():
            try:
                self._extra += self._collect(name, module_of(name, text))
            except (Exception, pytest.fail.Exception) as error:
                raise UsageError(f"The checks in {name} could not be collected: {error}") from None

    @pytest.fixture
    def student(self) -> Student | None:
        return self._student

    @pytest.fixture
    def seed(self) -> int:
        """For a check that needs a random number. It is short, so it tells next to nothing of the rubric's seed."""
        return self._check_seed % 1000

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport:
        """Keeps the exception, and spares the work of formatting a traceback that nobody will see."""
        if call.excinfo and self._error is None:
            self._error = call.excinfo.value
        when: Any = call.when
        return pytest.TestReport(item.nodeid, ("", None, ""), {}, "failed" if call.excinfo else "passed", None, when)

    def checks(self, question: str) -> list[Check]:
        if question not in self._checks:
            module = self._built_in.get(question)
            own = self._collect(question, importlib.import_module(module)) if module else []
            self._checks[question] = own + [check for check in self._extra if check.question == question]
        return self._checks[question]

    def draw_examples(self, question: str) -> None:
        """Ahead of need, while a worker is still importing its libraries."""
        for check in filter(self._is_replayable, self.checks(question)):
            examples_of(check.test, self._seed_of(check), _fixtures_of(check))

    def run(self, check: Check, student: Student, shrink: bool = True) -> Outcome:
        calls = calls_of(student)
        earlier = len(calls)

        def as_failure(error: BaseException) -> Failure:
            last = calls[-1] if len(calls) > earlier else None
            if isinstance(error, Failure):
                error.call = error.call or last
                return error
            lines = [f"returned {shown(last.value)}" if last else "", str(error)]
            return Failure("value", "\n".join(filter(None, lines)), last)

        def try_examples(**fixtures: Any) -> None:
            if self._is_replayable(check):
                try:
                    for example in examples_of(test, self._check_seed, _fixtures_of(check)):
                        test.hypothesis.inner_test(**fixtures, **example)
                    return
                except AssertionError:
                    if not shrink:
                        raise
            search(test, self._check_seed, fixtures, as_failure)

        test = check.test
        self._student, self._error, self._check_seed = student, None, self._seed_of(check)
        check.item.obj = try_examples if hypothesis.is_hypothesis_test(test) else test
        try:
            runtestprotocol(check.item, log=False, nextitem=None)
        finally:
            check.item.obj = test
        match self._error:
            case None if len(calls) == earlier:
                return Outcome("review", reason="The check never called the function, so it shows nothing.")
            case None:
                return Outcome("passed")
            case Final(failure=failure):
                return Outcome("failed", failure)
            case AssertionError() | pytest.fail.Exception() as error:
                return Outcome("failed", as_failure(error))
            case Missing():
                return Outcome("missing")
            case pytest.skip.Exception():
                return Outcome("skipped")
            case Review() as review:
                return Outcome("review", reason=str(review))
            case error:
                return Outcome("review", reason=f"The check itself failed, with {type(error).__name__}: {error}")

    def _seed_of(self, check: Check) -> int:
        return int.from_bytes(hashlib.sha256(f"{self._seed} {check.id}".encode()).digest(), "big")

    def _is_replayable(self, check: Check) -> bool:
        """An instructor's check may use `assume` or draw as it goes, so Hypothesis itself always runs those."""
        return hypothesis.is_hypothesis_test(check.test) and check not in self._extra

    def _collect(self, name: str, module: types.ModuleType) -> list[Check]:
        node = _LoadedModule.from_parent(self._session, path=Path(module.__file__ or name), name=name, nodeid=name)
        node.loaded = module
        checks = []
        for item in node.collect():
            if isinstance(item, pytest.Function) and (marks := marks_of(item.function)):
                question = marks.question or name
                item.extra_keyword_matches.add(question)
                title = (inspect.getdoc(item.function) or item.name).partition("\n")[0]
                checks.append(Check(f"{name}::{item.name}", question, title, marks, item, item.function))
        return checks


def _fixtures_of(check: Check) -> tuple[str, ...]:
    return tuple(inspect.signature(check.test).parameters)
