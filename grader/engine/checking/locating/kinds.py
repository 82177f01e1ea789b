"""The kinds of slip that an edit can undo."""

from typing import Any, Literal

Kind = Literal[
    "unknown", "stale", "unused", "forgotten", "pair", "alias", "returned", "unreturned", "extra", "branch",
    "otherwise", "jump", "sequence", "late", "answers", "order", "quoted", "unquoted", "unformatted", "by label",
    "listed", "wrapped", "brackets", "axis", "other axis", "product", "empty", "by name", "setting", "array",
    "positions", "ends", "values", "zipped", "crossed", "flattened", "nesting", "loops", "generator", "joined",
    "repeated", "default", "needless", "summed", "term", "above", "below", "inside", "enclosed", "together", "length",
    "intersected", "keep", "reversed", "neighbours", "swapped", "indices", "function", "boundary", "comparison",
    "condition", "logic", "operator", "floats", "reshaped", "entry", "comma", "column", "start", "slice", "several",
    "dimension", "single", "bound", "item", "unused factor", "scalar", "one index", "count", "text", "key", "variable",
    "target", "index", "stop", "initial", "flag", "magnitude", "number", "inner", "option", "replaced", "merged",
    "fractional", "upright", "flat", "backwards", "first", "part", "whole", "helper", "square", "root", "transposed",
    "unreduced", "factor",
]  # fmt: skip
"""Where several edits mend a function, the first of these is likeliest to undo what the student did."""
Repair = tuple[Kind, Any] | tuple[Kind, Any, str]
"""With the new code, as text or as a tree, and perhaps a detail: the piece that it takes away or brings in."""
