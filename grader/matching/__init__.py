"""Work that follows no template: its functions are found, and presented to the same checks under our signatures.

`vocabulary` holds the names that authors use. `calling` lists the ways in which a function might be called, `adapter`
calls it in one of them, `probing` finds the best way and `choosing` the best function. `plotted` reads curves that
exist only as figures. `search` gathers all that evidence, `deciding` weighs it, and `verdicts` words the outcome.

These names are the engine's `Matcher`.
"""

from grader.matching.conventions import Conventions
from grader.matching.deciding import find_answers
from grader.matching.mapping import read_mapping
from grader.matching.vocabulary import is_script, may_answer, question_named, trace_of

__all__ = ["Conventions", "find_answers", "is_script", "may_answer", "question_named", "read_mapping", "trace_of"]
