"""What an instructor's own file of checks may import. See docs/checks.md."""

from grader.engine.checking.asserts import assert_copy_safe, require
from grader.engine.checking.compare import Tolerance, assert_close
from grader.engine.checking.marks import points

__all__ = ["Tolerance", "assert_close", "assert_copy_safe", "points", "require"]
