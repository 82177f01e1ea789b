"""What run_autograder runs, given the autograder's root folder."""

import sys
from pathlib import Path

from grader.engine import grading
from grader.engine.job import job_from
from grader.engine.plumbing.writing import write_atomically
from grader.frontends.platforms.gradescope import results


def main(root: Path) -> None:
    hidden = (root / "source", root / "results", root / "submission_metadata.json")
    job = job_from(root / "source" / "rubric.toml", None, hidden=hidden, figures=False)
    result = grading.grade(root / "submission", job)
    write_atomically(root / "results" / "results.json", results.render(result))
    print(f"Protections in force: {', '.join(result.protections) or 'none'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
