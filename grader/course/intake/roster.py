"""A roster names the students, and adds those who handed in nothing."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.course.intake.classlist import Listed, header_likeness, people_in
from grader.course.intake.csvfile import Table, read_table
from grader.course.intake.member import Entry
from grader.course.intake.names import claim, lms_key, safe_name
from grader.course.intake.people import Directory, Person
from grader.errors import UsageError


def read_roster(path: Path) -> Table:
    table = read_table(path, header_likeness, "a column called id, name, email or student")
    if not distinct(table, people_in(table)):
        raise UsageError(f"{path} lists no students.")
    return table


def with_roster(entries: Sequence[Entry], roster: Table) -> list[Entry]:
    people = distinct(roster, people_in(roster))
    pairs = Directory(people).pair([entry.person for entry in entries])
    everyone = [
        named(entry, people[pairs[at]])
        if at in pairs
        else replace(entry, notes=(*entry.notes, "Not matched to anyone on the roster."))
        for at, entry in enumerate(entries)
    ]
    taken, present = {entry.student.casefold() for entry in entries}, set(pairs.values())
    for person in (person for at, person in enumerate(people) if at not in present):
        key = claim_key(person, taken)
        everyone.append(named(Entry(key, key, problem="Nothing was handed in.", handed_in=False), person))
    return sorted(everyone, key=lambda entry: entry.student)


def distinct(table: Table, rows: Sequence[Listed]) -> list[Person]:
    people: dict[str, Person] = {}
    for listed in rows:
        person = listed.person
        # Someone in two sections is listed twice, but two rows with only a name may be two people.
        identity = person.id or person.email.casefold() or f"line {listed.row.line}"
        if people.setdefault(identity, person).name != person.name:
            raise table.error(listed.row, f"{identity} is both {people[identity].name!r} and {person.name!r}.")
    return list(people.values())


def claim_key(person: Person, taken: set[str]) -> str:
    """For someone whom no file names."""
    if numbers := [value for kind, value in person.ids if kind != "login"]:
        return claim(safe_name(lms_key(person.name, numbers[0])), taken)
    handles = [*person.aliases, *(value for _, value in person.ids)]
    return claim(safe_name(min(handles, default=person.name or person.email)), taken)


def named(entry: Entry, person: Person) -> Entry:
    kinds = {kind for kind, _ in entry.ids}
    ids = (*entry.ids, *(each for each in person.ids if each.kind not in kinds))
    anonymous = entry.anonymous and not person.name
    return replace(
        entry, name=person.name or entry.name, ids=ids, email=entry.email or person.email, anonymous=anonymous
    )
