"""`grader.check` in a real kernel. One notebook is run, and each test reads some of its cells."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.engine.test_stand_ins import HOLDOUT, TRAIN
from tests.scratch import COST, COST_WITHOUT_HALF, DIAGNOSE, IMPORT, diagnose_that

STATE = """\
import os, random, sys, warnings
import matplotlib.pyplot as plt
def state():
    names = {name: id(value) for name, value in globals().items() if name[0] != "_" and name != "before"}
    generators = random.getstate(), str(np.random.get_state())
    process = os.getcwd(), os.listdir(), dict(os.environ), list(sys.path), sys.stdout, sys.breakpointhook, input
    return names, generators, process, getattr(sys, "last_value", None), np.geterr(), plt.get_fignums()
"""
CELLS = {
    "start": IMPORT + "import grader",
    "unwritten": "grader.check('cost')",
    "wrong": COST_WITHOUT_HALF + TRAIN + HOLDOUT + "grader.check('cost')",
    "raising": diagnose_that("print('so far')", "1 / 0"),
    "raised": "grader.check('diagnose')",
    "plotting": STATE + diagnose_that("plt.figure()", "random.random()"),
    "state": "before = state()\ngrader.check('holdout_error', 'diagnose', 'cost')\n"
    "print([new for old, new in zip(before, state()) if old != new])",
    "mended": COST + "grader.check('cost')",
    "by function": DIAGNOSE + "grader.check(diagnose)",
    "misspelt": "grader.check('cots')",
    "overwritten": "cost = 3.0\ngrader.check('cost')",
    "during grading": "os.environ['BIASVAR_GRADING'] = '1'\ngrader.check()",
}


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    document = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in CELLS.values()])
    folder = {"metadata": {"path": str(tmp_path_factory.mktemp("kernel"))}}
    NotebookClient(document, timeout=600, resources=folder).execute()
    return dict(zip(CELLS, document.cells))


@pytest.fixture
def shown(cells):
    return {name: "".join(output.get("text", "<figure>") for output in cell.outputs) for name, cell in cells.items()}


def test_it_follows_the_code_as_it_stands(shown):
    assert shown["unwritten"] == "cost  to do\n"
    assert "/12  In [3], line 1" in shown["wrong"] and "twice what they should" in shown["wrong"]
    assert shown["mended"] == "cost  12/12  In [8], line 1\n  ✓ Every check passes.\n"


def test_an_exception_shows_its_cell_and_what_was_printed(shown):
    assert "at In [4], line 3, in diagnose" in shown["raised"]
    assert "| so far" in shown["raised"]


def test_a_stand_in_serves_what_is_built_on_a_mistake(shown):
    assert "holdout_error  4/4  In [3], line 8  judged with a correct cost in place of yours" in shown["state"]


def test_the_kernel_is_left_as_it_was(shown):
    assert shown["state"].endswith("\n[]\n")


def test_a_question_may_be_given_as_its_function(shown):
    assert shown["by function"].startswith("diagnose  3/3")


def test_slips_are_explained(shown):
    assert "Did you mean `cost`?" in shown["misspelt"]
    assert "cost is no longer a function" in shown["overwritten"]


def test_it_does_nothing_during_grading(shown, scratch):
    assert shown["during grading"] == ""
    result = scratch.grade(["import grader", DIAGNOSE, "grader.check('diagnose')", "grader.check()"], "diagnose")
    assert (result.score, result.notes) == (3, [])
