"""Turn an alignment into a report: findings in order of importance, notes, and the lines to show."""
