"""From the cell types that a user names to a base, checked against the dataset's cells."""

from collections.abc import Sequence

import pandas as pd

from bench.datasets.cells import known_group
from bench.errors import BenchError
from bench.tracks.crafted.plans import Base, in_batch

# MultiK clusters 80% of the cells at a time, and each cell then needs 20 neighbours of its type.
FEWEST_CELLS = 25
# MultiK compares every pair of cells in every clustering.
MOST_CELLS = 20_000


def choose_base(obs: pd.DataFrame, host: str, keep: Sequence[str], batch: str | None) -> Base:
    """The host and the cell types in `keep`, or else all that are large enough to be clusters."""
    host, *keep = known_labels(obs, [host, *keep])
    batch = None if batch is None else known_group("batch", batch, list(obs["batch"].unique()))
    sizes = obs["label"][in_batch(obs, batch)].value_counts()
    labels = sorted({host, *(keep or sizes.index[sizes >= FEWEST_CELLS])})
    for label in labels:
        if (size := sizes.get(label, 0)) < FEWEST_CELLS:
            where = "" if batch is None else f" in batch {batch!r}"
            raise BenchError(
                f"A cell type of the base needs {FEWEST_CELLS} cells to be found as a cluster, and "
                f"{label!r} has {size}{where}."
            )
    check_size(sizes[labels].sum())
    return Base(host=host, labels=tuple(labels), batch=batch)


def known_labels(obs: pd.DataFrame, typed: Sequence[str]) -> list[str]:
    """The cell types that a user means, as the dataset spells them."""
    return [known_group("cell type", label, sorted(obs["label"].unique())) for label in typed]


def check_size(cells: int) -> None:
    if cells > MOST_CELLS:
        raise BenchError(
            f"MultiK takes at most {MOST_CELLS:,} cells, and this would give it {cells:,}. Keep "
            "fewer cell types, or take a sample of the cells."
        )
