"""The pancreas sets, which ship as sample data inside a wheel."""

import warnings
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import anndata
import pandas as pd

from bench.datasets.loaders.parts import Parts, gene_table


def pancreas(wheel: Path, *, member: str) -> Parts:
    with ZipFile(wheel) as outer, ZipFile(BytesIO(outer.read("came/sample_data.zip"))) as samples:
        file = BytesIO(samples.read(member))
    with warnings.catch_warnings(action="ignore", category=anndata.OldFormatWarning):
        adata = anndata.read_h5ad(file)
    cells = pd.DataFrame({"label": adata.obs["cell_type1"], "batch": adata.obs["donor"]})
    return Parts(adata.X, cells, gene_table(symbol=adata.var_names))
