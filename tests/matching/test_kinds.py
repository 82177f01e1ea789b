"""One small file for each kind of program. Its first line gives the right verdicts."""

import re

import pytest

from benchmarks.freeform import CORPUS
from benchmarks.published import outcome
from grader.engine import grading
from grader.engine.job import job_from
from grader.report import text

KINDS = CORPUS / "kinds"


@pytest.mark.parametrize("name", sorted(path.name for path in KINDS.glob("*.py")))
def test_each_kind_gets_the_verdicts_on_its_first_line(name):
    expected = dict(re.findall(r"(\w+)=(\w+)", (KINDS / name).read_text().partition("\n")[0]))
    result = grading.grade(KINDS / name, job_from(None, None, ",".join(expected), figures=False))
    found = {question.id: outcome(question, expected[question.id]) for question in result.questions}
    assert found == dict.fromkeys(expected, "agrees"), text.render(result)


@pytest.mark.parametrize(("name", "function"), [("methods.py", "Ridge.loss"), ("inside_main.py", "main.J")])
def test_a_mapping_file_can_name_a_method_or_a_closure(scratch, name, function):
    job = job_from(None, None, "cost", mapping=scratch.write("mapping.toml", f'cost = "{function}"'))
    (question,) = grading.grade(KINDS / name, job).questions
    assert (question.status, question.notes[0].startswith(f"Matched {function}(")) == ("passed", True)


def test_the_report_says_where_a_missing_answer_was_looked_for():
    result = grading.grade(KINDS / "stopped_halfway.py", job_from(None, None, "normalize"))
    assert "It was looked for in every function" in text.render(result)
