"""A pytest session that grades one submission, question by question."""

from abc import ABC, abstractmethod
from dataclasses import replace

import pytest

from grader.engine.checking.cast import Exercise
from grader.engine.checking.judge import Judge
from grader.engine.checking.suite import Check, Suite
from grader.engine.plumbing.errors import our_fault
from grader.engine.result import CheckResult, QuestionResult

_ALL_JUDGED = "All the code that may answer this can be judged."
_CATEGORIES = {"missing": ("to do", "-", "TO DO"), "review": ("to review", "?", "REVIEW")}


class GradingSession(ABC):
    """A pytest plugin. A question is judged as a whole, since its checks may be run twice; then they are reported."""

    def __init__(
        self, exercise: Exercise, extra_checks: dict[str, str], seed: int, points: dict[str, float], figures: bool
    ) -> None:
        self.results: list[QuestionResult] = []
        self._exercise, self._extra_checks, self._seed = exercise, extra_checks, seed
        self._points, self._figures = points, figures
        self.interruption: BaseException | None = None
        """What ended the session early, which pytest would only print."""

    @abstractmethod
    def judge(self, suite: Suite, questions: list[str]) -> Judge: ...

    @abstractmethod
    def doubt_about(self, result: QuestionResult) -> str | None:
        """Why the points that a question lost may have been earned by code that was not judged."""

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.interruption = excinfo.value

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.interruption = excinfo.value
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> bool:
        config = session.config
        # It would add tracebacks and write patch files for failing examples.
        if config.pluginmanager.has_plugin("hypothesispytest"):
            config.pluginmanager.unregister(name="hypothesispytest")
        self._suite = Suite(session, self._exercise.checks, self._extra_checks, self._seed)
        session.items = [check.item for question in self._points for check in self._suite.checks(question)]
        report = pytest.CollectReport("", "passed", None, list(session.items))
        config.hook.pytest_collectreport(report=report)
        config.hook.pytest_collection_modifyitems(session=session, config=config, items=session.items)
        session.testscollected = len(session.items)
        config.hook.pytest_collection_finish(session=session)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        if session.config.getoption("collectonly"):
            return True
        selected = {
            question: checks
            for question in self._points
            if (checks := [check for check in self._suite.checks(question) if check.item in session.items])
        }
        judge = self.judge(self._suite, list(selected))
        try:
            for question in filter(judge.is_written, selected):
                self._suite.draw_examples(question)
            for question, checks in selected.items():
                self.results.append(self._judged(judge, question))
                for check in checks:
                    _report(check, self.results[-1])
                    if session.shouldfail:
                        return True
        finally:
            judge.close()
        return True

    def _judged(self, judge: Judge, question: str) -> QuestionResult:
        points = self._points[question]
        try:
            result = judge.question(question, points, self._figures)
            doubt = self.doubt_about(result) if result.status in ("missing", "failed", "partial") else None
            return _for_review(result, doubt) if doubt else result
        except pytest.exit.Exception:
            raise
        except Exception as error:
            return QuestionResult(question, "review", None, points, notes=[our_fault(error)])

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        return _CATEGORIES.get(getattr(report, "check_status", ""))


def _for_review(result: QuestionResult, doubt: str) -> QuestionResult:
    verdict = CheckResult(f"{result.id}::verdict", _ALL_JUDGED, "review", None, result.max_score, doubt, "review")
    checks = [] if result.status == "missing" else result.checks
    return replace(result, status="review", score=None, checks=[verdict, *checks])


def _report(check: Check, result: QuestionResult) -> None:
    item, own = check.item, {each.id: each for each in result.checks}
    outcome = own.get(check.id) or own.get(f"{result.id}::verdict")
    status = outcome.status if outcome else result.status if not own else "skipped"
    location = (check.question, None, item.name)
    if status == "skipped":
        reason = (check.question, 0, "It does not apply to this function.")
        report = pytest.TestReport(item.nodeid, location, {}, "skipped", reason, "call")
    elif status == "passed":
        report = pytest.TestReport(item.nodeid, location, {}, "passed", None, "call")
    else:
        message = outcome.message if outcome else "Not written yet."
        report = pytest.TestReport(item.nodeid, location, {}, "failed", message, "call", check_status=status)
    item.ihook.pytest_runtest_logstart(nodeid=item.nodeid, location=location)
    item.ihook.pytest_runtest_logreport(report=report)
    item.ihook.pytest_runtest_logreport(report=pytest.TestReport(item.nodeid, location, {}, "passed", None, "teardown"))
    item.ihook.pytest_runtest_logfinish(nodeid=item.nodeid, location=location)
