"""Which person in one list is which in another: by id, then email or login, then name, and never by a guess."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from grader.course.entry import Entry
from grader.course.names import words


@dataclass(frozen=True)
class Person:
    name: str = ""
    id: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()
    """Logins, other ids and file names: anything else by which they may be known."""

    @staticmethod
    def of(entry: Entry) -> "Person":
        return Person(entry.name, entry.lms_id, entry.email, (entry.student,))


def _folded(*texts: str) -> set[str]:
    # A spreadsheet drops the zeros that begin a number.
    return {re.sub(r"^0+(?=\d+$)", "", unicodedata.normalize("NFKC", text).casefold()) for text in texts if text}


def _ids(person: Person) -> set[str]:
    return _folded(person.id)


def _handles(person: Person) -> set[str]:
    return _folded(person.id, person.email, *person.aliases)


def _mailboxes(person: Person) -> set[str]:
    return _folded(*(text.partition("@")[0] for text in (person.email, *person.aliases)))


def _names(person: Person) -> set[str]:
    """`Doe, Jané`, `jane_doe` and `doejane` all share a form."""
    parts = words(re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", person.name.casefold())))
    return {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}


_EVIDENCE: list[Callable[[Person], set[str]]] = [_ids, _handles, _mailboxes, _names]


class Directory:
    def __init__(self, people: Sequence[Person]) -> None:
        self._people = people
        self._index: dict[tuple[int, str], set[int]] = defaultdict(set)
        for position, person in enumerate(people):
            for rank, forms in enumerate(_EVIDENCE):
                for form in forms(person):
                    self._index[rank, form].add(position)

    def find(self, person: Person) -> tuple[int, set[int]]:
        """The rank of the best evidence (0 is best), and the positions of all who fit by it."""
        for rank, forms in enumerate(_EVIDENCE):
            alike = {position for form in forms(person) for position in self._index.get((rank, form), ())}
            if found := {position for position in alike if not _contradict(person, self._people[position])}:
                return rank, found
        return len(_EVIDENCE), set()

    def pair(self, others: Sequence[Person]) -> dict[int, int]:
        """Positions in `others` to positions here, one to one."""
        found = [self.find(person) for person in others]
        # A roster may use another kind of id than the LMS. Where the kind is the same, two ids are two people.
        same_ids = any(rank == 0 for rank, _ in found)
        claims = {
            at: (rank, position)
            for at, (rank, positions) in enumerate(found)
            if len(positions) == 1
            for position in positions
            if _EVIDENCE[rank] in (_ids, _handles) or not (same_ids and others[at].id and self._people[position].id)
        }
        rivals = Counter(claims.values())
        return {
            at: position
            for at, (rank, position) in claims.items()
            if sum(rivals[as_good, position] for as_good in range(rank + 1)) == 1
        }


def _contradict(one: Person, other: Person) -> bool:
    """With another email and another name, a shared id or mailbox is a coincidence."""
    other_email = bool(one.email and other.email) and one.email.casefold() != other.email.casefold()
    return other_email and bool(one.name and other.name) and not _names(one) & _names(other)
