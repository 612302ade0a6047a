"""The stored tables, and the ranks that are computed from them."""
