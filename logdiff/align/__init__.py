"""Decide which line of the old log stands for which line of the new one."""
