"""Which libraries to import before a submission's clock starts."""

import ast
from collections.abc import Iterable

from grader.engine.submission.outline import used_names
from grader.engine.submission.program import Program

USUAL = ["scipy.optimize"]
"""Worth importing before anything is known of the submission."""
# A fixed list: a shared process imports these, so a submission must not be able to name just any module.
_KNOWN = {
    *("scipy.optimize", "scipy.io", "scipy.linalg", "scipy.stats", "pandas", "seaborn", "numpy.polynomial"),
    *("sklearn.linear_model", "sklearn.model_selection", "sklearn.pipeline", "sklearn.preprocessing"),
    *("sklearn.datasets", "sklearn.metrics"),
}


def needed_by(program: Program, functions: Iterable[str]) -> list[str]:
    """What the top-level code imports, and what these functions and that code lead to."""
    top_level = [node for module in program.modules for node in module.nodes if not isinstance(node, ast.FunctionDef)]
    names = {name for node in top_level for name in used_names(node)}
    names |= program.graph.reach(*names, *functions)
    plots = any(name.startswith(("matplotlib", "pylab")) for name in names)
    return sorted(names & _KNOWN) + ["matplotlib.pyplot"] * plots
