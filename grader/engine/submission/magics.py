"""IPython's magics, as a notebook has them and as nbconvert and Colab export them."""

import ast
import re
from typing import NamedTuple

from grader.engine.submission.statements import Statement, is_python

RUNS_ITS_BODY = {"time", "capture", "prun", "debug"}
WRITES_A_FILE = {"writefile", "file"}
HOLDS_NO_PROGRAM = {"bash", "sh", "shell", "cmd", "html", "HTML", "markdown", "latex", "svg", "js", "javascript"}
RUNS_A_FILE = {"run", "load"}

# The line magics that give names their values, as Python.
_DEFINING = {
    r"^([ \t]*(?:[\w, ]+=[ \t]*)?)%time[ \t]+": r"\1",
    r"^%pylab\b.*": "import numpy, matplotlib, pylab; from pylab import *",
}
# Colab allows comments above a cell magic.
_CELL_MAGIC = re.compile(r"((?:[ \t]*(?:#.*)?\n)*)[ \t]*%%(\w+)(.*)\n?")
_COLAB_MARK = r"^#.Commented.out.IPython.magic.*\n"
_COMMENTED_CELL = r"# %%\w.*\n(?:#(?: .*)?\n)*"
_COLAB_CELL = re.compile(rf"{_COLAB_MARK}((?:#(?: *| #.*)\n)*{_COMMENTED_CELL})", re.MULTILINE)
_COLAB_LINE = re.compile(r"^# %(run|time|pylab)\b *(.*)", re.MULTILINE)


class Magic(NamedTuple):
    name: str
    arguments: str
    body: str | None = None
    """None for a line magic."""
    line: int = 1


def cell_magic(cell: str) -> Magic | None:
    found = _CELL_MAGIC.match(cell)
    return Magic(found[2], found[3].strip(), cell[found.end() :], found[1].count("\n") + 1) if found else None


def as_python(cell: str) -> str:
    """Any other line magic or shell escape becomes a call of `get_ipython()`, as in an exported script."""
    if is_python(cell):  # importing IPython takes longer than grading
        return cell
    from IPython.core.inputtransformer2 import TransformerManager

    for magic, python in _DEFINING.items():
        cell = re.sub(magic, python, cell, flags=re.MULTILINE)
    # IPython drops leading blank lines, which would shift every line number.
    blank_lines = cell[: len(cell) - len(cell.lstrip())].count("\n")
    try:
        return "\n" * blank_lines + TransformerManager().transform_cell(cell)
    except (SyntaxError, RuntimeError):
        return cell


def uncommented(script: str) -> str:
    """The magics that Colab has commented out, as nbconvert would have written them, each on its own line."""

    def call(commented: re.Match[str]) -> str:
        magic = cell_magic(_without_hashes(commented[1]))
        assert magic
        return f"\nget_ipython().run_cell_magic{magic[:3]!r}" + "\n" * commented[1].count("\n")

    mark = re.search(_COLAB_MARK, script, re.MULTILINE)
    if not mark:
        return script
    before, after = script[: mark.start()], _COLAB_CELL.sub(call, script[mark.start() :] + "\n")
    return before + _COLAB_LINE.sub(lambda line: f"get_ipython().run_line_magic{line.groups()!r}", after)


def commented_cells(script: str) -> list[str]:
    """Without Colab's mark above it, such a cell may as well have been commented out by its author."""
    return [*map(_without_hashes, re.findall(f"^{_COMMENTED_CELL}", f"{script}\n", re.MULTILINE))]


def _without_hashes(comment: str) -> str:
    return re.sub(r"(?m)^# ?", "", comment)


def magic_in(node: ast.AST) -> Magic | None:
    """The magic that a call stands for. `exec(open(name).read())` does what `%run` does."""
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), arguments):
            texts = [each.value for each in arguments if isinstance(each, ast.Constant) and isinstance(each.value, str)]
            match method, texts:
                case "run_cell_magic", [name, line, body]:
                    return Magic(name, line, body)
                case "run_line_magic", [name, line]:
                    return Magic(name, line)
                case "magic", [line]:
                    name, _, line = line.lstrip("%").partition(" ")
                    return Magic(name, line)
        case ast.Call(
            ast.Name("exec"), [ast.Call(ast.Attribute(ast.Call(ast.Name("open"), [ast.Constant(str(name)), *_])))]
        ):
            return Magic("run", f'"{name}"')
        case ast.Call(ast.Name("exec" | "run_path") | ast.Attribute(_, "run_path")):
            return Magic("run", "")
    return None


def exported_cell(statement: Statement) -> str | None:
    """The cell that an exported statement stands for, if it may define something."""
    match statement.nodes:
        case [ast.Expr(call) | ast.Assign(_, call) as node] if magic := magic_in(call):
            if magic.body is not None:
                return f"%%{magic.name} {magic.arguments}\n{magic.body}"
            if magic.name in ("time", "pylab"):
                targets = "".join(f"{ast.unparse(target)} = " for target in getattr(node, "targets", []))
                return targets + as_python(f"%{magic.name} {magic.arguments}")
    return None


def file_named(arguments: str) -> str:
    """The first argument that is no option, with forward slashes."""
    words = re.findall(r"""(?:"[^"]*"|'[^']*'|\\ |\S)+""", arguments)
    name = next((word for word in words if not word.startswith("-")), "")
    return name.strip("\"'").replace("\\ ", " ").replace("\\", "/").removeprefix("./")
