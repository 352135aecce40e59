"""Write rules for whatever varies among runs of the same code."""
