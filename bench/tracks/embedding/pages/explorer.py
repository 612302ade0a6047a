"""The embedding track's results, as the explorer takes them."""

from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from bench.embedders.catalog import UNRANKED_TYPES
from bench.metrics.cards import Family
from bench.metrics.embedding.catalog import FAMILIES, METRICS
from bench.ranking.standings import standings
from bench.report.explorer.model import Column, Explorer, Group, Note, Preset, uncertainties
from bench.report.explorer.payload import payload
from bench.report.explorer.table import published_table
from bench.report.page import Page, parquet_files, slug
from bench.tracks.embedding.pages.collection import Collection
from bench.tracks.embedding.pages.methods import TYPES

HUES = {family: hue for hue, family in enumerate(FAMILIES)}

_OVERALL, _RUN = Group("overall", "Overall"), Group("run", "Coverage and cost")
_DOWNLOADS = ("scores", "ranks", "standings", "labels", "jobs", "composition")


def explorer_page(collection: Collection, explorer: Explorer, others: list[Collection]) -> Page:
    url = collection.url("explorer")
    downloads = {name: getattr(collection.board, name) for name in _DOWNLOADS}
    jobs = collection.board.jobs
    downloads["jobs"] = jobs.assign(badges=collection.results.badges_of(jobs["method"]))
    return Page(
        url,
        "Results explorer",
        "Sort, filter and re-weight every score of every embedding method.",
        "embedding/explorer.html",
        {
            "collection": collection,
            "collections": others,
            "table": published_table(explorer),
            "families": FAMILIES,
            "metrics": METRICS,
            "hues": HUES,
            "types": TYPES,
        },
        tab="Embedding" if collection.first else "",
        files={f"{url}explorer.json": payload(explorer)} | parquet_files(url, downloads),
    )


def explorer_of(collection: Collection) -> Explorer:
    values = dict(iter(collection.board.values.groupby("metric")))
    families = [_family(collection, family, values) for family in FAMILIES.values()]
    return Explorer(
        name=f"cellboard-embedding-{slug(collection.board.collection)}",
        unit="tissue",
        rows=list(collection.methods.values()),
        units=list(collection.datasets.values()),
        columns=[
            *_overall(collection),
            *(column for raw, _ in families for column in raw),
            *(column for _, ranks in families for column in ranks),
            *_run(collection),
        ],
        layers={"raw": "Raw values", "ranks": "Ranks"},
        presets=list(_presets(collection)),
        scale=collection.scale,
    )


def _overall(collection: Collection) -> list[Column]:
    ranks, jobs = collection.board.ranks, collection.board.jobs
    aggregate = collection.matrix(ranks, "aggregate_rank")
    ranked = jobs[~jobs["method_type"].isin(UNRANKED_TYPES)]
    return [
        Column(
            "aggregate_rank",
            "Mean aggregate rank",
            _OVERALL,
            "The weighted mean of a method's family ranks in a tissue, averaged over tissues, "
            "with its 95% interval. 1 is best.",
            aggregate,
            kind="headline",
            better="low",
            digits=2,
            notes=_notes(collection, ranked[ranked["status"] != "ok"]),
            label_for_one="Aggregate rank",
            remark="1 is best",
        ),
        Column(
            "lead",
            "Lead over baseline",
            _OVERALL,
            "Places ahead of the baseline of its type, with wins–ties–losses over tissues. A lead "
            "is real only if the 95% interval of the paired difference excludes 0.",
            (collection.matrix(ranks, "baseline_rank") - aggregate).round(9),
            kind="lead",
            digits=2,
            remark="places ahead",
        ),
    ]


def _family(
    collection: Collection, family: Family, values: dict[str, pd.DataFrame]
) -> tuple[list[Column], list[Column]]:
    """A family's columns of raw values, and of ranks."""
    ranks = collection.board.ranks
    family_ranks = collection.matrix(ranks, family.id)
    group = Group(
        family.id, family.name, family.description, HUES[family.id], family.weight, family_ranks
    )

    def rank_column(name: str, label: str, definition: str, scores: pd.DataFrame) -> Column:
        gaps = scores[scores["status"] != "ok"].drop_duplicates(["dataset", "method", "status"])
        notes = _notes(collection, gaps.merge(ranks[["dataset", "method"]]))
        matrix = collection.matrix(ranks, name).round(9)
        return Column(name, label, group, definition, matrix, "mean", "low", 1, "ranks", notes)

    raw, ranked, scored = [], [], []
    for metric in (metric for metric in METRICS.values() if metric.family == family.id):
        scores = values.get(metric.id, collection.board.values[:0])
        definition = f"{metric.name}. {metric.description}"
        raw.append(
            Column(
                metric.id,
                metric.id,
                group,
                f"{definition} Higher is better." + ("" if metric.scored else " Never scored."),
                collection.matrix(scores, "value").round(9),
                layer="raw",
                notes=_notes(collection, scores),
                remark="" if metric.scored else "unscored",
            )
        )
        if metric.scored:
            ranked.append(rank_column(metric.id, metric.id, f"{definition} 1 is best.", scores))
            scored.append(scores)
    definition = f"{family.name}: the mean of its metrics' ranks. 1 is best."
    return raw, [rank_column(family.id, "Family", definition, pd.concat(scored)), *ranked]


def _run(collection: Collection) -> list[Column]:
    jobs = collection.board.jobs
    devices = pd.Categorical(jobs["device"])
    jobs = jobs.assign(covers=1, device=pd.Series(devices.codes, jobs.index).where(devices.notna()))
    return [
        Column(
            "coverage",
            "Tissues",
            _RUN,
            "How many of the chosen tissues the method was run on and applies to.",
            collection.matrix(jobs[jobs["status"] != "undefined"], "covers"),
            kind="coverage",
        ),
        Column(
            "cpu_seconds",
            "CPU",
            _RUN,
            "CPU seconds to make one embedding, without scoring it; the mean over tissues. Time "
            "on a GPU is not counted.",
            collection.matrix(jobs, "cpu_seconds").round(3),
            better="low",
            digits=1,
            remark="seconds",
        ),
        Column(
            "peak_memory_mb",
            "Memory",
            _RUN,
            "Peak memory of the process, with its libraries and the counts; the mean over tissues.",
            collection.matrix(jobs, "peak_memory_mb").round(1),
            better="low",
            digits=0,
            remark="MB",
        ),
        Column(
            "device",
            "Device",
            _RUN,
            "What the method ran on.",
            collection.matrix(jobs, "device"),
            kind="text",
            better="low",
            levels=tuple(devices.categories),
        ),
    ]


def _notes(collection: Collection, rows: pd.DataFrame) -> dict[int, list[Note]]:
    rows = rows[(rows["note"].fillna("") != "") | (rows["status"] != "ok")]
    methods, datasets = list(collection.methods), list(collection.datasets)
    notes = defaultdict(list)
    for row in rows.fillna({"note": ""}).itertuples():
        text = row.note if row.status == "ok" else f"{row.status}. {row.note}".strip()
        note = Note(datasets.index(row.dataset), text, row.status == "failed")
        notes[methods.index(row.method)].append(note)
    return {method: sorted(own) for method, own in notes.items()}


def _presets(collection: Collection) -> Iterator[Preset]:
    datasets = list(collection.datasets.values())
    choices = {
        ("human", "Human only"): [t for t in datasets if t.card and t.card.species == "human"],
        ("technical", "Technical batches only"): [t for t in datasets if not t.warning],
    }
    yield _preset(collection, "all", "All tissues", list(collection.datasets))
    for (name, label), chosen in choices.items():
        if 1 < len(chosen) < len(datasets):
            yield _preset(collection, name, label, [dataset.id for dataset in chosen])


def _preset(collection: Collection, name: str, label: str, datasets: list[str]) -> Preset:
    ranks = collection.board.ranks
    table = standings(ranks[ranks["dataset"].isin(datasets)]).set_index("method")
    units = pd.Index(collection.datasets).get_indexer(datasets).tolist()
    return Preset(name, label, units, uncertainties(table.reindex(collection.methods)))
