"""The thirteen metrics of an embedding, from arrays."""
