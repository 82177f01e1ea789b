"""An exercise of one's own, as its author writes it and gets it wrong."""

import shutil

import pytest

from grader.engine import grading
from grader.engine.job import job_from
from grader.engine.plumbing.errors import UsageError
from grader.engine.rubric import read_rubric
from tests.scratch import ROOT, message, statuses

EXAMPLE = ROOT / "examples/logistic_regression"
MODEL = (EXAMPLE / "solution.py").read_text()
HEAD = """\
import numpy as np
from hypothesis import assume, given, strategies as st
from grader.authoring import *
"""
DOUBLE = """
@question(points=2, returns="vector")
def double(x):
    return x + x

@points(1)
def test_doubles(student):
    assert_right(student.double, np.array([1.5, 2]))
"""
QUADRUPLE = """
from .double import double
from ..factors import TWO

@question(points=3, returns="vector", builds_on=["double"])
def quadruple(x):
    return TWO * double(x)

@points(1)
def test_quadruples(student):
    assert_right(student.quadruple, np.array([1.5, 2]))
"""


@pytest.fixture
def logistic(scratch):
    def grade(old="", new="", **options):
        assert old in MODEL
        work = scratch.write("work.py", MODEL.replace(old, new))
        return grading.grade(work, job_from(EXAMPLE / "rubric.toml", 3, **options))

    return grade


@pytest.fixture
def written(scratch):
    def write(rubric="", **files):
        for name, code in files.items():
            scratch.write(f"own/questions/{name}.py", HEAD + code)
        scratch.write("own/factors.py", "FACTORS = {}\nFACTORS['two'] = 2\nTWO = FACTORS['two']\n")
        return scratch.write("rubric.toml", f'exercise = "own"\n{rubric}')

    return write


def graded(rubric, code):
    work = rubric.with_name("work.py")
    work.write_text(code)
    return grading.grade(work, job_from(rubric, None))


def test_the_example_is_short_and_grades_its_model_answer_with_figures(logistic):
    assert sum(len(path.read_text().splitlines()) for path in EXAMPLE.rglob("*.py")) < 400
    result = logistic()
    assert (result.score, result.max_score, result.mode) == (20, 20, "template")
    assert [series.kind for series in result.questions[3].figures[0].series] == ["data", "expected", "student"]


def test_one_slip_in_sigmoid_is_named_and_costs_once(logistic):
    sigmoid, *others = logistic("(0, -z)", "(0, z)").questions
    assert (sigmoid.mistakes, sigmoid.score < 1) == (["sign-flipped"], True)
    assert all(each.status == "passed" and each.stand_ins == ["sigmoid"] for each in others)


def test_a_failing_case_is_shrunk(logistic):
    assert message(logistic("np.exp(-np.logaddexp(0, -z))", "z", only="sigmoid")).count(",") <= 1


def test_copy_safety_is_checked_unasked(logistic):
    (cost,) = logistic("    losses =", "    X *= 1; y += 2; y = y - 2\n    losses =", only="cost").questions
    assert (cost.status, cost.mistakes) == ("partial", ["mutates-input"])


def test_labels_may_be_booleans(logistic):
    assert logistic(".astype(int)", "", only="predict").score == 3


def test_an_answer_under_another_name_is_no_zero(logistic):
    assert statuses(logistic("def predict", "def classify", only="predict")) == {"predict": "review"}
    assert statuses(logistic(MODEL[MODEL.index("def predict") :], "", only="predict")) == {"predict": "missing"}


def test_it_takes_no_mapping_file(logistic, scratch):
    with pytest.raises(UsageError, match="takes no mapping file"):
        logistic(mapping=scratch.write("mapping.toml", 'cost = "J"'))


def test_a_stand_in_brings_what_it_needs_from_other_files_and_no_more(written):
    octuple = QUADRUPLE.replace("quadruple", "octuple").replace("double", "quadruple")
    rubric = written(double=DOUBLE, quadruple=QUADRUPLE, octuple=octuple)
    result = graded(rubric, "def octuple(x): return 2 * quadruple(x)\ndef quadruple(x): return x\n")
    assert statuses(result) == {"double": "missing", "octuple": "passed", "quadruple": "failed"}
    sent = "".join(read_rubric(rubric).load_exercise().questions["quadruple"].excerpt[1].values())
    assert "TWO =" in sent and not any(word in sent for word in ("octuple", "test_", "grader"))


def test_a_check_may_assume_and_draw(written):
    checks = """
@points(1)
@given(st.integers(0, 9), st.data())
def test_odd(student, n, data):
    assert_right(student.double, np.array([n, data.draw(st.integers(0, 9))]))

@points(1)
@given(st.integers(0, 9))
def test_even(student, n):
    assume(n % 2 == 0)
    assert_close(student.double(np.array([n])), [2 * n + n % 2])
"""
    assert graded(written(double=DOUBLE + checks), "def double(x): return 2 * x").score == 2


def test_questions_read_their_own_data_and_submissions_the_rubrics(written, scratch):
    scratch.write("own/data/x.txt", "4 5")
    scratch.write("tables/factor.csv", "2")
    checks = DOUBLE.replace(
        "np.array([1.5, 2])", 'np.loadtxt(__import__("pathlib").Path(__file__).parents[1] / "data/x.txt")'
    )
    rubric = written('data = ["tables/factor.csv"]', double=checks)
    assert (
        graded(rubric, "import numpy as np\nF = np.loadtxt('Data/factor.csv')\ndef double(x): return F * x").score == 2
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_its_files_as_windows_saves_them(scratch, encoding):
    folder = shutil.copytree(EXAMPLE, scratch.folder / "copy")
    for path in [folder / "lesson.md", *folder.glob("questions/*.py")]:
        path.write_bytes((path.read_text() + "# é\n").replace("\n", "\r\n").encode(encoding))
    assert list(read_rubric(folder / "rubric.toml").points) == ["sigmoid", "cost", "gradient", "train", "predict"]


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (DOUBLE + "1 / 0", r"questions/double.py could not be loaded: ZeroDivisionError.*line 12"),
        (DOUBLE + "def (", "could not be loaded: SyntaxError"),
        (DOUBLE.partition("@points")[0], "`double` has no checks"),
        (DOUBLE.replace('"vector"', '"array"'), "not one of number, vector"),
        (DOUBLE.replace("points=2", 'points=2, builds_on=["doubel"]'), "no question. Did you mean `double`"),
        (DOUBLE.replace("points=2", 'points=2, builds_on=["double"]'), "builds on itself"),
        (DOUBLE.replace("points=2", 'points=2, builds_on="half"'), "a list of names"),
        (DOUBLE.replace("points=2", "points=0"), "must be above 0"),
        (DOUBLE + "@mistake('m', 'Hm?')\ndef halves(y): return y / 2", "halves must take the parameters x"),
        ("@mistake('m', 'Hm?')\ndef halves(x): return x / 2" + DOUBLE, "below the @question"),
        (DOUBLE + DOUBLE.replace("double(", "triple("), "two functions are called test_doubles"),
        (DOUBLE + "from ..solution import *", "imports the model answer"),
    ],
)
def test_an_authors_slip_is_refused_by_name(written, scratch, code, said):
    scratch.write("own/solution.py", "")
    with pytest.raises(UsageError, match=said):
        read_rubric(written(double=code))


def test_a_folder_that_is_no_exercise_is_refused(scratch):
    with pytest.raises(UsageError, match="absent is not an exercise"):
        read_rubric(scratch.write("rubric.toml", 'exercise = "absent"'))


def test_a_mistake_that_raises_or_writes_to_its_argument_does_no_harm(written):
    mistakes = """
@mistake("wipes", "Hm?")
def wipes(x):
    x[:] = 0
    return {}["absent"]

@mistake("unchanged", "Hm?")
def echoes(x):
    return x
"""
    rubric = written(double=DOUBLE.replace("points=2", "points=2, probes=lambda rng: [[np.ones(2)]]") + mistakes)
    assert graded(rubric, "def double(x): return 1 * x").questions[0].mistakes == ["unchanged"]


def test_a_check_may_be_in_a_file_that_sorts_before_its_question(written):
    early = '@points(1, question="double")\ndef test_more(student): assert student.double(np.ones(1)) == 2'
    result = graded(written(a_first=early, double=DOUBLE), "def double(x): return 2 * x")
    assert (result.score, len(result.questions[0].checks)) == (2, 3)


def test_private_checks_may_not_lie_among_the_questions(written):
    with pytest.raises(UsageError, match="among the files that students are given"):
        read_rubric(written('checks = ["own/questions/secret.py"]', double=DOUBLE, secret=""))


def test_results_need_not_be_numbers_and_a_broken_figure_costs_nothing(written):
    words = """
@question(points=1)
def split(text):
    return text.lower().split()

@mistake("case", "Hm?")
def keeps_case(text):
    return text.split()

@points(1)
def test_split(student):
    assert_right(student.split, "A a 1")

@question(points=1, builds_on=["split"])
def tally(text):
    return {word: split(text).count(word) for word in split(text)}

@points(1)
def test_tally(student):
    assert_right(student.tally, "A a 1")

@figures
def broken(student):
    return 1 / 0
"""
    work = (
        "def split(text): return text.split()\ndef tally(text): return __import__('collections').Counter(split(text))"
    )
    split, tally = graded(written(words=words), work).questions
    assert (split.mistakes, tally.status, tally.stand_ins) == (["case"], "passed", ["split"])
    assert graded(written(words=words), "def tally(text): return {'a': 2, '1': 2}").questions[1].score == 0
