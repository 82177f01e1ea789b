"""Grading the work that is due, and reporting on the run."""
