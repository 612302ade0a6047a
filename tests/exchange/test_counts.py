import shutil
import subprocess

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from bench.errors import BenchError
from bench.exchange.counts import write_counts

# Square and symmetric: Matrix Market writers like to store half of such a matrix.
COUNTS = np.array([[0, 16_000_000], [16_000_000, 3]])


def small(counts):
    return anndata.AnnData(
        sparse.csr_matrix(counts, dtype="float32"),
        obs=pd.DataFrame({"batch": "one"}, index=[f"00{row}" for row in range(len(counts))]),
        var=pd.DataFrame({"symbol": ["Ins1", "Gcg"]}, index=["a", "b"]),
    )


def test_h5ad_holds_the_counts_and_leaves_the_argument_alone(tmp_path):
    adata = small(COUNTS)
    write_counts(adata, tmp_path / "counts.h5ad")
    written = anndata.read_h5ad(tmp_path / "counts.h5ad")
    assert (written.X.toarray() == COUNTS).all()
    assert list(written.obs_names) == ["000", "001"]
    assert adata.obs["batch"].dtype != "category"


@pytest.mark.parametrize("counts", [COUNTS, np.array([[1, 2], [0, 4], [5, 0]])])
def test_mtx_is_genes_by_cells_with_names_beside_it(tmp_path, counts):
    write_counts(small(counts), tmp_path / "counts.MTX")
    with (tmp_path / "counts.MTX").open("rb") as file:
        assert file.readline().split()[-2:] == [b"integer", b"general"]
        file.seek(0)
        assert (io.mmread(file).toarray() == counts.T).all()
    assert (tmp_path / "genes.tsv").read_text() == "id\tsymbol\na\tIns1\nb\tGcg\n"
    assert (tmp_path / "cells.tsv").read_text().startswith("id\tbatch\n000\tone\n")


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_r_reads_the_mtx(tmp_path):
    write_counts(small(np.array([[1, 2], [0, 4], [5, 0]])), tmp_path / "counts.mtx")
    script = "cat(Matrix::colSums(Matrix::readMM('counts.mtx')))"
    r = subprocess.run(["Rscript", "-e", script], cwd=tmp_path, capture_output=True, text=True)
    assert r.stdout == "3 4 5"


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(BenchError, match=r"\.h5ad or \.mtx"):
        write_counts(small(COUNTS), tmp_path / "counts.csv")
