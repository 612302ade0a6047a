import pickle
from collections import OrderedDict, defaultdict
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_equal

from bench.embedders.pretrained.pickles import read_pickle

PLAIN = {
    "containers": [(1, 2.5), OrderedDict(a=None), defaultdict(dict, a={"b": True})],
    "arrays": [np.arange(6.0).reshape(2, 3), np.array(["a", "b"], dtype=object), np.array(["c"])],
    "scalars": [np.int16(3), np.float32(0.5), np.str_("d")],
}


class MakesFile:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.fixture(params=["pickle", "torch", "older torch", "scvi-tools"])
def round_trip(request, tmp_path):
    path = tmp_path / "file"

    def through_pickle(content):
        path.write_bytes(pickle.dumps(content))
        return read_pickle(path)

    def through_torch(content):
        torch = pytest.importorskip("torch")
        from bench.embedders.pretrained.checkpoints import read_checkpoint

        torch.save(content, path, _use_new_zipfile_serialization=request.param != "older torch")
        return read_checkpoint(path, skipping=("pandas",) if request.param == "scvi-tools" else ())

    return through_pickle if request.param == "pickle" else through_torch


def test_plain_data_is_read(round_trip):
    assert_equal(round_trip(PLAIN), PLAIN)


@pytest.mark.parametrize("protocol", [2, 3, 4, 5])
def test_pickles_of_any_protocol_are_read(tmp_path, protocol):
    (tmp_path / "file").write_bytes(pickle.dumps(PLAIN, protocol))
    assert_equal(read_pickle(tmp_path / "file"), PLAIN)


def test_numpy_1_pickles_are_read(tmp_path):
    older = pickle.dumps(PLAIN, 3).replace(b"numpy._core.", b"numpy.core.")
    assert b"numpy.core." in older
    (tmp_path / "file").write_bytes(older)
    assert_equal(read_pickle(tmp_path / "file"), PLAIN)


@pytest.mark.parametrize("other", [Fraction(1, 2), np.load, np.array([Fraction(1, 2)])])
def test_anything_else_is_refused(round_trip, other):
    with pytest.raises(pickle.UnpicklingError, match=r"fractions\.Fraction|numpy\.load"):
        round_trip({"GENE": other})


def test_code_is_never_run(round_trip, tmp_path):
    with pytest.raises(pickle.UnpicklingError):
        round_trip({"GENE": MakesFile(tmp_path / "made")})
    assert not (tmp_path / "made").exists()


def test_data_frames_are_refused_or_left_unbuilt(tmp_path):
    torch = pytest.importorskip("torch")
    from bench.embedders.pretrained.checkpoints import read_checkpoint

    torch.save({"history": pd.DataFrame({"loss": [1.0]}), "epochs": 1}, tmp_path / "file")
    with pytest.raises(pickle.UnpicklingError, match="DataFrame"):
        read_checkpoint(tmp_path / "file")
    before = set(torch.serialization.get_safe_globals())
    save = read_checkpoint(tmp_path / "file", skipping=("pandas", "pyarrow"))
    assert save["epochs"] == 1
    assert not isinstance(save["history"], pd.DataFrame) and not vars(save["history"])
    assert set(torch.serialization.get_safe_globals()) == before
