"""One small file for each kind of program. Its first line gives the right verdicts."""

import ast
import re

import pytest

from benchmarks.freeform import CORPUS
from benchmarks.published import outcome
from grader.engine import grading
from grader.engine.job import job_from
from grader.engine.loading.exercise import load_exercise
from grader.report import text
from tests.scratch import ROOT

KINDS = CORPUS / "kinds"
IN_PLACE = ("scaler_returns_only_statistics.py", "scales_a_matrix_in_place.py")


@pytest.mark.parametrize("name", sorted(path.name for path in KINDS.glob("*.py")))
def test_each_kind_gets_the_verdicts_on_its_first_line(name):
    expected = dict(re.findall(r"(\w+)=(\w+)", (KINDS / name).read_text().partition("\n")[0]))
    result = grading.grade(KINDS / name, job_from(None, None, ",".join(expected), figures=False))
    found = {question.id: outcome(question, expected[question.id]) for question in result.questions}
    in_place = {"normalize": "in place"} if name in IN_PLACE else {}
    assert found == dict.fromkeys(expected, "agrees") | in_place, text.render(result)


@pytest.mark.parametrize(("name", "function"), [("methods.py", "Ridge.loss"), ("inside_main.py", "main.J")])
def test_a_mapping_file_can_name_a_method_or_a_closure(scratch, name, function):
    job = job_from(None, None, "cost", mapping=scratch.write("mapping.toml", f'cost = "{function}"'))
    (question,) = grading.grade(KINDS / name, job).questions
    assert (question.status, question.notes[0].startswith(f"Matched {function}(")) == ("passed", True)


def test_the_report_says_where_a_missing_answer_was_looked_for():
    result = grading.grade(KINDS / "stopped_halfway.py", job_from(None, None, "normalize"))
    notes = " ".join(result.questions[0].notes)
    assert all(part in notes for part in ["a mean of 0", "It was looked for in every function", "If it is there"])


def test_a_step_of_descent_is_an_attempt_at_training(scratch):
    code = "DATA = 'ex5data1.mat'\ndef nudge(w, miss):\n    w[0] = w[0] - (alpha / 12) * miss\n    return w\n"
    (question,) = grading.grade(scratch.write("ex5.py", code), job_from(None, None, "train")).questions
    assert question.status == "review"


def test_a_verdict_from_the_run_names_the_author_s_lines():
    (question,) = grading.grade(KINDS / "curve_starts_late.py", job_from(None, None, "learning_curve_errors")).questions
    assert (question.mistakes, question.location) == (["sizes-shifted"], "curve_starts_late.py:21")
    assert "are those for degree 1 at lambda 0" in text.feedback(question)


@pytest.mark.parametrize(
    "code",
    [
        "def polyFeatures(file):\n    return open(file)\n",
        "def polyFeatures(x, p):\n    return np.tanh(np.outer(x, range(p)))\ndef other(a):\n    return a\nother(1)\n",
    ],
)
def test_a_name_alone_leads_to_review_at_that_function(scratch, code):
    path = scratch.write("ex5.py", f"import numpy as np\nDATA = 'ex5data1.mat'\n{code}")
    (question,) = grading.grade(path, job_from(None, None, "poly_features")).questions
    assert (question.status, question.location) == ("review", "ex5.py:3")


def test_the_matcher_names_nothing_of_the_exercise():
    words = {*load_exercise().questions, "theta", "lam", "lambdas", "grader.exercise"}
    for path in (ROOT / "grader/matching").glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        assert not words & {node.value for node in nodes if isinstance(node, ast.Constant)}, path
