"""What a worker may say. Student code could have written it, so its form is checked."""

import math
from typing import Any

import msgspec


class Variable(msgspec.Struct):
    kind: str
    shape: tuple[int, ...] | None = None
    length: int | None = None
    number: float | None = None
    numbers: list[float] | None = None
    """Those of a short, flat sequence."""
    keys: list[str] | None = None
    """Those of a small dictionary."""


class Scene(msgspec.Struct):
    """One of the student's frames, as an exception left it."""

    variables: dict[str, Variable] = {}
    span: tuple[int, int, int, int] | None = None
    """The first and last line and column of what was being worked out."""
    below: list[str] = []
    """The functions that were running beneath it, the libraries' too."""


class Error(msgspec.Struct):
    kind: str
    message: str
    frames: list[tuple[str, int, str]]
    """Origin, line and function of the student's outermost and innermost frames."""
    scenes: list[Scene] = []
    """One for each of `frames`."""
    similar: str = ""
    """A name that exists, like the one that does not."""
    stand_in: str = ""
    """The function whose stand-in raised it, if it was one of ours that did."""

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}" if self.message else self.kind


class InnerCall(msgspec.Struct):
    """A call that the function made of another answer."""

    line: int
    name: str
    arguments: dict[str, Variable]
    returned: bool


class Note(msgspec.Struct):
    origin: str
    line: int
    text: str


class Argument(msgspec.Struct):
    """One value that the author's own code passed to a function."""

    kind: str
    shape: tuple[int, ...]
    ones: bool
    value: bool | int | float | str | None = None
    address: str = ""
    centred: bool = False
    """Whether its last column has a mean of 0."""
    values: list[float] = []
    """Those of a small array, flat."""

    def __post_init__(self) -> None:
        if self.values and (min(self.shape, default=1) < 1 or math.prod(self.shape) != len(self.values)):
            raise ValueError("not an array")


class Value(msgspec.Struct):
    """A small array that the author's own code made, or the numbers that one of its lines gave in turn."""

    origin: str
    line: int
    name: str
    passed: bool
    """Whether it was an argument of one of the author's functions."""
    shape: tuple[int, ...]
    numbers: list[float]

    def __post_init__(self) -> None:
        if len(self.shape) not in (1, 2) or min(self.shape) < 1 or math.prod(self.shape) != len(self.numbers):
            raise ValueError("not an array")


class Line(msgspec.Struct):
    label: str
    x: list[float]
    y: list[float]
    joined: bool


class Panel(msgspec.Struct):
    title: str
    x_label: str
    y_label: str
    origin: str
    line: int
    lines: list[Line]


class Reply(msgspec.Struct):
    value: Any = None
    changed: dict[str, Any] = {}
    """Arguments that are different after the call, by position or name, as they now are."""
    aliased: list[str] = []
    variables: dict[str, Variable] = {}
    """Those that the function ended with, if they were asked for."""
    calls: list[InnerCall] = []
    steps: int = 0
    """Those that a trial of edits took."""
    undefined: bool = False
    error: Error | None = None
    printed: str = ""
    notes: list[Note] = []
    taken: list[str] = []
    """Graded functions whose names top-level code gave to something else."""
    usage: dict[str, list[dict[str, Argument]]] = {}
    made: list[Value] = []
    drawn: list[Panel] = []
