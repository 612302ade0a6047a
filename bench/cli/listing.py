"""`bench list`."""

from enum import StrEnum
from typing import TYPE_CHECKING

from bench.terminal.output import NO_VALUE, show_table
from bench.track import tracks

if TYPE_CHECKING:
    from bench.datasets.catalog import DatasetCard
    from bench.embedders.catalog import MethodCard
    from bench.selectors.catalog import SelectorCard


class Kind(StrEnum):
    datasets = "datasets"
    methods = "methods"
    selectors = "selectors"
    routes = "routes"
    metrics = "metrics"


def show(kind: Kind) -> None:
    """List what there is, and what each method still needs on this machine."""
    {
        Kind.datasets: _datasets,
        Kind.methods: _methods,
        Kind.selectors: _selectors,
        Kind.routes: _routes,
        Kind.metrics: _metrics,
    }[kind]()


def _datasets() -> None:
    from bench.datasets.catalog import dataset_cards

    show_table(
        "Datasets, and the tracks that run each with no further option",
        ["Id", "Name", "Cells", "Cell types", "Batches", "Kind of batch", "Collection", "Tracks"],
        (
            (
                *(card.id, card.name),
                *map(_count, (card.cells, card.labels, card.batches)),
                *(card.batch_kind, card.collection, _tracks(card)),
            )
            for card in dataset_cards().values()
        ),
    )


def _tracks(card: "DatasetCard") -> str:
    return ", ".join(track.name for track in tracks().values() if track.runs_on(card))


def _count(value: int | None) -> str:
    return NO_VALUE if value is None else f"{value:,}"


def _methods() -> None:
    from bench.embedders.catalog import runnable_cards

    show_table(
        "Methods",
        ["Id", "Name", "Type", "Parameters and their defaults", "Needs"],
        (
            (
                card.id,
                card.name,
                card.type + ", baseline" * card.baseline,
                _parameters(card),
                _needs(card),
            )
            for card in runnable_cards().values()
        ),
    )


def _parameters(card: "MethodCard") -> str:
    values = card.all_parameters.items()
    return ", ".join(f"{name}={'auto' if value is None else value}" for name, value in values)


def _needs(card: "MethodCard") -> str:
    needs = [card.missing(), card.setup]
    if weights := card.weights:
        how = "passed with --weights" if weights.by_hand else "downloaded on first use"
        needs.append(f"weights from {weights.source}, {how}")
    if not card.runs_by_default:
        why = "untried on real weights" if card.setup else "not yet run on these weights"
        needs.append(f"naming with --method ({why})")
    return "; ".join(filter(None, needs))


def _selectors() -> None:
    from bench.selectors.catalog import selector_cards

    show_table(
        "Gene selectors",
        ["Id", "Name", "Family", "Sees", "Genes", "Needs"],
        (
            (c.id, c.name, c.family, ", ".join(c.sees), _size(c), c.missing() or "")
            for c in selector_cards().values()
        ),
    )


def _size(card: "SelectorCard") -> str:
    return _count(card.size) if card.size else "automatic" + " only" * (not card.takes_n)


def _routes() -> None:
    from bench.embedders.routes.catalog import route_cards

    show_table(
        "Routes: how a reference is integrated, and a query mapped onto it",
        ["Id", "Name", "Summary", "Needs"],
        ((c.id, c.name, c.summary, c.missing() or "") for c in route_cards().values()),
    )


def _metrics() -> None:
    for track in tracks().values():
        title, metrics = f"{track.name.capitalize()} metrics", track.metric_cards().values()
        if families := track.family_cards():
            title, heading = f"{title} (higher is better)", "Counts towards"
            names = {m.id: families[m.family].name if m.scored else "Not scored" for m in metrics}
        else:
            heading, names = "Name", {m.id: m.name for m in metrics}
        rows = ((m.id, names[m.id], m.description) for m in metrics)
        show_table(title, ["Id", heading, "Meaning"], rows)
