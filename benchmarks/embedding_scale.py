"""Time `bench score` on two million cells, and set the estimates beside the exact scores.

python benchmarks/embedding_scale.py
"""

import argparse
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from anndata import AnnData
from clock import Clock
from embedding_shapes import SHAPES, Arrays, simulate
from joblib import cpu_count

from bench.metrics.embedding.catalog import METRICS
from bench.metrics.embedding.suite import score_embedding

MOST_SECONDS, MOST_GB, TOLERANCE = 600, 10, 0.005
SEEDS = range(3)


def save(arrays: Arrays, path: Path) -> None:
    points, labels, batches = arrays
    obs = pd.DataFrame({"label": labels, "batch": batches}).astype(str).astype("category")
    obs.index = [f"cell{number}" for number in obs.index]
    AnnData(obs=obs, obsm={"X_emb": points}).write_h5ad(path)


def is_fast_enough(cells: int, shape: str | None) -> bool:
    with TemporaryDirectory() as folder:
        path = Path(folder, "cells.h5ad")
        save(SHAPES[shape](cells) if shape else simulate(cells, n_labels=40, n_batches=20), path)
        bench = Path(sys.executable).with_name("bench")
        clock = Clock()
        subprocess.run([bench, "score", path, "--label", "label", "--batch", "batch"], check=True)
        wall, cpu = clock.read()
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss  # Bytes on macOS, KiB on Linux.
    gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(f"{cells:,} cells: {wall:.0f} s wall, {cpu:.0f} s CPU, {gigabytes:.1f} GB", flush=True)
    return wall <= MOST_SECONDS and gigabytes <= MOST_GB


def scores(arrays: Arrays, *, exact: bool) -> pd.DataFrame:
    clock = Clock()
    found = score_embedding(*arrays, seeds=SEEDS, threads=cpu_count(), exact=exact)
    print("Exact:" if exact else "Estimated:", "{:.0f} s wall, {:.0f} s CPU".format(*clock.read()))
    return pd.DataFrame([(each.metric, each.value) for each in found], columns=["metric", "value"])


def is_close_enough(cells: int, shape: str, kept: Path) -> bool:
    """A seeded metric's mean may also differ by as much as the seeds do among themselves."""
    print(f"\n{shape}, {cells:,} cells, {len(SEEDS)} seeds")
    arrays, path = SHAPES[shape](cells), kept / f"{shape}-{cells}.csv"
    if not path.exists():
        scores(arrays, exact=True).to_csv(path, index=False)
    exact = pd.read_csv(path).groupby("metric")["value"]
    estimated = scores(arrays, exact=False).groupby("metric")["value"]
    table = pd.DataFrame({"exact": exact.mean(), "estimate": estimated.mean()}).loc[list(METRICS)]
    table["difference"] = table["estimate"] - table["exact"]
    table["allowed"] = (exact.max() - exact.min()).clip(lower=TOLERANCE)
    print(table.round(4), flush=True)
    return bool((table["difference"].abs() <= table["allowed"]).all())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--timed-cells", type=int, default=2_000_000, help="0 leaves this out")
    parser.add_argument("--timed-shape", choices=SHAPES, help="default: forty overlapping types")
    parser.add_argument("--compared-cells", type=int, default=300_000, help="0 leaves this out")
    parser.add_argument("--keep-exact", type=Path, help="a folder that keeps the exact scores")
    options = parser.parse_args()
    score_embedding(*simulate(1_200, n_labels=3))  # Compiles the kernels that any size needs.
    met = []
    if options.timed_cells:
        met.append(is_fast_enough(options.timed_cells, options.timed_shape))
    with TemporaryDirectory() as folder:
        kept = options.keep_exact or Path(folder)
        kept.mkdir(parents=True, exist_ok=True)
        if options.compared_cells:
            met += [is_close_enough(options.compared_cells, shape, kept) for shape in SHAPES]
    if not all(met):
        sys.exit("A target was missed.")


if __name__ == "__main__":
    main()
