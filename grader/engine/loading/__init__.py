"""A folder becomes an exercise: its questions, their checks and its lesson."""
