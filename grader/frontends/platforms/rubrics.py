"""A rubric as files again: whole for a platform, or only what students may know."""

from typing import Any

import msgspec

from grader.engine.plumbing.errors import UsageError
from grader.engine.rubric import Rubric, read_rubric

# Listed, so that a key added to the rubric stays private until someone decides otherwise.
_PUBLIC_KEYS = ("format", "mode", "stand_ins", "legacy", "limits", "conventions")


def whole_rubric(rubric: Rubric) -> dict[str, bytes]:
    """rubric.toml, with its seed, and the extra checks that it names."""
    checks = {f"checks/{name}": source.encode() for name, source in rubric.check_sources.items()}
    keys = msgspec.to_builtins(rubric) | {"checks": list(checks), "questions": list(rubric.points)}
    del keys["check_sources"]
    return {"rubric.toml": msgspec.toml.encode(_without_none(keys)), **checks}


def public_points(rubric: Rubric) -> dict[str, float]:
    built_in = read_rubric().points
    points = {question: worth for question, worth in rubric.points.items() if question in built_in}
    if not points:
        raise UsageError("Every question of this rubric is one of your own, so students would have nothing to run.")
    return points


def public_rubric(rubric: Rubric) -> bytes:
    points, keys = public_points(rubric), msgspec.to_builtins(rubric)
    public = {key: keys[key] for key in _PUBLIC_KEYS} | {"questions": list(points), "points": points}
    return msgspec.toml.encode(_without_none(public))


def _without_none(table: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null: a key that is left out means the same."""
    given = {key: value for key, value in table.items() if value is not None}
    return {key: _without_none(value) if isinstance(value, dict) else value for key, value in given.items()}
