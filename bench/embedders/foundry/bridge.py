"""Hands counts to the external `scfoundry` command, and takes its embedding back.

The files' layout is that of scFoundry 0.2.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import anndata
import numpy as np
import pandas as pd
from anndata import AnnData

from bench.embedders.embedding import Embedding
from bench.embedders.pretrained.genes import gene_names, require_human
from bench.errors import BenchError, NotApplicable, Unavailable

_REFUSED = 2
"""scFoundry's status when it can't start: without Nextflow, for one."""
_RUNTIMES = ("apptainer", "singularity", "docker")


def embed(
    counts: AnnData,
    *,
    method: str,
    model: str,
    knows_genes_by: Literal["symbol", "ensembl"],
    fewest_genes: int,
) -> Embedding:
    """`method` is scFoundry's name for it, and `model` its checkpoint."""
    _require_human_genes(counts, knows_genes_by, fewest_genes)
    workspace = _workspace()
    # In the workspace, because that is what a cluster's nodes and their containers can see.
    with TemporaryDirectory(prefix="cellboard-", dir=workspace) as folder:
        # scFoundry names a run by its input, and refuses two of one name.
        data = Path(folder, f"{Path(folder).name}.h5ad")
        with anndata.settings.override(allow_write_nullable_strings=False):  # For older readers.
            _as_input(counts).write_h5ad(data, convert_strings_to_categoricals=False)
        options = {"method": method, "model": model, "data": data, "outdir": folder}
        arguments = (f"--{name}={value}" for name, value in options.items())
        ended = _scfoundry("embed", f"--workspace={workspace}", *arguments)
        if ended.returncode:
            raise _blame(ended, workspace, method, model)
        values = _read_output(Path(folder, "embeddings", method, data.name), counts.obs_names)
    version = _scfoundry("--version").stdout.split()[-1]
    note = "it ran in a container, whose CPU time and memory may be missing from its cost"
    return Embedding(values, note, device="container", libraries={"scfoundry": version})


def _require_human_genes(counts: AnnData, kind: Literal["symbol", "ensembl"], fewest: int) -> None:
    """A model would drop the genes that it doesn't know, and embed whatever is left."""
    require_human(counts)
    pattern = r"ENSG\d+" if kind == "ensembl" else r"[A-Z][A-Z0-9.-]*"
    if (found := gene_names(counts, kind).str.fullmatch(pattern).sum()) < fewest:
        raise NotApplicable(f"Only {found:,} genes have human names, and it needs {fewest:,}.")


def _workspace() -> Path:
    """Found as scFoundry finds it."""
    named = os.environ.get("SCFOUNDRY_WORKSPACE")
    for folder in [Path(named)] if named else [Path.cwd(), *Path.cwd().parents]:
        if (folder / ".scfoundry.json").is_file():
            return folder.resolve()
    raise Unavailable(
        "scFoundry needs a workspace. Make one with `scfoundry init DIR`, and set "
        "SCFOUNDRY_WORKSPACE to DIR."
    )


def _as_input(counts: AnnData) -> AnnData:
    """Cells are known by their ids alone, and by their batch if the method may see it."""
    ids = counts.obs_names.to_numpy(object)
    obs = {"barcode": ids}
    if "batch" in counts.obs:
        obs["batch_id"] = counts.obs["batch"].astype(str).to_numpy(object)
    names = pd.Series(counts.var_names, counts.var_names)
    symbols = counts.var.get("symbol", names).astype(str)
    unique = anndata.utils.make_index_unique(pd.Index(symbols.where(symbols != "", names)))
    var = {"gene_symbol": unique.to_numpy(object)}
    if "ensembl" in counts.var:
        var["ensembl_id"] = gene_names(counts, "ensembl").to_numpy(object)
    return AnnData(counts.X, pd.DataFrame(obs, ids), pd.DataFrame(var, var["gene_symbol"]))


def _scfoundry(*arguments: str) -> subprocess.CompletedProcess[str]:
    ended = subprocess.run(
        ["scfoundry", *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    sys.stderr.write(ended.stdout)
    return ended


def _blame(
    ended: subprocess.CompletedProcess[str], workspace: Path, method: str, model: str
) -> BenchError:
    """What this machine lacks is never stored as the model's failure."""
    last_words = ended.stdout.strip().rpartition("\n")[2]
    if ended.returncode == _REFUSED:
        return Unavailable(last_words)
    if not (workspace / "data" / "model_weights" / model).exists():
        download = f"scfoundry download --method {method.removesuffix('_integrated')}"
        return Unavailable(f"{workspace} lacks the weights {model}. In it, run: {download}")
    if not any(map(shutil.which, _RUNTIMES)):
        return Unavailable(f"scFoundry needs one of {', '.join(_RUNTIMES)}. {last_words}")
    return BenchError(f"scFoundry ended with status {ended.returncode}. {last_words}")


def _read_output(path: Path, cells: pd.Index) -> np.ndarray:
    """Joined by id, since some of the models reorder the cells or drop them."""
    if not path.exists():
        raise BenchError(f"scFoundry ended without writing {path.parent.name}'s embedding.")
    output = anndata.read_h5ad(path)
    found = pd.Index(output.obs.get("barcode", output.obs_names)).astype(str)
    if len(found) != len(cells) or not cells.isin(found).all():
        raise BenchError(
            f"scFoundry returned {len(found):,} rows for {len(cells):,} cells, and left out "
            f"{(~cells.isin(found)).sum():,} of them."
        )
    return output.to_df().to_numpy()[found.get_indexer(cells)]
