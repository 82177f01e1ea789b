from grader.engine.checking.asserts import assert_copy_safe, assert_right, require
from grader.engine.checking.marks import points
from grader.engine.checking.student import Student
from grader.exercise import oracle


def assert_treats(student: Student, diagnosis: str, opposite: str) -> None:
    """What is expected stays unsaid, since here it is the whole solution."""
    right, listed = oracle.remedies(diagnosis), student.remedies(diagnosis)
    require(listed <= right, f"{sorted(listed - right, key=str)} would not help, or is not spelt as in the table")
    require(listed == right, f"the table has {len(right - listed)} more")
    require(student.remedies(opposite) != listed, f"that is also your answer for {diagnosis}")


@points(1.25)
def test_high_variance(student: Student) -> None:
    """It lists what helps against high variance."""
    assert_treats(student, "high variance", "high bias")


@points(1.25)
def test_high_bias(student: Student) -> None:
    """It lists what helps against high bias."""
    assert_treats(student, "high bias", "high variance")


@points(0.5, supporting=True)
def test_good_fit(student: Student) -> None:
    """A good fit needs no remedy, and each answer is the same when asked again."""
    assert_right(student.remedies, "good fit")
    for diagnosis in ("high variance", "high bias", "good fit"):
        assert_copy_safe(student.remedies, diagnosis)
