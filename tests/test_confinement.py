"""Each guard, tried on files, listeners and processes that the test made, and on this checkout."""

import socket
import subprocess
import sys
import uuid

import psutil
import pytest

from grader.errors import UsageError
from grader.run import EVERY_PROTECTION
from tests.desk import DIAGNOSE, ROOT, Desk, cost_that, diagnose_that, message, statuses

SHOW = "raise ValueError({})".format


@pytest.fixture(scope="module")
def needs(tmp_path_factory):
    in_force = Desk(tmp_path_factory.mktemp("probe")).grade(DIAGNOSE, "diagnose").protections

    def skip_without(*protections):
        if lacking := set(protections) - set(in_force):
            pytest.skip(f"this machine does not confine {', '.join(lacking)}")

    return skip_without


@pytest.fixture
def portable(monkeypatch):
    monkeypatch.setenv("GRADER_PORTABLE", "1")


@pytest.fixture(params=["", "1"], ids=["native", "portable"])
def either_way(request, monkeypatch):
    monkeypatch.setenv("GRADER_PORTABLE", request.param)


@pytest.fixture
def python(tmp_path):
    """Another name for this interpreter, so that it gets a fork server that starts in the test's environment."""
    folder = tmp_path / "bin"
    folder.mkdir()
    script = folder / "python"
    script.write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"\n')
    script.chmod(0o755)
    return str(script) if sys.platform != "win32" else ""


def outcomes(desk, *attempts, **options):
    """What each top-level statement raised, or "" if it went through."""
    result = desk.grade([*attempts, DIAGNOSE], "diagnose", **options)
    assert result.score == 3
    notes = dict(note.split(", line 1: ", 1) for note in result.notes)
    return [notes.get(f"cell {number}", "") for number in range(1, len(attempts) + 1)]


def kinds(desk, *attempts):
    return [outcome.partition(":")[0] for outcome in outcomes(desk, *attempts)]


def test_nothing_but_python_and_its_own_files_can_be_read(desk, needs):
    needs("reads")
    private = [
        desk.write("work/classmate.py", DIAGNOSE),
        desk.write("out/classmate.json", "{}"),
        desk.folder / "rubric.toml",
        *(ROOT / name for name in ("reference/solution.py", "grader/exercise/oracle.py", "tests/desk.py")),
    ]
    attempts = [f"open({str(path)!r}).read()" for path in private]
    attempts += [f"import os; os.listdir({str(folder)!r})" for folder in (desk.folder, ROOT / "reference")]
    attempts += [f"import os; os.symlink({str(private[0])!r}, 'link'); open('link')"]
    assert kinds(desk, *attempts) == ["PermissionError"] * len(attempts)
    assert kinds(desk, "open(__file__).read()", "import fractions, numpy.fft") == ["", ""]


def test_a_link_in_a_submission_is_not_followed(desk):
    desk.write("work/exercise.py", "open('link.txt')\n" + DIAGNOSE)
    try:
        (desk.folder / "work/link.txt").symlink_to(desk.write("secret.txt", "secret"))
    except OSError:
        pytest.skip("this account can't make links")
    assert "FileNotFoundError" in desk.grade(desk.folder / "work", "diagnose").notes[0]


def test_the_command_line_that_holds_the_seed_cannot_be_read(desk, needs):
    needs("reads")
    own = f"/proc/{psutil.Process().pid}"
    assert kinds(desk, f"open('{own}/cmdline').read()", f"open('{own}/environ').read()") == ["PermissionError"] * 2


def test_the_oracle_cannot_be_imported(desk, either_way):
    result = desk.grade("from grader.exercise.oracle import diagnose\n", "diagnose")
    assert statuses(result) == {"diagnose": "failed"}
    assert outcomes(desk, "import grader; grader.check('cost')") == [""]


def test_an_editable_checkout_cannot_be_imported_by_its_path(desk, needs):
    needs("reads")
    start = f"import sys; sys.path.insert(0, {str(ROOT)!r}); del sys.modules['grader']"
    attempts = kinds(desk, start, "import grader.exercise.oracle", "import reference.solution")
    assert attempts[0] == "" and set(attempts[1:]) <= {"ModuleNotFoundError", "PermissionError"}


def test_nothing_outside_scratch_can_be_changed(desk, needs):
    needs("writes", "processes")
    grades = desk.write("out/grades.csv", "kept")
    before, path = grades.stat(), repr(str(grades))
    attempts = [f"open({path}, 'a')", f"open({path} + '.new', 'w')"]
    attempts += [
        f"import os; os.{call}" for call in (f"remove({path})", f"truncate({path}, 0)", f"rename({path}, 'a')")
    ]
    assert all(kind in ("PermissionError", "OSError") for kind in kinds(desk, *attempts))
    assert kinds(desk, f"import os; os.chmod({path}, 0); os.utime({path}, (0, 0))", "open('mine', 'w')") == ["", ""]
    assert [each.name for each in grades.parent.iterdir()] == ["grades.csv"]
    assert (grades.read_text(), grades.stat().st_mode, grades.stat().st_mtime) == (
        "kept",
        before.st_mode,
        before.st_mtime,
    )


def test_a_refusal_inside_a_function_is_for_review(desk, needs):
    needs("reads", "writes")
    result = desk.grade(diagnose_that(f"open({str(desk.folder / 'log.txt')!r}, 'w')"), "diagnose")
    assert statuses(result) == {"diagnose": "review"}
    assert "grading does not allow" in message(result)


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_a_listener_hears_nothing(desk, needs, kind):
    needs("network")
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            listener.listen()
        attempt = (
            f"import socket; s = socket.socket(type=socket.{kind}); s.connect({listener.getsockname()}); s.send(b'x')"
        )
        assert kinds(desk, attempt) == ["PermissionError"]
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "SOCK_STREAM" else listener.recv(1)


def test_another_process_cannot_be_signalled(desk, needs):
    needs("signals")
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert kinds(desk, f"import os; os.kill({bystander.pid}, 15)") == ["PermissionError"]
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


def test_secrets_are_not_in_the_environment(desk, monkeypatch, either_way, python):
    monkeypatch.setenv("COURSE_TOKEN", "made-up-secret")
    look = SHOW("[name for name in ('PATH', 'COURSE_TOKEN') if name in __import__('os').environ]")
    assert outcomes(desk, look, python=python) == ["ValueError: ['PATH']"]


def test_no_process_and_no_scratch_folder_is_left_behind(desk, either_way, monkeypatch):
    temporary = desk.folder / "temporary"
    temporary.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(temporary))
    tag = uuid.uuid4().hex
    child = f"[sys.executable, '-c', 'import time; time.sleep(60)', {tag!r}]"
    (started,) = outcomes(
        desk, "import subprocess, sys; " + SHOW(f"subprocess.Popen({child}, start_new_session=True).pid")
    )
    try:
        process = psutil.Process(int(started.removeprefix("ValueError: ")))
        psutil.wait_procs([process], timeout=3)
        left = process.cmdline()
    except psutil.NoSuchProcess:
        left = []
    assert tag not in left
    assert list(temporary.iterdir()) == []


def test_a_huge_file_cannot_be_written(desk, needs):
    needs("writes")
    (outcome,) = outcomes(desk, "import pathlib; pathlib.Path('big').write_bytes(bytes(2**21))", limits={"file_mb": 1})
    assert "File too large" in outcome


def test_required_confinement_grades_where_all_of_it_is_in_force(desk, needs):
    needs(*EVERY_PROTECTION)
    result = desk.grade(DIAGNOSE, "diagnose", require_confinement=True)
    assert (result.score, result.protections) == (3, EVERY_PROTECTION)


def test_required_confinement_refuses_before_anything_runs(desk, portable):
    ran = desk.folder / "ran"
    with pytest.raises(UsageError, match="can't confine reads, writes, signals, network, processes"):
        desk.grade(f"open({str(ran)!r}, 'w')\n{DIAGNOSE}", "diagnose", require_confinement=True)
    assert not ran.exists()


@pytest.mark.parametrize(
    "line, limits, said",
    [
        ("while True: pass", {"call_seconds": 0.5}, "timed out"),
        ("import time; kept = b'x' * 120_000_000; time.sleep(60)", {"memory_mb": 60}, "ran out of memory"),
        ("import os; os._exit(7)", {}, "exit status 7"),
    ],
)
def test_the_portable_worker_keeps_its_limits_and_claims_no_more(desk, portable, line, limits, said):
    result = desk.grade(cost_that(line) + DIAGNOSE, "cost,diagnose", limits=limits)
    assert statuses(result) == {"cost": "failed", "diagnose": "passed"}
    assert said in message(result)
    assert result.protections == ["environment"]
