"""Grading the model answer, the blank handout and the model answer's mutants, as a class of their own."""

import ast
import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from grader.course.running import pool
from grader.course.running.progress import Display
from grader.course.running.task import Task, Work
from grader.engine.job import Job
from grader.engine.result import Result
from grader.engine.submission.outline import NameGraph
from grader.frontends.handout.compose import handout
from grader.frontends.verify.extents import Extents
from grader.frontends.verify.lazy import corners_cut
from grader.frontends.verify.lesson import faults_in_lesson
from grader.frontends.verify.mutants import Mutant, slips
from grader.report import text


@dataclass
class Verifier:
    job: Job
    model: str
    processes: int
    undecided: dict[Mutant, Result] = field(default_factory=dict)
    """The survivors that went to review, as when a check breaks on what they return."""
    _lesson: Extents = field(default_factory=Extents)

    def grade_model_and_blanks(self) -> list[Result]:
        """The model answer's result, then the blank script's and the blank notebook's."""
        rubric = self.job.rubric
        files = {
            "solution.py": self.model,
            "exercise.py": handout(rubric, False),
            "exercise.ipynb": handout(rubric, True),
        }
        tasks = [Task(Work(name, {name: text.encode()}), self.job) for name, text in files.items()]
        # The model answer need not look like a handout, but the handouts must be taken for template work.
        tasks[0] = replace(tasks[0], job=self.job.with_rubric(mode="template"))
        results = dict(self._graded(tasks))
        return [results[name] for name in files]

    def faults_in_questions(self, model: Result) -> Iterator[str]:
        """What grading would pass over in silence."""
        for result in model.questions:
            question = self.job.rubric.load_exercise().questions[result.id]
            if question.figures and not result.figures:
                yield f"The @figures function of {result.id} raised, or drew nothing, with the model answer."
            try:
                functions = [*question.answers, *(wrong for mistake in question.mistakes for wrong in mistake.wrong)]
                for function, probe in product(functions, question.probes):
                    _try(function, probe)
            except Exception as error:
                yield f"The probes or mistakes of {result.id} raised {type(error).__name__}: {error}"

    def faults_in_stand_ins(self) -> list[str]:
        """Each question is graded with all that it builds on left unwritten, as it is when those are wrong."""
        questions, functions = self.job.rubric.load_exercise().questions, ast.parse(self.model).body
        tasks = []
        for name in (name for name in self.job.points if questions[name].builds_on and self.job.rubric.stand_ins):
            kept = [node for node in functions if getattr(node, "name", "") not in questions[name].builds_on]
            work = Work(name, {"solution.py": "\n".join(map(ast.unparse, kept)).encode()})
            tasks.append(Task(work, replace(self.job.with_rubric(mode="template"), only=(name,))))
        return [
            f"With stand-ins, the model answer loses points:\n{text.feedback(result.questions[0])}"
            for _, result in self._graded(tasks)
            if result.score < result.max_score
        ]

    def run_lesson(self) -> list[str]:
        """What went wrong. It also learns the sizes that the lesson uses, which a lazy answer would be fitted to."""
        return faults_in_lesson(self.job.rubric, self.model, lambda name, given, _: self._lesson.include(name, given))

    def mutants(self) -> list[Mutant]:
        results, shown = Extents(), {name for name, _ in self._lesson}
        for name, question in self.job.rubric.load_exercise().questions.items():
            for probe in question.probes:
                results.include(name, {"": question(**probe)})
                if name not in shown:
                    self._lesson.include(name, probe)
        every = [*slips(self.model), *corners_cut(self.model, self._lesson, results)]
        return [each for each in {each.source: each for each in every}.values() if self._first_touched(each)]

    def survivors(self, mutants: Sequence[Mutant]) -> list[Mutant]:
        """Those that lose no points. Most fall to their own question's checks, so the others are tried only then."""
        remaining = self._unharmed({each: self._first_touched(each) for each in mutants})
        further = {each: others for each in remaining if (others := self._touched(each) - self._first_touched(each))}
        caught = further.keys() - self._unharmed(further)
        return [each for each in remaining if each not in caught]

    def _touched(self, mutant: Mutant) -> set[str]:
        graph = NameGraph(ast.parse(self.model).body)
        return {name for name in self.job.points if mutant.function in {name, *graph.reach(name)}}

    def _first_touched(self, mutant: Mutant) -> set[str]:
        is_question = mutant.function in self.job.rubric.load_exercise().questions
        return {mutant.function} & set(self.job.points) if is_question else self._touched(mutant)

    def _unharmed(self, questions: dict[Mutant, set[str]]) -> list[Mutant]:
        job, mutants = replace(self.job.with_rubric(mode="template"), figures=False), list(questions)
        tasks = [
            Task(Work(str(at), {"solution.py": each.source.encode()}), replace(job, only=tuple(questions[each])))
            for at, each in enumerate(mutants)
        ]
        unharmed = set()
        with (display := Display()).counting(len(tasks)):
            for name, result in self._graded(tasks):
                display.advance()
                if all(question.status in ("passed", "review") for question in result.questions):
                    unharmed.add(int(name))
                    if result.provisional:
                        self.undecided[mutants[int(name)]] = result
        return [mutants[at] for at in sorted(unharmed)]

    def _graded(self, tasks: list[Task]) -> Iterator[tuple[str, Result]]:
        with closing(pool.run(iter(tasks), self.processes)) as finished:
            yield from ((task.work.student, graded.result) for task, graded in finished)


def _try(function: Callable[..., object], probe: dict[str, object]) -> None:
    """A wrong function may well divide by 0 or mismatch its shapes, as the student's does."""
    with suppress(ArithmeticError, ValueError, IndexError), np.errstate(all="ignore"):
        function(**copy.deepcopy(probe))
