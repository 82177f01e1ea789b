"""Which platform's layout a folder has, if any."""

from grader.course.intake.layouts import blackboard, brightspace, canvas, gradescope, moodle, nbgrader, plain
from grader.course.intake.layouts.common import Layout
from grader.course.intake.names import first_few
from grader.course.intake.tree import Node

# Canvas is last, because its pattern is the loosest.
_DOWNLOADS = {
    "a Gradescope export": gradescope.read,
    "a Moodle download": moodle.read,
    "a Blackboard download": blackboard.read,
    "a Brightspace download": brightspace.read,
    "a Canvas download": canvas.read,
}


def recognise(folder: Node, subfolder: str | None) -> Layout | None:
    # The inside comes first, as a wrapper's own name can look like a Canvas file's.
    if (inner := folder.only_folder()) and (layout := recognise(inner, subfolder)):
        return layout
    return download(folder.children) or nbgrader.read(folder, subfolder)


def download(nodes: list[Node]) -> Layout | None:
    """Code that the instructor added to a download is read as in a plain folder."""
    for name, read in _DOWNLOADS.items():
        handins, strays = read(nodes)
        if handins:
            added = plain.handins([node for node in strays if node.is_folder or node.is_code or node.is_zip])
            students = first_few([handin.member.student for handin in added])
            warning = f"These are not named as in {name}, so each is graded as one student: {students}."
            return Layout(name, handins + added, [warning] if added else [])
    return None
