"""`bench craft`."""

from pathlib import Path
from typing import Annotated

import typer

from bench.datasets.designs import DESIGNS
from bench.errors import BenchError, known
from bench.terminal.options import Cells, CountsFile, Layer, NeededLabel, Rows, refuse_replacing
from bench.terminal.output import say


def craft(
    file: CountsFile,
    label: NeededLabel,
    host: Annotated[str, typer.Option(metavar="TYPE", help="The cell type to craft.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", dir_okay=False, help="The .h5ad file to write.")
    ],
    design: Annotated[
        str,
        typer.Option(
            metavar="ID",
            help="REGION-KIND-GENES: sparse-poisson, medium-add, medium-poisson, "
            "medium-proportional, dense-add or dense-proportional, then 10, 25, 50, 100, 300 or "
            "600. Add -rare for a rare group, as in sparse-poisson-100-rare.",
        ),
    ] = "sparse-poisson-600",
    seed: Annotated[
        int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="Draws the signal.")
    ] = 0,
    cells: Cells = None,
    layer: Layer = None,
    rows: Rows = None,
) -> None:
    """Plant a known signal in 30% of one cell type, or in 5%, and write the counts with it."""
    from bench.datasets.craft import craft_file
    from bench.exchange.counts import write_counts

    known("design", design, DESIGNS)
    if out.suffix.lower() != ".h5ad":
        raise BenchError(f"The crafted counts are written as .h5ad, and {out} is not such a name.")
    refuse_replacing(out, file)
    crafted, remarks = craft_file(
        file,
        DESIGNS[design],
        host=host,
        seed=seed,
        label=label,
        cells=cells,
        layer=layer,
        rows=rows,
    )
    write_counts(crafted, out)
    say("\n".join(remarks))
    say(f"Crafted {crafted.obs['crafted'].sum():,} {host} cells: {DESIGNS[design].name}.")
    say(f"Wrote {out}, with the truth in obs['crafted'], obs['crafted_label'] and var['crafted'].")
