"""Reads a publisher's pickles as data: plain containers and NumPy values, and never code."""

import codecs
import pickle
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy._core import multiarray, numeric

from bench.errors import Unavailable

ALLOWED: dict[str, Any] = {
    **{f"builtins.{kind.__name__}": kind for kind in (bytes, dict, frozenset, list, set, slice)},
    "_codecs.encode": codecs.encode,  # How protocol 2 spells bytes.
    "collections.OrderedDict": OrderedDict,
    "collections.defaultdict": lambda *factory: {},  # torch fills only plain dicts.
    "numpy.dtype": np.dtype,
    "numpy.ndarray": np.ndarray,
    **{
        f"numpy.{core}.{name}": function
        for core in ("core", "_core")  # NumPy 1 and 2.
        for name, function in {
            "multiarray._reconstruct": multiarray._reconstruct,
            "multiarray.scalar": multiarray.scalar,
            "numeric._frombuffer": numeric._frombuffer,  # type: ignore[attr-defined]
        }.items()
    },
}


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        wanted = f"{module}.{name}".replace("__builtin__.", "builtins.")  # As protocol 2 has it.
        if wanted not in ALLOWED:
            raise refusal([wanted])
        return ALLOWED[wanted]


def read_pickle(path: Path) -> Any:
    with path.open("rb") as file:
        return _DataUnpickler(file).load()


def refusal(names: list[str]) -> pickle.UnpicklingError:
    return pickle.UnpicklingError(f"only plain data is loaded, and not {', '.join(names)}")


@contextmanager
def loading(weights: Path) -> Iterator[None]:
    """Damaged or unexpected files are this machine's fault, and never the method's failure."""
    try:
        yield
    except Exception as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise Unavailable(f"The weights in {weights} can't be used: {cause}") from error
