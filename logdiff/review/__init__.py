"""Run a command on a branch and on its base, and report the difference."""
