"""The files that pass between Cellboard and a method that lives elsewhere."""
