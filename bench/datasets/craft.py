"""Crafted experiments (Liu et al. 2025): a known signal, added to some cells of one real type."""

from os import PathLike
from typing import Unpack

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from bench.datasets.cells import known_group
from bench.datasets.counts import canonical
from bench.datasets.designs import REGIONS, Design, Recipe
from bench.datasets.files.load import FileOptions, load_file
from bench.errors import BenchError, NotApplicable


def craft(adata: AnnData, design: Design, *, label: str, host: str, seed: int = 0) -> AnnData:
    """A copy of the raw counts in `adata.X`, with one design's signal added.

    The crafted cells are 30% of those whose `obs[label]` is `host`, or 5% for a rare group. With
    one seed, the designs share nested sets of cells, and those of a region nested sets of genes.
    Other cell types have no say in the draws.

    Returns
    -------
    The counts (float32 CSR), `obs` and `var`, and the truth: `obs["crafted"]`, `var["crafted"]`,
    and `obs["crafted_label"]`, in which the crafted cells are a type of their own. `var` also
    gains the columns of `host_genes`.

    Raises `NotApplicable` if the design's region has too few genes.

    Examples
    --------
    >>> from bench.datasets.designs import DESIGNS
    >>> adata = AnnData(np.ones((20, 80)), obs={"type": ["B", "T"] * 10})
    >>> crafted = craft(adata, DESIGNS["dense-add-50"], label="type", host="B")
    >>> int(crafted.obs["crafted"].sum()), int(crafted.X.sum() - adata.X.sum())
    (3, 1500)
    """
    counts, labels = canonical(adata.X), adata.obs[label].astype(str)
    host = known_group("cell type", host, list(labels.dropna().unique()))
    is_host = _host_cells(labels, host, design.percent)
    profile = host_genes(counts[is_host])
    region = np.flatnonzero(profile["region"] == design.region)
    if len(region) < design.size:
        raise NotApplicable(f"The host's {design.region} region has only {len(region):,} genes.")

    hosts = np.flatnonzero(is_host)
    cells = _stream(seed, "cells").permutation(hosts)[: len(hosts) * design.percent // 100]
    # The beginnings of one shuffle are nested draws without replacement.
    genes = _stream(seed, design.region).permutation(region)[: design.size]
    added = _increments(design.recipe, counts[cells][:, genes].toarray(), _stream(seed, design.id))
    places = np.repeat(cells, len(genes)), np.tile(genes, len(cells))
    signal = sparse.csr_matrix((added.ravel(), places), counts.shape, dtype=np.float32)

    is_crafted = np.isin(np.arange(adata.n_obs), cells)
    groups = pd.Categorical(labels.mask(is_crafted, crafted_label(host)))
    truth = {name: profile[name].array for name in profile}
    return AnnData(
        canonical(counts + signal),
        adata.obs.assign(crafted=is_crafted, crafted_label=groups),
        adata.var.assign(crafted=np.isin(np.arange(adata.n_vars), genes), **truth),
        uns={"crafting": {"design": design.id, "host": host, "seed": seed}},
    )


def craft_file(
    path: str | PathLike[str],
    design: Design,
    *,
    label: str,
    host: str,
    seed: int = 0,
    **options: Unpack[FileOptions],
) -> tuple[AnnData, list[str]]:
    """`craft` for a file, and remarks on how it was read.

    The cells keep their names, order and column `label`. Layers, embeddings and other columns
    would describe the counts as they were, and are dropped.
    """
    dataset = load_file(path, label=label, **options)
    # Crafted in the dataset's own order, so that the file's has no say in the draws.
    crafted = craft(dataset, design, label="label", host=host, seed=seed)
    crafted = crafted[dataset.uns["file_rows"].argsort()].copy()
    obs = {label: crafted.obs["label"], **crafted.obs[["crafted", "crafted_label"]]}
    crafted.obs = pd.DataFrame(obs).set_axis(crafted.obs["source_id"].to_numpy(str))
    return crafted, dataset.uns["remarks"]


def crafted_label(host: str) -> str:
    return f"{host} (crafted)"


def host_genes(counts: sparse.csr_matrix) -> pd.DataFrame:
    """Each gene's `host_mean`, `host_zero_fraction` and `region`, from the host's counts.

    The region is missing for a gene that lies between regions, or that the host never expresses.
    """
    cells, expressing = counts.shape[0], counts.getnnz(axis=0)
    zeros = (cells - expressing) / cells
    codes = np.full(len(zeros), -1)
    for code, region in enumerate(REGIONS.values()):
        codes[(region.above < zeros) & (zeros < region.below) & (expressing > 0)] = code
    return pd.DataFrame(
        {
            "host_mean": np.bincount(counts.indices, counts.data, len(zeros)) / cells,
            "host_zero_fraction": zeros,
            "region": pd.Categorical.from_codes(codes, list(REGIONS)),
        }
    )


def _host_cells(labels: pd.Series, host: str, percent: int) -> np.ndarray:
    is_host = (labels == host).to_numpy(bool)
    if is_host.sum() * percent < 100:
        raise BenchError(f"{percent}% of the {is_host.sum()} {host!r} cells is no cell.")
    if (labels == crafted_label(host)).any():
        raise BenchError(f"Some cells are labelled {crafted_label(host)!r} already.")
    return is_host


def _stream(seed: int, purpose: str) -> np.random.Generator:
    """Independent of every other purpose's, so that no draw depends on which others were made."""
    return np.random.default_rng([seed, *purpose.encode()])


def _increments(recipe: Recipe, counts: np.ndarray, random: np.random.Generator) -> np.ndarray:
    match recipe.kind:
        case "add":
            return np.full(counts.shape, recipe.amount)
        case "poisson":
            return random.poisson(recipe.amount, counts.shape)
        case "proportional":
            return random.poisson(recipe.amount * counts.astype(float))
