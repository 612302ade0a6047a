"""A user's function as a method: it gets an AnnData, and returns an array."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from bench.embedders.embedding import Embedding
from bench.errors import BenchError


def embed_with(function: Callable[..., Any], counts: AnnData, /, **parameters: Any) -> Embedding:
    cells, columns = counts.obs_names.copy(), list(counts.obs)
    try:
        result = function(counts, **parameters)
    except KeyError as error:
        raise BenchError(
            f"The function failed. KeyError: {error}. It is given counts, and these columns of "
            f"obs: {', '.join(columns) or 'none'}."
        ) from error
    if isinstance(result, pd.DataFrame) and cells.isin(result.index).all():
        result = result.loc[cells]
    values = np.array(None if isinstance(result, AnnData) else _dense(result))
    if values.dtype.kind not in "biuf" or values.ndim not in (1, 2) or not values.size:
        raise BenchError(
            "The function must return an array of numbers, cells × dimensions, and it returned "
            f"{type(result).__name__} {getattr(result, 'shape', '')}".strip()
            + "."
        )
    values = values.reshape(len(values), -1)
    return Embedding(values if values.dtype == np.float32 else values.astype(float))


def _dense(result: Any) -> np.ndarray:
    return result.toarray() if sparse.issparse(result) else np.asarray(result)
