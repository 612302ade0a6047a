"""The counts that a contributor embeds."""

from pathlib import Path

from bench.datasets.load import load_dataset
from bench.embedders.catalog import MethodCard
from bench.errors import BenchError
from bench.exchange.counts import counts_files, write_counts
from bench.tracks.embedding.embed import visible_to

_ANY_INTEGRATION = MethodCard(id="export", name="Export", type="integration")


def export_dataset(dataset_id: str, out: Path) -> list[Path]:
    """Write what an integration method may see, under our opaque cell ids. Returns the files."""
    files = counts_files(out)
    if not out.exists() and (taken := [path for path in files if path.exists()]):
        raise BenchError(f"{taken[0]} belongs to another matrix. Give each a folder of its own.")
    dataset = load_dataset(dataset_id)
    counts = visible_to(_ANY_INTEGRATION, dataset)
    counts.obs_names = dataset.obs_names
    write_counts(counts, out)
    return files
