"""The requests that a worker answers: load the code, run a statement, call a function."""

from __future__ import annotations
import __future__

import ast
import builtins
import contextlib
import functools
import random
import re
import sys
import traceback
import types
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import legacy, legacy_scalars, modules, plots, surroundings, trials, wire
from .lifted import Lifted
from .overwritten import Keeper
from .printed import Printed
from .remembering import fits_remembered
from .scenes import calls_noted, facts_of, last_variables
from .standins import Replacements, StandIn
from .usage import Usage
from .values import Values
from .watching import Setbacks, instrumented


class Runtime:
    def __init__(self, passthrough: tuple[type[BaseException], ...] = ()) -> None:
        self.namespaces: dict[str, dict[str, Any]] = {}
        self.stand_ins: list[StandIn] = []
        self.printed: Printed | None = Printed()
        self._passthrough = passthrough
        self._notes: list[dict[str, Any]] = []
        self._calls: dict[Any, dict[str, Any]] = {}
        self._noted: set[str] = set()
        self._usage: Usage | None = None
        self._values: Values | None = None
        self._setbacks = Setbacks()
        self._drawn = plots.Drawn(self._caller)
        self._keeper = Keeper([], {})
        self._bridge = False
        self._replacements = Replacements(self.namespaces)
        self._future_flags: dict[str, int] = {}

    def handle(self, request: dict[str, Any]) -> dict[str, Any]:
        operation = getattr(self, request.pop("op"))
        with contextlib.ExitStack() as redirects:
            if self.printed:
                redirects.enter_context(contextlib.redirect_stdout(self.printed))
                redirects.enter_context(contextlib.redirect_stderr(self.printed))
            try:
                reply = operation(**request) or {}
            except self._passthrough:
                raise
            except BaseException as error:
                reply = {"error": facts_of(error, self._is_student)}
        notes, self._notes = self._notes, []
        calls, self._calls = list(self._calls.values()), {}
        return {**reply, "printed": self.printed.take() if self.printed else "", "notes": notes, "calls": calls}

    def load(
        self,
        listing: list[dict[str, Any]],
        supplied: dict[str, str],
        stand_ins: list[dict[str, Any]],
        bridge: bool,
        observe: bool,
        output_limit: int,
        graded: list[str],
    ) -> None:
        self.namespaces.update(modules.create(listing))
        self.stand_ins = [StandIn(**description) for description in stand_ins]
        self._keeper = Keeper(graded, self.namespaces)
        if observe:
            self._values = Values(self._caller)
            self._usage = Usage(self._values)
            vars(builtins).update(
                __watch__=self._usage.watch, __seen__=self._values.seen, __setback__=self._setbacks.borne
            )
        surroundings.supply_files(supplied)
        plots.never_render(self._drawn, record=observe)
        if self.printed:
            self.printed.limit = output_limit
            surroundings.never_wait(self._note)
        if bridge:
            words = set(
                re.findall(
                    r"\w+|(?<=import )\*", " ".join(text for entry in listing for text in entry["sources"].values())
                )
            )
            legacy.restore_aliases(words, self._note)
            self._bridge = legacy_scalars.restore_scalars(self._note)
        seed_everything(0)

    def run(self, module: str, origin: str, source: str, ends_cell: bool) -> None:
        namespace = self.namespaces[module]
        tree = ast.parse(source, origin)
        tree = instrumented(tree, module, origin) if self._usage else tree
        flags = self._future_flags.get(module, 0)
        code = compile(legacy_scalars.rewrite(tree) if self._bridge else tree, origin, "exec", flags, dont_inherit=True)
        self._future_flags[module] = code.co_flags & __future__.annotations.compiler_flag
        try:
            with self._setbacks.put_off():
                exec(code, namespace)
        except BaseException:
            # The last definition wins even if it fails, so that a stub or an old version is not graded in its place.
            for node in tree.body:
                if isinstance(node, ast.FunctionDef):
                    namespace.pop(node.name, None)
                    self._keeper.forget(module, node.name)
            raise
        finally:
            self._replacements.put(each for each in self.stand_ins if each.module == module)
            self._keeper.remember(module, after_import=isinstance(tree.body[0], ast.ImportFrom))
            if ends_cell:
                plots.close_all()

    def observed(self) -> dict[str, Any]:
        """How the top-level code called each function, what it made and drew. This ends the loading."""
        taken = self._keeper.restore()
        watched = {"usage": self._usage.finish(), "made": self._values.finish()} if self._usage and self._values else {}
        return {**watched, "taken": taken, "drawn": self._drawn.finish()}

    def call(
        self,
        address: str,
        args: list[Any],
        kwargs: dict[str, Any],
        outer: dict[str, Any],
        seed: int,
        stand_ins: list[dict[str, Any]],
        look_inside: list[str] | None = None,
        edits: list[str] | None = None,
        steps: int = trials.STEPS_FOR_ONE,
    ) -> dict[str, Any]:
        """`outer` holds values for a function that reads its inputs from elsewhere. `stand_ins` last for this call.

        `look_inside` names the functions whose calls are noted. `edits` are called in its place, within `steps`.
        """
        module, _, name = address.rpartition(":")
        if edits is not None:
            with (
                self._replacements.put(StandIn(**description) for description in stand_ins),
                fits_remembered(self.namespaces[module]) as namespace,
            ):
                run = functools.partial(_call_edited, namespace, name, args, kwargs)
                return trials.try_each(edits, self._prepared, run, steps)
        lifted = self._lifted(address)
        if not callable(lifted.function):
            return {"undefined": True}
        sent = {**{str(position): value for position, value in enumerate(args)}, **kwargs, **outer}
        given = {key: self._argument(wire.decode(value)) for key, value in sent.items()}
        before = {key: wire.encode(value) for key, value in given.items()}
        seed_everything(seed)
        self._drawn.begin()
        looking: Any = (
            last_variables(name.rpartition(".")[2]) if look_inside is not None else contextlib.nullcontext({})
        )
        noting = calls_noted(self.namespaces[module], look_inside or [], self._calls)
        try:
            with (
                self._replacements.put(StandIn(**description) for description in stand_ins),
                noting,
                looking as variables,
            ):
                named, elsewhere = ({key: given[key] for key in part} for part in (kwargs, outer))
                result = lifted.call(list(given.values())[: len(args)], named, elsewhere)
        finally:
            drawn = self._drawn.finish()
        value = wire.encode(result)
        after = {key: wire.encode(argument) for key, argument in given.items()}
        return {
            "value": value,
            "variables": variables,
            "drawn": drawn,
            "changed": {key: after[key] for key in given if after[key] != before[key]},
            "aliased": [key for key, argument in given.items() if _shares_memory(result, argument)],
        }

    def _prepared(self, source: str) -> str | ast.Module:
        return legacy_scalars.rewrite(ast.parse(source)) if self._bridge else source

    def _lifted(self, address: str) -> Lifted:
        module, _, name = address.rpartition(":")
        return Lifted(self.namespaces[module], name, self._usage.examples.get(address) if self._usage else None)

    def _argument(self, value: Any) -> Any:
        if isinstance(value, wire.Reference):
            return self._lifted(value.address).function
        if isinstance(value, wire.Table):
            return __import__("pandas").DataFrame(value.values)
        return value

    def _is_student(self, frame: types.FrameType) -> bool:
        return any(frame.f_globals is namespace for namespace in self.namespaces.values())

    def _caller(self) -> list[Any]:
        """The innermost student line that is running."""
        stack = traceback.walk_stack(sys._getframe())
        return next(([frame.f_code.co_filename, line] for frame, line in stack if self._is_student(frame)), ["", 0])

    def _note(self, text: str) -> None:
        if text not in self._noted:
            self._noted.add(text)
            origin, line = self._caller()
            self._notes.append({"origin": origin, "line": line, "text": text})


def _call_edited(
    names: dict[str, Any], name: str, args: list[Any], kwargs: dict[str, Any], code: types.CodeType
) -> Any:
    """It is defined in a copy of the namespace, so the student's own function stays."""
    namespace = dict(names)
    exec(code, namespace)
    seed_everything(0)
    return namespace[name](*map(wire.decode, args), **{key: wire.decode(each) for key, each in kwargs.items()})


def seed_everything(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)


def _leaves(value: Any, depth: int = 0) -> Iterator[Any]:
    if isinstance(value, (list, set, dict, np.ndarray)):
        yield value
    if type(value).__name__ in ("DataFrame", "Series"):
        yield value.values
    elif isinstance(value, (list, tuple, dict)) and depth < 3:
        for item in value.values() if isinstance(value, dict) else value:
            yield from _leaves(item, depth + 1)


def _shares_memory(result: Any, argument: Any) -> bool:
    return any(
        np.shares_memory(left, right)
        if isinstance(left, np.ndarray) and isinstance(right, np.ndarray)
        else left is right
        for right in _leaves(argument)
        for left in _leaves(result)
    )
