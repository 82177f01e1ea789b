"""The first expression that should give one of a right answer's quantities, and does not.

It is found by putting each quantity in the place of each expression, and seeing whether the checks then pass.
"""

import ast
import copy
import json
import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import combinations, cycle, islice, pairwise
from typing import Any, NamedTuple

from grader.engine.checking.explaining.rules import names_read
from grader.engine.checking.failure import Call
from grader.engine.checking.forms import numbers_in
from grader.engine.checking.locating.edits import plain_text
from grader.engine.checking.locating.quantities import Quantity, is_same, quantities_of
from grader.engine.checking.locating.reading import Reading, head_of
from grader.engine.checking.locating.trial import Trial, is_small
from grader.engine.sandbox.worker import wire

_CALLS_TRACED, _MOST_CHECKED = 4, 6
_MOST_PAIRED = 12
_Key = tuple[Any, ...]
_Placing = tuple[tuple[ast.expr, _Key], ...]
"""Expressions, each with the quantity that is put in its place."""


class Part(NamedTuple):
    node: ast.expr
    value: Any
    meaning: str
    """The quantity that it is, if any."""


class Departure(NamedTuple):
    node: ast.expr
    quantity: Quantity
    """What it should be."""
    mistaken_for: str
    """The quantity that it is instead, if any."""
    example: tuple[Any, Any] | None
    """What it gave in the call that the feedback shows, and what it should have."""
    parts: list[Part]
    """What it was worked out from, that time."""
    doubted: list[ast.stmt]
    """Those that it takes values from, which are not known to be right."""
    mended: set[str]
    is_picked: bool
    """Whether it is the value of one round of a loop, kept under some condition."""
    telltale: list[ast.stmt]
    """Those of the doubted that ran in every wrong call that was traced, and in no right one."""
    others: list[tuple[ast.expr, Quantity]]
    """Where another part of the result goes wrong too, and what is needed there."""


class _Trace(NamedTuple):
    seen: dict[ast.expr, list[Any]]
    quantities: dict[_Key, Quantity]
    is_right: bool

    def ran(self, statement: ast.stmt) -> bool:
        return any(node in self.seen for node in ast.walk(head_of(statement)))


class Departures:
    def __init__(self, reading: Reading, trial: Trial) -> None:
        self.reading, self._trial, self._tolerance = reading, trial, trial.question.tolerance
        self._nodes = list(_expressions(reading.function))
        self._known: dict[int, tuple[Any, dict[_Key, Quantity]]] = {}
        self._text_without = cache(self._rewritten_without)
        calls = {id(call): call for call in [*trial.calls[:_CALLS_TRACED], *trial.calls[-_CALLS_TRACED:]]}
        has_one_answer = trial.has_wrong_call and not trial.question.could_be_right
        self._traces = list(map(self._trace, calls.values())) if has_one_answer else []

    def first(self) -> Departure | None:
        """Within a line, a part that is already some quantity is likelier to fit by accident than to be the slip."""

        def rank(node: ast.expr) -> tuple[int, ...]:
            text = ast.unparse(node)
            is_known = self.is_known(node) and text.partition("(")[0] not in self._trial.question.builds_on
            return self.reading.quote(node).line, text in self.reading.parameters or is_known, len(text)

        # The winner's position, in the place of all those that a loop counts through, would mend any search.
        counting = [node for node in self._nodes if self.reading.is_index(node) and self._varies(node)]
        counting += [node for node in self._nodes if re.match(r"range\(.*[a-z]", ast.unparse(node))]
        candidates = self._candidates(sorted((node for node in self._nodes if node not in counting), key=rank))
        found = self._among(candidates)
        return found if found and found.quantity.is_named else self._in_two_parts(candidates) or found

    def around(self, part: ast.AST, keeps_shape: bool) -> Departure | None:
        """The smallest that holds this part. `keeps_shape` says whether its shape is a guide to what was meant."""
        holding = [node for node in reversed(self._nodes) if part in ast.walk(node)]
        nodes = [node for node in holding if not self.reading.is_searched(node)]
        found = self._among(self._candidates(nodes, keeps_shape))
        # A loop's whole outcome passes in the place of each round's share, and is not what belongs there.
        return None if found and not found.quantity.is_in_turn and self._varies(found.node) else found

    def is_known(self, node: Any) -> bool:
        """It gives one of the quantities in every call."""
        return bool(self._meaning_of(node))

    def _varies(self, node: ast.expr) -> bool:
        rounds = (pairwise(trace.seen.get(node, [])) for trace in self._traces)
        return any(str(earlier) != str(later) for pairs in rounds for earlier, later in pairs)

    def _candidates(self, nodes: list[ast.expr], keeps_shape: bool = True) -> list[_Placing]:
        nodes = [node for node in nodes if self._traces and not self.reading.only_holds_values(node)]
        pairs = [(node, key) for node in nodes for key in self._might_stand_for(node, keeps_shape)]
        # The whole result says least of the slip.
        return [(pair,) for pair in sorted(pairs, key=lambda pair: self._is_final(pair[1]))]

    def _among(self, candidates: list[_Placing]) -> Departure | None:
        for found in islice(self._trial.sift(candidates, self._source), _MOST_CHECKED):
            if mended := self._trial.mended_by(partial(self._source, found)):
                return self._departure(self._widest(found), mended)
        return None

    def _in_two_parts(self, candidates: list[_Placing]) -> Departure | None:
        """A misreading goes into both of two curves, so that no one value mends the function."""
        named = [each for each in candidates if self._traces[0].quantities[each[0][1]].is_named]
        halves = combinations(islice(self._trial.parts_mended(named, self._source), _MOST_PAIRED), 2)
        return self._among([one + other for (one, parts), (other, others) in halves if parts.isdisjoint(others)])

    def _widest(self, placing: _Placing) -> _Placing:
        """The mean of one number is that number, so what goes into a call may do as well as the call."""
        for at, (node, key) in enumerate(placing):
            wider = (*placing[:at], (self.reading.call_taking(node), key), *placing[at + 1 :])
            if wider[at][0] in self._nodes and any(self._trial.sift([wider], self._source)):
                return self._widest(wider)
        return placing

    def _might_stand_for(self, node: ast.expr, keeps_shape: bool) -> Iterator[_Key]:
        wrong = self._traces[0]
        is_fixed = not any(isinstance(each, ast.Name) and each.id != "set" for each in ast.walk(node))
        # Several may have the right mean, and one of the shape that the student has is then the one that they meant.
        quantities = wrong.quantities.items() if node in wrong.seen else ()
        for key, quantity in sorted(
            quantities, key=lambda pair: keeps_shape and not pair[1].has_shape_of(wrong.seen[node])
        ):
            if not quantity.values or self._undoes(node, key):
                continue
            fits = [self._fits(trace, node, key) for trace in self._traces if node in trace.seen]
            # A constant that is sometimes right is reached when it should not be, and is not itself at fault.
            is_innocent = all(fits) or (is_fixed and any(fits) and isinstance(quantity.values[0], str | set))
            is_apt = quantity.is_truth == self.reading.is_condition(node)
            # The right result would do anywhere on its way out, so it is put only where it is plainly meant.
            if self._is_final(key) and not (isinstance(node, ast.Constant | ast.Set | ast.List) and _has_text(node)):
                is_apt = is_apt and self.reading.gives_result(node)
            may_repeat = self.reading.is_in_loop(node) or self.reading.is_helper
            if is_apt and not is_innocent and (may_repeat or not quantity.is_in_turn):
                yield key

    def _undoes(self, node: ast.expr, key: _Key) -> bool:
        """Leaving out a step that the question asks for may make up for its absence further on."""
        match node:
            case ast.Call(ast.Name(name), [given, *_]) if name in self._trial.question.builds_on:
                return given in self._traces[0].seen and self._fits(self._traces[0], given, key)
        return False

    def _is_final(self, key: _Key) -> bool:
        return all(key in trace.quantities and trace.quantities[key].is_final for trace in self._traces)

    def _fits(self, trace: _Trace, node: ast.expr, key: _Key) -> bool:
        return key in trace.quantities and trace.quantities[key].is_given_by(trace.seen[node], self._tolerance)

    def _meaning_of(self, node: ast.expr) -> str:
        traces = [trace for trace in self._traces if node in trace.seen]
        keys = traces[0].quantities if traces else {}
        return next((keys[key].meaning for key in keys if all(self._fits(each, node, key) for each in traces)), "")

    def _telling_meaning_of(self, node: Any) -> str:
        """Small whole numbers, flags and zeros agree by chance."""
        values = self._traces[0].seen.get(node, [0])
        return "" if any(isinstance(value, int) or _is_zero(value) for value in values) else self._meaning_of(node)

    def _example(self, node: ast.expr, key: _Key) -> tuple[tuple[Any, Any] | None, list[Part]]:
        # One round's share can't be set beside the outcome of the whole loop.
        is_share = self._varies(node) and not self._traces[0].quantities[key].is_in_turn
        if is_share or not is_small(self._trial.failed):
            return None, []
        seen, quantities, _ = self._trace(self._trial.failed)
        for at, pair in enumerate(zip(seen.get(node, []), cycle(quantities[key].values))):
            if not is_same(*pair, self._tolerance):
                in_step = (each for each in self._parts_of(node) if len(seen.get(each, [])) == len(seen[node]))
                return pair, [Part(each, seen[each][at], self._telling_meaning_of(each)) for each in in_step]
        return None, []

    def _parts_of(self, node: Any) -> Iterator[ast.expr]:
        """The steps that lead to it, in order. One that is a quantity needs no taking apart."""
        line = self.reading.statement_of(node).lineno
        has_numbers = any(numbers_in(each) is not None for each in self._traces[0].seen.get(node, []))
        setters = self.reading.setters_of(node.id, line) if isinstance(node, ast.Name) and has_numbers else []
        source = setters[0].value if len(setters) == 1 and isinstance(setters[0], ast.Assign) else node
        for child in ast.iter_child_nodes(source):
            is_step = child in self._nodes and names_read(child) and ast.unparse(child) not in self.reading.parameters
            if not (is_step and self._telling_meaning_of(child)):
                yield from self._parts_of(child)
            if is_step and isinstance(child, ast.expr):
                yield child

    def _departure(self, placing: _Placing, mended: set[str]) -> Departure:
        (node, key), quantities = placing[0], self._traces[0].quantities
        other, (example, parts) = self._telling_meaning_of(node), self._example(node, key)
        follows_branches = self._is_final(key) == bool(names_read(node))
        # What is as wrong as the departure itself is not known to be right, though it is some quantity.
        sources = self.reading.sources_of(
            node, lambda part: self._meaning_of(part) not in ("", other), follows_branches
        )
        doubted = [each for each in sources if any(trace.ran(each) for trace in self._traces if not trace.is_right)]
        telltale = [each for each in doubted if all(trace.ran(each) != trace.is_right for trace in self._traces)]
        return Departure(
            node=node,
            quantity=quantities[key],
            mistaken_for=other if other != quantities[key].meaning else "",
            example=example,
            parts=parts,
            doubted=doubted,
            mended=mended,
            is_picked=self._varies(node) and not quantities[key].is_in_turn and self.reading.is_guarded(node),
            telltale=telltale if any(trace.is_right for trace in self._traces) else [],
            others=[(each, quantities[its]) for each, its in placing[1:]],
        )

    def _quantities(self, arguments: dict[str, Any]) -> dict[_Key, Quantity]:
        if id(arguments) not in self._known:
            # The arguments are kept, so that their id is not used again.
            self._known[id(arguments)] = arguments, quantities_of(self._trial.question, arguments)
        return self._known[id(arguments)][1]

    def _trace(self, call: Call) -> _Trace:
        name, callers = self._trial.failed.name, self.reading.callers
        noted = _rewritten(self.reading.function, {node: _noting(at) for at, node in enumerate(self._nodes)})
        source = f"__noted__ = __notes__()\n{callers}{noted}\n{name} = __noted__.of({name})"
        seen = self._trial.value_of(source, call) or {}
        by_node = {self._nodes[int(at)]: values for at, values in seen.items()}
        return _Trace(by_node, self._quantities(call.arguments), self._trial.is_right(call))

    def _rewritten_without(self, *nodes: ast.expr) -> str:
        return _rewritten(
            self.reading.function, {node: partial(self._given, at, node) for at, node in enumerate(nodes)}
        )

    def _given(self, at: int, node: ast.expr, copied: Any) -> ast.expr:
        """A variable that the loop fails to set keeps the value, for its other uses in the same round."""
        given = ast.Call(ast.Name(f"__given_{at}__"), [], [])
        return ast.NamedExpr(copied, given) if self.reading.is_never_renewed(node) else given

    def _source(self, placing: _Placing, arguments: dict[str, Any]) -> str:
        values = (json.dumps(wire.encode(self._quantities(arguments)[key].values)) for _, key in placing)
        givens = "".join(f"__given_{at}__ = __in_turn__({each!r})\n" for at, each in enumerate(values))
        return givens + self.reading.callers + self._text_without(*(node for node, _ in placing))


def _is_zero(value: Any) -> bool:
    array = numbers_in(value)
    return array is not None and bool((abs(array) < 1e-3).all())


def _has_text(node: ast.expr) -> bool:
    return any(isinstance(each, ast.Constant) and isinstance(each.value, str) for each in ast.walk(node))


def _noting(at: int) -> Callable[[ast.expr], ast.expr]:
    """The expression is announced first, since it may raise."""
    begun = ast.Call(ast.Attribute(ast.Name("__noted__"), "begin"), [ast.Constant(at)], [])
    return lambda node: ast.Call(begun, [node], [])


def _expressions(function: ast.FunctionDef) -> Iterator[ast.expr]:
    """Those whose value is data."""
    body = [node for statement in function.body for node in ast.walk(statement)]
    defined = {node.name for node in body if isinstance(node, ast.FunctionDef)}
    unfit: set[Any] = {node for node in body if isinstance(node, ast.Name) and node.id in defined}
    for node in body:
        match node:
            case ast.JoinedStr() | ast.pattern():
                unfit.update(ast.walk(node))
            case ast.Call(called) | ast.Expr(called):
                unfit.add(called)
            case ast.Subscript(_, ast.Tuple() as index):
                unfit.add(index)
            case ast.keyword("jac" | "fun" | "key", passed):
                unfit.add(passed)
            case ast.Name("np" | "int" | "float"):
                unfit.add(node)
    for node in body:
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if (
            isinstance(node, ast.expr)
            and is_read
            and not isinstance(node, ast.Slice | ast.Starred | ast.Lambda | ast.Dict)
        ):
            yield from [node] * (node not in unfit)


def _rewritten(function: ast.FunctionDef, changes: dict[ast.expr, Callable[[ast.expr], ast.expr]]) -> str:
    copied = copy.deepcopy(function)
    originals = dict(zip(ast.walk(copied), ast.walk(function)))

    class Changer(ast.NodeTransformer):
        def visit(self, node: Any) -> Any:
            original: Any = originals[node]
            self.generic_visit(node)
            return changes[original](node) if original in changes else node

    return plain_text(Changer().visit(copied))
