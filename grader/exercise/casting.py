"""Whether a submission is template work, and which of its functions plays each role."""

from collections.abc import Collection
from dataclasses import replace

from grader.checking.cast import Cast, Exercise
from grader.checking.role import Binding, Role
from grader.exercise.figures import FIGURES
from grader.exercise.mistakes.table import MISTAKES
from grader.exercise.roles import ROLES
from grader.exercise.standins import stand_ins_for
from grader.sandbox.sandbox import Sandbox, Setting
from grader.submission.program import Module, Program

ENOUGH_OF_OUR_NAMES = 7


EXERCISE = Exercise({name: f"grader.exercise.checks.test_{name}" for name in ROLES}, MISTAKES, FIGURES, stand_ins_for)


def is_template_work(program: Program, questions: Collection[str]) -> bool:
    """It has many of our names and signatures, or it is a few of our functions and nothing else."""
    named = {name for module in program.modules for name in module.names if name in ROLES}
    named |= {name for name in ROLES if program.syntax_error_in(name)}
    misfits = {each.name for each in program.functions if each.name in ROLES and not ROLES[each.name].suits(each)}
    if len(named - misfits) >= ENOUGH_OF_OUR_NAMES:
        return True
    added = set(questions) - set(ROLES)
    public = [each for each in program.functions if not each.name.startswith("_") and each.name not in added]
    ours = [each for each in public if each.name in ROLES and list(each.parameters) == ROLES[each.name].parameters]
    is_script = "ex5data1" in program.text or any(
        "matplotlib" in name for each in program.modules for name in each.imports
    )
    return bool(named) and len(ours) == len(public) and not is_script


def template_cast(setting: Setting) -> Cast:
    program = setting.program
    main = max(program.modules, key=lambda module: _rank(program, module))
    graded = program.with_only([main])
    rivals = [each.path for each in program.modules if each not in graded.modules and each.functions.keys() & ROLES]
    if rivals:
        note = f"Graded {main.path}, which has the most functions written, and not {', '.join(rivals)}."
        graded = replace(graded, notes=[*graded.notes, note])
    if program.name not in program.files:
        graded = replace(graded, name=main.path)

    def find(question: str) -> Binding:
        homes = [module for module in reversed(graded.modules) if question in module.functions]
        function = homes[0].functions[question] if homes else None
        home = homes[0] if homes and question not in main.names else main
        return Binding(ROLES.get(question) or Role(question), f"{home.path}:{question}", function)

    return Cast("template", Sandbox(replace(setting, program=graded, graded=list(ROLES))), find)


def _rank(program: Program, module: Module) -> tuple[int, int, bool, bool]:
    """Most functions written, counting those that it imports; then the template's own name; then a script."""
    modules = program.with_only([module]).modules
    functions = {name: each for part in modules for name, each in part.functions.items() if name in ROLES}
    written = sum(not function.is_stub for function in functions.values())
    return written, len(functions), module.path.rpartition(".")[0] == "exercise", not module.is_notebook
