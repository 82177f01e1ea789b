"""The model answer, the lesson, and the generator of the student templates."""
