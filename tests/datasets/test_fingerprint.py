import hashlib
import struct

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse

from bench.datasets.fingerprint import fingerprint

COUNTS = np.array([[1, 0, 2], [0, 3, 0]])


def small(counts=COUNTS, genes="xyz", ids="pq", labels="ab", batches="mm"):
    obs = pd.DataFrame({"label": list(labels), "batch": list(batches)}, index=list(ids))
    return AnnData(counts, obs, pd.DataFrame(index=list(genes)))


def test_is_the_hash_of_these_very_bytes():
    names = b'[["x", "y", "z"], ["p", "q"], ["a", "b"], ["m", "m"]]'
    matrix = struct.pack("<3q3i3f", 0, 2, 3, 0, 2, 1, 1, 2, 3)
    assert fingerprint(small()) == hashlib.sha256(names + matrix).hexdigest()[:16]


@pytest.mark.parametrize("layout", [np.asfortranarray, sparse.csr_array, sparse.csc_matrix])
@pytest.mark.parametrize("dtype", [np.uint8, np.int64, np.float32, np.float64])
def test_ignores_layout_and_dtype(layout, dtype):
    assert fingerprint(small(layout(COUNTS.astype(dtype)))) == fingerprint(small())


def test_ignores_untidy_storage_and_leaves_it_alone():
    values, genes = np.float32([1, 0, 1, 1, 3]), [2, 1, 0, 2, 1]
    adata = small(sparse.csr_matrix((values.copy(), genes, [0, 4, 5])))
    assert fingerprint(adata) == fingerprint(small())
    assert adata.X.indices.tolist() == genes
    assert adata.X.data.tolist() == values.tolist()


@pytest.mark.parametrize(
    "change",
    [
        {"counts": np.array([[1, 0, 2], [0, 4, 0]])},
        {"counts": np.array([[1, 0, 2], [3, 0, 0]])},
        {"genes": "xzy"},
        {"genes": ["xy", "", "z"]},
        {"ids": "pr"},
        {"labels": "ba"},
        {"batches": "mn"},
    ],
)
def test_notices_any_change(change):
    assert fingerprint(small(**change)) != fingerprint(small())
