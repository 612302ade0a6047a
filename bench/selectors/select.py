"""Running a selector.

A selector is a function from `Counts` to `Scores`, with its card's `parameters` as keywords. It is
also given those of `n_genes`, `seed`, `threads`, `species` and `gene_list` that it names. One that
sees no counts is given the table of genes in their place, all-zero genes included.
"""

import inspect
from collections.abc import Callable
from numbers import Integral
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from bench.errors import BenchError
from bench.selectors.catalog import SelectorCard
from bench.selectors.counts import Counts

DEFAULT_SEED = 0
FEWEST_CELLS = 3


def select(
    counts: Counts,
    card: SelectorCard,
    *,
    n_genes: int | None = None,
    seed: int = DEFAULT_SEED,
    threads: int = 1,
    gene_list: Callable[[], pd.DataFrame] | None = None,
) -> pd.DataFrame:
    """`score` and `selected` for every gene that `counts` was made from, in that order.

    Asking the same `counts` again for another number of genes reuses the scores, unless they
    depend on it. Raises `NotApplicable` where the selector has no meaning. `gene_list` fetches the
    list that the card names.
    """
    check_request(card, n_genes=n_genes, seed=seed, has_labels=counts.labels is not None)
    size = card.size if n_genes is None else n_genes
    visible, sees_counts = counts.showing(card.sees), "counts" in card.sees
    if sees_counts and (counts.n_cells < FEWEST_CELLS or counts.n_genes < 2):
        raise BenchError(
            f"Selecting genes needs at least {FEWEST_CELLS} cells and 2 genes with counts, and "
            f"there are {counts.n_cells:,} and {counts.n_genes:,}."
        )

    function = card.function if callable(card.function) else resolve_name(card.function)
    named = inspect.signature(function).parameters
    offered = {
        "n_genes": size,
        "seed": seed,
        "threads": threads,
        "species": visible.species,
        "gene_list": gene_list,
    }
    arguments = {name: value for name, value in offered.items() if name in named}
    scores = counts.remember(
        (repr(card), arguments.get("n_genes"), arguments.get("seed")),
        lambda: function(
            visible if sees_counts else visible.input_genes, **arguments, **card.parameters
        ),
    )

    scored = np.flatnonzero(counts.expressed | (not sees_counts))
    score, selected = np.full(len(counts.expressed), np.nan), np.zeros_like(counts.expressed)
    score[scored] = scores.values
    selected[scored[scores.best(size)]] = True
    names = None if counts.input_genes is None else counts.input_genes.index.rename("gene")
    return pd.DataFrame({"score": score, "selected": selected}, index=names)


def check_request(card: SelectorCard, *, n_genes: int | None, seed: int, has_labels: bool) -> None:
    """Refuse what can be refused before any counts are read."""
    card.require_installed()
    if n_genes is not None and not card.takes_n:
        raise BenchError(f"{card.id} can only choose its own number of genes, so ask for none.")
    if n_genes is not None and not (isinstance(n_genes, Integral) and n_genes > 0):
        raise BenchError(f"The number of genes must be a whole number above 0, not {n_genes!r}.")
    if not (isinstance(seed, Integral) and 0 <= seed < 2**32):
        raise BenchError(f"The seed must be a whole number from 0 to {2**32 - 1}, not {seed!r}.")
    if "labels" in card.sees and not has_labels:
        raise BenchError(f"{card.id} needs cell types: name their column as the label.")
