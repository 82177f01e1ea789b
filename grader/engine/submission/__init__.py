"""A file or folder becomes code that can be run. Nothing here runs it."""
