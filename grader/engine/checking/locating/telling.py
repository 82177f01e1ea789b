"""What is said of an edit or a departure."""

import ast
from collections.abc import Sequence
from textwrap import dedent
from typing import NamedTuple

from grader.engine.checking.explaining.rules import first_sentence
from grader.engine.checking.explaining.surprises import surprises_in
from grader.engine.checking.locating.contrast import should_be, steps_to
from grader.engine.checking.locating.departure import Departure
from grader.engine.checking.locating.kinds import Kind
from grader.engine.checking.locating.mending import Mending
from grader.engine.checking.locating.reading import Reading, head_of
from grader.engine.plumbing.language import tr, translatable
from grader.engine.result import Code
from grader.engine.submission.statements import place

_MOST_DOUBTED = 5


class Diagnosis(NamedTuple):
    heading: str
    advice: list[str]
    line: int
    quote: Code | None
    """None where the whole function should be shown, so that a line's place can be seen."""
    mended: set[str]
    """The checks whose failure it accounts for."""
    is_firm: bool
    """Whether it is sure enough of the cause to be told beside another explanation."""


def of_edit(found: list[Mending], around: Departure | None = None) -> Diagnosis:
    """The first of them leads. `around` says what the code there should give."""
    (reading, edit, mended), *rivals = found
    first, traits = edit.nodes[0], edit.kind.value
    part = f"`{reading.spelling(first)}`" if isinstance(first, ast.stmt) else reading.named(first)
    detail = edit.detail if isinstance(edit.detail, str) else _other_line(edit.detail, first, reading)
    fields = {"line": first.lineno, "part": part, "piece": reading.spelling(first), "detail": detail}
    fields["function"] = reading.function.name
    heading = first_sentence(tr(traits.text))
    # Told what belongs there, a student has no need of the other variable's name.
    is_superseded = around and around.node is first and edit.kind in (Kind.VARIABLE, Kind.NUMBER)
    advice = [] if is_superseded else [tr(traits.text).removeprefix(heading).strip().format(**fields)]
    if edit.kind == Kind.SETTING:  # it may be right in itself, and lack a step that goes with it
        advice += surprises_in([head_of(reading.statement_of(first))])
    advice += [_of_twin(other, first, reading) for other in edit.nodes[1:]]
    for rival in rivals:
        lead = tr("Or the slip is on this line, where the same kind of change works too. Compare the two:")
        advice += [lead, listed(reading.quote(rival.edit.nodes[0]))]
    advice += should_be(around, reading) if around else []
    quote = reading.quote(first)
    shown = None if traits.is_of_place else quote
    return _within(
        reading, Diagnosis(heading.format(**fields), advice, quote.line, shown, mended, not traits.may_compensate)
    )


def _other_line(other: ast.stmt, moved: ast.AST, reading: Reading) -> str:
    code = ast.unparse(other).partition(":\n")[0]
    code = f"el{code}" if reading.spelling(other).startswith("elif") else code
    if moved in getattr(other, "orelse", []):
        return tr("the `else` of `{code}` (line {line})", code=code, line=other.lineno)
    return tr("`{code}` (line {line})", code=code, line=other.lineno)


def _of_twin(twin: ast.AST, first: ast.AST, reading: Reading) -> str:
    line = reading.quote(twin).line
    if isinstance(twin, ast.stmt):
        return tr("Line {line} has the same slip.", line=line)
    if (line, reading.named(twin)) == (reading.quote(first).line, reading.named(first)):
        return tr("The other `{piece}` there has the same slip.", piece=reading.spelling(twin))
    return tr("The same slip is in {part} on line {line}.", part=reading.named(twin), line=line)


def of_departure(departure: Departure, reading: Reading, helpers: list[Reading], uses: Sequence[str]) -> Diagnosis:
    """`helpers` are those that may be at fault, and `uses` the other answers that it may call."""
    functions = [*uses, *(each.function.name for each in helpers)]
    found = _of_name(departure, reading, functions) or _of_condition(departure, reading, helpers)
    return _within(reading, found or _of_value(departure, reading, helpers))


def _of_name(departure: Departure, reading: Reading, functions: Sequence[str]) -> Diagnosis | None:
    """A name that is not given its value."""
    quote, name = reading.quote(departure.node), reading.spelling(departure.node)
    is_unset = reading.is_unset(departure.node)
    if is_unset and name in functions:
        heading = tr("Line {line} names your function `{name}`, and does not call it.", line=quote.line, name=name)
        step = tr("A function runs only with round brackets after its name, and its arguments inside them.")
    elif is_unset:
        heading = tr("Line {line} uses `{name}`, which the function never works out.", line=quote.line, name=name)
        step = tr("Add a line above it that gives `{name}` that value.", name=name)
    elif departure.quantity.is_in_turn and reading.is_never_renewed(departure.node):
        heading = tr("`{name}` is worked out only once, and should differ in each round of the loop.", name=name)
        step = tr(
            "Give it its new value inside the loop, so that it is right each time line {line} is reached.",
            line=quote.line,
        )
    else:
        return None
    advice = [*should_be(departure, reading), step]
    return Diagnosis(heading, advice, quote.line, quote if is_unset else None, departure.mended, is_firm=True)


def _of_condition(departure: Departure, reading: Reading, helpers: list[Reading]) -> Diagnosis | None:
    """A line that runs only sometimes."""
    if departure.is_picked:
        line = reading.quote(departure.node).line
        heading = tr("Line {line} keeps the value of the wrong round of the loop.", line=line)
        advice = [
            tr("The round that is kept should give {meaning}.", meaning=departure.quantity.meaning),
            tr("Look at the condition under which that line runs, and at what the condition compares with."),
        ]
        return Diagnosis(heading, advice, line, None, departure.mended, is_firm=False)
    if len(departure.telltale) == 1:
        quote = reading.quote(departure.telltale[0])
        heading = tr("Line {line} ran in the calls that went wrong, and not in those that went right.", line=quote.line)
        advice = [*surprises_in([head_of(departure.telltale[0])]), *should_be(departure, reading), *suspects(helpers)]
        return Diagnosis(heading, advice, quote.line, quote, departure.mended, is_firm=False)
    return None


def _of_value(departure: Departure, reading: Reading, helpers: list[Reading]) -> Diagnosis:
    quote, doubted = reading.quote(departure.node), departure.doubted
    advice = [*should_be(departure, reading), *steps_to(departure, reading)]
    advice += surprises_in([departure.node, *map(head_of, doubted)])
    if doubted:
        heading = tr("The values have gone wrong by line {line}.", line=quote.line)
        advice.append(tr("The slip is there, or where its values come from:"))
        advice += [listed(reading.quote(each)) for each in doubted[-_MOST_DOUBTED:]]
    else:
        heading = tr("Line {line} is where the values first go wrong.", line=quote.line)
    advice += suspects(helpers)
    for node, quantity in departure.others:
        fields = {"line": reading.quote(node).line, "part": reading.named(node), "meaning": quantity.meaning}
        advice.append(tr("Line {line} gives a wrong value too. In the place of {part}, it needs {meaning}.", **fields))
    if not (doubted or helpers or departure.others):
        advice.append(tr("Rewrite just that part: with the right value there, the rest of your function works."))
    return Diagnosis(heading, advice, quote.line, quote, departure.mended, is_firm=False)


def _within(reading: Reading, found: Diagnosis) -> Diagnosis:
    if not reading.is_helper:
        return found
    aside = tr("That line is in your helper `{name}` ({where}).", name=reading.function.name, where=reading.where)
    return found._replace(advice=[*found.advice, aside], quote=found.quote or reading.whole)


def suspects(helpers: list[Reading]) -> list[str]:
    """With any argument that one of them ignores, which is the likeliest lead."""
    ignores = translatable("Your helper `{name}` ({where}) never uses `{unused}`.")
    told = [tr(ignores, name=one.function.name, where=one.where, unused=one.unused[0]) for one in helpers if one.unused]
    if len(helpers) == 1 and not told and len(lines := helpers[0].lines) <= _MOST_DOUBTED:
        lead = tr("The slip may be inside your helper `{name}`:", name=helpers[0].function.name)
        return [lead, *map(listed, lines), *surprises_in([helpers[0].function])]
    names = ", ".join(f"`{each.function.name}`" for each in helpers[:_MOST_DOUBTED])
    return told or [tr("The slip may also be inside a helper of yours: {names}.", names=names)] * bool(helpers)


def listed(code: Code, beside: Code | None = None) -> str:
    """Each cell counts its own lines, so one from another cell than `beside` is given its whole place."""
    text = " ".join(dedent(code.text).split())
    if beside and beside.origin != code.origin:
        return f"  {place(code.origin, code.line)}   {text}"
    return "  " + tr("line {line}: {code}", line=code.line, code=text)
