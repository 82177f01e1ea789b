"""The kinds of slip that an edit can undo, and what is said of each."""

from enum import Enum
from typing import Any, NamedTuple


class Advice(NamedTuple):
    text: str
    """The first sentence serves as a heading, and none gives the edit away."""
    only_for: str = ""
    """How the failure begins that such a slip leads to. Elsewhere the edit could mend a function only by accident."""
    is_of_place: bool = False
    """Whether it is about where a line stands, which only the whole function can show."""
    may_compensate: bool = False
    """Whether such an edit often makes up for a slip further up, and does not undo it."""
    has_rivals: bool = False
    """Whether the same kind of edit on another line may do as well."""


class Kind(Enum):
    """Where several edits mend a function, the first of these is likeliest to undo what the student did."""

    SHADOWED = Advice(
        "`{function}` is defined more than once, and the last `def` replaces the others for the whole file. This "
        "question needs the one at {detail}, so give one of them another name, in its calls too.",
        is_of_place=True,
    )
    UNKNOWN = Advice(
        "Line {line}: nothing here is called {part}. That name may come from an example, or from another function. "
        "Compare it with `{detail}`, which you do have.",
        only_for="NameError",
    )
    LETTER = Advice(
        "Line {line}: {part} is a letter, and nothing here has that name. Did you mean the digit that looks like it?",
        only_for="NameError",
    )
    OUTSIDE = Advice(
        "Line {line}: {part} comes from outside the function. The checks pass values of their own: which argument "
        "holds what this step needs?",
        only_for="(?!NameError)",
    )
    STALE = Advice(
        "Line {line}: {part} is a loop's variable, used after the loop has ended. That variable then holds only what "
        "the last round left in it. Compare it with `{detail}`: which does this step need?"
    )
    UNUSED = Advice(
        "The argument `{detail}` is never used, though the result should depend on it. Look at {part} on line {line}: "
        "how should `{detail}` come in there?"
    )
    FORGOTTEN = Advice(
        "Line {line} uses {part}, while `{detail}` is worked out and never used. What does `{detail}` stand for, and "
        "is that what this step needs?"
    )
    PAIR = Advice(
        "Line {line}: {part} is given the wrong data. Which split is this step meant to use? Its inputs and its "
        "targets go together."
    )
    ALIAS = Advice(
        "Line {line} makes no new array, and shares its numbers with `{detail}`. A second name, a slice or a reshape "
        "is no copy, so what is stored in the one changes the other too. Start from a new array, or from a copy."
    )
    RETURNED = Advice(
        "Line {line} has the result, but does not give it back. Neither `print` nor a bare calculation does that: "
        "only `return` does."
    )
    UNRETURNED = Advice(
        "The function ends at line {line} with no `return`, so it gives back None. Storing a value in `{detail}` does "
        "not hand it to the caller."
    )
    EXTRA = Advice(
        "Line {line} is a step that the question does not ask for. That step spoils a result that was right without "
        "it, so take it out.",
        has_rivals=True,
    )
    BRANCH = Advice(
        "The `if` on line {line} is tested even when the one above it held. Its branches then replace that result. "
        "Which word goes on with the same `if`, so that only one branch runs?"
    )
    OTHERWISE = Advice(
        "Line {line} runs whether or not {detail} holds. It should run only when that does not: which word goes with "
        "`if`, for the other case?",
        is_of_place=True,
    )
    JUMP = Advice(
        "Line {line}: `{detail}` is the wrong word here. `break` ends the whole loop, `continue` goes on to its next "
        "round, and `pass` does nothing at all."
    )
    SEQUENCE = Advice(
        "Line {line} comes too late. That line and the step just above it both deal with `{detail}`, and one changes "
        "what the other gets: the two belong the other way round.",
        is_of_place=True,
    )
    LATE = Advice(
        "Line {line} comes too late. What it works out is needed already by {detail}, which now gets an older value: "
        "move it above that line.",
        is_of_place=True,
    )
    ANSWERS = Advice(
        "The `return` on line {line} and {detail} have changed places. The conditions are right: which answer goes "
        "with each?"
    )
    ORDER = Advice(
        "The conditions from line {line} on are tested in the wrong order. Only the first that holds counts: which "
        "case should be ruled out first?",
        is_of_place=True,
    )
    QUOTED = Advice(
        "Line {line}: {part} is a piece of text, because of its quotation marks. A variable, a function or a number "
        "takes no quotation marks."
    )
    UNQUOTED = Advice(
        "Line {line}: {part} is read as the name of a variable, and is meant as text. Put it in quotation marks.",
        only_for="NameError",
    )
    UNFORMATTED = Advice(
        "Line {line}: the braces in {part} are never filled in. That takes an `f` before the opening quotation mark."
    )
    BY_LABEL = Advice(
        "Line {line}: {part} goes by pandas' labels, not by position. Labels stay with their rows when those are "
        "sorted, and a slice of labels includes its end. `.iloc` counts positions."
    )
    SET = Advice(
        "Line {line}: the curly brackets in {part} make a set. A set has no order, and holds equal values only once. "
        "Square brackets make a list."
    )
    LISTED = Advice("Line {line}: the square brackets in {part} make a list. Only round brackets group a calculation.")
    WRAPPED = Advice(
        "Line {line}: the brackets in {part} put `{detail}` inside a list of its own. That makes one "
        "single item of it, which is not wanted here."
    )
    STRAY_COMMA = Advice(
        "Line {line}: the comma in {part} makes a tuple of one item. Only the item itself is wanted here."
    )
    BRACKETS = Advice(
        "Line {line}: {part} is worked out in the wrong order. `**` comes before `*` and `/`, and those before `+` "
        "and `-`. What should be worked out first, and do the brackets enclose just that?"
    )
    AXIS = Advice(
        "Line {line}: with no `axis`, {part} makes one number of the whole array. `axis=0` gives one for each column, "
        "and `axis=1` one for each row: which do you need?"
    )
    OTHER_AXIS = Advice(
        "Line {line}: {part} names the wrong axis. `axis=0` gives one number for each column, and `axis=1` one for "
        "each row: which do you need?"
    )
    EMPTY = Advice(
        "Line {line}: {part} is not given `{detail}`, and needs it. It does not find that by itself, whatever other "
        "lines do with it."
    )
    BY_NAME = Advice(
        "Line {line}: `{detail}` is given by position, and so is read as another argument. Give it by name, as "
        "`name=value`: `help` on the function lists the names."
    )
    INTEGERS = Advice("Line {line}: {part} makes whole numbers, and so drops every fraction. Which type keeps them?")
    KEYWORD = Advice(
        "Line {line}: in `{detail}`, the value is right, and the name before the `=` is not. Which argument of that "
        "function is meant to take it? The handout's example, or `help` on the function, lists the names."
    )
    SETTING = Advice(
        "Line {line}: the setting `{detail}` is at fault. If the handout speaks of that setting, what does it ask "
        "for? If not, leave the setting out."
    )
    ARRAY = Advice(
        "Line {line}: {part} is a list, where an array is needed. A list has no shape, and does no arithmetic: "
        "`np.array` turns it into an array.",
        only_for="(Type|Attribute)Error.*(list|sequence|tuple)",
    )
    POSITIONS = Advice(
        "Line {line}: {part} gives the positions 0, 1, 2 and so on, not the values. The loop's variable is then used "
        "as a value: what should the loop run over?"
    )
    ENDS = Advice(
        "Line {line}: {part} holds just those two values, and not the ones between. `range` counts from one number up "
        "to another, and stops before its end."
    )
    VALUES = Advice(
        "Line {line}: a loop over {part} gives its values, not the positions 0, 1, 2 and so on. The loop's variable "
        "is then used as a position: `range` counts those."
    )
    LOOKED_UP = Advice(
        "Line {line}: {part} is the value at a position, where the position itself is needed. Does this step depend "
        "on what the entry holds, or on which entry it is?"
    )
    ZIPPED = Advice(
        "Line {line}: a loop over {part} does not give the pairs that it takes apart. `zip` pairs up the items of two "
        "sequences, and `enumerate` pairs each item with its position."
    )
    CROSSED = Advice(
        "Line {line}: the two `for`s in {part} combine every item with every other. To go through both sequences side "
        "by side, use one `for`, with `zip`."
    )
    FILTERED = Advice(
        "Line {line}: the `if` in {part} leaves items out. What fails that test is dropped, and is never seen again. "
        "Each item gives what stands before the `for`: what should that be?"
    )
    FLATTENED = Advice(
        "Line {line}: the two `for`s in {part} make one flat list. For a table, each row needs square brackets and a "
        "`for` of its own, inside the other."
    )
    NESTING = Advice(
        "Line {line}: the `for`s in {part} are nested the wrong way round. The outer one gives one item of the result "
        "in each round: what should each item stand for?"
    )
    LOOPS = Advice(
        "The loop on line {line} and {detail} are nested the wrong way round. The outer one gives one item of the "
        "result in each round: what should each item stand for?",
        is_of_place=True,
    )
    GENERATOR = Advice(
        "Line {line}: {part} is not a list. It hands out its items only once, and has no length and no index. Square "
        "brackets around `... for ... in ...` make a list, and so does `list(...)`."
    )
    JOINED = Advice(
        "Line {line}: the `+` in {part} joins two lists end to end. To add them entry by entry, make them arrays "
        "first.",
        only_for="(?!TypeError)",
    )
    REPEATED = Advice(
        "Line {line}: {part} works its item out once, and then repeats that same one. To have it worked out afresh "
        "each time, use a loop or a comprehension."
    )
    DEFAULT = Advice(
        "Line {line}: {part} is not given `{detail}`, so it uses its own default. Your `{detail}` reaches another "
        "function only if you pass it on."
    )
    EXPONENT = Advice(
        "Line {line}: {part} is a power of e, 2.718, and not of ten. In a number such as `1e-3`, the `e` stands for "
        "'times ten to the power of', and the number is typed just so."
    )
    TWO_LOOPS = Advice(
        "The loop on line {line} begins only after {detail} has ended. In each round it then gets what the last round "
        "of that loop left behind. Do both jobs in one loop, so that each round uses its own values.",
        is_of_place=True,
    )
    NEEDLESS = Advice(
        "Line {line}: the `{detail}` in {part} is not needed. What goes into `{detail}` is already what this step "
        "needs.",
        has_rivals=True,
    )
    SUMMED = Advice(
        "Line {line}: {part} does not add `{detail}` in. `sum` adds up only its first argument, and NumPy's reads the "
        "second as an axis. To add two things, use `+`."
    )
    ENTRY = Advice(
        "Line {line}: {part} is the wrong position. Python counts from 0: what stands at that position, and which "
        "item does this step need?"
    )
    INDICES = Advice(
        "Line {line}: the two indices in {part} are in the wrong order. The first picks an item, and the second picks "
        "within that item: which is which here?"
    )
    COLUMN = Advice(
        "Line {line}: {part} mixes up rows and columns. In an array, `a[1]` is a row, and `a[:, 1]` is a column: "
        "which do you need?"
    )
    TERM = Advice("Line {line}: the `{detail}` in {part} has no place in this step.", has_rivals=True)
    ABOVE = Advice(
        "Line {line} is inside {detail}, and should not be. That step should be done beforehand: move it above that "
        "line, with the same indent.",
        is_of_place=True,
    )
    BELOW = Advice(
        "Line {line} is inside {detail}, and should not be. That step should be done afterwards: put line {line} "
        "after the whole block, and take away its extra indent.",
        is_of_place=True,
    )
    INSIDE = Advice(
        "Line {line} belongs inside {detail}, and stands outside it. Move it in, with any lines that are indented "
        "beneath it.",
        is_of_place=True,
    )
    ONE_LOOP = Advice(
        "Line {line} runs while {detail} is still filling in what that line needs. Let that loop finish first, and do "
        "the rest afterwards, in a second loop.",
        is_of_place=True,
    )
    ENCLOSED = Advice(
        "Line {line}: in {part}, a step is on the wrong side of a function's brackets. What is inside them is done "
        "first, and what is outside is done to the function's result. Which should come first here?"
    )
    PRODUCT = Advice(
        "Line {line}: `*` is the wrong product in {part}. It works entry by entry, and `@` is the matrix product."
    )
    TOGETHER = Advice(
        "Line {line}: {part} gives `{detail}` several arguments, where it takes them as one. Put them together in a "
        "list or a tuple, with brackets of its own.",
        only_for="shape$|(Type|Value|InvalidParameter)Error",
    )
    LENGTH = Advice("Line {line}: {part} is the values themselves, where a count of them is needed. `len` counts them.")
    INTERSECTED = Advice(
        "Line {line}: `&=` keeps only what is in both sets. `|=` is the one that adds the items of another set."
    )
    KEEP = Advice(
        "Line {line} stores its value in the wrong way. `=` replaces what was there, `+=` adds to a number, and "
        "`.append(...)` puts one more item in a list: which do you need here?"
    )
    REVERSED = Advice(
        "The `=` on line {line} stores the wrong way round. The name on its left gets the value of what is on its "
        "right: which of the two should change?"
    )
    NEIGHBOURS = Advice(
        "Line {line}: `{detail}` is in the wrong order. Which of the two belongs first?", has_rivals=True
    )
    SWAPPED = Advice(
        "Line {line}: the parts of {part} are in the wrong order. Which part of that expression belongs first?",
        has_rivals=True,
    )
    FUNCTION = Advice(
        "Line {line}: {part} is the wrong function for this step. How does it differ from `{detail}`, and which of "
        "the two does the step need?"
    )
    BOUNDARY = Advice(
        "Line {line}: {part} gives the wrong answer when its two sides are equal. Should equality count here, or not?"
    )
    UNCONDITIONAL = Advice(
        "Line {line}: {part} should not depend on that condition. One of its two values is right for this step in "
        "every case: which?"
    )
    COMPARISON = Advice(
        "Line {line}: {part} makes the wrong comparison. Say in words when it should hold, and read yours aloud."
    )
    CONDITION = Advice(
        "Line {line}: {part} picks the wrong branch. Work it out by hand for this call: is it True or False, and "
        "which branch should run?"
    )
    LOGIC = Advice(
        "Line {line}: {part} joins its conditions with the wrong word. `and` needs both to hold, and `or` only one: "
        "which does the handout say?"
    )
    OPERATOR = Advice(
        "Line {line}: {part} has the wrong sign or operator. The values that it works on are right: what should this "
        "step do with them?",
        has_rivals=True,
    )
    FLOATS = Advice(
        "Line {line}: {part} holds integers, which keep no fractions. Make it floats here, before anything is worked "
        "out from it or stored in it.",
        only_for="integer$",
        may_compensate=True,
    )
    RESHAPED = Advice(
        "Line {line}: `reshape` does not turn rows into columns. It keeps the numbers in their order, and only cuts "
        "them into rows of another length. What swaps rows and columns?"
    )
    COMMA = Advice(
        "Line {line}: {part} lacks the comma between the row and the column. `a[:2]` is the first two rows, `a[:, 2]` "
        "is one column, and `a[0, 2]` is one entry."
    )
    EACH = Advice(
        "Line {line}: {part} is one whole item of `{detail}`, and not that entry of each item. For a column of a "
        "list, go through its items with a `for`, or make it an array, where `a[:, 0]` is a column."
    )
    START = Advice(
        "Line {line}: {part} leaves out the first entry or row. Python counts from 0, so where should it start?",
        has_rivals=True,
    )
    SLICE = Advice(
        "Line {line}: {part} takes the wrong part of the array. `a[:3]` is the first three, `a[3:]` is the rest and "
        "`a[:]` is all: which entries does this step need?",
        has_rivals=True,
    )
    SEVERAL = Advice(
        "Line {line}: the colon in {part} picks several items, where one is needed. `a[:3]` is the first three, and "
        "`a[3]` is just one."
    )
    DIMENSION = Advice(
        "Line {line}: {part} has one index too many. A flat array takes one. A table takes its rows before the comma, "
        "and its columns after it: which is this, and what do you need of it?"
    )
    SINGLE = Advice(
        "Line {line}: {part} picks one item, row or column, where several are needed. A slice has a colon: "
        "`a[:3]` is the first three, and `a[3:]` is the rest."
    )
    BOUND = Advice(
        "Line {line}: {part} is off by one. Positions count from 0, and a range or a slice stops before its end. "
        "Write down the first and the last value that you need here, and those that you get.",
        has_rivals=True,
    )
    ITEM = Advice("Line {line}: {part} has one item too many. The `{detail}` in it has no place in this step.")
    UNUSED_FACTOR = Advice(
        "The argument `{detail}` is never used, though the result should depend on it. Look at the term with {part} "
        "on line {line}: where does the formula have `{detail}`?"
    )
    SCALAR = Advice(
        "Line {line}: {part} is one number, where a whole column is needed. Beside arrays, each item needs an entry "
        "for every row."
    )
    ONE_INDEX = Advice(
        "Line {line}: {part} has one index, and so stands for a whole row. One entry of a table takes two, with a "
        "comma between: which is missing?"
    )
    COUNT = Advice(
        "Line {line}: {part} is not the size that this step needs. Which array's size is that, and is it the rows "
        "(`len(a)`, `a.shape[0]`) or the columns (`a.shape[1]`)?"
    )
    TEXT = Advice(
        "Line {line}: {part} is the wrong text for this case. What does the handout give for this case, and how does "
        "it spell that?"
    )
    KEY = Advice(
        "Line {line}: {part} is not the name that this step needs. Compare it with `{detail}`, letter by letter: "
        "which of the two is meant?"
    )
    INNER = Advice(
        "Line {line}: {part} does too much. Only the piece that fills the blank in `{detail}` is needed here. What "
        "does the rest do to that piece?",
        has_rivals=True,
    )
    VARIABLE = Advice(
        "Line {line}: {part} is the wrong value to use here. Compare `{piece}` with `{detail}`: which of the two does "
        "this step need, and why?"
    )
    STORED_COLUMN = Advice(
        "Line {line}: {part} is a column, and is stored in a flat place. One column of a table, such as `a[:, 0]`, is "
        "flat. `np.ravel` makes the values flat too.",
        only_for=r"ValueError: could not broadcast input array from shape \(\d+,1\) into shape \(\d+,\)",
    )
    EXCHANGED = Advice(
        "Line {line}: {part} stands where `{detail}` belongs. Those two variables have changed places: what does "
        "`{detail}` stand for, and where does the formula have it?"
    )
    TARGET = Advice(
        "Line {line} stores into {part}, which is the wrong variable. Compare it with `{detail}`: which of the two "
        "should change here?"
    )
    SPLIT = Advice(
        "Line {line}: {part} is taken from the wrong data. Which split is this step meant to use, and which rows of "
        "it? Inputs and their targets are picked alike."
    )
    INDEX = Advice(
        "Line {line}: {part} picks the wrong entries. Which positions does its index stand for, and which does this "
        "step need?",
        may_compensate=True,
    )
    STOP = Advice(
        "The loop goes on after line {line} has found what it looks for. A later round then replaces that: how do you "
        "end a loop at the first match?",
        is_of_place=True,
    )
    INITIAL = Advice(
        "Line {line}: {part} is a starting value that no candidate can beat. Start from one that any real value "
        "beats, or from the first candidate."
    )
    FLAG = Advice("Line {line}: {part} is set the wrong way. What does this setting turn on or off?")
    MAGNITUDE = Advice(
        "Line {line}: {part} is {detail}, which is out by a power of ten. `1e-3` is 0.001, and `10e-3` is 0.01: how "
        "small should this number be?"
    )
    INTEGER_FILL = Advice(
        "Line {line}: {part} is an integer, so the array that is made from it holds integers. Whatever is stored "
        "there loses its fraction. A decimal point makes a number a float."
    )
    NUMBER = Advice(
        "Line {line}: {part} is not the right number here. Should it be another number, or come from a variable or an "
        "argument, so that it fits every case?",
        may_compensate=True,
    )
    OPTION = Advice(
        "Line {line}: `{detail}` spoils the result. The call works without that argument: does the question ask for it?"
    )
    REPLACED = Advice(
        "Line {line} changes the whole of {part}, where only a part of it should change. Which entries is this value "
        "for? Pick them with square brackets, on the left of the `=`."
    )
    MERGED = Advice(
        "Line {line}: {part} merges values that should stay apart. What goes into the mean has been added up already, "
        "and only needs dividing by the count."
    )
    FRACTIONAL = Advice(
        "Line {line}: {part} gives floats, where whole numbers are needed. Even 2.0 is no index and no count. "
        "`range`, `len` and `//` give whole numbers, and `int` makes one.",
        only_for="(Type|Index)Error.*(integer|indices)",
    )
    UNLISTED = Advice(
        "Line {line}: {part} is not a list, so the `+` beside it joins nothing. `+` joins two lists, and adds numbers "
        "and arrays. Square brackets make a list of one item."
    )
    UPRIGHT = Advice(
        "Line {line}: {part} is flat, where a column is needed. Beside a table, a flat array acts as a row, and `.T` "
        "leaves it flat. `.reshape(-1, 1)` makes it a column.",
        may_compensate=True,
    )
    FLAT = Advice(
        "Line {line}: {part} has two dimensions, where a flat array is needed. `.ravel()` makes a column or a row flat."
    )
    BACKWARDS = Advice(
        "Line {line}: {part} has its entries in the opposite order to the one needed here. Which comes first where it "
        "is made, and which where it is used?"
    )
    FIRST = Advice(
        "Line {line}: {part} still holds several items, where one is needed. Which of them is it? Pick that one with "
        "square brackets."
    )
    PART = Advice(
        "Line {line}: {part} is only a part, where the whole is needed. What do the square brackets leave out?",
        may_compensate=True,
        has_rivals=True,
    )
    WHOLE = Advice(
        "Line {line}: {part} is used whole, where only a part of it is meant. Which entries is this step about? Pick "
        "them with square brackets.",
        may_compensate=True,
    )
    HELPER = Advice(
        "Line {line}: {part} has missed a step. It has not been through `{detail}`, as your other data has."
    )
    POWER = Advice(
        "Line {line}: {part} lacks a step that differs in each round of the loop. How should `{detail}` come in there?"
    )
    SQUARE = Advice(
        "Line {line}: {part} lacks a power. What does the formula square?", may_compensate=True, has_rivals=True
    )
    ROOT = Advice(
        "Line {line}: {part} ends up with too high a power. Is it squared further on, by your own code or by a "
        "function such as a least-squares solver? What must go in here, for its square to be what you want?",
        may_compensate=True,
    )
    TRANSPOSED = Advice(
        "Line {line}: {part} has its rows and columns the wrong way round. `.T` swaps them: which shape is needed "
        "here?",
        may_compensate=True,
    )
    UNREDUCED = Advice(
        "Line {line}: {part} still holds separate values that should have been combined. Which sum or mean is "
        "missing, and over what?",
        may_compensate=True,
    )
    FACTOR = Advice(
        "Line {line}: {part} lacks a factor. What should it be multiplied or divided by?",
        may_compensate=True,
        has_rivals=True,
    )


RANKS = {kind: at for at, kind in enumerate(Kind)}
Repair = tuple[Kind, Any] | tuple[Kind, Any, str]
"""With the new code, as text or as a tree, and perhaps a detail: the piece that it takes away or brings in."""
