"""How good the checks are: `python -m benchmarks.quality`. It exits with 1 if a target is missed."""

import argparse
import importlib
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import msgspec

from benchmarks.mutants import Mutant, behaves_alike, lazy_mutants, mutants
from grader.engine import grading
from grader.engine.job import job_from
from grader.engine.result import Result
from grader.exercise.roles import ROLES

ROOT = Path(__file__).parents[1]
CORRECT = sorted((ROOT / "tests/submissions/correct").glob("*.py"))
FAULTS = importlib.import_module("tests.submissions.faults").FAULTS
_BASE = ROOT / "tests/submissions/correct/tnc_course_style.py"
_SURVIVORS = Path(__file__).with_name("survivors.toml")
_LEAST_KILLED = 0.98


def graded(source: str, questions: list[str], seed: int = 0, **rubric: Any) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "exercise.py")).write_text(source, encoding="utf-8")
        return grading.grade(path, job_from(None, seed, ",".join(questions), figures=False).with_rubric(**rubric))


def complaint_about(fault: Any, seed: int = 0) -> str:
    """Empty if the fault is caught, named rightly, and charged to its own question alone."""
    built_on_it = [name for name, role in ROLES.items() if fault.question in role.uses]
    result = graded(_BASE.read_text(encoding="utf-8") + fault.source, [fault.question, *built_on_it], seed)
    found = {
        each.id: (each.status, each.mistakes) for each in result.questions if each.status != "passed" or each.mistakes
    }
    named = [fault.mistake] if fault.mistake else []
    is_right = found in ({fault.question: (status, named)} for status in ("partial", "failed"))
    return "" if is_right else f"{fault.name}: expected {named} in {fault.question}, found {found}"


def complaint_about_correct(path: Path, seed: int) -> str:
    result = graded(path.read_text(encoding="utf-8"), [], seed)
    faults = {
        each.id: [check.message for check in each.checks if check.status != "passed"][:1] or each.notes
        for each in result.questions
        if each.status != "passed" or each.mistakes
    }
    return f"{path.name}, seed {seed}: {faults}" if faults or result.score != 100 else ""


def _fate(mutant: Mutant) -> str:
    # Only one function is wrong, so there is nothing to stand in for.
    result = graded(mutant.source, list(mutant.questions), stand_ins=False)
    if any(each.status in ("partial", "failed") for each in result.questions):
        return "killed"
    return "alike" if behaves_alike(mutant) else "review" if result.provisional else "survived"


def mistakes(pool: ProcessPoolExecutor, seeds: int) -> bool:
    complaints = [*filter(None, pool.map(complaint_about, FAULTS, range(len(FAULTS))))]
    ids = {fault.mistake for fault in FAULTS} - {None}
    print(*complaints, sep="\n")
    print(
        f"Faulty solutions: {len(FAULTS) - len(complaints)} of {len(FAULTS)} judged rightly, with {len(ids)} mistakes"
    )
    return not complaints


def mutation(pool: ProcessPoolExecutor, seeds: int) -> bool:
    every = [*mutants(), *lazy_mutants()]
    fates = list(pool.map(_fate, every))
    reasons = msgspec.toml.decode(_SURVIVORS.read_bytes())["survivor"]
    unexplained = 0
    for mutant, fate in zip(every, fates):
        if fate != "killed":
            fitting = (each for each in reasons if each["function"] == mutant.function and each["has"] in mutant.line)
            why = next((each["why"] for each in fitting), "the same results" if fate == "alike" else "UNEXPLAINED")
            unexplained += why == "UNEXPLAINED"
            print(f"{fate:8} {mutant.function}: {mutant.line}\n         {why}")
    killed, changed = fates.count("killed"), len(every) - fates.count("alike")
    print(f"Mutants: {len(every)}, of which {changed} change behaviour; {killed} lose points ({killed / changed:.1%})")
    return killed >= _LEAST_KILLED * changed and not unexplained


def correct(pool: ProcessPoolExecutor, seeds: int) -> bool:
    runs = [(path, seed) for seed in range(1, seeds + 1) for path in CORRECT]
    failures = 0
    for complaint in filter(None, pool.map(complaint_about_correct, *zip(*runs))):
        failures += 1
        print(complaint, flush=True)
    print(f"Correct solutions: {len(CORRECT)} on {seeds} seeds; {len(runs) - failures} of {len(runs)} runs get 100")
    return not failures


def main() -> None:
    parts = {part.__name__: part for part in (mistakes, mutation, correct)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        met = [parts[part](pool, options.seeds) for part in options.only]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
