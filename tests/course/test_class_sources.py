import io
import stat
import struct
import tracemalloc
import zipfile

import pytest

from grader.course import archives
from grader.course.sources import find_entries
from grader.errors import UsageError

CODE = b"x = 1\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def patched(data, offset, value):
    """With a field of the last member's index record changed."""
    at = data.rindex(b"PK\x01\x02") + offset
    return data[:at] + value + data[at + len(value) :]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (folder / name).mkdir()
        else:
            (folder / name).write_bytes(content)
    return folder


def contents(entry):
    files = (path for path in entry.path.rglob("*") if path.is_file())
    return {path.relative_to(entry.path).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def find(tmp_path):
    def find(source, **options):
        if isinstance(source, bytes):
            source = write(tmp_path, {"class.zip": source}) / "class.zip"
        (tmp_path / "staging").mkdir(exist_ok=True)
        return {entry.student: entry for entry in find_entries(source, tmp_path / "staging", **options)}

    return find


@pytest.fixture(params=["zip", "wrapped zip", "folder"])
def download(request, tmp_path, find):
    def download(files):
        if request.param == "folder":
            return find(write(tmp_path / "class", files))
        wrapper = "export/" if request.param == "wrapped zip" else ""
        return find(zipped({wrapper + name: content for name, content in files.items()}))

    return download


def test_plain_files_and_folders(download):
    entries = download(
        {
            "ada.py": CODE,
            "ada.ipynb": b"{}",
            "Bo.PY": CODE,
            "cy.pdf": b"%PDF",
            "di/": b"",
            "eve/src/ex5.py": CODE,
            "学生甲.zip": zipped({"inner.ZIP": zipped({"ex5.py": CODE}), "__MACOSX/._inner.ZIP": b""}),
            **dict.fromkeys(["__MACOSX/ada.py", "._ada.py", ".DS_Store", ".ipynb_checkpoints/a.py", "README.md"], b""),
        }
    )
    assert list(entries) == ["Bo", "ada", "cy", "di", "eve", "学生甲"]
    assert contents(entries["ada"]) == {"ada.py": CODE, "ada.ipynb": b"{}"}
    assert contents(entries["eve"]) == {"src/ex5.py": CODE}
    assert contents(entries["学生甲"]) == {"ex5.py": CODE}
    assert (entries["cy"].path, entries["di"].path) == (None, None)
    assert "cy.pdf" in entries["cy"].problem
    assert "empty" in entries["di"].problem


def test_canvas(download):
    entries = download(
        {
            "testada_11_999_ex5.py": b"old",
            "testada_LATE_11_1000_ex5-1.py": b"new",
            "testada_11_998_helpers.py": CODE,
            "testada_12_1001_ex5-0a1b2c3d-0000-4000-8000-0123456789ab.py": CODE,
            "student_7_13_1002_ex5.py": CODE,
            "学生乙_14_1003_20240131_ex5.py": CODE,
            "testbo_15_link.html": b"",
            "LATE_anon_aB3xZ_1004_ex5.py": CODE,
            "index.html": b"",
        }
    )
    assert list(entries) == ["anon_aB3xZ", "student_7_13", "testada_11", "testada_12", "testbo_15", "学生乙_14"]
    ada = entries["testada_11"]
    assert contents(ada) == {"ex5.py": b"new", "helpers.py": CODE}
    assert (ada.lms_id, ada.late, ada.notes) == ("11", True, ("Resubmitted: ex5-1.py replaces ex5.py.",))
    assert contents(entries["testada_12"]) == {"ex5.py": CODE}
    assert contents(entries["学生乙_14"]) == {"20240131_ex5.py": CODE}
    assert "link.html" in entries["testbo_15"].problem


def test_moodle(download):
    entries = download(
        {
            "Ada Test_7_assignsubmission_file/ex5.py": CODE,
            "Ada Test_7_assignsubmission_onlinetext/onlinetext.html": b"",
            "Ada Test_8_assignsubmission_file_/ex5.py": b"other",
            "Bo Test_9_assignsubmission_file_my_ex5.py": CODE,
        }
    )
    assert {key: (entry.name, entry.lms_id, contents(entry)) for key, entry in entries.items()} == {
        "adatest_7": ("Ada Test", "7", {"ex5.py": CODE, "onlinetext.html": b""}),
        "adatest_8": ("Ada Test", "8", {"ex5.py": b"other"}),
        "botest_9": ("Bo Test", "9", {"my_ex5.py": CODE}),
    }


def test_gradescope(download):
    def record(number, day, *people):
        submitters = "".join(f"  - :name: {name}\n    :sid: {sid}\n    :email: {name}@x.test\n" for name, sid in people)
        return f"submission_{number}:\n  :submitters:\n{submitters}  :created_at: 2025-01-0{day} 10:00:00 Z\n...\n"

    metadata = record(1, 2, ("Ada", "007"), ("Bo", "")) + record(2, 1, ("Ada", "007")) + record(3, 1, ("Cy", "9"))
    entries = download(
        {"submission_metadata.yml": metadata.encode(), "submission_1/a.py": b"new", "submission_2/a.py": b"old"}
    )
    assert list(entries) == ["ada_007", "bo_Bo", "cy_9"]
    assert contents(entries["ada_007"]) == contents(entries["bo_Bo"]) == {"a.py": b"new"}
    assert "Resubmitted" in entries["ada_007"].notes[0]
    assert "missing" in entries["cy_9"].problem


@pytest.mark.parametrize("names", [["ex_5_1_ada", "ex_5_1_bo"], ["ada_2024_10_30", "bo_2024_10_31"]])
def test_numbers_in_plain_names_are_not_canvas_ids(find, names):
    assert list(find(zipped({f"{name}.py": CODE for name in names}))) == names


def test_a_folder_that_holds_only_the_download(find, tmp_path):
    source = write(tmp_path / "class", {"submissions.zip": zipped({"ada_1_2_ex5.py": CODE, "bo_3_4_ex5.py": CODE})})
    assert list(find(source)) == ["ada_1", "bo_3"]


def test_keys_are_safe_and_distinct_everywhere(find):
    entries = find(zipped({"Ada.py": b"1", "ada.py": b"2", "con.py": CODE, "a?b.py": CODE, "名" * 200 + ".py": CODE}))
    assert list(entries) == ["Ada", "_con", "a_b", "ada~2", "名" * 50]
    assert contents(entries["ada~2"]) == {"ada.py": b"2"}


@pytest.mark.parametrize(("name", "encoding"), [("学生", "utf-8"), ("学生", "gbk"), ("Müller", "cp437")])
def test_names_without_the_utf8_flag(find, name, encoding):
    raw = name.encode(encoding)
    assert list(find(zipped({"Q" * len(raw) + ".py": CODE}).replace(b"Q" * len(raw), raw))) == [name]


def test_folders_stay_in_place_unless_they_hold_what_is_ignored(find, tmp_path):
    source = write(tmp_path / "class", dict.fromkeys(["ada/a.py", "bo/b.py", "bo/rubric.toml", "out/1/x.py"], CODE))
    entries = find(source, ignore=[source / "out/1", source / "bo/rubric.toml"])
    assert list(entries) == ["ada", "bo"]
    assert entries["ada"].path == (source / "ada").resolve()
    assert contents(entries["bo"]) == {"b.py": CODE}


def test_links_are_not_followed(find, tmp_path):
    source = write(tmp_path / "class", {"ada/a.py": CODE, "bo/b.py": CODE})
    try:
        (source / "bo/copied.py").symlink_to(source / "ada/a.py")
        (source / "cy").symlink_to(source / "ada")
    except OSError:
        pytest.skip("this account can't make links")
    entries = find(source)
    assert contents(entries["bo"]) == {"b.py": CODE}
    assert "link" in entries["cy"].problem


def test_nothing_is_written_outside_the_students_folder(find, tmp_path):
    link = zipfile.ZipInfo("link.py")
    link.external_attr = stat.S_IFLNK << 16
    inner = {"../a.py": CODE, "..\\b.py": CODE, "/c.py": CODE, "C:\\d.py": CODE, "src\\e.py": CODE, link: b"../x"}
    entries = find(zipped({"ada.zip": zipped(inner), "../bo.py": CODE}))
    written = {path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.py")}
    assert written == {"staging/ada/c.py", "staging/ada/d.py", "staging/ada/src/e.py"}
    assert "points outside" in entries["ada"].notes[0]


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
    entries = find(zipped({"ada.zip": upload, "bo.py": CODE}))
    assert entries["ada"].path is None
    assert reason in entries["ada"].problem
    assert contents(entries["bo"]) == {"bo.py": CODE}


def test_code_is_graded_without_an_oversized_extra_or_an_environment(find, monkeypatch):
    monkeypatch.setattr(archives, "MAX_STUDENT_MB", 1)
    upload = zipped({"a.mp4": bytes(2**21), "ex5.py": CODE, "env/pyvenv.cfg": b"", "env/bin/tool.py": CODE})
    ada = find(zipped({"ada.zip": upload}))["ada"]
    assert contents(ada) == {"ex5.py": CODE}
    assert "a.mp4" in ada.notes[0]


def test_memory_does_not_grow_with_a_file(find):
    source = zipped({"ada.zip": zipped({"ex5.ipynb": bytes(20 * 2**20)}, zipfile.ZIP_STORED)})
    tracemalloc.start()
    try:
        entries = find(source)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert entries["ada"].path
    assert peak < 4 * 2**20


@pytest.mark.parametrize(
    ("source", "message"),
    [(b"text", "not a zip"), (zipped({}), "no submissions"), (zipped({"submission_metadata.yml": b"["}), "export")],
    ids=["damaged", "empty", "metadata"],
)
def test_a_bad_source_is_a_usage_error(find, source, message):
    with pytest.raises(UsageError, match=message):
        find(source)
