"""What users made with an earlier release still works. tests/course/test_format1.py has its class folder."""

import json
import shutil

from grader.engine import grading
from grader.engine.job import job_from
from tests.scratch import COST, IMPORT, ROOT, notebook

RELEASED = ROOT / "tests/released"


def test_a_students_folder(scratch):
    work = shutil.copytree(RELEASED / "student_folder", scratch.folder / "work")
    with open(work / "exercise.py", "a", encoding="utf-8") as file:
        file.write(COST)
    said = scratch.run("pytest", inside="work").stdout
    assert "Score: 12/100\n" in said and "review" not in said


def test_a_kit(scratch):
    work = shutil.copytree(RELEASED / "kit", scratch.folder / "work")
    cells = json.loads((work / "exercise.ipynb").read_bytes())["cells"]
    scratch.write("work/exercise.ipynb", notebook(*cells, COST))
    assert "Score: 15/18\n" in scratch.run("pytest", inside="work").stdout


def test_a_rubric_with_extra_checks(scratch):
    added = "def r_squared(y, predictions):\n    return 1 - np.mean((y - predictions) ** 2) / np.var(y)\n"
    job = job_from(RELEASED / "extra_checks/rubric.toml", 1)
    result = grading.grade(scratch.write("exercise.py", IMPORT + COST + added), job)
    assert [(each.id, each.score) for each in result.questions] == [("cost", 12), ("r_squared", 8)]
