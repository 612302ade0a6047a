"""The counts that a contributor's method works on."""

from pathlib import Path

from anndata import AnnData

from bench.contributions.entry import kind_of_entry
from bench.contributions.rules import Rules, rules_by_track
from bench.datasets.catalog import dataset_card
from bench.errors import BenchError
from bench.exchange.counts import counts_files, write_counts


def export_dataset(dataset_id: str, out: Path, rules: Rules, *, labels: bool) -> list[Path]:
    """Write the counts and batches, under our opaque cell ids. Returns the files."""
    if labels and rules.second_type_sees != "labels":
        others = [each.track for each in rules_by_track().values() if each.lists_genes]
        raise BenchError(f"Only a selector's reference comes with labels: add --track {others[0]}.")
    files = counts_files(out)
    if not out.exists() and (taken := [path for path in files if path.exists()]):
        raise BenchError(f"{taken[0]} belongs to another matrix. Give each a folder of its own.")
    cells = kind_of_entry(rules).cells(dataset_card(dataset_id))
    obs = cells.obs[["batch", "label"] if labels else ["batch"]]
    var, species = cells.var.filter(["symbol", "ensembl"]), cells.uns.get("species")
    write_counts(AnnData(cells.X, obs=obs, var=var, uns={"species": species}), out)
    return files
