import pytest

from grader.engine.result import CheckResult, Figure, QuestionResult, Result, Series
from grader.report import page, text, wording

MARKUP = """</title></pre></svg>"'><img src=x onerror="document.title='run'"><script>document.title='run'</script>"""


def curves(label="training error"):
    xs = [1, 2, 3, 4]
    series = [Series(label, xs, [1, 2, None, 9e9]), Series("validation error", xs, [9, 7, 6, 5])]
    series += [Series(label, xs, [1, 2, 3, 4], "expected"), Series("validation error", xs, [9, 7, 6, 5], "expected")]
    return Figure(label, label, label, [*series, Series(label, xs, [2, 4, 3, 8], "data")])


def result_saying(said):
    checks = [
        CheckResult("a", "The intercept is not penalised.", "failed", 0, 3, f"returned {said}", "intercept-penalized"),
        CheckResult("b", "The figure is 303.99.", "failed", 0, 3, "said once only", "intercept-penalized"),
        CheckResult("c", "The arguments are unchanged.", "passed", 6, 6),
    ]
    doubt = CheckResult("d", "The curve is right.", "review", None, 8, f"It needs {said}")
    questions = [
        QuestionResult("cost", "partial", 6, 12, ["intercept-penalized"], ["Which should shrink?"], checks, said),
        QuestionResult("train", "passed", 6, 6, notes=[said], stand_ins=["cost"], figures=[curves(said)]),
        QuestionResult("lambda_curve_errors", "review", None, 8, checks=[doubt]),
        QuestionResult("random_learning_curve_errors", "missing", 0, 6),
    ]
    details = {"protections": ["reads", "network"], "fingerprints": {"rubric": "0123abcd"}}
    return Result(submission=said, mode="template", notes=[f"cell 3: {said}"], questions=questions, **details)


@pytest.fixture
def opened(show, tmp_path):
    def opened(result):
        (tmp_path / "report.html").write_bytes(page.render(result).encode())
        return show(tmp_path / "report.html")

    return opened


def test_the_page_says_what_the_terminal_says(opened):
    result = result_saying("2.0")
    shown, printed = opened(result).inner_text("body"), text.render(result)
    stand_in = wording.stand_in_note(result.questions[1])
    for said in (
        wording.total(result),
        stand_in,
        "returned 2.0",
        "Which should shrink?",
        "cell 3: 2.0",
        "?/8",
        "to do",
    ):
        assert said in shown and said in printed
    assert "said once only" not in shown
    assert "reads, network" in shown and "0123abcd" in shown


def test_students_text_stays_text(opened):
    tab = opened(result_saying(MARKUP + "\ud800\u202e\0" + "w" * 300))
    assert tab.locator("img, script").count() == 0
    assert tab.title().startswith(MARKUP)
    assert f"returned {MARKUP}\\ud800\\u202e\\x00" in tab.inner_text("#cost pre")
    assert tab.inner_text("figcaption").startswith(MARKUP)


def test_series_differ_without_colour_and_the_students_lie_on_top(opened):
    tab = opened(result_saying("error"))
    tab.emulate_media(media="print")
    looks = tab.eval_on_selector_all(
        ".chart .trace",
        """traces => traces.map(trace => {
            const line = getComputedStyle(trace.querySelector('.line'));
            const shape = trace.querySelector('.marks').getAttribute('d').split('M')[1].replace(/^[^m]*/, '');
            return [trace.classList[1], line.strokeWidth, line.strokeDasharray, shape];
        })""",
    )
    assert [kind for kind, *_ in looks] == ["expected", "expected", "data", "student", "student"]
    assert len({tuple(look) for _, *look in looks}) == 5
    assert "Yours: validation error" in tab.inner_text(".legend")


def test_a_problem_is_said_once(opened):
    questions = [QuestionResult("cost", "missing", 0, 12)]
    shown = opened(
        Result(submission="a.py", problem="a.py is empty.", notes=["a.py is empty."], questions=questions)
    ).inner_text("body")
    assert shown.count("a.py is empty.") == 1 and "Score: 0/12" in shown
