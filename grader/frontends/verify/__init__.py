"""`grader verify`: whether an exercise can be graded, and what wrong work would pass."""
