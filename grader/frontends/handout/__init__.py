"""What students are given to read and fill in. It follows the rubric."""
