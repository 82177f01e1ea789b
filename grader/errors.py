"""The error that a command reports in a sentence, with exit status 2."""


class UsageError(Exception):
    """The call, or a file that the instructor gave, is wrong. The message says how to mend it."""
