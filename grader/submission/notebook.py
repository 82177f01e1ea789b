"""A notebook's code cells as plain Python. Outputs and metadata are never read."""

import json
import re
import warnings
from typing import Any

from grader.submission.files import Unreadable
from grader.submission.statements import is_python

# The magics that give names their values, as Python. All others do nothing.
_DEFINING_MAGICS = {
    r"\A(\s*)%%(time|capture|prun)\b.*": r"\1",
    r"^([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+": r"\1",
    r"""^%run[ \t]+(?:-i[ \t]+)?["']?(?:\./)?([^\W\d]\w*)(?:\.py)?["']?[ \t\r]*$""": r"from \1 import *",
    r"^%pylab\b.*": "import numpy, matplotlib, pylab; from pylab import *",
}


def code_cells(name: str, text: str) -> list[tuple[int, str]]:
    """Each code cell's position among all the cells, from 1, and its code."""
    return [(number, as_python(source)) for number, source in _sources(name, text) if source.strip()]


def as_python(cell: str) -> str:
    if is_python(cell):  # importing IPython takes longer than grading
        return cell
    from IPython.core.inputtransformer2 import TransformerManager

    for magic, python in _DEFINING_MAGICS.items():
        cell = re.sub(magic, python, cell, flags=re.MULTILINE)
    # IPython drops leading blank lines, which would shift every line number.
    blank_lines = cell[: len(cell) - len(cell.lstrip())].count("\n")
    try:
        return "\n" * blank_lines + TransformerManager().transform_cell(cell)
    except (SyntaxError, RuntimeError):
        return cell


def _sources(name: str, text: str) -> list[tuple[int, str]]:
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"{name} {_why_not_json(text)} ({error}).") from None
    try:
        # nbformat would refuse today's format over faults in metadata and outputs, and grading needs neither.
        cells = enumerate(document["cells"] if "cells" in document else _upgraded(text).cells, start=1)
        return [
            (number, "".join(cell.get("source") or "")) for number, cell in cells if cell.get("cell_type") == "code"
        ]
    except Exception as error:  # a malformed document raises many kinds
        raise Unreadable(f"{name} is JSON but not a Jupyter notebook ({str(error)[:100]}).") from None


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
