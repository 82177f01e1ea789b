import ast
import sys

import pytest

from grader.engine.submission.outline import imports_in
from tests.scratch import ROOT

PACKAGE = ROOT / "grader"
# Each package, and the packages beside it that it may import.
LAYERS = {
    "submission": set(),
    "sandbox": {"submission"},
    "checking": {"submission", "sandbox"},
    "exercise": {"submission", "sandbox", "checking"},
    "report": set(),
    "course": {"submission", "report"},
    "platforms": {"sandbox", "report"},
}


def imports_of(folder):
    return {name for path in folder.rglob("*.py") for name in imports_in(ast.parse(path.read_bytes()))}


@pytest.mark.parametrize("package", LAYERS)
def test_a_package_imports_only_those_below_it(package):
    ours = {name.split(".")[1] for name in imports_of(PACKAGE / package) if name.startswith("grader.")}
    assert ours & {*LAYERS, "commands", "cli"} <= {package, *LAYERS[package]}


def test_the_worker_needs_only_numpy():
    worker = PACKAGE / "sandbox/worker"
    outside = {name.partition(".")[0] for name in imports_of(worker)} - {path.stem for path in worker.glob("*.py")}
    assert outside - set(sys.stdlib_module_names) == {"numpy"}


def test_the_oracle_and_the_model_answer_are_independent():
    assert not any(name.startswith("reference") for name in imports_of(PACKAGE))
    assert not any(
        name.startswith("grader") for name in imports_in(ast.parse((ROOT / "reference/solution.py").read_bytes()))
    )
