"""Stands in for Nextflow under the real `scfoundry`. The "model" is each cell's first three counts.

The workspace's file `behaviour` can tell it to go wrong.
"""

import json
import os
import shutil
import sys
from pathlib import Path


def main():
    workspace = Path(os.environ["SCFOUNDRY_WORKSPACE"])
    behaviour = (workspace / "behaviour").read_text()
    if behaviour == "crashes":
        sys.exit("ERROR ~ Error executing process")

    import anndata

    params = json.loads(Path(sys.argv[sys.argv.index("-params-file") + 1]).read_text())
    shutil.copy(params["data"], workspace / "received.h5ad")
    counts = anndata.read_h5ad(params["data"])
    # Fine-tuned scGPT, for one, returns the cells in another order.
    output = anndata.AnnData(counts.X[:, :3].toarray(), counts.obs)[::-1]
    folder = Path(params["emb_results_dir"], "embeddings", params["method"])
    folder.mkdir(parents=True)
    output[int(behaviour == "drops") :].copy().write_h5ad(folder / Path(params["data"]).name)


if __name__ == "__main__" and "run" in sys.argv:
    main()
