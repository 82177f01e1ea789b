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
    (tmp_path / "work" / "gus.pdf").write_bytes(b"%PDF")
    (tmp_path / "book.csv").write_text(f"Student,ID,Section,Ex 5 (77)\nada,1,A,3\ndi,2,A,9\n{MARKUP} 2,3,A,\n")
    (tmp_path / "rubric.toml").write_text('questions = ["cost"]')
    options = ["--out", "out", "--rubric", "rubric.toml", "--roster", "roster.csv", "--gradebook", "book.csv"]
    subprocess.run([sys.executable, "-m", "grader", "class", "work", *options], cwd=tmp_path, check=True)

    tab = show(tmp_path / "out" / "index.html")
    assert tab.locator("#review a").all_inner_texts() == ["di", "gus"]
    assert "only gus.pdf" in tab.inner_text("#review") and "di (2), left at 9" in tab.inner_text("#gradebook")
    assert "Found 8 students in a plain folder." in tab.inner_text("body")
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
