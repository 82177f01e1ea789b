"""The worker process that runs student code, its limits, and the line to it."""
