"""`bench simulate`."""

from pathlib import Path
from typing import Annotated

import typer

from bench.errors import BenchError
from bench.storage import replacing
from bench.terminal.output import say


def simulate(
    out: Annotated[Path, typer.Option(metavar="FILE", dir_okay=False, help="An .h5ad file.")],
    cells: Annotated[int, typer.Option(metavar="N", help="Roughly how many cells.")] = 10_000,
    seed: Annotated[int, typer.Option(metavar="S", min=0, max=2**32 - 1, help="The seed.")] = 1,
) -> None:
    """Write the splat simulation at any size: ten cell types in six batches."""
    if out.suffix.lower() != ".h5ad":
        raise BenchError(f"The name of {out} must end in .h5ad.")
    from bench.datasets.catalog import dataset_card
    from bench.datasets.load import prepare

    card = dataset_card("splat").model_copy(update={"options": {"cells": cells, "seed": seed}})
    with replacing(out) as scratch:
        scratch.touch()  # A folder that can't be written to should fail before the wait.
        dataset = prepare(card)
        dataset.write_h5ad(scratch)
    say(f"Wrote {out}: {dataset.n_obs:,} cells, with the columns label and batch.")
