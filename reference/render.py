"""Turn the lesson and the model answer into a script or a notebook, blank or solved."""

import ast
import csv
import hashlib
import json
import re
from collections import Counter
from pathlib import Path
from typing import Any

import jinja2

ROOT = Path(__file__).resolve().parents[1]
CODE_BLOCK = re.compile(r"^```python\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FORMULA = re.compile(r"^(?P<latex>\$\$.*\$\$\n)(?P<plain>(?: {4}.*\n)+)", re.MULTILINE)
HEADING = re.compile(r"^(#{1,3}) (.*)$", re.MULTILINE)


def script(*, solved: bool) -> str:
    """Return the lesson as a Python file, with its text in comments."""
    parts = [source if kind == "code" else _comment(source) for kind, source in _cells(notebook=False, solved=solved)]
    # Formatters allow just one blank line before a block of imports.
    return parts[0] + "\n\n" + "\n\n\n".join(parts[1:]) + "\n"


def notebook(*, solved: bool) -> str:
    """Return the lesson as the text of an .ipynb file with no outputs."""
    cells = []
    seen: Counter[str] = Counter()
    for kind, source in _cells(notebook=True, solved=solved):
        # An id follows the cell's first line, so that adding a cell renames no other.
        stem = hashlib.sha256(source.partition("\n")[0].encode()).hexdigest()[:8]
        if source.startswith("@demo"):
            stem = source.split()[2].removesuffix("():")
        seen[stem] += 1
        cell: dict[str, Any] = {
            "cell_type": kind,
            "id": f"{stem}-{seen[stem]}",
            "metadata": {},
            "source": source.splitlines(keepends=True),
        }
        cells.append(cell | {"execution_count": None, "outputs": []} if kind == "code" else cell)
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def _cells(*, notebook: bool, solved: bool) -> list[tuple[str, str]]:
    """Return the lesson as (cell type, source) pairs."""
    template = jinja2.Template(
        _read("reference/lesson.md.j2"), trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined
    )
    text = template.render(
        notebook=notebook, solved=solved, reservoir=_reservoir(), function=lambda name: _function(name, solved)
    )
    text = FORMULA.sub(r"\g<latex>" if notebook else r"\g<plain>", text)
    pieces = enumerate(CODE_BLOCK.split(text))
    return [("code" if index % 2 else "markdown", piece.strip()) for index, piece in pieces if piece.strip()]


def _function(name: str, solved: bool) -> str:
    """Return a function of the model answer without its annotations and, unless solved, without its body."""
    source = _read("reference/solution.py")
    node = next(node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef) and node.name == name)
    for argument in node.args.args:
        argument.annotation = None
    lines, docstring = source.splitlines(), node.body[0]
    if solved:
        body = lines[docstring.lineno - 1 : node.end_lineno]
    else:
        body = [*lines[docstring.lineno - 1 : docstring.end_lineno], "    raise NotImplementedError"]
    return "\n".join([f"def {name}({ast.unparse(node.args)}):", *body])


def _reservoir() -> dict[str, list[tuple[str, str]]]:
    splits: dict[str, list[tuple[str, str]]] = {}
    for row in csv.DictReader(_read("data/reservoir.csv").splitlines()):
        splits.setdefault(row["split"], []).append((row["water_level_change"], row["outflow"]))
    return splits


def _comment(markdown: str) -> str:
    def underline(heading: re.Match[str]) -> str:
        title = heading[2].replace("`", "")
        rule = {"#": "=" * 118, "##": "=" * len(title), "###": "-" * len(title)}[heading[1]]
        return f"{title}\n{rule}"

    return "\n".join(f"# {line}".rstrip() for line in HEADING.sub(underline, markdown).splitlines())


def _read(path: str) -> str:
    return (ROOT / path).read_text(encoding="utf-8")
