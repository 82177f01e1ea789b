"""The ways in: the command line, a student's pytest, the notebook's check, and other platforms."""
