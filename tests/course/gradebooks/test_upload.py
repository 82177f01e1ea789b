"""From a download to the file to upload. Each "submission" here is only the score that it is to get."""

import pytest

from grader.course.running.task import GradedWork
from grader.engine.plumbing.errors import UsageError
from grader.engine.result import QuestionResult, Result, status_of

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Notes,Quiz (76),Ex 5 (77),Current Score
,,,,,,,Manual Posting,
    Points Possible,,,,,,5.00,24.00,(read only)
"Test, Ada",1.0,2,ada,A,Keen,4.00,{},80
"Test, Bo",2,1,bo,A,,,{},
"Test, Cy",3,30,cy,A,,,{},
"""
CANVAS_HEAD = ["Student,ID,SIS User ID,SIS Login ID,Section,Ex 5 (77)", "    Points Possible,,,,,24.00"]
ADA, BO, CY = '"Test, Ada",1,2,ada,A,', '"Test, Bo",2,1,bo,A,', '"Test, Cy",3,30,cy,A,'
ENGLISH = (
    "Identifier,Full name,Status,{}Grade,Maximum grade,Grade can be changed,Last modified (grade),Feedback comments"
)
GERMAN = "ID,Vollständiger Name,Status,{}Bewertung,Bestwertung,Kann geändert werden,Geändert (Bewertung),Feedback"
in_two_languages = pytest.mark.parametrize(
    ("header", "word", "group", "no"),
    [(ENGLISH, "Participant ", "Group,", "No"), (GERMAN, "Teilnehmer/in", "Gruppe,", "Nein")],
    ids=["English", "German"],
)


def as_written(tasks):
    for task in tasks:
        text = b"".join(task.work.files.values()).decode()
        score = None if text == "review" else float(text or 0)
        question = QuestionResult("cost", "review" if score is None else status_of(score, 12), score, 12)
        yield task, GradedWork(Result(submission="", questions=[question], problem=task.work.problem))


@pytest.fixture
def fill(course):
    def fill(work, gradebook, encoding="utf-8", **options):
        course.write({f"work/{name}": str(score) for name, score in work.items()})
        (course.folder / "book.csv").write_bytes(gradebook.encode(encoding))
        return course.grade_here(executor=as_written, gradebook="book.csv", **options)

    return fill


@pytest.fixture
def fill_canvas(fill):
    return lambda work, cells=("", "", ""), **options: fill(work, CANVAS.format(*cells), assignment="77", **options)


@pytest.mark.parametrize("assignment", ["ex 5", "77", "Ex 5 (77)"])
@pytest.mark.parametrize("label", ["Points Possible", "Puntos posibles"])
def test_canvas_gets_one_column_and_the_decided_rows(course, fill, assignment, label):
    work = {"testada_1_90_a.py": 7, "testbo_2_91_a.py": 0, "zed_9_92_a.py": 1}
    gradebook = CANVAS.format("3", "", "5").replace("Points Possible", label)
    said = fill(work, gradebook, "utf-16", assignment=assignment)
    assert course.upload() == [CANVAS_HEAD[0], f"    {label},,,,,24.00", ADA + "14", BO + "0"]
    assert "no row in the gradebook: zed_9" in said and "no submission: Test, Cy (3)" in said
    assert "replaces: Test, Ada (1), from 3 to 14" in said and "Warning" not in said


@pytest.mark.parametrize(
    ("name", "score", "cell"),
    [
        *[("90_a.py", "review", cell) for cell in ("9", "")],
        *[(name, "", cell) for name in ("link.html", "text.html", "90_a.pdf") for cell in ("9", "")],
        *[("90_a.py", 7, cell) for cell in ("EX", "ex", "Excused", "Entschuldigt", "N/A")],
    ],
)
def test_what_we_did_not_decide_is_not_uploaded(course, fill_canvas, name, score, cell):
    said = fill_canvas({f"testada_1_{name}": score, "testbo_2_91_a.py": 12}, (cell, "-", ""))
    assert course.upload() == [*CANVAS_HEAD, BO + "24"]
    assert any(line.startswith("Not uploaded") and "Test, Ada (1)" in line for line in said.splitlines())


def test_an_override_decides(course, fill_canvas):
    course.write({"overrides.csv": "student,question,score,reason\n1,cost,0,No code\n"})
    fill_canvas({"testada_1_90_a.pdf": ""}, overrides="overrides.csv")
    assert course.upload() == [*CANVAS_HEAD, ADA + "0"]


def test_a_name_stays_text(course, fill):
    fill({"eve_5_90_a.py": 6}, "Student,ID,Section,Ex 5 (77)\n=Eve,5,A,\n")
    assert course.upload()[1] == "'=Eve,5,A,6"


@pytest.mark.parametrize("assignment", [None, "Current Score"])
def test_canvas_lists_the_assignments_to_choose_from(fill, assignment):
    with pytest.raises(UsageError, match=r"these:\n  Quiz \(76\)\n  Ex 5 \(77\)$"):
        fill({"ada.py": 1}, CANVAS, assignment=assignment)


@pytest.mark.parametrize("names", [("Ada Test", "Bo Test"), ("A.", "B.")])
def test_a_student_number_is_not_canvas_own_id(course, fill_canvas, names):
    people = zip((2, 1), names)
    metadata = "".join(f"submission_{n}:\n  :submitters:\n  - :name: {name}\n    :sid: '{n}'\n" for n, name in people)
    fill_canvas({"submission_metadata.yml": metadata, "submission_2/a.py": 12, "submission_1/a.py": 3})
    assert course.upload()[2:] == [ADA + "24", BO + "6"]


@pytest.mark.parametrize("column", ["id", "Student ID", "sid"])
@pytest.mark.parametrize("files", [("x.py", "y.py"), ("testada_1_90_a.py", "testbo_2_91_a.py")])
def test_a_rosters_numbers_swap_no_marks_or_names(course, fill_canvas, column, files):
    course.write({"roster.csv": f"{column},name,github\n2,Ada Test,x\n1,Bo Test,y\n"})
    fill_canvas(dict(zip(files, (12, 3))), roster="roster.csv")
    assert course.upload()[2:] == [ADA + "24", BO + "6"]
    assert {row["name"]: row["score"] for row in course.grades().values()} == {"Ada Test": "12", "Bo Test": "3"}


def test_a_number_that_is_two_peoples_is_nobodys(course, fill_canvas):
    assert "no row in the gradebook: 1" in fill_canvas({"1.py": 12, "30.py": 3})
    assert course.upload()[2:] == [CY + "6"]


def test_a_namesake_with_another_canvas_id_gets_no_mark(course, fill_canvas):
    fill_canvas({"testada_9_90_a.py": 12})
    assert course.upload() == CANVAS_HEAD


def test_an_anonymous_download_says_why_it_fills_nothing(course, fill_canvas):
    assert "Warning: An anonymous Canvas download can't" in fill_canvas({"anon_1_90_a.py": 1, "anon_aB3xZ_91_a.py": 1})
    assert course.upload() == CANVAS_HEAD


def test_a_canvas_group_needs_its_members_listed(course, fill_canvas):
    work = {"team1_1_90_a.py": 6, "testcy_3_91_a.py": 12}
    assert "give --roster the group set's CSV: team1_1" in fill_canvas(work)
    assert course.upload()[2:] == [ADA + "12", CY + "24"]
    groups = 'name,canvas_user_id,user_id,group_name\n"Test, Ada",1,2,Team 1\n"Test, Bo",2,1,Team 1\n"Test, Cy",3,30,\n'
    course.write({"groups.csv": groups})
    assert "Warning" not in fill_canvas(work, roster="groups.csv")
    assert course.upload()[2:] == [ADA + "12", BO + "12", CY + "24"]


def marks(course):
    return {line.split(",")[1]: line.split(",")[4] for line in course.upload()[1:]}


@in_two_languages
@pytest.mark.parametrize(
    "work",
    [
        {"R amp; D 1_8_assignsubmission_file/a.py": 6, "Default group_assignsubmission_file/a.py": 3},
        {"R amp; D 1_8_assignsubmission_file_a.py": 6, "Default group_assignsubmission_file_a.py": 3},
        {
            "R D 1-Ada Test_7_assignsubmission_file_/a.py": 6,
            "Default group-Bo Test_8_assignsubmission_file_/a.py": 3,
            "R D 1-Cy Test_9_assignsubmission_file_/a.py": 6,
        },
    ],
    ids=["folders", "flat", "a copy each"],
)
def test_each_member_of_a_moodle_team_gets_its_mark(course, fill, header, word, group, no, work):
    people = [(7, "Ada", "R & D_1"), (8, "Bo", "Default group"), (9, "Cy", "R & D_1"), (10, "Di", "Idle")]
    rows = [f"{word}{number},{name} Test,,{team},,12,,-," for number, name, team in people]
    fill(work, "\n".join([header.format(group), *rows]))
    assert marks(course) == {"Ada Test": "6", "Bo Test": "3", "Cy Test": "6"}


def test_teams_whose_names_look_alike_are_told_apart_or_left_out(course, fill):
    teams = {"Ada": "Team 1.1", "Bo": "Team 11", "Cy": "Reds", "Di": "reds"}
    rows = [f"Participant {at},{name},,{team},,12,,-," for at, (name, team) in enumerate(teams.items())]
    work = {f"{team}_{3 - at}_assignsubmission_file/a.py": at + 1 for at, team in enumerate(teams.values())}
    assert "no row in the gradebook: reds_0; reds_1" in fill(work, "\n".join([ENGLISH.format("Group,"), *rows]))
    assert marks(course) == {"Ada": "1", "Bo": "2"}


def test_an_override_may_name_a_team(course, fill):
    course.write({"overrides.csv": "student,question,score,reason\nreds_8,cost,9,Read\n"})
    rows = ["Participant 7,Ada Test,,Reds,,12,,-,", "Participant 8,Bo Test,,Reds,,12,,-,"]
    worksheet = "\n".join([ENGLISH.format("Group,"), *rows])
    fill({"Reds_8_assignsubmission_file/a.py": "review"}, worksheet, overrides="overrides.csv")
    assert marks(course) == {"Ada Test": "9", "Bo Test": "9"}


@pytest.mark.parametrize(
    "worksheet",
    [
        "Identifier,Full name,Grade\nParticipant 8,Bo Test,\n",
        "Identifier,Status,Group,Grade,Last modified (grade)\nParticipant 8,,Blues,,-\n",
    ],
)
def test_a_teams_id_is_never_a_participants(course, fill, worksheet):
    assert "no row in the gradebook: reds_8" in fill({"Reds_8_assignsubmission_file/a.py": 6}, worksheet)
    assert len(course.upload()) == 1


@pytest.mark.parametrize("name", ["Participant", "Bo OTest", "bt12 Bo OTest"])
def test_a_participant_is_found_however_the_folder_is_named(course, fill, name):
    fill({f"{name}_8_assignsubmission_file/a.py": 6}, "Identifier,Full name,Grade\nParticipant 8,Bo O'Test,\n")
    assert course.upload()[1] == "Participant 8,Bo O'Test,6"


@in_two_languages
def test_moodle_keeps_comments_and_warns_of_rows_that_it_will_skip(course, fill, header, word, group, no):
    earlier = "Autograder: Score: 1.5 of 12. Short of full marks: cost 1.5 of 12."
    rows = [
        f"{word}7;Ada Test;;;24,00;;-;+ Tidy. {earlier} See me. Score: 3 of 4 for style.",
        f"{word}8;Bo Test;;;24,00;{no};-;",
        f"{word}9;Cy Test;;;24,00;;-;Good.",
    ]
    worksheet = "\n".join([header.format("").replace(",", ";"), *rows])
    ada = "Ada Test_7_assignsubmission_file/a.py"
    work = {ada: 7.25, "Bo Test_8_assignsubmission_file/a.py": 1, "Cy Test_9_assignsubmission_file/a.py": 12}
    said = fill(work, worksheet)
    ours = earlier.replace("1.5", "7.25")
    assert course.upload()[1:] == [
        f"{word}7;Ada Test;;14,5;24,00;;-;'+ Tidy. {ours} See me. Score: 3 of 4 for style.",
        f"{word}9;Cy Test;;24;24,00;;-;Good. Autograder: Score: 12 of 12.",
    ]
    (locked,) = [line for line in said.splitlines() if line.startswith("Warning")]
    assert "locked" in locked and locked.endswith("Bo Test (8)")
    for _ in range(2):
        assert "Download the worksheet again and rerun: Ada Test (7)\n" in fill({ada: 9}, worksheet) + "\n"
    assert "stale" not in fill({ada: 9}, worksheet.replace(";-;", ";Monday;"))


@pytest.mark.parametrize(
    "titles", ["Last Name\tFirst Name\tUsername\tStudent ID", "Achternaam\tVoornaam\tGebruikersnaam\tStudent-id"]
)
def test_blackboard_is_filled(course, fill, titles):
    column = "Ex 5 [Total Pts: 24 Score] |77"
    gradebook = (
        f"{titles}\tTotal [Total Pts: up to 24 Score] |70\t{column}\tFeedback to Learner\n"
        "Test\tAda\t1001\t1002\t5\tNeeds Grading\t\nTest\tBo\t1002\t1001\t\t\t\nTest\tCy\tcy\t\t\tExempt\t\n"
    )
    attempts = {("1001", 1): 1, ("1001", 2): 12, ("1002", 1): 3, ("cy", 1): 3}
    work = {f"Ex 5_{user}_attempt_2026-11-0{day}-09-15-00_a.py": score for (user, day), score in attempts.items()}
    fill(work, gradebook, "utf-16")
    assert [line.split(",")[2] + line.split(",")[-1] for line in course.upload()[1:]] == ['"1001""24"', '"1002""6"']
    assert course.upload()[0].endswith(f'"{column}"') and "Total [" not in course.upload()[0]


def test_brightspace_is_filled_by_name_and_never_by_its_own_id(course, fill):
    item = "Ex 5 Points Grade <Numeric MaxPoints:24 Weight:10>"
    people = [(12, "ada", "Ada"), (11, "bo", "Bo"), (13, "cy1", "Cy"), (14, "cy2", "Cy"), (15, "di", "Di")]
    rows = [f"#{number},#{login},Test,{name},4,,#" for number, login, name in people]
    header = f"OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade,{item},End-of-Line Indicator"
    names = {11: "Ada Test", 12: "Bo Test", 14: "Cy Test", 9: "di Di Test"}
    work = {f"{user}-900 - {name} - Nov 2, 2026 915 AM/a.py": user - 2 for user, name in names.items()}
    said = fill(work, "\n".join([header, *rows]), assignment="Ex 5")
    expected = [f"OrgDefinedId,Username,{item},End-of-Line Indicator", "#12,#ada,18,#", "#11,#bo,20,#", "#15,#di,14,#"]
    assert course.upload() == expected and "id and username. Left out: cytest_14" in said

    course.write({"roster.csv": "id,username\n14,cy1\n"})
    fill(work, "\n".join([header, *rows]), assignment="Ex 5", roster="roster.csv")
    assert course.upload() == [*expected[:3], "#13,#cy1,24,#", expected[3]]


@pytest.mark.parametrize(
    ("gradebook", "cause"),
    [
        ("student,name,score,max_score\nada_1,Ada,3,20\n", "Canvas gradebook"),
        ("Last Name,Ex [Total Pts: 5 Score] |7\nTest,\n", "no Username column"),
        ("Username,Ex [Total Pts: 5 Percentage] |7\nada,\n", "shown as Percentage"),
        ("OrgDefinedId,Ex Points Grade\n#1,\n", "End-of-Line Indicator"),
        ("Username,Ex Points Grade,End-of-Line Indicator\n#a,,#\n#a,,#\n", "also on line 2"),
    ],
)
def test_a_gradebook_that_cannot_be_filled_is_refused(fill, gradebook, cause):
    with pytest.raises(UsageError, match=cause):
        fill({"ada.py": 1}, gradebook)


@pytest.mark.parametrize("option", ["assignment", "subfolder"])
@pytest.mark.parametrize(("file", "layout"), [("ada.py", "a plain folder"), ("submitted/ada/ex4/a.py", ".*, for ex4")])
def test_an_option_that_chooses_nothing_is_refused(course, option, file, layout):
    course.write({f"work/{file}": ""})
    with pytest.raises(UsageError, match=f"--{option}.*the source is {layout}"):
        course.grade_here(**{option: "ex5"})
