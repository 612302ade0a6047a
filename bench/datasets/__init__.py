"""Labelled count matrices: their cards, downloads and readers."""
