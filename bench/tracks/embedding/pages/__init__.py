"""The embedding track's pages: one module for each kind."""
