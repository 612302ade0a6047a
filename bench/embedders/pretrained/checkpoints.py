"""From a torch file to the layers that it describes. A missing weight is always an error."""

import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from bench.embedders.pretrained.pickles import ALLOWED, refusal

State = Mapping[str, torch.Tensor]

_DTYPES = {type(np.dtype(code)) for code in np.typecodes["All"]}


class _Skipped:
    """Stands where an object was, without importing or running its class."""

    def __init__(self, *arguments: object) -> None:
        pass

    def __setstate__(self, state: object) -> None:
        pass


def read_checkpoint(path: Path, *, skipping: tuple[str, ...] = ()) -> Any:
    """Tensors and plain data. Objects from the packages in `skipping` are left unbuilt."""
    allowed = dict(ALLOWED)
    # torch can't list what a file of its older format names, but refuses it all the same.
    if zipfile.is_zipfile(path):
        others = set(torch.serialization.get_unsafe_globals_in_checkpoint(path)) - allowed.keys()
        if refused := [name for name in others if name.partition(".")[0] not in skipping]:
            raise refusal(sorted(refused))
        allowed |= dict.fromkeys(others, _Skipped)
    with torch.serialization.safe_globals([*_DTYPES, *zip(allowed.values(), allowed, strict=True)]):
        return torch.load(path, map_location="cpu", weights_only=True)


def filled(module: nn.Module, state: State, prefix: str = "") -> nn.Module:
    """The module, with all its weights taken from under `prefix`."""
    module.load_state_dict({name: state[prefix + name] for name in module.state_dict()})
    return module


def count_layers(state: State, prefix: str) -> int:
    """How many layers are numbered under `prefix`."""
    found = (re.match(rf"{re.escape(prefix)}(\d+)\.", name) for name in state)
    return 1 + max((int(match[1]) for match in found if match), default=0)


def linear(state: State, prefix: str) -> nn.Module:
    n_outputs, n_inputs = state[f"{prefix}weight"].shape
    return filled(nn.Linear(n_inputs, n_outputs), state, prefix)


def batch_norm(state: State, prefix: str, *, eps: float) -> nn.Module:
    return filled(nn.BatchNorm1d(len(state[f"{prefix}weight"]), eps=eps), state, prefix)


def require_one_input_per_gene(network: nn.Sequential, n_genes: int) -> None:
    if network[0].in_features != n_genes:
        raise ValueError(f"they list {n_genes:,} genes for {network[0].in_features:,} inputs")
