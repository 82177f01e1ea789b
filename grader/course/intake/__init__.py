"""Who is in the class, and which files are theirs."""
