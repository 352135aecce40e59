"""Compare two folders of logs, or two zip archives, and give one report."""
