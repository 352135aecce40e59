"""Compare two logs of different traffic by their messages, where neither order nor values correspond."""
