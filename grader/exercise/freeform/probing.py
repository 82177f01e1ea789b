"""How well one function plays one role, at best."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import combinations, islice
from typing import Any

import numpy as np

from grader.checking.compare import is_close
from grader.checking.failure import Call, Failure, Final
from grader.checking.forms import conform, numbers_in
from grader.checking.mistake import Evidence, recognise
from grader.checking.student import StudentFunction
from grader.exercise import data
from grader.exercise.conventions import Conventions
from grader.exercise.freeform.adapter import Adapter, Pick, is_tall_table, parts_of, picked, starts_with_ones
from grader.exercise.freeform.conventions import Candidate, Convention, Form
from grader.exercise.freeform.vocabulary import TRAINING_LABEL, VALIDATION_LABEL
from grader.exercise.mistakes import models
from grader.exercise.mistakes.table import MISTAKES
from grader.exercise.roles import ROLES
from grader.sandbox.sandbox import Sandbox

_MAX_PROBES = 400
_MAX_DIAGNOSES = 16
_CURVES = ("learning_curve_errors", "lambda_curve_errors")


class Fit(IntEnum):
    NONE = 0
    RAISES = 1
    FORM = 2
    """The result has the role's form, and wrong values that match no known mistake."""
    MISTAKE = 3
    RIGHT = 4


@dataclass
class Match:
    adapter: Adapter
    fit: Fit
    mistake: str = ""
    error: str = ""
    conflict: str = ""
    """Why the evidence points both ways."""


@dataclass
class Prober:
    candidate: Candidate
    sandbox: Sandbox
    allowed: Conventions

    def best(self, forms: list[Form]) -> Match | None:
        """The author's own calls come first: a call that nobody makes can't excuse what those get wrong."""
        seen = self.among(self.candidate.observed(forms), stop_when_right=False)
        best = max(seen, key=lambda match: match.fit, default=None)
        if best and best.fit == Fit.RIGHT and any(match.mistake == "broadcast" for match in seen):
            best.conflict = "is right for some of the shapes that the code passes to it, and broadcasts for others"
        if best and best.fit >= Fit.MISTAKE:
            return best
        others = self.among(self.candidate.conceivable(forms))
        # Given a shape that it was never meant for, even a sound function broadcasts.
        other = max(
            others, key=lambda match: Fit.FORM - 0.5 if match.mistake == "broadcast" else match.fit, default=None
        )
        if best and best.fit == Fit.FORM:
            if other and other.fit == Fit.RIGHT:
                best.conflict = "is wrong as the code calls it, and right with arguments of another shape"
            return best
        return max(filter(None, (best, other)), key=lambda match: match.fit, default=None)

    def among(self, conventions: Iterable[Convention], stop_when_right: bool = True) -> list[Match]:
        matches: list[Match] = []
        for convention in islice(conventions, _MAX_PROBES):
            try:
                matches += self._try(convention)
            except Final as final:  # it hung, or ended its process
                return [*matches, Match(self._adapter(convention), Fit.RAISES, error=final.failure.text)]
            if stop_when_right and any(match.fit == Fit.RIGHT for match in matches):
                return matches
        right = {match.adapter.passings for match in matches if match.fit == Fit.RIGHT}
        unexplained = (match for match in matches if match.fit == Fit.FORM and match.adapter.passings not in right)
        for match in islice(unexplained, _MAX_DIAGNOSES):
            self._diagnose(match)
        return matches

    def _adapter(self, convention: Convention) -> Adapter:
        function, slots = self.candidate.function, {passing.slot for passing in convention}
        lacks = {"contract", "like", "penalized"} | (
            {"lam", "lambdas"} - slots if self.candidate.role in _CURVES else set()
        )
        lacks |= {"unscaled"} if slots & {"step", "iterations"} else set()
        passes = tuple(passing.constant.rpartition(":")[2] for passing in convention if passing.slot == "function")
        role = ROLES[self.candidate.role]
        return Adapter(role, function.address, function, lacks=frozenset(lacks), passes=passes, passings=convention)

    def _try(self, convention: Convention) -> Iterator[Match]:
        adapter = self._adapter(convention)
        arguments = dict(adapter.role.probes()[0])
        try:
            # The form is left open, since one result may hold the answer in several places.
            call = StudentFunction(replace(adapter, role=replace(adapter.role, form="any")), self.sandbox, []).call(
                arguments
            )
        except Failure as failure:
            yield Match(adapter, Fit.RAISES, error=failure.text)
            return
        adapter.in_columns = is_tall_table(call.reply.value)
        for pick in self._picks(call.reply.value):
            array = numbers_in(picked(call.reply.value, pick))
            gives_ones = array is not None and array.ndim == 2 and starts_with_ones(array)
            for fixed in self._fixed(adapter, call.reply.value):
                if match := self._judged(replace(adapter, pick=pick, fixed=fixed, gives_ones=gives_ones), call):
                    yield match

    def _picks(self, result: Any) -> list[Pick]:
        if self.candidate.role not in _CURVES:
            if isinstance(result, dict):
                return ["x"] if "x" in result else list(result)[:6]
            return [None, *range(min(len(result), 6))] if isinstance(result, tuple | list) and len(result) else [None]
        parts, names = parts_of(result, is_tall_table(result))[:5], self.candidate.function.returned_names
        curves = [at for at, part in enumerate(parts) if not _is_axis(part)]
        is_validation = [
            bool(re.search(VALIDATION_LABEL, name)) and not re.search(TRAINING_LABEL, name) for name in names
        ]

        def in_order(first: int, second: int) -> tuple[int, int]:
            """Only the author's names can put validation first; otherwise a search would excuse swapped curves."""
            named_first = len(names) == len(parts) and is_validation[first] and not is_validation[second]
            return (second, first) if named_first else (first, second)

        return [in_order(*pair) for pair in combinations(curves, 2)]

    def _fixed(self, adapter: Adapter, result: Any) -> list[dict[str, Any]]:
        """The values that the function may have of its own, for arguments that it does not take."""
        if self.candidate.role == "learning_curve_errors":
            return [{}] if adapter.takes("lam") else [{"lam": 0}, {"lam": 1}]
        if self.candidate.role != "lambda_curve_errors":
            return [{}]
        axes = [
            np.ravel(numbers_in(part)).tolist() for part in parts_of(result, is_tall_table(result)) if _is_axis(part)
        ]
        lambdas = {} if adapter.takes("lambdas") else {"lambdas": axes[0] if axes else data.LAMBDAS}
        return [{**lambdas, "penalized": flag} for flag in (False, True) if self.allowed.penalized in (None, flag)]

    def _judged(self, adapter: Adapter, call: Call) -> Match | None:
        role, arguments = adapter.role, call.arguments | adapter.fixed
        # At lam=0 the first fits are not unique, and this model leaves them open.
        answers = [models.learning_curve()] if role.name == "learning_curve_errors" else role.answers
        try:
            value = conform(adapter.extract(call.reply.value, call), role.form)
        except Failure:
            rows, columns = arguments["X"].shape if role.name == "gradient" else (0, 0)
            is_square = np.shape(numbers_in(picked(call.reply.value, adapter.pick))) in (
                (rows, columns),
                (columns, rows),
            )
            return Match(adapter, Fit.MISTAKE, "broadcast") if is_square else None
        if any(is_close(value, answer(**arguments), role.tolerance) for answer in answers):
            return Match(adapter, Fit.RIGHT)
        return None if role.form == "vector" and len(value) != arguments["X"].shape[1] else Match(adapter, Fit.FORM)

    def _diagnose(self, match: Match) -> None:
        evidence = Evidence(StudentFunction(match.adapter, self.sandbox, []), [Failure("value", "")], False)
        if mistake := recognise(MISTAKES, evidence).get("value"):
            match.fit, match.mistake = Fit.MISTAKE, mistake.id


def _is_axis(part: Any) -> bool:
    """Sizes or lambdas, returned beside the curves: they rise, in round numbers or in even steps."""
    array = numbers_in(part)
    if array is None or array.size < 3 or not (np.diff(array.ravel()) > 0).all():
        return False
    values = array.ravel().astype(float)
    steps = [np.diff(values), np.diff(np.log(values[values > 0]))]
    return bool((np.round(values, 4) == values).all()) or any(np.allclose(step, step[0]) for step in steps)
