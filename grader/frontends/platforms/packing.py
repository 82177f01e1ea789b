"""Zip archives, and the fixed files that go in them."""

import io
import stat
import zipfile
from pathlib import Path


def fixed_file(name: str) -> bytes:
    """With Unix line ends even from a Windows checkout, since these files run on Linux."""
    return (Path(__file__).parent / "files" / name).read_text(encoding="utf-8").encode()


def zipped(files: dict[str, bytes]) -> bytes:
    """Scripts are executable, and the same files always give the same archive."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or unzip would ignore the mode
            entry.external_attr = (stat.S_IFREG | (0o755 if data.startswith(b"#!") else 0o644)) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
