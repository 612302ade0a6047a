"""The embedding track: zero-shot and integration methods, on thirteen metrics."""
