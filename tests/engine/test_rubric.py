from pathlib import Path

import pytest

from grader.engine.job import job_from
from grader.engine.plumbing.errors import UsageError
from grader.engine.rubric import read_rubric


def test_the_ready_rubrics():
    totals = [sum(read_rubric(name and Path(name)).points.values()) for name in (None, "part1", "classic")]
    assert totals == [100, 80, 100]


def test_a_rubric_holds_only_what_differs(scratch):
    text = 'seed = 7\nquestions = ["train", "cost"]\n[points]\ncost = 2.5\n[limits]\ncall_seconds = 3'
    rubric = read_rubric(scratch.write("rubric.toml", text))
    assert (rubric.seed, rubric.points) == (7, {"cost": 2.5, "train": 6})
    assert (rubric.limits.call_seconds, rubric.limits.memory_mb) == (3, read_rubric().limits.memory_mb)


def test_the_command_lines_seed_wins_even_if_it_is_zero(scratch):
    assert read_rubric(scratch.write("rubric.toml", "seed = 7"), seed=0).seed == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_as_windows_saves_it(scratch, encoding):
    assert read_rubric(scratch.write("rubric.toml", "# barème\r\nseed = 7\r\n".encode(encoding))).seed == 7


@pytest.mark.parametrize(
    "text, said",
    [
        ("", "is empty"),
        ("sead = 1", "unknown key `sead`. Did you mean `seed`?"),
        ("[limit]\ncall_seconds = 1", "Did you mean `limits`?"),
        ("[limits]\ncall_second = 1", "Did you mean `call_seconds`?"),
        ("call_seconds = 1", "`call_seconds` belongs under [limits]"),
        ("[limits]\nseed = 1", "`seed` belongs at the top of the file"),
        ("[points]\ncost = 1\nseed = 1", "`seed` belongs at the top of the file"),
        ("[points]\ncost = 1\nquestions = ['cost']", "`questions` belongs at the top of the file"),
        ("[points]\ngradiant = 1", "no question `gradiant`. Did you mean `gradient`?"),
        ("questions = ['Cost']", "Did you mean `cost`?"),
        ("questions = []", "nothing to grade"),
        ("[points]\ncost = 0", "the points for `cost` must be above 0"),
        ("[points]\ncost = nan", "the points for `cost` must be above 0"),
        ("[points]\ntrain = 1\ncost = 'ten'", "`cost`"),
        ("[limits]\nmemory_mb = -1", "limits.memory_mb"),
        ("seed = -1", "`seed`"),
        ("mode = 'strict'", "Use one of: auto, free-form, template"),
        ("format = 2", "`format`"),
        ("mode = “auto”", "curly quotation marks"),
        ("seed = 1\nseed = 2", "line 2"),
        ("checks = ['absent.py']", "absent.py could not be read"),
    ],
)
def test_a_slip_is_refused_by_name(scratch, text, said):
    with pytest.raises(UsageError) as refusal:
        read_rubric(scratch.write("rubric.toml", text))
    assert said in str(refusal.value)


def test_a_file_that_is_not_there_is_not_taken_for_the_defaults(scratch):
    with pytest.raises(UsageError, match="could not be read"):
        read_rubric(scratch.folder / "part1")


def test_only_must_name_questions_of_the_rubric():
    with pytest.raises(UsageError, match="--only: there is no question `decompose`"):
        job_from(Path("part1"), None, "cost,decompose")


def test_the_fingerprint_follows_meaning_and_not_spelling(scratch):
    texts = ["#", "# a comment\n[points]\ncost = 12.0", "seed = 5", "[points]\ncost = 13"]
    first, *others = (job_from(scratch.write("rubric.toml", text), None).fingerprints()["rubric"] for text in texts)
    assert [first == other for other in others] == [True, True, False]
