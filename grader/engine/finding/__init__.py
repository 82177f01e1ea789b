"""Which function of a submission answers each question, and whether any answer was overlooked."""
