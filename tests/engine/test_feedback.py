"""A beginner's slips. Each must be told what is wrong, where, and what to do."""

from textwrap import indent

import pytest

from grader.engine import grading
from grader.engine.checking.explaining.rules import Rule, first_sentence
from grader.engine.job import job_from
from grader.engine.plumbing import language
from grader.report import text
from grader.report.wording import findings
from tests.scratch import COST, DIAGNOSE, IMPORT, QUESTIONS, diagnose_that, statuses

START = IMPORT + "from scipy.optimize import minimize\n"
STUB = 'def diagnose(train_error, val_error, acceptable):\n    """Name it."""\n    raise NotImplementedError\n'
HELPER = "def poly_features(x, degree):\n    return np.vander(x, degree + 1, True)\n"
ARRAYS = "a, A = np.ones(3), np.ones((3, 2))\n"


def answer(question, body):
    return f"{QUESTIONS[question].def_line}\n{indent(body, '    ')}\n"


def first_finding(result):
    return findings(result.questions[0])[0]


def said(finding):
    return " ".join([finding.title, finding.message, finding.hint])


# The last line is the one at fault.
LINES = {
    "return a ^ 2": "`^` is not a power",
    "return A - a": "shapes (3,2) and (3,) are combined",
    "return A @ a": "A has shape (3, 2); a has shape (3,)",
    "return a.dot(A.T)": "matrix product do not fit",
    "print('mean ' + a.mean())": "put a comma between them",
    "return a[3]": "The index 3 is past the end",
    "return a[0, 0]": "more indices than it has dimensions",
    "return a(0)": "use square ones",
    "return 2(a)": "needs a `*`",
    "return A.shape(0)": "`.shape` is not a function",
    "return len[a]": "Square brackets follow a function",
    "max = 1\nreturn max(a)": "a variable has taken its name",
    "return np.zeros(3, 2)": "read as a data type",
    "a.append(1)": "An array has no `.append`",
    "return [1].shape": "A list has no `.shape`",
    "return np.sqaure(a)": "Did you mean `.square`?",
    "return val_eror": "Did you mean `val_error`?",
    "return sqrt(a)": "`np.sqrt`",
    "return math.pi": "Add `import math`",
    "return m": "uses `m`, which the function never works out",
    "total = m + n": "given only (train_error, val_error, acceptable)",
    "return a[l]": "the digit that looks like it",
    "return np.array(a, A)": "To return two results",
    "total += 1": "before it has a value",
    "rows, columns = a.shape": "number of names on the left",
    "lowest, at = np.min(a)": "`np.argmin` gives the position",
    "for i in len(a): pass": "use `range(n)`",
    "if a == None: pass": "`is None`",
    "return [].append(1) + 1": "is None",
    "raise 'good fit'": "the word is `return`",
    "gap = 1\nraise NotImplementedError": "is still in diagnose",
    "return np.linspace(0, 1, -1)": "A library function cannot work with",
    "print('good fit')": "prints its result",
    "for each in a:\n    return 'good fit'": "inside the loop",
    "lambda = 1": "`lambda` is a reserved word",
    "return max（a)": "（ where Python needs (",
    "return “good fit”": "curly quotation marks",
    "return good fit": "Text needs quotation marks",
    "if val_error = 1: pass": "use `==`",
    "if val_error > 1": "lacks its colon",
    "return (a": "never closed",
    "  return a": "indented further",
    "return 2a": "needs a `*`",
    "return a[1:end]": "Python has no `end`",
    "return A.transpose @ a": "`.transpose` is a method",
    "return np.random.shuffle(a)[0]": "`shuffle` gives back None",
}


@pytest.mark.parametrize("body", LINES)
def test_a_slip_is_quoted_and_explained(scratch, body):
    script = IMPORT + answer("diagnose", ARRAYS + body)
    result = scratch.grade(script, "diagnose")
    finding = first_finding(result)
    assert LINES[body] in said(finding)
    assert (finding.quote.line, finding.quote.text) == (script.count("\n"), script.splitlines()[-1])
    assert finding.hint and result.questions[0].code[0].text.startswith("def diagnose")


@pytest.mark.parametrize(
    "question, body, heading",
    [
        ("cost", "return np.sum((X * theta - y) ** 2)", "`X * theta` multiplies entry by entry"),
        ("cost", "J = np.sum((X @ theta - y) ** 2)", "cost has no `return`"),
        ("cost", "X, y = np.ones((12, 2)), np.ones(12)\nreturn y @ X @ theta", "cost overwrites its argument `X`"),
        ("cost", "return np.sum(X_train @ theta - y)", "cost uses `X_train`, from outside"),
        ("train", "return minimize(cost, X[0], args=(X, y, lam))", "train returns the optimiser's whole report"),
        ("train", "return minimize(cost(X[0], X, y, lam), X[0]).x", "The optimiser is given the result of one call"),
        ("train", "return minimize(cost, X[0], args=(y, X, lam)).x", "The arguments for cost are in the wrong order"),
        ("train", "return minimize(cost, X[0]).x", "The optimiser is not given the rest"),
        ("train", "return minimize(cost, X[0], args=[X, y, lam]).x", "`args` is a list here"),
        ("cost", "J = 1\nJ =+ y[0]\nreturn J", "`=+` replaces the old value"),
        ("cost", "a = b = []\na.append(1)\nb.append(2)\nreturn a[0]", "`a` and `b` are two names for one"),
        ("normalize", "return X if like == 'None' else X + 0", "`like` is compared with the text 'None'"),
        ("remedies", "if diagnosis:\n    return {'a'}\nif diagnosis:\n    return {'b'}", "This condition is the same"),
        ("diagnose", DIAGNOSE, "diagnose holds a second `def diagnose`"),
        ("remedies", "return {}", "remedies returns a dictionary"),
        ("remedies", "return {'fewer features，larger lambda'}", "Two items of the result have run together"),
        ("normalize", "if like is None:\n    like == X\nreturn X - like[0]", "This line compares two values"),
        ("cost", "for a in y:\n    if a > 0:\n        return a\n    else:\n        return 0", "Both branches of this"),
        ("normalize", "return X - X[:][1].mean()", "`X[:][1]` picks by row"),
        (
            "train",
            "from sklearn.linear_model import Ridge\nreturn Ridge(lam).fit(X, y).coef_",
            "`.coef_` does not",
        ),
    ],
)
def test_a_wrong_result_is_traced_to_its_slip(scratch, question, body, heading):
    script = START + "X_train = np.ones((12, 2))\n" + COST * (question == "train") + answer(question, body)
    assert first_finding(scratch.grade(script, question)).title.startswith(heading)


def test_a_changed_def_line_is_given_back(scratch):
    finding = first_finding(scratch.grade(DIAGNOSE.replace(", acceptable):", "):"), "diagnose"))
    assert "def diagnose(train_error, val_error, acceptable):" in finding.hint


def test_sound_code_is_not_blamed_for_an_unknown_fault(scratch):
    body = (
        "h = np.sum(X * theta, axis=1)\nfor each in y:\n    if each > 1e30:\n        return 0\nreturn sum(h - y) + lam"
    )
    result = scratch.grade(IMPORT + answer("cost", body))
    finding = first_finding(result)
    assert (finding.title, finding.quote.line) == ("Line 7 is where the values first go wrong.", 7)


def test_where_nothing_can_be_located_the_facts_are_given(scratch):
    body = "h = np.sum(X * theta, axis=1)\nif lam:\n    return sum(h)\nreturn sum(h - y)"
    result = scratch.grade(IMPORT + answer("cost", body))
    finding = first_finding(result)
    assert (finding.title, finding.quote) == ("cost returns a wrong result.", None)
    assert "When it returned: h = [" in finding.message and "by hand" in finding.hint
    assert "   3 |     h = np.sum(X * theta, axis=1)" in text.render(result)


def test_a_rule_that_breaks_changes_no_mark(scratch, monkeypatch):
    monkeypatch.setattr(Rule, "facts_in", lambda *args: 1 / 0)
    result = scratch.grade(diagnose_that("val_error ^ 2"), "diagnose")
    assert (statuses(result), first_finding(result).quote.line) == ({"diagnose": "failed"}, 2)


def test_a_known_mistake_is_headed_by_its_hint_which_is_said_once(scratch):
    result = scratch.grade(IMPORT + COST.replace("theta[1:]", "theta"))
    (hint,), finding = result.questions[0].hints, first_finding(result)
    assert f"{finding.title} {finding.hint.splitlines()[0]}" == hint
    assert text.render(result).count(finding.title) == 1
    assert finding.message.startswith("cost(theta=[2, 0], X=[[1, 1]], y=[1], lam=2) returned 4.5, expected 0.5")


@pytest.mark.parametrize(
    "hint, heading",
    [
        ("Sizes are not 1, 2, ... m, e.g. 0.5. Why?", "Sizes are not 1, 2, ... m, e.g. 0.5."),
        ("截距被惩罚了。为什么？", "截距被惩罚了。"),
        ("Is it right? Look again.", ""),
    ],
)
def test_only_a_statement_heads_a_failure(hint, heading):
    assert first_sentence(hint) == heading


def test_case_and_spacing_cost_nothing(scratch):
    diagnose = DIAGNOSE.replace("good fit", "Good  fit ").replace("high bias", "HIGH_BIAS")
    table = "{'high variance': ['More examples', 'fewer-features', ' larger lambda'], 'good fit': [],"
    table += " 'high bias': {'More Features', 'smaller_lambda'}}"
    assert scratch.grade(diagnose + answer("remedies", f"return {table}[diagnosis]"), "diagnose,remedies").score == 6
    assert scratch.grade(DIAGNOSE.replace("good fit", "good fat"), "diagnose").score == 0


ASTRAY = {
    "wrong case": (DIAGNOSE.replace("diagnose", "Diagnose"), "review", "named Diagnose", 1),
    "jumbled": (DIAGNOSE.replace("diagnose", "daignsoe"), "review", "named daignsoe", 1),
    "another name": (STUB + DIAGNOSE.replace("diagnose", "mine"), "missing", "named mine", 4),
    "above the stub": (DIAGNOSE + STUB, "review", "An empty diagnose further down", 1),
    "inside another answer": (HELPER + indent(DIAGNOSE, "    "), "review", "indented inside poly_features", 3),
    "text cell": ([{"cell_type": "markdown", "source": f"Mine:\n{DIAGNOSE}"}], "review", "Only code cells are run", 2),
    "commented out": (STUB + "\nx = 1\n" + indent(DIAGNOSE, "# "), "missing", "in a comment or a string", 6),
    "body in a comment": (STUB + "    # return 'good fit'\n", "missing", "is commented out", 4),
    "body in the docstring": (STUB.replace("it.", "it.\n    return 'good fit'\n    "), "missing", "description", 3),
    "body not indented": (STUB + "gap = val_error - train_error\n", "missing", "outside diagnose", 4),
    "a variable": (STUB + "diagnose = 'good fit'\n", "missing", "is a variable here", 4),
    "no def": (STUB + DIAGNOSE.replace("def ", ""), "missing", "has no `def`", 4),
}


@pytest.mark.parametrize("case", ASTRAY)
def test_written_work_is_never_just_to_do(scratch, case):
    work, status, words, line = ASTRAY[case]
    result = scratch.grade([*(work if isinstance(work, list) else [work]), IMPORT + COST], "diagnose")
    finding = first_finding(result)
    assert (statuses(result), finding.quote.line) == ({"diagnose": status}, line)
    assert words in said(finding) and finding.hint and result.questions[0].code
    assert text.render(result).splitlines()[-1].startswith("Next: fix diagnose")


def test_a_syntax_error_is_explained_in_work_with_no_template(scratch):
    work = scratch.write("ex5.py", "path = 'ex5data1.mat'\ndef computeCost(theta, X, y, lambda):\n    return 0\n")
    result = grading.grade(work, job_from(None, None, "cost", figures=False))
    finding = first_finding(result)
    assert (result.mode, finding.quote.line) == ("free-form", 2) and "reserved word" in finding.title


def test_a_cell_is_named_by_words_that_can_be_searched_for(scratch):
    result = scratch.grade(["\nprint(2 ^ 0.5)  # a trial of the power sign", diagnose_that("1 / 0")], "diagnose")
    assert result.questions[0].location == 'cell 2 "def diagnose", line 1'
    assert result.notes[0].startswith('cell 1 "print(2 ^ 0.5)  # a trial of...", line 2: TypeError')
    assert "`^` is not a power" in result.notes[0]


def test_a_question_comes_with_its_code_and_helpers(scratch):
    helper = "def twice(error):\n    return 2 * error"
    result = scratch.grade(f"{helper}\n" + DIAGNOSE.replace("2 * train_error", "twice(train_error)"), "diagnose")
    assert [(each.line, each.text.partition("(")[0]) for each in result.questions[0].code] == [
        (3, "def diagnose"),
        (1, "def twice"),
    ]


def test_grading_speaks_the_rubrics_language(scratch, monkeypatch):
    class Marked(language.gettext.NullTranslations):
        def gettext(self, message):
            return f"译{message}"

    monkeypatch.setattr(language, "_catalogue", lambda name: Marked() if name == "zh" else Marked.__base__())
    result = scratch.grade(IMPORT + COST.replace("theta[1:]", "theta"), rubric='language = "zh"\ntitle = "Week 5"')
    check = next(each for each in result.questions[0].checks if each.status == "failed")
    assert (result.language, result.title) == ("zh", "Week 5")
    assert {each[0] for each in (check.title, check.heading, *result.questions[0].hints)} == {"译"}
    assert "译returned" in check.message and text.render(result).splitlines()[-1].startswith("译Next")


def test_a_note_that_asks_for_a_change_is_the_next_step(scratch):
    told = text.render(scratch.grade([IMPORT + COST, "cost = 3"]))
    assert "choose another name" in told and told.endswith("No checked question needs a fix.\n")


@pytest.mark.parametrize(("ending", "form"), [(",", "a tuple of 1"), ("[:, None]", "an array of shape"), ("", None)])
def test_a_flat_result_with_a_further_dimension_keeps_its_mark_and_gets_a_note(scratch, ending, form):
    slopes = "(X.T @ (X @ theta - y) + lam * np.append(0, theta[1:])) / len(y)"
    source = f"import numpy as np\ndef gradient(theta, X, y, lam):\n    return ({slopes}){ending}\n"
    (result,) = scratch.grade(source, "gradient").questions
    assert result.status == "passed"
    assert [f"gradient returns {form}" in note for note in result.notes] == [True] * bool(form)
