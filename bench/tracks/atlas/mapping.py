"""Integrates a reference on a set of genes, and maps a query. Identical sets share one fit."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from anndata import AnnData

from bench.embedders.catalog import VISIBLE_COLUMNS
from bench.embedders.embedding import Embedding
from bench.embedders.routes.catalog import RouteCard, route_card
from bench.runner.identity import identity
from bench.tracks.embedding_cache import Embedded, made_once, run_method


@dataclass(frozen=True)
class Integration:
    """A reference, integrated by one route on some of its genes."""

    route: RouteCard
    reference: AnnData
    selected: np.ndarray
    """A mask of the reference's genes."""
    seed: int
    threads: int

    def integrated(self) -> Embedded:
        return made_once(self._id, self._integrate)

    def mapped(self, query: AnnData) -> Embedded:
        """The query's embedding. Its cost includes the reference's."""
        name = identity(atlas=self._id, query=query.uns["fingerprint"])
        return made_once(name, partial(self._map, query))

    def reconstruction(self, query: AnnData) -> np.ndarray | None:
        """None for a route that has no model of the counts."""
        if not self.route.reconstruct:
            return None
        reconstruct = pkgutil.resolve_name(self.route.reconstruct)
        return reconstruct(*self._mapping_inputs(query), self.mapped(query).embedding)

    @property
    def _id(self) -> str:
        return identity(
            reference=self.reference.uns["fingerprint"],
            genes=np.flatnonzero(self.selected).tolist(),
            route=route_identity(self.route),
            seed=self.seed,
        )

    def _integrate(self) -> Embedded:
        options: dict[str, object] = {"seed": self.seed}
        start = None
        if self.route.starts_from:
            start = replace(self, route=route_card(self.route.starts_from)).integrated()
            options["start"] = start.embedding
        assert isinstance(self.route.function, str)
        run = partial(self._function(self.route.function), self._seen_reference(), **options)
        return run_method(
            self.route, run, self.reference.obs_names, threads=self.threads, after=start
        )

    def _map(self, query: AnnData) -> Embedded:
        run = partial(self._function(self.route.map_query), *self._mapping_inputs(query))
        reference = self.integrated()
        return run_method(self.route, run, query.obs_names, threads=self.threads, after=reference)

    def _function(self, name: str) -> Callable[..., Embedding]:
        self.route.require_installed()
        return pkgutil.resolve_name(name)

    def _mapping_inputs(self, query: AnnData) -> tuple[AnnData, Embedding, AnnData]:
        return self._seen_reference(), self.integrated().embedding, self._seen(query, ["batch"])

    def _seen_reference(self) -> AnnData:
        return self._seen(self.reference, list(VISIBLE_COLUMNS[self.route.type]))

    def _seen(self, cells: AnnData, columns: list[str]) -> AnnData:
        return AnnData(cells.X, cells.obs[columns], cells.var[[]].assign(selected=self.selected))


def route_identity(route: RouteCard) -> dict[str, object]:
    start = route.starts_from and route_identity(route_card(route.starts_from))
    return {"id": route.id, "revision": route.revision, "start": start}
