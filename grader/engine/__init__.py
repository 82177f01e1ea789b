"""A submission and an exercise become a result. Nothing here knows what the exercise is about."""
