"""Each student's mark, the overrides, and the folder that keeps them."""
