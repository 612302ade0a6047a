"""The atlas track's pages."""
