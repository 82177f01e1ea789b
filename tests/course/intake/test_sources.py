import stat
import struct
import tracemalloc
import zipfile

import pytest

from grader.course.intake import archives
from grader.course.intake.sources import read_source
from grader.engine.plumbing.errors import UsageError
from tests.course.downloads import CODE, contents, write, zipped


def patched(data, offset, value):
    """With a field of the last member's index record changed."""
    at = data.rindex(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


@pytest.fixture
def find(tmp_path):
    def find(source, **options):
        if isinstance(source, bytes):
            source = write(tmp_path, {"class.zip": source}) / "class.zip"
        (tmp_path / "staging").mkdir(exist_ok=True)
        return {member.student: member for member in read_source(source, tmp_path / "staging", **options).members}

    return find


def test_keys_are_safe_and_distinct_everywhere(find):
    members = find(zipped({"Ada.py": b"1", "ada.py": b"2", "con.py": CODE, "a?b.py": CODE, "名" * 200 + ".py": CODE}))
    assert list(members) == ["Ada", "_con", "a_b", "ada~2", "名" * 50]
    assert contents(members["ada~2"]) == {"ada.py": b"2"}


@pytest.mark.parametrize(("name", "encoding"), [("学生", "utf-8"), ("学生", "gbk"), ("Müller", "cp437")])
def test_names_without_the_utf8_flag(find, name, encoding):
    raw = name.encode(encoding)
    assert list(find(zipped({"Q" * len(raw) + ".py": CODE}).replace(b"Q" * len(raw), raw))) == [name]


def test_folders_stay_in_place_unless_they_hold_what_is_ignored(find, tmp_path):
    source = write(tmp_path / "class", dict.fromkeys(["ada/a.py", "bo/b.py", "bo/rubric.toml", "out/1/x.py"], CODE))
    members = find(source, ignore=[source / "out/1", source / "bo/rubric.toml"])
    assert list(members) == ["ada", "bo"]
    assert members["ada"].path == (source / "ada").resolve()
    assert contents(members["bo"]) == {"b.py": CODE}


def test_links_are_not_followed(find, tmp_path):
    source = write(tmp_path / "class", {"ada/a.py": CODE, "bo/b.py": CODE})
    try:
        (source / "bo/copied.py").symlink_to(source / "ada/a.py")
        (source / "cy").symlink_to(source / "ada")
    except OSError:
        pytest.skip("this account can't make links")
    members = find(source)
    assert contents(members["bo"]) == {"b.py": CODE}
    assert "link" in members["cy"].problem


def test_nothing_is_written_outside_the_students_folder(find, tmp_path):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = stat.S_IFLNK << 16
    inner = {"../a.py": CODE, "..\\b.py": CODE, "/c.py": CODE, "C:\\d.py": CODE, "src\\e.py": CODE, link: b"../x"}
    members = find(zipped({"ada.zip": zipped(inner), "../bo.py": CODE}))
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.py")}
    assert written == {"staging/ada/c.py", "staging/ada/d.py", "staging/ada/src/e.py"}
    assert "points outside" in members["ada"].notes[0]


@pytest.mark.parametrize(
    ("upload", "reason"),
    [
        (zipped({"a.py": CODE})[:30], "damaged"),
        (patched(zipped({"a.py": CODE}), 8, b"\1\0"), "password"),
        (zipped({"a.py": CODE}, zipfile.ZIP_BZIP2), "unusual method"),
        (zipped({"a.py": bytes(2**21)}), "size limit"),
        (patched(zipped({"a.py": bytes(2**21)}), 24, struct.pack("<I", 10)), "damaged"),
        (zipped({f"{n}.py": b"" for n in range(11)}), "10 files"),
        (zipped({f".git/{n}": b"" for n in range(21)}), "20 members"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({"a.py": CODE})})})}), "inside one another"),
        (zipped({"a/" * 2000 + "a.py": CODE}), "folders deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_affects_only_its_student(find, monkeypatch, upload, reason):
    for limit, value in {"MAX_STUDENT_MB": 1, "MAX_STUDENT_FILES": 10, "MAX_STUDENT_MEMBERS": 20}.items():
        monkeypatch.setattr(archives, limit, value)
    members = find(zipped({"ada.zip": upload, "bo.py": CODE}))
    assert members["ada"].path is None
    assert reason in members["ada"].problem
    assert contents(members["bo"]) == {"bo.py": CODE}


def test_code_is_graded_without_an_oversized_extra_or_an_environment(find, monkeypatch):
    monkeypatch.setattr(archives, "MAX_STUDENT_MB", 1)
    upload = zipped({"a.mp4": bytes(2**21), "ex5.py": CODE, "env/pyvenv.cfg": b"", "env/bin/tool.py": CODE})
    ada = find(zipped({"ada.zip": upload}))["ada"]
    assert contents(ada) == {"ex5.py": CODE}
    assert "a.mp4" in ada.notes[0]


def test_work_saved_in_a_virtual_environment_is_kept(find, tmp_path):
    source = write(
        tmp_path / "class", {"ada/hw/pyvenv.cfg": b"", "ada/hw/ex5.py": CODE, "ada/a.py": CODE, "bo.py": b""}
    )
    assert contents(find(source)["ada"]) == {"a.py": CODE, "hw/ex5.py": CODE}


def test_memory_does_not_grow_with_a_file(find):
    source = zipped({"ada.zip": zipped({"ex5.ipynb": bytes(20 * 2**20)}, zipfile.ZIP_STORED)})
    tracemalloc.start()
    try:
        members = find(source)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert members["ada"].path
    assert peak < 4 * 2**20


@pytest.mark.parametrize(
    ("source", "message"),
    [(b"text", "not a zip"), (zipped({}), "no submissions"), (zipped({"submission_metadata.yml": b"["}), "export")],
    ids=["damaged", "empty", "metadata"],
)
def test_a_bad_source_is_a_usage_error(find, source, message):
    with pytest.raises(UsageError, match=message):
        find(source)
