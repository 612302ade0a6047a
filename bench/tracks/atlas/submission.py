"""A contributed list of genes, chosen on a dataset's reference."""

from pathlib import Path

from anndata import AnnData

from bench.contributions.entry import Entry
from bench.datasets.catalog import DatasetCard
from bench.datasets.load import load_card
from bench.datasets.split import split_dataset
from bench.embedders.routes.catalog import route_card
from bench.errors import BenchError
from bench.exchange.gene_lists import ENDINGS, read_gene_list
from bench.results.load import Tables
from bench.tracks.atlas.protocol import BENCHMARK_SEED


class GeneList(Entry):
    endings = ENDINGS

    def __init__(self, dataset: DatasetCard, path: Path) -> None:
        names = self.cells(dataset).var_names
        self.genes = sorted(read_gene_list(path, names))
        self._dataset, self._selected = dataset, names.isin(self.genes)
        if self._selected.all():
            raise BenchError(
                f"{path} lists every gene of the reference. Keep only the selected ones, or mark "
                "them true in a column called 'selected'."
            )
        self.size = f"{len(self.genes):,} of {len(names):,} genes"

    @staticmethod
    def cells(dataset: DatasetCard) -> AnnData:
        split = dataset.declared_split()
        return split_dataset(load_card(dataset), split)[0]

    def score(self, route: str | None, threads: int) -> Tables:
        # An export has no use for the metrics, which are slow to import.
        from bench.tracks.atlas.scoring import SplitDataset

        assert route
        dataset = SplitDataset(load_card(self._dataset), self._dataset.declared_split())
        outcome = dataset.score_genes(
            self._selected, route_card(route), seeds=[BENCHMARK_SEED], threads=threads
        )
        # The dataset's own tables are published already.
        return {name: outcome.tables[name] for name in ("scores", "labels", "genes")}
