"""Slips in loops, read from a function's text once it has failed."""

import ast
import re
from collections.abc import Iterator

from grader.engine.checking.explaining.rules import WRONG, Clues, Facts, Rule, names_read, values_given
from grader.engine.plumbing.language import translatable


def _inside_loops(clues: Clues) -> Iterator[tuple[ast.For, ast.AST]]:
    for loop in (node for node in clues.nodes if isinstance(node, ast.For)):
        yield from ((loop, node) for statement in loop.body for node in ast.walk(statement))


def always_returns(body: list[ast.stmt]) -> ast.Return | None:
    for node in body:
        if isinstance(node, ast.Return):
            return node
        if isinstance(node, ast.If) and always_returns(node.body) and (found := always_returns(node.orelse)):
            return found
        if any(isinstance(each, ast.Continue) for each in ast.walk(node)):
            break
    return None


def _gives_up_in_loop(clues: Clues, facts: Facts) -> Facts | None:
    for loop, node in _inside_loops(clues):
        match node:
            case ast.If(body=[*_, ast.Return()], orelse=[ast.Return() as other]) if node in loop.body:
                return {"at": other}
    return None


def _counter_reused(clues: Clues, facts: Facts) -> Facts | None:
    for loop, node in _inside_loops(clues):
        name = ast.unparse(loop.target)
        if isinstance(node, ast.For) and ast.unparse(node.target) == name and name in names_read(loop):
            return {"at": node, "name": name, "line": loop.lineno}
    return None


def _seeded_in_loop(clues: Clues, facts: Facts) -> Facts | None:
    for _, node in _inside_loops(clues):
        match node:
            case ast.Call(ast.Attribute(_, "default_rng" | "seed" | "RandomState"), [seed]):
                if names_read(seed) <= set(clues.parameters):
                    return {"at": node}
    return None


def _return_in_loop(clues: Clues, facts: Facts) -> Facts | None:
    loops = (node for node in clues.nodes if isinstance(node, ast.For | ast.While))
    return next(({"at": found} for loop in loops if (found := always_returns(loop.body))), None)


def _restarted_in_loop(clues: Clues, facts: Facts) -> Facts | None:
    """It is set or emptied in each round, but only what is left after the last is used."""
    for loop in (node for node in clues.nodes if isinstance(node, ast.For)):
        later = [node for node in clues.nodes if isinstance(node, ast.Name) and node.lineno > (loop.end_lineno or 0)]
        first_uses = {node.id: node.ctx for node in reversed(later)}
        after = {name for name, use in first_uses.items() if isinstance(use, ast.Load)}
        if ast.unparse(loop.target) in after:
            continue  # a line that uses the loop's variable is likelier to belong inside
        before = [
            ast.unparse(node) for node in clues.nodes if isinstance(node, ast.Assign) and node.lineno < loop.lineno
        ]
        for node in loop.body:
            match node:
                case ast.Assign([ast.Name(name)], value) if name in after:
                    is_emptied = ast.unparse(value) in ("0", "0.0", "[]")
                    totals = {each.partition(" = ")[0] for each in before if re.search(r" = (0|0\.0|\[\])$", each)}
                    is_replaced = name in totals and name not in names_read(loop) and not totals & names_read(value)
                    is_replaced = is_replaced and not isinstance(value, ast.UnaryOp)  # `=+` has a rule of its own
                    if is_emptied or is_replaced:
                        return {"at": node, "name": name, "line": loop.lineno}
    return None


def _spoilt_in_loop(clues: Clues, facts: Facts) -> Facts | None:
    for node in (each for loop in clues.nodes if isinstance(loop, ast.For) for each in loop.body):
        for name, value in values_given(node):
            match value:
                case ast.Subscript(ast.Name(old)) | ast.BinOp(ast.Name(old), ast.Pow()):
                    if name == old in clues.parameters:
                        return {"at": node, "name": name}
    return None


def _stored_in_loop_variable(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.For(target, items, [*_, (ast.Assign([ast.Name(name)]) | ast.AugAssign(ast.Name(name))) as last]):
                names = re.findall(r"\w+", ast.unparse(target))
                is_count = name == names[0] and ast.unparse(items).startswith(("range(", "enumerate("))
                # The rows and columns of a table are views, which `+=` does change.
                has_entries = clues.binding and clues.binding.question.returns == "vector"
                if name in names and not is_count and (has_entries or isinstance(last, ast.Assign)):
                    return {"at": last, "name": name}
    return None


def _never_updated(clues: Clues, facts: Facts) -> Facts | None:
    """A counter that starts at 0 and serves as an index, or a record that a loop's `if` compares with."""
    for loop in (node for node in clues.nodes if isinstance(node, ast.For | ast.While)):
        looped = list(ast.walk(loop))
        indices = {name for each in looped if isinstance(each, ast.Subscript) for name in names_read(each.slice)}
        tests = (each.test for each in looped if isinstance(each, ast.If) and re.search("[<>]", ast.unparse(each.test)))
        compared = {name for test in tests for name in names_read(test)}
        for node in (each for each in clues.nodes if each not in looped):
            for name, value in values_given(node):
                start = ast.unparse(value)
                is_record = name in compared and re.search(r"\binf\b|^-?[01](\.0)?$|^(?!.*shape)\w+\[0\]$", start)
                is_meant_to = is_record or (start == "0" and name in indices)
                if is_meant_to and clues.stored.count(name) == 1:
                    return {"at": node, "name": name, "line": loop.lineno}
    return None


def _never_filled(clues: Clues, facts: Facts) -> Facts | None:
    returned = {name for node in clues.nodes if isinstance(node, ast.Return) for name in names_read(node)}
    uses = [node.id for node in clues.nodes if isinstance(node, ast.Name)]
    for node in clues.nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) if name in returned and uses.count(name) == 2:
                if re.match(r"\[\]$|np\.(zeros|empty)", ast.unparse(value)) and any(_inside_loops(clues)):
                    return {"at": node, "name": name}
    return None


def _doubled_sign(clues: Clues, facts: Facts) -> Facts | None:
    signed = (node for node in clues.nodes if isinstance(node, ast.UnaryOp))
    return next(({"at": node} for node in signed if re.fullmatch(r"(\+\+|--)\w+", ast.unparse(node))), None)


def _endless(clues: Clues, facts: Facts) -> Facts | None:
    for loop in (node for node in clues.nodes if isinstance(node, ast.While)):
        inside = list(ast.walk(loop))
        names = names_read(loop.test).intersection(clues.stored)
        changed = {node.id for node in inside if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        changed |= {ast.unparse(node.value) for node in inside if isinstance(node, ast.Attribute | ast.Subscript)}
        if names and not names & changed and not any(isinstance(node, ast.Break | ast.Return) for node in inside):
            return {"at": loop, "names": ", ".join(f"`{name}`" for name in sorted(names))}
    return None


def _steps_of(loop: ast.While) -> list[ast.Name]:
    """Where it sets the variables that its condition reads."""
    stored = (node for node in ast.walk(loop) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    return [node for node in stored if node.id in names_read(loop.test)]


def _step_skipped(clues: Clues, facts: Facts) -> Facts | None:
    for loop in (node for node in clues.nodes if isinstance(node, ast.While)):
        steps = _steps_of(loop)
        for jump in (node for node in ast.walk(loop) if isinstance(node, ast.Continue)):
            if steps and all(step.lineno > jump.lineno for step in steps):
                return {"at": jump, "name": steps[0].id, "line": steps[0].lineno}
    return None


def _step_in_a_branch(clues: Clues, facts: Facts) -> Facts | None:
    for loop in (node for node in clues.nodes if isinstance(node, ast.While)):
        steps = _steps_of(loop)
        for block in (node for node in loop.body if isinstance(node, ast.If | ast.While)):
            counted: list[ast.expr] = [each.target for each in ast.walk(block) if isinstance(each, ast.AugAssign)]
            counted += [
                each.targets[0]
                for each in ast.walk(block)
                if isinstance(each, ast.Assign) and isinstance(each.value, ast.BinOp)
            ]
            if len(steps) == 1 and steps[0] in counted:
                return {"at": steps[0], "name": steps[0].id, "line": block.lineno}
    return None


def _else_of_a_loop(clues: Clues, facts: Facts) -> Facts | None:
    for loop in (node for node in clues.nodes if isinstance(node, ast.For | ast.While) and node.orelse):
        if not any(isinstance(node, ast.Break | ast.Return) for each in loop.body for node in ast.walk(each)):
            return {"at": loop.orelse[0], "line": loop.lineno}
    return None


def _put_inside_itself(clues: Clues, facts: Facts) -> Facts | None:
    for node in clues.nodes:
        match node:
            case ast.Call(ast.Attribute(ast.Name(name), "append"), [ast.Name(item)]) if item == name:
                return {"at": node, "name": name}
    return None


RULES = [
    Rule(
        "",
        translatable("This line puts the list `{name}` inside itself. Which value did you mean to add to it?"),
        shown_by=_put_inside_itself,
    ),
    Rule(
        "^(value$|shape$|(Name|UnboundLocal)Error)",
        translatable(
            "The `else` above this line belongs to the loop on line {line}, and not to an `if`. It runs just once, "
            "after the loop. Indent the `else` as far as its `if`, and check the indent of each line beneath it."
        ),
        shown_by=_else_of_a_loop,
    ),
    Rule(
        "^limit$",
        translatable(
            "`{name}` moves on only inside the block that begins on line {line}, so the loop can stay in one round for "
            "ever. If this step belongs to every round, indent it only as far as that line."
        ),
        shown_by=_step_in_a_branch,
    ),
    Rule(
        "^limit$",
        translatable(
            "This `continue` skips line {line}, so `{name}` stays as it is, and the loop never ends. Move `{name}` on "
            "before it, or use an `else` in its place."
        ),
        shown_by=_step_skipped,
    ),
    Rule(
        "",
        translatable("`++` and `--` change nothing in Python. To count up or down, use `+= 1` or `-= 1`."),
        shown_by=_doubled_sign,
    ),
    Rule(
        "^limit$",
        translatable(
            "This loop never ends, since nothing inside it changes {names}. Add the step that moves it on, indented "
            "like the rest of the loop."
        ),
        shown_by=_endless,
    ),
    Rule(
        WRONG,
        translatable(
            "Both branches of this `if` return, so the loop ends in its first round. Take the `else` away, and let "
            "the loop go on to the next item."
        ),
        shown_by=_gives_up_in_loop,
    ),
    Rule(
        "^(value$|shape$|(Index|Value)Error)",
        translatable(
            "This loop uses `{name}`, as the loop around it does (line {line}), and so overwrites it. Give the inner "
            "loop's variable another name."
        ),
        shown_by=_counter_reused,
    ),
    Rule(
        "^value$",
        translatable(
            "The generator is seeded afresh in each round of the loop, so it draws the same numbers again. Make it "
            "once, above all the loops."
        ),
        shown_by=_seeded_in_loop,
    ),
    Rule(
        WRONG,
        translatable(
            "This `return` is inside the loop, so the loop ends in its first round. Move it out: indent it only as "
            "far as the line that begins the loop."
        ),
        shown_by=_return_in_loop,
    ),
    Rule(
        WRONG,
        translatable(
            "`{name}` is set afresh in each round of the loop, so only the last round counts. It should start just "
            "once, above the loop on line {line}. Inside, only update it: a total with `+=`, or a list with `.append`."
        ),
        shown_by=_restarted_in_loop,
    ),
    Rule(
        WRONG,
        translatable(
            "`{name}` is replaced inside the loop, so the next round no longer has it as it was given. Give the new "
            "value a name of its own."
        ),
        shown_by=_spoilt_in_loop,
    ),
    Rule(
        WRONG,
        translatable(
            "This line only gives the loop's variable `{name}` a new value, which the next round drops. The array that "
            "it came from stays as it was. Loop over the positions, and store into the array with square brackets."
        ),
        shown_by=_stored_in_loop_variable,
    ),
    Rule(
        WRONG,
        translatable(
            "`{name}` is made here and returned, but nothing is ever put into it. Which line of the loop should store "
            "a value there?"
        ),
        shown_by=_never_filled,
    ),
    Rule(
        WRONG,
        translatable(
            "`{name}` keeps the value from this line in every round of the loop on line {line}. Nothing in the loop "
            "changes it: when should it change, and to what?"
        ),
        shown_by=_never_updated,
    ),
]
