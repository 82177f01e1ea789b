import json
import os
import shutil

import pytest

from benchmarks import synthetic_class

OVERRIDES = "student,question,score,reason\n"
NEEDS_A_PACKAGE = "\ndef cost(theta, X, y, lam):\n    import a_package_we_lack\n"


def regraded(before, after):
    return {student for student in after if before.get(student) != after[student]}


def test_a_canvas_zip_becomes_a_filled_gradebook(course):
    made = synthetic_class.write_class(course.folder, 20, ["cost", "gradient"])
    files = ("--gradebook", made.gradebook, "--rubric", made.rubric)
    said = course.command("class", made.download, "--out", course.out, "--jobs", 2, *files)
    assert synthetic_class.surprises(made, course.out) == []
    assert "Gradebook rows with no submission: Synthetic, Student 21 (1021)" in said
    assert "20/20 done" in said and "Warning" not in said
    assert [row["id"] for row in course.grades().values() if row["late"] == "yes"] == ["1013"]

    shared = [path for path in course.out.rglob("*.*") if "private" not in path.relative_to(course.out).parts]
    assert len(shared) == 2 * 20 + 3
    summary = (course.folder / "summary.md").read_text(encoding="utf-8")
    for text in (said, summary, *(path.read_text(encoding="utf-8") for path in shared)):
        assert str(synthetic_class.SEED) not in text
    assert "20 students: 19 graded, 1 not gradable." in summary and "| cost | " in summary
    assert "synthetic" not in summary.lower()


def test_only_what_changed_is_regraded(course):
    course.write({f"work/{name}.py": course.right for name in ("ada", "bo", "cy")})
    course.grade("--jobs", 1)
    first, grades = course.records(), course.grades()
    assert "Graded now: 0." in course.grade()
    assert (course.records(), course.grades()) == (first, grades)

    course.write({"work/bo.py": course.faulty("cost-over-m"), "out/private/records/cy.json": '{"format": 1, "bas'})
    course.grade("--jobs", 1)
    second = course.records()
    assert regraded(first, second) == {"bo", "cy"}
    assert course.grades()["bo"]["mistakes"] == "missing-half"

    (course.folder / "work" / "cy.py").unlink()
    said = course.grade("--jobs", 1, seed=7)
    assert regraded(second, course.records()) == {"ada", "bo"}
    assert "Changed since the last run: seed." in said and "small enough to guess" in said
    assert {path.stem for path in (course.out / "students").iterdir()} == {"ada", "bo"}


def test_an_override_settles_a_review_and_outlives_its_flag(course):
    course.write({"work/ada.py": course.right + NEEDS_A_PACKAGE, "roster.csv": "name\nada\nbo\n"})
    assert "To review: ada" in course.grade("--roster", "roster.csv", "--jobs", 1)
    assert [(row["score"], row["status"]) for row in course.grades().values()] == [
        ("", "review"),
        ("0", "not submitted"),
    ]

    course.write({"overrides.csv": OVERRIDES + "ada,cost,9,Read by the instructor\nbo,cost,5,Shown in person\n"})
    assert "Graded now: 0." in course.grade("--roster", "roster.csv", "--overrides", "overrides.csv")
    assert [row["score"] for row in course.grades().values()] == ["21", "5"]

    said = course.grade(seed=0)
    assert course.grades()["ada"]["score"] == "21"
    assert "Read by the instructor" in (course.out / "students" / "ada.html").read_text(encoding="utf-8")
    assert "The earlier override of cost for bo is not applied" in said and "The seed is the default" in said

    course.write({"overrides.csv": OVERRIDES})
    assert "override of cost for ada is dropped" in course.grade("--overrides", "overrides.csv", seed=0)
    assert course.grades()["ada"]["status"] == "review"


def test_an_appeal_is_replayed_from_the_out_folder_alone(course):
    course.write({"work/ada.py": course.faulty("cost-whole-theta"), "o.csv": OVERRIDES + "ada,gradient,3,Copied\n"})
    course.grade("--overrides", "o.csv")
    shutil.rmtree(course.folder / "work")
    moved = course.out.rename(course.folder / "moved")
    said = course.command("replay", moved, "ada", "--html", "appeal.html")
    assert "agrees with the official result" in said and "intercept-penalized" in said and course.seed not in said
    assert (course.folder / "appeal.html").read_bytes() == (moved / "students" / "ada.html").read_bytes()

    path = moved / "private" / "records" / "ada.json"
    record = json.loads(path.read_bytes())
    record["outcome"]["result"]["questions"][0]["score"] = 0.5
    record["outcome"]["result"]["fingerprints"]["grader"] = "older"
    path.write_text(json.dumps(record))
    said = course.command("replay", moved, "ada", status=1)
    assert "cost: officially 0.5/12" in said and "Changed since the official run: grader" in said

    path.write_text(json.dumps({"format": 2}))
    assert "Upgrade the grader" in course.command("replay", moved, "ada", status=2)
    assert "Did you mean `ada`?" in course.command("replay", moved, "adda", status=2)


def test_a_mapping_is_one_students(course):
    course.write({"work/ada.py": course.right, "work/bo.py": course.right, "maps/bo.toml": "# settled\n"})
    course.grade("--mappings", "maps", "--jobs", 1)
    before = course.records()
    course.write({"maps/bo.toml": "# settled again\n"})
    course.grade("--mappings", "maps")
    assert regraded(before, course.records()) == {"bo"}


def test_student_code_cannot_read_the_class_even_on_pythons_path(course):
    secrets = ["work/bo.py", "out/private/lock", "roster.csv"]
    snoop = "".join(f"open({str(course.folder / name)!r})\n" for name in secrets)
    course.write({"work/ada.py": course.right + snoop, "work/bo.py": "", "roster.csv": "name\nada\n"})
    course.environment["PYTHONPATH"] = os.pathsep.join(str(course.folder / name) for name in (".", "work", "out"))
    course.grade("--roster", "roster.csv", "--jobs", 1)
    result = json.loads((course.out / "students" / "ada.json").read_bytes())
    if "reads" not in result["protections"]:
        pytest.skip("this kernel has no Landlock")
    assert sum("PermissionError" in note for note in result["notes"]) == len(secrets)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "out", "--gradebook", "mine/grades.csv", "--only", "cost"], "would upload part of a score"),
        (["--out", "work"], "the run would write over it"),
        (["--out", "mine"], "is not from `grader class`"),
        (["--out", "out", "--mappings", "maps"], "Did you mean `ada`?"),
        (["--out", "out", "--overrides", "typo.csv"], "typo.csv, line 2: 'zed' is nobody"),
    ],
)
def test_a_wrong_call_is_refused_before_any_grading(course, options, cause):
    course.write({"work/ada.py": course.right, "mine/grades.csv": "mine", "maps/adda.toml": ""})
    course.write({"typo.csv": OVERRIDES + "zed,cost,1,Why not\n"})
    assert cause in course.command("class", "work", *options, status=2)
    assert not course.records() and (course.folder / "mine" / "grades.csv").read_text() == "mine"
