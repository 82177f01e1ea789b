"""Verdicts on labelled free-form submissions: `python -m benchmarks.freeform [FOLDER]`."""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

import msgspec

from grader.engine import grading
from grader.engine.job import job_from
from grader.engine.result import QuestionResult, Result
from grader.report import text

CORPUS = Path(__file__).parents[1] / "tests/submissions/freeform"


def labels_in(folder: Path) -> dict[str, dict[str, Any]]:
    return msgspec.toml.decode((folder / "expected.toml").read_bytes())


def graded(path: Path) -> Result:
    return grading.grade(path, job_from(Path("classic"), None, figures=False))


def verdict(question: QuestionResult) -> str:
    words = {"passed": "right", "partial": "wrong", "failed": "wrong"}
    return words.get(question.status, question.status)


def agrees(question: QuestionResult, label: str) -> bool:
    expected, _, mistake = label.partition(":")
    return verdict(question) == expected and (not mistake or mistake in question.mistakes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=CORPUS, help="submissions beside an expected.toml")
    parser.add_argument("--match", default="", help="only those whose name holds this")
    parser.add_argument("--explain", action="store_true", help="print the feedback wherever it differs from the label")
    options = parser.parse_args()
    tally: dict[str, Counter[str]] = {}
    for name, labels in labels_in(options.folder).items():
        if options.match in name:
            result = graded(options.folder / name)
            for question in result.questions:
                label, found = labels[question.id], verdict(question)
                kind = "agrees" if agrees(question, label) else f"{label.partition(':')[0]} judged {found}"
                tally.setdefault(question.id, Counter())[kind.replace("wrong judged wrong", "wrong, not named")] += 1
                if kind != "agrees":
                    print(f"{name}: {question.id} is labelled {label}, and judged {found} {question.mistakes or ''}")
                    if options.explain:
                        print(result.problem, *result.notes[:4], text.feedback(question), "", sep="\n", flush=True)
    for role, counts in tally.items():
        print(f"{role}: " + ", ".join(f"{kind} {count}" for kind, count in counts.most_common()))


if __name__ == "__main__":
    main()
