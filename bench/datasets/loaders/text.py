"""Datasets published as delimited text, with genes in rows."""

from pathlib import Path

import pandas as pd

from bench.datasets.counts import canonical
from bench.datasets.form import SINGLE_BATCH
from bench.datasets.loaders.parts import Parts, gene_table, stack, without_spike_ins


def marrow(*files: Path) -> Parts:
    """One pair of files per donor: counts, then annotations."""
    donors = []
    for counts_file, cells_file in zip(files[::2], files[1::2], strict=True):
        counts = _table(counts_file, sep="\t")
        labels = _table(cells_file, sep="\t").loc[counts.columns, "CellType"]
        donor = counts_file.name.removesuffix(".dem.txt.gz").partition("_")[2]
        cells = pd.DataFrame({"label": labels, "batch": donor})
        donors.append(Parts(canonical(counts.to_numpy().T), cells, gene_table(symbol=counts.index)))
    return stack(donors)


def cell_lines(*files: Path) -> Parts:
    """One pair of files per plate or run: counts, then annotations."""
    runs = []
    for counts_file, cells_file in zip(files[::2], files[1::2], strict=True):
        singlets = _table(cells_file).query("demuxlet_cls == 'SNG'")
        counts = _table(counts_file)[singlets.index]
        run = counts_file.name.removesuffix(".count.csv.gz")
        cells = pd.DataFrame({"label": singlets["cell_line_demuxlet"], "batch": run})
        runs.append(Parts(counts.to_numpy().T, cells, gene_table(ensembl=counts.index)))
    return stack(runs)


def rna_mixtures(*files: Path) -> Parts:
    """One pair of files per protocol: counts, then annotations."""
    runs = []
    for counts_file, cells_file in zip(files[::2], files[1::2], strict=True):
        # The source has the names of two lines the wrong way round; the card says how we know.
        shares = _table(cells_file)[["HCC827_prop", "H1975_prop", "H2228_prop"]]
        counts = without_spike_ins(_table(counts_file))[shares.index]
        labels = ["H2228 {:g}, H1975 {:g}, HCC827 {:g}".format(*row) for row in shares.to_numpy()]
        run = counts_file.name.removesuffix(".count.csv.gz")
        cells = pd.DataFrame({"label": labels, "batch": run}, index=shares.index)
        runs.append(Parts(counts.to_numpy().T, cells, gene_table(ensembl=counts.index)))
    return stack(runs)


def malaria(counts_file: Path, cells_file: Path) -> Parts:
    counts = _table(counts_file)
    labels = _table(cells_file).loc[counts.columns, "absclust3"]
    cells = pd.DataFrame({"label": labels, "batch": SINGLE_BATCH})
    # The parasite's systematic ids, which Ensembl Protists uses too.
    return Parts(counts.to_numpy().T, cells, gene_table(ensembl=counts.index))


def skin(counts_file: Path, genes_file: Path, cells_file: Path, labels_file: Path) -> Parts:
    """The four tables share nothing but their row and column numbers."""
    symbols = _table(genes_file)["x"]
    symbols = symbols[~symbols.str.startswith("ERCC-")]
    cells = pd.DataFrame(
        {"id": _table(cells_file)["x"], "label": _table(labels_file)["x"], "batch": SINGLE_BATCH}
    )
    counts = _table(counts_file).loc[symbols.index, [f"V{number}" for number in cells.index]]
    return Parts(counts.to_numpy().T, cells.set_index("id"), gene_table(symbol=symbols))


def _table(path: Path, sep: str = ",") -> pd.DataFrame:
    # A gene or a label may be called "NA".
    return pd.read_csv(path, sep=sep, index_col=0, na_filter=False)
