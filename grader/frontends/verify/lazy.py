"""Corners cut in a model answer: caps, floors, truncation, rounding and early stops that would serve the lesson."""

import ast
import math
from collections.abc import Iterator, Mapping

from grader.frontends.verify.extents import Extent, Extents
from grader.frontends.verify.mutants import Mutant, replaced

# It goes into the original too, so that a diff shows only the corner that was cut.
_HELPER = """

def _every_number(value, change):
    import numpy

    if isinstance(value, (list, tuple, range)):
        return (tuple if isinstance(value, tuple) else list)(_every_number(item, change) for item in value)
    return value if isinstance(value, (str, set, dict, bool, type(None))) else change(numpy, value)
"""
_FEW_STEPS = (3, 10, 20)


def corners_cut(source: str, lesson: Extents, results: Extents) -> Iterator[Mutant]:
    source += _HELPER
    for function in (node for node in ast.parse(source).body[:-1] if isinstance(node, ast.FunctionDef)):
        first = function.body[min(bool(ast.get_docstring(function)), len(function.body) - 1)]
        extents = {name: extent for (owner, name), extent in lesson.items() if owner == function.name}
        extents = dict(zip((each.arg for each in function.args.args), extents.values()))
        original = ast.get_source_segment(source, first)
        changes: list[tuple[ast.AST, str]] = [
            (first, f"{line}\n{' ' * first.col_offset}{original}") for line in _first_lines(extents)
        ]
        for node in ast.walk(function):
            changes += _stopped_early(node)
        result = results.get((function.name, ""))
        if result and result.largest and not result.is_count:
            for value in (node.value for node in function.body if isinstance(node, ast.Return) and node.value):
                code = ast.unparse(value)
                changes += [(value, f"_every_number({code}, lambda np, v: np.round(v, {digits}))") for digits in (2, 4)]
        yield from (Mutant(function.name, source, replaced(source, *change)) for change in changes)


def _first_lines(extents: Mapping[str, Extent]) -> Iterator[str]:
    for name, extent in extents.items():
        if not extent.largest or (extent.is_count and extent.largest == 1):
            continue
        cap = math.ceil(extent.largest)
        changes = [f"np.clip(v, -{cap}, {cap})"]
        if not extent.is_count:
            floor = f"{extent.smallest:.1g}"
            changes += [f"np.where(v < 0, -1, 1) * np.maximum(abs(v), {floor})", "np.round(v, 3)"]
            changes += [] if extent.shape else [f"v + {floor}", f"v or {floor}"]
        yield from (f"{name} = _every_number({name}, lambda np, v: {change})" for change in changes)
    # Arguments of one length are cut together, or the function would only crash.
    for length in sorted({size for extent in extents.values() for size in extent.shape}):
        cuts = {
            name: ", ".join(f":{length}" if size == length else ":" for size in extent.shape).rstrip(":, ")
            for name, extent in extents.items()
            if length in extent.shape
        }
        yield "; ".join(
            f"{name} = {name}[{cut}] if hasattr({name}, '__len__') else {name}" for name, cut in cuts.items()
        )


def _stopped_early(node: ast.AST) -> Iterator[tuple[ast.AST, str]]:
    for steps in _FEW_STEPS:
        if isinstance(node, ast.For):
            yield node.iter, f"list({ast.unparse(node.iter)})[:{steps}]"
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith("minimize"):
            options = next((ast.unparse(each.value) for each in node.keywords if each.arg == "options"), "{}")
            others = map(ast.unparse, [*node.args, *(each for each in node.keywords if each.arg != "options")])
            yield node, f"{ast.unparse(node.func)}({', '.join(others)}, options={{**{options}, 'maxiter': {steps}}})"
