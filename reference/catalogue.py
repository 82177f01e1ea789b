"""Bring grader/locale/zh.po up to date with the English. Translations are kept; a changed message is marked fuzzy."""

import argparse
import ast
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from babel.messages import Catalog, Message, extract, pofile

from grader.engine.plumbing.language import CATALOGUES
from grader.engine.rubric import read_rubric
from grader.frontends.handout.messages import messages_of

CHINESE = CATALOGUES / "zh.po"
PACKAGE = CATALOGUES.parent
# Babel would write a header with dates in it.
HEADER = r"""# What students read, in Simplified Chinese. It is model-translated: no native speaker has reviewed it.
# Run `python -m reference.catalogue` when the English changes.
msgid ""
msgstr ""
"Language: zh_Hans\n"
"Plural-Forms: nplurals=1; plural=0;\n"
"Content-Type: text/plain; charset=utf-8\n"

"""
English = str | tuple[str, ...]


def english() -> Iterator[tuple[English, str]]:
    """Each message, with the file or the question that it stands in."""
    yield from messages_of(read_rubric().load_exercise())
    keywords: Any = {"tr": None, "tr_count": (1, 2)}
    for path in sorted(PACKAGE.rglob("*"), key=Path.as_posix):
        if path.suffix == ".py":
            yield from ((message, path.name) for message in in_python(path.read_text(encoding="utf-8")))
        elif path.suffix == ".html":
            found = extract.extract_from_file("jinja2.ext:babel_extract", path, keywords, options={"silent": "false"})
            yield from ((message, path.name) for _, message, _, _ in found)


def in_python(source: str) -> Iterator[English]:
    """Babel's own extractor misses a call in an f-string, or among the values of another."""
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        match call:
            case ast.Call(ast.Name("tr" | "translatable" | "Advice"), [ast.Constant(str(message))]):
                yield message
            case ast.Call(ast.Name("tr_count"), [ast.Constant(str(singular)), ast.Constant(str(plural)), _]):
                yield singular, plural


def read() -> Catalog:
    return pofile.read_po(io.BytesIO(CHINESE.read_bytes()))


def updated(catalogue: Catalog) -> Catalog:
    template = Catalog()
    for message, place in english():
        if message not in template:
            template.add(message, auto_comments=[place])
    catalogue.update(template)
    return catalogue


def write(catalogue: Catalog) -> None:
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "95% of" for a format
    text = io.BytesIO()
    pofile.write_po(text, catalogue, width=0, omit_header=True, ignore_obsolete=True)
    CHINESE.write_bytes(HEADER.encode() + text.getvalue().rstrip() + b"\n")


def untranslated(catalogue: Catalog) -> list[Message]:
    return [each for each in catalogue if each.id and (each.fuzzy or not all(forms(each.string or "")))]


def forms(text: str | tuple[str, ...] | list[str]) -> list[str]:
    """A singular and a plural, or the one text."""
    return [text] if isinstance(text, str) else list(text)


def main() -> None:
    argparse.ArgumentParser(prog="python -m reference.catalogue", description=__doc__).parse_args()
    catalogue = updated(read())
    write(catalogue)
    waiting = untranslated(catalogue)
    for message in waiting:
        print(f"{'fuzzy' if message.fuzzy else 'new'}: {forms(message.id)[0]!r}")
    print(f"{len(waiting)} of {len(catalogue)} messages are left to translate in {CHINESE}")


if __name__ == "__main__":
    main()
