"""An instructor's own file of checks."""

import inspect
import linecache
import sys
import types
from functools import cache

import hypothesis

from grader.engine.checking.marks import marks_of
from grader.engine.plumbing.errors import UsageError


@cache
def module_of(name: str, source: str) -> types.ModuleType:
    module = types.ModuleType(f"extra_checks_{name.partition('.')[0]}")
    module.__file__ = name
    sys.modules[module.__name__] = module
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    try:
        exec(compile(source, name, "exec"), vars(module))
    except Exception as error:
        raise UsageError(f"The checks in {name} could not be loaded: {type(error).__name__}: {error}") from None
    return module


def questions_in(name: str, source: str) -> list[str]:
    questions = []
    for key, test in vars(module_of(name, source)).items():
        if isinstance(test, type) and key.startswith("Test"):
            raise UsageError(f"{name}: the checks in class {key} must be functions at the top of the file.")
        if not inspect.isfunction(test) or not ((marks := marks_of(test)) or key.startswith("test")):
            continue
        if not key.startswith("test"):
            raise UsageError(f"{name}: {key} has points, so its name must begin with `test`.")
        # Under @given, @points could not give Hypothesis its settings.
        is_misplaced = hypothesis.is_hypothesis_test(test) and marks_of(vars(test)["hypothesis"].inner_test)
        if not marks or not marks.question.isidentifier() or is_misplaced:
            raise UsageError(f'{name}: {key} needs @points(weight, question="name") above its other decorators.')
        questions.append(marks.question)
    if not questions:
        raise UsageError(f"{name} holds no checks: their names must begin with `test`.")
    return list(dict.fromkeys(questions))
