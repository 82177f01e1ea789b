"""The running grader as a wheel again. An installed package has no source tree for a build tool to work on."""

import base64
import hashlib
from importlib import metadata
from pathlib import Path

import msgspec

from grader.engine.job import PACKAGE
from grader.frontends.platforms.packing import zipped

_WHEEL = b"Wheel-Version: 1.0\nGenerator: biasvar-grader\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_wheel() -> tuple[str, bytes]:
    """Its file name and its contents."""
    installed = metadata.distribution("biasvar-grader")
    stem = f"biasvar_grader-{installed.version}"
    info = f"{stem}.dist-info"
    files = _read(PACKAGE, PACKAGE.name) | _kept_outside_the_package()
    files |= {f"{info}/{name}": (installed.read_text(name) or "").encode() for name in ("METADATA", "entry_points.txt")}
    files[f"{info}/WHEEL"] = _WHEEL
    record = [f"{name},sha256={_digest(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    return f"{stem}-py3-none-any.whl", zipped(files)


def _kept_outside_the_package() -> dict[str, bytes]:
    """What a build would copy in. Only an editable checkout lacks it."""
    settings = PACKAGE.parent / "pyproject.toml"
    if (PACKAGE / "exercise" / "bundled").is_dir():
        return {}
    wheel = msgspec.toml.decode(settings.read_bytes())["tool"]["hatch"]["build"]["targets"]["wheel"]
    files: dict[str, bytes] = {}
    for source, target in wheel["force-include"].items():
        files |= _read(PACKAGE.parent / source, target)
    return files


def _read(path: Path, name: str) -> dict[str, bytes]:
    if path.is_file():
        return {name: path.read_bytes()}
    files: dict[str, bytes] = {}
    for child in sorted(path.iterdir()):
        if child.name != "__pycache__" and not child.name.startswith("."):
            files |= _read(child, f"{name}/{child.name}")
    return files


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
