import csv
import subprocess
import sys
from pathlib import Path

from tests.submissions.faults import RIGHT

TEMPLATE = (Path(__file__).parents[2] / "student_template" / "exercise.py").read_text(encoding="utf-8")
CORRECT = "import numpy as np\n" + "".join(list(RIGHT.values())[:12])
NO_HALF = CORRECT.replace("(2 * m)", "m")
MARKUP = "<img src=x onerror=alert(1)>"
ODD_NAME = "=1+1 #a%41&b'李"


def test_the_index_leads_the_instructor_to_each_report(tmp_path, show):
    work = {
        ODD_NAME: NO_HALF + f"raise ValueError('{MARKUP}')\n",
        "ada": NO_HALF,
        "bo": "# All my own work\n" + NO_HALF,
        "cy": CORRECT,
        "di": CORRECT + "def cost(theta, X, y, lam):\n    import a_package_we_lack\n",
        "ed": TEMPLATE,
        "flo": TEMPLATE,
    }
    (tmp_path / "work").mkdir()
    for student, code in work.items():
        (tmp_path / "work" / f"{student}.py").write_text(code, encoding="utf-8")
    (tmp_path / "roster.csv").write_text(f"student,name\ncy,{MARKUP}\n")
    options = ["--out", "out", "--only", "cost", "--roster", "roster.csv", "--jobs", "1"]
    subprocess.run([sys.executable, "-m", "grader", "class", "work", *options], cwd=tmp_path, check=True)

    tab = show(tmp_path / "out" / "index.html")
    assert tab.locator("#review a").all_inner_texts() == ["di"]
    assert "a_package_we_lack" in tab.inner_text("#review")
    assert [item.strip() for item in tab.locator("#identical li").all_inner_texts()] == ["ada, bo"]
    assert "missing-half in cost 3 students" in tab.inner_text("#mistakes")
    assert tab.locator("#questions td.number:nth-child(3)").all_inner_texts() == ["17%"]
    counts = [int(count) for count in tab.locator("#scores td.number").all_inner_texts()]
    assert (counts[0], counts[-1], sum(counts)) == (1, 2, 6)
    assert MARKUP in tab.inner_text("#students") and tab.locator("img").count() == 0

    tab.locator("#mistakes").get_by_role("link", name=ODD_NAME).click()
    tab.wait_for_selector("#cost")
    assert f"ValueError: {MARKUP}" in tab.inner_text("body") and tab.locator("img").count() == 0
    with (tmp_path / "out" / "grades.csv").open(encoding="utf-8") as file:
        assert next(csv.DictReader(file))["student"] == f"'{ODD_NAME}"
