"""A roster names the students, and adds those who handed in nothing."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.course.classlist import header_likeness, people_in
from grader.course.entry import Entry
from grader.course.names import claim, lms_key, safe_name
from grader.course.people import Directory, Person
from grader.course.tables import read_table
from grader.errors import UsageError


def with_roster(entries: Sequence[Entry], roster: Path) -> list[Entry]:
    people = _read(roster)
    pairs = Directory(people).pair([Person.of(entry) for entry in entries])
    everyone = [
        _named(entry, people[pairs[at]])
        if at in pairs
        else replace(entry, notes=(*entry.notes, "Not matched to anyone on the roster."))
        for at, entry in enumerate(entries)
    ]
    taken, present = {entry.student.casefold() for entry in entries}, set(pairs.values())
    for person in (person for at, person in enumerate(people) if at not in present):
        key = claim(safe_name(_key(person)), taken)
        everyone.append(_named(Entry(key, key, problem="Nothing was handed in.", handed_in=False), person))
    return sorted(everyone, key=lambda entry: entry.student)


def _read(roster: Path) -> list[Person]:
    table = read_table(roster, header_likeness, "a column called id, name, email or student")
    people: dict[str, Person] = {}
    for listed in people_in(table):
        person = listed.person
        # Someone in two sections is listed twice, but two rows with only a name may be two people.
        identity = person.id or person.email.casefold() or f"line {listed.row.line}"
        if people.setdefault(identity, person).name != person.name:
            raise table.error(listed.row, f"{identity} is both {people[identity].name!r} and {person.name!r}.")
    if not people:
        raise UsageError(f"{roster} lists no students.")
    return list(people.values())


def _key(person: Person) -> str:
    if person.id:
        return lms_key(person.name, person.id)
    return person.aliases[0] if person.aliases else person.name or person.email


def _named(entry: Entry, person: Person) -> Entry:
    name, email = person.name or entry.name, entry.email or person.email
    return replace(entry, name=name, email=email, lms_id=entry.lms_id or person.id)
