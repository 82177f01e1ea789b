"""A result becomes terminal text, a web page or a platform's file."""
