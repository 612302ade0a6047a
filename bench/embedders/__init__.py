"""Counts in, one vector per cell out. A method is one function and its card."""
