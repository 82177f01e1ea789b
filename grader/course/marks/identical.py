"""Which submissions hold the same code, whatever their comments, docstrings, layout and file names."""

import ast
import hashlib
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from grader.course.marks.grades import Grade
from grader.engine.submission.files import Unreadable
from grader.engine.submission.program import Module, load


class _WithoutProse(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        return None if isinstance(node.value, ast.Constant) else node


def code_digest(path: Path, max_mb: float) -> str:
    """Empty if there is no code to compare."""
    try:
        modules = sorted(filter(None, map(_essence, load(path, max_mb).modules)))
    except (Unreadable, RecursionError):
        return ""
    return hashlib.sha256(ascii(modules).encode()).hexdigest()[:32] if modules else ""


def _essence(module: Module) -> list[str]:
    trees = [ast.dump(kept) for node in module.nodes if (kept := _WithoutProse().visit(node))]
    return trees + ["".join(statement.text.split()) for statement in module.statements if statement.error]


def identical_sets(grades: Iterable[Grade]) -> list[list[Grade]]:
    """The largest first. A group that handed in one submission together is no copy of itself."""
    by_digest: dict[str, list[Grade]] = defaultdict(list)
    for grade in grades:
        if grade.code_digest:
            by_digest[grade.code_digest].append(grade)
    copied = [
        same for same in by_digest.values() if len({each.member.group or each.member.student for each in same}) > 1
    ]
    return sorted(copied, key=len, reverse=True)
