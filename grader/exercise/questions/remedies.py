from grader.authoring import Student, assert_copy_safe, assert_right, points, question, require, tr

LESSON = r"""
A model with high variance has more freedom than its data can pin down: add data or take freedom away. A model with
high bias needs more freedom, and more examples will not help it. Return the table's remedies as a set of strings.
A good fit gets an empty set, which is `set()`, since `{}` is a dictionary.

<!-- answer -->

```python
@demo
def show_diagnoses():
    for lam, expected in [(0, "high variance"), (1, "good fit"), (100, "high bias")]:
        curves = learning_curve_errors(*degree8_data("train"), *degree8_data("validation"), lam)
        training, validation = map(as_flat, curves)
        diagnosis = diagnose(training[-1], validation[-1], 7)
        cures = sorted(remedies(expected))
        print(f"Lambda {lam}: {diagnosis} (expect {expected}); remedies: {cures}")
```
"""


@question(points=3, lesson=LESSON, returns="set", copy_safety=False)
def remedies(diagnosis: str) -> set[str]:
    """Return the set of remedies for one of the three diagnoses, spelt as in the table."""
    treats = dict.fromkeys(["more examples", "fewer features", "larger lambda"], "high variance")
    treats |= dict.fromkeys(["more features", "smaller lambda"], "high bias")
    return {remedy for remedy in treats if treats[remedy] == diagnosis}


def assert_treats(student: Student, diagnosis: str, opposite: str) -> None:
    """What is expected stays unsaid, since here it is the whole solution."""
    right, listed = remedies(diagnosis), student.remedies(diagnosis)
    extra = sorted(listed - right, key=str)
    misspelt = [each for each in extra if each not in remedies(opposite)]
    require(not misspelt, tr("{extra} is not spelt as any remedy in the table is.", extra=misspelt))
    fault = tr("{extra} would not help here. Under which `if` or `elif` does that come into your answer?", extra=extra)
    require(not extra, fault)
    require(listed == right, tr("Your answer lacks {count} of those that the table lists.", count=len(right - listed)))
    require(student.remedies(opposite) != listed, tr('That is also your answer for "{other}".', other=diagnosis))


@points(1.25)
def test_high_variance(student: Student) -> None:
    """It should list what helps against high variance."""
    assert_treats(student, "high variance", "high bias")


@points(1.25)
def test_high_bias(student: Student) -> None:
    """It should list what helps against high bias."""
    assert_treats(student, "high bias", "high variance")


@points(0.5, supporting=True)
def test_good_fit(student: Student) -> None:
    """A good fit should get no remedy, and each answer should be the same when asked again."""
    assert_right(student.remedies, "good fit")
    for diagnosis in ("high variance", "high bias", "good fit"):
        assert_copy_safe(student.remedies, diagnosis)
