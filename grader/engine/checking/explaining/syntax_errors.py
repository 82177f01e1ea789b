"""Lines that Python cannot read. A rule's `line` sees them with no comment, and with their strings emptied."""

import keyword
import unicodedata

from grader.engine.checking.explaining.rules import Clues, Facts, Rule
from grader.engine.plumbing.language import translatable

_LOOKALIKES = {"【": "[", "】": "]", "。": ".", "、": ",", "−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "÷": "/"}
_LOOKALIKES |= {"²": "**2", "≤": "<=", "≥": ">=", "≠": "!=", "《": "<", "》": ">"}
_KEYWORDS = "|".join(keyword.kwlist)
_SIDE_BY_SIDE = translatable(
    "Two values stand side by side with nothing between them. Is an operator such as `*` missing, or a comma, or a "
    "closing bracket?"
)


def _plain_form(clues: Clues, facts: Facts) -> Facts | None:
    plain = _LOOKALIKES.get(facts["sign"]) or unicodedata.normalize("NFKC", facts["sign"])
    return {"plain": plain} if plain.isascii() else None


RULES = [
    Rule(
        "invalid character '[“”‘’]'",
        translatable(
            "This line has curly quotation marks. Python knows only straight ones: delete them, and type them again "
            "with an English keyboard layout."
        ),
    ),
    Rule(
        "invalid character '(?P<sign>.)'",
        translatable(
            "This line has the sign {sign} where Python needs {plain}, which only looks like it. Type it again with "
            "an English keyboard layout, and look for others like it."
        ),
        shown_by=_plain_form,
    ),
    Rule(
        "invalid character '(?P<sign>.)'",
        translatable(
            "The sign {sign} means nothing to Python. Spell the formula out with names and operators, and begin any "
            "remark with #."
        ),
    ),
    Rule(
        "invalid non-printable character",
        translatable(
            "This line has an invisible character, such as a wide or non-breaking space. That comes from pasting or "
            "from an input method: delete the line with its indent, and type it again."
        ),
    ),
    Rule(
        "^TabError",
        translatable(
            "This line mixes tabs and spaces with those above it. Indent every line of the function with spaces "
            "alone, four for each level."
        ),
    ),
    Rule(
        "expected an indented block",
        translatable(
            "A line that ends in a colon has nothing indented beneath it. Move the lines that belong to it four "
            "spaces further to the right."
        ),
    ),
    Rule(
        "unexpected indent",
        translatable(
            "This line is indented further than it should be. Line it up with the lines beside it; only a line that "
            "ends in a colon begins a deeper level."
        ),
    ),
    Rule(
        "unindent does not match",
        translatable(
            "This line's indent matches no line above it. Use four spaces for each level, with no tabs; a "
            "function's own `def` has none before it."
        ),
    ),
    Rule(
        "",
        translatable(
            "`lambda` is a reserved word in Python, and cannot be a name. Use another, such as the one in the "
            "handout's `def` line."
        ),
        line=r"\blambda\b(?!(\s+\w+(=\w+)?(\s*,\s*\w+(=\w+)?)*)?\s*:)",
    ),
    Rule(
        "",
        translatable("`return` is followed by an equals sign. Put the value straight after the word."),
        line=r"^return\s*=",
    ),
    Rule(
        "",
        translatable("`{word}` is a reserved word in Python, and cannot be a name. Choose another."),
        line=rf"^(?P<word>{_KEYWORDS})\s*=[^=]",
    ),
    Rule(
        "",
        translatable("`{word}` has a capital letter. Python's own words are all in lower case."),
        line=r"^(?P<word>Def|Return|If|Elif|Else|For|While|Import|From)\b(?!\s*=)",
    ),
    Rule(
        "",
        translatable("This line begins with something that was pasted along with the code. Delete the `{sign}`."),
        line=r"^(?P<sign>>>>|```|In \[\d*\]:)",
    ),
    Rule("", translatable("Python has no `{word}`. It is spelt `elif`."), line=r"^(?P<word>else if|elseif|elsif)\b"),
    Rule("", translatable("`else` takes no condition. For another condition, use `elif`."), line=r"^else\s+[^:\s]"),
    Rule("", translatable("Python has no `{sign}`. Put the equals sign last: `>=` or `<=`."), line=r"(?P<sign>=>|=<)"),
    Rule(
        "",
        translatable("This condition has `=`, which stores a value. To compare two values, use `==`."),
        line=r"^(if|elif|while)\b[^(:]*[^=!<>:(~]=[^=]|^(if|elif|while)\s*\([^(]*[^=!<>:(~]=[^=]",
    ),
    Rule(
        "",
        translatable("Python has no `{sign}`. It joins conditions with the words `and` and `or`."),
        line=r"(?P<sign>&&|\|\|)",
    ),
    Rule(
        "",
        translatable(
            "Python has no `{sign}`. On arrays, `*`, `/` and `**` already work entry by entry, and `@` is the "
            "matrix product."
        ),
        line=r"(?P<sign>(?<!\d)\.(\*\*?|[/^])|%\*%)",
    ),
    Rule("", translatable("Python has no `!` before a condition. It uses the word `not`."), line=r"!(?!=)"),
    Rule("", translatable("Python has no `{sign}`. It compares with `==` and `!=`."), line=r"(?P<sign>~=|<>|[=!]==)"),
    Rule(
        "",
        translatable("Python has no `? :`. To choose between two values, write `a if condition else b`."),
        line=r"\?.*:",
    ),
    Rule(
        "",
        translatable("Python does not declare its variables. Delete the word `{word}`, and begin with the name."),
        line=r"^(?P<word>int|float|double|long|bool|boolean|String|var|let|const)(\[\])? +\w+ *[=;]",
    ),
    Rule(
        "",
        translatable(
            "Python does not write a loop in this way. Use `for i in range(first, stop):`, which ends just before "
            "`stop`."
        ),
        line=r"^for\s*\(.*;|^for \w+ *=|^for \w+ in [^[(]+:[^[(]+",
    ),
    Rule(
        "",
        translatable(
            "Python does not mark a block with `{sign}`. End its first line with `:`, and indent the lines that "
            "belong to it."
        ),
        line=r"^(?=if|elif|else|for|while|def|\}).*(?P<sign>[{}]|\bthen|\bdo)$",
    ),
    Rule(
        "",
        translatable("A colon picks a part of an array only between square brackets. Write `a[1:]`, not `a(1:)`."),
        line=r"^(?!def |.*lambda ).*\w\([^][(){}]*:[^][(){}]*\)",
    ),
    Rule(
        "",
        translatable("A remark begins with `#` in Python. `{sign}` is an operator, so what follows is read as code."),
        line=r"(^|;\s*|\s\s)(?P<sign>//|%|/\*)",
    ),
    Rule(
        "invalid syntax",
        translatable(
            "An `if` after the `for` only leaves items out, and takes no `else`. To choose between two values, put "
            "the choice first, as in `[a if test else b for item in items]`."
        ),
        line=r"[\[(].*\bfor\b([^][()]|\([^()]*\)+|\[[^][]*\])*\bif\b.*\belse\b",
    ),
    Rule(
        "",
        translatable(
            "`if` is not a function in Python. To choose between two values, write `a if test else b`, or use an `if` "
            "and an `else` on lines of their own."
        ),
        line=r"([(,=*+]|^return) *if ?\([^()]*,",
    ),
    Rule(
        "expected 'else' after 'if'",
        translatable(
            "This `if` stands inside an expression, so it needs an `else` with a value. To leave items out of a list "
            "instead, put the `if` after the `for`."
        ),
    ),
    Rule("", translatable("Python has no `++`. Use `+= 1`."), line=r"\w\+\+;?$"),
    Rule(
        "unterminated string",
        translatable("An apostrophe does not transpose in Python. Use `.T`."),
        line=r"""^[^'"]*[\w)\]]'\s*[*@][^"]*$""",
    ),
    Rule(
        "unterminated triple",
        translatable(
            "Three quotation marks open a text here, and it is never closed. Look for the three that should end it, "
            "or for three that are missing further up."
        ),
    ),
    Rule(
        "unterminated string",
        translatable("A string on this line is never closed. End it with the same quotation mark that begins it."),
    ),
    Rule(
        "'(?P<sign>.)' was never closed",
        translatable("A `{sign}` on this line is never closed. Count the opening and the closing brackets."),
    ),
    Rule(
        "unmatched '(?P<sign>.)'",
        translatable("This line has a `{sign}` that closes nothing. Count the opening and the closing brackets."),
    ),
    Rule(
        "parenthesis '(?P<closing>.)' does not match opening parenthesis '(?P<opening>.)'",
        translatable(
            "A `{opening}` is closed by a `{closing}`. Pair each bracket with one of its own kind, from the inside out."
        ),
    ),
    Rule(
        "",
        translatable("This `{word}` line lacks its colon. End it with `:`."),
        line=r"^(?P<word>def|if|elif|else|for|while)\b(?!.*:$)(?![^[]*:).*(?<![,(\\])$",
    ),
    Rule("expected ':'", translatable("This line lacks a colon. A line that begins a block ends with `:`.")),
    Rule(
        "",
        translatable("This line looks like the start of a function, but has no `def`. Begin it with that word."),
        line=r"^(function\s+)?\w+\(.*\):$",
    ),
    Rule(
        "invalid decimal literal",
        translatable(
            "A number is joined to a name, as in `2m`. Python needs a `*` for every multiplication, and a name "
            "cannot begin with a digit."
        ),
    ),
    Rule(
        "invalid syntax",
        translatable(
            "`{words}` is two names with nothing between them. Text needs quotation marks, a product needs `*`, and "
            "one name cannot hold a space."
        ),
        line=rf"(?<![\w.])(?P<words>(?!({_KEYWORDS})\b)[^\W\d]\w* +(?!({_KEYWORDS})\b)[^\W\d]\w*)",
    ),
    Rule("forgot a comma", _SIDE_BY_SIDE),
    Rule("invalid syntax", _SIDE_BY_SIDE, line=rf"[])] *(?!({_KEYWORDS})\b)\w|\b\d+ +(?!({_KEYWORDS})\b)\w"),
    Rule(
        "cannot assign to function call",
        translatable(
            "The left of the `=` has round brackets, which call a function. To set an entry, use square ones, as in "
            "`a[i] = ...`."
        ),
    ),
    Rule(
        "cannot assign to",
        translatable(
            "The left of the `=` is not a name. Put the name that gets the value on the left, and the calculation "
            "on the right."
        ),
    ),
    Rule(
        "positional argument follows keyword",
        translatable(
            "`{name}=` takes only what stands before the next comma. Several values for one argument go together in "
            "brackets of their own, as in `{name}=(a, b)`."
        ),
        line=r"\b(?P<name>args|shape|size|train_sizes|param_range) ?= ?[^][(),=]+, ?[^][(),=]+[,)]",
    ),
    Rule(
        "positional argument follows keyword",
        translatable("An argument with no name comes after one with a name. Put those with no name first."),
    ),
    Rule(
        "",
        translatable(
            "This line ends in the middle of a calculation. To go on in the next line, put round brackets around "
            "the whole of it."
        ),
        line=r"[-+*/@=]$",
    ),
]
