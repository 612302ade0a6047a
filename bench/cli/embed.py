"""`bench embed`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bench.errors import BenchError
from bench.terminal.options import Batch, Cells, CountsFile, Label, Layer, Rows, refuse_replacing
from bench.terminal.output import say, warn, write_table
from bench.terminal.run_options import repeatable
from bench.tracks.embedding.command import Weights

if TYPE_CHECKING:
    from bench.embedders.catalog import MethodCard
    from bench.embedders.embedding import Embedding


def embed(
    file: CountsFile,
    method: Annotated[
        str,
        typer.Option(metavar="ID", help="One of `bench list methods`, module:function, or a card."),
    ],
    out: Annotated[
        Path,
        typer.Option(
            metavar="FILE",
            dir_okay=False,
            help="A .h5ad copy of your file with the embedding in it, or a .csv or .parquet table.",
        ),
    ],
    param: Annotated[list[str] | None, repeatable("NAME=VALUE", "Such as theta=4.")] = None,
    batch: Batch = None,
    label: Label = None,
    cells: Cells = None,
    layer: Layer = None,
    rows: Rows = None,
    weights: Weights = None,
) -> None:
    """Embed a file's cells with one method. After a run, you get the embedding that it scored."""
    import pandas as pd
    from joblib import cpu_count

    from bench.datasets.cells import named_columns
    from bench.datasets.files.load import from_memory
    from bench.datasets.files.read import read_file
    from bench.exchange.copies import RECIPES, write_copy
    from bench.tracks.embedding.api import blank_rows, embed_cells, require_label
    from bench.tracks.embedding.choosing import choose_methods

    file, out = file.expanduser(), out.expanduser()
    if out.suffix.lower() not in (".h5ad", ".csv", ".parquet"):
        raise BenchError("--out must end in .h5ad, .csv or .parquet.")
    card, *others = choose_methods([method], param or [], weights)
    if others:
        raise BenchError("Give each --param one value. To compare several: bench run embedding")
    refuse_replacing(out, file, cells, card.genes if isinstance(card.genes, Path) else None)
    require_label(card, label)
    columns = named_columns(label, batch)
    adata = read_file(file, columns=columns, cells=cells, layer=layer, rows=rows)
    for remark in adata.uns["remarks"]:
        say(remark)
    dataset = from_memory(adata, label=label if card.uses_labels else None, batch=batch)
    say(f"{file}: {adata.n_obs:,} cells, with counts from {adata.uns['counts_from']}.")
    if "batch" in card.columns_used and not batch:
        warn("Without --batch, all cells are taken as one batch.")
    elif "batch" in card.columns_used and (lacking := (dataset.obs["batch"] == "").sum()):
        say(f"{lacking:,} cells have no batch, and are taken as one more.")

    say(f"Embedding with {card.name}…")
    made = embed_cells(card, dataset, cpu_count())
    values, note = made.embedding.values, made.embedding.note
    origin = (
        "came from the cache: it is the very one that any run on these cells has scored"
        if made.from_cache
        else "was made now"
    )
    say(f"It has {values.shape[1]} dimensions, and {origin}." + f" Note: {note}." * bool(note))
    for remark in blank_rows(card, dataset, values):
        warn(remark)

    if out.suffix.lower() != ".h5ad":
        table = pd.DataFrame(values).rename(columns=lambda column: f"dim{column + 1}")
        table.insert(0, "cell", adata.obs_names.to_numpy())
        write_table(table, out)
        return
    key = f"X_{card.variant_of or card.id}"
    used = {"batch": named_columns(batch), "label": named_columns(label)}
    recipe = _recipe(card, made.embedding) | {"counts_from": adata.uns["counts_from"]}
    recipe |= {name: used[name] for name in card.columns_used if used[name]}
    for remark in write_copy(file, adata, out, key, values, recipe):
        say(remark)
    say(f"Wrote {out}, with obsm[{key!r}] and its recipe in uns[{RECIPES!r}].")


def _recipe(card: "MethodCard", embedding: "Embedding") -> dict[str, Any]:
    """Parameters are JSON, since older versions of anndata can't read an empty value."""
    parameters = card.parameters if card.is_own else card.all_parameters | card.chosen
    return {
        "method": card.variant_of or card.id,
        "name": card.name,
        "default_recipe": card.recipe,
        "parameters": json.dumps(parameters, default=lambda each: str(getattr(each, "id", each))),
        "revision": str(card.revision),
        "libraries": json.dumps(embedding.libraries),
        "note": embedding.note,
    }
