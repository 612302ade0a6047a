"""What the commands share: their options, their output and the course of a run."""
