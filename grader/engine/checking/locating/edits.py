"""Copies of a function, each with one small edit: a statement is moved, or a piece of one is replaced."""

import ast
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, pairwise
from os.path import commonprefix
from typing import Any, NamedTuple

from grader.engine.checking.locating.changes import but_with
from grader.engine.checking.locating.kinds import RANKS, Kind
from grader.engine.checking.locating.repairs import repairs_of
from grader.engine.checking.locating.scope import Scope

_HOLDS_ITSELF = re.compile(r"\b(\w+)\.append\([\d (*[]*\1\b(?![.[])")
"""NumPy would fill the memory in making an array of such a list, and take no step that could be counted."""
_REACHES_OUT = re.compile(
    r"\b(os|shutil|subprocess|pathlib|Path|open|eval|exec|save\w*|to_csv|unlink|(?<!\.)(remove|rmtree|system))[.(]"
)
"""Edited, such code might write to or delete what its author never meant it to."""
_LONGEST = 2500
_MOST_TWINS = 4
_Change = tuple[Kind, list[Any], list[str], Any]
"""With the code that it moves or replaces, the lines that result, and a detail."""


class Edit(NamedTuple):
    kind: Kind
    nodes: list[Any]
    """What it moves or replaces, in the function as it was written."""
    source: str
    """The whole function."""
    detail: str | ast.stmt
    """The repair's, or the block that a statement enters or leaves."""


def plain_text(function: ast.FunctionDef) -> str:
    """With no docstring, and each statement on one line."""
    return ast.unparse(_undocumented(function))


def can_be_edited(function: ast.FunctionDef) -> bool:
    return len(plain_text(function)) <= _LONGEST and not reaches_out(function) and not function.decorator_list


def reaches_out(function: ast.FunctionDef) -> bool:
    return bool(_REACHES_OUT.search(plain_text(function)))


def edits_of(
    function: ast.FunctionDef,
    expected_texts: Sequence[str] = (),
    functions: Sequence[str] = (),
    ruled_out: Collection[Kind] = (),
) -> list[Edit]:
    """Each is made in the function's plain text, and no two are alike. Those that tell most come first."""
    text = plain_text(function)
    plain, lines = ast.parse(text).body[0], text.split("\n")
    written: dict[Any, Any] = dict(zip(ast.walk(plain), ast.walk(_undocumented(function))))
    moves = (move for block in _blocks(plain) for move in [*_moves(block, lines), *_regroupings(block, lines)])
    changes = [
        *moves,
        *_endings(plain, lines),
        *_replacements(plain, lines, Scope.of(plain, expected_texts, functions)),
    ]
    unique: dict[str, Edit] = {}
    for kind, nodes, changed, detail in sorted((each for each in changes if each[0] not in ruled_out), key=_rank):
        source, detail = "\n".join(changed), detail if isinstance(detail, str) else written[detail]
        unique.setdefault(source, Edit(kind, [written[node] for node in nodes], source, detail))
    return [edit for edit in unique.values() if edit.source != text and not _HOLDS_ITSELF.search(edit.source)]


def _rank(change: _Change) -> tuple[int, ...]:
    kind, nodes, *_ = change
    length = nodes[0].end_col_offset - nodes[0].col_offset
    # An unused argument belongs where it is needed, and not in the place of a step further up.
    line = -nodes[0].lineno if kind == Kind.UNUSED else nodes[0].lineno
    # Of a name that is typed twice, the second is the slip.
    repeats = kind == Kind.FORGOTTEN
    # It is better to take out a whole term than to make it harmless.
    return RANKS[kind], len(nodes), line, -length if kind == Kind.TERM else length, -nodes[0].col_offset * repeats


def _replacements(function: ast.stmt, lines: list[str], scope: Scope) -> Iterator[_Change]:
    """Of one piece of code, and of its twins with it, since a slip is often copied."""

    def text_of(node: Any) -> str:
        return lines[node.lineno - 1].encode()[node.col_offset : node.end_col_offset].decode(errors="replace")

    def replaced(codes: dict[Any, str]) -> list[str]:
        changed = list(lines)
        for node in sorted(codes, key=lambda node: -node.col_offset):
            line = changed[node.lineno - 1].encode()
            line = line[: node.col_offset] + codes[node].encode() + line[node.end_col_offset :]
            changed[node.lineno - 1] = line.decode(errors="replace")
        return changed

    twins: dict[tuple[Any, ...], dict[Any, tuple[str, str]]] = defaultdict(dict)
    parents = {node: parent for parent in ast.walk(function) for node in ast.iter_child_nodes(parent)}
    for node, parent in parents.items():
        if isinstance(node, ast.expr | ast.stmt) and node.lineno == node.end_lineno:
            old, owner = text_of(node), getattr(parent, "func", None)
            for kind, new, detail in dict.fromkeys(repairs_of(node, parent, scope)):
                yield kind, [node], replaced({node: new}), detail
                # A copy is in a like place, or calls the same function, or is simply near.
                likes = [text_of(owner) if owner else type(parent), text_of(getattr(node, "func", node))]
                for like in [*likes, parent, node.lineno, None]:
                    twins[kind, _difference(old, new), type(node), like][node] = new, detail
    names = [node for node in parents if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)]
    variables = sorted((node for node in names if node.id in scope.first_set), key=_position)
    for one, other in combinations(variables, 2):
        is_near = other.lineno - one.lineno <= 1 and parents[one] is not parents[other]
        if is_near and (one.id in scope.parameters) == (other.id in scope.parameters):
            yield Kind.EXCHANGED, [one, other], replaced({one: other.id, other: one.id}), other.id
    for (kind, *_), codes in twins.items():
        groups = [*combinations(codes, 2), tuple(codes)] if len(codes) <= _MOST_TWINS else [tuple(codes)]
        for group in (group for group in groups if len(group) > 1):
            nodes = sorted(group, key=_position)
            yield kind, nodes, replaced({node: codes[node][0] for node in nodes}), codes[nodes[0]][1]


def _position(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _endings(function: Any, lines: list[str]) -> Iterator[_Change]:
    """A `return` that was left out, or two that have changed places."""
    if isinstance(last := function.body[-1], ast.Assign):
        name = ast.unparse(last.targets[0])
        yield Kind.UNRETURNED, [last], [*lines, f"    return {name}"], name
    returns = [node for node in _statements(function.body) if isinstance(node, ast.Return)]
    for one, other in combinations(returns, 2):
        yield Kind.ANSWERS, [one], _exchanged(one, other, lines), other


def _exchanged(one: ast.stmt, other: ast.stmt, lines: list[str]) -> list[str]:
    """Each statement's first line takes the other's place and indent."""
    changed = list(lines)
    for place, source in [(one, other), (other, one)]:
        changed[place.lineno - 1] = " " * place.col_offset + lines[source.lineno - 1].lstrip()
    return changed


def _difference(old: str, new: str) -> tuple[str, str]:
    """The same for two edits that add the same thing to different code, or take the same thing away."""
    if old.isdigit() and new.isdigit():
        return "", str(int(new) - int(old))
    bare = new[1:-1] if new.startswith("(") and new.endswith(")") else new
    if old in new or bare in old:
        return ("", new.replace(old, "…")) if old in new else (old.replace(bare, ""), "")
    start = len(commonprefix([old, bare]))
    end = len(commonprefix([old[start:][::-1], bare[start:][::-1]]))
    return old[start : len(old) - end], bare[start : len(bare) - end]


def _undocumented(function: ast.FunctionDef) -> ast.FunctionDef:
    return but_with(function, body=function.body[bool(ast.get_docstring(function)) :], returns=None)


def _statements(block: list[Any]) -> Iterator[ast.stmt]:
    for node in block:
        yield node
        yield from _statements([*getattr(node, "body", []), *getattr(node, "orelse", [])])


def _blocks(function: ast.stmt) -> Iterator[list[Any]]:
    return (getattr(node, field, []) for node in _statements([function]) for field in ("body", "orelse"))


def _names_shared(one: ast.AST, other: ast.AST) -> set[str]:
    """Those that both statements use, and that either may change."""
    first, second = ({each.id for each in ast.walk(node) if isinstance(each, ast.Name)} for node in (one, other))
    changed = re.findall(
        r"(\w+)(?:\[.*\])? [-+*/]?= |(\w+)\.\w+\(|(\w+), .* = ", f"{ast.unparse(one)}\n{ast.unparse(other)}"
    )
    return first & second & {"".join(each) for each in changed} - {"np"}


def _moves(block: list[Any], lines: list[str]) -> Iterator[_Change]:
    """A statement left out or moved past its neighbour, or one or two moved into or out of a block."""

    def moved(kind: Kind, nodes: list[Any], below: int, column: int, detail: str | ast.stmt) -> _Change:
        first, last = nodes[0].lineno - 1, nodes[-1].end_lineno
        own = [" " * column + line[nodes[0].col_offset :] for line in lines[first:last]]
        rest, at = lines[:first] + lines[last:], below if below <= first else below - len(own)
        return kind, nodes, rest[:at] + own + rest[at:], detail

    for at, node in enumerate(block):
        yield Kind.EXTRA, [node], lines[: node.lineno - 1] + lines[node.end_lineno :], ""
        for later in block[at + 2 : at + 6]:
            if _names_shared(node, later):
                yield moved(Kind.LATE, [later], node.lineno - 1, node.col_offset, node)
        if following := block[at + 1 : at + 3]:
            for name in sorted(_names_shared(node, following[0]))[:1]:
                yield moved(Kind.SEQUENCE, following[:1], node.lineno - 1, node.col_offset, name)
            if isinstance(node, ast.If) and isinstance(following[0], ast.If):
                second = following[0].lineno - 1
                joined = lines[second].replace("if ", "elif ", 1)
                yield Kind.BRANCH, following[:1], [*lines[:second], joined, *lines[second + 1 :]], ""
        for count in range(1, len(following) + 1) if isinstance(node, ast.If) and not node.orelse else ():
            _, nodes, changed, _ = moved(
                Kind.OTHERWISE, following[:count], node.end_lineno, node.body[0].col_offset, node
            )
            changed.insert(node.end_lineno, " " * node.col_offset + "else:")
            yield Kind.OTHERWISE, nodes, changed, node
        match node:
            case ast.For(body=body) if inner := next((each for each in body if isinstance(each, ast.For)), None):
                yield Kind.LOOPS, [node], _exchanged(node, inner, lines), inner
            case ast.If(orelse=[ast.If() as other]):
                first, middle, end = node.lineno - 1, other.lineno - 1, other.body[-1].end_lineno
                # Each condition takes the other's `if` or `elif`.
                (word, test), (other_word, other_test) = (lines[each].split("if ", 1) for each in (first, middle))
                swapped = [f"{word}if {other_test}", *lines[middle + 1 : end], f"{other_word}if {test}"]
                yield Kind.ORDER, [node], [*lines[:first], *swapped, *lines[first + 1 : middle], *lines[end:]], ""
        if isinstance(node, ast.If) and not node.orelse:
            stop = " " * node.body[0].col_offset + "break"
            yield Kind.STOP, node.body[-1:], [*lines[: node.end_lineno], stop, *lines[node.end_lineno :]], ""
        for count in range(3, len(node.body)) if isinstance(node, ast.For | ast.While | ast.If) else ():
            yield moved(Kind.BELOW, node.body[-count:], node.end_lineno, node.col_offset, node)
        for count in (1, 2) if isinstance(node, ast.For | ast.While | ast.If) else ():
            inside, end = node.body[0].col_offset, node.end_lineno
            yield moved(Kind.ABOVE, node.body[:count], node.lineno - 1, node.col_offset, node)
            yield moved(Kind.BELOW, node.body[-count:], end, node.col_offset, node)
            if node.orelse and node.orelse[0].col_offset > node.col_offset:  # an `else`, and no `elif`
                yield moved(Kind.BELOW, node.orelse[-count:], end, node.col_offset, node)
            for start in range(max(at - 4, 0), at - count + 1):
                for below in [node.lineno, *(each.end_lineno for each in node.body[: 3 * (count == 1)])]:
                    yield moved(Kind.INSIDE, block[start : start + count], below, inside, node)
            if following:
                yield moved(Kind.INSIDE, following[:count], end, inside, node)


def _regroupings(block: list[Any], lines: list[str]) -> Iterator[_Change]:
    """Two loops made into one, or one into two."""
    loops = [node for node in block if isinstance(node, ast.For)]
    for one, other in pairwise(loops):
        if ast.unparse(one.target) == ast.unparse(other.target):
            end, between = one.body[-1].end_lineno, lines[one.body[-1].end_lineno : other.lineno - 1]
            above, first = lines[: one.lineno - 1], lines[one.lineno - 1 : end]
            yield Kind.TWO_LOOPS, [other], [*above, *between, *first, *lines[other.lineno :]], one
    for loop in loops:
        for node in loop.body[1:]:
            at = node.lineno - 1
            yield Kind.ONE_LOOP, [node], [*lines[:at], lines[loop.lineno - 1], *lines[at:]], loop
