"""The two controls, for a user's own cells: what noise scores, and what perfect mixing would."""

from dataclasses import replace

import numpy as np
import pandas as pd
from anndata import AnnData

from bench.embedders import controls
from bench.embedders.catalog import method_card
from bench.embedders.embedding import Embedding
from bench.tracks.embedding.cells import Cells, some_of

RANDOM, SHUFFLED = "control-random", "control-shuffled"
# They only give a scale, which is not worth two more passes over an atlas.
MOST_CELLS = 10_000


def control_cells(start: Cells) -> dict[str, Cells]:
    """Noise, and the embedding of `start` dealt out at random within each cell type."""
    rows = np.sort(np.random.default_rng(0).permutation(len(start.rows))[:MOST_CELLS])
    cells = some_of(start, rows)
    labelled = AnnData(obs=pd.DataFrame({"label": cells.labels}).rename(index=str))
    noise = controls.random(labelled, **method_card(RANDOM).parameters)
    shuffled = controls.shuffled_within_labels(
        labelled, start=Embedding(cells.values), **method_card(SHUFFLED).parameters
    )
    return {
        RANDOM: replace(cells, values=noise.values),
        SHUFFLED: replace(cells, values=shuffled.values),
    }


def control_names(start: str) -> dict[str, str]:
    return {RANDOM: "Random", SHUFFLED: f"{start}, shuffled within cell types"}
