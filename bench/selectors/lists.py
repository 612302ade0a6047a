"""Selectors that never look at the counts: the two controls, and a published list."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from bench.errors import NotApplicable
from bench.selectors.scores import Scores

# Only the mouse has genes named after RIKEN's clones.
_MOUSE_SYMBOL = r"\d{7}[A-Z]\d\dRIK"


def every_gene(genes: pd.DataFrame) -> Scores:
    return Scores(np.ones(len(genes)))


def random(genes: pd.DataFrame, *, seed: int) -> Scores:
    # Drawn in alphabetical order, so that the file's gene order makes no difference.
    places = genes.index.to_numpy(str).argsort(kind="stable").argsort()
    return Scores(np.random.default_rng(seed).random(len(genes))[places])


def human_list(
    genes: pd.DataFrame, *, species: str | None, gene_list: Callable[[], pd.DataFrame]
) -> Scores:
    """The genes in the list, by `ensembl` id if they have ids and otherwise by `symbol`."""
    if species not in ("human", None):
        raise NotApplicable(f"The list is of human genes, and the species here is {species}.")
    wanted = gene_list()
    if (genes["ensembl"] != "").any():
        listed = genes["ensembl"].str.replace(r"\..*", "", regex=True).isin(wanted["ensembl"])
    else:
        listed = genes["symbol"].isin(wanted["symbol"])
        # Mouse symbols mostly differ from human ones only in letter case, and a few (T) not at all.
        capitals = genes["symbol"].str.upper()
        in_any_case = capitals.isin(wanted["symbol"].str.upper())
        if species is None and (
            2 * listed.sum() < in_any_case.sum() or capitals.str.match(_MOUSE_SYMBOL).any()
        ):
            raise NotApplicable("The list is of human genes, and these symbols are not human ones.")
    if not listed.any():
        raise NotApplicable("The list is of human genes, and no id or symbol here is in it.")
    return Scores(listed.to_numpy(float), qualifies=listed.to_numpy(bool))
