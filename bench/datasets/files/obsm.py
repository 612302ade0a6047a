"""Which entries of `obsm` are embeddings. It also holds coordinates, covariates and plots."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from bench.datasets.files.limits import MOST_DIMENSIONS

FOR_PLOTS = "a layout for plots"
_LAYOUT = re.compile(
    r"umap|t[-_]?sne|draw_graph|force|phate|pacmap|trimap|densmap|(\b|_)(mde|fa2?|fle)(\b|_)", re.I
)
_POSITIONS = re.compile(r"spatial|coord|centroid|position|location|(\b|_)xyz?$", re.I)
# As scvi-tools, totalVI, scVelo, inferCNV, cell2location and decoupler name what they store.
_OTHER_DATA = re.compile(
    r"^_|covariate|^velocity|abundance|proportions|probabilities|_(estimate|pvals)$|^padj_"
    r"|^(x_)?(cnv|adt|hto|protein)(_(expression|counts|clr|norm\w*))?$",
    re.I,
)


def embeddings_in(obsm: Mapping[str, Any]) -> tuple[list[str], dict[str, str]]:
    """The keys of the embeddings, and what each other entry seems to be.

    >>> embeddings_in({"X_pca": np.full((5, 9), 0.5), "X_umap": np.full((5, 2), 0.5)})
    (['X_pca'], {'X_umap': 'a layout for plots'})
    """
    others = {key: kind for key in obsm if (kind := _other_kind(key, obsm[key]))}
    return [key for key in obsm if key not in others], others


def passed_over(others: Mapping[str, str]) -> list[str]:
    """A remark on the entries that `embeddings_in` didn't take, if there are any."""
    listed = ", ".join(f"{key!r} ({kind})" for key, kind in others.items())
    advice = "To score one, name it with --embedding or `embeddings=`."
    return [f"Passed over in obsm: {listed}. {advice}"] if others else []


def stem_of(heading: object) -> str:
    """What the dimensions of one embedding have in common: PC_1 and PC_2 give the same."""
    return re.sub(r"\d+", "#", str(heading).casefold())


def _other_kind(key: str, entry: Any) -> str | None:
    shape: tuple[int, ...] = getattr(entry, "shape", ())
    if len(shape) != 2 or shape[1] < 2:
        return "not cells × two or more dimensions"
    if shape[1] > MOST_DIMENSIONS:
        return f"{shape[1]:,} dimensions, and the limit is {MOST_DIMENSIONS:,}"
    if shape[1] <= 3 and _LAYOUT.search(key):
        return FOR_PLOTS
    if shape[1] <= 3 and _POSITIONS.search(key):
        return "spatial coordinates"
    if _OTHER_DATA.search(key):
        return "other data about the cells"
    if isinstance(entry, pd.DataFrame):
        stems = set(map(stem_of, entry.columns))
        if len(stems) > 1 and max(map(len, stems)) > 1:  # Lone letters, such as x and y, are axes.
            return "a table of facts about the cells"
    values = entry.data if sparse.issparse(entry) else np.asarray(entry)
    if values.dtype.kind == "O":  # As pandas' nullable columns give.
        values = pd.Series(values.ravel()).infer_objects().to_numpy()
    if values.dtype.kind not in "fiu":
        return "not numbers"
    if values.min(initial=0) >= 0 and (values == np.rint(values)).all():
        return "counts or codes"
    return None
