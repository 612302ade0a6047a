"""The crafted track's pages."""
