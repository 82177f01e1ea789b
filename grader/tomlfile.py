"""A TOML file that a person typed, checked against the structure that it should have."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.errors import UsageError
from grader.text import decode

MAX_BYTES = 2**20
Shape = TypeVar("Shape")


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is past the size limit of 1 MB.")
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path} could not be read: {error.strerror}.") from None
    return re.sub(r"\r\n?", "\n", decode(data)) if data else ""


def parse(text: str, shape: type[Shape], name: object, keys: Iterable[str] = ()) -> Shape:
    """`keys` are offered as corrections for one that is unknown."""
    try:
        return msgspec.toml.decode(text, type=shape)
    except msgspec.ValidationError as error:
        unknown = re.search(r"unknown field `(.*?)`", str(error))
        fault = str(error).replace("Object contains unknown field", "unknown key").replace("`$.", "`")
        raise UsageError(f"{name}: {fault}.{suggestion(unknown[1], keys) if unknown else ''}") from None
    except (msgspec.DecodeError, RecursionError) as error:
        quotes = ' It has curly quotation marks: use straight ones (").' if re.search("[“”‘’]", text) else ""
        raise UsageError(f"{name} is not valid TOML: {error}.{quotes}") from None


def suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean `{close[0]}`?" if close and close[0] != word else ""
