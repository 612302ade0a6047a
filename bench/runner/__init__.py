"""Runs any track's jobs: each in a process of its own, and only those not yet stored."""
