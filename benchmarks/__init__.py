"""Measurements of speed and of how good the checks are. They run from a checkout."""
