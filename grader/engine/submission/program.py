"""A submission as modules of statements, with the files that go beside them."""

import ast
import hashlib
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from grader.engine.plumbing.decoding import encodable
from grader.engine.plumbing.language import tr
from grader.engine.submission.files import Unreadable, is_code, read_file, read_folder
from grader.engine.submission.outline import (
    Function,
    NameGraph,
    bound_names,
    definitions_in,
    functions_in,
    imports_in,
    used_names,
)
from grader.engine.submission.reading import Reader, is_safe, other_work
from grader.engine.submission.statements import Statement
from grader.engine.submission.unread import Unread

_RESERVED_MODULES = {*sys.stdlib_module_names, "grader", "numpy"}


@dataclass(frozen=True)
class Module:
    path: str
    sources: dict[str, str]
    """The text of the file, or of each cell, by the name that tracebacks give it."""
    statements: list[Statement]
    included: frozenset[str] = frozenset()
    """The files that it runs, whose statements are among its own."""
    written: frozenset[str] = frozenset()
    """The files that its cells write."""

    @property
    def is_notebook(self) -> bool:
        return not self.path.lower().endswith(".py")

    @cached_property
    def nodes(self) -> list[ast.stmt]:
        return [node for statement in self.statements for node in statement.nodes]

    @cached_property
    def functions(self) -> dict[str, Function]:
        return functions_in(self.path, self.statements)

    @cached_property
    def definitions(self) -> list[Function]:
        return definitions_in(self.path, self.statements)

    @cached_property
    def names(self) -> set[str]:
        return {name for node in self.nodes for name in bound_names(node)}

    @cached_property
    def imports(self) -> set[str]:
        return {name for node in self.nodes for name in imports_in(node)}

    @cached_property
    def import_names(self) -> list[str]:
        """What other files may call this one, whichever folder they put on sys.path."""
        parts = PurePosixPath(self.path).with_suffix("").parts
        parts = parts[:-1] if parts[-1] == "__init__" else parts
        names = [".".join(parts[start:]) for start in range(len(parts)) if parts[start] not in _RESERVED_MODULES]
        return [] if self.is_notebook else names


@dataclass(frozen=True)
class Program:
    name: str
    modules: list[Module]
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)

    @cached_property
    def graph(self) -> NameGraph:
        return NameGraph(node for module in self.modules for node in module.nodes)

    @cached_property
    def calls(self) -> NameGraph:
        """The graph without the variables, which lead almost everywhere in a script."""
        nodes = (node for module in self.modules for node in module.nodes)
        return NameGraph(node for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ImportFrom))

    @cached_property
    def text(self) -> str:
        return "\n".join(text for module in self.modules for text in module.sources.values())

    @property
    def functions(self) -> list[Function]:
        return [function for module in self.modules for function in module.functions.values()]

    @property
    def statements(self) -> list[Statement]:
        return [statement for module in self.modules for statement in module.statements]

    @property
    def unparsed(self) -> list[Statement]:
        return [statement for statement in self.statements if statement.error]

    def statements_binding(self, name: str) -> list[Statement]:
        """Those that give the name a value, other than by `def`."""
        return [
            each
            for each in self.statements
            if any(name in bound_names(node) for node in each.nodes if not isinstance(node, ast.FunctionDef))
        ]

    def helpers_of(self, function: Function, others: Collection[str]) -> list[Function]:
        """The functions of its module that it reaches without going through one of `others`, the nearest first."""
        own = next(module.functions for module in self.modules if module.path == function.module)
        found = [function]
        for caller in found:
            names = {name for node in caller.statement.nodes for name in used_names(node)}.intersection(own)
            found += [own[name] for name in sorted(names.difference(others)) if own[name] not in found]
        return found[1:]

    def replaced_by(self, function: Function) -> list[Function]:
        """The earlier definitions of its name in its module."""
        defined = next(module.definitions for module in self.modules if module.path == function.module)
        return [each for each in defined if each.name == function.name and not each.owner and each != function]

    def syntax_error_in(self, function: str) -> str | None:
        return next((each.complaint for each in reversed(self.unparsed) if each.broken_function == function), None)

    def imported_by(self, module: Module) -> list[Module]:
        return [other for other in self.modules if other is not module and module.imports & set(other.import_names)]

    def with_only(self, wanted: Iterable[Module]) -> "Program":
        """These modules and what they import, each after the modules that it needs."""
        seen: set[str] = set()

        def visit(modules: Iterable[Module]) -> Iterator[Module]:
            for module in modules:
                if module.path not in seen:
                    seen.add(module.path)
                    yield from visit(self.imported_by(module))
                    yield module

        return replace(self, modules=list(visit(wanted)))


def fingerprint(files: dict[str, bytes]) -> str:
    digest = hashlib.sha256()
    for name, data in sorted(files.items()):
        digest.update(f"{name!a} {len(data)} ".encode() + data)
    return digest.hexdigest()[:16]


def load(path: Path, max_mb: float) -> Program:
    try:
        return _load_folder(path, max_mb) if path.is_dir() else _load_file(path, max_mb)
    except OSError as error:
        name = Path(error.filename or path).name
        raise Unreadable(tr("{name} could not be read: {cause}.", name=name, cause=error.strerror)) from None


def _load_file(path: Path, max_mb: float) -> Program:
    """Of the files beside it, only those that it imports or runs are part of the work."""
    if not is_code(path.name):
        raise Unreadable(tr("{name} is not a .py file or an .ipynb notebook.", name=path.name))
    own_name, folder = encodable(path.name), path.parent.resolve()
    files = {own_name: read_file(path, max_mb)}
    notes = []

    def is_there(name: str) -> bool:
        beside = folder / name
        if name not in files and is_safe(name) and beside.is_file() and beside.resolve() == beside:
            files[name] = read_file(beside, max_mb)
            notes.append(tr("Loaded {name} too, since the code needs it.", name=name))
        return name in files

    program = _read(own_name, [own_name], files, is_there)
    return replace(program, notes=notes + program.notes)


def _load_folder(folder: Path, max_mb: float) -> Program:
    files = read_folder(folder, max_mb)
    code = [name for name in files if is_code(name)]
    if not code:
        found = tr("It holds {names}.", names=", ".join(list(files)[:5])) if files else ""
        raise Unreadable(" ".join([tr("The folder has no .py file and no .ipynb notebook."), found]).strip())
    others = [unread for name, data in files.items() for unread in other_work(name, data)]
    program = _read(code[0] if len(code) == 1 else encodable(folder.resolve().name), code, files, files.__contains__)
    return replace(program, unread=program.unread + others)


def _read(name: str, code: list[str], files: dict[str, bytes], is_there: Callable[[str], bool]) -> Program:
    """These files, and those that they write or import."""
    readers: dict[str, Reader] = {}
    damaged: dict[str, str] = {}
    pending = list(code)
    for path in pending:
        damaged.pop(path, None)
        try:
            reader = readers[path] = Reader(path, files, is_there, alone=code == [path])
        except Unreadable as problem:
            damaged[path] = str(problem)
            continue
        imports = (f"{each}.py" for each in sorted(_module(reader).imports - _RESERVED_MODULES))
        pending += [each for each in imports if each not in pending and is_there(each)]
        # What a cell writes takes the place of the file on disk, which is then read once more.
        pending += [each for each in sorted(reader.written) if is_code(each) and pending.count(each) < 2]
    if not any(reader.statements or reader.unread for reader in readers.values()) and damaged:
        raise Unreadable(" ".join(damaged.values()))
    kept = _standing_alone(list(readers.values()))
    unread = [Unread(problem, kind="damaged file") for problem in damaged.values()]
    unread += [each for reader in kept for each in reader.unread]
    notes = [*damaged.values(), *(note for reader in kept for note in reader.notes)]
    return Program(name, list(map(_module, kept)), files, notes, unread)


def _standing_alone(readers: list[Reader]) -> list[Reader]:
    """A file that another runs has become a part of that one, unless it is imported too."""
    parts: set[str] = set()
    for reader in sorted(readers, key=lambda reader: -len(reader.included)):
        if reader.path not in parts:
            parts |= reader.included
    imports = {name for reader in readers for name in _module(reader).imports}
    return [each for each in readers if each.path not in parts or imports & set(_module(each).import_names)]


def _module(reader: Reader) -> Module:
    return Module(reader.path, reader.sources, reader.statements, frozenset(reader.included), frozenset(reader.written))
