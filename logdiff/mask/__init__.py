"""Normalize lines: rules replace noise with typed placeholders."""
