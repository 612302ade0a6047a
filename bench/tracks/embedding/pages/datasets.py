"""What the pages know of a dataset: its card if it has one, and its stored composition."""

from dataclasses import dataclass

import pandas as pd

from bench.datasets.catalog import DatasetCard, dataset_cards
from bench.report.explorer.model import Unit
from bench.report.page import slug
from bench.report.wording import counted, dataset_name
from bench.tracks.embedding.board import EmbeddingBoard

_BIOLOGICAL = "The batches are partly biological, so mixing them also removes biology."


@dataclass(frozen=True, kw_only=True)
class ScoredDataset(Unit):
    card: DatasetCard | None
    composition: pd.DataFrame
    """Cells by cell type (rows, largest first) and batch."""

    @property
    def cells(self) -> int:
        return int(self.composition.to_numpy().sum())


def datasets_of(board: EmbeddingBoard) -> dict[str, ScoredDataset]:
    """By id, in order of name."""
    stored = dict(iter(board.composition.groupby("dataset")))
    datasets = [
        _dataset(dataset, stored.get(dataset, board.composition[:0]))
        for dataset in board.jobs["dataset"].unique()
    ]
    return {dataset.id: dataset for dataset in sorted(datasets, key=lambda t: t.name.casefold())}


def _dataset(dataset: str, rows: pd.DataFrame) -> ScoredDataset:
    card = dataset_cards().get(dataset)
    cells = rows.fillna({"batch": ""}).groupby(["label", "batch"])["cells"].sum()
    composition = cells.unstack(fill_value=0)
    composition = composition.loc[composition.sum(axis=1).sort_values(ascending=False).index]
    facts = [card.species] if card else []
    if len(rows):
        facts += [counted(cells.sum(), "cell"), counted(composition.shape[1], "batch", "batches")]
    return ScoredDataset(
        id=dataset,
        name=dataset_name(dataset),
        url=f"tissue/{slug(dataset)}/",
        about=" · ".join(facts),
        warning=_BIOLOGICAL if card and card.batch_kind == "partly-biological" else "",
        card=card,
        composition=composition,
    )
