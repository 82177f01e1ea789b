"""The built-in exercise's model answer, and what is generated with it."""
