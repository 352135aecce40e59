"""The one exception that logdiff raises on purpose."""


class LogdiffError(Exception):
    """Input or configuration that cannot be used. The message is one line that names the cause."""
