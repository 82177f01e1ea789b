from itertools import product
from typing import Any

from hypothesis import given
from hypothesis import strategies as st

from grader.authoring import Student, assert_right, points, question

from ..helpers import steps

LESSON = r"""
Put what you read from the curves into a rule. `acceptable` is the largest error that you could live with. Take the
first row that applies:

| When                                  | Diagnosis       | Remedies                                           |
|---------------------------------------|-----------------|----------------------------------------------------|
| neither error is above `acceptable`   | "good fit"      | none                                               |
| validation error > 2 × training error | "high variance" | "more examples", "fewer features", "larger lambda" |
| otherwise                             | "high bias"     | "more features", "smaller lambda"                  |

With `acceptable=7`, expect degree 8 to have high variance at lambda 0, a good fit at 1 and high bias at 100.
"""


@question(
    points=3,
    lesson=LESSON,
    returns="text",
    copy_safety=False,
    recap='"good fit", "high variance" or "high bias"',
    steps=steps.of_diagnose,
)
def diagnose(train_error: float, val_error: float, acceptable: float) -> str:
    """Return "good fit", "high variance" or "high bias", by the first row of the table that applies."""
    if train_error > acceptable or val_error > acceptable:
        return "high bias" if val_error / 2 <= train_error else "high variance"
    return "good fit"


UNITS = st.sampled_from([1.0, 0.5, 2.0, 0.25, 8.0, 64.0, 0.125])
EVERY_ORDER: Any = [(one, other, 8) for one, other in product([0, 2, 3, 4, 7, 8, 9, 16, 40], repeat=2)]
"""Of the two errors, their doubles and the limit, with ties and without."""


def assert_diagnoses(student: Student, unit: float, cases: list[tuple[float, float, float]]) -> None:
    for case in cases:
        assert_right(student.diagnose, *(unit * figure for figure in case))


def boundaries(limit: float, near: float) -> list[tuple[float, float, float]]:
    cases = [(limit, limit, limit), (1, limit, limit), (limit + near, 1, limit), (1, limit + near, limit)]
    return [*cases, (limit, 2 * limit, limit), (limit, 2 * limit + near, limit)]


@points(1.5, examples=2)
@given(UNITS, st.integers(0, 3))
def test_clear_cases(student: Student, unit: float, more: int) -> None:
    """It should tell a good fit, high variance and high bias apart."""
    cases: Any = [
        (2, 3, 5 + more),
        (1, 4, 5),
        (1, 9 + more, 5),
        (8, 9 + more, 5),
        (8, 20 + more, 5),
        (4, 6, 5),
        (0, 6, 5),
    ]
    assert_diagnoses(student, unit, cases)


@points(0.75, examples=2)
@given(UNITS, st.integers(3, 9))
def test_boundaries(student: Student, unit: float, limit: int) -> None:
    """It should follow the table whichever error is larger, and at its edges, where two values are equal."""
    assert_diagnoses(student, unit, boundaries(limit, near=1 / 64))
    assert_diagnoses(student, 1.0, EVERY_ORDER)


@points(0.5, published=True)
def test_published_figures(student: Student) -> None:
    """Degree 8 should have high variance at lambda 0, a good fit at lambda 1 and high bias at lambda 100."""
    assert_diagnoses(student, 1, [(0.029, 30.2, 7), (2.076, 4.697, 7), (57.98, 59.61, 7)])


@points(0.25, supporting=True)
def test_extremes(student: Student) -> None:
    """It should work for errors far above and far below the lesson's, however near an edge of the table."""
    for unit in (2.0**-20, 1, 2.0**20):
        assert_diagnoses(student, unit, [*boundaries(3, near=2**-18), (0, 0, 0), (0, 1, 0), (1, 1, 0), (9, 1, 0.5)])
