"""`bench score`."""

from __future__ import annotations

import logging
import shlex
import sys
import warnings
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bench.errors import BenchError
from bench.terminal.options import Batch, Cells, NeededLabel, OutTable, refuse_replacing
from bench.terminal.output import number, say, show_table, warn, write_table

if TYPE_CHECKING:
    from anndata import AnnData

_COMPILING = (
    "Compiling the metrics for this computer. This happens once, and takes about 15 seconds."
)


class Suite(StrEnum):
    cellboard = "cellboard"
    scib = "scib"


def score(
    file: Annotated[
        Path, typer.Argument(help="An .h5ad or Zarr with embeddings in obsm, or a table of one.")
    ],
    label: NeededLabel,
    batch: Batch = None,
    cells: Cells = None,
    embedding: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY_OR_FILE",
            help="A key of obsm, or a table with the same cells. Repeatable. Default: the "
            "embeddings in obsm, but for layouts such as UMAP.",
        ),
    ] = None,
    seeds: Annotated[
        int, typer.Option(min=1, metavar="N", help="Seeds to average. The board uses 3.")
    ] = 1,
    repeats: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Halves of the cells to test the leads on: 5 or more, or 0 for no test and no "
            "controls. Default: 20, with two or more embeddings.",
        ),
    ] = None,
    weight: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FAMILY=WEIGHT",
            help="Another weight for a family of metrics. Repeatable. Default: clustering=0.325, "
            "local=0.325, separation=0.1 and batch=0.25.",
        ),
    ] = None,
    saw_labels: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="An embedding that was made with the labels: shown, and not ranked. Repeatable.",
        ),
    ] = None,
    suite: Annotated[
        Suite, typer.Option(help="With scib, the table of scib-metrics' Benchmarker instead.")
    ] = Suite.cellboard,
    unintegrated: Annotated[
        str | None,
        typer.Option(
            metavar="KEY_OR_FILE",
            help="For --suite scib: an embedding from before integration. Default: the PCA of X.",
        ),
    ] = None,
    exact: Annotated[
        bool,
        typer.Option(
            "--exact",
            help="Compute every score in full. By default, scores of more than 250,000 cells are "
            "estimates, which are far quicker.",
        ),
    ] = False,
    figure: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            dir_okay=False,
            help="Also draw the scores and the verdict, in this .png, .pdf or .svg file.",
        ),
    ] = None,
    out: OutTable = None,
) -> None:
    """Score a file's embeddings, and say which is best and whether its lead is real."""
    from bench.datasets.cells import named_columns
    from bench.datasets.files.read import name_of
    from bench.numerics.compute import when_compiling
    from bench.tracks.embedding.files import read_embeddings, with_unintegrated

    if suite == Suite.scib:
        ours: dict[str, object] = {"--seeds": seeds > 1, "--repeats": repeats, "--weight": weight}
        ours |= {"--saw-labels": saw_labels, "--figure": figure}
        for option in filter(ours.get, ours):
            raise BenchError(f"{option} doesn't go with --suite scib, which ranks nothing.")
    elif unintegrated:
        raise BenchError("--unintegrated goes with --suite scib.")
    if figure:  # Checked now, so that a long computation never ends in a bad file name.
        from bench.tracks.embedding.comparison.figure import check_format

        check_format(figure)
    weights = dict(map(_weight, weight or []))
    refuse_replacing(out, file, cells, *map(Path, filter(None, [*(embedding or []), unintegrated])))
    columns = named_columns(label, batch)
    adata = read_embeddings(file, embedding or [], columns, cells)
    for remark in adata.uns["remarks"]:
        say(remark)
    _log_long_work(adata)

    keys = list(adata.obsm)
    options: dict[str, Any] = {"label": label, "batch": batch, "exact": exact}
    with when_compiling(lambda: warn(_COMPILING)):
        if suite == Suite.scib:
            if batch or unintegrated:
                adata = with_unintegrated(adata, file, unintegrated, columns, cells)
            failed = _scib_table(adata, keys, out, unintegrated=unintegrated, **options)
        else:
            marked = [name if name in keys else name_of(name) for name in saw_labels or []]
            options |= {"seeds": seeds, "weights": weights, "saw_labels": marked}
            failed = _verdict(adata, keys, repeats, out, figure, dataset=name_of(file), **options)
    if failed:
        raise typer.Exit(1)


def _weight(text: str) -> tuple[str, float]:
    family, _, value = text.partition("=")
    try:
        return family.strip(), float(value)
    except ValueError:
        raise BenchError(f"Write --weight as in batch=0.5, not as {text!r}.") from None


def _log_long_work(adata: AnnData) -> None:
    """A cluster's log has no progress bar, so it gets a line for each step."""
    from bench.metrics.embedding.suite import MOST_EXACT_CELLS
    from bench.tracks.embedding.progress import log

    if adata.n_obs > MOST_EXACT_CELLS and not sys.stderr.isatty():
        log.setLevel(logging.INFO)
        log.addHandler(logging.StreamHandler())


def _verdict(
    adata: AnnData,
    keys: list[str],
    repeats: int | None,
    out: Path | None,
    figure: Path | None,
    **options: Any,
) -> bool:
    """Returns whether any score failed."""
    from bench.tracks.embedding.comparison.compare import compare
    from bench.tracks.embedding.comparison.tables import show_verdict
    from bench.tracks.embedding.comparison.verdict import REPEATS

    repeats = REPEATS * (len(keys) > 1) if repeats is None else repeats
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* seems to have seen the labels")  # Said below.
        result = compare(adata, keys or None, repeats=repeats, controls=bool(repeats), **options)
    show_verdict(result.verdict)
    for name, warning in result.warnings.items():
        warn(f"{warning} To rank the others without it, add --saw-labels {shlex.quote(name)}")
    if out:
        write_table(result.scores, out)
    if figure:
        result.save(figure)
        say(f"Wrote {figure}")
    return (result.scores["status"] == "failed").any()


def _scib_table(adata: AnnData, keys: list[str], out: Path | None, **options: Any) -> bool:
    """Returns whether any score failed."""
    from bench.tracks.embedding.scib_table import scib_scores

    table = scib_scores(adata, keys, **options)
    show_table(
        "The scIB table (higher is better)",
        ["Metric", *table.index],
        ((metric, *(number(value, 4) for value in table[metric])) for metric in table),
    )
    for remark in table.attrs["remarks"]:
        if remark not in adata.uns["remarks"]:
            say(remark.replace("as `unintegrated`", "with --unintegrated"))
    if out:
        write_table(table.reset_index(), out)
    return bool(table.attrs["failed"])
