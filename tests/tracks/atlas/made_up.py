"""Made-up atlas results, whose scores can be worked by hand."""

import json
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from bench.metrics.atlas.catalog import METRICS, SCORED
from bench.results.load import TrackResults
from bench.results.schema import TABLES
from bench.selectors.catalog import selector_cards
from bench.tracks.atlas.pages.view import atlas_views

UNSEEN = '<b id="live">{x}</b>'


class Runs:
    """The baselines span 0.2 to 0.6, so a raw value v scales to (v − 0.2) / 0.4."""

    def __init__(self):
        self.rows = defaultdict(list)
        self.dataset, self.route = "cell-lines", "symphony"

    def on(self, dataset, route="symphony", *, low=0.2, high=0.6, cells=100, **fixed):
        """Moves to a dataset and runs its baselines. `fixed` holds for all four."""
        self.dataset, self.route = dataset, route
        if not any(row["dataset"] == dataset for row in self.rows["composition"]):
            parts = [("A", "r1", cells), ("B", "r2", 50), ("A", "q", 30), (UNSEEN, "q", 20)]
            self.rows["composition"] += [
                {"dataset": dataset, "label": label, "batch": batch, "cells": count}
                for label, batch, count in parts
            ]
        self.add("all", None, high, genes="abcdefghij", every_metric=True, **fixed)
        self.add("scanpy-cell-ranger-batch", 2000, (low + high) / 2, **fixed)
        self.add("random", 500, (low + high) / 2, design="set 1", **fixed)
        return self.add("scsegindex", 200, low, **fixed)

    def add(
        self, method, n_genes, value, *, genes=None, design=None, later_seeds=(), gap=None,
        every_metric=False, **other,
    ):  # fmt: skip
        """Every metric at `value`, but for those of a category or name in `other`."""
        slot = {"dataset": self.dataset, "route": self.route, "method": method}
        slot |= {"n_genes": n_genes, "design": design}
        slot["job"] = json.dumps(slot)
        for table in self.rows.values():
            table[:] = [row for row in table if row.get("job") != slot["job"]]
        status, note = gap or ("ok", "")
        for seed, own in enumerate([value, *later_seeds], 1):
            for metric in METRICS if every_metric else SCORED:
                got = other.get(metric, other.get(METRICS[metric].family, own))
                row = {"value": got, "status": status, "note": note}
                if not gap and np.isnan(got):
                    row = {"value": None, "status": "undefined", "note": "No label is large."}
                self.rows["scores"].append(slot | row | {"seed": seed, "metric": metric})
        card = selector_cards().get(method)
        parameters = json.dumps({"query_batches": ["q"], "unseen_labels": [UNSEEN]})
        self.rows["jobs"].append(
            slot
            | {"method_name": card.name if card else method, "parameters": parameters}
            | {"method_type": card.family if card else "community", "status": status, "note": note}
        )
        if not gap:
            self.rows["genes"].append(slot | {"genes": list(genes or [method, str(n_genes)])})
            self.rows["labels"].append(slot | {"label": UNSEEN, "metric": "MILO", "value": value})
        return self

    def repeat(self, repeats, *, only=None, noise=0.01, **shifts):
        """Repeats of this dataset's entries: their values, moved by noise and by `shifts`."""
        random = np.random.default_rng(0)
        here = {"dataset": self.dataset, "route": self.route}.items()
        jobs = [job for job in self.rows["jobs"] if here <= job.items()]
        jobs = [job for job in jobs if job["design"] in (None, "set 1")]
        for repeat, job in product(repeats, jobs):
            if only and job["method"] not in only:
                continue
            own = {"job": f"{job['job']} {repeat}", "design": f"repeat {repeat}"}
            self.rows["jobs"].append(job | own)
            for row in self.rows["scores"]:
                if (row["job"], row["seed"]) == (job["job"], 1):
                    moved = shifts.get(job["method"], 0) + random.normal(0, noise)
                    value = None if row["value"] is None else row["value"] + moved
                    self.rows["repeats"].append(row | own | {"repeat": repeat, "value": value})
        return self

    def read(self, badges=None):
        """The first collection's view, and its first board."""
        results = TrackResults(Path("nowhere"), "atlas", self.tables(), badges=badges or {})
        view = atlas_views(results)[0]
        return view, view.boards[0]

    def tables(self):
        return {name: table.to_pandas() for name, table in self._arrow().items()}

    def write(self, results):
        for name, table in self._arrow().items():
            for dataset in pd.unique(table["dataset"].to_numpy()):
                folder = results / "atlas" / dataset
                folder.mkdir(parents=True, exist_ok=True)
                own = table.filter(table["dataset"].to_numpy() == dataset)
                pq.write_table(own, folder / f"{name}.parquet")
        return results

    def _arrow(self):
        return {name: pa.Table.from_pylist(self.rows[name], own) for name, own in TABLES.items()}
