"""Time the way from counts to an embedding: PCA beside scanpy, and a run beside another version's.

python benchmarks/counts_to_embedding.py pca
python benchmarks/counts_to_embedding.py run --earlier other-environment/bin/bench
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
from anndata import AnnData
from clock import Clock

import bench

BENCH = Path(sys.executable).with_name("bench")
LINEAR = ["pca", "pearson-pca", "harmony", "combat", "fastmnn"]


def report(name: str, figures: np.ndarray, unit: str = "s") -> None:
    print(f"{name:<24}{figures[0]:8.2f} {unit} wall {figures[1]:8.2f} {unit} CPU", flush=True)


def describe(counts: AnnData) -> float:
    """Returns the matrix's memory, in the megabytes of the jobs table."""
    size = (counts.X.data.nbytes + counts.X.indices.nbytes) / 2**20
    print(f"{counts.n_obs:,} cells × {counts.n_vars:,} genes, {size:,.0f} MB", flush=True)
    return size


def resampled(dataset: AnnData, n_cells: int) -> AnnData:
    """Cells drawn with replacement. Each loses a tenth of its molecules, so that they differ."""
    rng = np.random.default_rng(0)
    counts = dataset.X[rng.integers(dataset.n_obs, size=n_cells)]
    counts.data[:] = rng.binomial(counts.data.astype(int), 0.9)
    counts.eliminate_zeros()
    return AnnData(counts, var=dataset.var)


def by_scanpy(counts: AnnData) -> np.ndarray:
    import scanpy as sc

    adata = sc.pp.normalize_total(counts, target_sum=1e4, copy=True)
    sc.pp.log1p(adata)
    sc.pp.highly_variable_genes(adata, n_top_genes=2000, subset=True)
    return sc.pp.pca(sc.pp.scale(adata.X.toarray(), max_value=10), n_comps=50)


def warm(name: str, embed: Callable[[AnnData], np.ndarray], counts: AnnData) -> tuple:
    embed(counts[:3000].copy())
    clock = Clock()
    values = embed(counts)
    report(name, cost := clock.read())
    return values, cost


def time_pca(file: Path | None, n_cells: int, scratch: Path) -> None:
    counts = anndata.read_h5ad(file) if file else bench.load_dataset("marrow-aml")
    describe(counts := counts if file else resampled(counts, n_cells))
    os.environ["BENCH_CACHE_DIR"] = str(scratch)
    ours, our_cost = warm("bench.embed", lambda adata: bench.embed(adata, "pca"), counts)
    theirs, their_cost = warm("scanpy", by_scanpy, counts)
    report("Cellboard is faster by", their_cost / our_cost, "×")
    errors = np.linalg.norm(ours - theirs, axis=0) / np.linalg.norm(theirs, axis=0)
    print(f"Components differ by {np.median(errors):.0e} of their size, {errors.max():.0e} at most")
    if errors.max() > 0.01:
        sys.exit("The components disagree.")


def run(name: str, program: Path, arguments: list, folder: Path, size: float) -> np.ndarray:
    folder.mkdir()
    settings = {"cwd": folder, "env": os.environ | {"BENCH_CACHE_DIR": str(folder / "cache")}}
    command = [program.absolute(), "run", "embedding", *arguments, "--results", folder / "results"]
    clock = Clock()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, **settings)
    seconds = clock.read()[0]
    [path] = folder.glob("results/embedding/*/jobs.parquet")
    jobs = pd.read_parquet(path).set_index("method")
    jobs = jobs[["seconds", "cpu_seconds", "scoring_seconds", "peak_memory_mb"]]
    print(jobs.assign(times_the_matrix=jobs["peak_memory_mb"] / size).round(1).to_string())
    print(f"{name}: {seconds:.0f} s", flush=True)
    return seconds


def time_run(file: Path | None, n_cells: int, earlier: Path | None, scratch: Path) -> None:
    if not file:
        file = scratch / "simulated.h5ad"
        subprocess.run([BENCH, "simulate", "--cells", str(n_cells), "--out", file], check=True)
    size = describe(anndata.read_h5ad(file))
    common = ["--label=label", "--batch=batch", *(f"--method={method}" for method in LINEAR)]
    large = [f"--dataset={file.absolute()}", *common]
    ours = run("This version", BENCH, [*large, "--repeats=0"], scratch / "ours", size)
    if earlier:
        theirs = run("The earlier version", earlier, large, scratch / "earlier", size)
        print(f"This version takes {ours / theirs:.0%} of the time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", choices=["pca", "run"])
    parser.add_argument("--cells", type=int, default=60_000)
    parser.add_argument("--file", type=Path, help="an .h5ad of sparse counts, labels and batches")
    parser.add_argument("--earlier", type=Path, help="the bench program of the first release")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.case == "pca":
            time_pca(options.file, options.cells, Path(scratch))
        else:
            time_run(options.file, options.cells, options.earlier, Path(scratch))


if __name__ == "__main__":
    main()
