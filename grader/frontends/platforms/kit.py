"""The zip that students are given."""

from string import Template

from grader.engine.rubric import Rubric
from grader.frontends.platforms.packing import fixed_file, zipped
from grader.frontends.platforms.rubrics import public_points, public_rubric
from grader.frontends.platforms.wheel import own_wheel
from grader.frontends.workspace import MARKER, starter_files


def build(rubric: Rubric, notebook: bool) -> bytes:
    files = starter_files(notebook)
    files[MARKER] += b"\n" + public_rubric(rubric)
    wheel_name, wheel = own_wheel()
    blanks = {
        "wheel": wheel_name,
        "template": next(name for name in files if name.startswith("exercise.")),
        "full_marks": f"{round(sum(public_points(rubric).values()), 2):g}",
    }
    for name, source in {"README.md": "kit-readme.md", ".github/workflows/grade.yml": "student-workflow.yml"}.items():
        files[name] = Template(fixed_file(source).decode()).safe_substitute(blanks).encode()
    return zipped(files | {wheel_name: wheel, ".gitignore": b".venv/\n__pycache__/\n.ipynb_checkpoints/\n"})
