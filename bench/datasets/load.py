"""From a dataset's id to its counts."""

from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name

import anndata
from anndata import AnnData
from filelock import FileLock

from bench.datasets.catalog import DatasetCard, dataset_card
from bench.datasets.counts import canonical, why_not_counts
from bench.datasets.download import fetch
from bench.datasets.fingerprint import fingerprint
from bench.datasets.form import as_dataset, opaque_id
from bench.datasets.loaders.parts import Parts, passing
from bench.errors import BenchError
from bench.storage import cache_dir, replacing
from bench.web import OnBytes


def load_dataset(dataset_id: str) -> AnnData:
    """Load one of the datasets that `bench list datasets` shows.

    The first call downloads and prepares it; later ones read the cache.

    Parameters
    ----------
    dataset_id
        Such as `pancreas-human`.

    Returns
    -------
    anndata.AnnData
        Raw counts in `X` (cells × genes, float32 CSR), with `obs["label"]` and `obs["batch"]`.

    Examples
    --------
    >>> load_dataset("pancreas-mouse").shape
    (1886, 14877)
    """
    return load_card(dataset_card(dataset_id))


def load_card(card: DatasetCard) -> AnnData:
    path = cached_path(card)
    if (adata := _read_cached(path, card)) is not None:
        return adata
    with FileLock(path.with_suffix(".lock")):
        # Another process may have prepared it while this one waited.
        if (adata := _read_cached(path, card)) is not None:
            return adata
        adata = prepare(card)
        if card.fingerprint not in (None, adata.uns["fingerprint"]):
            raise BenchError(
                f"Dataset {card.id!r} has the fingerprint {adata.uns['fingerprint']}, but its card "
                f"says {card.fingerprint}. Its scores would not compare with the published ones."
            )
        with replacing(path) as scratch:
            adata.write_h5ad(scratch)
    return adata


def cached_path(card: DatasetCard) -> Path:
    # A new release may read a dataset differently, and without a fingerprint nothing would show it.
    return cache_dir("datasets") / f"{card.id}-{card.fingerprint or version('cellboard')}.h5ad"


def fetch_sources(card: DatasetCard, on_bytes: OnBytes) -> None:
    """Download ahead of a load. The lock keeps two runs from both doing so."""
    with FileLock(cached_path(card).with_suffix(".lock")):
        for source in card.sources:
            fetch(card.source_id, source, on_bytes)


def prepare(card: DatasetCard) -> AnnData:
    """Build a dataset from its source files."""
    return from_parts(card, read_sources(card))


def read_sources(card: DatasetCard) -> Parts:
    files = [fetch(card.source_id, source) for source in card.sources]
    return resolve_name(card.loader)(*files, **card.options)


def from_parts(card: DatasetCard, parts: Parts) -> AnnData:
    counts, cells, genes = parts
    kept = passing(cells, card.filters)
    batches = cells["batch"][kept].value_counts()
    kept &= cells["batch"].isin(batches.index[batches >= card.smallest_batch]).to_numpy()
    if not kept.any():
        raise BenchError(f"Dataset {card.id!r} has no batch of {card.smallest_batch} cells.")
    if not kept.all():
        counts, cells = canonical(counts)[kept], cells[kept]
    if fault := why_not_counts(counts):
        raise BenchError(f"Dataset {card.id!r} doesn't hold raw counts: its matrix {fault}.")
    cells = cells.assign(source_id=cells.index)
    cells.index = [
        opaque_id(card.source_id, batch, source_id)
        for batch, source_id in zip(cells["batch"], cells["source_id"], strict=True)
    ]
    return as_dataset(counts, cells, genes, name=card.id, species=card.species)


def _read_cached(path: Path, card: DatasetCard) -> AnnData | None:
    try:
        adata = anndata.read_h5ad(path)
        expected = card.fingerprint or adata.uns["fingerprint"]
        return adata if fingerprint(adata) == expected else None
    except Exception:  # A damaged file fails in many ways, and all have the same cure.
        return None
