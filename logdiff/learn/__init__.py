"""Learn from runs of the same code what varies, and what does not."""
