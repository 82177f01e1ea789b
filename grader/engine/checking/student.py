"""The `student` that a check is given: each attribute calls the function that answers that question."""

import contextlib
import copy
import pickle
import re
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from grader.engine.checking.answers import Binding, Verdict
from grader.engine.checking.explaining.python_errors import OTHER_IMPORT
from grader.engine.checking.failure import Call, Failure, Final, Missing, Review
from grader.engine.checking.forms import conform, has_text, respelt
from grader.engine.plumbing.language import tr
from grader.engine.sandbox.process import Exhausted, Stopped, Undecided
from grader.engine.sandbox.replies import Error, Reply
from grader.engine.sandbox.sandbox import Sandbox
from grader.engine.sandbox.worker.standins import StandIn
from grader.engine.submission.statements import place

_LIBRARY_HAS_CHANGED = re.compile(
    r"was removed in|has been removed|^module '(numpy|scipy)[\w.]*' has no attribute 'matlib'|^cannot import name .* "
    r"from '(numpy|scipy|sklearn|pandas|matplotlib)|"
    r"__init__\(\) got an unexpected keyword argument '(penalty|multi_class|normalize|iid)'"
)
_PYTHON_2 = re.compile(
    r"^name '(xrange|raw_input|unicode|basestring|reduce)' is not|^'dict' object has no attribute '(iter\w+|has_key)'"
)
Rewrite = Callable[[dict[str, Any]], str]
"""From a call's arguments to a definition that is called in place of the student's."""


class Student:
    # Without this, Hypothesis would take a check's first argument for a test runner, and call its methods.
    hypothesis_internal_is_this_a_mock_check = True

    def __init__(
        self, find: Callable[[str], Binding | Verdict], sandbox: Sandbox, stand_ins: Sequence[StandIn] = ()
    ) -> None:
        self._find, self._sandbox, self._stand_ins = find, sandbox, stand_ins
        self._functions: dict[str, StudentFunction] = {}
        self._calls: list[Call] = []

    def __getattr__(self, question: str) -> "StudentFunction":
        if question.startswith("_"):
            raise AttributeError(question)
        if question not in self._functions:
            binding = self._find(question)
            if isinstance(binding, Verdict):
                raise Review(tr("This check needs {question}, and no function was found for it.", question=question))
            self._functions[question] = StudentFunction(binding, self._sandbox, self._calls, self._stand_ins)
        return self._functions[question]


def with_rewrite(student: Student, question: str, rewrite: Rewrite) -> Student:
    """The same student, had they written something else for this question."""
    edited = Student(student._find, student._sandbox, student._stand_ins)
    getattr(edited, question).rewrite = rewrite
    return edited


def calls_of(student: Student) -> list[Call]:
    return student._calls


class StudentFunction:
    def __init__(self, binding: Binding, sandbox: Sandbox, log: list[Call], stand_ins: Sequence[StandIn] = ()) -> None:
        self.binding, self.question = binding, binding.question
        self.parameters = binding.question.parameters
        self.calls: dict[bytes, tuple[Call, Failure | None]] = {}
        self.sandbox, self._log, self._stand_ins = sandbox, log, stand_ins
        self.rewrite: Rewrite | None = None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.call(*args, **kwargs).value

    def call(self, *args: Any, **kwargs: Any) -> Call:
        return self.ask(self.named(*args, **kwargs))

    def named(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        names = self.question.parameters or map(str, range(len(args)))
        return dict(zip(names, args)) | kwargs

    def ask(self, arguments: dict[str, Any], run: int = 0) -> Call:
        """A call is made once and remembered. Another `run` makes it afresh, with other global random seeds."""
        key = pickle.dumps((arguments, run))
        if key not in self.calls:
            self.calls[key] = self._make(arguments | self.binding.fixed, run)
        call, failure = self.calls[key]
        self._log.append(call)
        if failure:
            raise Failure(failure.kind, failure.text, call)
        return call

    def look_inside(self, call: Call, others: list[str]) -> Reply:
        """Its last variables, and its calls of `others`. It is made again, so right answers pay nothing."""
        again = self._send(call.arguments, 0, look_inside=others).reply
        is_alike = (repr(again.value), str(again.error)) == (repr(call.reply.value), str(call.reply.error))
        return again if is_alike else Reply()

    def try_edits(self, call: Call, sources: list[str], steps: int) -> Reply:
        """Its value lists what each of these definitions returns for the call."""
        return self._send(call.arguments, 0, edits=sources, steps=steps).reply

    def _make(self, arguments: dict[str, Any], run: int) -> tuple[Call, Failure | None]:
        send = self._send_rewritten if self.rewrite else self._send
        call = send(arguments, run)
        error = call.reply.error
        if error and error.kind in ("TypeError", "AttributeError") and any(map(_is_number_list, arguments.values())):
            # The contract leaves open whether a sequence is a list or an array.
            as_arrays = {name: np.array(one) if _is_number_list(one) else one for name, one in arguments.items()}
            second = send(as_arrays, run)
            call = call if second.reply.error else second
        if call.reply.undefined:
            return call, self._undefined()
        if call.reply.error:
            return call, self._raised(call.reply.error)
        call.returned = self.binding.extract(call.reply.value, call)
        try:
            call.value = conform(call.returned, self.question.returns)
        except Failure as failure:
            return call, failure
        for answer in reversed(self.question.answers) if has_text(self.question.returns) else ():
            with contextlib.suppress(Exception):  # a check may ask what has no right answer
                call.value = respelt(call.value, answer(**copy.deepcopy(call.arguments)), self.question.returns)
        return call, None

    def _send_rewritten(self, arguments: dict[str, Any], run: int) -> Call:
        assert self.rewrite is not None
        call = self._send(arguments, run, edits=[self.rewrite(arguments)], steps=0)
        (call.reply.value,) = call.reply.value
        # A trial does not say why it gave nothing, and a list in the place of an array may be the reason.
        call.reply.error = Error("TypeError", "", []) if call.reply.value is None else None
        return call

    def _send(self, arguments: dict[str, Any], run: int, **manner: Any) -> Call:
        call = self.binding.prepare(arguments)
        args = [value for key, value in call.sent.items() if key.isdigit()]
        kwargs = {key: value for key, value in call.sent.items() if not key.isdigit()}
        try:
            call.reply = self.sandbox.call(
                self.binding.address, args, kwargs, call.outer, run, self._stand_ins, **manner
            )
        except Stopped as stopped:
            failure = Failure("limit", str(stopped), call)
            failure.is_exhaustion = isinstance(stopped, Exhausted)
            raise Final(failure) from None
        except Undecided as undecided:
            raise Review(tr("There is no verdict, since {reason}.", reason=undecided)) from None
        return call

    def _undefined(self) -> Failure:
        name = self.binding.name
        if package := self.sandbox.package_behind(name):
            raise Review(_needs(package))
        cause = self.sandbox.setting.program.syntax_error_in(name)
        cause = cause or (None if self._unread_with(name) else self.sandbox.why_undefined(name))
        if cause is None:
            raise Missing
        raise Final(Failure("raised", _not_defined(name, cause)))

    def _raised(self, error: Error) -> Failure:
        suggestion = f"\n{tr(OTHER_IMPORT, similar=error.similar)}" if "." in error.similar else ""
        if package := self.sandbox.lacking_package(error):
            raise Review(_needs(package) + suggestion)
        if error.kind == "PermissionError" and "reads" in self.sandbox.setting.protections:
            raise Review(tr("The code tried something that grading does not allow: {error}", error=_placed(error)))
        if self.sandbox.setting.bridge_legacy and _LIBRARY_HAS_CHANGED.search(error.message):
            raise Review(
                tr(
                    "The code has a misspelt name, or is written for other versions of the libraries (see --python): "
                    "{error}",
                    error=_placed(error),
                )
                + suggestion
            )
        if _PYTHON_2.search(error.message):
            raise Review(tr("The code seems written for Python 2: {error}", error=_placed(error)))
        if error.kind == "NotImplementedError" and error.frames:
            if error.frames[-1][2] != self.binding.name:
                return Failure("raised", tr("needs {name}, which is not written yet", name=error.frames[-1][2]))
            if not self.calls and not self._is_written_at(*error.frames[-1][:2]):
                return self._undefined()
        if error.stand_in:
            return Failure(
                "raised", tr("stopped, since {name} cannot work with what it was given", name=error.stand_in)
            )
        name = re.search(r"name '(\w+)'", error.message) if error.kind == "NameError" else None
        program = self.sandbox.setting.program
        if name and not program.syntax_error_in(name[1]) and (reason := self._unread_with(name[1], or_anything=True)):
            raise Review(tr("The code needs {name}, which is not defined. {reason}", name=name[1], reason=reason))
        cause = name and (program.syntax_error_in(name[1]) or self.sandbox.why_undefined(name[1]))
        lines = [tr("raised {error}", error=error), *([_not_defined(name[1], cause)] if name and cause else [])]
        return Failure("raised", "\n".join(lines))

    def _unread_with(self, name: str, or_anything: bool = False) -> str | None:
        """Why code that defines the name was not run."""
        for unread in self.sandbox.unread:
            if name in unread.names or (or_anything and unread.code is None and unread.kind != "document"):
                return unread.reason
        return None

    def _is_written_at(self, origin: str, line: int) -> bool:
        function = self.binding.function
        if function is None or function.is_stub:
            return False
        return origin == function.statement.origin and line in function.statement.lines


def _needs(package: str) -> str:
    if "." in package:
        return tr(
            "The code imports {module}, and there is no such module where it was graded. The name is misspelt, is that "
            "of a class or a function, or belongs to another version of the library.",
            module=package,
        )
    return tr(
        "The code needs the package {package}, which is not installed where it was graded. Check its spelling in your "
        "import. If it is a file of your own, copy its code into the file that you hand in.",
        package=package,
    )


def _not_defined(name: str, cause: str) -> str:
    return tr("{name} could not be defined: {cause}", name=name, cause=cause)


def _placed(error: Error) -> str:
    text = re.sub(r" \([^()]*\.py\)$", "", str(error))  # where a library is installed is of no help
    return f"{place(*error.frames[-1][:2])}: {text}" if error.frames else text


def _is_number_list(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, int | float) for item in value)
