"""A submission as modules of statements, with the files that go beside them."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path, PurePosixPath

from grader.submission import notebook
from grader.submission.files import Unreadable, is_code, read_file, read_folder
from grader.submission.outline import Function, NameGraph, bound_names, functions_in, imports_in
from grader.submission.statements import Statement, split
from grader.text import SOURCE_ENCODINGS, decode, encodable

MAX_CODE_CHARACTERS = 500_000
_RESERVED_MODULES = {*sys.stdlib_module_names, "grader", "numpy"}
_OTHER_FORMATS = {b"%PDF": "a PDF", b"PK\x03\x04": "a zip archive or an Office document", b"{\\rtf": "rich text"}


@dataclass(frozen=True)
class Module:
    path: str
    sources: dict[str, str]
    """The text of the file, or of each cell, by the name that tracebacks give it."""

    @property
    def is_notebook(self) -> bool:
        return not self.path.lower().endswith(".py")

    @cached_property
    def statements(self) -> list[Statement]:
        return [statement for origin, text in self.sources.items() for statement in split(origin, text)]

    @cached_property
    def nodes(self) -> list[ast.stmt]:
        return [node for statement in self.statements for node in statement.nodes]

    @cached_property
    def functions(self) -> dict[str, Function]:
        return functions_in(self.path, self.statements)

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

    @cached_property
    def graph(self) -> NameGraph:
        return NameGraph(node for module in self.modules for node in module.nodes)

    @cached_property
    def calls(self) -> NameGraph:
        """The graph without the variables, which lead almost everywhere in a script."""
        nodes = (node for module in self.modules for node in module.nodes)
        return NameGraph(node for node in nodes if isinstance(node, ast.FunctionDef | ast.ImportFrom))

    @cached_property
    def text(self) -> str:
        return "\n".join(text for module in self.modules for text in module.sources.values())

    @property
    def functions(self) -> list[Function]:
        return [function for module in self.modules for function in module.functions.values()]

    @property
    def unparsed(self) -> list[Statement]:
        return [statement for module in self.modules for statement in module.statements if statement.error]

    @property
    def is_python_2(self) -> bool:
        """One old print among new ones is only a slip."""
        old = sum("Missing parentheses in call to" in statement.complaint for statement in self.unparsed)
        return old > len(re.findall(r"\bprint\(", self.text))

    def syntax_error_in(self, function: str) -> str | None:
        definition = re.compile(rf"^\s*def\s+{re.escape(function)}\b", re.MULTILINE)
        return next((broken.complaint for broken in reversed(self.unparsed) if definition.search(broken.text)), None)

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
        raise Unreadable(f"{path.name} could not be read: {error.strerror}.") from None


def _load_file(path: Path, max_mb: float) -> Program:
    if not is_code(path.name):
        raise Unreadable(f"{path.name} is not a .py file or an .ipynb notebook.")
    own_name = encodable(path.name)
    files = {own_name: read_file(path, max_mb)}
    modules = [_module(own_name, files[own_name], alone=True)]
    for module in modules:
        # Of the files beside it, only the helpers that it imports are part of the work.
        for helper in (path.with_name(f"{name}.py") for name in sorted(module.imports - _RESERVED_MODULES)):
            if helper.name not in files and helper.is_file() and not helper.is_symlink():
                files[helper.name] = read_file(helper, max_mb)
                modules.append(Module(helper.name, {helper.name: decode(files[helper.name], SOURCE_ENCODINGS)}))
    notes = [f"Loaded {helper.path} too, since the code imports it." for helper in modules[1:]]
    return Program(own_name, modules, files, notes)


def _load_folder(folder: Path, max_mb: float) -> Program:
    files = read_folder(folder, max_mb)
    code = [name for name in files if is_code(name)]
    modules, problems = [], []
    for name in code:
        try:
            modules.append(_module(name, files[name], alone=len(code) == 1))
        except Unreadable as problem:
            if not name.endswith("__init__.py"):
                problems.append(str(problem))
    if not modules:
        found = f" It holds {', '.join(list(files)[:5])}." if files else ""
        raise Unreadable(" ".join(problems) or f"The folder has no .py file and no .ipynb notebook.{found}")
    return Program(modules[0].path if len(code) == 1 else encodable(folder.resolve().name), modules, files, problems)


def _module(name: str, data: bytes, alone: bool) -> Module:
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise Unreadable(f"{name} is {kind}, not Python code or a notebook.")
    text = decode(data, SOURCE_ENCODINGS) if data else ""
    if not text.strip():
        raise Unreadable(f"{name} is empty.")
    if "\0" in text:
        raise Unreadable(f"{name} is binary data, not Python code or a notebook.")
    if name.lower().endswith(".ipynb") or re.match(r'\s*\{\s*"(cells|nbformat|metadata)"', text):
        prefix = "" if alone else f"{name} "
        sources = {f"{prefix}cell {number}": code for number, code in notebook.code_cells(name, text)}
    else:
        sources = {name: text}
    if sum(map(len, sources.values())) > MAX_CODE_CHARACTERS:
        raise Unreadable(f"{name} is past the size limit of {MAX_CODE_CHARACTERS:,} characters of code.")
    return Module(name, sources)
