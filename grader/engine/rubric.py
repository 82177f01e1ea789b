"""The instructor's choices: points, questions, limits, the seed and extra checks."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from grader.engine.plumbing import tomlfile
from grader.engine.plumbing.errors import UsageError
from grader.engine.sandbox.limits import Limits
from grader.matching.conventions import Conventions

READY_RUBRICS = Path(__file__).parents[1] / "exercise" / "rubrics"


class RubricFile(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The keys of a rubric file, format 1."""

    format: Literal[1] = 1
    seed: Annotated[int, msgspec.Meta(ge=0)] = 0
    mode: Literal["auto", "template", "free-form"] = "auto"
    stand_ins: bool = True
    legacy: bool = True
    checks: list[str] = []
    questions: list[str] | None = None
    points: dict[str, float] = {}
    limits: Limits = Limits()
    conventions: Conventions = Conventions()


class Rubric(RubricFile, frozen=True):
    """A rubric with the defaults filled in: `points` holds exactly the questions that are graded."""

    check_sources: dict[str, str] = {}
    """The text of each of `checks`, by file name, so that a rubric can travel to another machine."""


def read_rubric(path: Path | None = None, seed: int | None = None) -> Rubric:
    """`path` may also be the name of a ready rubric. `seed` replaces the file's."""
    defaults = _parse(READY_RUBRICS / "default.toml")
    path = locate(path) if path else None
    own = _parse(path) if path else defaults
    folder = path.parent if path else Path()
    sources = {Path(name).name: tomlfile.read_text(folder / name) for name in own.checks}
    if len(sources) < len(own.checks):
        raise UsageError(f"{path}: two of `checks` have the same file name.")
    added = _questions_in(sources)
    points = defaults.points | own.points
    refuse_unknown([*own.points, *(own.questions or [])], [*defaults.points, *added], path)
    if unpriced := [question for question in added if question not in points]:
        raise UsageError(f"{path}: there are checks for `{unpriced[0]}`, but it has no entry under [points].")
    if bad := [question for question, worth in points.items() if not 0 < worth <= 1e6]:
        raise UsageError(f"{path}: the points for `{bad[0]}` must be above 0. Use `questions` to leave one out.")
    if own.questions == []:
        raise UsageError(f"{path}: `questions` is empty, so there is nothing to grade.")
    points = {question: worth for question, worth in points.items() if question in (own.questions or points)}
    filled = msgspec.structs.replace(own, points=points, seed=own.seed if seed is None else seed)
    return Rubric(**msgspec.structs.asdict(filled), check_sources=sources)


def locate(path: Path) -> Path:
    ready = READY_RUBRICS / f"{path.name}.toml"
    return ready if str(path) == path.name and not path.is_file() and ready.is_file() else path


def refuse_unknown(questions: Iterable[str], known: list[str], where: object) -> None:
    for question in questions:
        if question not in known:
            advice = tomlfile.suggestion(question, known) or f" Use one of: {', '.join(known)}."
            raise UsageError(f"{where}: there is no question `{question}`.{advice}")


def _parse(path: Path) -> RubricFile:
    text = tomlfile.read_text(path)
    if not text:
        raise UsageError(f"{path} is empty. A rubric that keeps every default needs only a comment line.")
    tables = {"": RubricFile, "limits": Limits, "conventions": Conventions}
    homes = {key: name for name, table in tables.items() for key in table.__struct_fields__}
    document = tomlfile.parse(text, dict[str, Any], path)
    for table, entries in [("", document), *document.items()]:
        if isinstance(entries, dict) and table in (*tables, "points"):
            for key, value in entries.items():
                _refuse_misplaced(key, table, homes.get(key, table), path)
                if table == "points" and type(value) not in (int, float):
                    raise UsageError(f"{path}: the points for `{key}` must be a number, with no quotation marks.")
    return tomlfile.parse(text, RubricFile, path, homes)


def _refuse_misplaced(key: str, table: str, home: str, path: Path) -> None:
    """A line added at the end of a TOML file joins its last table, which is seldom what was meant."""
    if home != table:
        place = f"under [{home}]" if home else "at the top of the file, above every [table]"
        raise UsageError(f"{path}: `{key}` belongs {place}.")


def _questions_in(sources: dict[str, str]) -> list[str]:
    if not sources:
        return []
    from grader.engine.checking.extras import questions_in  # imports pytest and Hypothesis, which takes a while

    return [question for name, source in sources.items() for question in questions_in(name, source)]
