"""The subcommands of `grader`. Each imports what it needs when it runs, so that the command starts quickly."""
