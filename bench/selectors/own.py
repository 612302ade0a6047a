"""A user's function as a selector: it gets an AnnData, and returns scores, a mask or names."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from anndata.utils import make_index_unique

from bench.errors import BenchError
from bench.selectors.counts import Counts
from bench.selectors.scores import Scores

_WANTED = "A selector returns a score for each gene, True or False for each, or genes' names."


def score_with(
    function: Callable[..., Any],
    takes: list[str],
    counts: Counts,
    *,
    n_genes: int,
    seed: int,
    **parameters: Any,
) -> Scores:
    """`takes` are those of `n_genes` and `seed` that the function names."""
    genes = make_index_unique(counts.genes.index)
    obs = pd.DataFrame(index=[f"cell{row}" for row in range(counts.n_cells)])
    batches = np.zeros(counts.n_cells, int) if counts.batches is None else counts.batches
    for column, codes in {"batch": batches, "label": counts.labels}.items():
        if codes is not None:
            obs[column] = pd.Categorical(codes.astype(str))
    adata = AnnData(counts.matrix.copy(), obs, counts.genes.set_axis(genes))
    offered = {"n_genes": n_genes, "seed": seed}
    try:
        result = function(adata, **{name: offered[name] for name in takes}, **parameters)
    except BenchError:
        raise
    except (Exception, SystemExit) as error:
        raise BenchError(f"The selector failed. {type(error).__name__}: {error}") from error
    return Scores(_scores(result, genes, n_genes))


def _scores(result: Any, genes: pd.Index, n_genes: int) -> np.ndarray:
    values = np.atleast_1d(
        np.array(sorted(result) if isinstance(result, set) else result).squeeze()
    )
    if values.ndim != 1 or not len(values) or result is None:
        raise BenchError(f"{_WANTED} This one returned {type(result).__name__} {values.shape}.")
    if values.dtype.kind not in "biuf":
        names = pd.Index(values).unique()
        if isinstance(result, set) and len(names) > n_genes:
            raise _too_many(len(names), n_genes)
        return _by_name(pd.Series(np.arange(len(names), 0, -1), names), genes)
    if isinstance(result, pd.Series) and result.index.inferred_type == "string":
        scores = _by_name(result, genes)
    elif len(values) == len(genes):
        scores = values.astype(float)
    else:
        raise BenchError(f"{_WANTED} This one returned {len(values)} for {len(genes)} genes.")
    if values.dtype.kind != "b":
        return scores
    if values.sum() > n_genes:
        raise _too_many(values.sum(), n_genes)
    return np.where(scores == 1, 1, np.nan)


def _by_name(scores: pd.Series, genes: pd.Index) -> np.ndarray:
    if len(strangers := scores.index.difference(genes, sort=False)):
        raise BenchError(f"The selector returned {strangers[0]!r}, which is none of its genes.")
    return scores.astype(float).reindex(genes).to_numpy()


def _too_many(marked: int, n_genes: int) -> BenchError:
    return BenchError(
        f"The selector marked {marked:,} genes, in no order, and {n_genes:,} were asked for. Give "
        "it an argument n_genes, or return scores."
    )
