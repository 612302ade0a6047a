"""From a dataset's id to its counts."""

from pathlib import Path
from pkgutil import resolve_name

import anndata
from anndata import AnnData
from filelock import FileLock

from bench.datasets.catalog import DatasetCard, dataset_card
from bench.datasets.counts import why_not_counts
from bench.datasets.download import fetch
from bench.datasets.fingerprint import fingerprint
from bench.datasets.form import as_dataset, opaque_id
from bench.errors import BenchError
from bench.storage import cache_dir, replacing


def load_dataset(dataset_id: str) -> AnnData:
    """A dataset's raw counts (cells × genes, float32 CSR), with `obs["label"]` and `obs["batch"]`.

    The first call downloads and prepares it; later ones read the cache.

    >>> load_dataset("pancreas-mouse").shape
    (1886, 14877)
    """
    card = dataset_card(dataset_id)
    path = cache_dir("datasets") / f"{card.id}-{card.fingerprint}.h5ad"
    if (adata := _read_cached(path, card)) is not None:
        return adata
    with FileLock(path.with_suffix(".lock")):
        # Another process may have prepared it while this one waited.
        if (adata := _read_cached(path, card)) is not None:
            return adata
        adata = prepare(card)
        if adata.uns["fingerprint"] != card.fingerprint:
            raise BenchError(
                f"Dataset {card.id!r} has the fingerprint {adata.uns['fingerprint']}, but its card "
                f"says {card.fingerprint}. Its scores would not compare with the published ones."
            )
        with replacing(path) as scratch:
            adata.write_h5ad(scratch)
    return adata


def prepare(card: DatasetCard) -> AnnData:
    """Build a dataset from its source files."""
    files = [fetch(card.id, source) for source in card.sources]
    counts, cells, genes = resolve_name(card.loader)(*files)
    if fault := why_not_counts(counts):
        raise BenchError(f"Dataset {card.id!r} doesn't hold raw counts: its matrix {fault}.")
    cells = cells.assign(source_id=cells.index)
    cells.index = [
        opaque_id(card.id, batch, source_id)
        for batch, source_id in zip(cells["batch"], cells["source_id"], strict=True)
    ]
    return as_dataset(counts, cells, genes, name=card.id, species=card.species)


def _read_cached(path: Path, card: DatasetCard) -> AnnData | None:
    try:
        adata = anndata.read_h5ad(path)
        return adata if fingerprint(adata) == card.fingerprint else None
    except Exception:  # A damaged file fails in many ways, and all have the same cure.
        return None
