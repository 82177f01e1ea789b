"""cosmic-ray's mutants of the model answer, and whether each still behaves as the original does."""

import ast
import signal
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.extents import Extents, watch_lesson
from benchmarks.lazy import corners_cut
from grader.engine.submission.outline import NameGraph
from grader.exercise import data, problems
from grader.exercise.roles import ROLES
from reference import render

SOLUTION = Path(__file__).parents[1] / "reference/solution.py"


@dataclass(frozen=True)
class Mutant:
    function: str
    line: str
    """The changed line, which with `function` identifies the mutant."""
    source: str
    questions: tuple[str, ...]
    """The function itself or, for a helper, the functions that call it."""


def lazy_mutants() -> Iterator[Mutant]:
    lesson = Extents()
    watch_lesson(render.script(solved=True), ROLES, lambda name, arguments, _: lesson.include(name, arguments))
    for function, line, source in corners_cut(SOLUTION.read_text(encoding="utf-8"), lesson):
        yield Mutant(function, line, source, (function,))


def mutants() -> Iterator[Mutant]:
    import parso
    from cosmic_ray import plugins
    from cosmic_ray.ast import ast_nodes
    from cosmic_ray.mutating import mutate_code

    original = SOLUTION.read_text(encoding="utf-8")
    functions = [node for node in ast.parse(original).body if isinstance(node, ast.FunctionDef)]
    graph, nodes = NameGraph(functions), list(ast_nodes(parso.parse(original)))
    seen = {_without_annotations(original)}
    for name in sorted(plugins.operator_names()):
        operator = plugins.get_operator(name)
        if operator.arguments():
            continue
        for occurrence in range(sum(len(list(operator().mutation_positions(node))) for node in nodes)):
            source = mutate_code(original, operator(), occurrence)
            try:
                plain = _without_annotations(source)
            except SyntaxError:
                continue
            if plain not in seen:
                seen.add(plain)
                pairs = enumerate(zip(original.splitlines(), source.splitlines()), start=1)
                number, line = next((number, new) for number, (old, new) in pairs if old != new)
                function = next(each.name for each in functions if number <= (each.end_lineno or 0))
                callers = [role for role in ROLES if function in graph.reach(role)]
                yield Mutant(function, line.strip(), source, (function,) if function in ROLES else tuple(callers))


def _without_annotations(source: str) -> str:
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(tree)


def behaves_alike(mutant: Mutant) -> bool:
    """On inputs of its own, apart from the checks': the same results to nine digits, or the same exception."""
    scopes: list[dict[str, Any]] = [{}, {}]
    for source, scope in zip((SOLUTION.read_text(encoding="utf-8"), mutant.source), scopes):
        exec(source, scope)
    for question in mutant.questions:
        for arguments in _inputs(question):
            before, after = (_outcome(scope[question], arguments) for scope in scopes)
            if not _same(before, after):
                return False
    return True


def _inputs(question: str) -> list[tuple[Any, ...]]:
    rng = np.random.default_rng(99)
    degree8 = *data.degree8("train"), *data.degree8("validation")
    more: dict[str, list[tuple[Any, ...]]] = {
        "train": [(*data.degree8("train"), lam) for lam in (0, 0.01, 1)],
        "random_learning_curve_errors": [(*problems.curve_problem(rng, 3, 2, 1),)[:5] + (50, 1)],
        "lambda_curve_errors": [(*degree8, data.LAMBDAS)],
        "diagnose": [tuple(rng.integers(0, 9, 3) / 2) for _ in range(500)],
        "remedies": [("high bias",), ("high variance",), ("good fit",)],
        "best_setting": [([1, 2], np.array([[0.5], [0.5 + lead]])) for lead in (0, 1e-10, 1e-9, 2e-9, 1e-3, 0.4)],
        "learning_curve_scores": [(*data.tumours(), [0.5, 1.0])],
        "validation_curve_scores": [(*data.tumours(), [0.1])],
    }
    return [tuple(probe.values()) for probe in ROLES[question].probes()] + more.get(question, [])


def _outcome(function: Any, arguments: tuple[Any, ...]) -> Any:
    def give_up(*ignored: Any) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(30)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return function(*arguments)
    except Exception as error:
        return type(error).__name__
    finally:
        signal.alarm(0)


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(_same, one, other))
    if isinstance(one, str | set) or isinstance(other, str | set):
        return type(one) is type(other) and one == other
    return np.shape(one) == np.shape(other) and bool(np.allclose(one, other, rtol=1e-9, atol=0))
