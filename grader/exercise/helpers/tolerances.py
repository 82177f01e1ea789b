"""How far a right answer may be from the oracle's, where it is not plain arithmetic."""

from grader.authoring import Tolerance

FINITE_DIFFERENCES = Tolerance(1e-4, 1e-5)
SOLVER = Tolerance(1e-2, 2e-3)
"""Room for any solver that has converged on a well-conditioned problem."""
EASY = Tolerance(5e-3, 5e-4)
"""The same, where the features are uncorrelated."""
PUBLISHED = Tolerance(1e-2, 0)
"""How far right solvers, at their default settings, stray from a figure that the lesson prints."""
