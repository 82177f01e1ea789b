"""Runs student code. It needs only Python 3.9 and NumPy, so it works where the grader is not installed."""
