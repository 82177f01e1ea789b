"""What any program needs: errors, and reading and writing files."""
