"""Making the files that a class hands in."""

import io
import zipfile

CODE = b"x = 1\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            (folder / name).mkdir()
        else:
            (folder / name).write_bytes(content)
    return folder


def contents(member):
    files = (path for path in member.path.rglob("*") if path.is_file())
    return {path.relative_to(member.path).as_posix(): path.read_bytes() for path in files}
