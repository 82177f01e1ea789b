"""An autograder for regularised linear regression, learning curves and the bias-variance decomposition."""

import os
import sys

__all__ = ["check"]


def check(*questions: str) -> None:
    """Print feedback on these functions, or on all, as they stand in the caller's notebook.

    It does nothing during grading.
    """
    if "BIASVAR_GRADING" not in os.environ:
        from grader.frontends.kernel import feedback

        print(feedback(questions, sys._getframe(1).f_globals))
