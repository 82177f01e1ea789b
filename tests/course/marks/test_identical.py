import nbformat
import pytest

from grader.course.intake.member import ClassMember
from grader.course.marks.grades import Grade
from grader.course.marks.identical import code_digest, identical_sets

CODE = "import numpy as np\n\ndef cost(a, b):\n    return (a - b) ** 2\n"


@pytest.fixture
def digest(tmp_path):
    def digest(text, name="exercise.py"):
        (tmp_path / name).write_text(text)
        return code_digest(tmp_path / name, 1)

    return digest


def test_comments_docstrings_layout_and_file_type_are_ignored(digest):
    dressed = '"""Mine."""\nimport numpy as np  # arrays\ndef cost(a,\n b):\n\t"""Doc."""\n\treturn ((a-b)**2)\n'
    cells = [nbformat.v4.new_markdown_cell("Mine"), *map(nbformat.v4.new_code_cell, CODE.split("\n\n"))]
    notebook = nbformat.writes(nbformat.v4.new_notebook(cells=cells))
    assert digest(CODE) == digest(dressed, "other.py") == digest(notebook, "work.ipynb") != ""


def test_other_code_differs_even_where_it_does_not_parse(digest):
    texts = [CODE, CODE.replace("2", "3"), CODE + "print 'a'\n", CODE + "print 'b'\n"]
    assert len(set(map(digest, texts))) == len(texts)


def test_no_code_is_nobodys_copy(digest):
    assert digest("") == digest("# to do\n") == ""


def test_a_group_is_listed_only_with_someone_outside_it():
    def grade(student, code, group=""):
        return Grade(ClassMember(student, student, group=group), 0, 1, {}, {}, code_digest=code)

    grades = [grade("a", "x", "1"), grade("b", "x", "1"), grade("c", "y", "2"), grade("d", "y", "2"), grade("e", "y")]
    assert identical_sets([*grades, grade("f", ""), grade("g", "")]) == [grades[2:]]
