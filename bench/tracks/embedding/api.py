"""One method's embedding of a user's cells, in their order."""

import io
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numba
import numpy as np
from anndata import AnnData
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from bench.contributions.own_methods import Named
from bench.datasets.files.load import from_memory
from bench.embedders.catalog import MethodCard
from bench.errors import BenchError
from bench.tracks.embedding import embed as making
from bench.tracks.embedding.variants import choose_method
from bench.tracks.embedding_cache import Embedded


def embed(
    adata: AnnData,
    method: Named,
    *,
    batch: str | Sequence[str] | None = None,
    label: str | None = None,
    layer: str | None = None,
    threads: int | None = None,
    **parameters: Any,
) -> np.ndarray:
    """Embed cells with one of the methods that `bench list methods` shows, or with your own.

    Parameters
    ----------
    adata
        Raw counts in a layer named `counts`, in `X` or in `raw`: the first of these that has them.
        It is not changed.
    method
        A method's id, a function from an AnnData of counts to an array, `"module:function"`, or
        the path of a card.
    batch
        A column of `adata.obs`, or several to combine. Without it, all cells are one batch. Cells
        with no value in it are corrected as one more batch.
    label
        The column of cell types, only for a method that uses them. Cells may lack one.
    layer
        Where the counts are, if elsewhere: a layer's name, `X` or `raw`.
    threads
        By default, all cores.
    parameters
        In place of the method's defaults, such as `theta=4` for Harmony. `genes` is a selector's
        id or a list of genes.

    Returns
    -------
    numpy.ndarray
        Cells × dimensions, in the order of `adata`. A cell with no counts has a row of NaN, and a
        warning says how many there are.

    Examples
    --------
    >>> counts = np.random.default_rng(0).poisson(2, size=(60, 100))
    >>> adata = AnnData(counts, obs={"donor": ["A", "B"] * 30})
    >>> embed(adata, "harmony", batch="donor", n_components=5, theta=4).shape
    (60, 5)
    """
    card = choose_method(method, parameters)
    require_label(card, label)
    cells = from_memory(adata, label=label if card.uses_labels else None, batch=batch, layer=layer)
    values = embed_cells(card, cells, threads or cpu_count()).embedding.values
    for remark in blank_rows(card, cells, values):
        warnings.warn(remark, stacklevel=2)
    return values


def require_label(card: MethodCard, label: str | None) -> None:
    if card.uses_labels and label is None:
        raise BenchError(f"{card.name} uses cell types: name their column as the label.")


def embed_cells(card: MethodCard, cells: AnnData, threads: int) -> Embedded:
    """In this process. `cells` is from `from_memory`, whose input's rows it gives.

    Whatever the method raises becomes a `BenchError`.
    """
    if card.uses_labels and (cells.obs["label"] == "").all():
        raise BenchError(f"{card.name} uses cell types, and no cell has one.")
    # A function that is in memory may differ from any file, so nothing tells if it has changed.
    in_memory = card.runs_own_function and not card.arguments
    try:
        # One thread of BLAS, as in a run's workers, so that both make the same embedding.
        with _quietly(card), threadpool_limits(1, "blas"), _at_most(threads):
            embedded = making.embed(card, cells, threads, cached=not in_memory)
    except (BenchError, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        raise BenchError(f"{card.name} failed. {type(error).__name__}: {error}") from error
    return making.spread(embedded, cells.uns["file_rows"], cells.uns["cells_given"])


def blank_rows(card: MethodCard, cells: AnnData, values: np.ndarray) -> list[str]:
    """A sentence for each reason why cells have NaN for an embedding."""
    empty = len(values) - cells.n_obs
    reasons = {
        "no counts": empty,
        f"no batch, and are too few for {card.name} to take as one": (
            np.isnan(values[:, 0]).sum() - empty
        ),
    }
    return [
        f"Cells that have {reason}: {count:,}. Their rows are NaN, so remove them before you "
        "compute neighbours."
        for reason, count in reasons.items()
        if count
    ]


@contextmanager
def _at_most(threads: int) -> Iterator[None]:
    """Methods ask numba how many threads they may use."""
    before = numba.get_num_threads()
    numba.set_num_threads(min(threads, before))
    try:
        yield
    finally:
        numba.set_num_threads(before)


@contextmanager
def _quietly(card: MethodCard) -> Iterator[None]:
    """Libraries log, print and warn as they work. What a user's function says is left alone."""
    with ExitStack() as stack:
        if not callable(card.function):
            stack.enter_context(warnings.catch_warnings(action="ignore"))
            stack.callback(logging.disable, logging.root.manager.disable)
            logging.disable(logging.WARNING)
            stack.enter_context(redirect_stdout(io.StringIO()))
        # Not for a library, whose log may keep the stream that it finds when it is imported.
        if card.command:
            stack.enter_context(redirect_stderr(io.StringIO()))
        yield
