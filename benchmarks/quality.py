"""How good the checks are: `python -m benchmarks.quality`. It exits with 1 if any verdict is wrong or unexplained."""

import argparse
import importlib
import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import msgspec

from grader.course.running.pool import usable_cores
from grader.engine import grading
from grader.engine.job import job_from
from grader.engine.result import Result
from grader.frontends.verify.verifier import Verifier

ROOT = Path(__file__).parents[1]
CORRECT = sorted((ROOT / "tests/submissions/correct").glob("*.py"))
FAULTS = importlib.import_module("tests.submissions.faults").FAULTS
_BASE = ROOT / "tests/submissions/correct/tnc_course_style.py"
_SURVIVORS = Path(__file__).with_name("survivors.toml")
QUESTIONS = job_from(None, None).rubric.load_exercise().questions


def graded(source: str, questions: list[str], seed: int = 0) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "exercise.py")).write_text(source, encoding="utf-8")
        return grading.grade(path, job_from(None, seed, ",".join(questions), figures=False))


def complaint_about(fault: Any, seed: int = 0) -> str:
    """Empty if the fault is caught, named rightly, and charged to its own question alone."""
    built_on_it = [name for name, each in QUESTIONS.items() if fault.question in each.uses]
    result = graded(_BASE.read_text(encoding="utf-8") + fault.source, [fault.question, *built_on_it], seed)
    found = {
        each.id: (each.status, each.mistakes) for each in result.questions if each.status != "passed" or each.mistakes
    }
    named = [fault.mistake] if fault.mistake else []
    is_right = found in ({fault.question: (status, named)} for status in ("partial", "failed"))
    return "" if is_right else f"{fault.name}: expected {named} in {fault.question}, found {found}"


def complaint_about_correct(path: Path, seed: int, questions: list[str]) -> str:
    result = graded(path.read_text(encoding="utf-8"), questions, seed)
    faults = {
        each.id: [check.message for check in each.checks if check.status != "passed"][:1] or each.notes
        for each in result.questions
        if each.status != "passed" or each.mistakes
    }
    return f"{path.name}, seed {seed}: {faults}" if faults or result.score != result.max_score else ""


def mistakes(pool: ProcessPoolExecutor, options: argparse.Namespace) -> bool:
    complaints = [*filter(None, pool.map(complaint_about, FAULTS, range(len(FAULTS))))]
    ids = {fault.mistake for fault in FAULTS} - {None}
    print(*complaints, sep="\n")
    print(
        f"Faulty solutions: {len(FAULTS) - len(complaints)} of {len(FAULTS)} judged rightly, with {len(ids)} mistakes"
    )
    return not complaints


def mutation(pool: ProcessPoolExecutor, options: argparse.Namespace) -> bool:
    verifier = Verifier(
        job_from(None, None), (ROOT / "reference/solution.py").read_text(encoding="utf-8"), options.jobs
    )
    print(*verifier.run_lesson(), sep="\n")
    every = verifier.mutants()
    survivors = verifier.survivors(every)
    reasons = msgspec.toml.decode(_SURVIVORS.read_bytes())["survivor"]
    unexplained = 0
    for mutant in survivors:
        added = "\n".join(line for line in mutant.diff.splitlines() if line.startswith("+"))
        fitting = (each for each in reasons if mutant.function in each["functions"] and re.search(each["has"], added))
        why = next((each["why"] for each in fitting), "UNEXPLAINED")
        unexplained += why == "UNEXPLAINED"
        print(f"{mutant.function}: {added}\n    {why}")
    print(f"Mutants: {len(every) - len(survivors)} of {len(every)} lose points; {unexplained} unexplained")
    return not unexplained


def correct(pool: ProcessPoolExecutor, options: argparse.Namespace) -> bool:
    runs = [(path, seed, options.questions) for seed in range(1, options.seeds + 1) for path in CORRECT]
    failures = 0
    for complaint in filter(None, pool.map(complaint_about_correct, *zip(*runs))):
        failures += 1
        print(complaint, flush=True)
    full = len(runs) - failures
    print(f"Correct solutions: {len(CORRECT)} on {options.seeds} seeds; {full} of {len(runs)} runs get full marks")
    return not failures


def main() -> None:
    parts = {part.__name__: part for part in (mistakes, mutation, correct)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    parser.add_argument("--questions", nargs="+", default=[], help="for the correct solutions; by default, all")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--jobs", type=int, default=usable_cores())
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        met = [parts[part](pool, options) for part in options.only]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
