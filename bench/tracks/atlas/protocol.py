"""The constants that stored and contributed atlas scores are bound to."""

import hashlib
import json

from bench.datasets.catalog import Split

TRACK = "atlas"

# Raised with any change that moves a score, so that old and new are never ranked together.
PROTOCOL_VERSION = 1

BENCHMARK_SEED = 1
"""Selectors are compared at this integration seed. Baselines are run at more, for their range."""

REPEAT_SHARE = 0.8
"""Of the cells, in each repeat."""


def split_fingerprint(fingerprint: str, split: Split) -> str:
    """A dataset's fingerprint, a hyphen and its split's: another split is other data."""
    names = json.dumps([sorted(set(split.query_batches)), sorted(set(split.unseen_labels))])
    return f"{fingerprint}-{hashlib.sha256(names.encode()).hexdigest()[:8]}"
