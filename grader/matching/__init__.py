"""Work that follows no template: its functions are found, and presented to the same checks under our signatures.

Step       Module
normalise  `normalising` converts Python 2.
watch      `watching` runs the program as its author did, on the course's data and on altered data.
identify   `calling` tells what each input is, `curves` reads curves, and `inline` reads the other values.
lift       `lifting` lists the parts that can be called, and `adapter` calls one. `probing` finds the best way to,
           and `choosing` the best part.
decide     `search` gathers that evidence, `deciding` weighs it, and `verdicts` words the outcome.

These names are the engine's `Matcher`.
"""

from grader.exercise.recognising.vocabulary import may_answer, question_named, trace_of
from grader.matching.conventions import Conventions
from grader.matching.deciding import find_answers, is_script
from grader.matching.mapping import read_mapping

__all__ = ["Conventions", "find_answers", "is_script", "may_answer", "question_named", "read_mapping", "trace_of"]
