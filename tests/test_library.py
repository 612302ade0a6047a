"""What a Python user may count on from every public function."""

import doctest
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import bench
from bench.errors import BenchError

# In a new interpreter, so that our imports are watched too. Those of the libraries are not ours.
WATCHED = """
import logging, os, pickle, random, warnings
import anndata, numba, numpy as np, pandas as pd, plotly.io, scipy.linalg, sklearn.metrics
import filelock, igraph, requests, threadpoolctl, zarr

def state():
    root = logging.getLogger()
    return {
        # Plotly imports lazily, and then adds filters for its own deprecations.
        "warnings": [each for each in warnings.filters if "plotly" not in str(each)],
        "random": (random.getstate(), pickle.dumps(np.random.get_state())),
        "threads": (numba.get_num_threads(), sorted(map(str, threadpoolctl.threadpool_info()))),
        "logging": (root.level, root.handlers[:], root.manager.disable),
        "numpy": (np.geterr(), np.get_printoptions()),
        "plotly": plotly.io.templates.default,
        "process": (dict(os.environ), os.getcwd()),
    }

def unchanged(function, argument, *others, **options):
    def contents():
        if not isinstance(argument, anndata.AnnData):
            return pickle.dumps(argument.copy())
        arrays = (argument.X.data, argument.X.indices, argument.obsm["E"])
        tables = (argument.obs.to_csv(), str(argument.obs.dtypes), argument.var.to_csv())
        return str(argument), tables, [array.tobytes() for array in arrays]
    before = contents()
    result = function(argument, *others, **options)
    assert contents() == before, function
    return result

state()
before = state()
import bench
adata = bench.load_dataset("pancreas-mouse")[:200, :2000].copy()
adata.obsm["E"] = adata.X[:, :300].log1p().toarray()
adata.obs["label"] = adata.obs["label"].astype(str)
adata.X.data[::7] = 0
scores = unchanged(bench.score, adata, label="label", batch="batch", threads=2)
for method in ("random", "seurat-vst", "scanpy-pearson-batch"):
    unchanged(bench.select_genes, adata, method, 20, "batch", threads=2)
unchanged(bench.rank, scores)
unchanged(bench.plot, scores)
after = state()
assert after == before, [key for key in after if after[key] != before[key]]
"""


def test_nothing_is_printed_and_no_global_state_or_argument_changes(pancreas):
    done = subprocess.run([sys.executable, "-c", WATCHED], capture_output=True, text=True)
    assert (done.returncode, done.stdout + done.stderr) == (0, "")


@pytest.mark.parametrize("name", bench.__all__)
def test_the_docstring_has_every_section_and_an_example(name):
    text = getattr(bench, name).__doc__
    assert all(f"{section}\n" in text for section in ("Parameters", "Returns", "Examples"))
    assert any(each.want for each in doctest.DocTestParser().get_examples(text))


def test_the_plot_shows_the_means_with_the_best_method_on_top():
    scores = pd.DataFrame(
        [
            ("lung", "<b>1e5", "ARI", 0.2, "ok"),
            ("lung", "<b>1e5", "ARI", 0.4, "ok"),
            ("lung", "<b>1e5", "NMI", np.nan, "failed"),
            ("lung", "good", "ARI", 0.8, "ok"),
            ("lung", "good", "NMI", 0.5, "ok"),
            ("lung", "control-random", "ARI", 0.0, "ok"),
            ("gut", "good", "ARI", 0.1, "ok"),
        ],
        columns=["dataset", "method", "metric", "value", "status"],
    )
    figure = bench.plot(scores)
    _, lung = figure.data
    assert figure.layout.yaxis2.ticktext == ("good", "&lt;b&gt;1e5", "control-random")
    assert lung.x[:4] == ("Rank", "ARI", "NMI", "HOM")
    assert [list(row[:4]) for row in lung.text] == [
        ["1.00", "0.800", "0.500", "–"],
        ["2.00", "0.300", "failed", "–"],
        ["–", "0.000", "–", "–"],
    ]
    assert lung.z[:, 1] == pytest.approx([1, 0.375, 0])
    with pytest.raises(BenchError, match="no rows"):
        bench.plot(scores[:0])
