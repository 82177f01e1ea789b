import pytest

from grader.course import roster as rosters
from grader.course.entry import Entry
from grader.course.grades import Grade, write_grades
from grader.course.overrides import Override, apply, assign, read_overrides
from grader.course.people import Id
from grader.errors import UsageError
from grader.result import QuestionResult, Result, status_of

POINTS = {"cost": 12, "train": 8}
HEADER = "student,question,score,reason\n"
CANVAS = """Student,ID,SIS Login ID,Section,Quiz (76),Ex 5 (77),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,10.00,(read only)
"Test, Ada",1.0,ada,A,4.00,,80
"Test, Bo",2,bo,A,,EX,
"Test, Cy",3,cy,A,,9,
"Test, Di",4,di,A,,3,
=Eve,5,e5,A,,,
"""


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "in.csv").write_bytes(text.encode(encoding))
        return tmp_path / "in.csv"

    return saved


def result(cost, problem=""):
    status = "review" if cost is None else status_of(cost, 12)
    questions = [QuestionResult("cost", status, cost, 12, ["no-half"]), QuestionResult("train", "passed", 8, 8)]
    return Result(submission="ex5.py", questions=questions, problem=problem)


def grade(student, cost, lms_id="", **fields):
    return Grade.of(Entry(student, student, canvas(lms_id), **fields), result(cost))


def with_roster(entries, path):
    return rosters.with_roster(entries, rosters.read_roster(path))


def canvas(number):
    return (Id("Canvas", number),)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        HEADER + "zoë,cost,7.5,Appeal\n",
        HEADER + "---,---,---,---\nzoë,cost,7.5,Appeal\n",
        "sep=;\r\n Student ;QUESTION;Score;Reason\r\n;;;\r\nzoë;Cost;7,5;Appeal;\r\n",
        "Term 1, overrides\n\nreason\tstudent\tquestion\tscore\nAppeal\tzoë\tcost\t7.50",
        HEADER + 'zoë, cost, "7,5", Appeal\n',
    ],
)
def test_a_csv_reads_the_same_however_it_was_saved(saved, text, encoding):
    (override,) = read_overrides(saved(text, encoding), POINTS)
    assert (override.student, override.question, override.score, override.reason) == ("zoë", "cost", 7.5, "Appeal")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("PK\x03\x04", "workbook"),
        ("", "no header row"),
        ("student,question,score\n", "line 1: there is no column 'reason'"),
        (HEADER + "ada,cost,7,\n", "line 2: the reason is empty"),
        (HEADER + "ada,,7,Why\n", "line 2: the question is empty"),
        (HEADER + "\nada,costs,7,Why\n", "line 3: there is no question 'costs'"),
        (HEADER + "ada,cost,13,Why\n", "line 2: .* outside 0 to 12"),
        (HEADER + "ada,cost,nan,Why\n", "line 2: .* should be a number"),
        (HEADER + 'ada,cost,"1,250",Why\n', "line 2: '1,250' could be"),
        (HEADER + "ada,cost,7,5,Why\n", "line 2: there are more cells"),
        (HEADER + 'ada,cost,7,"Why\nbo,cost,7,Why\n', "line 2: a quotation mark"),
        (HEADER + "ada,cost,7,Why\nada,cost,8,Why\n", "line 3: cost is already overridden"),
    ],
)
def test_bad_overrides_are_refused_by_line(saved, text, message):
    with pytest.raises(UsageError, match=f"in.csv.*{message}"):
        read_overrides(saved(text), POINTS)


def test_overrides_find_their_student():
    entries = [
        Entry("a_1", "Ada Test", canvas("1"), "ada@x.test"),
        Entry("a_2", "Ada Test", canvas("2")),
        Entry("b_3", "testbo", canvas("3")),
    ]

    def owners(*students):
        return list(assign([Override(student, "cost", 1, "Why") for student in students], entries))

    assert owners("ADA@x.test", "2.0", "Bo Test") == owners("a_1", "a_2", "b_3") == ["a_1", "a_2", "b_3"]
    for students, message in [(["Ada Test"], "a_1 or a_2"), (["Cy"], "nobody"), (["1", "a_1"], "already")]:
        with pytest.raises(UsageError, match=message):
            owners(*students)


def test_an_override_settles_a_review():
    before = result(None)
    after = apply(before, [Override("ada", "cost", 6, "Read it."), Override("ada", "other", 1, "Why")])
    assert (after.score, after.provisional, after.questions[0].status) == (14, False, "partial")
    assert after.questions[0].notes == ["The instructor set this score to 6, in place of a review: Read it."]
    assert before == result(None)


def test_a_roster_names_students_and_adds_the_absent(saved):
    roster = saved("ID,Name,E-mail\n1.0,Ada Test,ada@x.test\n2,Bo Test,bo@x.test\n3,Cy Test,\n4,Cy Test,\n5,Dí Test,\n")
    entries = [
        Entry("x_1", "x", canvas("1")),
        Entry("bo", "bo"),
        Entry("cy_test", "cy_test"),
        Entry("testdi", "testdi"),
    ]
    assert [(each.student, each.name, each.handed_in, bool(each.notes)) for each in with_roster(entries, roster)] == [
        ("bo", "Bo Test", True, False),
        ("cy_test", "cy_test", True, True),
        ("cytest_3", "Cy Test", False, False),
        ("cytest_4", "Cy Test", False, False),
        ("testdi", "Dí Test", True, False),
        ("x_1", "Ada Test", True, False),
    ]


def test_a_namesake_with_another_id_is_another_person(saved):
    entries = [Entry("testada_1", "testada", canvas("1")), Entry("testbo_9", "testbo", canvas("9"))]
    absent = [each.student for each in with_roster(entries, saved(CANVAS)) if not each.handed_in]
    assert absent == ["eve_5", "testbo_2", "testcy_3", "testdi_4"]


def test_an_id_is_a_coincidence_when_name_and_email_both_differ(saved):
    roster = saved("id,name,email\n1,Bo Test,bo@x.test\n2,Ada Test,ada@x.test\n")
    everyone = with_roster([Entry("ada_1", "Ada Test", (Id("student number", "1"),), "ada@x.test")], roster)
    assert [(each.name, each.handed_in) for each in everyone] == [("Ada Test", True), ("Bo Test", False)]


def test_a_roster_of_one_column_keeps_its_commas(saved):
    assert [each.name for each in with_roster([], saved("Name\nTest, Ada\n"))] == ["Test, Ada"]


def test_a_rounded_id_is_refused(saved):
    with pytest.raises(UsageError, match="line 2: a spreadsheet has rounded"):
        with_roster([], saved("id,name\n1.23E+11,Ada\n"))


def test_grades_csv(tmp_path):
    absent = Grade.of(Entry("cy", "Cy", handed_in=False), Result(submission="", problem="Nothing."))
    broken = Grade.of(Entry("di", "Di"), Result(submission="", problem="A PDF."))
    write_grades(
        [broken, absent, grade("bo", None), grade("=1+1", 7.5, "1", late=True)],
        tmp_path / "grades.csv",
        tmp_path / "excel.csv",
    )
    assert (tmp_path / "grades.csv").read_text().splitlines() == [
        "student,name,id,score,max_score,status,late,cost,train,mistakes,note",
        "'=1+1,'=1+1,1,15.5,20,graded,yes,7.5,8,no-half,",
        "bo,bo,,,20,review,no,,8,no-half,cost: It could not be judged.",
        "cy,Cy,,0,0,not submitted,no,,,,Nothing.",
        "di,Di,,0,0,not gradable,no,,,,A PDF.",
    ]
