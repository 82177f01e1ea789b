"""Whether a submission is template work, and which of its functions plays each role."""

import ast
from collections.abc import Collection
from dataclasses import replace

from grader.engine.checking.cast import Cast, Exercise
from grader.engine.checking.role import Binding, Role
from grader.engine.sandbox.sandbox import Sandbox, Setting
from grader.engine.submission.lifting import lifted
from grader.engine.submission.program import Module, Program
from grader.engine.submission.statements import ALWAYS
from grader.exercise.figures import FIGURES
from grader.exercise.mistakes.table import MISTAKES
from grader.exercise.roles import ROLES
from grader.exercise.standins import stand_ins_for

ENOUGH_OF_OUR_NAMES = 7


EXERCISE = Exercise({name: f"grader.exercise.checks.test_{name}" for name in ROLES}, MISTAKES, FIGURES, stand_ins_for)


def is_template_work(program: Program, questions: Collection[str]) -> bool:
    """It has many of our names and signatures, or it is a few of our functions and nothing else."""
    program = _lifted(program, questions)
    named = {name for module in program.modules for name in module.names if name in ROLES}
    named |= {name for name in ROLES if program.syntax_error_in(name)}
    misfits = {each.name for each in program.functions if each.name in ROLES and not ROLES[each.name].suits(each)}
    if len(named - misfits) >= ENOUGH_OF_OUR_NAMES:
        return True
    added = set(questions) - set(ROLES)
    hosts = {each.owner for module in program.modules for each in module.definitions if each.name in ROLES}
    public = [each for each in program.functions if not each.name.startswith("_") and each.name not in added | hosts]
    ours = [each for each in public if each.name in ROLES and list(each.parameters) == ROLES[each.name].parameters]
    classes = {node.name for module in program.modules for node in module.nodes if isinstance(node, ast.ClassDef)}
    is_script = "ex5data1" in program.text or any(
        "matplotlib" in name for each in program.modules for name in each.imports
    )
    return bool(named) and len(ours) == len(public) and classes <= program.graph.reach(*named) and not is_script


def template_cast(setting: Setting, questions: Collection[str]) -> Cast:
    program, asked = _lifted(setting.program, questions), [*dict.fromkeys([*ROLES, *questions])]
    main, *others = sorted(program.modules, key=lambda module: _rank(program, module), reverse=True)
    graded = program.with_only([main])
    # Work may be handed in as several parts, each with some of the functions.
    parts: dict[str, Module] = {}
    for module in others:
        for name in _written(module).intersection(asked).difference(*map(_written, graded.modules), parts):
            parts[name] = module
    graded = program.with_only([*(module for module in others if module in parts.values()), main])
    if rivals := [each.path for each in others if each not in graded.modules and each.functions.keys() & ROLES]:
        note = f"Graded {main.path}, which has the most functions written, and not {', '.join(rivals)}."
        graded = replace(graded, notes=[*graded.notes, note])
    if program.name not in program.files:
        graded = replace(graded, name=main.path)

    def find(question: str) -> Binding:
        modules = [parts[question]] if question in parts else program.with_only([main]).modules
        homes = [module for module in reversed(modules) if question in module.functions]
        function = homes[0].functions[question] if homes else None
        home = homes[0] if homes and (question in parts or question not in main.names) else main
        binding = Binding(ROLES.get(question) or Role(question), f"{home.path}:{question}", function)
        if question in parts:
            binding.doubt = f"it is in {home.path}, apart from the rest of the work"
        elif function and function.statement.heading == ALWAYS and _is_nested(home, question):
            binding.doubt = "it was taken out of the function that it is written in"
        return binding

    return Cast("template", Sandbox(replace(setting, program=graded, graded=asked)), find)


def _lifted(program: Program, questions: Collection[str]) -> Program:
    return lifted(program, {*ROLES, *questions}, lambda each: each.name not in ROLES or ROLES[each.name].suits(each))


def _written(module: Module) -> set[str]:
    return {name for name, function in module.functions.items() if not function.is_stub}


def _is_nested(module: Module, name: str) -> bool:
    return any(each.name == name and each.owner for each in module.definitions)


def _rank(program: Program, module: Module) -> tuple[int, int, bool, bool]:
    """Most functions written, counting those that it imports; then the template's own name; then a script."""
    modules = program.with_only([module]).modules
    functions = {name: each for part in modules for name, each in part.functions.items() if name in ROLES}
    written = sum(not function.is_stub for function in functions.values())
    return written, len(functions), module.path.rpartition(".")[0] == "exercise", not module.is_notebook
