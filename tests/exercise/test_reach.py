"""The checks go well beyond the lesson, and leave none of its figures out."""

import numpy as np
import pytest

from grader.engine.checking.student import StudentFunction
from grader.engine.rubric import read_rubric
from grader.frontends.verify.extents import Extents
from grader.frontends.verify.lesson import faults_in_lesson
from tests.scratch import QUESTIONS, ROOT, SOLUTION, Scratch

FACTOR = 3
# Labels, fractions and accuracies stay between 0 and 1, and a seed has no size.
NO_MAGNITUDE = {"seed", "train_sizes", "val_scores"}
LABELS = {("learning_curve_scores", "y"), ("validation_curve_scores", "y")}


class Calls:
    def __init__(self):
        self.extents, self.direct = Extents(), {name: [] for name in QUESTIONS}

    def see(self, name, arguments, is_direct=True):
        self.extents.include(name, arguments)
        if is_direct:
            self.direct[name].append(arguments)


@pytest.fixture(scope="module")
def lesson():
    calls = Calls()
    assert faults_in_lesson(read_rubric(), SOLUTION, calls.see) == []
    return calls


@pytest.fixture(scope="module")
def checks(tmp_path_factory):
    calls, real = Calls(), StudentFunction.ask

    def call(function, arguments, run=0):
        bound = function.question.signature.bind(**arguments)
        bound.apply_defaults()
        calls.see(function.question.name, bound.arguments)
        return real(function, arguments, run)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(StudentFunction, "ask", call)
        assert Scratch(tmp_path_factory.mktemp("reach")).grade(ROOT / "reference/solution.py", only="").score == 100
    return calls


def test_every_size_and_magnitude_goes_far_above_and_below_the_lessons(lesson, checks):
    short = []
    for key, used in lesson.extents.items():
        tried = checks.extents[key]
        reached = {f"axis {at}": most >= FACTOR * size for at, (size, most) in enumerate(zip(used.shape, tried.shape))}
        reached["few"] = not used.shape or tried.fewest <= max(used.fewest / FACTOR, 3)
        if key[1] not in NO_MAGNITUDE and key not in LABELS and used.largest:
            reached["large"] = tried.largest >= FACTOR * used.largest
            reached["small"] = tried.smallest <= max(used.smallest / FACTOR, 1 if used.is_count else 0)
        short += [(*key, what, used, tried) for what, is_reached in reached.items() if not is_reached]
    assert {name for name, _ in lesson.extents} == set(QUESTIONS)
    assert not short, "\n".join(map(str, short))


def one_at_a_time(arguments):
    """The checks may ask for a long list of settings in parts."""
    for name in ("degrees", "train_sizes", "Cs"):
        if name in arguments:
            return [{**arguments, name: each} for each in arguments[name]]
    return [arguments]


def same(one, other):
    if isinstance(one, str) or one is None or other is None:
        return one is other or (isinstance(other, str) and one == other)
    if isinstance(one, list) and isinstance(one[0], tuple):
        return len(one) == len(other) and all(map(same, one, other))
    return np.shape(one) == np.shape(other) and np.allclose(one, other, rtol=1e-6, atol=1e-9)


# The random curve's figures have no bound. The other two are given what earlier functions returned, and their
# checks use the same figures as printed.
@pytest.mark.parametrize("name", sorted(set(QUESTIONS) - {"random_learning_curve_errors", "diagnose", "best_setting"}))
def test_every_call_that_the_lesson_makes_is_checked(lesson, checks, name):
    asked = [each for arguments in checks.direct[name] for each in one_at_a_time(arguments)]
    for made in (each for arguments in lesson.direct[name] for each in one_at_a_time(arguments)):
        is_unstable = (name == "holdout_error" and made["lam"] < 0.1) or made.get("degrees", 0) > 5
        assert is_unstable or any(all(same(value, other[key]) for key, value in made.items()) for other in asked), made
