"""Compare a CI job's log with the same job's in passing runs, which the CI service already holds."""
