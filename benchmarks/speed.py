"""Speed and memory, against otter-grader and nbgrader: `python -m benchmarks.speed`. Linux, on a quiet machine."""

import argparse
import csv
import itertools
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat

from benchmarks import notebook
from benchmarks.peers import Nbgrader, Otter
from benchmarks.timing import Command
from grader.engine.rubric import read_rubric
from grader.frontends.handout.compose import handout
from reference.build import solved

ROOT = Path(__file__).parents[1]
# The difference between two class sizes leaves out the time to start.
_FEW, _MORE = 2, 12
_FLOOR = """
import os, sys, time, matplotlib
matplotlib.use("agg")
import matplotlib.pyplot as plt, scipy.optimize
plt.show = lambda: plt.close("all")
code = compile(open("work.py").read(), "work.py", "exec")
for _ in range(int(sys.argv[1])):
    if os.fork() == 0:
        exec(code, {})
        os._exit(0)
    assert os.wait()[1] == 0
"""


class Bench:
    def __init__(self, scratch: Path, environments: Path) -> None:
        self._folders: Iterator[Path] = (scratch / str(number) for number in itertools.count())
        self._peers: list[Otter | Nbgrader] = [
            Otter("otter-grader", environments / "otter"),
            Nbgrader("nbgrader", environments / "nbgrader"),
        ]

    def folder(self) -> Path:
        (folder := next(self._folders)).mkdir()
        return folder

    def our_class(self, size: int, jobs: int, *options: str, with_mistakes: bool = False) -> Command:
        folder = self.folder()
        notebook.write_class(folder / "class", size, with_mistakes)
        arguments = [
            "class",
            "class",
            "--out",
            "out",
            "--rubric",
            "part1",
            "--seed",
            "987654321012",
            "--jobs",
            str(jobs),
        ]
        return Command([sys.executable, "-m", "grader", *arguments, *options], folder)

    def each(self, few: int, more: int, jobs: int = 1, with_mistakes: bool = False) -> float:
        seconds = []
        for size in (few, more):
            command = self.our_class(size, jobs, with_mistakes=with_mistakes)
            seconds.append(command.run(cores=jobs))
            with (command.folder / "out/grades.csv").open(encoding="utf-8") as grades:
                assert all((float(row["score"]) < 80) == with_mistakes for row in csv.DictReader(grades))
        return (seconds[1] - seconds[0]) / (more - few)

    def against_peers(self) -> None:
        in_class, local = {}, {}
        for peer in self._peers:
            name = f"{peer.name} {peer.install()}"
            local[name] = peer.local_check(self.folder()).median(3)
            few, more = (peer.batch(self.folder(), size).run(cores=1) for size in (_FEW, _MORE))
            in_class[name] = (more - few) / (_MORE - _FEW)
        folder = self.folder()
        (folder / "work.py").write_text("\n".join(notebook.cells()))
        few, more = (Command([sys.executable, "-c", _FLOOR, str(size)], folder).run(cores=1) for size in (_FEW, _MORE))
        print(f"The floor, the notebook's own code in a warm fork: {(more - few) / (_MORE - _FEW):.2f} s")
        _compare("A class, each submission on one core", self.each(_FEW, _MORE), in_class, 4)
        folder = self._student_folder("part1")
        nbformat.write(notebook.notebook(notebook.cells()), folder / "exercise.ipynb")
        _compare("A student's check of Part 1, cold", Command(["pytest"], folder, "Score: 80/80").median(), local, 2)

    def one_question(self) -> None:
        folder = self._student_folder("default")
        (folder / "exercise.py").write_text(handout(read_rubric(), notebook=False, answer=solved), encoding="utf-8")
        ours = Command(["pytest", "-k", "cost"], folder, "Score: 12/12").median()
        imports = Command([sys.executable, "-c", "import numpy, scipy.optimize"], folder).median()
        print(
            f"pytest -k cost: {ours:.2f} s, {ours / imports:.2f} times the imports' {imports:.2f} s (target: 3 at most)"
        )

    def mistakes(self) -> None:
        right, wrong = self.each(_FEW, _MORE), self.each(_FEW, _MORE, with_mistakes=True)
        print(
            f"Three mistakes: {wrong:.2f} s, {wrong / right:.2f} times a right one's {right:.2f} s (target: 2 at most)"
        )

    def cores(self) -> None:
        one, two = self.each(4, 34), self.each(4, 34, jobs=2)
        print(f"Two cores: {two:.2f} s each, {one / two:.2f} times as fast as one's {one:.2f} s (target: 1.8)")

    def memory(self) -> None:
        command = Command(
            [sys.executable, "-m", "grader", "grade", "reference/solved.ipynb", "--html", "/dev/null"], ROOT
        )
        seconds, peak = command.with_peak_memory()
        print(f"The whole exercise, cold: {seconds:.1f} s, and {peak:.0f} MB in all processes (target: under 500 MB)")

    def scale(self) -> None:
        for size in (100, 1000):
            seconds, peak = self.our_class(size, 2, "--only", "cost").with_peak_memory()
            print(f"{size} on two cores, cost alone: {seconds / size:.3f} s each, {peak:.0f} MB (target: within 15%)")

    def _student_folder(self, rubric: str) -> Path:
        folder = self.folder()
        Command([sys.executable, "-m", "grader", "init", "."], folder).run()
        (folder / "exercise.py").unlink()
        shutil.copy(ROOT / f"grader/exercise/rubrics/{rubric}.toml", folder / "biasvar-grader.toml")
        return folder


def _compare(measure: str, ours: float, peers: dict[str, float], target: float) -> None:
    theirs = ", ".join(f"{name} {seconds:.2f} s" for name, seconds in peers.items())
    print(f"{measure}: {ours:.2f} s; {theirs}; {min(peers.values()) / ours:.2f} times as fast (target: {target})")


def main() -> None:
    parts = ["against_peers", "one_question", "mistakes", "cores", "memory", "scale"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--environments", type=Path, help="keep the peers' environments here, for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(Path(scratch), (options.environments or Path(scratch)).resolve())
        for part in options.only:
            getattr(bench, part)()
            sys.stdout.flush()


if __name__ == "__main__":
    main()
