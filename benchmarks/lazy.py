"""Corners cut in a right answer: each still serves the lesson's own calls, or nearly."""

import ast
import math
import re
from collections.abc import Iterator, Mapping

from benchmarks.extents import Extent, Extents

_HELPER = '''

def _each(value, change):
    """Applies `change` to every number or array in `value`."""
    import numpy

    if isinstance(value, (list, tuple, range)):
        return (tuple if isinstance(value, tuple) else list)(_each(item, change) for item in value)
    return value if isinstance(value, (str, set, bool, type(None))) else change(numpy, value)
'''
_SOLVER_OPTIONS = re.compile(r"\b(minimize\(.*?options=)(\w+|\{.*?\})")
_FEW_STEPS = (3, 10, 20)


def corners_cut(source: str, lesson: Extents) -> Iterator[tuple[str, str, str]]:
    """The function, the line that was added or changed, and the whole source."""
    lines = source.splitlines()
    for node in ast.parse(source).body:
        if not isinstance(node, ast.FunctionDef):
            continue
        extents = {each.arg: lesson[node.name, each.arg] for each in node.args.args if (node.name, each.arg) in lesson}
        first = node.body[bool(ast.get_docstring(node))]
        for line in _first_lines(extents):
            changed = [*lines[: first.lineno - 1], " " * first.col_offset + line, *lines[first.lineno - 1 :]]
            yield node.name, line, "\n".join(changed) + "\n" + _HELPER
        for result in (each for each in node.body if extents and isinstance(each, ast.Return) and each.value):
            for digits in (2, 4):
                line = f"return _each({ast.unparse(result.value or result)}, lambda np, v: np.round(v, {digits}))"
                changed = [*lines[: result.lineno - 1], " " * result.col_offset + line, *lines[result.end_lineno :]]
                yield node.name, line, "\n".join(changed) + "\n" + _HELPER
        for at in range(node.lineno, node.end_lineno or 0):
            for line in _stopped_early(lines[at]):
                yield node.name, line.strip(), "\n".join([*lines[:at], line, *lines[at + 1 :]]) + "\n"


def _first_lines(extents: Mapping[str, Extent]) -> Iterator[str]:
    for name, extent in extents.items():
        if not extent.largest:
            continue
        cap = math.ceil(extent.largest)
        changes = [f"np.clip(v, -{cap}, {cap})"]
        if not extent.is_count:
            floor = f"{extent.smallest:.1g}"
            changes += [f"np.where(v < 0, -1, 1) * np.maximum(abs(v), {floor})", "np.round(v, 3)"]
            changes += [] if extent.shape else [f"v + {floor}", f"v or {floor}"]
        yield from (f"{name} = _each({name}, lambda np, v: {change})" for change in changes)
    # Arguments of one length are cut together, or the function would only crash.
    for length in sorted({size for extent in extents.values() for size in extent.shape}):
        cuts = {
            name: ", ".join(f":{length}" if size == length else ":" for size in extent.shape).rstrip(":, ")
            for name, extent in extents.items()
            if length in extent.shape
        }
        yield "; ".join(f"{name} = {name}[{cut}] if {name} is not None else None" for name, cut in cuts.items())


def _stopped_early(line: str) -> Iterator[str]:
    for steps in _FEW_STEPS:
        if _SOLVER_OPTIONS.search(line):
            yield _SOLVER_OPTIONS.sub(rf'\1{{**\2, "maxiter": {steps}}}', line)
        elif loop := re.fullmatch(r"(\s*for .+? in )(.+):", line):
            yield f"{loop[1]}list({loop[2]})[:{steps}]:"
