"""`@points`, which makes a pytest test a check."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import hypothesis

Test = TypeVar("Test", bound=Callable[..., Any])


@dataclass(frozen=True)
class CheckOptions:
    weight: float
    question: str
    supporting: bool
    published: bool
    needs: frozenset[str]
    demanding: bool


def points(
    weight: float,
    *,
    question: str = "",
    examples: int = 10,
    supporting: bool = False,
    published: bool = False,
    needs: str = "",
    demanding: bool = False,
) -> Callable[[Test], Test]:
    """A question's checks share its points in proportion to `weight`.

    A `supporting` check is one that a constant or an echo could pass, so it counts only beside a right answer.
    So does one on `published` figures. `needs` names, with spaces between, what free-form work may lack.
    A `demanding` check asks more than students were told to expect, so it is left out if the function hits a limit.
    """
    if not weight > 0:
        raise ValueError("a check's weight must be above 0")

    def mark(test: Test) -> Test:
        if hypothesis.is_hypothesis_test(test):
            hypothesis.settings(
                hypothesis.settings.get_profile("default"),
                max_examples=examples,
                database=None,
                deadline=None,
                derandomize=False,
                print_blob=False,
                report_multiple_bugs=False,
                verbosity=hypothesis.Verbosity.quiet,
                phases=[hypothesis.Phase.explicit, hypothesis.Phase.generate, hypothesis.Phase.shrink],
                suppress_health_check=list(hypothesis.HealthCheck),
            )(test)
        vars(test)["marks"] = CheckOptions(
            weight, question, supporting or published, published, frozenset(needs.split()), demanding
        )
        return test

    return mark


def marks_of(test: Any) -> CheckOptions | None:
    return getattr(test, "marks", None)
