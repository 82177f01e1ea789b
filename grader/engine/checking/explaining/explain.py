"""Gathers the clues to a failure, and puts them to the rules."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from grader.engine.checking.answers import Binding
from grader.engine.checking.describe import held
from grader.engine.checking.explaining import (
    arguments,
    array_errors,
    calls,
    loops,
    misreadings,
    python_errors,
    results,
    slips,
    syntax_errors,
)
from grader.engine.checking.explaining.rules import Clues, Explanation, apply, first_sentence, lines_of
from grader.engine.checking.failure import Call, Failure
from grader.engine.plumbing.language import joined, tr
from grader.engine.sandbox.replies import Error, Scene
from grader.engine.sandbox.sandbox import Breakdown, Sandbox
from grader.engine.submission.program import Program
from grader.engine.submission.quoting import definition_of, quote, statement_at, tree_of
from grader.engine.submission.statements import Statement

_FOR_ERRORS = [*calls.RULES, *loops.RULES, *misreadings.RULES, *array_errors.RULES, *python_errors.RULES]
_IN_THE_TEXT = [*calls.RULES, *loops.RULES, *slips.RULES, *misreadings.RULES]
_MOST_NUMBERS_BY_HAND = 20
_STRINGS_AND_COMMENTS = re.compile(r"""("[^"\n]*"|(?<![\w)\]])'[^'\n]*')|#.*""")


def explain(failure: Failure, binding: Binding, sandbox: Sandbox, sound: Collection[str]) -> Explanation:
    """`sound` are the functions that it may call which are known to be right."""
    program, call, function = sandbox.setting.program, failure.call, binding.function
    error = call.reply.error if call else None
    lacking = re.search(r"name '(\w+)'", error.message) if error and error.kind == "NameError" else None
    if failure.kind == "raised" and (lacking or error is None):
        name = lacking[1] if lacking else binding.name
        if breakdown := sandbox.breakdowns.get(program.syntax_error_in(name) or sandbox.why_undefined(name) or ""):
            return explain_breakdown(breakdown, program)
    clues = Clues(failure.kind, program, binding=binding, call=call, sound=sound)
    if function:
        clues.statement, clues.function = function.statement, definition_of(function)
    # With no template, arguments may reach a function by any route.
    by_reading, asides = ([], []) if "contract" in binding.lacks else (arguments.RULES, arguments.ASIDES)
    if error and failure.kind == "raised":
        clues, general = _at_the_scene(error, clues)
        return apply([*by_reading, *_FOR_ERRORS, *asides], clues, general)
    text = tr(results.BY_KIND[failure.kind], function=binding.name)
    general = Explanation(first_sentence(text), text.removeprefix(first_sentence(text)).strip())
    if failure.kind == "value" and failure.whole and call and _can_be_worked_by_hand(call, binding):
        advice = tr("Work this call out by hand, and follow your code line by line: where do the two first differ?")
        general = replace(general, advice=advice)
    own = apply([*results.RULES, *by_reading, *_IN_THE_TEXT, *results.VAGUER, *asides], clues, general)
    helpers = program.helpers_of(function, binding.question.uses) if function and not own.names_cause else []
    elsewhere = (replace(clues, statement=each.statement, function=definition_of(each)) for each in helpers)
    return next((found for each in elsewhere if (found := apply(_IN_THE_TEXT, each, general)).names_cause), own)


def _can_be_worked_by_hand(call: Call, binding: Binding) -> bool:
    """It has a few numbers, and no model to fit."""
    if binding.question.approximate or binding.question.uses:
        return False
    return len(re.findall(r"[\d.]+", repr(call.arguments))) <= _MOST_NUMBERS_BY_HAND


def explained_notes(sandbox: Sandbox, told: Collection[str]) -> Iterator[str]:
    """Its notes, each failed statement's with its line and meaning. A syntax error in one of `told` is said there."""
    for note in sandbox.notes:
        breakdown = sandbox.breakdowns.get(note)
        if breakdown is None:
            yield note
        elif not (breakdown.statement.error and breakdown.statement.broken_function in told):
            meaning = explain_breakdown(breakdown, sandbox.setting.program)
            line = meaning.quote.text.strip().partition("\n")[0] if meaning.quote else ""
            said = joined(meaning.heading, meaning.advice) if meaning.is_specific else ""
            yield "\n    ".join(filter(None, [note, line, said]))


def explain_breakdown(breakdown: Breakdown, program: Program) -> Explanation:
    statement, error = breakdown.statement, breakdown.error
    if statement.error:
        return explain_syntax(statement, program)
    if error is None:
        advice = tr("Look for a loop that never ends, or take the statement out.")
        return Explanation(tr("This statement did not finish."), advice, quote(statement, statement.line))
    clues, general = _at_the_scene(error, Clues("", program))
    return apply(_FOR_ERRORS, clues, replace(general, quote=general.quote or quote(statement, statement.line)))


def explain_syntax(statement: Statement, program: Program) -> Explanation:
    assert statement.error is not None
    quoted = quote(statement, min(statement.error_line, statement.lines[-1]))
    line = _STRINGS_AND_COMMENTS.sub(lambda found: '""' if found[1] else "", quoted.text).strip()
    clues = Clues(f"{type(statement.error).__name__}: {statement.error.msg}", program, statement, line)
    advice = tr("Check its brackets, commas, colons and quotation marks, and those of the line above.")
    return apply(syntax_errors.RULES, clues, Explanation(tr("Python cannot read this line."), advice, quoted))


def _at_the_scene(error: Error, clues: Clues) -> tuple[Clues, Explanation]:
    """The line to blame is the innermost, short of a function that is known to be right."""
    clues = replace(clues, symptom=f"{error.kind}: {' '.join(error.message.split())}", similar=error.similar)
    general = Explanation(
        tr("The code stops with an error, {kind}.", kind=error.kind),
        tr("Just above the line, print each value that it uses, and its shape. Which is not what you meant it to be?"),
    )
    names = [name for _, _, name in error.frames]
    at = next((at for at, name in enumerate(names[1:]) if name in clues.sound), len(names) - 1)
    statement = statement_at(clues.program, *error.frames[at][:2]) if names else None
    if statement is None:
        return clues, general
    line, scene = error.frames[at][1], error.scenes[at] if at < len(error.scenes) else Scene()
    around = [
        node
        for node in ast.walk(tree_of(statement))
        if isinstance(node, ast.stmt | ast.expr) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    statements = [node for node in around if isinstance(node, ast.stmt)]
    quoted = lines_of(statements[-1], statement) if statements else quote(statement, line)
    if not quoted.line <= line <= quoted.line + quoted.text.count("\n"):
        quoted = quote(statement, line)
    text = " ".join(_STRINGS_AND_COMMENTS.sub(r"\1", quoted.text).split())
    failing = (node for node in around if isinstance(node, ast.expr) and _span(node) == scene.span)
    code = next(map(ast.unparse, failing), text)
    function = next((node for node in reversed(around) if isinstance(node, ast.FunctionDef)), None)
    clues = replace(clues, statement=statement, line=text, code=code, function=function, scene=scene)
    used = dict.fromkeys(re.findall(r"(?<![\w.])\w+", code))
    values = held({name: scene.variables[name] for name in used if name in scene.variables})
    return clues, replace(
        general, quote=quoted, code=code, values=values and tr("On that line: {values}", values=values)
    )


def _span(node: ast.expr) -> tuple[int | None, ...]:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset
