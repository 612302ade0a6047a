"""An .h5ad file in the CELLxGENE schema."""

from pathlib import Path

import numpy as np
import pandas as pd

from bench.datasets.cells import column_text, usable_cells
from bench.datasets.genes import genes_of
from bench.datasets.loaders.h5ad import read_tables
from bench.datasets.loaders.parts import Parts

LABEL = "cell_type"
NO_LABEL = "unknown"


def read(path: Path) -> Parts:
    # cz-benchmarks documents its counts as X. The schema moves them to raw.X if X is normalised.
    counts, obs, var = read_tables(path, "X", "raw/X")
    labels = column_text(obs, LABEL)
    cells = pd.DataFrame(
        {"label": np.where(labels == NO_LABEL, "", labels), "batch": _batches(obs)}, obs.index
    )
    return Parts(*usable_cells(counts, cells, label=LABEL, path=path), genes_of(var))


def _batches(obs: pd.DataFrame) -> np.ndarray:
    """The batches of cz-benchmarks, named by the donor and whatever else varies in this file."""
    columns = ["donor_id", "assay", "suspension_type"]
    if "dataset_id" in obs:  # The Census adds it; the schema doesn't ask for it.
        columns.append("dataset_id")
    facts = pd.DataFrame({name: column_text(obs, name) for name in columns})
    known = facts != ""
    telling = (facts[known].nunique() > 1) | (facts.columns == "donor_id")
    names = [" / ".join(row) for row in facts.loc[:, telling].to_numpy()]
    return np.where(known.all(axis=1), names, "")
