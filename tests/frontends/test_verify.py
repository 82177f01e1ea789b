"""`grader verify`, on a small exercise whose checks have a known hole."""

import ast
import re

import pytest

from grader.frontends.verify.mutants import slips
from tests.scratch import ROOT, SOLUTION

QUESTION = '''
import numpy as np
from grader.authoring import assert_right, points, question

LESSON = """
<!-- answer -->
```python
@demo
def show():
    print(scale([1.0, 2.0], 2.5))
```
"""

@question(points=2, returns="vector", lesson=LESSON)
def scale(x, factor):
    return np.array(x) * factor + 1

@points(1)
def test_small(student):
    assert_right(student.scale, [0.1234567, 0.7654321, 9, 0], 0.11111)
'''
MODEL = "def scale(x, factor):\n    return [each * factor + 1 for each in x]\n"


@pytest.fixture
def verify(scratch):
    def run(*options, question=QUESTION, model=MODEL):
        scratch.write("own/questions/scale.py", question)
        if model:
            scratch.write("own/solution.py", model)
        return scratch.run(
            "grader", "verify", scratch.write("rubric.toml", 'exercise = "own"'), "--jobs", "1", *options
        )

    return run


def test_it_lists_the_mutants_that_keep_full_marks_with_their_diffs(verify):
    run = verify()
    assert run.returncode == 0, run.stdout
    assert all(said in run.stdout for said in ("solution.py: 2/2", "script: 0/2", "notebook: 0/2"))
    assert "+    factor = _every_number(factor, lambda np, v: np.clip(v, -3, 3))" in run.stdout
    assert "- 1" not in run.stdout and "x[:2]" not in run.stdout


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"model": MODEL.replace("+ 1", "+ 2")}, "solution.py: 0/2"),
        ({"question": QUESTION.replace("points=2", "points=2, probes=lambda rng: [[1]]")}, "a list of its arguments"),
        ({"question": QUESTION.replace("print(scale", "print(scael")}, "show raised NameError"),
        (
            {
                "question": QUESTION.replace(
                    "@demo", "def scale(x, factor): return np.array(x) * factor + 1\nimport numpy as np\n@demo"
                )
            },
            "script: 2/2",
        ),
    ],
)
def test_an_exercise_that_is_not_ready_fails(verify, change, said):
    run = verify(**change)
    assert (run.returncode, said in run.stdout, "not ready" in run.stdout) == (1, True, True), run.stdout


def test_it_asks_for_a_model_answer(verify):
    run = verify(model="")
    assert (run.returncode, "--solution" in run.stdout) == (2, True)


def test_each_slip_is_valid_python_that_differs():
    original = ast.dump(ast.parse(SOLUTION))
    changed = [ast.dump(ast.parse(mutant.source)) for mutant in slips(SOLUTION)]
    assert len(changed) > 150 and original not in changed


def test_the_manuals_exercise_is_ready_as_printed(scratch):
    page = (ROOT / "docs/authoring.md").read_text(encoding="utf-8")
    variance, mean, lesson = (block[2] for block in re.finditer(r"(?ms)^(`{3,})(?:python|markdown)\n(.*?)^\1$", page))
    for name, text in {"questions/variance.py": variance, "questions/mean.py": mean, "lesson.md": lesson}.items():
        scratch.write(name, text)
    scratch.write(
        "solution.py", "def mean(x): return sum(x) / len(x)\ndef variance(x): return mean((x - mean(x)) ** 2)"
    )
    run = scratch.run("grader", "verify", scratch.write("rubric.toml", 'exercise = "."'), "--no-mutants", "--jobs", "1")
    assert (run.returncode, "solution.py: 10/10" in run.stdout) == (0, True), run.stdout
