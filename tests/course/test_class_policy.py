"""The real engine, but in this process: starting a pool for each run would take most of the time."""

import itertools
import json

import pytest

from grader.course.replay import replay
from grader.course.task import perform
from grader.errors import UsageError

OVERRIDES = "student,question,score,reason\n"
NEEDS_A_PACKAGE = "\ndef cost(theta, X, y, lam):\n    import a_package_we_lack\n"


def scores(course):
    return [(row["score"], row["status"]) for row in course.grades().values()]


def test_an_override_settles_a_review_and_outlives_its_flag(course):
    course.write({"work/ada.py": course.right + NEEDS_A_PACKAGE, "roster.csv": "name\nada\nbo\n"})
    assert "To review: ada" in course.grade_here(roster="roster.csv")
    assert scores(course) == [("", "review"), ("0", "not submitted")]

    course.write({"overrides.csv": OVERRIDES + "ada,cost,9,Read by the instructor\nbo,cost,5,Shown in person\n"})
    assert "Graded now: 0." in course.grade_here(roster="roster.csv", overrides="overrides.csv")
    assert scores(course) == [("9", "graded"), ("5", "graded")]

    assert "The earlier override of cost for bo is not applied" in course.grade_here(seed=1)
    assert scores(course) == [("9", "graded")]
    assert "Read by the instructor" in (course.out / "students" / "ada.html").read_text(encoding="utf-8")

    course.write({"overrides.csv": OVERRIDES})
    assert "override of cost for ada is dropped" in course.grade_here(overrides="overrides.csv", seed=1)
    assert scores(course) == [("", "review")]


def test_a_new_seed_regrades_and_a_weak_one_is_warned_of(course, capsys):
    course.write({"work/ada.py": ""})
    course.grade_here()
    assert "Warning" not in capsys.readouterr().err
    for seed, warning in ((20261225, "small enough to guess"), (0, "The seed is the default")):
        assert "Graded now: 1." in course.grade_here(seed=seed)
        said = capsys.readouterr().err
        assert "Changed since the last run: seed." in said and warning in said


def test_a_mapping_or_a_damaged_record_regrades_one_student(course):
    course.write({f"work/{name}.py": "" for name in ("ada", "bo", "cy", "di")})
    course.grade_here()
    before = course.records()
    course.write({"maps/bo.toml": "# settled\n", "out/private/records/cy.json": '{"format": 1, "bas'})
    (course.folder / "work" / "di.py").unlink()
    assert "Graded now: 2." in course.grade_here(mappings="maps")
    assert {student for student, when in course.records().items() if when == before[student]} == {"ada", "di"}
    assert {path.stem for path in (course.out / "students").iterdir()} == {"ada", "bo", "cy"}


def test_a_replay_says_what_differs_and_what_it_cannot_open(course):
    course.write({"work/ada.py": ""})
    course.grade_here()
    path = course.out / "private" / "records" / "ada.json"
    record = json.loads(path.read_bytes())
    record["outcome"]["result"]["questions"][0]["score"] = 0.5
    record["outcome"]["result"]["fingerprints"]["grader"] = "older"
    path.write_text(json.dumps(record))
    replayed = replay(course.out, "ada")
    assert replayed.differences == ["cost: officially 0.5/12 (missing), now 0/12 (missing)"]
    assert replayed.changes == ["grader"]

    path.write_text(json.dumps({"format": 2}))
    for student, cause in (("ada", "Upgrade the grader"), ("adda", "Did you mean `ada`")):
        with pytest.raises(UsageError, match=cause):
            replay(course.out, student)


def test_a_record_in_format_1_still_replays(course):
    record = {
        "format": 1,
        "basis": {},
        "only": [],
        "python": "",
        "hidden": [],
        "mapping": "",
        "require_confinement": False,
        "rubric": {"format": 1, "seed": 5, "points": {"cost": 12}},
        "work": {"student": "ada", "files": {"ada.py": "JVBERg=="}, "problem": ""},
        "outcome": {
            "code_digest": "",
            "result": {
                "submission": "ada",
                "questions": [{"id": "cost", "status": "missing", "score": 0, "max_score": 12}],
            },
        },
    }
    course.write({"out/private/records/ada.json": json.dumps(record)})
    replayed = replay(course.out, "ada")
    assert "is a PDF" in replayed.result.problem and not replayed.differences


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"out": "work"}, "the run would write over it"),
        ({"out": "mine"}, "is not from `grader class`"),
        ({"mappings": "maps"}, "Did you mean `ada`"),
        ({"overrides": "typo.csv"}, "typo.csv, line 2: 'zed' is nobody"),
        ({"roster": "absent.csv"}, "absent.csv does not exist"),
    ],
)
def test_a_wrong_input_is_refused_before_any_grading(course, given, cause):
    course.write({"work/ada.py": course.right, "mine/grades.csv": "mine", "maps/adda.toml": ""})
    course.write({"typo.csv": OVERRIDES + "zed,cost,1,Why not\n"})
    with pytest.raises(UsageError, match=cause):
        course.grade_here(**given)
    assert not course.records() and (course.folder / "mine" / "grades.csv").read_text() == "mine"


def test_the_last_grades_stay_until_a_result_changes(course):
    def stopping_after(count):
        def executor(tasks):
            yield from ((task, perform(task)) for task in itertools.islice(tasks, count))
            raise KeyboardInterrupt

        return executor

    course.write({"work/ada.py": "", "work/bo.py": ""})
    course.grade_here()
    for count in (0, 1):
        with pytest.raises(KeyboardInterrupt):
            course.grade_here(seed=1, executor=stopping_after(count))
        assert (course.out / "grades.csv").exists() == (count == 0)
