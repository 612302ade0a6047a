"""What a user asks to compare: embeddings that exist, and methods to run."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from anndata import AnnData

from bench.embedders.catalog import MethodCard, method_cards
from bench.errors import BenchError, unknown
from bench.tracks.embedding.variants import choose_method

Function = Callable[[AnnData], Any]
Method = str | Function | tuple[str | Function, Mapping[str, Any]] | np.ndarray
Methods = Mapping[str, Method] | Iterable[Method] | Method


@dataclass(frozen=True)
class Entries:
    """By name, in the user's order: an embedding, or the card of the method that will make it."""

    sources: dict[str, Any]
    saw_labels: set[str]

    @property
    def ready(self) -> dict[str, Any]:
        return {name: own for name, own in self.sources.items() if not isinstance(own, MethodCard)}

    @property
    def to_run(self) -> dict[str, MethodCard]:
        return {name: own for name, own in self.sources.items() if isinstance(own, MethodCard)}

    def method_type(self, name: str) -> str | None:
        if name in self.saw_labels:
            return "sees-labels"
        return source.type if isinstance(source := self.sources[name], MethodCard) else None


def choose_entries(adata: AnnData, methods: Methods, saw_labels: str | Iterable[str]) -> Entries:
    """Every mistake in the names or the parameters is found here, before any work."""
    if isinstance(methods, Mapping):
        named = [(str(name), method) for name, method in methods.items()]
    else:
        listed = [methods] if _is_one(methods) else list(methods)  # type: ignore[arg-type]
        named = [(_name(method), method) for method in listed]
    if not named:
        raise BenchError("There is nothing to compare. Name some keys of obsm, or methods.")
    chosen: dict[str, Any] = {}
    for name, method in named:
        if name in chosen and chosen[name] != method:
            raise BenchError(f"Two methods would be called {name!r}. Name them, in a dict.")
        chosen[name] = method
    marked = {saw_labels} if isinstance(saw_labels, str) else set(saw_labels)
    for name in marked - chosen.keys():
        raise unknown("embedding to mark as having seen the labels,", name, chosen)
    return Entries({name: _source(adata, name, each) for name, each in chosen.items()}, marked)


def _is_one(methods: object) -> bool:
    is_array = isinstance(methods, np.ndarray) and methods.ndim == 2
    return is_array or _has_parameters(methods) or isinstance(methods, str) or callable(methods)


def _has_parameters(method: object) -> bool:
    return isinstance(method, tuple | list) and len(method) == 2 and isinstance(method[1], Mapping)


def _name(method: Any) -> str:
    if _has_parameters(method):
        settings = ", ".join(f"{key}={_brief(value)}" for key, value in method[1].items())
        return _name(method[0]) + f" ({settings})" * bool(settings)
    if isinstance(method, np.ndarray):
        raise BenchError("An array needs a name. Give a dict, such as {'mine': array}.")
    method = getattr(method, "func", method)  # A functools.partial has no name of its own.
    return str(method if isinstance(method, str) else getattr(method, "__name__", "function"))


def _brief(value: Any) -> str:
    return f"{len(value)} given" if np.ndim(value) else str(value)


def _source(adata: AnnData, name: str, method: Any) -> Any:
    if isinstance(method, np.ndarray):
        if method.shape[:1] != (adata.n_obs,):
            raise BenchError(f"{name!r} has shape {method.shape}, for {adata.n_obs:,} cells.")
        return method
    if isinstance(method, str) and method in adata.obsm:
        return adata.obsm[method]
    method, parameters = method if _has_parameters(method) else (method, None)
    if not (isinstance(method, str) or callable(method)):
        raise BenchError(
            f"{name!r} is a {type(method).__name__}. Give a key of obsm, a method's id, a pair "
            "such as ('harmony', {'theta': 4}), a function or an array."
        )
    if isinstance(method, str) and not {":", "."} & set(method) and method not in method_cards():
        keys = [] if parameters else list(adata.obsm)
        raise unknown("embedding or method" if keys else "method", method, [*keys, *method_cards()])
    return choose_method(method, parameters and dict(parameters))
