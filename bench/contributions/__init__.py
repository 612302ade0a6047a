"""Community results: a card and a score table per method, submitted, checked and verified."""
