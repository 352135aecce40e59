"""Split each line into a message and its values. Rules find the values that may be noise, and name their kind."""
