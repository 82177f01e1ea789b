"""Overrides stay in force from run to run, until another overrides file replaces them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from grader.course.intake.member import ClassMember, by_key
from grader.course.marks import stored
from grader.course.marks.overrides import Override, assign

Assigned = dict[str, list[Override]]


class _Remembered(stored.Stored, frozen=True):
    overrides: Assigned


def recall(store: Path) -> Assigned:
    kept = stored.load(store, _Remembered)
    return kept.overrides if kept else {}


def replace_all(store: Path, given: Sequence[Override], members: Sequence[ClassMember]) -> tuple[Assigned, list[str]]:
    """The overrides now in force, and a warning for each that no longer is."""
    assigned = assign(given, members)
    try:
        earlier = recall(store)
    except stored.Damaged:
        earlier = {}
    warnings = [
        f"The earlier override of {override.question} for {student} is dropped: the overrides file no longer has it."
        for student, own in earlier.items()
        for override in own
        if override.question not in {kept.question for kept in assigned.get(student, [])}
    ]
    stored.save(store, _Remembered(stored.FORMAT, assigned))
    return assigned, warnings


def still_valid(store: Path, members: Sequence[ClassMember], points: Mapping[str, float]) -> tuple[Assigned, list[str]]:
    """The earlier overrides that fit this class and rubric, and a warning for each of the others."""
    keys = by_key(members)
    assigned: Assigned = {}
    warnings = []
    for key, own in recall(store).items():
        for override in own:
            if key in keys and override.score <= points.get(override.question, -1):
                for student in keys[key]:
                    assigned.setdefault(student, []).append(override)
            else:
                cause = "it does not fit this rubric" if key in keys else "they are not in this class"
                warnings.append(f"The earlier override of {override.question} for {key} is not applied: {cause}.")
    return assigned, warnings
