"""The analyses of Zappia et al. 2025, one to a module."""
