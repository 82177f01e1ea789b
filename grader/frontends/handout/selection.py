"""What is left of a lesson when the rubric drops some of its questions."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from grader.engine.loading.exercise import CODE_BLOCK
from grader.engine.submission.outline import NameGraph, bound_names, used_names
from grader.engine.submission.statements import Statement, split

PLACE = re.compile(r"^\0(\w+)\0$", re.MULTILINE)
"""Where a question stands in a lesson."""


@dataclass
class Passage:
    text: str
    is_kept: bool


def passages(lesson: str, asked: Collection[str]) -> Iterator[Passage]:
    """One for each heading. A section whose questions are all dropped goes with them, its subsections too."""
    prose = CODE_BLOCK.sub(lambda block: " " * len(block[0]), lesson)
    starts = [(0, 0), *((heading.start(), len(heading[1])) for heading in re.finditer(r"(?m)^(#+) ", prose))]
    dropped_until = 0
    for at, ((start, level), (stop, _)) in enumerate(zip(starts, [*starts[1:], (len(lesson), 0)])):
        end = next((later for later, depth in starts[at + 1 :] if depth <= level), len(lesson))
        placed = PLACE.findall(lesson[start:end])
        if level and placed and not set(placed) & set(asked):
            dropped_until = max(dropped_until, end)
        yield Passage(lesson[start:stop], start >= dropped_until)


def joined(parts: list[Passage], dropped: Collection[str]) -> str:
    """Code that needs a dropped question goes. Code that the rest needs stays, even if the text around it goes."""
    blocks = [(code, part.is_kept) for part in parts for code in CODE_BLOCK.findall(part.text)]
    statements = [(each, is_kept) for code, is_kept in blocks for each in split("", code)]
    graph = NameGraph(node for each, _ in statements for node in each.nodes)

    def needs(statement: Statement) -> set[str]:
        names = {name for node in statement.nodes for name in used_names(node)}
        return names | graph.reach(*names)

    def can_run(statement: Statement) -> bool:
        return needs(statement).isdisjoint(dropped) or statement.text.endswith("raise NotImplementedError")

    needed = {name for each, is_kept in statements if is_kept and can_run(each) for name in needs(each)}

    def pruned(code: str, is_kept: bool) -> str:
        own = split("", code)
        kept = [
            each.text
            for each in own
            if can_run(each) and (is_kept or any(needed.intersection(bound_names(node)) for node in each.nodes))
        ]
        code = code.strip() if len(kept) == len(own) else "\n\n\n".join(kept)
        return f"```python\n{code}\n```" if kept else ""

    return "\n\n".join(
        CODE_BLOCK.sub(lambda block: pruned(block[1], True), part.text)
        if part.is_kept
        else "\n\n".join(pruned(code, False) for code in CODE_BLOCK.findall(part.text))
        for part in parts
    )
