"""What the matcher is told of this exercise: the names that authors use, the data, and how its quantities look."""
