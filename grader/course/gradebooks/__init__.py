"""The marks, in the file that each platform takes."""
