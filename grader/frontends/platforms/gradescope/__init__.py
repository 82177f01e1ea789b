"""The Gradescope autograder: its zip, its run and its results.json."""
