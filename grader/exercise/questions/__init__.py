"""One file for each question: its lesson, what is right, how it goes wrong, and what is checked.

No check's name holds another question's id, so that `pytest -k` works.
"""
