"""Which person in one list is which in another: by id, then email or login, then name, and never by a guess."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from grader.course.intake.names import words

IdKind = Literal["Canvas", "anonymous", "Moodle", "Brightspace", "student number", "login", "unknown"]
# A platform's own numbering means nothing elsewhere: Canvas's user 1002 is not the student with that number.
_INTERNAL = ("Canvas", "anonymous", "Moodle", "Brightspace")


class Id(NamedTuple):
    kind: IdKind
    value: str


@dataclass(frozen=True)
class Person:
    name: str = ""
    ids: tuple[Id, ...] = ()
    email: str = ""
    aliases: tuple[str, ...] = ()
    """File names and the like, which may be any of their ids."""

    @property
    def id(self) -> str:
        return self.ids[0].value if self.ids else ""

    def values(self, *kinds: str) -> set[str]:
        return _folded(*(value for kind, value in self.ids if kind in kinds))


def _folded(*texts: str) -> set[str]:
    # A spreadsheet drops the zeros that begin a number.
    return {re.sub(r"^0+(?=\d+$)", "", unicodedata.normalize("NFKC", text).casefold()) for text in texts if text}


def name_parts(name: str) -> list[str]:
    return words(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold())))


def bears_name(label: str, name: str) -> bool:
    """Whether a file's label has every part of a name in it."""
    return all(part in "".join(name_parts(label)) for part in name_parts(name))


def _internal_ids(person: Person) -> set[str]:
    return {f"{kind}:{value}" for kind in _INTERNAL for value in person.values(kind)}


def _emails(person: Person) -> set[str]:
    return _folded(person.email) | {login for login in person.values("login") if "@" in login}


def _numbers(person: Person) -> set[str]:
    return person.values("student number")


def _logins(person: Person) -> set[str]:
    return person.values("login")


def _handles(person: Person) -> set[str]:
    unknown = person.values("unknown") | _folded(*person.aliases)
    as_internal = {f"{kind}:{value}" for kind in _INTERNAL for value in unknown}
    return unknown | as_internal | _internal_ids(person) | _emails(person) | _numbers(person) | _logins(person)


def _mailboxes(person: Person) -> set[str]:
    return _folded(*(text.partition("@")[0] for text in (person.email, *person.aliases, *_logins(person))))


def _names(person: Person) -> set[str]:
    """`Doe, Jané`, `jane_doe` and `doejane` all share a form. So does `jd7 Jane Doe`, if that is her login."""
    parts = name_parts(person.name)
    forms = {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}
    tags = {"".join(name_parts(value)) for kind, value in person.ids if kind not in _INTERNAL}
    return forms | {tagged for form in forms for tag in tags for tagged in (tag + form, form + tag)}


_EXACT: list[Callable[[Person], set[str]]] = [_internal_ids, _emails, _numbers, _logins]
_EVIDENCE = [*_EXACT, _handles, _mailboxes, _names]


class Directory:
    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people
        self._index: dict[tuple[object, str], set[int]] = defaultdict(set)
        for position, person in enumerate(people):
            for forms in _EVIDENCE:
                for form in forms(person):
                    self._index[forms, form].add(position)

    def find(self, person: Person) -> tuple[int, set[int]]:
        """The rank of the best evidence (0 is best), and the positions of all who fit by it."""
        for rank, forms in enumerate(_EVIDENCE):
            found = self._alike(person, forms)
            # An id of unknown kind is a coincidence where the name is someone else's.
            if forms is _handles and person.name not in person.aliases and (namesakes := self._alike(person, _names)):
                found &= namesakes
            if found:
                return rank, found
        return len(_EVIDENCE), set()

    def pair(self, others: Sequence[Person]) -> dict[int, int]:
        """Positions in `others` to positions here, one to one."""
        found = [self.find(person) for person in others]
        claims = {at: (rank, min(positions)) for at, (rank, positions) in enumerate(found) if len(positions) == 1}
        compared = {at: _compared_ids(others[at], self._people[position]) for at, (_, position) in claims.items()}
        # Two lists may number people differently. Where they are seen to agree, two ids are two people.
        agreeing = {kinds for ids in compared.values() for kinds, same in ids.items() if same}
        claims = {
            at: (rank, position)
            for at, (rank, position) in claims.items()
            if rank < len(_EXACT) or all(same for kinds, same in compared[at].items() if kinds in agreeing)
        }
        rivals = Counter(claims.values())
        return {
            at: position
            for at, (rank, position) in claims.items()
            if sum(rivals[as_good, position] for as_good in range(rank + 1)) == 1
        }

    def _alike(self, person: Person, forms: Callable[[Person], set[str]]) -> set[int]:
        alike = {position for form in forms(person) for position in self._index.get((forms, form), ())}
        return {position for position in alike if not _contradict(person, self._people[position])}


def _compared_ids(one: Person, other: Person) -> dict[tuple[str, str], bool]:
    """For each kind of id that one has and each that the other has, whether they are equal."""
    return {(a.kind, b.kind): bool(one.values(a.kind) & other.values(b.kind)) for a in one.ids for b in other.ids}


def _contradict(one: Person, other: Person) -> bool:
    if any(a == b and a in _INTERNAL and not same for (a, b), same in _compared_ids(one, other).items()):
        return True
    other_name = bool(one.name and other.name) and not _names(one) & _names(other)
    # A Moodle team's folder has the team's id where a participant's would be, so there the name must agree too.
    if other_name and one.values("Moodle") and not set(one.aliases) & set(other.aliases):
        is_shortened = set(name_parts(one.name)) <= set(name_parts(other.name))
        return not is_shortened and not bears_name(" ".join([one.name, *one.aliases]), other.name)
    return other_name and bool(one.email and other.email) and one.email.casefold() != other.email.casefold()
