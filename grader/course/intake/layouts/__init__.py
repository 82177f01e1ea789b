"""A reader for each platform's download."""
