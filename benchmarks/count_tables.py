"""CPU seconds to read a CSV of counts into a sparse matrix: our reader, and pandas."""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import sparse

from bench.datasets.files.read import read_file

SHAPES = [(20_000, 500), (4_000, 2_500), (1_000, 10_000)]


def with_pandas(path: Path) -> sparse.csr_matrix:
    return sparse.csr_matrix(pd.read_csv(path, index_col=0).to_numpy(np.float32))


def main() -> None:
    random = np.random.default_rng(0)
    readers = {"ours": partial(read_file, rows="cells"), "pandas": with_pandas}
    with TemporaryDirectory() as folder:
        path = Path(folder, "counts.csv")
        for cells, genes in SHAPES:
            counts = pd.DataFrame(random.poisson(random.gamma(0.2, 3, genes), (cells, genes)))
            counts.add_prefix("gene").add_prefix("cell", axis=0).to_csv(path)
            for name, read in readers.items():
                start = time.process_time()
                read(path)
                print(f"{cells:,} × {genes:,}, {name}: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
