"""Models that come with their weights, and embed each cell without training."""
