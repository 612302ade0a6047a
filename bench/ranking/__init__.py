"""From values to ranks, intervals and verdicts, for any track."""
