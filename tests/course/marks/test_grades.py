from grader.course.intake.member import ClassMember
from grader.course.intake.people import Id
from grader.course.marks.grades import Grade, write_grades
from grader.engine.result import QuestionResult, Result, status_of


def result(cost):
    status = "review" if cost is None else status_of(cost, 12)
    questions = [QuestionResult("cost", status, cost, 12, ["no-half"]), QuestionResult("train", "passed", 8, 8)]
    return Result(submission="ex5.py", questions=questions)


def grade(student, cost, lms_id="", **fields):
    return Grade.of(ClassMember(student, student, (Id("Canvas", lms_id),), **fields), result(cost))


def test_grades_csv(tmp_path):
    absent = Grade.of(ClassMember("cy", "Cy", handed_in=False), Result(submission="", problem="Nothing."))
    broken = Grade.of(ClassMember("di", "Di"), Result(submission="", problem="A PDF."))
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
