"""The grader on Gradescope, Classroom 50 and GitHub, and in a kit for students."""
