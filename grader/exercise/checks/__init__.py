"""One module of checks for each question. No test's name holds another question's id, so that `-k` works."""
