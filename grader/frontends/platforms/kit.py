"""The zip that students are given."""

from string import Template

from grader.engine.rubric import Rubric
from grader.frontends.handout.compose import title_of
from grader.frontends.platforms.packing import fixed_file, zipped
from grader.frontends.platforms.wheel import own_wheel
from grader.frontends.rubric_files import practice_points
from grader.frontends.workspace import starter_files


def build(rubric: Rubric, notebook: bool) -> bytes:
    files = starter_files(rubric, notebook)
    wheel_name, wheel = own_wheel()
    blanks = {
        "wheel": wheel_name,
        "template": next(iter(files)),
        "title": title_of(rubric),
        "due": f"**Due: {rubric.due}**\n\n" if rubric.due else "",
        "question": next(iter(practice_points(rubric))),
        "full_marks": f"{round(sum(practice_points(rubric).values()), 2):g}",
    }
    for name, source in {"README.md": "kit-readme.md", ".github/workflows/grade.yml": "student-workflow.yml"}.items():
        files[name] = Template(fixed_file(source).decode()).safe_substitute(blanks).encode()
    return zipped(files | {wheel_name: wheel, ".gitignore": b".venv/\n__pycache__/\n.ipynb_checkpoints/\n"})
