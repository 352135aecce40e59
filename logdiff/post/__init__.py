"""Hand a report to GitHub or GitLab: as a comment, as annotations, or in a job's output."""
