"""Work that bears a team's name becomes an entry for each member, where a list says who they are."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from grader.course.intake.classlist import GROUP, Listed, is_qualified, name_columns, people_in, platform_of
from grader.course.intake.csvfile import Table
from grader.course.intake.member import Entry
from grader.course.intake.names import claim
from grader.course.intake.people import Directory, bears_name, name_parts
from grader.course.intake.roster import claim_key, distinct, named


def with_teams(entries: Sequence[Entry], table: Table) -> list[Entry]:
    column = _team_column(table, entries)
    if column is None:
        return list(entries)
    teams: dict[str, list[Listed]] = defaultdict(list)
    for listed in people_in(table):
        if team := listed.row.text(column):
            teams[team].append(listed)
    fitting = {entry.student: [] if entry.group else _teams_called(entry.name, list(teams)) for entry in entries}
    claimed = [team for names in fitting.values() for team in names]
    alone = [entry for entry in entries if not fitting[entry.student]]
    everyone = [_unless_a_team(entry, teams) if platform_of(table) == "Moodle" else entry for entry in alone]
    taken = {entry.student.casefold() for entry in alone}
    for entry in (entry for entry in entries if fitting[entry.student]):
        team, *others = fitting[entry.student]
        members = distinct(table, teams[team])
        with_own_work = Directory(members).pair([each.person for each in alone]).values()
        members = [member for at, member in enumerate(members) if at not in with_own_work]
        if others or claimed.count(team) > 1 or not members:
            note = f"It is not clear whose this is: other work, or another team, has a claim to the members of {team}."
            everyone.append(replace(entry, student=claim(entry.student, taken), ids=(), notes=(*entry.notes, note)))
            continue
        notes = (*entry.notes, f"Handed in by the team {team}.")
        shared = replace(entry, ids=(), anonymous=True, group=entry.student, notes=notes)
        everyone += [named(replace(shared, student=claim_key(member, taken)), member) for member in members]
    return sorted(everyone, key=lambda entry: entry.student)


def _team_column(table: Table, entries: Sequence[Entry]) -> int | None:
    if (column := table.column(*GROUP)) is not None or platform_of(table) != "Moodle":
        return column
    # In a translated worksheet, it is the one before the dates that has the folders' names.
    labels, names = {_letters(entry.name) for entry in entries} - {""}, name_columns(table)
    early = range(1, len(list(takewhile(lambda title: not is_qualified(title), table.titles))))
    return next((at for at in early if at not in names and labels & {_letters(r.text(at)) for r in table.rows}), None)


def _teams_called(label: str, teams: list[str]) -> list[str]:
    """Platforms drop punctuation from a file's name, but what is left may still tell `Team 1.1` from `Team 11`."""
    alike = [team for team in teams if _letters(team) == _letters(label)]
    return [team for team in alike if name_parts(team) == name_parts(label)] or alike


def _letters(name: str) -> str:
    return "".join(name_parts(re.sub("&?amp;", "", name))) or name


def _unless_a_team(entry: Entry, teams: dict[str, list[Listed]]) -> Entry:
    """Older releases of Moodle give each member a copy, as `<team>-<name>`. Any other folder has a team's id."""
    is_members = any(
        listed.person.id == entry.lms_id and bears_name(entry.name, listed.person.name or team)
        for team, members in teams.items()
        for listed in members
    )
    if is_members or entry.group or not entry.person.values("Moodle"):
        return entry
    return replace(entry, ids=(), notes=(*entry.notes, "No team in the worksheet has this name."))
