"""Checks meet a submission and become scores. Nothing here knows what the exercise is about."""
