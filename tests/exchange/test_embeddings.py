import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse

from bench.datasets.files import limits
from bench.errors import BenchError
from bench.exchange.embeddings import read_embedding

# The first two turn into numbers unless they are read as text.
CELLS = ["0012345678901234", "12345678e1234567", "9f", "ab", "cd"]
VALUES = np.array([[0.5, -1.25], [2.0, 0.125], [-3.5, 4.0], [1.5, 1.75], [0.25, -8.0]])
SHUFFLED = pd.DataFrame(VALUES, CELLS, ["d1", "d2"]).iloc[[3, 0, 4, 2, 1]]
NUMBERED = pd.DataFrame(VALUES, columns=["d1", "d2"]).assign(cell=CELLS).iloc[[3, 0, 4, 2, 1]]
CLEAN = SHUFFLED.to_csv(index_label="cell")


def read(tmp_path, content):
    """Through a file of the kind that suits `content`."""
    if isinstance(content, AnnData):
        content.write_h5ad(path := tmp_path / "e.h5ad")
    elif isinstance(content, pd.DataFrame):
        content.to_parquet(path := tmp_path / "e.parquet")
    else:
        path = tmp_path / "e.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_embedding(path, CELLS)


def h5ad(x=None, var=None, **obsm):
    return AnnData(x, obs=pd.DataFrame(index=SHUFFLED.index), var=var, obsm=obsm)


SAME = {
    "csv": CLEAN,
    "unnamed ids": SHUFFLED.to_csv(),
    "numbers as headings": SHUFFLED.set_axis([0, 1], axis=1).to_csv(index_label="id"),
    "no header": SHUFFLED.to_csv(header=False),
    "shuffled row numbers": NUMBERED.to_csv(),
    "row numbers saved twice": NUMBERED.reset_index(names="Unnamed: 0").to_csv(),
    "ids twice": SHUFFLED.assign(cell=SHUFFLED.index).to_csv(),
    "decimal commas": SHUFFLED.to_csv(sep=";", decimal=","),
    "tabs": SHUFFLED.to_csv(sep="\t"),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title and empty rows": "My embedding, v2\n,,\n" + CLEAN.replace("\n", ",\n\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "parquet": SHUFFLED,
    "parquet with row numbers": NUMBERED,
    "text beside it": SHUFFLED.assign(type="beta", batch=[1, 1, 2, 2, 2]).to_csv(),
    "text beside it, in Parquet": SHUFFLED.assign(type="beta"),
    "a total": CLEAN + "Total,0.75,-3.375\n",
    "obsm beside covariates": h5ad(X_mine=SHUFFLED.to_numpy(), _scvi_extra=VALUES),
    "X": h5ad(SHUFFLED.to_numpy()),
    "sparse X": h5ad(sparse.csr_matrix(SHUFFLED.to_numpy())),
    "obsm": h5ad(X_mine=SHUFFLED.to_numpy()),
    "obsm table": h5ad(X_mine=SHUFFLED),
    "obsm beside counts": h5ad(np.ones((5, 3)), X_mine=SHUFFLED.to_numpy()),
    "obsm beside zeros": h5ad(np.zeros((5, 1)), X_mine=SHUFFLED.to_numpy()),
    "obsm beside normalised genes": h5ad(
        np.full((5, 1), 0.5), pd.DataFrame({"symbol": ["Gcg"]}, ["Gcg"]), X_mine=SHUFFLED
    ),
    "ids in a column of obs": AnnData(
        SHUFFLED.to_numpy(), obs=pd.DataFrame({"cell": SHUFFLED.index}, list("01234"))
    ),
}

REFUSED = {
    r"1 missing \('ab'\)": SHUFFLED.iloc[1:].to_csv(),
    r"1 extra \('zz'\)": CLEAN + "zz,0.5,0.5\n",
    r"2 extra \('yy', 'zz'\)": CLEAN.replace("\n", "\nyy,0.5,1\nzz,0.5,1\n", 1),
    r"1 repeated \('ab'\)": pd.concat([SHUFFLED, SHUFFLED.iloc[:1]]),
    "read some ids as numbers": CLEAN.replace(CELLS[0], "1.23457E+13"),
    "doesn't have the dataset's cell ids": SHUFFLED.to_csv(index=False),
    r"cell ids \(such as": AnnData(VALUES),
    "they disagree": SHUFFLED.assign(cell=CELLS),
    "'d3' .* holds text": SHUFFLED.assign(d3="0.5"),
    "'order' .* number the rows": SHUFFLED.assign(order=[2, 1, 3, 4, 5]).to_csv(),
    "'column 1' .* number the rows": NUMBERED.to_csv(header=False),
    "row 'ab', column 'd2'": CLEAN.replace("1.75", ""),
    "NaN or infinite .* row 'cd'": SHUFFLED.replace(-8.0, np.inf),
    "infinite .* cell 'cd'": h5ad(SHUFFLED.replace(-8.0, np.nan).to_numpy()),
    "Line 2 .* '1,750'": SHUFFLED.to_csv(sep=";").replace("1.75", "1,750"),
    "Line 7 .* more columns": CLEAN + "zz,1,2,3\n",
    "no numbers": SHUFFLED[[]],
    "cells in columns": SHUFFLED.T.to_csv(),
    "'UMAP_1' .* beside 'd1'": SHUFFLED.assign(UMAP_1=0.5).to_csv(),
    "'day' .* beside 'x'": SHUFFLED.set_axis(["x", "y"], axis=1).assign(day=[1, 1, 3, 3, 7]),
    "not UTF-8": CLEAN.encode("utf-16"),
    r"obsm\['a'\] and obsm\['b'\]": h5ad(a=VALUES, b=VALUES),
    r"obsm\['X_umap'\] and X": h5ad(VALUES, X_umap=VALUES),
    "it has none": h5ad(),
    "10,001 dimensions": h5ad(sparse.csr_matrix((5, 10_001))),
}


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_embedding(tmp_path, form):
    np.testing.assert_array_equal(read(tmp_path, SAME[form]), VALUES)


@pytest.mark.parametrize("message", REFUSED)
def test_a_fault_is_refused_by_name(tmp_path, message):
    with pytest.raises(BenchError, match=message):
        read(tmp_path, REFUSED[message])


@pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")
def test_what_r_writes(tmp_path):
    (tmp_path / "in.csv").write_text(CLEAN)
    script = """
        cells <- read.csv('in.csv', colClasses = c(cell = 'character'))
        named <- data.frame(cells[-1], row.names = cells$cell)
        write.csv(named, 'a.csv'); write.csv2(named, 'b.csv'); write.table(named, 'c.csv')
        write.csv(cells, 'd.csv'); write.table(cells, 'e.csv', sep = ',')
    """
    subprocess.run(["Rscript", "-e", script], cwd=tmp_path, check=True)
    for name in "abcde":
        np.testing.assert_array_equal(read_embedding(tmp_path / f"{name}.csv", CELLS), VALUES)


def test_any_doubles_survive_a_csv_in_any_order(tmp_path):
    rng = np.random.default_rng(0)
    for dimensions in (1, 2, 7, 9_000):
        values = rng.normal(size=(5, dimensions)) * 10.0 ** rng.integers(-9, 9, dimensions)
        table = pd.DataFrame(values, CELLS).iloc[rng.permutation(5)]
        np.testing.assert_array_equal(read(tmp_path, table.to_csv(sep="\t")), values)


@pytest.mark.parametrize("name", ["e.h5ad", "e.parquet", "e.csv", "e.npy"])
def test_a_file_of_another_kind_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"\x93NUMPY")
    with pytest.raises(BenchError, match=name):
        read_embedding(tmp_path / name, CELLS)


def test_size_is_limited_packed_and_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 100_000)
    h5ad(X_mine=np.zeros((5, 9_000))).write_h5ad(tmp_path / "e.h5ad", compression="gzip")
    assert (tmp_path / "e.h5ad").stat().st_size < limits.MOST_BYTES
    (tmp_path / "e.csv").write_text(CLEAN + "\n" * limits.MOST_BYTES)
    for name in ("e.h5ad", "e.csv"):
        with pytest.raises(BenchError, match="too large"):
            read_embedding(tmp_path / name, CELLS)
