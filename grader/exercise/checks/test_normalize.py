from hypothesis import given

from grader.checking.asserts import assert_copy_safe, assert_integers_give_floats, assert_right
from grader.checking.marks import points
from grader.checking.student import Student
from grader.exercise import data, oracle, problems
from grader.exercise.problems import Array
from grader.exercise.strategies import made_by

MATRICES = made_by(problems.varied_design, (2, 6), (2, 4))
PAIRS = made_by(
    lambda rng, rows, like_rows, columns: [problems.varied_design(rng, count, columns) for count in (rows, like_rows)],
    (1, 4),
    (3, 6),
    (2, 4),
)


@points(2.5, examples=10)
@given(MATRICES)
def test_by_itself(student: Student, X: Array) -> None:
    """Every column but the first gets a mean of 0 and a standard deviation of 1."""
    assert_right(student.normalize, X)


@points(1.5, examples=8, needs="like")
@given(PAIRS)
def test_like_another(student: Student, pair: list[Array]) -> None:
    """Given `like`, it uses the means and standard deviations of `like`."""
    assert_right(student.normalize, pair[0], like=pair[1])


@points(0.5, supporting=True)
def test_reservoir_powers(student: Student) -> None:
    """It scales columns of any size, from small fractions to the reservoir data's eighth powers."""
    x = data.reservoir("train")[0]
    assert_right(student.normalize, oracle.poly_features(x, 8))
    assert_right(student.normalize, oracle.poly_features(x / 50, 3))


@points(0.5, supporting=True, examples=2, needs="contract")
@given(made_by(problems.varied_design, 4, 3))
def test_integers(student: Student, X: Array) -> None:
    """Integer input gives the same result, as floats."""
    assert_integers_give_floats(student.normalize, X)


@points(1, supporting=True, examples=2)
@given(MATRICES)
def test_copy_safety(student: Student, X: Array) -> None:
    """It leaves its arguments alone, returns a new array, and gives the same answer twice."""
    assert_copy_safe(student.normalize, X)
