"""`bench select`."""

from typing import Annotated

import typer

from bench.errors import NotApplicable
from bench.terminal.options import (
    Batch,
    Cells,
    CountsFile,
    Label,
    Layer,
    OutTable,
    Rows,
    refuse_replacing,
)
from bench.terminal.output import say, show_table, write_table

_SHOWN = 10


def select(
    file: CountsFile,
    method: Annotated[
        str,
        typer.Option(
            metavar="ID", help="One of `bench list selectors`, module:function, or a card."
        ),
    ],
    n_genes: Annotated[
        int | None,
        typer.Option("-n", "--n-genes", min=1, metavar="N", help="Default: the selector's own."),
    ] = None,
    batch: Batch = None,
    label: Label = None,
    cells: Cells = None,
    layer: Layer = None,
    rows: Rows = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="For randomised selectors.")] = 0,
    out: OutTable = None,
) -> None:
    """Score a file's genes with one selector, and say which it selects."""
    from bench.contributions.own_methods import choose_selector
    from bench.datasets.cells import named_columns
    from bench.datasets.files.read import read_file
    from bench.selectors.select import check_request
    from bench.tracks.selection import select_genes

    card = choose_selector(method)
    check_request(card, n_genes=n_genes, seed=seed, has_labels=label is not None)
    refuse_replacing(out, file, cells)
    columns = named_columns(label, batch)
    adata = read_file(file, columns=columns, cells=cells, layer=layer, rows=rows)
    for remark in adata.uns["remarks"]:
        say(remark)
    try:
        table = select_genes(adata, method, n_genes, batch, label, seed=seed)
    except NotApplicable as reason:
        raise NotApplicable(f"{method} is undefined for {file}. {reason}") from None

    chosen = table.loc[table["selected"], "score"]
    best = ((gene, f"{score:.4g}") for gene, score in chosen.nlargest(_SHOWN).items())
    show_table("Highest scores", ["Gene", "Score"], best)
    say(f"Selected {len(chosen):,} of the {len(table):,} genes in {adata.uns['counts_from']}.")
    if len(chosen) < (wanted := n_genes or card.size or 0):
        say(f"Fewer than {wanted:,} genes qualify.")
    if left_out := table.attrs["left_out"]:
        say(f"Left out {left_out:,} cells with no counts, or with no batch or label to use.")
    if "batches" in card.sees and not batch:
        say("Without --batch, all cells were taken as one batch.")
    if "batches" not in card.sees and batch:
        say(f"{method} doesn't use batches.")
    if out:
        write_table(table.reset_index(), out)
