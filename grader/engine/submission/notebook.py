"""A notebook's cells. Outputs are never read."""

import json
import re
import warnings
from typing import Any

from grader.engine.submission.files import Unreadable


def looks_like_one(text: str) -> bool:
    return re.match(r'\s*\{\s*"(cells|nbformat|metadata)"', text) is not None


def cells(name: str, text: str) -> list[tuple[int, str, str]]:
    """The position from 1, the type and the text of each cell that is not blank."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"{name} {_why_not_json(text)} ({error}).") from None
    try:
        # nbformat would refuse today's format over faults in metadata and outputs, and grading needs neither.
        found = [
            (number, str(cell.get("cell_type")), "".join(cell.get("source") or cell.get("input") or ""))
            for number, cell in enumerate(document["cells"] if "cells" in document else _upgraded(text).cells, start=1)
        ]
    except Exception as error:  # a malformed document raises many kinds
        raise Unreadable(f"{name} is JSON but not a Jupyter notebook ({str(error)[:100]}).") from None
    language = _language(document)
    # The metadata may be left over from another kernel.
    if "python" not in language.lower() and not any(re.search(r"\bdef \w+\(", source) for _, _, source in found):
        raise Unreadable(f"{name} is a notebook in {language[:40]}, not in Python.")
    return [cell for cell in found if cell[2].strip()]


def _language(document: dict[str, Any]) -> str:
    match document.get("metadata"):
        case {"kernelspec": {"language": str(name)}} | {"language_info": {"name": str(name)}} if name:
            return name
    return "python"


def _upgraded(text: str) -> Any:
    import nbformat

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return nbformat.convert(nbformat.reader.reads(text), 4)


def _why_not_json(text: str) -> str:
    if re.search(r"^<{7} ", text, re.MULTILINE):
        return "holds an unresolved git merge conflict"
    if text.lstrip().startswith("{"):
        return "is cut short or damaged: save or download the notebook again"
    if text.lstrip().startswith("<"):
        return "is a web page, not a notebook: download the .ipynb file itself"
    return "is not a Jupyter notebook: it is not JSON"
