"""What is done with a dataset: which cells are the base, and which cell types are compared."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import yaml

from bench.cards import Record


class Base(Record):
    """The cells that a signal is planted among."""

    host: str
    """The cell type that is crafted."""
    labels: tuple[str, ...]
    """The cell types that are kept, the host included, in sorted order."""
    batch: str | None = None
    """The one batch that is kept, if not all are."""

    def holds(self, obs: pd.DataFrame) -> np.ndarray:
        return obs["label"].isin(self.labels).to_numpy(bool) & in_batch(obs, self.batch)


class Plan(Record):
    base: Base | None = None
    reason: str = ""
    """Why the base is what it is."""
    multik: bool = True
    """Whether MultiK and DiProPerm score the paper's designs on the base."""
    whole: bool = False
    """Whether MultiK is also run on all of the dataset's cells."""
    pairs: tuple[tuple[str, str], ...] = ()
    """Cell types for DiProPerm to tell apart, with genes selected from all of the cells."""


@cache
def published_plans() -> dict[str, Plan]:
    plans = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
    return {dataset: Plan(**plan) for dataset, plan in plans.items()}


def in_batch(obs: pd.DataFrame, batch: str | None) -> np.ndarray:
    return (obs["batch"] == batch).to_numpy(bool) | (batch is None)
