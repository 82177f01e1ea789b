"""An instructor's own file of checks."""

import linecache
import sys
import types
from functools import cache

from grader.checking.marks import marks_of
from grader.errors import UsageError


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
    tests = {
        key: test for key, test in vars(module_of(name, source)).items() if key.startswith("test") and callable(test)
    }
    questions = []
    for key, test in tests.items():
        marks = marks_of(test)
        if not marks or not marks.question.isidentifier():
            raise UsageError(f'{name}: {key} needs @points(weight, question="name") above its other decorators.')
        questions.append(marks.question)
    if not questions:
        raise UsageError(f"{name} holds no checks: their names must begin with `test`.")
    return list(dict.fromkeys(questions))
