"""A contributed embedding of a whole dataset."""

from pathlib import Path

from anndata import AnnData

from bench.contributions.audit import Tally
from bench.contributions.entry import Entry
from bench.datasets.catalog import DatasetCard
from bench.datasets.load import load_card
from bench.exchange.embeddings import ENDINGS, read_embedding
from bench.results.load import Tables
from bench.tracks.embedding.audit import panel_of
from bench.tracks.embedding.cells import arrange
from bench.tracks.embedding.protocol import SEEDS
from bench.tracks.embedding.scoring import score_cells
from bench.tracks.maps import sample_map


class SubmittedEmbedding(Entry):
    endings = ENDINGS

    def __init__(self, dataset: DatasetCard, path: Path) -> None:
        self._dataset, self._obs = dataset, self.cells(dataset).obs[["label", "batch"]]
        self._values = read_embedding(path, self._obs.index)
        self._arranged = arrange(str(path), self._values, self._obs["label"], self._obs["batch"])
        self.size = "{:,} × {:,}".format(*self._values.shape)

    @staticmethod
    def cells(dataset: DatasetCard) -> AnnData:
        return load_card(dataset)

    def score(self, route: str | None, threads: int) -> Tables:
        return score_cells(self._arranged, seeds=SEEDS, threads=threads)

    def audit(self, threads: int) -> Tally:
        return panel_of(self.cells(self._dataset), threads).tally(self._values)

    def figures(self, threads: int) -> Tables:
        return {"maps": sample_map(self._values, self._obs, threads=threads)}
