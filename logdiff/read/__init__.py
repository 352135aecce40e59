"""Turn a file, a pipe or a string into clean UTF-8 lines that keep their original numbers."""
